/* Binary schemas: those that merging adds to a trace (TRACE_EVENT_INFO and EVENT_MAP_INFO of the
 * Windows SDK's tdh.h), and those inside TraceLogging events (TraceLoggingProvider.h). */

#include "base/utf.h"
#include "format/etl/schema.h"

enum { OPCODE_EVENT_INFO = 32, OPCODE_MAP_INFO = 33 };

enum {
	INFO_ID_AT = 32,
	INFO_VERSION_AT = 34,
	INFO_OPCODE_AT = 37,
	INFO_SOURCE_AT = 48, /* 0: from a manifest */
	INFO_PROVIDER_NAME_AT = 52,
	INFO_TASK_NAME_AT = 68,
	INFO_OPCODE_NAME_AT = 72,
	INFO_PROPERTY_COUNT_AT = 100,
	INFO_TOP_COUNT_AT = 104,
	INFO_SIZE = 112,
	PROPERTY_SIZE = 24,
};

enum { PROPERTY_STRUCT = 1, PROPERTY_LENGTH_FIELD = 2, PROPERTY_COUNT_FIELD = 4 };
enum { MAP_OF_VALUES = 1, MAP_OF_BITS = 2 };
enum { TDH_HEX8 = 16, TDH_HEX64 = 19, TDH_PORT = 22, TDH_IPV4, TDH_IPV6, TDH_SOCKET };

enum {
	TLG_TYPE_MASK = 0x1F,
	TLG_FIXED_ARRAY = 0x20,
	TLG_ARRAY = 0x40,
	TLG_CUSTOM = TLG_FIXED_ARRAY | TLG_ARRAY,
	TLG_MORE = 0x80,
};

enum { TLG_STRING = 2, TLG_BOOLEAN, TLG_HEX, TLG_PORT = 7, TLG_IPV4, TLG_IPV6, TLG_SOCKET };

static enum etl_field_type type_of_windows(unsigned type)
{
	return type <= FIELD_COUNTED_BINARY ? (enum etl_field_type)type : FIELD_UNKNOWN;
}

/* The wide text at an offset into the blob; "" if there is none. */
static const char *blob_text(struct schema_catalog *catalog, struct cursor blob, uint32_t offset)
{
	struct strbuf text = { 0 };

	cur_skip(&blob, offset);
	if (!offset || blob.overrun)
		return "";
	if (blob.left > 2 * (size_t)ETL_MAX_NAME)
		blob.left = 2 * (size_t)ETL_MAX_NAME;

	struct span wide = etl_take_wide(&blob);
	utf_add_utf16le(&text, wide.p, wide.len);
	const char *copy = catalog_text(catalog, strbuf_span(&text));
	strbuf_release(&text);
	return copy;
}

static enum field_style style_of_tdh(unsigned out_type)
{
	static const enum field_style styles[] = {
		[TDH_PORT] = STYLE_PORT,
		[TDH_IPV4] = STYLE_IPV4,
		[TDH_IPV6] = STYLE_IPV6,
		[TDH_SOCKET] = STYLE_SOCKET,
	};

	if (out_type >= TDH_HEX8 && out_type <= TDH_HEX64)
		return STYLE_HEX;
	return out_type < COUNT_OF(styles) ? styles[out_type] : STYLE_PLAIN;
}

static struct etl_field property_read(struct schema_catalog *catalog, struct cursor blob,
				      size_t index)
{
	struct cursor c = cur_over(blob.p + INFO_SIZE + index * PROPERTY_SIZE, PROPERTY_SIZE);
	uint32_t flags = cur_u32(&c);
	struct etl_field field = { .name = blob_text(catalog, blob, cur_u32(&c)) };
	uint16_t in_type = cur_u16(&c);
	uint16_t out_type = cur_u16(&c);
	uint32_t map_at = cur_u32(&c);

	field.next = (uint16_t)(index + 1);
	field.count.n = cur_u16(&c);
	field.length.n = cur_u16(&c);
	if (flags & PROPERTY_COUNT_FIELD)
		field.count.kind = EXTENT_FIELD;
	else if (field.count.n > 1)
		field.count.kind = EXTENT_FIXED;
	if (flags & PROPERTY_LENGTH_FIELD)
		field.length.kind = EXTENT_FIELD;
	else if (field.length.n > 0)
		field.length.kind = EXTENT_FIXED;
	if (flags & PROPERTY_STRUCT) {
		field.type = FIELD_STRUCT;
		field.first = in_type;
		field.members = out_type;
	} else {
		field.type = type_of_windows(in_type);
		field.style = style_of_tdh(out_type);
		field.map = map_at ? blob_text(catalog, blob, map_at) : NULL;
	}
	return field;
}

static const char *info_text(struct schema_catalog *catalog, struct cursor blob, size_t offset_at)
{
	return blob_text(catalog, blob, load_u32(blob.p + offset_at));
}

static void event_info_read(struct schema_catalog *catalog, struct cursor blob)
{
	struct schema_draft draft = { 0 };

	if (blob.left < INFO_SIZE || load_u32(blob.p + INFO_SOURCE_AT) != 0)
		return;

	unsigned id = load_u16(blob.p + INFO_ID_AT);
	struct event_key key = event_key(blob.p, false, id, blob.p[INFO_VERSION_AT]);
	size_t count = load_u32(blob.p + INFO_PROPERTY_COUNT_AT);
	struct etl_schema schema = { .top_count = load_u32(blob.p + INFO_TOP_COUNT_AT) };
	if (count > ETL_MAX_FIELDS || count > (blob.left - INFO_SIZE) / PROPERTY_SIZE ||
	    schema.top_count > count || catalog_find(catalog, event_key_span(&key)))
		return;

	const char *task = info_text(catalog, blob, INFO_TASK_NAME_AT);
	const char *opcode =
		blob.p[INFO_OPCODE_AT] ? info_text(catalog, blob, INFO_OPCODE_NAME_AT) : "";
	schema.name = catalog_event_name(catalog, task, opcode, id);
	catalog_name_provider(catalog, blob.p, info_text(catalog, blob, INFO_PROVIDER_NAME_AT));
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(draft.fields) = property_read(catalog, blob, i);
	draft_mark_subject(&draft, schema_known(blob.p, id, blob.p[INFO_VERSION_AT]).fields);
	catalog_add(catalog, event_key_span(&key), schema, &draft);
}

static void map_info_read(struct schema_catalog *catalog, struct cursor blob)
{
	const uint8_t *provider = cur_take(&blob, ETL_GUID_SIZE);
	struct cursor c = blob;
	uint32_t name_at = cur_u32(&c);
	uint32_t flags = cur_u32(&c);
	uint32_t count = cur_u32(&c);

	cur_skip(&c, sizeof(uint32_t));
	if (c.overrun || !(flags & (MAP_OF_VALUES | MAP_OF_BITS)))
		return;

	struct value_map *map =
		catalog_add_map(catalog, provider, blob_text(catalog, blob, name_at));
	if (!map)
		return;
	map->is_bits = flags & MAP_OF_BITS;
	for (size_t i = 0; i < count && i < ETL_MAX_FIELDS; i++) {
		uint32_t text_at = cur_u32(&c);
		uint32_t value = cur_u32(&c);
		if (c.overrun)
			return;
		catalog_add_label(catalog, map, value, blob_text(catalog, blob, text_at));
	}
}

void schema_read_stored(struct schema_catalog *catalog, const struct etl_event *event)
{
	if (catalog_is_full(catalog))
		return;
	if (event->opcode == OPCODE_EVENT_INFO)
		event_info_read(catalog, etl_payload(event));
	else if (event->opcode == OPCODE_MAP_INFO)
		map_info_read(catalog, etl_payload(event));
}

static void tags_skip(struct cursor *c)
{
	while (cur_u8(c) & TLG_MORE)
		continue;
}

static enum field_style style_of_tracelogging(unsigned out_type)
{
	static const enum field_style styles[] = {
		[TLG_STRING] = STYLE_CHARACTER, [TLG_BOOLEAN] = STYLE_BOOLEAN,
		[TLG_HEX] = STYLE_HEX,		[TLG_PORT] = STYLE_PORT,
		[TLG_IPV4] = STYLE_IPV4,	[TLG_IPV6] = STYLE_IPV6,
		[TLG_SOCKET] = STYLE_SOCKET,
	};
	return out_type < COUNT_OF(styles) ? styles[out_type] : STYLE_PLAIN;
}

static struct etl_field tracelogging_field_read(struct schema_catalog *catalog, struct cursor *c)
{
	struct etl_field field = { .name = catalog_text(catalog, etl_take_narrow(c)) };
	unsigned in_type = cur_u8(c);
	unsigned out_type = in_type & TLG_MORE ? cur_u8(c) : 0;

	if (out_type & TLG_MORE)
		tags_skip(c);
	out_type %= TLG_MORE;
	field.type = type_of_windows(in_type & TLG_TYPE_MASK);
	if (field.type == FIELD_BINARY)
		field.type = FIELD_COUNTED_BINARY;
	if (field.type == FIELD_STRUCT)
		field.members = (uint16_t)out_type;
	else
		field.style = style_of_tracelogging(out_type);

	if ((in_type & TLG_CUSTOM) == TLG_CUSTOM) {
		cur_skip(c, cur_u16(c));
		field = (struct etl_field){ .name = field.name, .type = FIELD_COUNTED_BINARY };
	} else if (in_type & TLG_FIXED_ARRAY) {
		field.count = (struct extent){ EXTENT_FIXED, cur_u16(c) };
	} else if (in_type & TLG_ARRAY) {
		field.count.kind = EXTENT_PREFIXED;
	}
	return field;
}

const struct etl_schema *schema_read_tracelogging(struct schema_catalog *catalog,
						  struct span metadata)
{
	const struct etl_schema *known = catalog_find(catalog, metadata);
	struct cursor c = cur_over(metadata.p, metadata.len);
	struct schema_draft draft = { 0 };
	size_t size = cur_u16(&c);

	if (known || catalog_is_full(catalog) || size <= sizeof(uint16_t) || size > metadata.len)
		return known;
	c.left = size - sizeof(uint16_t);
	tags_skip(&c);

	struct etl_schema schema = { .name = catalog_text(catalog, etl_take_narrow(&c)) };
	while (c.left && draft.fields.n < ETL_MAX_FIELDS)
		*VEC_PUSH(draft.fields) = tracelogging_field_read(catalog, &c);
	if (c.overrun || c.left)
		draft.fields.n = 0;
	schema.top_count = draft_link_inline(&draft);
	return catalog_add(catalog, metadata, schema, &draft);
}
