/* Each resource has one main metric among those that were recorded together, so that a headline
 * counts CPU once, however many metrics measure it. */
#ifndef STREAM_CONFIG_MAIN_METRICS_H
#define STREAM_CONFIG_MAIN_METRICS_H

#include "stream/config/config.h"

/* Offer it every metric that has a total, then ask. All zero is empty. */
struct main_metrics {
	const struct metric *of[RESOURCE_OWN];
	bool has_any;
};

void main_metrics_offer(struct main_metrics *mains, const struct metric *metric);
/* Where none of those offered is marked, every metric is main. */
bool main_metrics_have(const struct main_metrics *mains, const struct metric *metric);

/* Are they one metric of the config, or two measures of one resource? */
bool metrics_share_resource(const struct metric *a, const struct metric *b);

#endif
