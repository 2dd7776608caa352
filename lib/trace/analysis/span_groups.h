/* Spans counted by kind and name. */
#ifndef TRACE_ANALYSIS_SPAN_GROUPS_H
#define TRACE_ANALYSIS_SPAN_GROUPS_H

#include "trace/analysis/span.h"

#define SPANS_GROUPED_AT_MOST 1000000 /* of each kind */

struct span_group {
	const struct trace_span *longest;
	size_t count, open;
	double median_ms, longest_ms; /* NaN if all are open */
};

typedef VEC(struct span_group) span_group_list;

/* It points to the spans. The groups are by kind, and then the longest first; the
 * phases of a boot are in their order. The caller frees the list. */
span_group_list span_groups_make(const struct trace_span *spans, size_t count,
				 const struct etl_info *info);

#endif
