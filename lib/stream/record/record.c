#include "stream/record/record.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/utf.h"
#include "stream/record/json_numbers.h"
#include "stream/record/write.h"

enum { MAX_DEPTH = 64, SAFE_DIGITS = 18 };

/* The scanner accepts a subset of what jansson does. Each function gives the end of what starts at
 * p, or NULL to leave the line to jansson. */
struct json_scan {
	const char *end;
	bool checked; /* the text is already known to be valid */
};

static int hex_unit(const struct json_scan *scan, const char *p)
{
	int unit = 0;

	if (scan->end - p < 6 || p[0] != '\\' || p[1] != 'u')
		return -1;
	for (int i = 2; i < 6; i++) {
		int letter = p[i] | 0x20;
		if (p[i] >= '0' && p[i] <= '9')
			unit = unit * 16 + p[i] - '0';
		else if (letter >= 'a' && letter <= 'f')
			unit = unit * 16 + letter - 'a' + 10;
		else
			return -1;
	}
	return unit;
}

static const char *scan_escape(const struct json_scan *scan, const char *p)
{
	if (scan->end - p >= 2 && p[1] == '\\')
		return p + 2;
	if (scan->end - p >= 2 && p[1] && strchr("\"\\/bfnrt", p[1]))
		return p + 2;

	int unit = hex_unit(scan, p);
	if (unit <= 0 || (unit & 0xFC00) == 0xDC00)
		return NULL;
	if ((unit & 0xFC00) != 0xD800)
		return p + 6;
	return (hex_unit(scan, p + 6) & 0xFC00) == 0xDC00 ? p + 12 : NULL;
}

/* Skips whole words of eight bytes that hold no quote, backslash, control or non-ASCII byte. */
static inline const char *skip_plain_words(const char *p, const char *end)
{
	const uint64_t ones = 0x0101010101010101u;

	for (; end - p >= 8; p += 8) {
		uint64_t word;
		memcpy(&word, p, 8);
		uint64_t special = (word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
				    ((word ^ ones * '\\') - ones)) &
				   ones * 0x80;
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
		if (special)
			return p + __builtin_ctzll(special) / 8;
#else
		if (special)
			break;
#endif
	}
	return p;
}

static const char *scan_rest_of_string(const struct json_scan *scan, const char *p,
				       bool allow_escapes)
{
	while (p && (p = skip_plain_words(p, scan->end)) < scan->end) {
		if (*p == '"')
			return p + 1;
		if ((unsigned char)*p < ' ' || (unsigned char)*p >= 0x80)
			return NULL;
		if (*p != '\\')
			p++;
		else
			p = allow_escapes ? scan_escape(scan, p) : NULL;
	}
	return NULL;
}

static inline const char *scan_string(const struct json_scan *scan, const char *p,
				      bool allow_escapes)
{
	if (p == scan->end || *p != '"')
		return NULL;
	p = skip_plain_words(p + 1, scan->end);
	return p < scan->end && *p == '"' ? p + 1 : scan_rest_of_string(scan, p, allow_escapes);
}

static inline const char *scan_digits(const struct json_scan *scan, const char *p, ptrdiff_t most)
{
	const char *start = p;

	while (p < scan->end && *p >= '0' && *p <= '9')
		p++;
	return p > start && (scan->checked || p - start <= most) ? p : NULL;
}

static const char *scan_number(const struct json_scan *scan, const char *p)
{
	p += *p == '-';
	p = p < scan->end && *p == '0' ? p + 1 : scan_digits(scan, p, SAFE_DIGITS);
	if (p && p < scan->end && *p == '.')
		p = scan_digits(scan, p + 1, PTRDIFF_MAX);
	if (p && p < scan->end && (*p == 'e' || *p == 'E')) {
		p++;
		p = scan_digits(scan, p + (p < scan->end && (*p == '-' || *p == '+')), 2);
	}
	return p;
}

static inline const char *scan_word(const struct json_scan *scan, const char *p, const char *word)
{
	size_t len = strlen(word);

	return (size_t)(scan->end - p) >= len && !memcmp(p, word, len) ? p + len : NULL;
}

static const char *scan_value(const struct json_scan *scan, const char *p, int depth);

static const char *scan_container(const struct json_scan *scan, const char *p, int depth)
{
	char closer = *p++ == '{' ? '}' : ']';

	if (depth >= MAX_DEPTH || p == scan->end)
		return NULL;
	if (*p == closer)
		return p + 1;
	for (;;) {
		if (closer == '}') {
			p = scan_string(scan, p, true);
			p = p ? scan_word(scan, p, ":") : NULL;
		}
		p = p ? scan_value(scan, p, depth + 1) : NULL;
		if (!p || p == scan->end || (*p != ',' && *p != closer))
			return NULL;
		if (*p++ == closer)
			return p;
	}
}

static const char *scan_value(const struct json_scan *scan, const char *p, int depth)
{
	if (p == scan->end)
		return NULL;
	switch (*p) {
	case '"':
		return scan_string(scan, p, true);
	case '{':
	case '[':
		return scan_container(scan, p, depth);
	case 't':
		return scan_word(scan, p, "true");
	case 'f':
		return scan_word(scan, p, "false");
	case 'n':
		return scan_word(scan, p, "null");
	default:
		return scan_number(scan, p);
	}
}

static void set_line(struct record *rec, struct span line)
{
	rec->line = line;
	rec->type = (struct span){ rec->fields.v[0].value.p + 1, rec->fields.v[0].value.len - 2 };
}

static bool record_index(struct record *rec, struct span line, bool checked)
{
	const struct json_scan scan = { line.p + line.len, checked };

	rec->fields.n = 0;
	memset(rec->buckets, 0, sizeof rec->buckets);
	if (!scan_word(&scan, line.p, "{\"type\":\""))
		return false;
	for (const char *p = line.p + 1;;) {
		const char *colon = scan_string(&scan, p, checked);
		if (!colon || colon == scan.end || *colon != ':')
			return false;
		const char *value = colon + 1;
		const char *end = value < scan.end && *value == '"'
					  ? scan_string(&scan, value, checked || rec->fields.n)
					  : scan_value(&scan, value, 1);
		struct span key = { p + 1, (size_t)(colon - p - 2) };
		if (!end || end == scan.end || (rec->fields.n && span_is(key, "type")))
			return false;
		if (rec->fields.n == rec->fields.cap)
			rec->fields.v = vec_grow(rec->fields.v, rec->fields.n, &rec->fields.cap,
						 sizeof *rec->fields.v);
		uint32_t bucket = (uint32_t)record_bucket(key.p, key.len);

		rec->fields.v[rec->fields.n++] = (struct record_field){
			key, { value, (size_t)(end - value) }, bucket, rec->buckets[bucket]
		};
		rec->buckets[bucket] = (uint32_t)rec->fields.n;
		if (*end != ',') {
			set_line(rec, line);
			return *end == '}' && end + 1 == scan.end;
		}
		p = end + 1;
	}
}

static int make_canonical(struct strbuf *out, struct span line, struct err *err)
{
	struct strbuf converted = { 0 };
	struct json_numbers numbers = { 0 };
	json_error_t error;
	int status = 0;

	/* `cat` leaves each file's byte order mark in the stream. */
	if (line.len >= 3 && !memcmp(line.p, "\xEF\xBB\xBF", 3))
		line = (struct span){ line.p + 3, line.len - 3 };
	if (!utf_is_valid(line)) {
		utf_add_cp1252(&converted, line);
		line = strbuf_span(&converted);
	}
	json_t *object = json_load_numbers_aside(line, &numbers, &error);
	const char *type = json_string_value(json_object_get(object, "type"));
	if (!object) {
		status = err_set(
			err,
			"not JSON at column %d (%s); a record is one JSON object on one line, as `jq -c` writes it",
			error.column, error.text);
	} else if (!type) {
		status = err_set(err, "not a record, which is a JSON object with a \"type\"");
	} else {
		record_format_object(out, object, &(struct where){ 0 });
		json_numbers_restore(&numbers, out);
	}
	free(numbers.all.v);
	json_decref(object);
	strbuf_release(&converted);
	return status;
}

static void forget_texts(struct record *rec)
{
	if (rec->decoded.block)
		arena_release(&rec->decoded);
	rec->strings.len = 0;
	strbuf_reserve(&rec->strings, rec->line.len);
}

int record_parse(struct record *rec, struct span line, struct err *err)
{
	if (!record_index(rec, line, false)) {
		if (make_canonical(&rec->canonical, line, err) < 0)
			return -1;
		if (!record_index(rec, strbuf_span(&rec->canonical), true))
			return err_set(err, "nested deeper than the limit of %d levels", MAX_DEPTH);
	}
	forget_texts(rec);
	return 0;
}

bool record_parse_plain(struct record *rec, struct span line)
{
	return record_index(rec, line, false);
}

void record_adopt(struct record *rec, struct span line, const struct record_field *fields,
		  size_t count)
{
	if (count > rec->fields.cap) {
		rec->fields.v = mem_resize(rec->fields.v, count, sizeof *fields);
		rec->fields.cap = count;
	}
	memcpy(rec->fields.v, fields, count * sizeof *fields);
	rec->fields.n = count;
	memset(rec->buckets, 0, sizeof rec->buckets);
	for (size_t i = 0; i < count; i++)
		rec->buckets[fields[i].bucket] = (uint32_t)i + 1;
	set_line(rec, line);
	forget_texts(rec);
}

void record_release(struct record *rec)
{
	free(rec->fields.v);
	strbuf_release(&rec->canonical);
	strbuf_release(&rec->strings);
	arena_release(&rec->decoded);
	*rec = (struct record){ 0 };
}

struct span record_line_type(struct span line)
{
	const size_t head = strlen("{\"type\":\"");
	const char *end = line.len > head ? memchr(line.p + head, '"', line.len - head) : NULL;

	return end ? (struct span){ line.p + head, (size_t)(end - line.p) - head } : span_of("");
}

bool record_has(const struct record *rec, const char *key)
{
	struct span value = record_raw(rec, key);

	return value.p && value.p[0] != 'n';
}

/* Room for a text of up to that length, and its NUL. */
static char *text_room(struct record *rec, size_t len)
{
	/* The buffer must not move, since earlier results point into it. */
	if (len + 1 >= rec->strings.cap - rec->strings.len)
		return arena_alloc(&rec->decoded, len + 1, 1);
	rec->strings.len += len + 1;
	return rec->strings.p + rec->strings.len - len - 1;
}

static const char *keep_text(struct record *rec, struct span text)
{
	char *copy = memcpy(text_room(rec, text.len), text.p, text.len);

	copy[text.len] = 0;
	return copy;
}

/* Paths have escapes, but only of backslashes. False for any other. */
static bool unescape_backslashes(char *to, struct span text)
{
	for (const char *p = text.p, *end = p + text.len; p < end; p++) {
		if (*p == '\\' && *++p != '\\')
			return false;
		*to++ = *p;
	}
	*to = 0;
	return true;
}

const char *record_text(struct record *rec, struct span value)
{
	if (!value.p)
		return NULL;
	if (value.p[0] != '"')
		return value.p[0] == '-' || char_is_digit(value.p[0]) ? keep_text(rec, value)
								      : NULL;

	struct span inside = { value.p + 1, value.len - 2 };

	if (!memchr(inside.p, '\\', inside.len))
		return keep_text(rec, inside);

	char *text = text_room(rec, inside.len);

	if (!unescape_backslashes(text, inside)) {
		json_t *string = mem_check(json_loadb(value.p, value.len, JSON_DECODE_ANY, NULL));

		/* No character takes more bytes than its escape. */
		memcpy(text, json_string_value(string), json_string_length(string) + 1);
		json_decref(string);
	}
	return text;
}

double record_num(const struct record *rec, const char *key)
{
	double value;

	return num_parse(record_raw(rec, key), &value) ? value : NAN;
}

int64_t record_int(const struct record *rec, const char *key, int64_t otherwise)
{
	struct span text = record_raw(rec, key);
	int64_t value;

	if (text.len > 2 && text.p[0] == '"')
		text = (struct span){ text.p + 1, text.len - 2 };
	return num_parse_int(text, &value) ? value : otherwise;
}

bool record_flag(const struct record *rec, const char *key)
{
	return span_is(record_raw(rec, key), "true");
}

struct where record_where(struct record *rec)
{
	const char *trace_type = record_str(rec, "trace_type");
	const char *scenario = record_str(rec, "scenario"), *run = record_str(rec, "run");

	return (struct where){ trace_type ? trace_type : "General", scenario ? scenario : "default",
			       run ? run : "Run1" };
}

json_t *record_json(const struct record *rec)
{
	json_error_t error;

	return mem_check(json_load_wide(rec->line, &error));
}

bool record_next_item(struct span *rest, struct span *item)
{
	if (rest->len < 3 || (rest->p[0] != '[' && rest->p[0] != ','))
		return false;

	const struct json_scan scan = { rest->p + rest->len, true };
	const char *end = scan_value(&scan, rest->p + 1, 1);
	if (!end)
		return false;
	*item = (struct span){ rest->p + 1, (size_t)(end - rest->p - 1) };
	*rest = (struct span){ end, (size_t)(scan.end - end) };
	return true;
}
