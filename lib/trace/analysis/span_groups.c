#include "trace/analysis/span_groups.h"

#include <math.h>

#include "base/search.h"

static int compare_names(const struct trace_span *x, const struct trace_span *y)
{
	return x->kind != y->kind ? ORDER_OF(x->kind, y->kind) : strcmp(x->name, y->name);
}

static int compare_spans(const void *a, const void *b)
{
	int order = compare_names(a, b);

	return order ? order : span_compare_lengths(a, b);
}

static int compare_groups(const void *a, const void *b)
{
	const struct trace_span *x = ((const struct span_group *)a)->longest;
	const struct trace_span *y = ((const struct span_group *)b)->longest;

	if (x->kind != y->kind)
		return ORDER_OF(x->kind, y->kind);
	return x->kind == SPAN_BOOT_PHASE ? span_compare_times(x, y) : span_compare_lengths(x, y);
}

/* Its spans follow the longest, and the open ones come last. */
static void group_measure(struct span_group *group, const struct etl_info *info)
{
	const struct trace_span *spans = group->longest;
	size_t closed = group->count - group->open;

	group->median_ms = group->longest_ms = NAN;
	if (!closed)
		return;
	group->longest_ms = etl_span_ms(info, (double)span_length(spans));
	group->median_ms = etl_span_ms(info, (double)span_length(&spans[(closed - 1) / 2]) / 2 +
						     (double)span_length(&spans[closed / 2]) / 2);
}

span_group_list span_groups_make(struct trace_span *spans, size_t count,
				 const struct etl_info *info)
{
	span_group_list groups = { 0 };

	mem_sort(spans, count, sizeof *spans, compare_spans);
	for (size_t i = 0; i < count; i++) {
		if (!groups.n || compare_names(&spans[i - 1], &spans[i]))
			VEC_PUSH(groups)->longest = &spans[i];
		groups.v[groups.n - 1].count++;
		groups.v[groups.n - 1].open += span_is_open(&spans[i]);
	}
	for (size_t i = 0; i < groups.n; i++)
		group_measure(&groups.v[i], info);
	VEC_SORT(groups, compare_groups);
	return groups;
}
