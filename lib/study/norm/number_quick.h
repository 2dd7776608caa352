/* The commonest numbers, eight bytes at a time. Their lengths vary from row to row, so a loop over
 * the digits would spend its time on wrongly predicted branches. */
#ifndef STUDY_NORM_NUMBER_QUICK_H
#define STUDY_NORM_NUMBER_QUICK_H

#include "base/cursor.h"
#include "study/norm/number.h"

enum { NUMBER_QUICK_SLACK = 16 };

extern const uint64_t number_powers_of_ten[FIXED_POINT_DECIMALS + 1];

/* Reads up to eight digits, and gives how many. */
static inline size_t number_quick_digits(const char *text, uint64_t *value)
{
	const uint64_t each_byte = UINT64_C(0x0101010101010101);
	uint64_t word = load_u64((const uint8_t *)text) ^ '0' * each_byte;
	uint64_t others = (word | (word + (0x80 - 10) * each_byte)) & 0x80 * each_byte;
	size_t count = others ? (size_t)__builtin_ctzll(others) / 8 : 8;

	/* Move the digits to the top, then join neighbours into pairs, fours and eights. */
	word = word << (32 - 4 * count) << (32 - 4 * count);
	word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
	word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
	*value = (word * 10000 + (word >> 32)) & UINT32_MAX;
	return count;
}

/* Forms like 1234, 1,234 and 1,234.5678. If it gives true, number_read() would give NUMBER_OK and
 * the same. It looks at NUMBER_QUICK_SLACK bytes after the text. */
static inline bool number_read_quick(struct span text, char mark, struct number *number)
{
	const char *end = text.p + text.len;
	uint64_t whole;
	uint64_t more;
	uint64_t fraction = 0;
	size_t decimals = 0;

	if (!text.len || text.len > FIXED_POINT_DECIMALS)
		return false;
	const char *p = text.p + number_quick_digits(text.p, &whole);
	if (p == text.p)
		return false;
	bool can_group = (p - text.p <= 3) & (*text.p != '0') & (mark != 0);
	for (; (p < end) & (*p == number_other_mark(mark)); p += strlen(",000")) {
		if (!can_group || number_quick_digits(p + 1, &more) != 3)
			return false;
		whole = whole * 1000 + more;
	}
	if (p < end && *p == mark && mark) {
		decimals = number_quick_digits(++p, &fraction);
		if (decimals == 8) {
			size_t count = number_quick_digits(p + 8, &more);
			fraction = fraction * number_powers_of_ten[count] + more;
			decimals += count;
		}
		p += decimals;
	}
	number->amount.whole = whole;
	number->amount.fraction = fraction * number_powers_of_ten[FIXED_POINT_DECIMALS - decimals];
	number->decimals = (int)decimals;
	return p == end;
}

#endif
