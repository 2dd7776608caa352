/* Disk I/O by process, type and file. Each counts where it ends. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "format/providers/nt_event_trace.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/disk_queue.h"

static const struct metric_info metrics[] = {
	{ "disk_service_time disk_io_time disk_size disk_size_by_file", "disk events",
	  .advice = BY_GENERAL },
	{ 0 },
};

enum { COUNT, SERVICE_TIME, IO_TIME, SIZE };

static const struct sum_column columns[] = {
	[COUNT] = { "Count", .unit = SUM_WHOLE },
	[SERVICE_TIME] = { "Disk Service Time (µs)", .unit = SUM_TICKS_AS_US },
	[IO_TIME] = { "IO Time (µs)", .unit = SUM_TICKS_AS_US },
	[SIZE] = { "Size (B)", .unit = SUM_WHOLE },
};

/* It has no padding. */
struct disk_key {
	uint32_t owner, type;
	const char *path; /* the model's one copy of it, or NULL */
};

struct disk {
	struct sum_table *table;
	struct map keys; /* numbers the rows */
	int64_t completed_at[MAX_DISKS];
};

static void add_key(void *context, size_t row, struct strbuf *csv)
{
	const struct disk *disk = context;
	struct disk_key key;

	memcpy(&key, disk->keys.keys[row].p, sizeof(key));
	pass_add_owner_cell(disk->table->pass, key.owner, csv);
	strbuf_adds(csv, key.type == ETL_DISK_FLUSH   ? ",Flush,"
			 : key.type == ETL_DISK_WRITE ? ",Write,"
						      : ",Read,");
	escape_csv(csv, key.path && *key.path ? key.path : "Unknown");
}

static const struct sum_layout layout = { "Disk_Usage_Utilization_by_Process,_Path_Name,_Stack.csv",
					  "Process,IO Type,Path Name", add_key, metrics,
					  SUM_COLUMNS(columns) };

static void *begin(struct pass *pass)
{
	if (!pass_records(pass, etl_disk_events, ETL_MASK_DISK))
		return NULL;

	struct disk *disk = mem_alloc(1, sizeof(*disk));

	disk->table = sum_table_new(pass, &layout, disk);
	return disk;
}

static void take_io(void *state, const struct etl_event *event)
{
	struct disk *disk = state;
	struct pass *pass = disk->table->pass;
	int64_t time = event->time;
	struct etl_disk_io io;

	if (!etl_decode_disk(event, &io))
		return;

	int64_t service = disk_service_time(disk->completed_at, &io, time);

	if (!etl_window_has(&pass->window, time))
		return;

	/* Before Windows 8 the header names the issuer. */
	size_t owner = event->version < 3 ? pass_owner_of_pid(pass, event->pid, time)
					  : pass_owner_of_tid(pass, io.tid, time);
	struct disk_key key = { (uint32_t)owner, io.type,
				etl_file_at(pass->model, io.file_key, time) };
	size_t row = map_add(&disk->keys, (struct span){ (const char *)&key, sizeof(key) });

	sum_table_add(disk->table, row, COUNT, time, 1);
	sum_table_add(disk->table, row, SERVICE_TIME, time, (double)service);
	/* I/O time is that of reads and writes, as in TraceEvent. */
	sum_table_add(disk->table, row, IO_TIME, time,
		      io.type == ETL_DISK_FLUSH ? NAN : (double)io.duration);
	sum_table_add(disk->table, row, SIZE, time, io.bytes);
}

static void finish(void *state)
{
	struct disk *disk = state;

	sum_table_finish(disk->table);
	map_release(&disk->keys);
	free(disk);
}

static const struct listener listeners[] = { { etl_disk_events, take_io }, { 0 } };

const struct analysis disk_analysis = { "disk",		 1, metrics, listeners, .begin = begin,
					.finish = finish };
