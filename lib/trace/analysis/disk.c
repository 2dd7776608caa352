/* Disk I/O by process, type and file. Each counts where it ends. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "format/providers/nt_disk_io.h"
#include "format/providers/nt_event_trace.h"
#include "trace/analysis/analysis.h"

enum { COUNT, SERVICE_TIME, IO_TIME, SIZE };

/* It has no padding. */
struct disk_key {
	uint32_t owner, type;
	const char *path; /* the model's one copy of it, or NULL */
};

struct disk {
	struct map keys; /* numbers the rows */
	etl_disk_times completed_at;
};

static struct disk_key key_of(const struct subject *s, size_t row)
{
	const struct disk *disk = s->state;
	struct disk_key key;

	memcpy(&key, disk->keys.keys[row].p, sizeof(key));
	return key;
}

static size_t owner_of(const struct subject *s, size_t row)
{
	return key_of(s, row).owner;
}

static void add_key(const struct subject *s, size_t row, struct strbuf *csv)
{
	static const char *const type_cells[] = { [ETL_DISK_READ] = ",Read,",
						  [ETL_DISK_WRITE] = ",Write,",
						  [ETL_DISK_FLUSH] = ",Flush," };
	struct disk_key key = key_of(s, row);

	pass_add_owner_cell(s->pass, key.owner, csv);
	strbuf_adds(csv, type_cells[key.type]);
	escape_csv(csv, key.path && *key.path ? key.path : "Unknown");
}

static void take_io(struct subject *s, const struct etl_event *event)
{
	struct disk *disk = s->state;
	struct pass *pass = s->pass;
	int64_t time = event->time;
	struct etl_disk_io io;

	if (!etl_decode_disk(event, &io))
		return;

	int64_t service = etl_service_time(&disk->completed_at, &io, time);

	if (!etl_window_has(&pass->window, time))
		return;

	/* Before Windows 8 the header names the issuer. */
	size_t owner = event->version < 3 ? pass_owner_of_pid(pass, event->pid, time)
					  : pass_owner_of_tid(pass, io.tid, time);
	struct disk_key key = { (uint32_t)owner, io.type,
				etl_file_at(pass->model, io.file_key, time) };
	size_t row = map_add(&disk->keys, (struct span){ (const char *)&key, sizeof(key) });

	sum_table_add(s->tables, row, COUNT, time, 1);
	sum_table_add(s->tables, row, SERVICE_TIME, time, (double)service);
	/* I/O time is that of reads and writes, as in TraceEvent. */
	sum_table_add(s->tables, row, IO_TIME, time,
		      io.type == ETL_DISK_FLUSH ? NAN : (double)io.duration);
	sum_table_add(s->tables, row, SIZE, time, io.bytes);
}

static void finish(struct subject *s)
{
	struct disk *disk = s->state;

	sum_table_finish(s->tables);
	map_release(&disk->keys);
	free(disk->completed_at.v);
}

const struct analysis disk_analysis = {
	.name = "disk",
	.revision = 1,
	.state_size = sizeof(struct disk),
	.listeners = { { etl_disk_events, take_io } },
	.finish = finish,
	.tables[0] = {
		.name = "Disk_Usage_Utilization_by_Process,_Path_Name,_Stack.csv",
		.key_headers = "Process,IO Type,Path Name",
		.add_key = add_key,
		.columns = { [COUNT] = { "Count", SUM_WHOLE },
			     [SERVICE_TIME] = { "Disk Service Time (µs)", SUM_TICKS_AS_US },
			     [IO_TIME] = { "IO Time (µs)", SUM_TICKS_AS_US },
			     [SIZE] = { "Size (B)", SUM_WHOLE } },
		.tracks = { [SERVICE_TIME] = { "disk_service_time", .unit = TRACK_TICKS },
			    [SIZE] = { "disk_size", .unit = TRACK_BYTES } },
		.track_key = owner_of,
		.metrics = { "disk_service_time disk_io_time disk_size disk_size_by_file",
			     "disk events of the kernel logger", .advice = BY_GENERAL },
		.recorded_by = { etl_disk_events, ETL_MASK_DISK },
	},
};
