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

#define ETL_MASK_FILE_OPERATIONS 0x4000000u /* the bit of the group mask that records them */
#define ETL_PAGING_IO 0x2u /* a flag: the cache or the memory manager moves the bytes */

/* The beginning of one. Only a read or a write has bytes, which it asks for, and flags. */
struct etl_file_operation {
	enum { ETL_FILE_OTHER, ETL_FILE_READ, ETL_FILE_WRITE } type;
	uint64_t irp;
	uint32_t tid, bytes, flags;
};

/* Of the latest operation with that IRP. The result of a read or a write is the bytes moved. */
struct etl_file_end {
	uint64_t irp, result;
	uint32_t status;
};

/* All take the kernel logger's and Kernel-File's. The operations divide into opens, reads, writes,
 * others, and notices: a notice says again what an open or one of the others says. */
extern const struct etl_subscription etl_file_operation_events[], etl_file_open_events[],
	etl_file_read_events[], etl_file_write_events[], etl_file_other_events[],
	etl_file_new_notice_events[], etl_file_path_notice_events[], etl_file_end_events[];
bool etl_decode_file_operation(const struct etl_event *event, struct etl_file_operation *out);
bool etl_decode_file_end(const struct etl_event *event, struct etl_file_end *out);

#endif
