#include "format/etl/decoder.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/utf.h"
#include "format/etl/model.h"
#include "format/etl/schema.h"

enum { MANIFEST_MAGIC = 0x5B, MANIFEST_MAGIC_AT = 3 };

struct etl_decoder {
	const struct etl_trace *trace;
	struct catalog catalog;
	struct strbuf scratch, provider;
	uint64_t values[ETL_MAX_FIELDS]; /* of the event at hand, for counts and lengths */
};

/* The chunks of one manifest so far. Each process writes its own copy of it. */
struct assembly {
	uint8_t provider[ETL_GUID_SIZE];
	uint32_t pid;
	unsigned next_chunk;
	struct strbuf xml;
};

enum { ASSEMBLIES = 16 };

struct assemblies {
	struct assembly slots[ASSEMBLIES];
	size_t started;
	struct intmap read; /* hashes of the manifests that are in the catalog */
};

static struct assembly *assembly_for(struct assemblies *all, const struct etl_event *event,
				     unsigned chunk)
{
	struct assembly *slot;

	if (chunk == 0) {
		slot = &all->slots[all->started++ % ASSEMBLIES];
		memcpy(slot->provider, event->provider, ETL_GUID_SIZE);
		slot->pid = event->pid;
		strbuf_truncate(&slot->xml, 0);
		return slot;
	}
	for (slot = all->slots; slot < all->slots + ASSEMBLIES; slot++)
		if (slot->next_chunk == chunk && slot->pid == event->pid &&
		    !memcmp(slot->provider, event->provider, ETL_GUID_SIZE))
			return slot;
	return NULL;
}

static void assemblies_take(struct assemblies *all, const struct etl_event *event,
			    struct catalog *catalog)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, MANIFEST_MAGIC_AT);
	unsigned magic = cur_u8(&c);
	unsigned chunks = cur_u16(&c);
	unsigned chunk = cur_u16(&c);
	if (c.overrun || magic != MANIFEST_MAGIC)
		return;

	struct assembly *slot = assembly_for(all, event, chunk);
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
		etl_reader_open(trace, ETL_WANT(ETL_SCHEMA) | ETL_WANT(ETL_OTHER));
	struct assemblies manifests = { 0 };
	const struct etl_event *event;

	decoder->trace = trace;
	while ((event = etl_next(reader))) {
		if (event->kind == ETL_SCHEMA)
			schema_read_stored(&decoder->catalog, event);
		else if (event->header == ETL_HEADER_EVENT && event->id == ETL_MANIFEST_EVENT)
			assemblies_take(&manifests, event, &decoder->catalog);
	}
	for (size_t i = 0; i < ASSEMBLIES; i++)
		strbuf_release(&manifests.slots[i].xml);
	intmap_release(&manifests.read);
	if (etl_reader_close(reader, err) == 0)
		return decoder;
	etl_decoder_free(decoder);
	return NULL;
}

void etl_decoder_free(struct etl_decoder *decoder)
{
	catalog_release(&decoder->catalog);
	strbuf_release(&decoder->scratch);
	strbuf_release(&decoder->provider);
	free(decoder);
}

static const struct etl_schema *decoder_schema(struct etl_decoder *decoder,
					       const struct etl_event *event)
{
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
	return schema ? schema : schema_built_in(&decoder->catalog, event, event_key_span(&key));
}

static const char *decoder_provider(struct etl_decoder *decoder, const struct etl_event *event)
{
	char guid[ETL_GUID_TEXT_SIZE];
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
	etl_guid_text(event->provider, guid);
	strbuf_adds(&decoder->provider, guid);
	return decoder->provider.p;
}

struct etl_identity etl_decoder_identify(struct etl_decoder *decoder, const struct etl_event *event)
{
	static const struct etl_schema nameless = { .name = "Unknown" };
	const struct etl_schema *schema = decoder_schema(decoder, event);

	if (!schema)
		schema = &nameless;
	return (struct etl_identity){
		.provider = schema->provider ? schema->provider : decoder_provider(decoder, event),
		.name = schema->name,
		.schema = schema,
	};
}

/* One payload being read by its schema. c.overrun stands for any misfit. */
struct walk {
	struct value_context to;
	const struct etl_schema *schema;
	const struct etl_model *model;
	uint64_t *values;
	struct cursor c;
	size_t json_limit;
	struct etl_subject subject;
};

static void walk_members(struct walk *w, size_t first, size_t count, unsigned depth);

static void walk_key(struct walk *w, const char *name)
{
	struct strbuf *json = w->to.json;

	if (json->p[json->len - 1] != '{')
		strbuf_addc(json, ',');
	escape_json(json, span_of(name));
	strbuf_addc(json, ':');
}

static size_t walk_extent(struct walk *w, struct extent extent)
{
	if (extent.kind == EXTENT_PREFIXED)
		return cur_u16(&w->c);
	if (extent.kind == EXTENT_FIXED)
		return extent.n;
	if (extent.kind != EXTENT_FIELD)
		return SIZE_MAX;
	if (extent.n < w->schema->field_count && w->values[extent.n] <= UINT16_MAX)
		return (size_t)w->values[extent.n];
	w->c.overrun = true;
	return 0;
}

static void walk_element(struct walk *w, size_t index, unsigned depth)
{
	const struct etl_field *field = &w->schema->fields[index];

	if (w->to.json->len > w->json_limit || depth > ETL_MAX_NESTING) {
		w->c.overrun = true;
	} else if (field->type == FIELD_STRUCT) {
		strbuf_addc(w->to.json, '{');
		walk_members(w, field->first, field->members, depth + 1);
		strbuf_addc(w->to.json, '}');
	} else {
		w->values[index] = value_add(&w->to, field, walk_extent(w, field->length), &w->c);
	}
}

static void walk_array(struct walk *w, size_t index, unsigned depth)
{
	const struct etl_field *field = &w->schema->fields[index];
	size_t count = walk_extent(w, field->count);
	/* Windows lengthens such elements without a new version. */
	size_t stride = field->length.kind == EXTENT_REST && count ? w->c.left / count : 0;

	strbuf_addc(w->to.json, '[');
	for (size_t i = 0; i < count && !w->c.overrun; i++) {
		size_t before = w->c.left;
		if (field->count.kind == EXTENT_REST && !before)
			break;
		if (i)
			strbuf_addc(w->to.json, ',');
		walk_element(w, index, depth);
		if (stride > before - w->c.left)
			cur_skip(&w->c, stride - (before - w->c.left));
	}
	strbuf_addc(w->to.json, ']');
}

static void walk_interpret(struct walk *w, enum field_style style, uint64_t value)
{
	const char *file;

	if (style == STYLE_PID) {
		w->subject.pid = (uint32_t)value;
	} else if (style == STYLE_TID) {
		w->subject.tid = (uint32_t)value;
	} else if (style == STYLE_FILE_KEY &&
		   (file = etl_file_at(w->model, value, w->to.event->time))) {
		walk_key(w, "FileName");
		escape_json(w->to.json, span_of(file));
	}
}

static void walk_field(struct walk *w, size_t index, unsigned depth)
{
	const struct etl_field *field = &w->schema->fields[index];
	size_t start = w->to.json->len;

	walk_key(w, field->name);
	if (field->count.kind == EXTENT_NONE)
		walk_element(w, index, depth);
	else
		walk_array(w, index, depth);
	if (field->style == STYLE_HIDDEN)
		strbuf_truncate(w->to.json, start);
	walk_interpret(w, field->style, w->values[index]);
}

static void walk_members(struct walk *w, size_t first, size_t count, unsigned depth)
{
	for (size_t i = first; count > 0 && !w->c.overrun; count--) {
		if (i >= w->schema->field_count) {
			w->c.overrun = true;
			return;
		}
		const struct etl_field *field = &w->schema->fields[i];
		/* An older system ends its payload before the fields that were added later. */
		if (depth == 0 && !w->c.left && field->count.kind != EXTENT_FIELD &&
		    field->length.kind != EXTENT_FIELD)
			return;
		walk_field(w, i, depth);
		i = field->next;
	}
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
	static const struct etl_subject nobody = { ETL_NO_ID, ETL_NO_ID };
	struct walk w = {
		.to = { etl_info(decoder->trace), event, &decoder->catalog, json,
			&decoder->scratch },
		.schema = identity->schema,
		.model = etl_model(decoder->trace),
		.values = decoder->values,
		.c = etl_payload(event),
		.json_limit = json->len + ETL_MAX_EVENT_JSON,
		.subject = nobody,
	};

	memset(w.values, 0, w.schema->field_count * sizeof *w.values);
	strbuf_addc(json, '{');

	size_t start = json->len;
	walk_members(&w, 0, w.schema->top_count, 0);
	if (w.c.overrun) {
		strbuf_truncate(json, start);
		w.c = etl_payload(event);
		w.subject = nobody;
	}
	if (w.c.left) {
		walk_key(&w, w.c.left == event->size ? "hex" : "more_hex");
		value_add_hex(json, w.c.p, w.c.left);
	}
	strbuf_addc(json, '}');
	return subject_complete(w.subject, w.model, event);
}
