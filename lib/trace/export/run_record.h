/* The `run` record of a trace. */
#ifndef TRACE_EXPORT_RUN_RECORD_H
#define TRACE_EXPORT_RUN_RECORD_H

#include <jansson.h>

#include "format/etl/window.h"

/* Without where. The trace is NULL if nothing is known but the engine and the window's limits. */
json_t *run_record(const char *engine, const struct etl_trace *trace,
		   const struct etl_window *window);

#endif
