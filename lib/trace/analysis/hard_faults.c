/* Hard faults, under the faulting thread's process. Each counts where it ends. */
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_memory.h"
#include "trace/analysis/analysis.h"

enum { COUNT, IO_TIME, SIZE };

static void take_fault(struct subject *s, const struct etl_event *event)
{
	struct etl_hard_fault fault;

	if (!etl_window_has(&s->pass->window, event->time) || !etl_decode_hard_fault(event, &fault))
		return;

	size_t owner = pass_owner_of_tid(s->pass, fault.tid, event->time);

	sum_table_add(s->tables, owner, COUNT, event->time, 1);
	sum_table_add_time(s->tables, owner, IO_TIME, fault.start, event->time);
	sum_table_add(s->tables, owner, SIZE, event->time, fault.bytes);
}

const struct analysis hard_faults_analysis = {
	.name = "hard_faults",
	.revision = 1,
	.listeners = { { etl_hard_fault_events, take_fault } },
	.tables[0] = {
		.name = "Hard_Faults_Count_by_Process.csv",
		.key_headers = "Process",
		.columns = { [COUNT] = { "Count", SUM_WHOLE },
			     [IO_TIME] = { "IO Time (µs)", SUM_TICKS_AS_US },
			     [SIZE] = { "Size (B)", SUM_WHOLE } },
		.tracks[COUNT] = { "hard_faults", .unit = TRACK_COUNT },
		.metrics = { "hard_faults", "hard-fault events", .advice = BY_GENERAL },
		.recorded_by = { etl_hard_fault_events, ETL_MASK_HARD_FAULTS },
	},
};
