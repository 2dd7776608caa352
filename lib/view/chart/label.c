#include "view/chart/label.h"

#include <math.h>

#include "base/mem.h"
#include "base/utf.h"

#define LINE_HEIGHT 1.35
#define BOLD_WIDENING 1.16
#define MONOSPACE_EM 0.61

/* In hundredths of the font size, from space to tilde: the widest of Inter, DejaVu Sans and Arial.
 */
static const unsigned char ascii_widths[] = {
	32, 41, 46, 84, 64, 96, 78, 28, 40, 40, 50, 84, 32, 47,	 32, 36, 64, 64, 64,
	64, 65, 64, 64, 64, 64, 64, 34, 34, 84, 84, 84, 56, 102, 69, 69, 73, 78, 67,
	62, 78, 76, 30, 55, 67, 57, 89, 76, 79, 67, 79, 73, 67,	 65, 75, 69, 99, 69,
	67, 69, 40, 36, 40, 84, 56, 50, 62, 64, 56, 64, 62, 37,	 64, 64, 28, 28, 58,
	28, 98, 64, 62, 64, 64, 42, 53, 40, 64, 60, 82, 60, 60,	 55, 64, 34, 64, 84,
};

/* Control characters, and those that break a line or turn the direction of the text. */
static bool char_is_blank(uint32_t c)
{
	return c <= ' ' || (c >= 0x7f && c <= 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

/* Private use and non-characters: XML refuses some, and gnuplot draws the rest as huge boxes. */
static bool char_has_no_glyph(uint32_t c)
{
	return (c >= 0xe000 && c <= 0xf8ff) || (c >= 0xfdd0 && c <= 0xfdef) ||
	       (c & 0xfffe) == 0xfffe || c >= 0x40000;
}

char *label_clean(const char *text, size_t max_chars)
{
	struct strbuf out = { 0 };
	size_t chars = 0;
	bool after_blank = false;

	for (struct span rest = span_of(text); rest.len;) {
		uint32_t c = utf_next(&rest);

		if (char_is_blank(c)) {
			after_blank = chars > 0;
			continue;
		}
		chars += after_blank ? 2 : 1;
		if (chars > max_chars) {
			strbuf_adds(&out, "…");
			break;
		}
		if (after_blank)
			strbuf_addc(&out, ' ');
		utf_add(&out, char_has_no_glyph(c) ? UTF_REPLACEMENT : c);
		after_blank = false;
	}
	return strbuf_detach(&out);
}

static double char_ems(uint32_t c)
{
	if (c >= ' ' && c <= '~')
		return ascii_widths[c - ' '] / 100.0;
	if (c >= 0x1f000 && c < 0x20000)
		return 1.3; /* emoji */
	if (!utf_char_width(c))
		return 0;
	return c < 0x530 ? 0.8 : 1.05; /* Latin, Greek and Cyrillic, then all the rest */
}

static bool font_is_monospace(const struct font *font)
{
	return strstr(font->family, "ono") || strstr(font->family, "Courier") ||
	       strstr(font->family, "Consolas");
}

static double span_width(struct span text, const struct font *font)
{
	double least = font_is_monospace(font) ? MONOSPACE_EM : 0;
	double ems = 0;

	while (text.len)
		ems += fmax(least, char_ems(utf_next(&text)));
	return ems * font->size * (font->bold ? BOLD_WIDENING : 1);
}

double label_width(const char *text, const struct font *font)
{
	return span_width(span_of(text), font);
}

double label_widest(const struct strlist *lines, const struct font *font)
{
	double widest = 0;

	for (size_t i = 0; i < lines->n; i++)
		widest = fmax(widest, label_width(lines->v[i], font));
	return widest;
}

double label_line_height(const struct font *font)
{
	return font->size * LINE_HEIGHT;
}

/* How many bytes of text fit; at least one character. */
static size_t prefix_fitting(const char *text, const struct font *font, double width)
{
	struct span rest = span_of(text);

	while (rest.len) {
		const char *start = rest.p;

		utf_next(&rest);
		width -= span_width((struct span){ start, (size_t)(rest.p - start) }, font);
		if (width < -1e-6 && start > text)
			return (size_t)(start - text);
	}
	return strlen(text);
}

bool label_wrap(const char *text, const struct font *font, double width, struct strlist *lines)
{
	bool words_whole = true;

	while (*text) {
		size_t fitting = prefix_fitting(text, font, width);
		size_t len = fitting;

		while (len && text[len] && text[len] != ' ')
			len--;
		if (!len) {
			len = fitting;
			words_whole = false;
		}
		strlist_take(lines, mem_strndup(text, len));
		text += len + (text[len] == ' ');
	}
	return words_whole;
}
