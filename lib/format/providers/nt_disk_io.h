/* The kernel logger's disk events. Layouts: the MOF classes DiskIo_TypeGroup1 to 3. */
#ifndef FORMAT_PROVIDERS_NT_DISK_IO_H
#define FORMAT_PROVIDERS_NT_DISK_IO_H

#include "base/mem.h"
#include "format/providers/provider.h"

enum etl_disk_type { ETL_DISK_READ = 10, ETL_DISK_WRITE = 11, ETL_DISK_FLUSH = 14 };

/* It completed at the event's time. A flush has no bytes and no file. */
struct etl_disk_io {
	enum etl_disk_type type;
	uint32_t disk, bytes;
	uint32_t tid; /* of the issuer, or ETL_NO_ID */
	uint64_t file_key;
	int64_t duration;
};

extern const struct etl_provider kernel_disk;

/* The kernel logger's; and with them Kernel-Disk's, so that a trace may have each twice. */
extern const struct etl_subscription etl_disk_events[], etl_any_disk_events[];
bool etl_decode_disk(const struct etl_event *event, struct etl_disk_io *out);

#define ETL_MAX_DISKS 65536 /* further ones share their queues */

/* When each disk last finished an I/O, or 0. All zero is empty; free v. */
typedef VEC(int64_t) etl_disk_times;

/* Durations include queueing. The disk can have begun no earlier than it finished the one before.
 */
static inline int64_t etl_service_time(etl_disk_times *completed_at, const struct etl_disk_io *io,
				       int64_t time)
{
	while (completed_at->n <= io->disk % ETL_MAX_DISKS)
		(void)VEC_PUSH(*completed_at);

	int64_t *last = &completed_at->v[io->disk % ETL_MAX_DISKS];
	int64_t since_last = *last ? time - *last : io->duration;

	*last = time;
	return since_last >= 0 && since_last < io->duration ? since_last : io->duration;
}

#endif
