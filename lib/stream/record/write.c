#include "stream/record/write.h"

#include <math.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"

void record_begin(struct strbuf *line, const char *type)
{
	strbuf_truncate(line, 0);
	strbuf_adds(line, "{\"type\":");
	escape_json(line, span_of(type));
}

void record_begin_copy(struct strbuf *line, const struct record *rec, const char *const *without)
{
	strbuf_truncate(line, 0);
	for (size_t i = 0; i < rec->fields.n; i++) {
		const struct record_field *field = &rec->fields.v[i];
		const char *const *name = without;

		while (*name && !span_is(field->key, *name))
			name++;
		/* From the brace or comma before the key's quote. */
		const char *start = field->key.p - 2;
		if (!*name)
			strbuf_add(line, start,
				   (size_t)(field->value.p - start) + field->value.len);
	}
}

void record_put_key(struct strbuf *line, const char *key)
{
	strbuf_addc(line, ',');
	escape_json(line, span_of(key));
	strbuf_addc(line, ':');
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

void record_put_where(struct strbuf *line, const struct where *where)
{
	if (where->trace_type)
		record_put_str(line, "trace_type", where->trace_type);
	if (where->scenario)
		record_put_str(line, "scenario", where->scenario);
	if (where->run)
		record_put_str(line, "run", where->run);
}

void record_end(struct strbuf *line)
{
	strbuf_addc(line, '}');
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
