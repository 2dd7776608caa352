/* Peaks of memory over the window's snapshots, for each process and for the system. */
#include "format/providers/nt_memory.h"
#include "trace/analysis/analysis.h"

enum { OF_PROCESSES, OF_SYSTEM };

static const struct metric_info metrics[] = {
	[OF_PROCESSES] = { "working_set commit", "snapshots of working sets", BY_GENERAL,
			   .unverified = "snapshots of working sets" },
	[OF_SYSTEM] = { "system_commit paged_pool nonpaged_pool", "snapshots of system memory",
			BY_GENERAL, .unverified = "snapshots of system memory" },
	{ 0 },
};

static const struct metric_info of_counters = {
	"working_set commit",
	.approximation =
		"approximate: sizes are known only from when a process or the recording ended; wpr -start GeneralProfile takes snapshots throughout",
};

enum { SNAPSHOTS, WORKING_SET, COMMIT };
enum { SYSTEM_COMMIT = SNAPSHOTS + 1, PAGED_POOL, NONPAGED_POOL };

static const struct sum_column process_columns[] = {
	[SNAPSHOTS] = { "Snapshots", .unit = SUM_WHOLE },
	[WORKING_SET] = { "Working Set (B)", .keeps_peak = true },
	[COMMIT] = { "Commit (B)", .keeps_peak = true },
};

static const struct sum_column system_columns[] = {
	[SNAPSHOTS] = { "Snapshots", .unit = SUM_WHOLE },
	[SYSTEM_COMMIT] = { "System Commit (B)", .keeps_peak = true },
	[PAGED_POOL] = { "Paged Pool (B)", .keeps_peak = true },
	[NONPAGED_POOL] = { "Nonpaged Pool (B)", .keeps_peak = true },
};

static const struct sum_layout process_layout = { "Virtual_Memory_Snapshots_Default.csv", "Process",
						  SUM_COLUMNS(process_columns) };
static const struct sum_layout system_layout = { "System_Memory.csv", "",
						 .metrics = &metrics[OF_SYSTEM],
						 SUM_COLUMNS(system_columns) };

struct memory {
	struct pass *pass;
	struct sum_table *processes, *system;
	bool has_working_sets;
};

static void *begin(struct pass *pass)
{
	struct memory *memory = arena_alloc(&pass->arena, 1, sizeof(*memory));

	*memory = (struct memory){ pass, sum_table_new(pass, &process_layout, NULL),
				   sum_table_new(pass, &system_layout, NULL),
				   etl_count(pass->info, etl_working_set_events) > 0 };
	return memory;
}

static void take_system(void *state, const struct etl_event *event)
{
	struct sum_table *table = ((struct memory *)state)->system;
	struct etl_memory sizes;

	if (!etl_decode_memory(event, &sizes))
		return;
	sum_table_add(table, 0, SNAPSHOTS, event->time, 1);
	sum_table_add(table, 0, SYSTEM_COMMIT, event->time, (double)sizes.commit);
	sum_table_add(table, 0, PAGED_POOL, event->time, (double)sizes.paged_pool);
	sum_table_add(table, 0, NONPAGED_POOL, event->time, (double)sizes.nonpaged_pool);
}

static void snapshot_add(struct memory *memory, const struct etl_process_memory *sizes,
			 int64_t time)
{
	/* The kernel's own working sets are listed under made-up negative ids. */
	if (sizes->pid > INT32_MAX || !etl_window_has(&memory->pass->window, time))
		return;

	size_t owner = pass_owner_of_pid(memory->pass, sizes->pid, time);

	sum_table_add(memory->processes, owner, SNAPSHOTS, time, 1);
	sum_table_add(memory->processes, owner, WORKING_SET, time, (double)sizes->working_set);
	sum_table_add(memory->processes, owner, COMMIT, time, (double)sizes->commit);
}

static void take_working_sets(void *state, const struct etl_event *event)
{
	struct etl_working_sets sets;
	struct etl_process_memory sizes;

	if (!etl_decode_working_sets(event, &sets))
		return;
	while (etl_working_sets_next(&sets, &sizes))
		snapshot_add(state, &sizes, event->time);
}

/* Logged only as a process exits and in rundowns: better than nothing. */
static void take_counters(void *state, const struct etl_event *event)
{
	struct memory *memory = state;
	struct etl_process_memory sizes;

	if (!memory->has_working_sets && etl_decode_process_counters(event, &sizes))
		snapshot_add(memory, &sizes, event->time);
}

static void finish(void *state)
{
	struct memory *memory = state;

	if (memory->processes->rows) {
		sum_table_finish(memory->processes);
		pass_recorded(memory->pass,
			      memory->has_working_sets ? &metrics[OF_PROCESSES] : &of_counters);
	}
	if (memory->system->rows)
		sum_table_finish(memory->system);
}

static const struct listener listeners[] = {
	{ etl_memory_events, take_system },
	{ etl_working_set_events, take_working_sets },
	{ etl_process_counter_events, take_counters },
	{ 0 },
};

const struct analysis memory_analysis = { "memory",	   1, metrics, listeners, .begin = begin,
					  .finish = finish };
