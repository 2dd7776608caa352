/* The payload bytes of TCP and UDP, by process. */
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_network.h"
#include "trace/analysis/analysis.h"

enum { COUNT, SENT, RECEIVED };

static void take_packet(struct subject *s, const struct etl_event *event)
{
	struct etl_packet packet;

	if (!etl_window_has(&s->pass->window, event->time) || !etl_decode_packet(event, &packet))
		return;

	size_t owner = pass_owner_of_pid(s->pass, packet.pid, event->time);

	sum_table_add(s->tables, owner, COUNT, event->time, 1);
	sum_table_add(s->tables, owner, packet.is_sent ? SENT : RECEIVED, event->time,
		      packet.bytes);
}

const struct analysis network_analysis = {
	.name = "network",
	.revision = 1,
	.listeners = { { etl_packet_events, take_packet } },
	.tables[0] = {
		.name = "Network_by_Process.csv",
		.key_headers = "Process",
		.columns = { [COUNT] = { "Count", SUM_WHOLE },
			     [SENT] = { "Sent (B)", SUM_WHOLE },
			     [RECEIVED] = { "Received (B)", SUM_WHOLE } },
		.tracks = { [SENT] = { "net_sent", .unit = TRACK_BYTES },
			    [RECEIVED] = { "net_received", .unit = TRACK_BYTES } },
		.metrics = { "net_sent net_received", "network events",
			     .advice = "wpr -start Network records them" },
		.recorded_by = { etl_packet_events, ETL_MASK_NETWORK },
	},
};
