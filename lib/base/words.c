#include "base/words.h"

#include <math.h>

#include "base/num.h"
#include "base/utf.h"

#define NO_FIGURE "n/a"
#define CUT "..."

struct words words_format(const char *fmt, ...)
{
	struct words words;
	va_list args;

	va_start(args, fmt);
	vsnprintf(words.text, sizeof words.text, fmt, args);
	va_end(args);
	return words;
}

static struct words words_join(const char *sign, double magnitude, const char *suffix)
{
	struct strbuf digits = { 0 };

	if (!isfinite(magnitude))
		return words_format(NO_FIGURE);
	num_add_readable(&digits, magnitude);
	struct words words = words_format("%s%s%s", sign, strbuf_str(&digits), suffix);

	strbuf_release(&digits);
	return words;
}

static const char *sign_of(double value, const char *minus)
{
	if (value == 0)
		return "";
	return value < 0 ? minus : "+";
}

struct words words_figure(double value)
{
	return words_join(value < 0 ? WORDS_MINUS : "", fabs(value), "");
}

struct words words_signed(double value, const char *minus)
{
	return words_join(sign_of(value, minus), fabs(value), "");
}

static struct words percent_format(double percent, const char *minus, double tenths_below)
{
	double size = fabs(percent);
	const char *sign = sign_of(percent, minus);

	if (size > 0 && size < 0.05)
		return words_format("%s%.1g%%", sign, size);
	/* A fall of 99.97% must not read as all of it. */
	if (percent < 0 && size != 100 && fabs(size - 100) < 1)
		return words_format("%s%.1f%%", sign,
				    size < 100 ? fmin(size, 99.9) : fmax(size, 100.1));
	if (size < tenths_below)
		return words_format("%s%.1f%%", sign, size);
	return words_join(sign, round(size), "%");
}

struct words words_percent(double percent, const char *minus)
{
	return percent_format(percent, minus, 10);
}

struct words words_percent_fine(double percent)
{
	return percent_format(percent, WORDS_HYPHEN, 999.95);
}

struct words words_share(double fraction)
{
	double percent = 100 * fraction;

	if (percent > 0 && percent < 1)
		return words_format("<1%%");
	if (percent > 99 && percent < 100 - 1e-9)
		return words_format(">99%%");
	return words_join("", round(percent), "%");
}

struct words words_chance(double probability, double limit)
{
	if (!isfinite(probability))
		return words_format(NO_FIGURE);
	if (probability < 0.001)
		return words_format("<0.001");
	return words_format("%.3f", probability > limit ? fmax(fmin(probability, 1), limit + 0.001)
							: probability);
}

static void skip_cells(struct span *text, size_t cells)
{
	for (size_t width = 0; text->len && width < cells;)
		width += utf_char_width(utf_next(text));
}

void words_add_shortened(struct strbuf *out, const char *name, size_t head, size_t tail)
{
	struct span rest = span_of(name);

	if (utf_width(rest) > head + strlen(CUT) + tail) {
		skip_cells(&rest, head);
		utf_add_printable(out, (struct span){ name, (size_t)(rest.p - name) });
		strbuf_adds(out, CUT);
		skip_cells(&rest, utf_width(rest) - tail);
	}
	utf_add_printable(out, rest);
}

const char *words_file_name(const char *entity)
{
	const char *last = strrchr(entity, '\\');

	return last && last[1] ? last + 1 : entity;
}

const char *words_without_heading(const char *text, const char *heading)
{
	if (str_starts_nocase(text, heading) && str_starts(text + strlen(heading), ": "))
		return text + strlen(heading) + strlen(": ");
	return text;
}
