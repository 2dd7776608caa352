/* Remote procedure calls, on the client's side and on the server's. An end belongs to the innermost
 * call of its activity or, without one, of its thread. */
#include <inttypes.h>

#include "format/providers/provider.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/span_pairing.h"

enum { CLIENT_START = 5, SERVER_START, CLIENT_END, SERVER_END };

static ETL_SUBSCRIPTION(call_events,
			ETL_IDS(rpc_provider, CLIENT_START, SERVER_START, CLIENT_END, SERVER_END));

static bool begin(struct subject *s)
{
	((struct pairing *)s->state)->pass = s->pass;
	s->pass->result->spans.of[SPAN_RPC].is_unverified = true;
	return span_is_asked_for(s->pass, SPAN_RPC);
}

static void put_text(struct strbuf *fields, const char *key, const struct etl_value *value)
{
	struct strbuf text = { 0 };

	if (etl_value_add_text(value, &text) && text.len)
		record_put_str(fields, key, text.p);
	strbuf_release(&text);
}

static void call_describe(struct pending *call, const char *side, const struct etl_value *payload)
{
	const struct etl_value *interface = etl_member(payload, "InterfaceUuid");
	const struct etl_value *procedure = etl_member(payload, "ProcNum");
	struct strbuf *fields = &call->span.fields;
	char guid[ETL_GUID_TEXT_SIZE];

	strbuf_adds(&call->name, side);
	record_put_str(fields, "side", side);
	if (!interface || interface->bytes.len != ETL_GUID_SIZE || !procedure)
		return;
	etl_guid_text((const uint8_t *)interface->bytes.p, guid);
	strbuf_addf(&call->name, " %s:%" PRIu64, guid, procedure->bits);
	record_put_str(fields, "interface", guid);
	record_put_num(fields, "procedure", etl_value_number(procedure));
	put_text(fields, "address", etl_member(payload, "NetworkAddress"));
	put_text(fields, "endpoint", etl_member(payload, "Endpoint"));
}

static void take_call(struct subject *s, const struct etl_event *event)
{
	struct pairing *pairing = s->state;
	const struct etl_value *payload = pass_fields(s->pass, event);
	bool is_server = event->id == SERVER_START || event->id == SERVER_END;
	bool is_end = event->id >= CLIENT_END;
	uint64_t scope = hash_bytes((uint32_t[]){ is_server, event->pid }, 2 * sizeof(uint32_t), 0);
	uint64_t keys[PAIRING_KEYS];

	pairing_keys_of(event, scope, keys);

	struct pending *call = is_end ? pairing_start_of(pairing, event, keys) : NULL;

	if (!call) {
		call = pairing_start(
			pairing,
			&(struct trace_span){ SPAN_RPC, NULL, event->pid, event->tid,
					      .start = is_end ? ETL_BEFORE : event->time },
			keys);
		call_describe(call, is_server ? "server" : "client", payload);
	}
	if (is_end) {
		record_put_num(&call->span.fields, "status",
			       etl_value_number(etl_member(payload, "Status")));
		pairing_end(pairing, call, event->time);
	}
}

static void finish(struct subject *s)
{
	pairing_finish(s->state);
}

const struct analysis rpc_calls_analysis = {
	.name = "rpc_calls",
	.revision = 1,
	.state_size = sizeof(struct pairing),
	.begin = begin,
	.listeners = { { call_events, take_call } },
	.finish = finish,
};
