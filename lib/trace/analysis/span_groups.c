#include "trace/analysis/span_groups.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"

typedef VEC(int64_t) length_list;

/* The one that sorting would put at that place. Halving the range of values is quicker. */
static int64_t length_at(const length_list *lengths, size_t place)
{
	int64_t low = INT64_MAX, high = INT64_MIN;

	for (size_t i = 0; i < lengths->n; i++) {
		low = lengths->v[i] < low ? lengths->v[i] : low;
		high = lengths->v[i] > high ? lengths->v[i] : high;
	}
	while (low < high) {
		int64_t middle = low + (high - low) / 2;
		size_t up_to_middle = 0;

		for (size_t i = 0; i < lengths->n; i++)
			up_to_middle += lengths->v[i] <= middle;
		if (up_to_middle > place)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

static int compare_groups(const void *a, const void *b)
{
	const struct trace_span *x = ((const struct span_group *)a)->longest;
	const struct trace_span *y = ((const struct span_group *)b)->longest;

	if (x->kind != y->kind)
		return ORDER_OF(x->kind, y->kind);
	return x->kind == SPAN_BOOT_PHASE ? span_compare_times(x, y) : span_compare_lengths(x, y);
}

static void group_measure(struct span_group *group, const length_list *closed,
			  const struct etl_info *info)
{
	group->open = group->count - closed->n;
	group->median_ms = group->longest_ms = NAN;
	if (!closed->n)
		return;

	int64_t low = length_at(closed, (closed->n - 1) / 2);
	int64_t high = closed->n % 2 ? low : length_at(closed, closed->n / 2);

	group->longest_ms = etl_span_ms(info, (double)span_length(group->longest));
	group->median_ms = etl_span_ms(info, (double)low / 2 + (double)high / 2);
}

span_group_list span_groups_make(const struct trace_span *spans, size_t count,
				 const struct etl_info *info)
{
	span_group_list groups = { 0 };
	VEC(length_list) closed = { 0 }; /* by group */
	struct map numbers = { 0 };
	struct strbuf key = { 0 };

	for (size_t i = 0, number = 0; i < count; i++) {
		if (!i || spans[i].name != spans[i - 1].name ||
		    spans[i].kind != spans[i - 1].kind) {
			strbuf_truncate(&key, 0);
			strbuf_addc(&key, (char)spans[i].kind);
			strbuf_adds(&key, spans[i].name);
			number = map_add(&numbers, strbuf_span(&key));
		}
		while (groups.n <= number) {
			VEC_PUSH(groups)->longest = &spans[i];
			(void)VEC_PUSH(closed);
		}
		groups.v[number].count++;
		if (span_compare_lengths(&spans[i], groups.v[number].longest) < 0)
			groups.v[number].longest = &spans[i];
		if (!span_is_open(&spans[i]))
			*VEC_PUSH(closed.v[number]) = span_length(&spans[i]);
	}
	for (size_t i = 0; i < groups.n; i++) {
		group_measure(&groups.v[i], &closed.v[i], info);
		free(closed.v[i].v);
	}
	VEC_SORT(groups, compare_groups);
	free(closed.v);
	map_release(&numbers);
	strbuf_release(&key);
	return groups;
}
