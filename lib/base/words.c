#include "base/words.h"

#include <math.h>

#include "base/num.h"

#define NO_FIGURE "n/a"
#define LARGEST_IN_FULL 1e18

static PRINTF_LIKE(1, 2) struct words words_format(const char *fmt, ...)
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
	if (magnitude > LARGEST_IN_FULL)
		return words_format("%s%.3g%s", sign, magnitude, suffix);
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

struct words words_percent(double percent, const char *minus)
{
	double size = fabs(percent);

	/* A fall of 99.7% must not read as all of it. */
	if (size < 10 || (percent > -100 && percent < -99))
		return words_format("%s%.1f%%", sign_of(percent, minus), fmin(size, 99.9));
	return words_join(sign_of(percent, minus), round(size), "%");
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

struct words words_chance(double probability)
{
	if (!isfinite(probability))
		return words_format(NO_FIGURE);
	if (probability < 0.001)
		return words_format("<0.001");
	return words_format("%.3f", fmin(probability, 1));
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
