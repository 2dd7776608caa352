/* How long a disk itself worked on each I/O. */
#ifndef TRACE_ANALYSIS_DISK_QUEUE_H
#define TRACE_ANALYSIS_DISK_QUEUE_H

#include "format/providers/nt_disk_io.h"

#define MAX_DISKS 65536 /* further ones share their queues */

/* Durations include queueing. The disk can have begun no earlier than it finished the one before.
 * completed_at has MAX_DISKS times, which start as zero. */
static inline int64_t disk_service_time(int64_t *completed_at, const struct etl_disk_io *io,
					int64_t time)
{
	int64_t *last = &completed_at[io->disk % MAX_DISKS];
	int64_t since_last = *last ? time - *last : io->duration;

	*last = time;
	return since_last >= 0 && since_last < io->duration ? since_last : io->duration;
}

#endif
