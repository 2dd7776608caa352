/* What merging adds to a trace: the identities of images, drive letters, and the schemas of other
 * providers. Layouts: TraceEvent. */
#ifndef FORMAT_PROVIDERS_KERNEL_TRACE_CONTROL_H
#define FORMAT_PROVIDERS_KERNEL_TRACE_CONTROL_H

#include "format/providers/provider.h"

/* It has the time of its image's record. */
struct etl_pdb_event {
	uint64_t base;
	uint32_t pid, age;
	const uint8_t *guid;
	struct span name;
};

struct etl_volume_event {
	struct span wide_nt_path, wide_dos_path;
};

extern const struct etl_provider merged_image_ids;
extern const struct etl_subscription etl_pdb_events[], etl_volume_events[],
	etl_system_path_events[], etl_schema_events[];
bool etl_decode_pdb(const struct etl_event *event, struct etl_pdb_event *out);
void etl_decode_volume(const struct etl_event *event, struct etl_volume_event *out);

#endif
