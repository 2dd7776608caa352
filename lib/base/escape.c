#include "base/escape.h"

#include <stdlib.h>

#include "base/cursor.h"
#include "base/mem.h"
#include "base/utf.h"

enum { SPELLING_BYTES = sizeof "<U+202E>" - 1 };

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
		else if (code >= 0x7F && (utf_is_control(code) || utf_is_directional(code)))
			strbuf_addf(sb, "&lt;U+%04X&gt;", (unsigned)code);
		else
			utf_add(sb, utf_stands_for_byte(code) ? UTF_REPLACEMENT : code);
	}
}

static void add_json_escape(struct strbuf *sb, uint32_t code)
{
	static const char plain[] = "\"\b\f\n\r\t", letters[] = "\"bfnrt";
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

/* The same for eight bytes. A byte's top bit is set by a borrow, or because it is not ASCII. */
static bool are_plain_json(const char *text)
{
	const uint64_t ones = UINT64_C(0x0101010101010101), word = load_u64((const uint8_t *)text);

	return !((word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
		  ((word ^ ones * '\\') - ones)) &
		 ones << 7);
}

static size_t count_plain_json(struct span text)
{
	size_t plain = 0;

	while (plain + 8 <= text.len && are_plain_json(text.p + plain))
		plain += 8;
	if (plain && plain + 8 > text.len && are_plain_json(text.p + text.len - 8))
		return text.len;
	while (plain < text.len && is_plain_json(text.p[plain]))
		plain++;
	return plain;
}

void escape_json(struct strbuf *sb, struct span text)
{
	strbuf_addc(sb, '"');
	while (text.len) {
		size_t plain = count_plain_json(text);

		strbuf_add(sb, text.p, plain);
		text = (struct span){ text.p + plain, text.len - plain };
		if (text.len && text.p[0] == '\\') {
			strbuf_adds(sb, "\\\\");
			text = (struct span){ text.p + 1, text.len - 1 };
		} else if (text.len) {
			add_json_escape(sb, utf_next(&text));
		}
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

/* A quoted cell can hold tabs and line feeds. */
static bool is_spelled_in_csv(uint32_t code)
{
	return code != '\t' && code != '\n' && (utf_is_control(code) || utf_is_directional(code));
}

/* The character whose spelling starts the NUL-terminated text, or 0. The < of text that already
 * looks like a spelling is spelled too, so that reading one back is always right. */
static uint32_t spelled_at(const char *text)
{
	if (text[0] != '<' || !str_starts(text, "<U+") ||
	    strspn(text + 3, "0123456789ABCDEF") != 4 || text[7] != '>')
		return 0;

	uint32_t code = (uint32_t)strtoul(text + 3, NULL, 16);
	return code == '<' || is_spelled_in_csv(code) ? code : 0;
}

static bool is_plain_csv(char c)
{
	return (unsigned char)c >= ' ' && (unsigned char)c < 0x7F && c != '"' && c != '<';
}

/* The same for eight bytes, as in are_plain_json(). Adding 1 sets the top bit of 0x7F. */
static bool are_plain_csv(const char *text)
{
	const uint64_t ones = UINT64_C(0x0101010101010101), word = load_u64((const uint8_t *)text);

	return !((word | (word + ones) | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
		  ((word ^ ones * '<') - ones)) &
		 ones << 7);
}

void escape_csv(struct strbuf *sb, const char *text)
{
	struct span rest = span_of(text);
	bool quoted = strpbrk(text, ",;\"\t\r\n") || span_trim(rest).len != rest.len;

	if (quoted)
		strbuf_addc(sb, '"');
	/* A carriage return is spelled, so it starts no formula. */
	if (needs_guard(rest) && needs_guard((struct span){ text, strcspn(text, "\r") }))
		strbuf_addc(sb, '\'');
	while (rest.len) {
		size_t plain = 0;
		while (plain + 8 <= rest.len && are_plain_csv(rest.p + plain))
			plain += 8;
		while (plain < rest.len && is_plain_csv(rest.p[plain]))
			plain++;
		strbuf_add(sb, rest.p, plain);
		rest = (struct span){ rest.p + plain, rest.len - plain };
		if (!rest.len)
			break;
		bool looks_spelled = spelled_at(rest.p);
		uint32_t code = utf_next(&rest);
		if (code == '"')
			strbuf_adds(sb, "\"\"");
		else if (looks_spelled || is_spelled_in_csv(code))
			utf_add_spelled(sb, code);
		else
			utf_add(sb, code);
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

void unescape_csv_spelling(struct strbuf *sb, size_t start)
{
	if (!strstr(strbuf_str(sb) + start, "<U+"))
		return;

	size_t len = sb->len - start;
	char *text = mem_strndup(sb->p + start, len);
	strbuf_truncate(sb, start);
	for (size_t i = 0; i < len;) {
		uint32_t code = spelled_at(text + i);
		if (code)
			utf_add(sb, code);
		else
			strbuf_addc(sb, text[i]);
		i += code ? SPELLING_BYTES : 1;
	}
	free(text);
}
