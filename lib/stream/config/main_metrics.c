#include "stream/config/main_metrics.h"

#include "base/search.h"

/* By resource, start-up time first; within one, the metric with the better claim first. */
static int main_metrics_compare(const struct metric *a, const struct metric *b)
{
	if (a->main_for != b->main_for)
		return ORDER_OF(a->main_for, b->main_for);
	return a->main_rank != b->main_rank ? ORDER_OF(a->main_rank, b->main_rank)
					    : ORDER_OF(a->place, b->place);
}

void main_metrics_offer(struct main_metrics *mains, const struct metric *metric)
{
	mains->has_any |= metric->main_for != RESOURCE_NONE;
	if (metric->main_for >= RESOURCE_OWN)
		return;
	const struct metric **held = &mains->of[metric->main_for];

	if (!*held || main_metrics_compare(metric, *held) < 0)
		*held = metric;
}

bool main_metrics_have(const struct main_metrics *mains, const struct metric *metric)
{
	return !mains->has_any || metric->main_for == RESOURCE_OWN ||
	       (metric->main_for < RESOURCE_OWN && mains->of[metric->main_for] == metric);
}

bool metrics_share_resource(const struct metric *a, const struct metric *b)
{
	return a->main_for < RESOURCE_OWN ? a->main_for == b->main_for : a->key && a == b;
}
