/* The `run` record of a trace. */
#ifndef TRACE_EXPORT_RUN_RECORD_H
#define TRACE_EXPORT_RUN_RECORD_H

#include <jansson.h>

#include "format/etl/window.h"

/* Without where. The last two are NULL if nothing is known but the engine. */
json_t *run_record(const char *engine, const struct etl_info *info,
		   const struct etl_window *window);

#endif
