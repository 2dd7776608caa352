#include "base/utf.h"

#include <utf8proc.h>

#include "base/cursor.h"
#include "base/os.h"

enum { SMALL_SIGMA = 0x3C3, FINAL_SIGMA = 0x3C2 };

/* Here and in utf_add(), ASCII bypasses utf8proc, which saves 1 to 2% of the instructions that
 * printing events or stacks takes. */
uint32_t utf_next(struct span *text)
{
	const uint8_t *p = (const uint8_t *)text->p;
	utf8proc_int32_t code;

	if (*p < 0x80) {
		*text = (struct span){ text->p + 1, text->len - 1 };
		return *p;
	}
	utf8proc_ssize_t len = utf8proc_iterate(p, (utf8proc_ssize_t)text->len, &code);
	size_t taken = len > 0 ? (size_t)len : 1;
	*text = (struct span){ text->p + taken, text->len - taken };
	return len > 0 ? (uint32_t)code : UTF_INVALID;
}

bool utf_is_valid(struct span text)
{
	while (text.len)
		if (utf_next(&text) == UTF_INVALID)
			return false;
	return true;
}

void utf_add(struct strbuf *sb, uint32_t code)
{
	uint8_t bytes[4];

	if (code < 0x80) {
		strbuf_addc(sb, (char)code);
		return;
	}
	if (!utf8proc_codepoint_valid((utf8proc_int32_t)code))
		code = UTF_REPLACEMENT;
	strbuf_add(sb, bytes, (size_t)utf8proc_encode_char((utf8proc_int32_t)code, bytes));
}

void utf_add_valid(struct strbuf *sb, struct span text)
{
	while (text.len)
		utf_add(sb, utf_next(&text));
}

bool utf_is_control(uint32_t code)
{
	return code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029;
}

/* Unicode's property Bidi_Control. */
bool utf_is_directional(uint32_t code)
{
	return code == 0x61C || code == 0x200E || code == 0x200F ||
	       (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

void utf_add_spelled(struct strbuf *sb, uint32_t code)
{
	strbuf_addf(sb, "<U+%04X>", (unsigned)code);
}

void utf_add_printable(struct strbuf *sb, struct span text)
{
	while (text.len) {
		uint32_t code = utf_next(&text);
		if (utf_is_control(code))
			strbuf_addc(sb, ' ');
		else if (code < 0x80)
			strbuf_addc(sb, (char)code);
		else if (utf_is_directional(code))
			utf_add_spelled(sb, code);
		else
			utf_add(sb, utf_stands_for_byte(code) ? UTF_REPLACEMENT : code);
	}
}

/* Adds the ASCII characters that UTF-16LE text starts with, and returns their size in it. */
static size_t add_wide_ascii(struct strbuf *sb, const uint8_t *p, size_t len)
{
	size_t count = 0;

	strbuf_reserve(sb, len / 2);
	char *out = sb->p + sb->len;
	for (; count + 4 <= len / 2; count += 4) {
		uint64_t four = load_u64(p + 2 * count);

		if (four & UINT64_C(0xFF80FF80FF80FF80))
			break;
		four |= four >> 8;
		out[count] = (char)four;
		out[count + 1] = (char)(four >> 8);
		out[count + 2] = (char)(four >> 32);
		out[count + 3] = (char)(four >> 40);
	}
	for (; count < len / 2 && load_u16(p + 2 * count) < 0x80; count++)
		out[count] = (char)p[2 * count];
	out[count] = 0;
	sb->len += count;
	return 2 * count;
}

void utf_add_utf16le(struct strbuf *sb, const void *bytes, size_t len)
{
	const uint8_t *p = bytes;

	for (size_t i = add_wide_ascii(sb, p, len); i + 1 < len;) {
		uint32_t code = load_u16(p + i);

		i += 2;
		if ((code & 0xFC00) == 0xD800 && i + 1 < len && (p[i + 1] & 0xFC) == 0xDC) {
			code = 0x10000 + ((code & 0x3FF) << 10 | (load_u16(p + i) & 0x3FFu));
			i += 2;
		}
		utf_add(sb, code);
		i += add_wide_ascii(sb, p + i, len - i);
	}
	if (len % 2)
		utf_add(sb, UTF_REPLACEMENT);
}

/* Callers often have a few bytes only, and starting the system's converter costs far more than
 * converting those. So it is asked once about each byte. */
void utf_add_cp1252(struct strbuf *sb, struct span text)
{
	static _Atomic uint32_t known[UINT8_MAX + 1];

	for (size_t i = 0; i < text.len; i++) {
		uint8_t byte = (uint8_t)text.p[i];
		size_t start = sb->len;

		if (byte < 0x80) {
			strbuf_addc(sb, text.p[i]);
		} else if (known[byte]) {
			utf_add(sb, known[byte]);
		} else {
			os_add_as_utf8(sb, (struct span){ text.p + i, 1 }, OS_WINDOWS_1252);
			known[byte] = utf_next(&(struct span){ sb->p + start, sb->len - start });
		}
	}
}

void utf_add_utf8_or_cp1252(struct strbuf *sb, struct span text)
{
	if (utf_is_valid(text))
		strbuf_add(sb, text.p, text.len);
	else
		utf_add_cp1252(sb, text);
}

uint32_t utf_fold(uint32_t code)
{
	utf8proc_int32_t small = utf8proc_tolower((utf8proc_int32_t)code);

	if (code == FINAL_SIGMA)
		return SMALL_SIGMA;
	return (uint32_t)utf8proc_toupper(small) == code ? (uint32_t)small : code;
}

size_t utf_char_width(uint32_t code)
{
	return (size_t)utf8proc_charwidth((utf8proc_int32_t)code);
}

size_t utf_width(struct span text)
{
	size_t width = 0;

	while (text.len)
		width += utf_char_width(utf_next(&text));
	return width;
}
