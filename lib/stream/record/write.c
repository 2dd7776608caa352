#include "stream/record/write.h"

#include <math.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"
#include "stream/record/record_types.h"

enum { SHORT_KEY = 24 };

void record_begin(struct strbuf *line, const char *type)
{
	strbuf_truncate(line, 0);
	strbuf_adds(line, "{\"type\":");
	escape_json(line, span_of(type));
}

void record_put_unknown(struct strbuf *line, const struct record *rec)
{
	const struct record_type *type = record_type_find(rec->type);
	const struct field_type *known = NULL;

	for (size_t i = 1; i < rec->fields.n; i++) {
		const struct record_field *field = &rec->fields.v[i];
		const char *comma = field->key.p - 2; /* before the key's quote */

		if (!(known = record_type_field_after(type, known, field->key)))
			strbuf_add(line, comma,
				   (size_t)(field->value.p - comma) + field->value.len);
	}
}

void record_put_key(struct strbuf *line, const char *key)
{
	if (line->cap - line->len < SHORT_KEY + sizeof ",\"\":")
		strbuf_reserve(line, SHORT_KEY + sizeof ",\"\":");

	char *out = line->p + line->len;
	size_t len = 0;

	/* Our own keys are short, and have only small letters and underscores. */
	for (; len < SHORT_KEY && key[len] >= '_' && key[len] <= 'z'; len++)
		out[2 + len] = key[len];
	if (key[len]) {
		strbuf_addc(line, ',');
		escape_json(line, span_of(key));
		strbuf_addc(line, ':');
		return;
	}
	out[0] = ',';
	out[1] = '"';
	memcpy(out + 2 + len, "\":", sizeof "\":");
	line->len += len + 4;
}

void record_put_str(struct strbuf *line, const char *key, const char *text)
{
	record_put_key(line, key);
	if (text)
		escape_json(line, span_of(text));
	else
		strbuf_adds(line, "null");
}

void record_put_num(struct strbuf *line, const char *key, double value)
{
	record_put_key(line, key);
	if (isfinite(value))
		num_add(line, value);
	else
		strbuf_adds(line, "null");
}

void record_put_int(struct strbuf *line, const char *key, int64_t value)
{
	record_put_key(line, key);
	num_add_int(line, value);
}

void record_put_bool(struct strbuf *line, const char *key, bool value)
{
	record_put_key(line, key);
	strbuf_adds(line, value ? "true" : "false");
}

void record_put_list(struct strbuf *line, const char *key, const struct strlist *list)
{
	record_put_key(line, key);
	strbuf_addc(line, '[');
	for (size_t i = 0; i < list->n; i++) {
		strbuf_adds(line, i ? "," : "");
		escape_json(line, span_of(list->v[i]));
	}
	strbuf_addc(line, ']');
}

void record_put_json(struct strbuf *line, const char *key, const json_t *value)
{
	record_put_key(line, key);
	json_add_compact(line, value);
}

static void put_if_set(struct strbuf *line, const char *key, const char *text)
{
	if (text)
		record_put_str(line, key, text);
}

void record_put_where(struct strbuf *line, const struct where *where)
{
	put_if_set(line, "trace_type", where->trace_type);
	put_if_set(line, "scenario", where->scenario);
	put_if_set(line, "run", where->run);
}

void record_put_all_but(struct strbuf *line, const struct record *rec, const char *const *keys)
{
	for (size_t i = 1; i < rec->fields.n; i++) {
		const struct record_field *field = &rec->fields.v[i];
		const char *const *key = keys;

		while (*key && !span_is(field->key, *key))
			key++;
		if (*key)
			continue;
		strbuf_adds(line, ",\"");
		strbuf_add(line, field->key.p, field->key.len);
		strbuf_adds(line, "\":");
		strbuf_add(line, field->value.p, field->value.len);
	}
}

void record_end(struct strbuf *line)
{
	strbuf_addc(line, '}');
}

void record_format_issue(struct strbuf *line, const struct issue *issue, const char *tool,
			 bool fatal)
{
	record_begin(line, "issue");
	record_put_str(line, "severity", severity_names[issue->severity]);
	record_put_str(line, "kind", issue->kind);
	record_put_str(line, "message", issue->message);
	record_put_where(line, &issue->where);
	put_if_set(line, "block", issue->block);
	put_if_set(line, "metric", issue->metric);
	put_if_set(line, "csv_path", issue->csv_path);
	record_put_str(line, "tool", tool);
	if (fatal)
		record_put_bool(line, "fatal", true);
	record_end(line);
}

void record_format_object(struct strbuf *line, json_t *object, const struct where *where)
{
	const char *key;
	json_t *value;

	record_begin(line, json_string_value(json_object_get(object, "type")));
	record_put_where(line, where);
	json_object_foreach (object, key, value)
		if (strcmp(key, "type") != 0)
			record_put_json(line, key, value);
	record_end(line);
}

static int add_piece(const char *bytes, size_t len, void *sb)
{
	strbuf_add(sb, bytes, len);
	return 0;
}

void json_add_compact(struct strbuf *sb, const json_t *value)
{
	size_t flags = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
	size_t start = sb->len;

	if (!value || json_dump_callback(value, add_piece, sb, flags) < 0) {
		strbuf_truncate(sb, start);
		strbuf_adds(sb, "null");
	}
}

json_t *json_text(const char *text)
{
	struct strbuf valid = { 0 };

	if (!text)
		return json_null();
	utf_add_valid(&valid, span_of(text));
	json_t *string = mem_check(json_string(strbuf_str(&valid)));
	strbuf_release(&valid);
	return string;
}

json_t *json_figure(double value)
{
	if (!isfinite(value))
		return json_null();
	if (fabs(value) < 1e15 && value == floor(value))
		return json_integer((json_int_t)value);
	return json_real(value);
}
