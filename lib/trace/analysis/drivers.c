/* DPCs and ISRs, under the driver that holds the routine. */
#include "base/escape.h"
#include "format/providers/nt_perf_info.h"
#include "trace/analysis/analysis.h"

#define ROUTINE_CACHE_SIZE 1024

static const struct metric_info metrics[] = {
	{ "dpc_isr_time", "DPC or ISR events", .advice = BY_GENERAL },
	{ 0 },
};

enum { COUNT, DURATION };

static const struct sum_column columns[] = {
	[COUNT] = { "Count", .unit = SUM_WHOLE },
	[DURATION] = { "Duration (Fragmented) (ms)", .unit = SUM_TICKS_AS_MS },
};

/* Each image has two rows, for DPCs and for ISRs. After them come two for unknown code. */
struct drivers {
	const struct etl_model *model;
	struct sum_table *table;
	const struct etl_image *recent[ROUTINE_CACHE_SIZE];
};

static void add_key(void *context, size_t row, struct strbuf *csv)
{
	const struct etl_model *model = ((const struct drivers *)context)->model;
	const char *name = row / 2 < model->images.n ? model->images.v[row / 2].name : "";

	escape_csv(csv, *name ? name : "Unknown");
	strbuf_adds(csv, row % 2 ? ",Interrupt" : ",DPC");
}

static const struct sum_layout layout = { "DPC_ISR_Duration_by_Module,_Function.csv", "Module,Type",
					  add_key, metrics, SUM_COLUMNS(columns) };

static void *begin(struct pass *pass)
{
	struct drivers *drivers = arena_alloc(&pass->arena, 1, sizeof(*drivers));

	drivers->model = pass->model;
	drivers->table = sum_table_new(pass, &layout, drivers);
	return drivers;
}

/* Few routines make nearly all interrupts, so the last image for each is remembered. */
static size_t driver_find(struct drivers *drivers, uint64_t routine, int64_t time)
{
	size_t slot = (size_t)(routine * UINT64_C(0x9E3779B97F4A7C15) >> 32) % ROUTINE_CACHE_SIZE;
	const struct etl_image *image = drivers->recent[slot];

	if (!image || routine - image->base >= image->size || time > image->end)
		image = drivers->recent[slot] = etl_image_at(drivers->model, 0, routine, time);
	return image ? image->index : drivers->model->images.n;
}

static void take_interrupt(void *state, const struct etl_event *event)
{
	struct drivers *drivers = state;
	struct etl_interrupt interrupt;

	if (!etl_decode_interrupt(event, &interrupt))
		return;

	size_t row = 2 * driver_find(drivers, interrupt.routine, event->time) + interrupt.is_isr;

	sum_table_add(drivers->table, row, COUNT, event->time, 1);
	sum_table_add_time(drivers->table, row, DURATION, interrupt.start, event->time);
}

static void finish(void *state)
{
	struct drivers *drivers = state;

	if (drivers->table->rows)
		sum_table_finish(drivers->table);
}

static const struct listener listeners[] = { { etl_interrupt_events, take_interrupt }, { 0 } };

const struct analysis driver_analysis = { "drivers",	   1, metrics, listeners, .begin = begin,
					  .finish = finish };
