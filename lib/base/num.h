/* Numbers as text. The programs never call setlocale(), so the decimal mark is always a point. */
#ifndef BASE_NUM_H
#define BASE_NUM_H

#include <stdint.h>

#include "base/str.h"

/* Appends the digits at *text to value, which may wrap around, and gives their number. */
static inline size_t num_take_digits(const char **text, const char *end, uint64_t *value)
{
	const char *start = *text;

	for (; *text < end && char_is_digit(**text); ++*text)
		*value = *value * 10 + (uint64_t)(**text - '0');
	return (size_t)(*text - start);
}

/* The whole span, in plain decimal notation with an optional exponent. Finite values only. */
bool num_parse(struct span text, double *value);
bool num_parse_int(struct span text, int64_t *value);

void num_add(struct strbuf *sb, double value);			    /* for programs: as "%.15g" */
void num_add_fixed(struct strbuf *sb, double value, size_t places); /* as "%.*f", up to 22 */
void num_add_int(struct strbuf *sb, int64_t value);
void num_add_hex(struct strbuf *sb, uint64_t value); /* as "0x%x" */
/* For people: about four significant digits and grouped thousands, as in 12,345 or 0.01234. */
void num_add_readable(struct strbuf *sb, double value);
/* The value that a reader of num_add()'s text gets. */
double num_rounded(double value);
/* a - b, less the digits that are only the rounding error of a and b, so that 0.3 - 0.1 is 0.2. */
double num_difference(double a, double b);

/* For qsort() on doubles, none of which is NaN. */
int num_compare(const void *left, const void *right);
/* Sorts such values, smallest first. */
void num_sort(double *values, size_t n);
/* A key for radix_sort() that orders them. Both zeros have the same. */
uint64_t num_sort_key(double value);

#endif
