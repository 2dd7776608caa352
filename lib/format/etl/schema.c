#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"
#include "format/etl/schema.h"

struct event_key event_key(const uint8_t *provider, bool classic, unsigned number, unsigned version)
{
	struct event_key key = { { 0 } };
	uint16_t numbers[] = { (uint16_t)number, (uint16_t)version };

	if (provider)
		memcpy(key.bytes, provider, ETL_GUID_SIZE);
	memcpy(key.bytes + ETL_GUID_SIZE, numbers, sizeof numbers);
	key.bytes[EVENT_KEY_SIZE - 1] = (char)classic;
	return key;
}

const char *catalog_text(struct schema_catalog *catalog, struct span text)
{
	struct strbuf valid = { 0 };

	text = span_trim(text);
	if (text.len > ETL_MAX_NAME)
		text.len = ETL_MAX_NAME;
	utf_add_printable(&valid, text);
	const char *copy = arena_strdup(&catalog->arena, strbuf_str(&valid));
	strbuf_release(&valid);
	catalog->weight++;
	return copy;
}

const char *catalog_event_name(struct schema_catalog *catalog, const char *task, const char *opcode,
			       unsigned id)
{
	struct strbuf name = { 0 };

	if (str_starts(opcode, "win:"))
		opcode += strlen("win:");
	if (task[0])
		strbuf_adds(&name, task);
	else
		strbuf_addf(&name, "EventID(%u)", id);
	if (opcode[0] && strcmp(opcode, "Info") != 0)
		strbuf_addf(&name, "/%s", opcode);

	const char *copy = catalog_text(catalog, strbuf_span(&name));
	strbuf_release(&name);
	return copy;
}

bool catalog_is_full(const struct schema_catalog *catalog)
{
	return catalog->weight > ETL_MAX_ALL_FIELDS;
}

/* A repeated key would hide a value from whoever reads the JSON. */
static void draft_number_repeats(struct schema_draft *draft, size_t count,
				 struct schema_catalog *catalog)
{
	struct map seen = { 0 };

	for (size_t i = 0; count > 0 && i < draft->fields.n; count--) {
		struct etl_field *field = &draft->fields.v[i];
		size_t before = seen.n;
		if (map_add(&seen, span_of(field->name)) < before) {
			char *name = str_format("%s_%zu", field->name, i + 1);
			field->name = arena_strdup(&catalog->arena, name);
			catalog->weight++;
			free(name);
		}
		i = field->next;
	}
	map_release(&seen);
}

static void fields_copy(struct etl_field *fields, const struct schema_draft *draft,
			struct schema_catalog *catalog)
{
	struct strbuf key = { 0 };

	for (size_t i = 0; i < draft->fields.n; i++) {
		fields[i] = draft->fields.v[i];
		strbuf_truncate(&key, 0);
		escape_json(&key, span_of(fields[i].name));
		strbuf_addc(&key, ':');
		fields[i].json_key = arena_strndup(&catalog->arena, key.p, key.len);
		fields[i].json_key_len = (uint16_t)key.len;
	}
	strbuf_release(&key);
}

const struct etl_schema *catalog_add(struct schema_catalog *catalog, struct span key,
				     struct etl_schema schema, struct schema_draft *draft)
{
	const struct etl_schema *found = catalog_find(catalog, key);

	if (!found && !catalog_is_full(catalog)) {
		struct etl_schema *added = arena_alloc(&catalog->arena, 1, sizeof *added);
		struct etl_field *fields =
			arena_alloc(&catalog->arena, draft->fields.n + 1, sizeof *fields);

		draft_number_repeats(draft, schema.top_count, catalog);
		fields_copy(fields, draft, catalog);
		*added = schema;
		added->fields = fields;
		added->field_count = draft->fields.n;
		catalog->weight += 1 + draft->fields.n + key.len / ETL_MAX_NAME;
		map_add(&catalog->keys, key);
		*VEC_PUSH(catalog->schemas) = added;
		found = added;
	}
	free(draft->fields.v);
	*draft = (struct schema_draft){ 0 };
	return found;
}

void catalog_alias(struct schema_catalog *catalog, struct span key, const struct etl_schema *schema)
{
	if (catalog_is_full(catalog))
		return;
	catalog->weight++;
	map_add(&catalog->keys, key);
	*VEC_PUSH(catalog->schemas) = schema;
}

const struct etl_schema *catalog_find(const struct schema_catalog *catalog, struct span key)
{
	size_t index = map_find(&catalog->keys, key);
	return index == MAP_NONE ? NULL : catalog->schemas.v[index];
}

const struct etl_schema *catalog_find_older(const struct schema_catalog *catalog,
					    const uint8_t *provider, unsigned id, unsigned version)
{
	const struct etl_schema *schema = NULL;

	while (!schema && version-- > 0) {
		struct event_key key = event_key(provider, false, id, version);
		schema = catalog_find(catalog, event_key_span(&key));
	}
	return schema;
}

struct map_key {
	char bytes[ETL_GUID_SIZE + ETL_MAX_NAME];
};

static struct span map_key(struct map_key *key, const uint8_t *provider, const char *name)
{
	size_t len = strlen(name) < ETL_MAX_NAME ? strlen(name) : ETL_MAX_NAME;

	memcpy(key->bytes, provider, ETL_GUID_SIZE);
	memcpy(key->bytes + ETL_GUID_SIZE, name, len);
	return (struct span){ key->bytes, ETL_GUID_SIZE + len };
}

struct value_map *catalog_add_map(struct schema_catalog *catalog, const uint8_t *provider,
				  const char *name)
{
	struct map_key key;

	if (catalog_is_full(catalog) || catalog_find_map(catalog, provider, name))
		return NULL;
	catalog->weight++;
	map_add(&catalog->map_keys, map_key(&key, provider, name));
	return VEC_PUSH(catalog->maps);
}

void catalog_add_label(struct schema_catalog *catalog, struct value_map *map, uint64_t value,
		       const char *text)
{
	if (!catalog_is_full(catalog) && map->labels.n < ETL_MAX_FIELDS)
		*VEC_PUSH(map->labels) =
			(struct value_label){ value, catalog_text(catalog, span_of(text)) };
}

const struct value_map *catalog_find_map(const struct schema_catalog *catalog,
					 const uint8_t *provider, const char *name)
{
	struct map_key key;
	size_t index = map_find(&catalog->map_keys, map_key(&key, provider, name));

	return index == MAP_NONE ? NULL : &catalog->maps.v[index];
}

void catalog_name_provider(struct schema_catalog *catalog, const uint8_t *provider,
			   const char *name)
{
	if (!name[0] || catalog_is_full(catalog) || catalog_provider_name(catalog, provider))
		return;
	map_add(&catalog->provider_keys, (struct span){ (const char *)provider, ETL_GUID_SIZE });
	*VEC_PUSH(catalog->provider_names) = catalog_text(catalog, span_of(name));
}

const char *catalog_provider_name(const struct schema_catalog *catalog, const uint8_t *provider)
{
	size_t index = map_find(&catalog->provider_keys,
				(struct span){ (const char *)provider, ETL_GUID_SIZE });
	return index == MAP_NONE ? NULL : catalog->provider_names.v[index];
}

void catalog_release(struct schema_catalog *catalog)
{
	for (size_t i = 0; i < catalog->maps.n; i++)
		free(catalog->maps.v[i].labels.v);
	free(catalog->maps.v);
	free(catalog->schemas.v);
	free(catalog->provider_names.v);
	map_release(&catalog->keys);
	map_release(&catalog->map_keys);
	map_release(&catalog->provider_keys);
	arena_release(&catalog->arena);
}

size_t draft_link_inline(struct schema_draft *draft)
{
	struct etl_field *fields = draft->fields.v;
	size_t count = draft->fields.n;
	size_t top = 0;

	/* From the back, so that the members of a structure are linked before it is. */
	for (size_t i = count; i-- > 0;) {
		size_t next = i + 1;
		for (size_t j = 0; j < fields[i].members && next < count; j++)
			next = fields[next].next;
		fields[i].first = (uint16_t)(i + 1);
		fields[i].next = (uint16_t)next;
	}
	for (size_t i = 0; i < count; i = fields[i].next)
		top++;
	return top;
}

struct extent draft_extent(const struct schema_draft *draft, struct span text)
{
	int64_t number;

	if (!text.len)
		return (struct extent){ EXTENT_NONE, 0 };
	if (span_is(text, "*"))
		return (struct extent){ EXTENT_REST, 0 };
	if (num_parse_int(text, &number) && number >= 0 && number <= UINT16_MAX)
		return (struct extent){ EXTENT_FIXED, (uint16_t)number };
	for (size_t i = draft->fields.n; i-- > 0;)
		if (span_is(text, draft->fields.v[i].name))
			return (struct extent){ EXTENT_FIELD, (uint16_t)i };
	return (struct extent){ EXTENT_FIELD, UINT16_MAX }; /* no payload fits it */
}
