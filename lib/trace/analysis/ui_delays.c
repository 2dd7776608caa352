/* Windows that do not respond. A hang is also logged as an input delay, which is left out so that
 * it does not count twice. */
#include "format/providers/win32k.h"
#include "trace/analysis/analysis.h"

enum { COUNT, DURATION };

static void add_key(const struct subject *s, size_t owner, struct strbuf *csv)
{
	pass_add_owner_cell(s->pass, owner, csv);
	strbuf_adds(csv, ",MsgCheck Delay");
}

static void take_delay(struct subject *s, const struct etl_event *event)
{
	uint32_t ms;

	if (!etl_window_has(&s->pass->window, event->time) ||
	    !etl_decode_message_check_delay(event, &ms))
		return;

	size_t owner = pass_owner_of_pid(s->pass, event->pid, event->time);

	sum_table_add(s->tables, owner, COUNT, event->time, 1);
	sum_table_add(s->tables, owner, DURATION, event->time, ms);
}

const struct analysis ui_delays_analysis = {
	.name = "ui_delays",
	.revision = 1,
	.listeners = { { etl_ui_events, take_delay } },
	.tables[0] = {
		.name = "UI_Delays_Delays_by_Process,_Type.csv",
		.key_headers = "Process,Delay Type",
		.add_key = add_key,
		.columns = { [COUNT] = { "Count", SUM_WHOLE },
			     [DURATION] = { "Duration (ms)", SUM_SIX_DECIMALS } },
		.metrics = { "ui_delay", "Win32k responsiveness events", .advice = BY_GENERAL },
		.recorded_by = { .events = etl_ui_events },
	},
};
