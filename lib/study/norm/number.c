#include "study/norm/number.h"

#include "base/mem.h"
#include "base/num.h"
#include "base/utf.h"
#include "study/norm/number_quick.h"

enum {
	MAX_WHOLE_DIGITS = 19,
	MAX_HEX_DIGITS = 15,
	MAX_EXPONENT = 400,
	GROUP_DIGITS = 3,
	INDIAN_GROUP_DIGITS = 2,
};

const uint64_t number_powers_of_ten[FIXED_POINT_DECIMALS + 1] = {
	1,
	10,
	100,
	1000,
	10000,
	100000,
	1000000,
	10000000,
	100000000,
	1000000000,
	10000000000,
	100000000000,
	1000000000000,
	10000000000000,
	100000000000000,
	1000000000000000,
	10000000000000000,
	100000000000000000,
	1000000000000000000,
};

/* Besides the point or the comma. */
static const char *const group_marks[] = {
	" ",
	"'",
	"\xC2\xA0",	    /* no-break space */
	"\xE2\x80\xAF",	    /* narrow no-break space */
	"\xE2\x80\x89",	    /* thin space */
	"\xE2\x80\x99",	    /* Swiss apostrophe */
	"\xD9\xAC",	    /* Arabic thousands separator */
	"\xA0",		    /* no-break space in Windows-1252 */
	"\x92",		    /* Swiss apostrophe in Windows-1252 */
	"\xC3\x82\xC2\xA0", /* no-break space, after Excel took UTF-8 for Windows-1252 */
};

static const char *const blank_words[] = {
	"", "-", "--", "n/a", "#n/a", "na", "nan", "null", "none"
};
static const char *const endless_words[] = { "inf", "infinity", "\xE2\x88\x9E" };

struct number_cursor {
	const char *p, *end;
};

static bool take_text(struct number_cursor *r, const char *text)
{
	size_t len = strlen(text);
	if ((size_t)(r->end - r->p) < len || memcmp(r->p, text, len) != 0)
		return false;
	r->p += len;
	return true;
}

static inline bool take_char(struct number_cursor *r, char c)
{
	if (r->p == r->end || *r->p != c)
		return false;
	r->p++;
	return true;
}

static const char *take_first_group_mark(struct number_cursor *r, char mark)
{
	if (take_char(r, number_other_mark(mark)))
		return mark == '.' ? "," : ".";
	for (size_t i = 0; i < COUNT_OF(group_marks); i++)
		if (take_text(r, group_marks[i]))
			return group_marks[i];
	return NULL;
}

/* The groups after a first one of *digits digits: all of three, or as in India of two and then a
 * last one of three. */
static bool take_groups(struct number_cursor *r, char mark, uint64_t *whole, size_t *digits)
{
	const char *group_mark = take_first_group_mark(r, mark);
	if (!group_mark)
		return false;

	size_t first = *digits;
	size_t size = num_take_digits(&r->p, r->end, whole);
	size_t inner = size;
	*digits += size;
	while (r->p < r->end && *r->p == *group_mark && take_text(r, group_mark)) {
		if (size != inner)
			return false;
		size = num_take_digits(&r->p, r->end, whole);
		*digits += size;
	}
	return size == GROUP_DIGITS && first <= inner &&
	       (inner == GROUP_DIGITS || inner == INDIAN_GROUP_DIGITS);
}

static inline size_t take_fraction(struct number_cursor *r, uint64_t *fraction)
{
	const char *start = r->p;
	uint64_t value = 0;
	size_t digits = num_take_digits(&r->p, r->end, &value);

	if (digits > FIXED_POINT_DECIMALS) {
		value = 0;
		digits = num_take_digits(&start, start + FIXED_POINT_DECIMALS, &value);
	}
	*fraction = value * number_powers_of_ten[FIXED_POINT_DECIMALS - digits];
	return digits;
}

static inline bool at_exponent(const struct number_cursor *r)
{
	return *r->p == 'E' || *r->p == 'e';
}

/* The digits of the mantissa, which begins at start, are placed anew. */
static enum number_kind take_exponent(struct number_cursor *r, const char *start,
				      size_t whole_digits, struct number *number)
{
	const char *end = r->p++;
	uint64_t steps = 0;
	bool down = !take_char(r, '+') && take_char(r, '-');
	size_t digits = num_take_digits(&r->p, r->end, &steps);

	if (!digits || digits > MAX_WHOLE_DIGITS || r->p != r->end || steps > MAX_EXPONENT)
		return NUMBER_MALFORMED;

	int exponent = down ? -(int)steps : (int)steps;
	int power = (int)whole_digits + exponent;
	number->amount = (struct fixed_point){ 0 };
	number->decimals -= exponent;
	for (const char *p = start; p < end; p++) {
		if (!char_is_digit(*p))
			continue;
		uint64_t digit = (uint64_t)(*p - '0');
		if (--power >= MAX_WHOLE_DIGITS && digit)
			return NUMBER_ENDLESS;
		if (power >= 0 && digit)
			number->amount.whole += digit * number_powers_of_ten[power];
		else if (power >= -FIXED_POINT_DECIMALS && digit)
			number->amount.fraction +=
				digit * number_powers_of_ten[FIXED_POINT_DECIMALS + power];
	}
	return NUMBER_OK;
}

/* A number without a sign. Whatever else it meets is malformed. */
static inline enum number_kind read_decimal(struct number_cursor r, char mark,
					    struct number *number)
{
	uint64_t whole = 0;
	uint64_t fraction = 0;
	size_t decimals = 0;
	const char *start = r.p;
	size_t digits = num_take_digits(&r.p, r.end, &whole);
	bool grouped = r.p < r.end && *r.p != mark && !at_exponent(&r);

	if (grouped && (!digits || *start == '0' || !take_groups(&r, mark, &whole, &digits)))
		return NUMBER_MALFORMED;
	if (take_char(&r, mark))
		decimals = take_fraction(&r, &fraction);
	if (!digits && !decimals)
		return NUMBER_MALFORMED;
	*number = (struct number){ { whole, fraction }, (int)decimals };
	if (r.p < r.end && (grouped || !at_exponent(&r)))
		return NUMBER_MALFORMED;
	if (digits > MAX_WHOLE_DIGITS)
		return NUMBER_ENDLESS;
	return r.p == r.end ? NUMBER_OK : take_exponent(&r, start, digits, number);
}

static enum number_kind read_hex(struct number_cursor r, struct number *number)
{
	*number = (struct number){ 0 };
	if (r.p == r.end)
		return NUMBER_MALFORMED;
	for (; r.p < r.end; r.p++) {
		int letter = *r.p | ' ';
		if (!char_is_digit(*r.p) && (letter < 'a' || letter > 'f'))
			return NUMBER_MALFORMED;
		if (number->amount.whole >> 4 * MAX_HEX_DIGITS)
			return NUMBER_MALFORMED;
		int digit = char_is_digit(*r.p) ? *r.p - '0' : letter - 'a' + 10;
		number->amount.whole = number->amount.whole << 4 | (uint64_t)digit;
	}
	return NUMBER_OK;
}

/* ASCII, Arabic-Indic and full-width digits count. */
static bool has_digit(struct span text)
{
	while (text.len) {
		uint32_t c = utf_next(&text);
		if (c - '0' < 10 || c - 0x660 < 10 || c - 0x6F0 < 10 || c - 0xFF10 < 10)
			return true;
	}
	return false;
}

static enum number_kind read_unusual(struct span text, char mark, struct number *number)
{
	if (span_is_any_nocase(text, blank_words, COUNT_OF(blank_words)))
		return NUMBER_BLANK;
	if (span_is_any_nocase(text, endless_words, COUNT_OF(endless_words)))
		return NUMBER_ENDLESS;
	if (text.p[0] == '#' || !has_digit(text)) /* # begins a spreadsheet's errors */
		return NUMBER_TEXT;

	struct number_cursor r = { text.p, text.p + text.len };
	if (take_text(&r, "0x"))
		return read_hex(r, number);
	if (take_char(&r, '+'))
		return read_decimal(r, mark, number);
	if (!take_char(&r, '-') && !take_text(&r, "\xE2\x88\x92"))
		return NUMBER_MALFORMED;

	enum number_kind kind = read_decimal(r, mark, number);
	bool zero = kind == NUMBER_OK && !number->amount.whole && !number->amount.fraction;
	return kind == NUMBER_OK && !zero ? NUMBER_NEGATIVE : kind;
}

static inline enum number_kind read_marked(struct span text, char mark, struct number *number)
{
	if (!text.len)
		return NUMBER_BLANK;
	enum number_kind kind =
		read_decimal((struct number_cursor){ text.p, text.p + text.len }, mark, number);
	return kind == NUMBER_MALFORMED ? read_unusual(text, mark, number) : kind;
}

enum number_kind number_read(struct span text, char mark, struct number *number)
{
	if (mark)
		return read_marked(text, mark, number);
	if (text.len && (memchr(text.p, '.', text.len) || memchr(text.p, ',', text.len)) &&
	    number_is_any(text))
		return NUMBER_NEEDS_MARK;
	return read_marked(text, '.', number);
}

bool number_reads_as(struct span text, char mark)
{
	struct number number;
	enum number_kind kind = read_marked(text, mark, &number);
	return kind == NUMBER_OK || kind == NUMBER_NEGATIVE || kind == NUMBER_ENDLESS;
}

bool number_is_any(struct span text)
{
	return number_reads_as(text, '.') || number_reads_as(text, ',');
}
