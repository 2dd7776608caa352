/* The schemas that a trace holds: binary ones, and manifests that are logged in chunks. */
#include <stdlib.h>

#include "format/etl/schema.h"
#include "format/providers/kernel_trace_control.h"

enum { MANIFEST_MAGIC = 0x5B, MANIFEST_MAGIC_AT = 3, PARTIAL_MANIFESTS = 16 };

static ETL_SUBSCRIPTION(manifest_chunks,
			{ .ids = (const uint16_t[]){ ETL_MANIFEST_EVENT }, .id_count = 1 });

/* The chunks of one manifest so far. Each process writes its own copy of it. */
struct logged_manifest {
	uint8_t provider[ETL_GUID_SIZE];
	uint32_t pid;
	unsigned next_chunk;
	struct strbuf xml;
};

struct logged_manifests {
	struct logged_manifest slots[PARTIAL_MANIFESTS];
	size_t started;
	struct intmap seen; /* hashes of those that were complete */
	/* Those of providers that we know, such as .NET's, only fill what binary schemas leave. */
	VEC(struct logged_manifest) deferred;
};

static struct logged_manifest *manifest_for(struct logged_manifests *all,
					    const struct etl_event *event, unsigned chunk)
{
	struct logged_manifest *slot;

	if (chunk == 0) {
		slot = &all->slots[all->started++ % PARTIAL_MANIFESTS];
		memcpy(slot->provider, event->provider, ETL_GUID_SIZE);
		slot->pid = event->pid;
		strbuf_truncate(&slot->xml, 0);
		return slot;
	}
	for (slot = all->slots; slot < all->slots + PARTIAL_MANIFESTS; slot++)
		if (slot->next_chunk == chunk && slot->pid == event->pid &&
		    !memcmp(slot->provider, event->provider, ETL_GUID_SIZE))
			return slot;
	return NULL;
}

/* The events of one that is broken stay undescribed. */
static void manifest_read(const struct logged_manifest *manifest, struct schema_catalog *catalog)
{
	struct err ignored;

	(void)schema_read_manifest(catalog, manifest->provider, span_of(strbuf_str(&manifest->xml)),
				   &ignored);
}

static void manifests_take_chunk(struct logged_manifests *all, const struct etl_event *event,
				 struct schema_catalog *catalog)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, MANIFEST_MAGIC_AT);
	unsigned magic = cur_u8(&c);
	unsigned chunks = cur_u16(&c);
	unsigned chunk = cur_u16(&c);
	if (c.overrun || magic != MANIFEST_MAGIC)
		return;

	struct logged_manifest *slot = manifest_for(all, event, chunk);
	if (!slot || slot->xml.len + c.left > ETL_MAX_MANIFEST)
		return;
	strbuf_add(&slot->xml, c.p, c.left);
	slot->next_chunk = chunk + 1;
	if (slot->next_chunk < chunks)
		return;
	slot->next_chunk = 0;

	size_t known = all->seen.n;
	uint64_t hash = hash_bytes(slot->xml.p, slot->xml.len, load_u64(slot->provider));
	if (catalog_is_full(catalog) || intmap_add(&all->seen, hash) < known)
		return;
	if (etl_provider_of_guid(slot->provider) && all->deferred.n < PARTIAL_MANIFESTS) {
		*VEC_PUSH(all->deferred) = *slot;
		slot->xml = (struct strbuf){ 0 };
	} else {
		manifest_read(slot, catalog);
	}
}

int schema_read_logged(struct schema_catalog *catalog, const struct etl_trace *trace,
		       struct err *err)
{
	struct etl_reader *reader =
		etl_reader_open(trace, ETL_WANT(etl_schema_events, manifest_chunks));
	struct logged_manifests manifests = { 0 };
	const struct etl_event *event;

	while ((event = etl_next(reader))) {
		if (event->header == ETL_HEADER_EVENT)
			manifests_take_chunk(&manifests, event, catalog);
		else
			schema_read_stored(catalog, event);
	}
	for (size_t i = 0; i < manifests.deferred.n; i++) {
		manifest_read(&manifests.deferred.v[i], catalog);
		strbuf_release(&manifests.deferred.v[i].xml);
	}
	for (size_t i = 0; i < PARTIAL_MANIFESTS; i++)
		strbuf_release(&manifests.slots[i].xml);
	free(manifests.deferred.v);
	intmap_release(&manifests.seen);
	return etl_reader_close(reader, err);
}
