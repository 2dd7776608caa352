/* Any other pair of events with the opcodes Start and Stop, of a manifest, TraceLogging or an
 * EventSource. They can be of any type, so they are read apart from the one pass. */
#include <inttypes.h>
#include <stdlib.h>

#include "format/providers/dns_client.h"
#include "format/providers/dotnet.h"
#include "format/providers/kernel_process.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/span_pairing.h"

enum { OPCODE_START = 1, OPCODE_STOP = 2 };
enum { BY_PROCESS = PAIRING_BY_THREAD + 1 };
enum { MANY_SINGLE = 20 }; /* more than the edges of a trace explain */
enum { DOTNET_INFORMATION = 187 };

/* Spans of another kind, and starts that never stop. */
static ETL_SUBSCRIPTION(no_activities, { .provider = &rpc_provider },
			ETL_IDS(dotnet_runtime, ETL_GC_START, ETL_GC_END, ETL_EXCEPTION_THROWN,
				DOTNET_INFORMATION));

static const struct etl_subscription *const others[] = { no_activities,
							 etl_dns_query_events,
							 etl_dotnet_rundown_events,
							 etl_provided_process_events,
							 etl_provided_thread_events,
							 NULL };

/* How the events of one name fared where no activity id tied them. */
struct loose_events {
	uint64_t events, pairs;
};

/* What an event's name says of its activity. It is worked out again only if the last event of the
 * type differed in one of the first three. */
struct activity_name {
	const struct etl_schema *schema; /* NULL if the next event may be named otherwise */
	unsigned task, opcode;
	struct strbuf whole;
	size_t own_len;	 /* without the word for its opcode */
	uint64_t scope;	 /* a hash of what it shares with its partner */
	size_t loose[2]; /* 1 more than the number of its own name and its whole one; or 0 */
};

struct activities {
	struct pairing pairing;
	struct etl_decoder *decoder;
	struct activity_name *names; /* by type */
	struct map loose_names;
	VEC(struct loose_events) loose;
};

static bool begin(struct subject *s)
{
	return span_is_asked_for(s->pass, SPAN_ACTIVITY);
}

/* Appends "provider/task". False if the name is the event's own, and so may end in its opcode. */
static bool name_add(struct strbuf *name, const struct etl_identity *identity,
		     const struct etl_event *event)
{
	const char *slash = strrchr(identity->name, '/');
	unsigned task = etl_event_task(event);

	strbuf_adds(name, identity->provider);
	strbuf_addc(name, '/');
	if (!str_starts(identity->name, "EventID(")) {
		strbuf_add(name, identity->name,
			   slash ? (size_t)(slash - identity->name) : strlen(identity->name));
		return slash && task;
	}
	if (task)
		strbuf_addf(name, "Task(%u)", task);
	else /* A stop's id follows its start's. */
		strbuf_addf(name, "EventID(%d)", event->id - (event->opcode == OPCODE_STOP));
	return true;
}

/* The name without a last word for that opcode, and without the sign before that. */
static struct span without_ending(struct span name, unsigned opcode)
{
	static const char *const words[][2] = {
		[OPCODE_START] = { "Start", "Begin" }, [OPCODE_STOP] = { "Stop", "End" }
	};

	for (size_t i = 0; i < 2; i++) {
		size_t len = strlen(words[opcode][i]);

		if (name.len <= len + 1 ||
		    memcmp(name.p + name.len - len, words[opcode][i], len) != 0)
			continue;
		name.len -= len + (strchr("_.- ", name.p[name.len - len - 1]) != NULL);
		break;
	}
	return name;
}

static struct activity_name *name_find(struct activities *all, const struct etl_identity *identity,
				       const struct etl_event *event)
{
	struct activity_name *name = &all->names[event->type];
	unsigned task = etl_event_task(event);

	if (name->schema == identity->schema && name->task == task && name->opcode == event->opcode)
		return name;
	strbuf_truncate(&name->whole, 0);

	/* LoadStart pairs with LoadStop, and AutoStart with AutoStart. */
	bool is_task = name_add(&name->whole, identity, event);
	struct span whole = strbuf_span(&name->whole);
	struct span stem =
		is_task ? whole : without_ending(without_ending(whole, OPCODE_START), OPCODE_STOP);

	name->schema = etl_type_names_event(event) ? identity->schema : NULL;
	name->task = task;
	name->opcode = event->opcode;
	name->own_len = is_task ? whole.len : without_ending(whole, event->opcode).len;
	name->scope = hash_bytes(stem.p, stem.len, 0);
	memset(name->loose, 0, sizeof(name->loose));
	return name;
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

/* The event's activity has so many bytes of the name. */
static void loose_count(struct activities *all, struct activity_name *name, size_t len,
			bool is_paired)
{
	size_t *place = &name->loose[len != name->own_len];

	if (!*place)
		*place = 1 + map_add(&all->loose_names, (struct span){ name->whole.p, len });
	if (*place > all->loose.n)
		(void)VEC_PUSH(all->loose);
	all->loose.v[*place - 1].events++;
	all->loose.v[*place - 1].pairs += is_paired;
}

/* Some events belong together by a field of their payload, which only their author knows. Then
 * many stay single, and the pairs that a thread suggests are chance. */
static void loose_warn(const struct activities *all)
{
	struct native_result *result = all->pairing.pass->result;
	const struct strlist *wanted = result->spans.request->names;

	for (size_t i = 0; i < all->loose.n; i++) {
		uint64_t pairs = all->loose.v[i].pairs, events = all->loose.v[i].events;
		uint64_t single = events > 2 * pairs ? events - 2 * pairs : 0;
		const char *name = all->loose_names.keys[i].p;

		if (!pairs || single < MANY_SINGLE || single <= pairs / 10 ||
		    (wanted && wanted->n && !strlist_matches(wanted, name)))
			continue;
		map_add(&result->spans.of[SPAN_ACTIVITY].doubtful, span_of(name));
		issues_warn(
			&result->issues, "doubtful_pairs",
			"%" PRIu64 " of the %" PRIu64
			" starts and stops of %s found no partner, so the others may be wrongly paired",
			single, events, name);
	}
}

static void take_event(struct activities *all, const struct etl_event *event)
{
	struct etl_identity identity = etl_decoder_identify(all->decoder, event);
	struct activity_name *name = name_find(all, &identity, event);
	struct pairing *pairing = &all->pairing;
	bool is_stop = event->opcode == OPCODE_STOP;
	uint64_t keys[PAIRING_KEYS];

	pairing_keys_of(event, name->scope, keys);
	if (!keys[PAIRING_BY_ACTIVITY])
		keys[BY_PROCESS] = hash_bytes(&event->pid, sizeof(event->pid), name->scope);

	struct pending *start = is_stop ? pairing_start_of(pairing, event, keys) : NULL;

	if (is_stop && !start)
		start = only_start_in_process(pairing, keys);

	struct trace_span span = { SPAN_ACTIVITY, NULL, event->pid, event->tid,
				   .start = is_stop ? ETL_BEFORE : event->time };
	struct pending *activity = start ? start : pairing_start(pairing, &span, keys);
	size_t len = start && start->name.len != name->own_len ? name->whole.len : name->own_len;

	strbuf_truncate(&activity->name, 0);
	strbuf_add(&activity->name, name->whole.p, len);
	if (!activity->keys[PAIRING_BY_ACTIVITY])
		loose_count(all, name, len, start != NULL);
	if (!pairing->pass->result->spans.request->needs_no_fields) {
		if (start)
			record_put_str(&start->span.fields, "paired_by",
				       tie_name(start, event, keys));
		record_put_key(&activity->span.fields, is_stop ? "stop" : "start");
		etl_decoder_add_fields(all->decoder, &identity, event, &activity->span.fields);
	}
	if (is_stop)
		pairing_end(pairing, activity, event->time);
}

static void finish(struct subject *s)
{
	struct pass *pass = s->pass;
	size_t count = pass->info->type_count;
	struct activities all = { .pairing.pass = pass,
				  .names = arena_alloc(&pass->arena, count, sizeof(*all.names)) };
	bool *types = arena_alloc(&pass->arena, count, sizeof(*types));

	if (!pass->status)
		all.decoder = pass->result->spans.request->needs_no_fields
				      ? etl_decoder_for_names(pass->trace, pass->err)
				      : etl_decoder_new(pass->trace, pass->err);
	if (!all.decoder) {
		pass->status = -1;
		return;
	}
	for (size_t i = 0; i < count; i++)
		types[i] = pass->info->types[i].key.form == ETL_FORM_MANIFEST &&
			   !etl_any_subscribes_to(others, &pass->info->types[i]);

	struct etl_reader *reader = etl_reader_open_part(pass->trace, types, INT64_MIN, INT64_MAX);
	const struct etl_event *event;

	for (size_t left; (left = etl_next_events(reader, &event));)
		for (; left--; event++)
			if (event->opcode == OPCODE_START || event->opcode == OPCODE_STOP)
				take_event(&all, event);
	pass->status = etl_reader_close(reader, pass->err);
	pairing_finish(&all.pairing);
	loose_warn(&all);
	map_release(&all.loose_names);
	free(all.loose.v);
	etl_decoder_free(all.decoder);
	for (size_t i = 0; i < count; i++)
		strbuf_release(&all.names[i].whole);
}

const struct analysis activities_analysis = {
	.name = "activities",
	.revision = 1,
	.begin = begin,
	.finish = finish,
};
