/* The payload bytes of TCP and UDP, by process. */
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_network.h"
#include "trace/analysis/analysis.h"

static const struct metric_info metrics[] = {
	{ "net_sent net_received", "network events", .advice = "wpr -start Network records them" },
	{ 0 },
};

enum { COUNT, SENT, RECEIVED };

static const struct sum_column columns[] = {
	[COUNT] = { "Count", .unit = SUM_WHOLE },
	[SENT] = { "Sent (B)", .unit = SUM_WHOLE },
	[RECEIVED] = { "Received (B)", .unit = SUM_WHOLE },
};

static const struct sum_layout layout = { "Network_by_Process.csv", "Process", .metrics = metrics,
					  SUM_COLUMNS(columns) };

static void *begin(struct pass *pass)
{
	return pass_records(pass, etl_packet_events, ETL_MASK_NETWORK)
		       ? sum_table_new(pass, &layout, NULL)
		       : NULL;
}

static void take_packet(void *state, const struct etl_event *event)
{
	struct sum_table *table = state;
	struct etl_packet packet;

	if (!etl_window_has(&table->window, event->time) || !etl_decode_packet(event, &packet))
		return;

	size_t owner = pass_owner_of_pid(table->pass, packet.pid, event->time);

	sum_table_add(table, owner, COUNT, event->time, 1);
	sum_table_add(table, owner, packet.is_sent ? SENT : RECEIVED, event->time, packet.bytes);
}

static const struct listener listeners[] = { { etl_packet_events, take_packet }, { 0 } };

const struct analysis network_analysis = { "network",	   1,
					   metrics,	   listeners,
					   .begin = begin, .finish = sum_table_finish };
