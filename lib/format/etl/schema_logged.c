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
	struct err ignored; /* the events of a broken manifest stay undescribed */

	if (!catalog_is_full(catalog) && intmap_add(&all->seen, hash) == known)
		(void)schema_read_manifest(catalog, slot->provider, span_of(strbuf_str(&slot->xml)),
					   &ignored);
}

static int types_read(struct schema_catalog *catalog, const struct etl_trace *trace,
		      const bool *types, struct err *err)
{
	struct etl_reader *reader = etl_reader_open_part(trace, types, INT64_MIN, INT64_MAX);
	struct logged_manifests manifests = { 0 };
	const struct etl_event *event;

	while ((event = etl_next(reader))) {
		if (event->header == ETL_HEADER_EVENT)
			manifests_take_chunk(&manifests, event, catalog);
		else
			schema_read_stored(catalog, event);
	}
	for (size_t i = 0; i < PARTIAL_MANIFESTS; i++)
		strbuf_release(&manifests.slots[i].xml);
	intmap_release(&manifests.seen);
	return etl_reader_close(reader, err);
}

static bool is_gap(const struct schema_catalog *catalog, const struct etl_type_key *type,
		   bool names_only)
{
	if (type->form != ETL_FORM_MANIFEST || type->id == ETL_MANIFEST_EVENT ||
	    !etl_provider_of_guid(type->guid))
		return false;

	struct known_event known = schema_known(type->guid, type->id, type->version);
	struct event_key key = event_key(type->guid, false, type->id, type->version);

	return !(names_only ? known.name.len > 0 : known.fields != NULL) &&
	       !catalog_find(catalog, event_key_span(&key));
}

/* The manifests of providers that we know are read last, and only if there is a gap to fill. Each
 * .NET process logs its own copy of the runtime's, which is most of a megabyte. */
int schema_read_logged(struct schema_catalog *catalog, const struct etl_trace *trace,
		       bool names_only, struct err *err)
{
	const struct etl_info *info = etl_info(trace);
	bool *first = mem_alloc(info->type_count, sizeof *first),
	     *last = mem_alloc(info->type_count, sizeof *last);
	bool has_gap = false;

	for (size_t i = 0; i < info->type_count; i++) {
		const struct etl_type *type = &info->types[i];

		last[i] = etl_subscribes_to(manifest_chunks, type) &&
			  etl_provider_of_guid(type->key.guid);
		first[i] = !last[i] && etl_any_subscribes_to(
					       ETL_WANT(etl_schema_events, manifest_chunks), type);
	}

	int status = types_read(catalog, trace, first, err);

	for (size_t i = 0; i < info->type_count && !has_gap; i++)
		has_gap = is_gap(catalog, &info->types[i].key, names_only);
	if (!status && has_gap)
		status = types_read(catalog, trace, last, err);
	free(first);
	free(last);
	return status;
}
