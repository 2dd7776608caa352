/* .NET's garbage collections, and the pauses that they cause. */
#include <stdlib.h>

#include "format/providers/dotnet.h"
#include "trace/analysis/analysis.h"

static const struct metric_info metrics[] = {
	{ "gc_count gc_pause", ".NET garbage collections",
	  .advice = "wpr -start DotNET records them" },
	{ 0 },
};

enum { GENERATIONS = 3, COUNT = GENERATIONS, PAUSE };

static const struct sum_column columns[] = {
	{ "Gen 0", .unit = SUM_WHOLE },
	{ "Gen 1", .unit = SUM_WHOLE },
	{ "Gen 2", .unit = SUM_WHOLE },
	[COUNT] = { "GC Count", .unit = SUM_WHOLE },
	[PAUSE] = { "GC Pause (ms)", .unit = SUM_TICKS_AS_MS },
};

static const struct sum_layout layout = { "DotNET_GC_by_Process.csv", "Process", .metrics = metrics,
					  SUM_COLUMNS(columns) };

struct runtime {
	int64_t paused_at;
	uint32_t last_collection;
	bool is_paused;
};

struct collections {
	struct sum_table *table;
	VEC(struct runtime) runtimes; /* by owner */
};

static void *begin(struct pass *pass)
{
	struct collections *gc = arena_alloc(&pass->arena, 1, sizeof(*gc));

	gc->table = sum_table_new(pass, &layout, NULL);
	return gc;
}

static size_t owner_of(struct collections *gc, const struct etl_event *event)
{
	size_t owner = pass_owner_of_pid(gc->table->pass, event->pid, event->time);

	while (gc->runtimes.n <= owner)
		(void)VEC_PUSH(gc->runtimes);
	return owner;
}

/* A runtime that two sessions listen to logs each collection twice, under one number. */
static void take_start(void *state, const struct etl_event *event)
{
	struct collections *gc = state;
	size_t owner = owner_of(gc, event);
	struct etl_gc_start start;

	if (!etl_decode_gc_start(event, &start) || start.generation >= GENERATIONS ||
	    start.number == gc->runtimes.v[owner].last_collection)
		return;
	gc->runtimes.v[owner].last_collection = start.number;
	sum_table_add(gc->table, owner, start.generation, event->time, 1);
	sum_table_add(gc->table, owner, COUNT, event->time, 1);
}

static void take_suspension(void *state, const struct etl_event *event)
{
	struct collections *gc = state;
	size_t owner = owner_of(gc, event);

	if (etl_suspension_is_for_gc(event)) {
		gc->runtimes.v[owner].is_paused = true;
		gc->runtimes.v[owner].paused_at = event->time;
	}
}

static void take_restart(void *state, const struct etl_event *event)
{
	struct collections *gc = state;
	size_t owner = owner_of(gc, event);
	struct runtime *runtime = &gc->runtimes.v[owner];

	if (runtime->is_paused)
		sum_table_add_time(gc->table, owner, PAUSE, runtime->paused_at, event->time);
	runtime->is_paused = false;
}

static void finish(void *state)
{
	struct collections *gc = state;

	if (gc->runtimes.n)
		sum_table_finish(gc->table);
	free(gc->runtimes.v);
}

static const struct listener listeners[] = {
	{ etl_gc_start_events, take_start },
	{ etl_gc_suspend_events, take_suspension },
	{ etl_gc_restart_events, take_restart },
	{ 0 },
};

const struct analysis dotnet_gc_analysis = { "dotnet_gc",     1, metrics, listeners, .begin = begin,
					     .finish = finish };
