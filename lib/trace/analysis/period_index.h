/* Periods of time, each of some group such as a thread, that are found by what they overlap. */
#ifndef TRACE_ANALYSIS_PERIOD_INDEX_H
#define TRACE_ANALYSIS_PERIOD_INDEX_H

#include "format/etl/window.h"

struct period {
	uint64_t group;
	int64_t start, end;
	void *item;
	const struct period *furthest; /* the index's own */
};

/* All zero is empty. Add to all, then build it. Free all.v and parts.v. */
struct period_index {
	VEC(struct period) all;
	/* A few separate stretches, in order, that cover all the periods and a margin around each.
	 * It is quicker to read those of a trace than the whole of it. */
	VEC(struct etl_window) parts;
};

void period_index_build(struct period_index *index, const struct etl_info *info, int64_t margin);
/* Calls visit() for the group's periods that start before end and end after start. */
void period_index_visit(const struct period_index *index, uint64_t group, int64_t start,
			int64_t end, void (*visit)(void *item, void *context), void *context);

#endif
