/* Hard faults, under the faulting thread's process. Each counts where it ends. */
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_memory.h"
#include "trace/analysis/analysis.h"

static const struct metric_info metrics[] = {
	{ "hard_faults", "hard-fault events", .advice = BY_GENERAL },
	{ 0 },
};

enum { COUNT, IO_TIME, SIZE };

static const struct sum_column columns[] = {
	[COUNT] = { "Count", .unit = SUM_WHOLE },
	[IO_TIME] = { "IO Time (µs)", .unit = SUM_TICKS_AS_US },
	[SIZE] = { "Size (B)", .unit = SUM_WHOLE },
};

static const struct sum_layout layout = { "Hard_Faults_Count_by_Process.csv", "Process",
					  .metrics = metrics, SUM_COLUMNS(columns) };

static void *begin(struct pass *pass)
{
	return pass_records(pass, etl_hard_fault_events, ETL_MASK_HARD_FAULTS)
		       ? sum_table_new(pass, &layout, NULL)
		       : NULL;
}

static void take_fault(void *state, const struct etl_event *event)
{
	struct sum_table *table = state;
	struct etl_hard_fault fault;

	if (!etl_window_has(&table->window, event->time) || !etl_decode_hard_fault(event, &fault))
		return;

	size_t owner = pass_owner_of_tid(table->pass, fault.tid, event->time);

	sum_table_add(table, owner, COUNT, event->time, 1);
	sum_table_add_time(table, owner, IO_TIME, fault.start, event->time);
	sum_table_add(table, owner, SIZE, event->time, fault.bytes);
}

static const struct listener listeners[] = { { etl_hard_fault_events, take_fault }, { 0 } };

const struct analysis hard_fault_analysis = { "hard_faults",  1,
					      metrics,	      listeners,
					      .begin = begin, .finish = sum_table_finish };
