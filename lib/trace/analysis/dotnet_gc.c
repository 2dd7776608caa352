/* .NET's garbage collections, and the pauses that they cause. */
#include <stdlib.h>

#include "format/providers/dotnet.h"
#include "trace/analysis/analysis.h"

enum { GENERATIONS = 3, COUNT = GENERATIONS, PAUSE };

struct runtime {
	int64_t paused_at;
	uint32_t last_collection;
	bool is_paused;
};

struct collections {
	VEC(struct runtime) runtimes; /* by owner */
};

static void take_gc(struct subject *s, const struct etl_event *event)
{
	struct collections *gc = s->state;
	size_t owner = pass_owner_of_pid(s->pass, event->pid, event->time);
	struct etl_gc_start start;

	while (gc->runtimes.n <= owner)
		(void)VEC_PUSH(gc->runtimes);

	struct runtime *runtime = &gc->runtimes.v[owner];

	if (event->id == ETL_GC_SUSPEND_BEGIN && etl_suspension_is_for_gc(event)) {
		runtime->is_paused = true;
		runtime->paused_at = event->time;
	} else if (event->id == ETL_GC_RESTART_END && runtime->is_paused) {
		runtime->is_paused = false;
		sum_table_add_time(s->tables, owner, PAUSE, runtime->paused_at, event->time);
	} else if (event->id == ETL_GC_START && etl_decode_gc_start(event, &start) &&
		   start.generation < GENERATIONS && start.number != runtime->last_collection) {
		/* A runtime that two sessions listen to logs each twice, under one number. */
		runtime->last_collection = start.number;
		sum_table_add(s->tables, owner, start.generation, event->time, 1);
		sum_table_add(s->tables, owner, COUNT, event->time, 1);
	}
}

static void finish(struct subject *s)
{
	sum_table_finish(s->tables);
	free(((struct collections *)s->state)->runtimes.v);
}

const struct analysis dotnet_gc_analysis = {
	.name = "dotnet_gc",
	.revision = 1,
	.state_size = sizeof(struct collections),
	.listeners = { { etl_gc_events, take_gc } },
	.finish = finish,
	.tables[0] = {
		.name = "DotNET_GC_by_Process.csv",
		.key_headers = "Process",
		.columns = { { "Gen 0", SUM_WHOLE }, { "Gen 1", SUM_WHOLE }, { "Gen 2", SUM_WHOLE },
			     [COUNT] = { "GC Count", SUM_WHOLE },
			     [PAUSE] = { "GC Pause (ms)", SUM_TICKS_AS_MS } },
		.metrics = { "gc_count gc_pause", ".NET garbage collections",
			     .advice = "wpr -start DotNET records them" },
		.recorded_by = { .events = etl_gc_events },
	},
};
