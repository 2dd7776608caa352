/* Windows that do not respond. A hang is also logged as an input delay, which is left out so that
 * it does not count twice. */
#include "format/providers/win32k.h"
#include "trace/analysis/analysis.h"

static const struct metric_info metrics[] = {
	{ "ui_delay", "Win32k responsiveness events", .advice = BY_GENERAL },
	{ 0 },
};

enum { COUNT, DURATION };

static const struct sum_column columns[] = {
	[COUNT] = { "Count", .unit = SUM_WHOLE },
	[DURATION] = { "Duration (ms)", .unit = SUM_SIX_DECIMALS },
};

static void add_key(void *pass, size_t owner, struct strbuf *csv)
{
	pass_add_owner_cell(pass, owner, csv);
	strbuf_adds(csv, ",MsgCheck Delay");
}

static const struct sum_layout layout = { "UI_Delays_Delays_by_Process,_Type.csv",
					  "Process,Delay Type", add_key, metrics,
					  SUM_COLUMNS(columns) };

static void *begin(struct pass *pass)
{
	return etl_count(pass->info, etl_ui_events) ? sum_table_new(pass, &layout, pass) : NULL;
}

static void take_delay(void *state, const struct etl_event *event)
{
	struct sum_table *table = state;
	uint32_t ms;

	if (!etl_window_has(&table->window, event->time) ||
	    !etl_decode_message_check_delay(event, &ms))
		return;

	size_t owner = pass_owner_of_pid(table->pass, event->pid, event->time);

	sum_table_add(table, owner, COUNT, event->time, 1);
	sum_table_add(table, owner, DURATION, event->time, ms);
}

static const struct listener listeners[] = { { etl_ui_events, take_delay }, { 0 } };

const struct analysis ui_delay_analysis = { "ui_delays",    1,
					    metrics,	    listeners,
					    .begin = begin, .finish = sum_table_finish };
