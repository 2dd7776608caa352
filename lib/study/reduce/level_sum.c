#include "study/reduce/level_sum.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"

static bool take_number(struct span *list, double *number)
{
	struct span item;

	return record_next_item(list, &item) && num_parse(item, number);
}

uint32_t level_store_take(struct level_store *store, const struct record *sample, double value)
{
	struct span levels = record_raw(sample, "levels");

	if (!levels.p || levels.p[0] != '[')
		return LEVELS_NONE;

	struct span times = record_raw(sample, "times_ms");
	struct timed_amount step;
	size_t start = store->steps.n;
	double peak = NAN, last_ms = -INFINITY;
	bool is_sound = times.p && times.p[0] == '[' && store->ends.n < UINT32_MAX;

	while (is_sound && take_number(&levels, &step.amount)) {
		is_sound = take_number(&times, &step.time_ms) && step.time_ms >= last_ms &&
			   step.amount >= 0;
		if (!is_sound)
			break;
		last_ms = step.time_ms;
		peak = fmax(peak, step.amount);
		*VEC_PUSH(store->steps) = step;
	}
	if (!is_sound || peak != value) {
		store->steps.n = start;
		return LEVELS_NONE;
	}
	*VEC_PUSH(store->ends) = store->steps.n;
	return (uint32_t)store->ends.n;
}

void level_store_release(struct level_store *store)
{
	free(store->steps.v);
	free(store->ends.v);
}

void level_sum_add(struct level_sum *sum, const struct level_store *store, uint32_t levels)
{
	sum->is_incomplete |= levels == LEVELS_NONE;
	if (sum->is_incomplete)
		return;

	size_t start = levels > 1 ? store->ends.v[levels - 2] : 0;

	for (size_t i = start; i < store->ends.v[levels - 1]; i++) {
		const struct timed_amount *step = &store->steps.v[i];

		*VEC_PUSH(sum->changes) =
			(struct timed_amount){ step->time_ms,
					       step->amount - (i > start ? step[-1].amount : 0) };
	}
}

/* Of one moment's changes the falls come first, so the sum never passes that of either side. */
static int compare_changes(const void *left, const void *right)
{
	const struct timed_amount *a = left, *b = right;

	return a->time_ms != b->time_ms ? ORDER_OF(a->time_ms, b->time_ms)
					: ORDER_OF(a->amount, b->amount);
}

double level_sum_finish(struct level_sum *sum, double otherwise)
{
	bool is_known = sum->changes.n && !sum->is_incomplete;
	long double level = 0;
	double peak = 0;

	if (is_known)
		VEC_SORT(sum->changes, compare_changes);
	for (size_t i = 0; is_known && i < sum->changes.n; i++) {
		level += sum->changes.v[i].amount;
		peak = fmax(peak, (double)level);
	}
	free(sum->changes.v);
	*sum = (struct level_sum){ 0 };
	return is_known ? peak : otherwise;
}
