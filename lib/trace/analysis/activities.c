/* Any other pair of events with the opcodes Start and Stop, of a manifest, TraceLogging or an
 * EventSource. They can be of any type, so they are read apart from the one pass. */
#include <stdlib.h>

#include "format/providers/dns_client.h"
#include "format/providers/dotnet.h"
#include "format/providers/kernel_process.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/span_pairing.h"

enum { OPCODE_START = 1, OPCODE_STOP = 2 };
enum { BY_PROCESS = PAIRING_BY_THREAD + 1 };
enum { DOTNET_THROW = 80, DOTNET_INFORMATION = 187 };

/* Spans of another kind, and starts that never stop. */
static ETL_SUBSCRIPTION(no_activities, { .provider = &rpc_provider },
			ETL_IDS(dotnet_runtime, ETL_GC_START, ETL_GC_END, DOTNET_THROW,
				DOTNET_INFORMATION));

static const struct etl_subscription *const others[] = { no_activities,
							 etl_dns_query_events,
							 etl_dotnet_rundown_events,
							 etl_provided_process_events,
							 etl_provided_thread_events,
							 NULL };

struct activities {
	struct pairing pairing;
	struct etl_decoder *decoder;
	struct strbuf name;
};

static bool begin(struct subject *s)
{
	return span_is_asked_for(s->pass, SPAN_ACTIVITY);
}

/* "provider/task", which a start and its stop share. */
static void name_add(struct strbuf *name, const struct etl_identity *identity,
		     const struct etl_event *event)
{
	static const char *const endings[] = { "Start", "Stop", "Begin", "End" };
	size_t len = strlen(identity->name);
	const char *slash = strrchr(identity->name, '/');

	strbuf_addf(name, "%s/", identity->provider);
	if (str_starts(identity->name, "EventID(")) {
		/* Without a task, a stop's id follows its start's. */
		if (etl_event_task(event))
			strbuf_addf(name, "Task(%u)", etl_event_task(event));
		else
			strbuf_addf(name, "EventID(%d)",
				    event->id - (event->opcode == OPCODE_STOP));
		return;
	}
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (len > strlen(endings[i]) &&
		    !strcmp(identity->name + strlen(identity->name) - strlen(endings[i]),
			    endings[i]))
			len -= strlen(endings[i]);
	if (slash)
		len = (size_t)(slash - identity->name);
	while (len > 1 && strchr("_.- ", identity->name[len - 1]))
		len--;
	strbuf_add(name, identity->name, len);
}

/* A stop on another thread than its start can only be placed if nothing else could be meant. */
static struct pending *only_start_in_process(const struct pairing *pairing, const uint64_t *keys)
{
	struct pending *oldest = pairing_oldest(pairing, BY_PROCESS, keys[BY_PROCESS]);

	if (keys[BY_PROCESS] &&
	    oldest == pairing_newest(pairing, BY_PROCESS, keys[BY_PROCESS], ETL_NO_ID))
		return oldest;
	return NULL;
}

static const char *tie_name(const struct pending *start, const struct etl_event *stop,
			    const uint64_t *keys)
{
	if (keys[PAIRING_BY_ACTIVITY] &&
	    keys[PAIRING_BY_ACTIVITY] == start->keys[PAIRING_BY_ACTIVITY])
		return "activity";
	return start->span.tid == stop->tid ? "thread" : "process";
}

static void take_event(struct activities *all, const struct etl_event *event)
{
	struct etl_identity identity = etl_decoder_identify(all->decoder, event);
	struct pairing *pairing = &all->pairing;
	bool is_stop = event->opcode == OPCODE_STOP;
	struct pending *activity = NULL;
	uint64_t keys[PAIRING_KEYS];

	strbuf_truncate(&all->name, 0);
	name_add(&all->name, &identity, event);

	uint64_t scope = hash_bytes(all->name.p, all->name.len, 0);

	pairing_keys_of(event, scope, keys);
	if (!keys[PAIRING_BY_ACTIVITY])
		keys[BY_PROCESS] = hash_bytes(&event->pid, sizeof(event->pid), scope);
	if (is_stop && !(activity = pairing_start_of(pairing, event, keys)))
		activity = only_start_in_process(pairing, keys);
	if (activity) {
		record_put_str(&activity->span.fields, "paired_by",
			       tie_name(activity, event, keys));
	} else {
		activity = pairing_start(
			pairing,
			&(struct trace_span){ SPAN_ACTIVITY, NULL, event->pid, event->tid,
					      .start = is_stop ? ETL_BEFORE : event->time },
			keys);
		strbuf_adds(&activity->name, all->name.p);
	}
	record_put_key(&activity->span.fields, is_stop ? "stop" : "start");
	etl_decoder_add_fields(all->decoder, &identity, event, &activity->span.fields);
	if (is_stop)
		pairing_end(pairing, activity, event->time);
}

static void finish(struct subject *s)
{
	struct pass *pass = s->pass;
	struct activities all = { .pairing.pass = pass };
	bool *types = arena_alloc(&pass->arena, pass->info->type_count, sizeof(*types));

	if (pass->status || !(all.decoder = etl_decoder_new(pass->trace, pass->err))) {
		pass->status = -1;
		return;
	}
	for (size_t i = 0; i < pass->info->type_count; i++)
		types[i] = pass->info->types[i].key.form == ETL_FORM_MANIFEST &&
			   !etl_any_subscribes_to(others, &pass->info->types[i]);

	struct etl_reader *reader = etl_reader_open_part(pass->trace, types, INT64_MIN, INT64_MAX);

	for (const struct etl_event *event; (event = etl_next(reader));)
		if (event->opcode == OPCODE_START || event->opcode == OPCODE_STOP)
			take_event(&all, event);
	pass->status = etl_reader_close(reader, pass->err);
	pairing_finish(&all.pairing);
	etl_decoder_free(all.decoder);
	strbuf_release(&all.name);
}

const struct analysis activities_analysis = {
	.name = "activities",
	.revision = 1,
	.begin = begin,
	.finish = finish,
};
