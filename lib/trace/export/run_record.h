/* The `run` record of a trace. */
#ifndef TRACE_EXPORT_RUN_RECORD_H
#define TRACE_EXPORT_RUN_RECORD_H

#include <jansson.h>

#include "trace/analysis/native.h"

/* Without where. run is NULL if nothing is known but the engine. */
json_t *run_record(const struct native_run *run, const char *engine);

#endif
