/* The `run` record of a trace. */
#ifndef EXPORT_FACTS_H
#define EXPORT_FACTS_H

#include <jansson.h>

#include "export/native.h"

/* Without where. run is NULL if nothing is known but the engine. */
json_t *facts_record(const struct native_run *run, const char *engine);

#endif
