/* A hash table whose chains are in order of arrival, with one more chain that holds all. */
#include "trace/analysis/span_pairing.h"

#include <stdlib.h>

enum { BUCKETS = 16384, BY_AGE = PAIRING_KEYS, LAST_FEW = 64 };

struct pending_chain {
	struct pending *oldest, *newest;
};

static struct pending_chain *chain_of(const struct pairing *pairing, unsigned place, uint64_t key)
{
	return &pairing->chains[(size_t)place * BUCKETS + key % BUCKETS];
}

/* NULL if it has no key in that place. */
static struct pending_chain *chain_holding(const struct pairing *pairing,
					   const struct pending *pending, unsigned place)
{
	if (place == BY_AGE)
		return chain_of(pairing, BY_AGE, 0);
	return pending->keys[place] ? chain_of(pairing, place, pending->keys[place]) : NULL;
}

static struct pending *pending_new(struct pairing *pairing)
{
	struct pending *pending = pairing->spare;

	if (!pending)
		return mem_alloc(1, sizeof(*pending));
	pairing->spare = pending->links[BY_AGE].older;
	strbuf_truncate(&pending->name, 0);
	memset(pending->links, 0, sizeof(pending->links));
	return pending;
}

struct pending *pairing_start(struct pairing *pairing, const struct trace_span *span,
			      const uint64_t keys[PAIRING_KEYS])
{
	struct pending *pending = pending_new(pairing);

	if (!pairing->chains)
		pairing->chains = mem_alloc(PAIRING_KEYS * BUCKETS + 1, sizeof(*pairing->chains));
	if (pairing->waiting == PAIRING_MAX_WAITING)
		pairing_end(pairing, chain_of(pairing, BY_AGE, 0)->oldest, ETL_AFTER);
	pairing->waiting++;
	pending->span = *span;
	memcpy(pending->keys, keys, sizeof(pending->keys));
	for (unsigned place = 0; place <= BY_AGE; place++) {
		struct pending_chain *chain = chain_holding(pairing, pending, place);

		if (!chain)
			continue;
		pending->links[place].older = chain->newest;
		*(chain->newest ? &chain->newest->links[place].newer : &chain->oldest) = pending;
		chain->newest = pending;
	}
	return pending;
}

struct pending *pairing_oldest(const struct pairing *pairing, unsigned place, uint64_t key)
{
	struct pending *at = pairing->waiting ? chain_of(pairing, place, key)->oldest : NULL;

	while (at && at->keys[place] != key)
		at = at->links[place].newer;
	return at;
}

struct pending *pairing_newest(const struct pairing *pairing, unsigned place, uint64_t key,
			       uint32_t tid)
{
	struct pending *at = pairing->waiting ? chain_of(pairing, place, key)->newest : NULL;

	while (at && at->keys[place] != key)
		at = at->links[place].older;

	struct pending *newest = at;

	for (size_t i = 0; at && i < LAST_FEW; i++, at = at->links[place].older)
		if (at->keys[place] == key && at->span.tid == tid)
			return at;
	return newest;
}

void pairing_keys_of(const struct etl_event *event, uint64_t scope, uint64_t keys[PAIRING_KEYS])
{
	const uint8_t *activity = etl_event_activity(event);
	uint32_t thread[] = { event->pid, event->tid };

	memset(keys, 0, PAIRING_KEYS * sizeof(*keys));
	if (activity)
		keys[PAIRING_BY_ACTIVITY] = hash_bytes(activity, ETL_GUID_SIZE, scope);
	keys[PAIRING_BY_THREAD] = hash_bytes(thread, sizeof(thread), scope);
}

struct pending *pairing_start_of(const struct pairing *pairing, const struct etl_event *end,
				 const uint64_t keys[PAIRING_KEYS])
{
	uint64_t activity = keys[PAIRING_BY_ACTIVITY];
	struct pending *start = pairing_newest(pairing, PAIRING_BY_ACTIVITY, activity, end->tid);

	if (start)
		return start;
	start = pairing_newest(pairing, PAIRING_BY_THREAD, keys[PAIRING_BY_THREAD], end->tid);
	return start && activity && start->keys[PAIRING_BY_ACTIVITY] ? NULL : start;
}

void pairing_drop(struct pairing *pairing, struct pending *pending)
{
	for (unsigned place = 0; place <= BY_AGE; place++) {
		struct pending_chain *chain = chain_holding(pairing, pending, place);
		struct pending_link link = pending->links[place];

		if (!chain)
			continue;
		*(link.older ? &link.older->links[place].newer : &chain->oldest) = link.newer;
		*(link.newer ? &link.newer->links[place].older : &chain->newest) = link.older;
	}
	pairing->waiting--;
	strbuf_release(&pending->span.fields);
	pending->links[BY_AGE].older = pairing->spare;
	pairing->spare = pending;
}

void pairing_end(struct pairing *pairing, struct pending *pending, int64_t end)
{
	struct trace_span span = pending->span;

	span.name = strbuf_str(&pending->name);
	span.end = end;
	span.fields = (struct strbuf){ 0 };
	pairing->unpaired += span_is_open(&span) &&
			     etl_window_has(&pairing->pass->window, span_first_seen(&span));

	struct trace_span *kept = span_add(pairing->pass, &span);

	if (kept) {
		kept->fields = pending->span.fields;
		pending->span.fields = (struct strbuf){ 0 };
	}
	pairing_drop(pairing, pending);
}

void pairing_finish(struct pairing *pairing)
{
	while (pairing->waiting)
		pairing_end(pairing, chain_of(pairing, BY_AGE, 0)->oldest, ETL_AFTER);
	while (pairing->spare) {
		struct pending *spare = pending_new(pairing);

		strbuf_release(&spare->name);
		free(spare);
	}
	free(pairing->chains);
	pairing->chains = NULL;
}
