/* Plain LZ77 XPRESS, [MS-XCA] 2.4: what compressed traces use in practice. */
#include <stdbool.h>

#include "base/cursor.h"
#include "format/etl/expand.h"

enum { FLAG_BITS = 32, MIN_MATCH = 3, SHORT_LENGTHS = 7, NIBBLE_LENGTHS = 15, HAS_NIBBLE = 16 };

#ifdef __GNUC__
#define RARELY(condition) __builtin_expect(condition, 0)
#else
#define RARELY(condition) (condition)
#endif

/* Each step stays within the slack, so the ends are tested only after it. */
struct expansion {
	const uint8_t *in, *in_end;
	uint8_t *out, *out_start, *out_end;
	unsigned spare_nibble; /* with HAS_NIBBLE, or 0: two matches share one byte */
};

/* The format uses a word's flags from the top, but the lowest bit is quicker to find and clear. */
static inline uint32_t bits_reversed(uint32_t x)
{
	x = x >> 24 | (x >> 8 & 0xFF00) | (x & 0xFF00) << 8 | x << 24;
	x = (x >> 4 & 0x0F0F0F0F) | (x & 0x0F0F0F0F) << 4;
	x = (x >> 2 & 0x33333333) | (x & 0x33333333) << 2;
	return (x >> 1 & 0x55555555) | (x & 0x55555555) << 1;
}

static inline unsigned trailing_zeros(uint32_t bits)
{
#ifdef __GNUC__
	return (unsigned)__builtin_ctz(bits);
#else
	unsigned count = 0;
	for (; !(bits & 1); bits >>= 1)
		count++;
	return count;
#endif
}

/* False if they reach the end of either side. */
static inline bool literals_copy(struct expansion *x, size_t count)
{
	memcpy(x->out, x->in, FLAG_BITS);
	if (RARELY(x->in + count >= x->in_end || x->out + count >= x->out_end)) {
		size_t left = (size_t)(x->in_end - x->in), room = (size_t)(x->out_end - x->out);

		x->out += left < room ? left : room;
		return false;
	}
	x->in += count;
	x->out += count;
	return true;
}

static inline unsigned nibble_take(struct expansion *x)
{
	unsigned both = x->spare_nibble;

	if (both) {
		x->spare_nibble = 0;
	} else {
		both = *x->in++;
		x->spare_nibble = both >> 4 | HAS_NIBBLE;
	}
	return both & NIBBLE_LENGTHS;
}

/* False if it is damaged. */
static inline bool match_copy(struct expansion *x)
{
	size_t distance = (load_u16(x->in) >> 3) + 1u;
	uint64_t len = load_u16(x->in) & SHORT_LENGTHS;

	x->in += 2;
	if (len == SHORT_LENGTHS)
		len += nibble_take(x);
	if (RARELY(len == SHORT_LENGTHS + NIBBLE_LENGTHS))
		len = expand_take_length(&x->in, SHORT_LENGTHS + NIBBLE_LENGTHS);
	len += MIN_MATCH;
	if (RARELY(x->in > x->in_end || distance > (size_t)(x->out - x->out_start) ||
		   len > (size_t)(x->out_end - x->out)))
		return false;
	expand_match(x->out, distance, (size_t)len);
	x->out += len;
	return true;
}

/* The 32 items of one word of flags, in which a set bit is a match. False if no more follow. */
static inline bool items_expand(struct expansion *x)
{
	uint32_t matches = bits_reversed(load_u32(x->in));
	unsigned done = 0;

	x->in += sizeof(matches);
	if (x->in > x->in_end)
		return false;
	for (; matches; matches &= matches - 1) {
		unsigned next = trailing_zeros(matches);

		if (!literals_copy(x, next - done) || !match_copy(x))
			return false;
		done = next + 1;
	}
	return literals_copy(x, FLAG_BITS - done);
}

size_t expand_xpress(const uint8_t *in, size_t len, uint8_t *out, size_t size)
{
	struct expansion x = { in, in + len, out, out, out + size, 0 };

	while (items_expand(&x))
		continue;
	return (size_t)(x.out - out);
}
