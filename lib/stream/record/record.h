/* One record of a stream: a JSON object on one line.
 *
 * A line that is already in the form the tools write (compact, ASCII, `type` first) is checked and
 * indexed in place. Any other line goes through jansson and comes out in that form, with no
 * digit lost. So a record can always be passed on as bytes.
 *
 * What the accessors return lasts until the record is parsed again or released. */
#ifndef STREAM_RECORD_RECORD_H
#define STREAM_RECORD_RECORD_H

#include <jansson.h>
#include <stdint.h>

#include "base/issue.h"

#define RECORD_FORMAT_VERSION 1
#define RECORD_MAX_LINE ((size_t)64 << 20)

struct record_field {
	struct span key, value; /* the value is JSON text */
	uint32_t bucket;
	uint32_t earlier; /* the field before it in its bucket, from 1; or 0 */
};

enum { RECORD_BUCKETS = 32 };

/* All zero is ready for record_parse(). */
struct record {
	struct span line; /* borrowed from the parsed text, or held in canonical */
	struct span type;
	VEC(struct record_field) fields;
	uint32_t buckets[RECORD_BUCKETS]; /* the last field of each, from 1 */
	struct strbuf canonical;
	struct strbuf strings; /* what record_str() returned */
	struct arena decoded;
};

int record_parse(struct record *rec, struct span line, struct err *err);
/* The two halves of record_parse(), for two threads. The first only fills in the fields, and is
 * false unless the line is in the form the tools write. The second makes a record of such fields.
 */
bool record_parse_plain(struct record *rec, struct span line);
void record_adopt(struct record *rec, struct span line, const struct record_field *fields,
		  size_t count);
void record_release(struct record *rec);
/* The type of a line that is in the form the tools write, without parsing it. */
struct span record_line_type(struct span line);

static inline bool record_is(const struct record *rec, const char *type)
{
	return span_is(rec->type, type);
}

bool record_has(const struct record *rec, const char *key);   /* present and not null */
double record_num(const struct record *rec, const char *key); /* NaN unless it is a number */
/* A whole number, with or without quotes. */
int64_t record_int(const struct record *rec, const char *key, int64_t otherwise);
bool record_flag(const struct record *rec, const char *key); /* is it `true`? */
struct where record_where(struct record *rec);		     /* with the defaults filled in */
json_t *record_json(const struct record *rec);		     /* a new reference */

/* Arrays: start with `rest = record_raw(...)`, which must begin with '['. */
bool record_next_item(struct span *rest, struct span *item);
const char *record_text(struct record *rec, struct span value); /* as record_str() */

static inline size_t record_bucket(const char *key, size_t len)
{
	return len ? (len + 3 * (size_t)key[0] + 7 * (size_t)key[len - 1]) % RECORD_BUCKETS : 0;
}

/* Of repeated keys the last counts, as in jansson and jq. */
static inline struct span record_find(const struct record *rec, const char *key, size_t len)
{
	for (uint32_t i = rec->buckets[record_bucket(key, len)]; i;
	     i = rec->fields.v[i - 1].earlier) {
		const struct record_field *field = &rec->fields.v[i - 1];

		if (field->key.len == len && !memcmp(field->key.p, key, len))
			return field->value;
	}
	return (struct span){ NULL, 0 };
}

/* A field's JSON text; p is NULL if it is absent. Inline, so that the compiler measures the key. */
static inline struct span record_raw(const struct record *rec, const char *key)
{
	return record_find(rec, key, strlen(key));
}

/* A string, or a number's digits. NULL if the field is absent, null or of another kind. */
static inline const char *record_str(struct record *rec, const char *key)
{
	return record_text(rec, record_raw(rec, key));
}

#endif
