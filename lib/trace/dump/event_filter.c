#include "trace/dump/event_filter.h"

#include <stdlib.h>

static bool provider_matches(const struct strlist *globs, const struct etl_identity *identity,
			     const struct etl_event *event)
{
	char guid[ETL_GUID_TEXT_SIZE];

	if (strlist_matches(globs, identity->provider))
		return true;
	if (!event->provider)
		return false;
	etl_guid_text(event->provider, guid);
	return strlist_matches(globs, guid);
}

/* By the whole name, by what follows its last slash, or, spelt out, after its provider's. */
static bool spelling_matches(const struct strlist *globs, const char *provider, const char *name)
{
	const char *slash = strrchr(name, '/');
	char *in_full = str_format("%s/%s", provider, name);
	bool matches = strlist_matches(globs, name) ||
		       (slash && strlist_matches(globs, slash + 1)) ||
		       strlist_find_nocase(globs, in_full) >= 0;

	free(in_full);
	return matches;
}

/* PerfView has names of its own for .NET's events, which format/providers knows, and it takes the
 * spaces out of others. */
static bool name_matches(const struct strlist *globs, const struct etl_identity *identity,
			 const struct etl_event *event)
{
	struct strlist spellings = { 0 };
	struct strbuf squeezed = { 0 };
	bool matches = false;

	for (const char *at = identity->name; *at; at++)
		if (*at != ' ')
			strbuf_addc(&squeezed, *at);
	strlist_add(&spellings, identity->name);
	strlist_take(&spellings, strbuf_detach(&squeezed));
	if (event->header == ETL_HEADER_EVENT) {
		struct span known = schema_known(event->provider, event->id, event->version).name;
		char *by_id = str_format("EventID(%u)", (unsigned)event->id);

		if (known.len)
			strlist_take(&spellings, mem_strndup(known.p, known.len));
		matches = strlist_find_nocase(globs, by_id) >= 0;
		free(by_id);
	}
	for (size_t i = 0; i < spellings.n && !matches; i++)
		matches = spelling_matches(globs, identity->provider, spellings.v[i]);
	strlist_release(&spellings);
	return matches;
}

/* Providers can share the schema of a TraceLogging event, and its id can vary. */
static bool is_named(struct event_filter *filter, const struct etl_identity *identity,
		     const struct etl_event *event)
{
	const uint64_t kind[] = { (uintptr_t)identity->schema, event->type };
	size_t number = intmap_add(&filter->judged, hash_bytes(kind, sizeof kind, 0));

	if (number == filter->is_named.n)
		*VEC_PUSH(filter->is_named) = name_matches(filter->names, identity, event);
	return filter->is_named.v[number];
}

bool event_filter_keeps(void *context, const struct etl_identity *identity,
			const struct etl_event *event)
{
	struct event_filter *filter = context;

	return (!filter->providers->n || provider_matches(filter->providers, identity, event)) &&
	       (!filter->names->n || is_named(filter, identity, event)) &&
	       (filter->pid < 0 ||
		etl_decoder_subject(filter->decoder, identity, event).pid == (uint32_t)filter->pid);
}

void event_filter_release(struct event_filter *filter)
{
	intmap_release(&filter->judged);
	free(filter->is_named.v);
}
