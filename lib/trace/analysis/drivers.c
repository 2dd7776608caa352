/* What holds threads up: drivers' DPCs and ISRs, windows that do not respond, and .NET collections.
 */
#include "trace/analysis/pass.h"

enum { UI_MESSAGE_CHECK_DELAY = 38, SUSPEND_FOR_GC = 1, SUSPEND_FOR_GC_PREPARATION = 6 };

/* Few routines make nearly all interrupts, so the last image for each is remembered. */
static size_t driver_find(struct pass *pass, uint64_t routine, int64_t time)
{
	size_t slot = (size_t)(routine * UINT64_C(0x9E3779B97F4A7C15) >> 32) % ROUTINE_CACHE_SIZE;
	const struct etl_image **recent = &pass->drivers.recent[slot];
	const struct etl_image *image = *recent;

	if (!image || routine - image->base >= image->size || time > image->end)
		image = *recent = etl_image_at(pass->model, 0, routine, time);
	return image ? image->index : pass->model->images.n;
}

void native_on_interrupt(struct pass *pass, const struct etl_event *event)
{
	struct driver_state *drivers = &pass->drivers;
	struct etl_interrupt interrupt;

	if (!etl_decode_interrupt(event, &interrupt))
		return;
	if (!drivers->times)
		drivers->times = mem_alloc(pass->model->images.n + 1, sizeof(*drivers->times));

	struct driver_time *driver =
		&drivers->times[driver_find(pass, interrupt.routine, event->time)];
	bool is_isr = event->kind == ETL_ISR;

	driver->count[is_isr] += etl_window_has(&pass->window, event->time);
	driver->time[is_isr] += pass_overlap(pass, interrupt.start, event->time);
}

/* A hang is also logged as an input delay, which would count it twice. */
void native_on_ui(struct pass *pass, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, 4); /* flags */

	uint32_t ms = cur_u32(&c);

	if (event->id != UI_MESSAGE_CHECK_DELAY || c.overrun ||
	    !etl_window_has(&pass->window, event->time))
		return;

	size_t index = pass_usage_of_pid(pass, event->pid, event->time);

	pass->usages.v[index].ui_delays++;
	pass->usages.v[index].ui_delay_ms += ms;
}

/* A runtime that two sessions listen to logs each collection twice, under one number. */
static void collection_count(struct pass *pass, struct usage *usage, const struct etl_event *event)
{
	struct cursor c = etl_payload(event);
	uint32_t number = cur_u32(&c);
	uint32_t generation = cur_u32(&c);

	if (c.overrun || generation >= GC_GENERATIONS || number == usage->last_collection)
		return;
	usage->last_collection = number;
	usage->collections[generation] += etl_window_has(&pass->window, event->time);
}

void native_on_gc(struct pass *pass, const struct etl_event *event)
{
	size_t index = pass_usage_of_pid(pass, event->pid, event->time);
	struct usage *usage = &pass->usages.v[index];
	struct cursor c = etl_payload(event);

	if (event->id == ETL_GC_START) {
		collection_count(pass, usage, event);
	} else if (event->id == ETL_GC_SUSPEND_BEGIN) {
		/* Debuggers and the JIT compiler suspend the runtime too. */
		unsigned reason = cur_u16(&c);

		if (reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION) {
			usage->is_gc_paused = true;
			usage->gc_paused_at = event->time;
		}
	} else if (usage->is_gc_paused) {
		usage->gc_pause += pass_overlap(pass, usage->gc_paused_at, event->time);
		usage->is_gc_paused = false;
	}
}

static void table_drivers(struct pass *pass)
{
	size_t images = pass->model->images.n;

	native_table_begin(pass, "DPC_ISR_Duration_by_Module,_Function.csv",
			   "Module,Type,Count,Duration (Fragmented) (ms)");
	for (size_t i = 0; i <= images; i++) {
		const struct driver_time *driver = &pass->drivers.times[i];
		const char *name = i < images ? pass->model->images.v[i].name : "";

		for (size_t is_isr = 0; is_isr < 2; is_isr++) {
			if (!driver->count[is_isr] && !driver->time[is_isr])
				continue;
			native_cell_text(pass, *name ? name : "Unknown");
			native_cell_text(pass, is_isr ? "Interrupt" : "DPC");
			native_cell_count(pass, driver->count[is_isr]);
			native_cell_ms(pass, driver->time[is_isr]);
			native_row_end(pass);
		}
	}
	native_recorded(pass, "dpc_isr_time");
}

static void table_ui_delays(struct pass *pass)
{
	native_table_begin(pass, "UI_Delays_Delays_by_Process,_Type.csv",
			   "Process,Delay Type,Count,Duration (ms)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];

		if (!usage->ui_delays)
			continue;
		native_cell_process(pass, i);
		native_cell_text(pass, "MsgCheck Delay");
		native_cell_count(pass, usage->ui_delays);
		native_cell_real(pass, (double)usage->ui_delay_ms, 6);
		native_row_end(pass);
	}
	native_recorded(pass, "ui_delay");
}

static void table_gc(struct pass *pass)
{
	native_table_begin(pass, "DotNET_GC_by_Process.csv",
			   "Process,Gen 0,Gen 1,Gen 2,GC Count,GC Pause (ms)");
	for (size_t i = 0; i < pass->usages.n; i++) {
		const struct usage *usage = &pass->usages.v[i];
		uint64_t count = 0;

		for (size_t generation = 0; generation < GC_GENERATIONS; generation++)
			count += usage->collections[generation];
		if (!count && !usage->gc_pause)
			continue;
		native_cell_process(pass, i);
		for (size_t generation = 0; generation < GC_GENERATIONS; generation++)
			native_cell_count(pass, usage->collections[generation]);
		native_cell_count(pass, count);
		native_cell_ms(pass, usage->gc_pause);
		native_row_end(pass);
	}
	native_recorded(pass, "gc_count gc_pause");
}

void native_delay_tables(struct pass *pass)
{
	if (pass->drivers.times)
		table_drivers(pass);
	if (pass_has(pass, ETL_UI))
		table_ui_delays(pass);
	if (pass_has(pass, ETL_DOTNET_GC))
		table_gc(pass);
}
