#include "format/etl/decoder.h"

#include <stdlib.h>

#include "base/utf.h"
#include "format/etl/model.h"
#include "format/providers/kernel_trace_control.h"

enum { MANIFEST_MAGIC = 0x5B, MANIFEST_MAGIC_AT = 3 };

static ETL_SUBSCRIPTION(manifest_chunks,
			{ .ids = (const uint16_t[]){ ETL_MANIFEST_EVENT }, .id_count = 1 });

struct etl_decoder {
	const struct etl_trace *trace;
	struct schema_catalog catalog;
	struct strbuf scratch, provider;
	char guid[ETL_GUID_TEXT_SIZE]; /* of a provider without a name */
	struct etl_fields fields;
};

/* The chunks of one manifest so far. Each process writes its own copy of it. */
struct partial_manifest {
	uint8_t provider[ETL_GUID_SIZE];
	uint32_t pid;
	unsigned next_chunk;
	struct strbuf xml;
};

enum { PARTIAL_MANIFESTS = 16 };

struct partial_manifests {
	struct partial_manifest slots[PARTIAL_MANIFESTS];
	size_t started;
	struct intmap read; /* hashes of the manifests that are in the catalog */
};

static struct partial_manifest *manifest_for(struct partial_manifests *all,
					     const struct etl_event *event, unsigned chunk)
{
	struct partial_manifest *slot;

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

static void manifests_take_chunk(struct partial_manifests *all, const struct etl_event *event,
				 struct schema_catalog *catalog)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, MANIFEST_MAGIC_AT);
	unsigned magic = cur_u8(&c);
	unsigned chunks = cur_u16(&c);
	unsigned chunk = cur_u16(&c);
	/* PerfView logs the .NET runtime's manifest, but shows other names, as we do. */
	if (c.overrun || magic != MANIFEST_MAGIC || etl_provider_of_guid(event->provider))
		return;

	struct partial_manifest *slot = manifest_for(all, event, chunk);
	if (!slot || slot->xml.len + c.left > ETL_MAX_MANIFEST)
		return;
	strbuf_add(&slot->xml, c.p, c.left);
	slot->next_chunk = chunk + 1;
	if (slot->next_chunk < chunks)
		return;
	slot->next_chunk = 0;

	size_t known = all->read.n;
	uint64_t hash = hash_bytes(slot->xml.p, slot->xml.len, load_u64(slot->provider));
	if (!catalog_is_full(catalog) && intmap_add(&all->read, hash) == known)
		schema_read_manifest(catalog, slot->provider, slot->xml.p);
}

struct etl_decoder *etl_decoder_new(const struct etl_trace *trace, struct err *err)
{
	struct etl_decoder *decoder = mem_alloc(1, sizeof *decoder);
	struct etl_reader *reader =
		etl_reader_open(trace, ETL_WANT(etl_schema_events, manifest_chunks));
	struct partial_manifests manifests = { 0 };
	const struct etl_event *event;

	decoder->trace = trace;
	while ((event = etl_next(reader))) {
		if (event->header == ETL_HEADER_EVENT)
			manifests_take_chunk(&manifests, event, &decoder->catalog);
		else
			schema_read_stored(&decoder->catalog, event);
	}
	for (size_t i = 0; i < PARTIAL_MANIFESTS; i++)
		strbuf_release(&manifests.slots[i].xml);
	intmap_release(&manifests.read);
	if (etl_reader_close(reader, err) == 0)
		return decoder;
	etl_decoder_free(decoder);
	return NULL;
}

void etl_decoder_free(struct etl_decoder *decoder)
{
	if (!decoder)
		return;
	free(decoder->fields.values.v);
	catalog_release(&decoder->catalog);
	strbuf_release(&decoder->scratch);
	strbuf_release(&decoder->provider);
	free(decoder);
}

static const struct etl_schema *decoder_schema(struct etl_decoder *decoder,
					       const struct etl_event *event)
{
	static const struct etl_schema nameless = { .name = "Unknown" };
	const struct etl_schema *schema = NULL;
	struct cursor item;
	struct event_key key;

	if (etl_event_item(event, ETL_ITEM_TRACELOGGING, &item))
		schema = schema_read_tracelogging(&decoder->catalog,
						  (struct span){ (const char *)item.p, item.left });
	if (schema)
		return schema;
	if (event->hook != ETL_NO_HOOK)
		key = event_key(NULL, true, event->hook, event->version);
	else if (event->header == ETL_HEADER_EVENT || event->header == ETL_HEADER_MESSAGE)
		key = event_key(event->provider, false, event->id, event->version);
	else
		key = event_key(event->provider, true, event->opcode, event->version);
	schema = catalog_find(&decoder->catalog, event_key_span(&key));
	if (!schema)
		schema = schema_built_in(&decoder->catalog, event, event_key_span(&key));
	return schema ? schema : &nameless;
}

static const char *decoder_provider(struct etl_decoder *decoder, const struct etl_event *event)
{
	struct cursor traits;

	strbuf_truncate(&decoder->provider, 0);
	if (etl_event_item(event, ETL_ITEM_PROVIDER_TRAITS, &traits)) {
		cur_skip(&traits, sizeof(uint16_t));
		utf_add_printable(&decoder->provider, etl_take_narrow(&traits));
	}
	if (decoder->provider.len)
		return decoder->provider.p;
	if (!event->provider)
		return "Unknown";

	const char *name = catalog_provider_name(&decoder->catalog, event->provider);
	if (name)
		return name;
	etl_guid_text(event->provider, decoder->guid);
	return decoder->guid;
}

struct etl_identity etl_decoder_identify(struct etl_decoder *decoder, const struct etl_event *event)
{
	const struct etl_schema *schema = decoder_schema(decoder, event);

	return (struct etl_identity){
		.provider = schema->provider ? schema->provider : decoder_provider(decoder, event),
		.name = schema->name,
		.schema = schema,
	};
}

const struct etl_value *etl_decoder_read(struct etl_decoder *decoder, const struct etl_event *event)
{
	etl_fields_read(&decoder->fields, decoder_schema(decoder, event), event);
	return decoder->fields.values.v;
}

static struct etl_subject subject_complete(struct etl_subject named, const struct etl_model *model,
					   const struct etl_event *event)
{
	if (named.pid == ETL_NO_ID && named.tid == ETL_NO_ID)
		return (struct etl_subject){ event->pid, event->tid };
	if (named.pid == ETL_NO_ID) {
		const struct etl_thread *thread = etl_thread_at(model, named.tid, event->time);
		if (thread)
			named.pid = thread->pid;
		else if (named.tid == event->tid)
			named.pid = event->pid;
	} else if (named.tid == ETL_NO_ID && named.pid == event->pid) {
		named.tid = event->tid;
	}
	return named;
}

struct etl_subject etl_decoder_add_fields(struct etl_decoder *decoder,
					  const struct etl_identity *identity,
					  const struct etl_event *event, struct strbuf *json)
{
	struct field_printer to = { decoder->trace, event, &decoder->catalog, json,
				    &decoder->scratch };

	etl_fields_read(&decoder->fields, identity->schema, event);
	etl_fields_add_json(&to, &decoder->fields);
	return subject_complete(decoder->fields.subject, etl_model(decoder->trace), event);
}
