#include "base/utf.h"

#include "base/cursor.h"
#include "base/mem.h"

static bool is_surrogate(uint32_t code)
{
	return code >= 0xD800 && code <= 0xDFFF;
}

uint32_t utf_next(struct span *text)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *p = (const unsigned char *)text->p;
	size_t len = 1;
	uint32_t code = p[0];

	if (code >= 0x80) {
		len = code >= 0xF0 ? 4 : code >= 0xE0 ? 3 : 2;
		bool valid = code >= 0xC2 && code <= 0xF4 && len <= text->len;
		code &= 0x7Fu >> len;
		for (size_t i = 1; valid && i < len; i++) {
			valid = (p[i] & 0xC0) == 0x80;
			code = code << 6 | (p[i] & 0x3Fu);
		}
		if (!valid || code < smallest[len] || code > 0x10FFFF || is_surrogate(code)) {
			code = UTF_INVALID;
			len = 1;
		}
	}
	text->p += len;
	text->len -= len;
	return code;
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
	static const unsigned char lead[] = { 0, 0, 0xC0, 0xE0, 0xF0 };
	unsigned char bytes[4];

	if (code > 0x10FFFF || is_surrogate(code))
		code = UTF_REPLACEMENT;
	size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
	for (size_t i = len - 1; i > 0; i--, code >>= 6)
		bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
	bytes[0] = (unsigned char)(lead[len] | code);
	strbuf_add(sb, bytes, len);
}

void utf_add_valid(struct strbuf *sb, struct span text)
{
	while (text.len)
		utf_add(sb, utf_next(&text));
}

void utf_add_printable(struct strbuf *sb, struct span text)
{
	while (text.len) {
		uint32_t code = utf_next(&text);
		bool control = code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0x2028 ||
			       code == 0x2029;
		utf_add(sb, control ? ' ' : code);
	}
}

/* Adds the ASCII characters that UTF-16LE text starts with, and returns their size in it. */
static size_t add_wide_ascii(struct strbuf *sb, const uint8_t *p, size_t len)
{
	size_t count = 0;

	strbuf_reserve(sb, len / 2);
	char *out = sb->p + sb->len;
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

void utf_add_cp1252(struct strbuf *sb, struct span text)
{
	/* Bytes 0x80 to 0x9F; all others are their own code points. */
	static const uint16_t special[32] = {
		0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
		0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
		0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
		0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
	};

	for (size_t i = 0; i < text.len; i++) {
		unsigned char byte = (unsigned char)text.p[i];
		utf_add(sb, byte >= 0x80 && byte < 0xA0 ? special[byte - 0x80] : byte);
	}
}

uint32_t utf_fold(uint32_t code)
{
	/* Capitals from first to last, step apart, lie shift below their small letters. */
	static const struct {
		uint32_t first, last, step;
		int32_t shift;
	} capitals[] = {
		{ 'A', 'Z', 1, 32 },	  { 0xC0, 0xD6, 1, 32 },     { 0xD8, 0xDE, 1, 32 },
		{ 0x100, 0x12E, 2, 1 },	  { 0x132, 0x136, 2, 1 },    { 0x139, 0x147, 2, 1 },
		{ 0x14A, 0x176, 2, 1 },	  { 0x178, 0x178, 1, -121 }, { 0x179, 0x17D, 2, 1 },
		{ 0x1CD, 0x1DB, 2, 1 },	  { 0x1DE, 0x1EE, 2, 1 },    { 0x1F8, 0x21E, 2, 1 },
		{ 0x386, 0x386, 1, 38 },  { 0x388, 0x38A, 1, 37 },   { 0x38C, 0x38C, 1, 64 },
		{ 0x38E, 0x38F, 1, 63 },  { 0x391, 0x3AB, 1, 32 },   { 0x3C2, 0x3C2, 1, 1 },
		{ 0x400, 0x40F, 1, 80 },  { 0x410, 0x42F, 1, 32 },   { 0x460, 0x480, 2, 1 },
		{ 0x48A, 0x4BE, 2, 1 },	  { 0x4D0, 0x52E, 2, 1 },    { 0x531, 0x556, 1, 48 },
		{ 0x1E00, 0x1E94, 2, 1 }, { 0x1EA0, 0x1EFE, 2, 1 },  { 0xFF21, 0xFF3A, 1, 32 },
	};

	for (size_t i = 0; i < COUNT_OF(capitals) && code >= capitals[i].first; i++)
		if (code <= capitals[i].last && (code - capitals[i].first) % capitals[i].step == 0)
			return (uint32_t)((int32_t)code + capitals[i].shift);
	return code;
}

size_t utf_char_width(uint32_t code)
{
	static const struct {
		uint32_t first, last;
		size_t width;
	} ranges[] = {
		{ 0x300, 0x36F, 0 },   { 0x1100, 0x115F, 2 },	{ 0x200B, 0x200F, 0 },
		{ 0x2E80, 0xA4CF, 2 }, { 0xAC00, 0xD7A3, 2 },	{ 0xF900, 0xFAFF, 2 },
		{ 0xFE00, 0xFE0F, 0 }, { 0xFE30, 0xFE6F, 2 },	{ 0xFF00, 0xFF60, 2 },
		{ 0xFFE0, 0xFFE6, 2 }, { 0x1F300, 0x1FAFF, 2 }, { 0x20000, 0x3FFFD, 2 },
	};

	for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
		if (code <= ranges[i].last)
			return ranges[i].width;
	return 1;
}

size_t utf_width(struct span text)
{
	size_t width = 0;

	while (text.len)
		width += utf_char_width(utf_next(&text));
	return width;
}
