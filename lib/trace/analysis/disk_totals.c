/* The bytes of each disk. That is all that Kernel-Disk tells, as it names no process. */
#include <stdio.h>

#include "format/providers/nt_disk_io.h"
#include "format/providers/nt_event_trace.h"
#include "trace/analysis/analysis.h"

enum { COUNT, SIZE };

/* It lasts until the next call. */
static const char *disk_name(const struct pass *pass, size_t disk)
{
	static _Thread_local char name[32];

	(void)pass;
	snprintf(name, sizeof name, "disk %zu", disk);
	return name;
}

static void add_key(const struct subject *s, size_t disk, struct strbuf *csv)
{
	strbuf_adds(csv, disk_name(s->pass, disk));
}

static void take_io(struct subject *s, const struct etl_event *event)
{
	struct etl_disk_io io;

	if (!etl_decode_disk(event, &io) || io.type == ETL_DISK_FLUSH)
		return;
	sum_table_add(s->tables, io.disk % ETL_MAX_DISKS, COUNT, event->time, 1);
	sum_table_add(s->tables, io.disk % ETL_MAX_DISKS, SIZE, event->time, io.bytes);
}

static bool is_from_provider(const struct pass *pass)
{
	return etl_count(pass->info, etl_any_disk_events) &&
	       !etl_count(pass->info, etl_disk_events);
}

const struct analysis disk_totals_analysis = {
	.name = "disk_totals",
	.revision = 2,
	.listeners = { { etl_any_disk_events, take_io } },
	.has_one_source = true,
	.tables[0] = {
		.name = "Bytes_by_Disk.csv",
		.key_headers = "Disk",
		.add_key = add_key,
		.columns = { [COUNT] = { "Count", SUM_WHOLE }, [SIZE] = { "Size (B)", SUM_WHOLE } },
		.tracks[SIZE] = { "disk_size_by_disk", TRACK_BYTES, TRACK_SUM, disk_name },
		.metrics = { "disk_size_by_disk", "disk events", BY_GENERAL, "Kernel-Disk's events",
			     .is_unverified = is_from_provider },
		.recorded_by = { etl_any_disk_events, ETL_MASK_DISK },
	},
};
