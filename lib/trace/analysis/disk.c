/* Disk I/O, hard faults and network traffic. Each counts where it ends. */
#include "trace/analysis/pass.h"

#define MAX_DISKS 65536 /* further ones share one queue */

/* Durations include queueing. The disk can have begun no earlier than it finished the one before.
 */
static int64_t service_time(struct disk_state *disk, const struct etl_disk_io *io, int64_t time)
{
	size_t number = intmap_add(&disk->numbers, io->disk % MAX_DISKS);

	if (number == disk->completed_at.n)
		*VEC_PUSH(disk->completed_at) = time - io->duration;

	int64_t since_last = time - disk->completed_at.v[number];

	disk->completed_at.v[number] = time;
	return since_last >= 0 && since_last < io->duration ? since_last : io->duration;
}

static struct disk_row *disk_row_find(struct disk_state *disk, struct disk_row row)
{
	const uint64_t key[] = { (uint64_t)row.usage << 8 | row.type, (uintptr_t)row.path };
	size_t number = map_add(&disk->keys, (struct span){ (const char *)key, sizeof(key) });

	if (number == disk->rows.n)
		*VEC_PUSH(disk->rows) = row;
	return &disk->rows.v[number];
}

static size_t usage_of_tid(struct pass *pass, uint32_t tid, int64_t time)
{
	return pass_usage_of_thread(pass, etl_thread_at(pass->model, tid, time));
}

void native_on_disk(struct pass *pass, const struct etl_event *event)
{
	struct etl_disk_io io;

	if (!etl_decode_disk(event, &io))
		return;

	int64_t service = service_time(&pass->disk, &io, event->time);

	if (pass->boot.disk_busy)
		native_boot_disk_busy(pass, event->time - service, event->time);
	if (!etl_window_has(&pass->window, event->time))
		return;

	/* Before Windows 8 the header names the issuer. */
	struct disk_row key = {
		.usage = event->version < 3 ? pass_usage_of_pid(pass, event->pid, event->time)
					    : usage_of_tid(pass, io.tid, event->time),
		.path = etl_file_at(pass->model, io.file_key, event->time),
		.type = io.type,
	};
	struct disk_row *row = disk_row_find(&pass->disk, key);

	row->count++;
	row->bytes += io.bytes;
	row->io_time += (uint64_t)io.duration;
	row->service_time += (uint64_t)service;
}

void native_on_hard_fault(struct pass *pass, const struct etl_event *event)
{
	struct etl_hard_fault fault;

	if (!etl_window_has(&pass->window, event->time) || !etl_decode_hard_fault(event, &fault))
		return;

	size_t index = usage_of_tid(pass, fault.tid, event->time);
	struct usage *usage = &pass->usages.v[index];

	usage->faults++;
	usage->fault_bytes += fault.bytes;
	usage->fault_time += pass_overlap(pass, fault.start, event->time);
}

void native_on_network(struct pass *pass, const struct etl_event *event)
{
	struct etl_packet packet;

	if (!etl_window_has(&pass->window, event->time) || !etl_decode_network(event, &packet))
		return;

	size_t index = pass_usage_of_pid(pass, packet.pid, event->time);
	struct usage *usage = &pass->usages.v[index];

	usage->packets++;
	*(packet.is_sent ? &usage->sent : &usage->received) += packet.bytes;
}

static const char *disk_type_name(enum etl_disk_type type)
{
	if (type == ETL_DISK_FLUSH)
		return "Flush";
	return type == ETL_DISK_WRITE ? "Write" : "Read";
}

static void table_disk(struct pass *pass)
{
	native_table_begin(
		pass, "Disk_Usage_Utilization_by_Process,_Path_Name,_Stack.csv",
		"Process,IO Type,Path Name,Count,Disk Service Time (µs),IO Time (µs),Size (B)");
	for (size_t i = 0; i < pass->disk.rows.n; i++) {
		const struct disk_row *row = &pass->disk.rows.v[i];

		native_cell_process(pass, row->usage);
		native_cell_text(pass, disk_type_name(row->type));
		native_cell_text(pass, row->path && *row->path ? row->path : "Unknown");
		native_cell_count(pass, row->count);
		native_cell_us(pass, row->service_time);
		/* I/O time is that of reads and writes, as in TraceEvent. */
		if (row->type == ETL_DISK_FLUSH)
			native_cell_text(pass, "");
		else
			native_cell_us(pass, row->io_time);
		native_cell_count(pass, row->bytes);
		native_row_end(pass);
	}
	native_recorded(pass, "disk_service_time disk_io_time disk_size disk_size_by_file");
}

static void table_hard_faults(struct pass *pass)
{
	native_table_begin(pass, "Hard_Faults_Count_by_Process.csv",
			   "Process,Count,IO Time (µs),Size (B)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->faults)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, usage->faults);
		native_cell_us(pass, usage->fault_time);
		native_cell_count(pass, usage->fault_bytes);
		native_row_end(pass);
	}
	native_recorded(pass, "hard_faults");
}

static void table_network(struct pass *pass)
{
	native_table_begin(pass, "Network_by_Process.csv", "Process,Count,Sent (B),Received (B)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->packets)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, usage->packets);
		native_cell_count(pass, usage->sent);
		native_cell_count(pass, usage->received);
		native_row_end(pass);
	}
	native_recorded(pass, "net_sent net_received");
}

void native_io_tables(struct pass *pass)
{
	/* With its bit set, having no event means that nothing happened, unless some were lost. */
	uint32_t enabled = pass->info->problems.n ? 0 : pass->info->enabled;

	if (pass_has(pass, ETL_DISK) || enabled & ETL_MASK_DISK)
		table_disk(pass);
	if (pass_has(pass, ETL_HARD_FAULT) || enabled & ETL_MASK_HARD_FAULTS)
		table_hard_faults(pass);
	if (pass_has(pass, ETL_NETWORK) || enabled & ETL_MASK_NETWORK)
		table_network(pass);
}
