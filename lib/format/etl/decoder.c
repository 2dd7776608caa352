#include "format/etl/decoder.h"

#include <stdlib.h>

#include "base/utf.h"
#include "format/etl/manifests.h"
#include "format/etl/model.h"

/* What was last found for a type whose events have no extended items. */
struct type_schema {
	const struct etl_schema *schema; /* or NULL */
	const char *provider;		 /* NULL until it is asked for */
	uint16_t version;		 /* the types of classic events leave it out */
};

struct etl_decoder {
	const struct etl_trace *trace;
	struct type_schema *by_type;
	struct map providers; /* holds their names */
	struct schema_catalog catalog;
	const struct schema_catalog *labels; /* that, or for a helper the first decoder's */
	struct strbuf scratch, provider;
	char guid[ETL_GUID_TEXT_SIZE]; /* of a provider without a name */
	struct etl_fields fields;
};

static struct etl_decoder *decoder_new(const struct etl_trace *trace, bool names_only,
				       struct err *err)
{
	struct etl_decoder *decoder = mem_alloc(1, sizeof *decoder);
	const struct etl_manifests *given = etl_info(trace)->manifests;
	int status = 0;

	decoder->trace = trace;
	decoder->labels = &decoder->catalog;
	decoder->by_type = mem_alloc(etl_info(trace)->type_count, sizeof *decoder->by_type);
	for (size_t i = 0; given && i < given->texts.n && !status; i++)
		status = schema_read_manifest(&decoder->catalog, NULL, span_of(given->texts.v[i]),
					      err);
	if (!status && schema_read_logged(&decoder->catalog, trace, names_only, err) == 0)
		return decoder;
	etl_decoder_free(decoder);
	return NULL;
}

struct etl_decoder *etl_decoder_new(const struct etl_trace *trace, struct err *err)
{
	return decoder_new(trace, false, err);
}

struct etl_decoder *etl_decoder_for_names(const struct etl_trace *trace, struct err *err)
{
	return decoder_new(trace, true, err);
}

/* Identifying events adds schemas to a catalog, but moves none and adds no labels. */
struct etl_decoder *etl_decoder_helper(const struct etl_decoder *decoder)
{
	struct etl_decoder *helper = mem_alloc(1, sizeof *helper);

	helper->trace = decoder->trace;
	helper->labels = &decoder->catalog;
	return helper;
}

void etl_decoder_free(struct etl_decoder *decoder)
{
	if (!decoder)
		return;
	free(decoder->by_type);
	map_release(&decoder->providers);
	free(decoder->fields.values.v);
	catalog_release(&decoder->catalog);
	strbuf_release(&decoder->scratch);
	strbuf_release(&decoder->provider);
	free(decoder);
}

/* A version that nothing describes is read as the newest before it that a schema does. */
static const struct etl_schema *decoder_older_schema(struct etl_decoder *decoder,
						     const struct etl_event *event,
						     struct span own_key)
{
	if (event->header != ETL_HEADER_EVENT ||
	    schema_known(event->provider, event->id, event->version).fields)
		return NULL;

	const struct etl_schema *schema =
		catalog_find_older(&decoder->catalog, event->provider, event->id, event->version);

	if (schema)
		catalog_alias(&decoder->catalog, own_key, schema);
	return schema;
}

static const struct etl_schema *decoder_find_schema(struct etl_decoder *decoder,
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
		schema = decoder_older_schema(decoder, event, event_key_span(&key));
	if (!schema)
		schema = schema_built_in(&decoder->catalog, event, event_key_span(&key));
	return schema ? schema : &nameless;
}

static const struct etl_schema *decoder_schema(struct etl_decoder *decoder,
					       const struct etl_event *event)
{
	struct type_schema *known = &decoder->by_type[event->type];

	if (!etl_type_names_event(event))
		return decoder_find_schema(decoder, event);
	if (!known->schema || known->version != event->version)
		*known = (struct type_schema){ decoder_find_schema(decoder, event),
					       .version = event->version };
	return known->schema;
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
	const char **known = &decoder->by_type[event->type].provider;

	if (schema->provider)
		return (struct etl_identity){ schema->provider, schema->name, schema };
	if (!etl_type_names_event(event))
		return (struct etl_identity){ decoder_provider(decoder, event), schema->name,
					      schema };
	if (!*known)
		*known = map_intern(&decoder->providers, decoder_provider(decoder, event));
	return (struct etl_identity){ *known, schema->name, schema };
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

struct etl_subject etl_decoder_subject(struct etl_decoder *decoder,
				       const struct etl_identity *identity,
				       const struct etl_event *event)
{
	etl_fields_read(&decoder->fields, identity->schema, event);
	return subject_complete(decoder->fields.subject, etl_model(decoder->trace), event);
}

struct etl_subject etl_decoder_add_fields(struct etl_decoder *decoder,
					  const struct etl_identity *identity,
					  const struct etl_event *event, struct strbuf *json)
{
	struct etl_subject subject = etl_decoder_subject(decoder, identity, event);
	struct field_printer to = { decoder->trace, event, decoder->labels, json,
				    &decoder->scratch };

	etl_fields_add_json(&to, &decoder->fields);
	return subject;
}
