/* The requests that http.sys served, each from its arrival until its response was sent. They are
 * named by their URL without its query, and belong to the process that answered. */
#include "format/providers/provider.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/span_pairing.h"

enum { RECEIVED = 1, PARSED = 2, DELIVERED = 3, RESPONSE = 4, FAST_RESPONSE = 8 };
enum { SENT = 10, CACHED_AND_SENT, SENT_FAST, SENT_EMPTY, SEND_FAILED };
enum { FROM_CACHE = 16, NOT_MODIFIED };
/* Some events have no request id. Their activity is the related one of the request's first. */
enum { BY_ID, BY_ACTIVITY };

static ETL_SUBSCRIPTION(request_events,
			ETL_IDS(http_service_provider, RECEIVED, PARSED, DELIVERED, RESPONSE,
				FAST_RESPONSE, SENT, CACHED_AND_SENT, SENT_FAST, SENT_EMPTY,
				SEND_FAILED, FROM_CACHE, NOT_MODIFIED));

static bool begin(struct subject *s)
{
	((struct pairing *)s->state)->pass = s->pass;
	return span_is_asked_for(s->pass, SPAN_REQUEST);
}

static uint64_t activity_key(const uint8_t *guid)
{
	return guid ? hash_bytes(guid, ETL_GUID_SIZE, 0) : 0;
}

static struct pending *request_start(struct pairing *pairing, const struct etl_event *event,
				     uint64_t id_key)
{
	struct trace_span span = { SPAN_REQUEST, .pid = ETL_NO_ID, .tid = ETL_NO_ID,
				   .start = event->id == RECEIVED ? event->time : ETL_BEFORE };
	struct cursor related = { 0 };
	const uint8_t *guid = etl_event_item(event, ETL_ITEM_RELATED_ACTIVITY, &related)
				      ? cur_take(&related, ETL_GUID_SIZE)
				      : NULL;
	struct pending *request = pairing_start(
		pairing, &span, (uint64_t[PAIRING_KEYS]){ id_key, activity_key(guid) });

	strbuf_adds(&request->name, "(no URL)");
	return request;
}

static void request_name(struct pending *request, const struct etl_value *url)
{
	if (!url || !span_is(strbuf_span(&request->name), "(no URL)"))
		return;
	strbuf_truncate(&request->name, 0);
	etl_value_add_text(url, &request->name);
	record_put_str(&request->span.fields, "url", strbuf_str(&request->name));
	strbuf_truncate(&request->name, strcspn(strbuf_str(&request->name), "?"));
}

static void request_note_answer(struct pending *request, const struct etl_event *event,
				const struct etl_value *verb)
{
	struct strbuf text = { 0 };

	if (request->span.pid != ETL_NO_ID)
		return;
	request->span.pid = event->pid;
	request->span.tid = event->tid;
	if (etl_value_add_text(verb, &text))
		record_put_str(&request->span.fields, "verb", strbuf_str(&text));
	strbuf_release(&text);
}

static void take_event(struct subject *s, const struct etl_event *event)
{
	struct pairing *pairing = s->state;
	const struct etl_value *fields = pass_fields(s->pass, event);
	const struct etl_value *id = etl_member(fields, "RequestId");
	const struct etl_value *status = etl_member(fields, "HttpStatus");
	uint64_t key = id ? hash_bytes(&id->bits, sizeof(id->bits), 0)
			  : activity_key(etl_event_activity(event));
	struct pending *request = pairing_newest(pairing, id ? BY_ID : BY_ACTIVITY, key, ETL_NO_ID);

	if (id && event->id == RECEIVED) {
		if (request) /* The id has a new holder. */
			pairing_end(pairing, request, ETL_AFTER);
		request_start(pairing, event, key);
		return;
	}
	if (id && !request &&
	    (event->id == DELIVERED || event->id == SENT || event->id == SENT_FAST))
		request = request_start(pairing, event, key);
	if (!request)
		return;
	if (event->id <= DELIVERED) {
		request_name(request, etl_member(fields, "Url"));
		return;
	}
	request_note_answer(request, event, etl_member(fields, "Verb"));
	if (event->id < SENT)
		return;
	if (status)
		record_put_num(&request->span.fields, "status", etl_value_number(status));
	if (event->id >= FROM_CACHE)
		record_put_bool(&request->span.fields, "from_cache", true);
	pairing_end(pairing, request, event->time);
}

static void finish(struct subject *s)
{
	pairing_finish(s->state);
}

const struct analysis http_requests_analysis = {
	.name = "http_requests",
	.revision = 1,
	.state_size = sizeof(struct pairing),
	.begin = begin,
	.listeners = { { request_events, take_event } },
	.finish = finish,
};
