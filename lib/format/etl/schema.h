/* One form for every description of a payload, wherever it came from. */
#ifndef FORMAT_ETL_SCHEMA_H
#define FORMAT_ETL_SCHEMA_H

#include "base/map.h"
#include "format/etl/trace.h"

#define ETL_MAX_FIELDS 1024	    /* in one schema */
#define ETL_MAX_ALL_FIELDS 1000000  /* in all schemas, and labels in all maps */
#define ETL_MAX_NESTING 16	    /* structures within structures */
#define ETL_MAX_NAME 256	    /* bytes; longer names and labels are cut */
#define ETL_MAX_MANIFEST (4u << 20) /* in a trace */
#define ETL_MAX_MANIFEST_FILE (32u << 20)

#define ETL_MANIFEST_EVENT 65534 /* its id, whatever the provider */

/* Up to FIELD_COUNTED_BINARY, the numbers are those of Windows. */
enum etl_field_type {
	FIELD_UNKNOWN,
	FIELD_WIDE,
	FIELD_NARROW,
	FIELD_I8,
	FIELD_U8,
	FIELD_I16,
	FIELD_U16,
	FIELD_I32,
	FIELD_U32,
	FIELD_I64,
	FIELD_U64,
	FIELD_FLOAT,
	FIELD_DOUBLE,
	FIELD_BOOL32,
	FIELD_BINARY,
	FIELD_GUID,
	FIELD_POINTER,
	FIELD_FILETIME,
	FIELD_SYSTEMTIME,
	FIELD_SID,
	FIELD_HEX32,
	FIELD_HEX64,
	FIELD_COUNTED_WIDE,
	FIELD_COUNTED_NARROW,
	FIELD_STRUCT,
	FIELD_COUNTED_BINARY,
	FIELD_SIZE, /* a number as wide as a pointer */
	FIELD_USER, /* the kernel's token and SID */
	FIELD_TYPE_COUNT
};

enum field_style {
	STYLE_PLAIN,
	STYLE_HEX,
	STYLE_BOOLEAN,
	STYLE_CHARACTER,
	STYLE_PORT,
	STYLE_IPV4,
	STYLE_IPV6,
	STYLE_SOCKET,
	/* The rest are for our own descriptions. */
	STYLE_HIDDEN,
	STYLE_PID, /* the event's subject */
	STYLE_TID,
	STYLE_FILE_KEY,
	STYLE_DURATION, /* ticks, shown as ms */
	STYLE_SINCE,	/* a time, shown as the ms from it to the event */
	STYLE_MOMENT,	/* a time, shown as the event's is */
};

/* How many elements a field has, or how many characters or bytes each has. */
struct extent {
	enum {
		EXTENT_NONE, /* no array; the type's own length */
		EXTENT_FIXED,
		EXTENT_FIELD,	 /* n is the index of an earlier field */
		EXTENT_PREFIXED, /* a u16 comes first */
		EXTENT_REST,	 /* counts: to the end of the payload; lengths: a share of that */
	} kind;
	uint16_t n;
};

struct etl_field {
	const char *name;
	const char *map; /* the name of its labels, or NULL */
	enum etl_field_type type;
	enum field_style style;
	struct extent count, length;
	uint16_t next;		 /* the field after it, on its level */
	uint16_t first, members; /* of a structure */
	uint16_t json_key_len;
	const char *json_key; /* the name as "name":, once the field is in a catalog */
};

struct etl_schema {
	const char *provider; /* or NULL */
	const char *name;
	const struct etl_field *fields;
	size_t field_count, top_count; /* the first of the top level is field 0 */
};

struct value_label {
	uint64_t value;
	const char *text;
};

/* Labels for the values of a field, or for its bits. */
struct value_map {
	bool is_bits;
	VEC(struct value_label) labels;
};

/* All zero is empty. */
struct schema_catalog {
	struct map keys; /* numbers the schemas */
	VEC(const struct etl_schema *) schemas;
	struct map map_keys;
	VEC(struct value_map) maps;
	struct map provider_keys;
	VEC(const char *) provider_names;
	size_t weight; /* fields and labels so far */
	struct arena arena;
};

/* A schema being built. */
struct schema_draft {
	VEC(struct etl_field) fields;
};

enum { EVENT_KEY_SIZE = ETL_GUID_SIZE + 5 };

struct event_key {
	char bytes[EVENT_KEY_SIZE];
};

/* number is an event id or, for a classic event, an opcode. */
struct event_key event_key(const uint8_t *provider, bool classic, unsigned number,
			   unsigned version);

static inline struct span event_key_span(const struct event_key *key)
{
	return (struct span){ key->bytes, sizeof key->bytes };
}

/* The first of anything stays, and a full catalog takes no more. */

const char *catalog_text(struct schema_catalog *catalog,
			 struct span text); /* trimmed, valid, cut */
const char *catalog_event_name(struct schema_catalog *catalog, const char *task, const char *opcode,
			       unsigned id);
bool catalog_is_full(const struct schema_catalog *catalog);
/* Empties the draft. Fields with the same name get a number. */
const struct etl_schema *catalog_add(struct schema_catalog *catalog, struct span key,
				     struct etl_schema schema, struct schema_draft *draft);
/* Lets a schema of the catalog serve a key that has none. */
void catalog_alias(struct schema_catalog *catalog, struct span key,
		   const struct etl_schema *schema);
const struct etl_schema *catalog_find(const struct schema_catalog *catalog, struct span key);
/* Of an event with an id: the newest version before this one, or NULL. */
const struct etl_schema *catalog_find_older(const struct schema_catalog *catalog,
					    const uint8_t *provider, unsigned id, unsigned version);
/* NULL if it is there already. The result moves when the next is added. */
struct value_map *catalog_add_map(struct schema_catalog *catalog, const uint8_t *provider,
				  const char *name);
void catalog_add_label(struct schema_catalog *catalog, struct value_map *map, uint64_t value,
		       const char *text);
const struct value_map *catalog_find_map(const struct schema_catalog *catalog,
					 const uint8_t *provider, const char *name);
void catalog_name_provider(struct schema_catalog *catalog, const uint8_t *provider,
			   const char *name);
const char *catalog_provider_name(const struct schema_catalog *catalog, const uint8_t *provider);
void catalog_release(struct schema_catalog *catalog);

/* For drafts in which a structure's members follow it: links them, and gives the number on the top
 * level. */
size_t draft_link_inline(struct schema_draft *draft);
/* From nothing, a number, the name of one of the draft's fields, or * for the rest. */
struct extent draft_extent(const struct schema_draft *draft, struct span text);

/* Where schemas come from. */

/* schema_layout.c: for an unknown event, a name from its number. NULL if the catalog is full. */
const struct etl_schema *schema_built_in(struct schema_catalog *catalog,
					 const struct etl_event *event, struct span key);
/* What format/providers has for an event of a manifest provider. */
struct known_event {
	struct span name;   /* or empty */
	const char *fields; /* its layout, or NULL */
};

struct known_event schema_known(const uint8_t *provider, unsigned id, unsigned version);
/* Marks the fields that our layout of the same event takes for its process and thread. */
void draft_mark_subject(struct schema_draft *draft, const char *layout);
/* schema_logged.c: all that the trace holds. Fails if it can no longer be read. */
int schema_read_logged(struct schema_catalog *catalog, const struct etl_trace *trace,
		       bool names_only, struct err *err);
/* schema_stored.c */
void schema_read_stored(struct schema_catalog *catalog, const struct etl_event *event);
const struct etl_schema *schema_read_tracelogging(struct schema_catalog *catalog,
						  struct span metadata);
/* schema_manifest.c: XML in UTF-8. provider is the one that logged it, or NULL for a file, which
 * names its own and is checked strictly. Errors give the line. */
int schema_read_manifest(struct schema_catalog *catalog, const uint8_t *provider, struct span xml,
			 struct err *err);

#endif
