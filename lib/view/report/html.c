#include "view/report/html.h"

#include <assert.h>
#include <math.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/words.h"
#include "stream/record/write.h"

static bool markup_take(const char **markup, const char *conversion)
{
	if (!str_starts(*markup, conversion))
		return false;
	*markup += strlen(conversion);
	return true;
}

static void add_exact(struct strbuf *out, double value)
{
	if (isfinite(value))
		num_add(out, value);
}

void html_add(struct strbuf *out, const char *markup, ...)
{
	va_list args;

	va_start(args, markup);
	while (*markup) {
		size_t plain = strcspn(markup, "%");

		if (plain) {
			strbuf_add(out, markup, plain);
			markup += plain;
		} else if (markup_take(&markup, "%s")) {
			escape_xml(out, va_arg(args, const char *));
		} else if (markup_take(&markup, "%zu")) {
			num_add_readable(out, (double)va_arg(args, size_t));
		} else if (markup_take(&markup, "%u")) {
			num_add_int(out, va_arg(args, unsigned));
		} else if (markup_take(&markup, "%g")) {
			strbuf_adds(out, words_figure(va_arg(args, double)).text);
		} else if (markup_take(&markup, "%+g")) {
			strbuf_adds(out, words_signed(va_arg(args, double), WORDS_MINUS).text);
		} else if (markup_take(&markup, "%.15g")) {
			add_exact(out, va_arg(args, double));
		} else if (markup_take(&markup, "%.1f")) {
			add_exact(out, round(va_arg(args, double) * 10) / 10);
		} else {
			assert(str_starts(markup, "%%"));
			strbuf_addc(out, '%');
			markup += 2;
		}
	}
	va_end(args);
}

void html_add_json(struct strbuf *out, const json_t *value)
{
	struct strbuf json = { 0 };

	json_add_compact(&json, value);
	for (size_t i = 0; i < json.len; i++) {
		if (json.p[i] == '<')
			strbuf_adds(out, "\\u003c");
		else
			strbuf_addc(out, json.p[i]);
	}
	strbuf_release(&json);
}

void html_add_data_url(struct strbuf *out, const char *media_type, struct span bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	strbuf_addf(out, "data:%s;base64,", media_type);
	for (size_t at = 0; at < bytes.len; at += 3) {
		size_t count = bytes.len - at < 3 ? bytes.len - at : 3;
		char quad[4] = { '=', '=', '=', '=' };
		unsigned long bits = 0;

		for (size_t i = 0; i < 3; i++)
			bits = bits << 8 | (i < count ? (unsigned char)bytes.p[at + i] : 0);
		for (size_t i = 0; i <= count; i++)
			quad[i] = digits[bits >> (18 - 6 * i) & 63];
		strbuf_add(out, quad, sizeof quad);
	}
}

const char *html_add_until(struct strbuf *out, const char *template_text, const char *slot)
{
	const char *found = strstr(template_text, slot);

	assert(found);
	strbuf_add(out, template_text, (size_t)(found - template_text));
	return found + strlen(slot);
}
