/* Peaks of memory over the window's snapshots, for each process and for the system. */
#include "trace/analysis/pass.h"

static void peak_raise(uint64_t *peak, uint64_t value)
{
	if (value > *peak)
		*peak = value;
}

void native_on_memory(struct pass *pass, const struct etl_event *event)
{
	struct etl_memory memory;

	if (!etl_window_has(&pass->window, event->time) || !etl_decode_memory(event, &memory))
		return;
	pass->memory.snapshots++;
	peak_raise(&pass->memory.commit, memory.commit);
	peak_raise(&pass->memory.paged_pool, memory.paged_pool);
	peak_raise(&pass->memory.nonpaged_pool, memory.nonpaged_pool);
}

static void snapshot_add(struct pass *pass, const struct etl_process_memory *memory, int64_t time)
{
	/* The kernel's own working sets are listed under made-up negative ids. */
	if (memory->pid > INT32_MAX || !etl_window_has(&pass->window, time))
		return;

	size_t index = pass_usage_of_pid(pass, memory->pid, time);
	struct usage *usage = &pass->usages.v[index];

	usage->snapshots++;
	peak_raise(&usage->working_set, memory->working_set);
	peak_raise(&usage->commit, memory->commit);
	pass->memory.has_processes = true;
}

void native_on_working_sets(struct pass *pass, const struct etl_event *event)
{
	struct etl_working_sets sets;
	struct etl_process_memory memory;

	if (!etl_decode_working_sets(event, &sets))
		return;
	while (etl_working_sets_next(&sets, &memory))
		snapshot_add(pass, &memory, event->time);
}

/* Logged only as a process exits and in rundowns: better than nothing. */
void native_on_counters(struct pass *pass, const struct etl_event *event)
{
	struct etl_process_memory memory;

	if (!pass_has(pass, ETL_WORKING_SETS) && etl_decode_process_counters(event, &memory))
		snapshot_add(pass, &memory, event->time);
}

static void table_processes(struct pass *pass)
{
	static const char metrics[] = "working_set commit";

	native_table_begin(pass, "Virtual_Memory_Snapshots_Default.csv",
			   "Process,Snapshots,Working Set (B),Commit (B)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->snapshots)
			continue;
		native_cell_process(pass, i);
		native_cell_count(pass, usage->snapshots);
		native_cell_count(pass, usage->working_set);
		native_cell_count(pass, usage->commit);
		native_row_end(pass);
	}
	native_recorded(pass, metrics);
	if (pass_has(pass, ETL_WORKING_SETS))
		native_note_unverified(pass, metrics, "snapshots of working sets");
	else
		native_note_approximation(
			pass, metrics,
			"approximate: sizes are known only from when a process or the recording ended; wpr -start GeneralProfile takes snapshots throughout");
}

static void table_system(struct pass *pass)
{
	static const char metrics[] = "system_commit paged_pool nonpaged_pool";

	native_table_begin(pass, "System_Memory.csv",
			   "Snapshots,System Commit (B),Paged Pool (B),Nonpaged Pool (B)");
	native_cell_count(pass, pass->memory.snapshots);
	native_cell_count(pass, pass->memory.commit);
	native_cell_count(pass, pass->memory.paged_pool);
	native_cell_count(pass, pass->memory.nonpaged_pool);
	native_row_end(pass);
	native_recorded(pass, metrics);
	native_note_unverified(pass, metrics, "snapshots of system memory");
}

void native_memory_tables(struct pass *pass)
{
	if (pass->memory.has_processes)
		table_processes(pass);
	if (pass->memory.snapshots)
		table_system(pass);
}
