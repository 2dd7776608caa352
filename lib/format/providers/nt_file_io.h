/* The kernel logger's file events. Layouts: the MOF classes of FileIo. Real traces have checked
 * the names of files, but no operation. */
#ifndef FORMAT_PROVIDERS_NT_FILE_IO_H
#define FORMAT_PROVIDERS_NT_FILE_IO_H

#include "format/providers/nt_process.h"

extern const struct etl_provider nt_file_io;

struct etl_file_name {
	enum etl_moment moment;
	uint64_t key;
	struct span wide_path;
};

extern const struct etl_subscription etl_file_name_events[]; /* Kernel-File's too */
bool etl_decode_file_name(const struct etl_event *event, struct etl_file_name *out);

#endif
