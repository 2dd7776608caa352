/* etw-timeline: the timeline of a trace, or those of a study for its report. */
#ifndef TRACE_TIMELINE_TIMELINE_COMMAND_H
#define TRACE_TIMELINE_TIMELINE_COMMAND_H

#include "format/etl/window.h"
#include "stream/record/timeline.h"

/* As the user typed them. */
struct timeline_options {
	const char *step;
	struct strlist metrics, processes, pids;
	struct etl_limits limits;
	bool merge;
};

/* Prints timelines in a format that is not records: view/'s timeline_show(). */
typedef void timeline_viewer(struct stage *st, const struct timeline *timelines, size_t count,
			     const char *title, bool shows_all);

void timeline_run(struct stage *st, const struct timeline_options *options, timeline_viewer *show);
void timeline_options_release(struct timeline_options *options);

#endif
