/* A trace as Trace Event JSON, which Perfetto and Chrome's tools read. */
#ifndef TRACE_TIMELINE_PERFETTO_H
#define TRACE_TIMELINE_PERFETTO_H

#include "format/etl/window.h"
#include "stream/record/timeline.h"
#include "trace/stacks/process_filter.h"

/* Prints the timeline's tracks and spans, and what each thread did in the window, as it reads the
 * trace. The filter, which may be NULL, chooses the threads. Errors do not name the file. */
int perfetto_write(struct stage *st, const struct etl_trace *trace, struct etl_window window,
		   const struct timeline *timeline, struct process_filter *filter, struct err *err);

#endif
