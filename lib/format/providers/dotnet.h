/* The .NET runtime and its rundown. Layouts: their manifest, ClrEtwAll.man. */
#ifndef FORMAT_PROVIDERS_DOTNET_H
#define FORMAT_PROVIDERS_DOTNET_H

#include "format/providers/nt_process.h"

enum {
	ETL_GC_START = 1,
	ETL_GC_END = 2,
	ETL_GC_RESTART_END = 3,
	ETL_GC_SUSPENDED = 8,
	ETL_GC_SUSPEND_BEGIN = 9,
};
enum { ETL_GC_GENERATIONS = 3 };
enum {
	ETL_GC_BLOCKING,
	ETL_GC_BACKGROUND,
	ETL_GC_FOREGROUND
}; /* the last, within a background one */

struct etl_gc_start {
	uint32_t number, generation; /* collections are numbered from 1 */
	uint32_t reason, kind;	     /* 0 in an end */
};

/* All generations of one heap before a collection, or of all heaps after it. .NET 4.5 has the
 * first only among the runtime's private events. */
struct etl_heap_size {
	enum { ETL_HEAP_BEFORE, ETL_HEAP_BEFORE_PRIVATELY, ETL_HEAP_AFTER } source;
	double bytes;
};

struct etl_method_event {
	enum etl_moment moment;
	uint64_t module_id, start;
	uint32_t size;
	struct span wide_namespace, wide_name, wide_signature;
};

struct etl_module_event {
	uint64_t id;
	struct span wide_path;
};

extern const struct etl_provider dotnet_runtime;
extern const struct etl_subscription etl_gc_events[], etl_method_events[], etl_module_events[],
	etl_dotnet_rundown_events[], etl_gc_start_events[], etl_gc_end_events[],
	etl_suspension_events[], etl_heap_size_events[];
bool etl_decode_gc_start(const struct etl_event *event, struct etl_gc_start *out); /* or an end */
const char *etl_gc_reason_name(uint32_t reason); /* PerfView's, or NULL */
bool etl_decode_heap_size(const struct etl_event *event, struct etl_heap_size *out);
/* Debuggers and the JIT compiler suspend the runtime too. */
bool etl_suspension_is_for_gc(const struct etl_event *event);
bool etl_suspension_is_later_pause(const struct etl_event *event); /* of a background collection */
bool etl_decode_method(const struct etl_event *event, struct etl_method_event *out);
bool etl_decode_module(const struct etl_event *event, struct etl_module_event *out);

#endif
