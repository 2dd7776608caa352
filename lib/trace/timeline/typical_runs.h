/* The timelines that a study's report shows: one run of each scenario. */
#ifndef TRACE_TIMELINE_TYPICAL_RUNS_H
#define TRACE_TIMELINE_TYPICAL_RUNS_H

#include "stream/record/timeline.h"

/* Reads the stream, and passes on all but its tracks and spans. Fills a zeroed set with the cached
 * timeline of each scenario's run of median CPU time. The stream's own timelines stay in it,
 * unless one of those takes their place. */
void typical_runs_read(struct stage *st, struct timeline_set *set);

#endif
