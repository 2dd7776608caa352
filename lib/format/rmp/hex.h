/* Hex text to bytes, in pieces of any size. */
#ifndef FORMAT_RMP_HEX_H
#define FORMAT_RMP_HEX_H

#include <stdint.h>

#include "base/str.h"

/* All zero is the start, with the fastest code that this processor runs. */
struct rmp_hex {
	bool portable;
	bool has_half; /* of a byte */
	uint8_t half;
};

/* Decodes up to the first character that is neither a digit nor white space, and returns how many
 * it took. Appends at out + *len, where there must be room for text.len / 2 + 1 bytes. */
size_t rmp_hex_decode(struct rmp_hex *hex, struct span text, uint8_t *out, size_t *len);

#endif
