/* The three compression formats of [MS-XCA].
 *
 * Each function fills out until it holds size bytes, and returns how many it could produce: fewer
 * means that the input ended or is damaged. For speed, they may read EXPAND_SLACK bytes past the
 * end of the input and write as many past the end of out, so both need that room. */
#ifndef FORMAT_ETL_EXPAND_H
#define FORMAT_ETL_EXPAND_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/cursor.h"

#define EXPAND_SLACK 64

typedef size_t expand_fn(const uint8_t *in, size_t len, uint8_t *out, size_t size);

expand_fn expand_lznt1, expand_xpress, expand_huffman;

/* Both XPRESS forms end a long match length alike: a byte to add to what came before, else the
 * whole length in 16 bits, else in 32. */
static inline uint64_t expand_take_length(const uint8_t **in, unsigned before)
{
	uint64_t len = *(*in)++;

	if (len < UINT8_MAX)
		return before + len;
	len = load_u16(*in);
	*in += 2;
	if (len)
		return len;
	*in += 4;
	return load_u32(*in - 4);
}

/* Repeats len bytes from distance back, which may overlap them. */
static inline void expand_match(uint8_t *to, size_t distance, size_t len)
{
	const uint8_t *from = to - distance;
	const uint8_t *end = to + len;

	if (distance >= 16) {
		memcpy(to, from, 16);
		memcpy(to + 16, from + 16, 16);
		for (to += 32, from += 32; to < end; to += 16, from += 16)
			memcpy(to, from, 16);
	} else if (distance >= 8) {
		for (; to < end; to += 8, from += 8)
			memcpy(to, from, 8);
	} else {
		while (to < end)
			*to++ = *from++;
	}
}

#endif
