/* When the lengths of two recordings keep their figures from being compared. */
#ifndef STUDY_COMPARE_FAIRNESS_H
#define STUDY_COMPARE_FAIRNESS_H

#include "stream/config/config.h"

#define LENGTH_TOLERANCE 0.05
#define PER_SECOND_SUFFIX "/s"

/* Does the metric grow with the length of a recording? */
static inline bool metric_accumulates(const struct config *cfg, const char *key)
{
	const struct metric *m = config_metric(cfg, key);

	return m->reduce == REDUCE_SUM && m->combine == REDUCE_SUM && m->zero_filled &&
	       !str_starts(key, "ram_");
}

/* A boot is the same work however long it takes. */
static inline bool trace_type_is_timed(const char *trace_type)
{
	return str_compare_nocase(trace_type, "Boot") != 0;
}

#endif
