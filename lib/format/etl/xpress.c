/* Plain LZ77 XPRESS, [MS-XCA] 2.4: what compressed traces use in practice. */
#include "base/cursor.h"
#include "format/etl/expand.h"

enum { FLAG_BITS = 32, MIN_MATCH = 3, SHORT_LENGTHS = 7, NIBBLE_LENGTHS = 15 };

/* Flags are used from the top of a word, and this bit follows the last of them. */
#define FLAGS_USED_UP (UINT64_C(1) << 63)

struct input {
	const uint8_t *p;
	const uint8_t *spare_nibble; /* two matches share one byte */
};

static inline unsigned leading_zeros(uint64_t bits)
{
#ifdef __GNUC__
	return (unsigned)__builtin_clzll(bits);
#else
	unsigned count = 0;
	for (; !(bits >> 63); bits <<= 1)
		count++;
	return count;
#endif
}

/* A length that its match's own three bits cannot hold, less MIN_MATCH. */
static inline uint64_t take_long_length(struct input *in)
{
	uint64_t len;

	if (in->spare_nibble) {
		len = *in->spare_nibble >> 4;
		in->spare_nibble = NULL;
	} else {
		in->spare_nibble = in->p++;
		len = *in->spare_nibble & NIBBLE_LENGTHS;
	}
	if (len < NIBBLE_LENGTHS)
		return SHORT_LENGTHS + len;
	return expand_take_length(&in->p, SHORT_LENGTHS + NIBBLE_LENGTHS);
}

/* One round takes a run of literals and then a match or new flags. It stays within the slack, so
 * the ends need testing only once a round. */
size_t expand_xpress(const uint8_t *bytes, size_t len, uint8_t *out, size_t size)
{
	struct input in = { bytes, NULL };
	const uint8_t *end = bytes + len;
	uint64_t flags = FLAGS_USED_UP;
	size_t done = 0;

	for (;;) {
		size_t literals = leading_zeros(flags);

		memcpy(out + done, in.p, FLAG_BITS);
		if (in.p + literals >= end || done + literals >= size) {
			size_t left = (size_t)(end - in.p);
			done += literals < left ? literals : left;
			return done < size ? done : size;
		}
		in.p += literals;
		done += literals;
		flags <<= literals + 1;
		if (!flags) {
			flags = (uint64_t)load_u32(in.p) << FLAG_BITS | FLAGS_USED_UP >> FLAG_BITS;
			in.p += 4;
			if (in.p > end)
				return done;
			continue;
		}

		size_t distance = (load_u16(in.p) >> 3) + 1u;
		uint64_t match = *in.p & SHORT_LENGTHS;

		in.p += 2;
		if (match == SHORT_LENGTHS)
			match = take_long_length(&in);
		match += MIN_MATCH;
		if (in.p > end || distance > done || match > size - done)
			return done;
		expand_match(out + done, distance, (size_t)match);
		done += (size_t)match;
	}
}
