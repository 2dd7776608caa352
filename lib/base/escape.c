#include "base/escape.h"

#include "base/utf.h"

void escape_xml(struct strbuf *sb, const char *text)
{
	for (struct span rest = span_of(text); rest.len;) {
		uint32_t code = utf_next(&rest);
		if (code == '&')
			strbuf_adds(sb, "&amp;");
		else if (code == '<')
			strbuf_adds(sb, "&lt;");
		else if (code == '>')
			strbuf_adds(sb, "&gt;");
		else if (code == '"')
			strbuf_adds(sb, "&quot;");
		else if (code == '\'' || code == '\t' || code == '\n' || code == '\r')
			strbuf_addf(sb, "&#%u;", (unsigned)code);
		else if (code < ' ' || code == 0xFFFE || code == 0xFFFF)
			utf_add(sb, UTF_REPLACEMENT); /* XML has no way to hold these */
		else
			utf_add(sb, code);
	}
}

static void add_json_escape(struct strbuf *sb, uint32_t code)
{
	static const char plain[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
	const char *found = code && code < 0x80 ? strchr(plain, (int)code) : NULL;

	if (found) {
		strbuf_addc(sb, '\\');
		strbuf_addc(sb, letters[found - plain]);
	} else if (!code || code == UTF_INVALID) {
		strbuf_adds(sb, "\\uFFFD"); /* jansson refuses \u0000 */
	} else if (code < 0x10000) {
		strbuf_addf(sb, "\\u%04X", (unsigned)code);
	} else {
		code -= 0x10000;
		strbuf_addf(sb, "\\u%04X\\u%04X", (unsigned)(0xD800 | code >> 10),
			    (unsigned)(0xDC00 | (code & 0x3FF)));
	}
}

static bool is_plain_json(char c)
{
	return (unsigned char)c >= ' ' && (unsigned char)c < 0x80 && c != '"' && c != '\\';
}

void escape_json(struct strbuf *sb, struct span text)
{
	strbuf_addc(sb, '"');
	while (text.len) {
		size_t plain = 0;
		while (plain < text.len && is_plain_json(text.p[plain]))
			plain++;
		strbuf_add(sb, text.p, plain);
		text = (struct span){ text.p + plain, text.len - plain };
		if (text.len)
			add_json_escape(sb, utf_next(&text));
	}
	strbuf_addc(sb, '"');
}

/* Text that already looks guarded is guarded too, so that taking one guard off is always right. */
static bool needs_guard(struct span text)
{
	size_t i = 0;

	while (i < text.len && (text.p[i] == '\'' || text.p[i] == ' '))
		i++;
	return i < text.len && text.p[i] && strchr("=+-@\t\r", text.p[i]);
}

void escape_csv(struct strbuf *sb, const char *text)
{
	struct span rest = span_of(text);
	bool quoted = strpbrk(text, ",;\"\t\r\n") || span_trim(rest).len != rest.len;

	if (quoted)
		strbuf_addc(sb, '"');
	if (needs_guard(rest))
		strbuf_addc(sb, '\'');
	while (rest.len) {
		size_t plain = 0;
		while (plain < rest.len && (unsigned char)rest.p[plain] < 0x80 &&
		       rest.p[plain] != '"')
			plain++;
		strbuf_add(sb, rest.p, plain);
		rest = (struct span){ rest.p + plain, rest.len - plain };
		if (rest.len && *rest.p == '"')
			strbuf_addc(sb, '"');
		if (rest.len)
			utf_add(sb, utf_next(&rest));
	}
	if (quoted)
		strbuf_addc(sb, '"');
}

struct span unescape_csv_guard(struct span cell)
{
	if (cell.len && cell.p[0] == '\'' && needs_guard(cell))
		return (struct span){ cell.p + 1, cell.len - 1 };
	return cell;
}
