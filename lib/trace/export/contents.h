/* The `event_count` and `span_count` records, which say what is in a trace whose metrics say
 * little. */
#ifndef TRACE_EXPORT_CONTENTS_H
#define TRACE_EXPORT_CONTENTS_H

#include "stream/cache/cache.h"
#include "trace/analysis/native.h"

/* Does nothing if the result has a track. Else it reads the trace again, for spans of every kind.
 * Errors do not name the file. */
int export_contents(const struct etl_trace *trace, const struct native_result *result,
		    struct cache_entry *entry, struct err *err);

#endif
