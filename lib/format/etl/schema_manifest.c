/* XML instrumentation manifests (eventman.xsd of the Windows SDK). Events may come before their
 * templates, and labels before the string table, so all are collected first. */
#include <ctype.h>
#include <stdlib.h>

#include "base/xml.h"
#include "format/etl/schema.h"

#define STRING_REFERENCE "$(string."

struct manifest_event {
	uint8_t provider[ETL_GUID_SIZE];
	unsigned id, version;
	const char *name;
	size_t template; /* its number, or MAP_NONE */
	unsigned long line;
};

struct manifest_template {
	struct schema_draft draft;
	bool is_defined;
};

struct manifest_parser {
	struct xml_parser xml;
	struct schema_catalog *catalog;
	bool is_logged; /* in a trace, so that its provider is known and faults are borne */
	struct err *err;
	int status;

	uint8_t provider[ETL_GUID_SIZE];
	size_t providers; /* so far */
	VEC(struct manifest_event) events;
	struct map template_names; /* each after its provider's number and a space */
	VEC(struct manifest_template) templates;
	struct map string_ids;
	struct strlist strings;

	size_t open_template, open_structure; /* or MAP_NONE */
	struct value_map *open_map;
	size_t skipped_depth; /* within an element whose content is foreign */
};

static unsigned long manifest_line(const struct manifest_parser *m)
{
	return (unsigned long)XML_GetCurrentLineNumber(m->xml.expat);
}

/* The message is the three texts in a row. */
static void manifest_fault(struct manifest_parser *m, const char *before, const char *value,
			   const char *after)
{
	if (m->is_logged || m->status)
		return;
	m->status = err_set(m->err, "line %lu: %s'%s'%s", manifest_line(m), before, value, after);
	XML_StopParser(m->xml.expat, XML_FALSE);
}

static const char *without_prefix(const char *name)
{
	const char *colon = strchr(name, ':');
	return colon ? colon + 1 : name;
}

/* Decimal, or hexadecimal after 0x. */
static uint64_t number_parse(struct manifest_parser *m, const char *text, uint64_t most)
{
	char *end;
	uint64_t value = strtoull(text, &end, strpbrk(text, "xX") ? 16 : 10);

	if (end == text || span_trim(span_of(end)).len || value > most)
		manifest_fault(m, "", text, " is not a number in the range that belongs here");
	return value;
}

static bool guid_parse(const char *text, uint8_t guid[ETL_GUID_SIZE])
{
	static const uint8_t digits_at[ETL_GUID_SIZE] = { 6,  4,  2,  0,  11, 9,  16, 14,
							  19, 21, 24, 26, 28, 30, 32, 34 };
	struct span bare = span_trim(span_of(text));

	if (bare.len > 1 && bare.p[0] == '{' && bare.p[bare.len - 1] == '}')
		bare = (struct span){ bare.p + 1, bare.len - 2 };
	if (bare.len != ETL_GUID_TEXT_SIZE - 1)
		return false;
	for (size_t i = 0; i < ETL_GUID_SIZE; i++) {
		const char pair[] = { bare.p[digits_at[i]], bare.p[digits_at[i] + 1], 0 };

		if (!isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1]))
			return false;
		guid[i] = (uint8_t)strtoul(pair, NULL, 16);
	}
	return true;
}

static void provider_begin(struct manifest_parser *m, const char **attributes)
{
	const char *guid = xml_attribute(attributes, "guid");

	m->providers++;
	if (!m->is_logged && !guid_parse(guid, m->provider))
		manifest_fault(m, "the provider's guid, ", guid, ", is not a GUID");
	catalog_name_provider(m->catalog, m->provider, xml_attribute(attributes, "name"));
}

static size_t template_number(struct manifest_parser *m, const char *name)
{
	char *key = str_format("%zu %s", m->providers, name);
	size_t number = map_add(&m->template_names, span_of(key));

	if (number == m->templates.n)
		(void)VEC_PUSH(m->templates);
	free(key);
	return number;
}

static void template_begin(struct manifest_parser *m, const char **attributes)
{
	const char *name = xml_attribute(attributes, "tid");

	m->open_template = template_number(m, name);
	m->open_structure = MAP_NONE;
	if (m->templates.v[m->open_template].is_defined)
		manifest_fault(m, "there is a template ", name, " already");
	m->templates.v[m->open_template].is_defined = true;
}

static void event_begin(struct manifest_parser *m, const char **attributes)
{
	const char *task = xml_attribute(attributes, "task");
	const char *template = xml_attribute(attributes, "template");
	struct manifest_event event = { .line = manifest_line(m) };

	memcpy(event.provider, m->provider, ETL_GUID_SIZE);
	event.id = (uint16_t)number_parse(m, xml_attribute(attributes, "value"), UINT16_MAX);
	event.version =
		(uint8_t)number_parse(m, xml_attribute_or(attributes, "version", "0"), UINT8_MAX);
	event.name =
		catalog_event_name(m->catalog, task[0] ? task : xml_attribute(attributes, "symbol"),
				   xml_attribute(attributes, "opcode"), event.id);
	event.template = template[0] ? template_number(m, template) : MAP_NONE;
	*VEC_PUSH(m->events) = event;
}

static enum etl_field_type type_named(struct manifest_parser *m, const char *name)
{
	static const char *const names[] = {
		[FIELD_WIDE] = "UnicodeString",
		[FIELD_NARROW] = "AnsiString",
		[FIELD_I8] = "Int8",
		[FIELD_U8] = "UInt8",
		[FIELD_I16] = "Int16",
		[FIELD_U16] = "UInt16",
		[FIELD_I32] = "Int32",
		[FIELD_U32] = "UInt32",
		[FIELD_I64] = "Int64",
		[FIELD_U64] = "UInt64",
		[FIELD_FLOAT] = "Float",
		[FIELD_DOUBLE] = "Double",
		[FIELD_BOOL32] = "Boolean",
		[FIELD_BINARY] = "Binary",
		[FIELD_GUID] = "GUID",
		[FIELD_POINTER] = "Pointer",
		[FIELD_FILETIME] = "FILETIME",
		[FIELD_SYSTEMTIME] = "SYSTEMTIME",
		[FIELD_SID] = "SID",
		[FIELD_HEX32] = "HexInt32",
		[FIELD_HEX64] = "HexInt64",
		[FIELD_COUNTED_WIDE] = "CountedUnicodeString",
		[FIELD_COUNTED_NARROW] = "CountedAnsiString",
		[FIELD_COUNTED_BINARY] = "CountedBinary",
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (str_equal(names[i], without_prefix(name)))
			return (enum etl_field_type)i;
	manifest_fault(m, "the inType ", name, " is not one of Windows'");
	return FIELD_UNKNOWN;
}

static enum field_style style_named(const char *name)
{
	static const struct {
		const char *name;
		enum field_style style;
	} styles[] = {
		{ "HexInt8", STYLE_HEX },     { "HexInt16", STYLE_HEX },
		{ "HexInt32", STYLE_HEX },    { "HexInt64", STYLE_HEX },
		{ "HResult", STYLE_HEX },     { "NTSTATUS", STYLE_HEX },
		{ "boolean", STYLE_BOOLEAN }, { "string", STYLE_CHARACTER },
		{ "Port", STYLE_PORT },	      { "IPv4", STYLE_IPV4 },
		{ "IPv6", STYLE_IPV6 },	      { "SocketAddress", STYLE_SOCKET },
	};

	for (size_t i = 0; i < COUNT_OF(styles); i++)
		if (!strcmp(styles[i].name, without_prefix(name)))
			return styles[i].style;
	return STYLE_PLAIN;
}

static struct extent extent_parse(struct manifest_parser *m, const char *text)
{
	const struct schema_draft *draft = &m->templates.v[m->open_template].draft;
	struct extent extent = draft_extent(draft, span_trim(span_of(text)));

	if (extent.kind == EXTENT_FIELD && extent.n == UINT16_MAX)
		manifest_fault(m, "the count or length ", text,
			       " is neither a number below 65536 nor an earlier field");
	return extent;
}

static void field_add(struct manifest_parser *m, const char **attributes, enum etl_field_type type)
{
	struct schema_draft *draft = &m->templates.v[m->open_template].draft;
	const char *map = xml_attribute(attributes, "map");
	struct etl_field field = {
		.name = catalog_text(m->catalog, span_of(xml_attribute(attributes, "name"))),
		.map = map[0] ? catalog_text(m->catalog, span_of(map)) : NULL,
		.type = type,
		.style = style_named(xml_attribute(attributes, "outType")),
		.count = extent_parse(m, xml_attribute(attributes, "count")),
		.length = extent_parse(m, xml_attribute(attributes, "length")),
	};

	if (draft->fields.n == ETL_MAX_FIELDS) {
		manifest_fault(m, "the field ", field.name, " is one too many for a template");
		return;
	}
	if (m->open_structure != MAP_NONE)
		draft->fields.v[m->open_structure].members++;
	else if (type == FIELD_STRUCT)
		m->open_structure = draft->fields.n;
	*VEC_PUSH(draft->fields) = field;
}

static void structure_begin(struct manifest_parser *m, const char **attributes)
{
	bool is_nested = m->open_structure != MAP_NONE;

	if (is_nested)
		manifest_fault(m, "the struct ", xml_attribute(attributes, "name"),
			       " is inside another, which Windows does not allow");
	field_add(m, attributes, is_nested ? FIELD_UNKNOWN : FIELD_STRUCT);
}

static void map_begin(struct manifest_parser *m, const char **attributes, bool is_bits)
{
	m->open_map = catalog_add_map(m->catalog, m->provider, xml_attribute(attributes, "name"));
	if (m->open_map)
		m->open_map->is_bits = is_bits;
}

/* Of several languages, the first. */
static void string_add(struct manifest_parser *m, const char **attributes)
{
	if (map_add(&m->string_ids, span_of(xml_attribute(attributes, "id"))) == m->strings.n)
		strlist_add(&m->strings, xml_attribute(attributes, "value"));
}

static void XMLCALL element_begin(void *context, const char *name, const char **attributes)
{
	struct manifest_parser *m = context;
	bool in_template = m->open_template != MAP_NONE;

	name = without_prefix(name);
	if (catalog_is_full(m->catalog))
		XML_StopParser(m->xml.expat, XML_FALSE);
	else if (m->skipped_depth || !strcmp(name, "UserData") || !strcmp(name, "counters"))
		m->skipped_depth++;
	else if (!strcmp(name, "provider"))
		provider_begin(m, attributes);
	else if (!strcmp(name, "string"))
		string_add(m, attributes);
	else if (!m->providers)
		return;
	else if (!strcmp(name, "event"))
		event_begin(m, attributes);
	else if (!strcmp(name, "template"))
		template_begin(m, attributes);
	else if (in_template && !strcmp(name, "data"))
		field_add(m, attributes, type_named(m, xml_attribute(attributes, "inType")));
	else if (in_template && !strcmp(name, "binary"))
		field_add(m, attributes, FIELD_BINARY);
	else if (in_template && !strcmp(name, "struct"))
		structure_begin(m, attributes);
	else if (!strcmp(name, "valueMap") || !strcmp(name, "bitMap"))
		map_begin(m, attributes, name[0] == 'b');
	else if (m->open_map && !strcmp(name, "map"))
		catalog_add_label(m->catalog, m->open_map,
				  number_parse(m, xml_attribute(attributes, "value"), UINT64_MAX),
				  xml_attribute(attributes, "message"));
}

static void XMLCALL element_end(void *context, const char *name)
{
	struct manifest_parser *m = context;

	name = without_prefix(name);
	if (m->skipped_depth)
		m->skipped_depth--;
	else if (!strcmp(name, "template"))
		m->open_template = MAP_NONE;
	else if (!strcmp(name, "struct"))
		m->open_structure = MAP_NONE;
	else if (!strcmp(name, "valueMap") || !strcmp(name, "bitMap"))
		m->open_map = NULL;
}

/* A reference that the string table lacks, such as $(string.map_Level.Verbose), gives its end. */
static void label_resolve(struct manifest_parser *m, struct value_label *label)
{
	if (!str_starts(label->text, STRING_REFERENCE))
		return;

	const char *id = label->text + strlen(STRING_REFERENCE);
	const char *last = strrchr(label->text, '.') + 1;
	size_t found = map_find(&m->string_ids, (struct span){ id, strcspn(id, ")") });

	label->text = catalog_text(m->catalog, found == MAP_NONE
						       ? (struct span){ last, strcspn(last, ")") }
						       : span_of(m->strings.v[found]));
}

/* Our own layout stays, since analyses read its fields. An event that we can name keeps the name
 * that it has without the manifest. */
static void event_publish(struct manifest_parser *m, const struct manifest_event *event)
{
	struct event_key key = event_key(event->provider, false, event->id, event->version);
	struct known_event known = schema_known(event->provider, event->id, event->version);
	struct schema_draft draft = { 0 };

	if (known.fields || catalog_is_full(m->catalog) ||
	    catalog_find(m->catalog, event_key_span(&key)))
		return;

	struct etl_schema schema = { .name = event->name };

	if (known.name.len) {
		const struct etl_schema *older =
			catalog_find_older(m->catalog, event->provider, event->id, event->version);
		schema.name = older ? older->name : catalog_text(m->catalog, known.name);
	}
	if (event->template != MAP_NONE) {
		const struct schema_draft *template = &m->templates.v[event->template].draft;
		for (size_t i = 0; i < template->fields.n; i++)
			*VEC_PUSH(draft.fields) = template->fields.v[i];
	}
	schema.top_count = draft_link_inline(&draft);
	catalog_add(m->catalog, event_key_span(&key), schema, &draft);
}

static int manifest_parse(struct manifest_parser *m, struct span xml)
{
	bool is_whole = XML_Parse(m->xml.expat, xml.p, (int)xml.len, XML_TRUE) == XML_STATUS_OK;

	if (m->status)
		return -1;
	if (!is_whole)
		return err_set(m->err, "line %lu: %s", manifest_line(m),
			       m->xml.has_doctype ? "a manifest has no DOCTYPE"
			       : catalog_is_full(m->catalog)
				       ? "too many names and fields"
				       : XML_ErrorString(XML_GetErrorCode(m->xml.expat)));
	if (!m->providers)
		return err_set(
			m->err,
			"line %lu: it ends without a <provider> of events, so it is no instrumentation manifest",
			manifest_line(m));
	for (size_t i = 0; i < m->events.n && !m->is_logged; i++) {
		const struct manifest_event *event = &m->events.v[i];

		if (event->template != MAP_NONE && !m->templates.v[event->template].is_defined)
			return err_set(
				m->err,
				"line %lu: event %u has the template '%s', which its provider lacks",
				event->line, event->id,
				strchr(m->template_names.keys[event->template].p, ' ') + 1);
	}
	return 0;
}

int schema_read_manifest(struct schema_catalog *catalog, const uint8_t *provider, struct span xml,
			 struct err *err)
{
	struct manifest_parser m = { .catalog = catalog,
				     .is_logged = provider != NULL,
				     .err = err,
				     .open_template = MAP_NONE,
				     .open_structure = MAP_NONE };
	size_t first_map = catalog->maps.n;

	if (provider)
		memcpy(m.provider, provider, ETL_GUID_SIZE);
	xml_open(&m.xml, element_begin, element_end);

	int status = manifest_parse(&m, xml);

	for (size_t i = first_map; i < catalog->maps.n; i++)
		for (size_t k = 0; k < catalog->maps.v[i].labels.n; k++)
			label_resolve(&m, &catalog->maps.v[i].labels.v[k]);
	for (size_t i = 0; i < m.events.n && !status; i++)
		event_publish(&m, &m.events.v[i]);
	XML_ParserFree(m.xml.expat);
	for (size_t i = 0; i < m.templates.n; i++)
		free(m.templates.v[i].draft.fields.v);
	free(m.templates.v);
	free(m.events.v);
	map_release(&m.template_names);
	map_release(&m.string_ids);
	strlist_release(&m.strings);
	return status;
}
