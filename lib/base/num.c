#include "base/num.h"
#include "base/search.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/radix.h"

/* A double holds any integer of this many digits, and each of these powers, exactly. */
enum { EXACT_DIGITS = 15, EXACT_POWERS = 22 };
static const double powers_of_ten[EXACT_POWERS + 1] = {
	1e0,  1e1,  1e2,  1e3,	1e4,  1e5,  1e6,  1e7,	1e8,  1e9,  1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};
enum { UNWRAPPED_DIGITS = 19 }; /* in a uint64_t */

static bool take_minus(const char **p, const char *end)
{
	if (*p < end && (**p == '-' || **p == '+'))
		return *(*p)++ == '-';
	return false;
}

bool num_parse(struct span text, double *value)
{
	if (!text.len)
		return false;

	const char *p = text.p, *end = p + text.len;
	bool negative = take_minus(&p, end);
	uint64_t number = 0;
	size_t digits = num_take_digits(&p, end, &number), decimals = 0;

	if (p < end && *p == '.') {
		p++;
		decimals = num_take_digits(&p, end, &number);
	}
	if (!digits && !decimals)
		return false;
	if (p == end && digits + decimals <= UNWRAPPED_DIGITS && number < UINT64_C(1) << 53) {
		/* One division of two exact values rounds as strtod() does. */
		*value = (negative ? -(double)number : (double)number) / powers_of_ten[decimals];
		return true;
	}
	if (p < end && (*p == 'e' || *p == 'E')) {
		p++;
		take_minus(&p, end);
		if (!num_take_digits(&p, end, &number))
			return false;
	}
	if (p != end)
		return false;

	char *copy = mem_strndup(text.p, text.len);
	*value = strtod(copy, NULL);
	free(copy);
	return isfinite(*value);
}

bool num_parse_int(struct span text, int64_t *value)
{
	if (!text.len)
		return false;

	const char *p = text.p, *end = p + text.len;
	bool negative = take_minus(&p, end);
	uint64_t number = 0;

	while (end - p > 1 && *p == '0')
		p++;
	size_t digits = num_take_digits(&p, end, &number);
	if (!digits || digits > UNWRAPPED_DIGITS || p != end ||
	    number > (uint64_t)INT64_MAX + negative)
		return false;
	*value = negative && number ? -(int64_t)(number - 1) - 1 : (int64_t)number;
	return true;
}

/* Makes the text longer by characters that the caller writes, and gives their end. */
static inline char *extend(struct strbuf *sb, size_t len)
{
	if (len >= sb->cap - sb->len)
		strbuf_reserve(sb, len);
	sb->len += len;

	char *end = sb->p + sb->len;

	*end = 0;
	return end;
}

/* Writes them before p, and gives the first one's place. */
static inline char *spell_two_digits(char *p, size_t number)
{
	static const char pairs[] = "00010203040506070809101112131415161718192021222324"
				    "25262728293031323334353637383940414243444546474849"
				    "50515253545556575859606162636465666768697071727374"
				    "75767778798081828384858687888990919293949596979899";

	return memcpy(p - 2, pairs + 2 * number, 2);
}

static inline uint64_t add_sign(struct strbuf *sb, int64_t number) /* gives the magnitude */
{
	if (number >= 0)
		return (uint64_t)number;
	strbuf_addc(sb, '-');
	return 0 - (uint64_t)number;
}

static inline void add_magnitude(struct strbuf *sb, uint64_t number) /* of an int64_t */
{
	size_t digits = 1;

	for (uint64_t power = 10; power <= number; power *= 10)
		digits++;

	char *p = extend(sb, digits);

	for (; number >= 10; number /= 100)
		p = spell_two_digits(p, number % 100);
	if (digits % 2)
		p[-1] = (char)('0' + number);
}

void num_add_int(struct strbuf *sb, int64_t value)
{
	add_magnitude(sb, add_sign(sb, value));
}

/* All eight digits at once: each half of a byte gets a byte of its own, and becomes a character. */
static inline void spell_eight_hex(char *p, uint32_t number)
{
	const uint64_t ones = UINT64_C(0x0101010101010101);
	uint64_t x = number;

	x = (x >> 16 | x << 32) & UINT64_C(0x0000FFFF0000FFFF);
	x = (x >> 8 | x << 16) & UINT64_C(0x00FF00FF00FF00FF);
	x = (x >> 4 | x << 8) & ones * 0xF;
	x += ones * '0' + ((x + ones * 6) >> 4 & ones) * ('a' - '0' - 10);
	memcpy(p,
	       (uint8_t[]){ (uint8_t)x, (uint8_t)(x >> 8), (uint8_t)(x >> 16), (uint8_t)(x >> 24),
			    (uint8_t)(x >> 32), (uint8_t)(x >> 40), (uint8_t)(x >> 48),
			    (uint8_t)(x >> 56) },
	       8);
}

void num_add_hex(struct strbuf *sb, uint64_t value)
{
	size_t digits = 16;

	for (unsigned half = 8; half; half /= 2) {
		if (!(value >> (64 - 4 * half))) {
			value <<= 4 * half;
			digits -= half;
		}
	}

	char *p = extend(sb, 2 + 16) - 16;

	memcpy(p - 2, "0x", 2);
	spell_eight_hex(p, (uint32_t)(value >> 32));
	spell_eight_hex(p + 8, (uint32_t)value);
	sb->len -= 16 - digits;
	p[digits] = 0;
}

/* Without trailing zeros after the point. */
static void add_millionths(struct strbuf *sb, int64_t millionths)
{
	uint64_t magnitude = add_sign(sb, millionths);
	uint32_t fraction = (uint32_t)(magnitude % 1000000);

	add_magnitude(sb, magnitude / 1000000);
	if (!fraction)
		return;

	char *p = spell_two_digits(extend(sb, 7), fraction % 100);

	p = spell_two_digits(p, fraction / 100 % 100);
	spell_two_digits(p, fraction / 10000)[-1] = '.';
	while (sb->p[sb->len - 1] == '0')
		sb->p[--sb->len] = 0;
}

/* Is the value the nearest double to a decimal with six places that "%.15g" prints in full? Most
 * measurements are, and need no trip through printf(). */
static bool to_millionths(double value, int64_t *millionths)
{
	if (value != 0 && !(fabs(value) >= 1e-4 && fabs(value) < 1e9))
		return false;
	*millionths = (int64_t)(value * 1e6 + (value < 0 ? -0.5 : 0.5));
	return (double)*millionths / 1e6 == value;
}

/* A magnitude as digits / 10^places. */
struct decimal {
	uint64_t digits;
	size_t places;
};

/* Rounds to that many places as printf() does, or gives false. The one product below is itself
 * rounded, but never past a half, since a double holds each half of that size. So only a product
 * that ends in exactly a half leaves the direction in doubt. */
static bool to_places(double size, size_t places, struct decimal *decimal)
{
	double scaled = size * powers_of_ten[places];

	if (!(scaled <= powers_of_ten[EXACT_DIGITS]))
		return false;

	int64_t whole = (int64_t)scaled;
	double fraction = scaled - (double)whole;

	*decimal = (struct decimal){ (uint64_t)whole + (fraction > 0.5), places };
	return fraction != 0.5;
}

/* The same, to that many significant digits. */
static bool to_decimal(double size, int digits, struct decimal *decimal)
{
	int exponent;

	if (!(size >= 1e-7 && size < powers_of_ten[digits]))
		return false;
	(void)frexp(size, &exponent);

	/* A bit is worth about 0.3 digits. The guess is never too many. */
	int guess = digits - 2 - exponent * 3 / 10;
	size_t places = guess > 0 ? (size_t)guess : 0;

	while (places < EXACT_POWERS && size * powers_of_ten[places] < powers_of_ten[digits - 1])
		places++;
	return to_places(size, places, decimal);
}

static void add_decimal(struct strbuf *sb, struct decimal decimal, bool drops_zeros)
{
	char text[2 * EXACT_POWERS], *end = text + sizeof text, *p = end;

	memset(text, '0', sizeof text);
	for (; decimal.digits; decimal.digits /= 100)
		p = spell_two_digits(p, decimal.digits % 100);

	const char *point = end - decimal.places, *start = p + (p < end && *p == '0');

	start = start < point ? start : point - 1;
	while (drops_zeros && end > point && end[-1] == '0')
		end--;
	strbuf_add(sb, start, (size_t)(point - start));
	if (end == point)
		return;
	strbuf_addc(sb, '.');
	strbuf_add(sb, point, (size_t)(end - point));
}

void num_add(struct strbuf *sb, double value)
{
	double size = fabs(value);
	struct decimal decimal;
	int64_t millionths;

	if (to_millionths(value, &millionths)) {
		add_millionths(sb, millionths);
	} else if (size >= 1e-4 && size < 1e14 && to_decimal(size, EXACT_DIGITS, &decimal)) {
		if (value < 0)
			strbuf_addc(sb, '-');
		add_decimal(sb, decimal, true);
	} else {
		strbuf_addf(sb, "%.15g", value);
	}
}

void num_add_fixed(struct strbuf *sb, double value, size_t places)
{
	struct decimal decimal;

	if (!signbit(value) && to_places(value, places, &decimal))
		add_decimal(sb, decimal, false);
	else
		strbuf_addf(sb, "%.*f", (int)places, value);
}

static double round_to_digits(double value, int digits)
{
	struct decimal decimal;
	char text[40];

	if (to_decimal(fabs(value), digits, &decimal))
		return copysign((double)decimal.digits / powers_of_ten[decimal.places], value);
	snprintf(text, sizeof text, "%.*g", digits, value);
	return strtod(text, NULL);
}

double num_rounded(double value)
{
	int64_t millionths;

	return to_millionths(value, &millionths) ? value : round_to_digits(value, EXACT_DIGITS);
}

double num_difference(double a, double b)
{
	double difference = a - b, size = fmax(fabs(a), fabs(b));

	if (!isfinite(difference) || difference == 0)
		return difference;
	int lost = (int)(floor(log10(size)) - floor(log10(fabs(difference))));
	int digits = lost <= 0 ? EXACT_DIGITS : lost < EXACT_DIGITS ? EXACT_DIGITS - lost : 1;
	return round_to_digits(difference, digits);
}

void num_add_readable(struct strbuf *sb, double value)
{
	double size = fabs(value);
	char text[40];

	if (!(size >= 999.95 && size < 1e18)) {
		strbuf_addf(sb, "%.4g", value == 0 ? 0 : value);
		return;
	}
	int len = snprintf(text, sizeof text, "%.0f", size);
	if (value < 0)
		strbuf_addc(sb, '-');
	for (int i = 0; i < len; i++) {
		if (i && (len - i) % 3 == 0)
			strbuf_addc(sb, ',');
		strbuf_addc(sb, text[i]);
	}
}

int num_compare(const void *left, const void *right)
{
	return ORDER_OF(*(const double *)left, *(const double *)right);
}

uint64_t num_sort_key(double value)
{
	double size = fabs(value);
	int64_t bits;

	memcpy(&bits, &size, sizeof bits);
	return radix_key_of_signed(value < 0 ? -bits : bits);
}

static uint64_t key_of_item(const void *item)
{
	return num_sort_key(*(const double *)item);
}

void num_sort(double *values, size_t n)
{
	enum { MOST_FOR_INSERTION = 128 };

	if (n > MOST_FOR_INSERTION) {
		radix_sort(values, n, sizeof *values, key_of_item);
		return;
	}
	for (size_t i = 1; i < n; i++) {
		double value = values[i];
		size_t at = i;

		for (; at && values[at - 1] > value; at--)
			values[at] = values[at - 1];
		values[at] = value;
	}
}
