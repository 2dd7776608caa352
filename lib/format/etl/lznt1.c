/* LZNT1, [MS-XCA] 2.5: independent chunks of 4 KiB. */
#include "base/cursor.h"
#include "format/etl/expand.h"

enum {
	CHUNK_SIZE = 4096,
	CHUNK_LENGTH_MASK = 0x0FFF,
	CHUNK_IS_COMPRESSED = 0x8000,
	MIN_MATCH = 3,
	MAX_LENGTH_BITS = 12,
};

/* The number of bytes produced. Sets overrun if the chunk is damaged. */
static size_t chunk_expand(struct cursor *in, uint8_t *out, size_t size)
{
	unsigned length_bits = MAX_LENGTH_BITS;
	unsigned flags = 1; /* a bit above the unused flags marks their end */
	size_t done = 0;

	for (; in->left && done < size; flags >>= 1) {
		if (flags == 1) {
			flags = cur_u8(in) | 0x100u;
			if (!in->left)
				break;
		}
		if (!(flags & 1)) {
			out[done++] = cur_u8(in);
			continue;
		}
		/* The distance takes as many bits as it could need at this place. */
		while (done > 1u << (16 - length_bits))
			length_bits--;

		unsigned word = cur_u16(in);
		size_t distance = (word >> length_bits) + 1u;
		size_t match = (word & ((1u << length_bits) - 1)) + MIN_MATCH;

		if (in->overrun || distance > done || match > size - done) {
			in->overrun = true;
			break;
		}
		expand_match(out + done, distance, match);
		done += match;
	}
	return done;
}

size_t expand_lznt1(const uint8_t *bytes, size_t len, uint8_t *out, size_t size)
{
	struct cursor in = cur_over(bytes, len);
	size_t done = 0;

	while (done < size) {
		unsigned header = cur_u16(&in);
		if (!header)
			break;

		size_t stored = (header & CHUNK_LENGTH_MASK) + 1u;
		size_t room = size - done < CHUNK_SIZE ? size - done : CHUNK_SIZE;
		struct cursor chunk = cur_over(in.p, stored < in.left ? stored : in.left);

		cur_skip(&in, stored);
		if (header & CHUNK_IS_COMPRESSED) {
			done += chunk_expand(&chunk, out + done, room);
		} else {
			size_t count = chunk.left < room ? chunk.left : room;
			memcpy(out + done, chunk.p, count);
			done += count;
		}
		if (chunk.overrun)
			break;
	}
	return done;
}
