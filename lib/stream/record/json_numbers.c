#include "stream/record/json_numbers.h"

#include <stdlib.h>

#include "base/num.h"

enum { EXACT_DIGITS = 15 };

/* Moves past the next number of valid JSON, and copies what comes before it, unless out is NULL.
 * False at the end, once the rest is copied. */
static bool next_number(struct span *rest, struct strbuf *out, struct span *number)
{
	const char *p = rest->p, *end = p + rest->len;

	for (bool quoted = false; p < end && (quoted || (*p != '-' && !char_is_digit(*p))); p++) {
		quoted ^= *p == '"';
		p += *p == '\\' && p + 1 < end;
	}
	if (out)
		strbuf_add(out, rest->p, (size_t)(p - rest->p));
	number->p = p;
	while (p < end && *p && strchr("0123456789+-.eE", *p))
		p++;
	number->len = (size_t)(p - number->p);
	*rest = (struct span){ p, (size_t)(end - p) };
	return number->len > 0;
}

static bool has_long_number(struct span text)
{
	struct span number;

	while (next_number(&text, NULL, &number))
		if (number.len > EXACT_DIGITS)
			return true;
	return false;
}

static json_t *load_and_release(struct strbuf *text, json_error_t *error)
{
	json_t *value = json_loadb(strbuf_str(text), text->len, JSON_DECODE_ANY, error);

	strbuf_release(text);
	return value;
}

/* Errors come from the text as it was given, so that their columns are right. */
static bool is_json(struct span text, json_error_t *error)
{
	json_t *value =
		json_loadb(text.p, text.len, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, error);
	bool valid = value != NULL;

	json_decref(value);
	return valid;
}

static bool is_too_large(struct span number)
{
	json_t *value = json_loadb(number.p, number.len, JSON_DECODE_ANY, NULL);
	bool refused = value == NULL;

	json_decref(value);
	return refused;
}

json_t *json_load_wide(struct span text, json_error_t *error)
{
	json_t *value = json_loadb(text.p, text.len, JSON_DECODE_ANY, error);
	struct strbuf widened = { 0 };
	struct span number;

	if (value || !is_json(text, error))
		return value;
	while (next_number(&text, &widened, &number)) {
		strbuf_add(&widened, number.p, number.len);
		strbuf_adds(&widened, is_too_large(number) ? ".0" : "");
	}
	return load_and_release(&widened, error);
}

json_t *json_load_numbers_aside(struct span text, struct json_numbers *aside, json_error_t *error)
{
	struct strbuf indexed = { 0 };
	struct span number;

	if (!has_long_number(text))
		return json_loadb(text.p, text.len, JSON_DECODE_ANY, error);
	if (!is_json(text, error))
		return NULL;
	while (next_number(&text, &indexed, &number)) {
		num_add_int(&indexed, (int64_t)aside->all.n);
		*VEC_PUSH(aside->all) = number;
	}
	return load_and_release(&indexed, error);
}

void json_numbers_restore(const struct json_numbers *aside, struct strbuf *written)
{
	struct strbuf mended = { 0 };
	struct span rest = strbuf_span(written), number;

	if (!aside->all.n)
		return;
	while (next_number(&rest, &mended, &number)) {
		number = aside->all.v[strtoul(number.p, NULL, 10)];
		strbuf_add(&mended, number.p, number.len);
	}
	strbuf_release(written);
	*written = mended;
}
