/* Peaks of memory over the window's snapshots, for each process and for the system. */
#include "format/providers/nt_memory.h"
#include "trace/analysis/analysis.h"

enum { PROCESSES, SYSTEM };
enum { SNAPSHOTS, WORKING_SET, COMMIT };
enum { SYSTEM_COMMIT = SNAPSHOTS + 1, PAGED_POOL, NONPAGED_POOL };

static const struct metric_info of_counters = {
	"working_set commit",
	.approximation =
		"approximate: sizes are known only from when a process or the recording ended; wpr -start GeneralProfile takes snapshots throughout",
};

static bool begin(struct subject *s)
{
	if (!etl_count(s->pass->info, etl_working_set_events))
		s->tables[PROCESSES].metrics = &of_counters;
	return true;
}

static void take_system(struct subject *s, const struct etl_event *event)
{
	struct sum_table *table = &s->tables[SYSTEM];
	struct etl_memory sizes;

	if (!etl_decode_memory(event, &sizes))
		return;
	sum_table_add(table, 0, SNAPSHOTS, event->time, 1);
	sum_table_add(table, 0, SYSTEM_COMMIT, event->time, (double)sizes.commit);
	sum_table_add(table, 0, PAGED_POOL, event->time, (double)sizes.paged_pool);
	sum_table_add(table, 0, NONPAGED_POOL, event->time, (double)sizes.nonpaged_pool);
}

static void snapshot_add(struct subject *s, const struct etl_process_memory *sizes, int64_t time)
{
	/* The kernel's own working sets are listed under made-up negative ids. */
	if (sizes->pid > INT32_MAX || !etl_window_has(&s->pass->window, time))
		return;

	struct sum_table *table = &s->tables[PROCESSES];
	size_t owner = pass_owner_of_pid(s->pass, sizes->pid, time);

	sum_table_add(table, owner, SNAPSHOTS, time, 1);
	sum_table_add(table, owner, WORKING_SET, time, (double)sizes->working_set);
	sum_table_add(table, owner, COMMIT, time, (double)sizes->commit);
}

static void take_working_sets(struct subject *s, const struct etl_event *event)
{
	struct etl_working_sets sets;
	struct etl_process_memory sizes;

	if (!etl_decode_working_sets(event, &sets))
		return;
	while (etl_working_sets_next(&sets, &sizes))
		snapshot_add(s, &sizes, event->time);
}

/* Logged only as a process exits and in rundowns: better than nothing. */
static void take_counters(struct subject *s, const struct etl_event *event)
{
	bool is_needed = s->tables[PROCESSES].metrics == &of_counters;
	struct etl_process_memory sizes;

	if (is_needed && etl_decode_process_counters(event, &sizes))
		snapshot_add(s, &sizes, event->time);
}

const struct analysis memory_analysis = {
	.name = "memory",
	.revision = 1,
	.begin = begin,
	.listeners = { { etl_memory_events, take_system },
		       { etl_working_set_events, take_working_sets },
		       { etl_process_counter_events, take_counters } },
	.tables[PROCESSES] = {
		.name = "Virtual_Memory_Snapshots_Default.csv",
		.key_headers = "Process",
		.columns = { [SNAPSHOTS] = { "Snapshots", SUM_WHOLE },
			     [WORKING_SET] = { "Working Set (B)", SUM_PEAK },
			     [COMMIT] = { "Commit (B)", SUM_PEAK } },
		.metrics = { "working_set commit", "snapshots of working sets", BY_GENERAL,
			     .unverified = "snapshots of working sets" },
	},
	.tables[SYSTEM] = {
		.name = "System_Memory.csv",
		.columns = { [SNAPSHOTS] = { "Snapshots", SUM_WHOLE },
			     [SYSTEM_COMMIT] = { "System Commit (B)", SUM_PEAK },
			     [PAGED_POOL] = { "Paged Pool (B)", SUM_PEAK },
			     [NONPAGED_POOL] = { "Nonpaged Pool (B)", SUM_PEAK } },
		.metrics = { "system_commit paged_pool nonpaged_pool", "snapshots of system memory",
			     BY_GENERAL, .unverified = "snapshots of system memory" },
	},
};
