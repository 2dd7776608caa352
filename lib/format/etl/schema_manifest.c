/* The XML manifest that a .NET EventSource logs about itself. Events come before their templates,
 * so both are collected first. */
#include <stdlib.h>

#include "base/xml.h"
#include "format/etl/schema.h"

struct manifest_event {
	struct event_key key;
	const char *name;
	size_t template; /* its number, or MAP_NONE */
};

struct manifest_parser {
	struct xml_parser xml;
	struct schema_catalog *catalog;
	const uint8_t *provider;
	VEC(struct manifest_event) events;
	struct map template_names;
	VEC(struct schema_draft) templates;
	size_t open_template; /* or MAP_NONE */
	struct value_map *open_map;
};

static unsigned attribute_number(const char **attributes, const char *name)
{
	return (unsigned)strtoul(xml_attribute(attributes, name), NULL, 10);
}

static size_t manifest_template(struct manifest_parser *m, const char *name)
{
	size_t number = map_add(&m->template_names, span_of(name));

	if (number == m->templates.n)
		(void)VEC_PUSH(m->templates);
	return number;
}

static void manifest_add_event(struct manifest_parser *m, const char **attributes)
{
	const char *task = xml_attribute(attributes, "task");
	const char *template = xml_attribute(attributes, "template");
	unsigned id = attribute_number(attributes, "value");
	struct manifest_event event = {
		.key = event_key(m->provider, false, id, attribute_number(attributes, "version")),
		.name = catalog_event_name(m->catalog,
					   task[0] ? task : xml_attribute(attributes, "symbol"),
					   xml_attribute(attributes, "opcode"), id),
		.template = template[0] ? manifest_template(m, template) : MAP_NONE,
	};
	*VEC_PUSH(m->events) = event;
}

static enum etl_field_type type_named(const char *name)
{
	static const char *const names[] = {
		[FIELD_WIDE] = "win:UnicodeString",
		[FIELD_NARROW] = "win:AnsiString",
		[FIELD_I8] = "win:Int8",
		[FIELD_U8] = "win:UInt8",
		[FIELD_I16] = "win:Int16",
		[FIELD_U16] = "win:UInt16",
		[FIELD_I32] = "win:Int32",
		[FIELD_U32] = "win:UInt32",
		[FIELD_I64] = "win:Int64",
		[FIELD_U64] = "win:UInt64",
		[FIELD_FLOAT] = "win:Float",
		[FIELD_DOUBLE] = "win:Double",
		[FIELD_BOOL32] = "win:Boolean",
		[FIELD_BINARY] = "win:Binary",
		[FIELD_GUID] = "win:GUID",
		[FIELD_POINTER] = "win:Pointer",
		[FIELD_FILETIME] = "win:FILETIME",
		[FIELD_SYSTEMTIME] = "win:SYSTEMTIME",
		[FIELD_SID] = "win:SID",
		[FIELD_HEX32] = "win:HexInt32",
		[FIELD_HEX64] = "win:HexInt64",
	};
	for (size_t i = FIELD_WIDE; i < COUNT_OF(names); i++)
		if (!strcmp(names[i], name))
			return (enum etl_field_type)i;
	return FIELD_UNKNOWN;
}

static void manifest_add_data(struct manifest_parser *m, const char **attributes)
{
	struct schema_draft *draft = &m->templates.v[m->open_template];
	const char *map = xml_attribute(attributes, "map");
	struct etl_field field = {
		.name = catalog_text(m->catalog, span_of(xml_attribute(attributes, "name"))),
		.map = map[0] ? catalog_text(m->catalog, span_of(map)) : NULL,
		.type = type_named(xml_attribute(attributes, "inType")),
		.count = draft_extent(draft, span_of(xml_attribute(attributes, "count"))),
		.length = draft_extent(draft, span_of(xml_attribute(attributes, "length"))),
	};

	if (draft->fields.n < ETL_MAX_FIELDS)
		*VEC_PUSH(draft->fields) = field;
}

/* A label is a reference such as $(string.map_Level.Verbose), which ends in its own text. */
static void manifest_add_label(struct manifest_parser *m, const char **attributes)
{
	const char *message = xml_attribute(attributes, "message");
	const char *dot = strrchr(message, '.');
	const char *start = dot ? dot + 1 : message;
	char *text = mem_strndup(start, strcspn(start, ")"));

	catalog_add_label(m->catalog, m->open_map,
			  strtoull(xml_attribute(attributes, "value"), NULL, 0), text);
	free(text);
}

static void XMLCALL element_begin(void *context, const char *name, const char **attributes)
{
	struct manifest_parser *m = context;
	bool is_bits = !strcmp(name, "bitMap");

	if (catalog_is_full(m->catalog)) {
		XML_StopParser(m->xml.expat, XML_FALSE);
	} else if (!strcmp(name, "provider")) {
		catalog_name_provider(m->catalog, m->provider, xml_attribute(attributes, "name"));
	} else if (!strcmp(name, "event")) {
		manifest_add_event(m, attributes);
	} else if (!strcmp(name, "template")) {
		m->open_template = manifest_template(m, xml_attribute(attributes, "tid"));
	} else if ((!strcmp(name, "data") || !strcmp(name, "struct")) &&
		   m->open_template != MAP_NONE) {
		manifest_add_data(m, attributes); /* a struct has no type: its events stay hex */
	} else if (is_bits || !strcmp(name, "valueMap")) {
		m->open_map =
			catalog_add_map(m->catalog, m->provider, xml_attribute(attributes, "name"));
		if (m->open_map)
			m->open_map->is_bits = is_bits;
	} else if (!strcmp(name, "map") && m->open_map) {
		manifest_add_label(m, attributes);
	}
}

static void manifest_publish(struct manifest_parser *m, const struct manifest_event *event)
{
	struct etl_schema schema = { .name = event->name };
	struct schema_draft draft = { 0 };

	if (catalog_is_full(m->catalog) || catalog_find(m->catalog, event_key_span(&event->key)))
		return;
	if (event->template != MAP_NONE) {
		const struct schema_draft *template = &m->templates.v[event->template];
		for (size_t i = 0; i < template->fields.n; i++)
			*VEC_PUSH(draft.fields) = template->fields.v[i];
	}
	schema.top_count = draft_link_inline(&draft);
	catalog_add(m->catalog, event_key_span(&event->key), schema, &draft);
}

void schema_read_manifest(struct schema_catalog *catalog, const uint8_t *provider, const char *xml)
{
	struct manifest_parser m = {
		.catalog = catalog,
		.provider = provider,
		.open_template = MAP_NONE,
	};

	xml_open(&m.xml, element_begin, NULL);
	if (XML_Parse(m.xml.expat, xml, (int)strlen(xml), XML_TRUE) == XML_STATUS_OK)
		for (size_t i = 0; i < m.events.n; i++)
			manifest_publish(&m, &m.events.v[i]);
	XML_ParserFree(m.xml.expat);
	for (size_t i = 0; i < m.templates.n; i++)
		free(m.templates.v[i].fields.v);
	free(m.templates.v);
	free(m.events.v);
	map_release(&m.template_names);
}
