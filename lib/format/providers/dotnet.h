/* The .NET runtime and its rundown. Layouts: their manifest, ClrEtwAll.man. */
#ifndef FORMAT_PROVIDERS_DOTNET_H
#define FORMAT_PROVIDERS_DOTNET_H

#include "format/providers/nt_process.h"

enum { ETL_GC_START = 1, ETL_GC_RESTART_END = 3, ETL_GC_SUSPEND_BEGIN = 9 };

struct etl_gc_start {
	uint32_t number, generation; /* collections are numbered from 1 */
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

extern const struct etl_subscription etl_gc_events[], etl_method_events[], etl_module_events[],
	etl_dotnet_rundown_events[];
bool etl_decode_gc_start(const struct etl_event *event, struct etl_gc_start *out);
/* Debuggers and the JIT compiler suspend the runtime too. */
bool etl_suspension_is_for_gc(const struct etl_event *event);
bool etl_decode_method(const struct etl_event *event, struct etl_method_event *out);
bool etl_decode_module(const struct etl_event *event, struct etl_module_event *out);

#endif
