/* Turns the layouts of format/providers into schemas. */
#include <stdlib.h>

#include "format/etl/schema.h"
#include "format/providers/provider.h"

static const struct {
	const char *name;
	enum etl_field_type type;
	enum field_style style;
} layout_types[] = {
	{ "i8", FIELD_I8, STYLE_PLAIN },	   { "u8", FIELD_U8, STYLE_PLAIN },
	{ "i16", FIELD_I16, STYLE_PLAIN },	   { "u16", FIELD_U16, STYLE_PLAIN },
	{ "i32", FIELD_I32, STYLE_PLAIN },	   { "u32", FIELD_U32, STYLE_PLAIN },
	{ "i64", FIELD_I64, STYLE_PLAIN },	   { "u64", FIELD_U64, STYLE_PLAIN },
	{ "x32", FIELD_HEX32, STYLE_PLAIN },	   { "x64", FIELD_HEX64, STYLE_PLAIN },
	{ "ptr", FIELD_POINTER, STYLE_PLAIN },	   { "size", FIELD_SIZE, STYLE_PLAIN },
	{ "wstr", FIELD_WIDE, STYLE_PLAIN },	   { "astr", FIELD_NARROW, STYLE_PLAIN },
	{ "bin", FIELD_BINARY, STYLE_PLAIN },	   { "guid", FIELD_GUID, STYLE_PLAIN },
	{ "time", FIELD_FILETIME, STYLE_PLAIN },   { "user", FIELD_USER, STYLE_PLAIN },
	{ "ip4", FIELD_U32, STYLE_IPV4 },	   { "ip6", FIELD_BINARY, STYLE_IPV6 },
	{ "port", FIELD_U16, STYLE_PORT },	   { "pid", FIELD_U32, STYLE_PID },
	{ "tid", FIELD_U32, STYLE_TID },	   { "ptrtid", FIELD_SIZE, STYLE_TID },
	{ "file", FIELD_POINTER, STYLE_FILE_KEY }, { "ticks", FIELD_I64, STYLE_DURATION },
	{ "since", FIELD_I64, STYLE_SINCE },	   { "moment", FIELD_I64, STYLE_MOMENT },
	{ "f32", FIELD_FLOAT, STYLE_PLAIN },	   { "f64", FIELD_DOUBLE, STYLE_PLAIN },
	{ "bool", FIELD_BOOL32, STYLE_PLAIN },	   { "sid", FIELD_SID, STYLE_PLAIN },
	{ "sock", FIELD_BINARY, STYLE_SOCKET },
};

/* What stands between the two brackets; empty without them. */
static struct span word_part(struct span word, const char *brackets)
{
	const char *open = memchr(word.p, brackets[0], word.len);
	return open ? (struct span){ open + 1, strcspn(open + 1, brackets + 1) } : span_of("");
}

/* The word is the field's type with its brackets. */
static struct etl_field field_parse(struct schema_catalog *catalog,
				    const struct schema_draft *draft, struct span name,
				    struct span word)
{
	struct span type = { word.p, strcspn(word.p, "([ ") };
	struct etl_field field = {
		.name = catalog_text(catalog, name),
		.type = FIELD_STRUCT,
		.members = draft_extent(draft, word_part(word, "{}")).n,
		.count = draft_extent(draft, word_part(word, "[]")),
		.length = draft_extent(draft, word_part(word, "()")),
	};

	for (size_t i = 0; i < COUNT_OF(layout_types); i++) {
		if (span_is(type, layout_types[i].name)) {
			field.type = layout_types[i].type;
			field.style = layout_types[i].style;
		}
	}
	if (span_is(name, "-"))
		field.style = STYLE_HIDDEN;
	return field;
}

/* Takes the next field off a layout, which may be NULL. */
static bool layout_take(const char **layout, struct span *name, struct span *word)
{
	const char *colon = *layout ? strchr(*layout, ':') : NULL;

	if (!colon)
		return false;
	*name = span_trim((struct span){ *layout, (size_t)(colon - *layout) });
	*word = (struct span){ colon + 1, strcspn(colon + 1, " ") };
	*layout = word->p + word->len;
	return true;
}

static void draft_parse(struct schema_draft *draft, struct schema_catalog *catalog,
			const char *layout)
{
	for (struct span name, word; layout_take(&layout, &name, &word);) {
		struct etl_field field = field_parse(catalog, draft, name, word);
		*VEC_PUSH(draft->fields) = field;
	}
}

void draft_mark_subject(struct schema_draft *draft, const char *layout)
{
	for (struct span name, word; layout_take(&layout, &name, &word);) {
		bool is_process = span_is(word, "pid");

		if (!is_process && !span_is(word, "tid"))
			continue;
		for (size_t i = 0; i < draft->fields.n; i++) {
			struct etl_field *field = &draft->fields.v[i];

			if (field->type == FIELD_U32 && span_is_any_nocase(name, &field->name, 1))
				field->style = is_process ? STYLE_PID : STYLE_TID;
		}
	}
}

static const struct etl_provider *provider_of(const struct etl_event *event)
{
	if (event->hook != ETL_NO_HOOK)
		return etl_provider_of_hook(event->hook);

	const struct etl_provider *provider =
		event->provider ? etl_provider_of_guid(event->provider) : NULL;

	return provider && provider->form != ETL_FORM_HOOK ? provider : NULL;
}

/* The name that the layout gives to an event's number; empty if it is not about that event. */
static struct span layout_event_name(const struct etl_layout *layout, unsigned number)
{
	for (const char *at = layout->events; *at;) {
		char *equals;
		bool found = strtoul(at, &equals, 10) == number;
		struct span name = { equals + 1, strcspn(equals + 1, " ") };
		if (found)
			return name;
		at = name.p + name.len;
	}
	return span_of("");
}

/* The provider may be NULL. */
static struct known_event provider_describe(const struct etl_provider *provider, unsigned number,
					    unsigned version)
{
	struct known_event known = { .name = span_of("") };

	for (const struct etl_layout *layout = provider ? provider->layouts : NULL;
	     layout && layout->events; layout++) {
		struct span found = layout_event_name(layout, number);
		if (found.len)
			known.name = found;
		if (found.len && version >= layout->since)
			known.fields = layout->fields;
	}
	return known;
}

struct known_event schema_known(const uint8_t *provider, unsigned id, unsigned version)
{
	const struct etl_provider *found = etl_provider_of_guid(provider);

	return provider_describe(found && found->form == ETL_FORM_MANIFEST ? found : NULL, id,
				 version);
}

static void name_add_unknown(struct strbuf *name, const struct etl_event *event, bool has_provider,
			     unsigned number)
{
	if (event->header == ETL_HEADER_MESSAGE)
		strbuf_addf(name, "Message(%u)", number);
	else if (event->hook != ETL_NO_HOOK && !has_provider)
		strbuf_addf(name, "Hook(0x%04x)", event->hook);
	else if (event->header != ETL_HEADER_EVENT || event->hook != ETL_NO_HOOK)
		strbuf_addf(name, "Opcode(%u)", number);
	else if (number == ETL_MANIFEST_EVENT)
		strbuf_adds(name, "ManifestData");
	else
		strbuf_addf(name, "EventID(%u)", number);
}

const struct etl_schema *schema_built_in(struct schema_catalog *catalog,
					 const struct etl_event *event, struct span key)
{
	const struct etl_provider *provider = provider_of(event);
	bool is_kernel = event->hook != ETL_NO_HOOK;
	bool has_id = event->header == ETL_HEADER_EVENT || event->header == ETL_HEADER_MESSAGE;
	unsigned number = is_kernel ? event->hook & 0xFFu : has_id ? event->id : event->opcode;
	struct etl_schema schema = { .provider = is_kernel ? NT_KERNEL : NULL };
	struct known_event known = provider_describe(provider, number, event->version);
	struct strbuf name = { 0 };
	struct schema_draft draft = { 0 };

	if (catalog_is_full(catalog))
		return NULL;
	if (provider) {
		schema.provider = provider->name;
		draft_parse(&draft, catalog, known.fields);
		if (provider->task && !memchr(known.name.p, '/', known.name.len))
			strbuf_addf(&name, "%s/", provider->task);
	}
	if (known.name.len)
		strbuf_add(&name, known.name.p, known.name.len);
	else
		name_add_unknown(&name, event, provider != NULL, number);
	schema.name = catalog_text(catalog, strbuf_span(&name));
	schema.top_count = draft_link_inline(&draft);
	strbuf_release(&name);
	return catalog_add(catalog, key, schema, &draft);
}
