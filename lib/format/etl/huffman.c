/* LZ77 with Huffman coding, [MS-XCA] 2.2: blocks of 64 KiB, each with its own code. */
#include "base/cursor.h"
#include "format/etl/expand.h"

enum {
	BLOCK_SIZE = 65536,
	SYMBOLS = 512,
	LITERALS = 256,
	MAX_CODE_BITS = 15,
	QUICK_BITS = 11,
	MIN_MATCH = 3,
	NIBBLE_LENGTHS = 15,
};

/* A canonical code. Codes of up to QUICK_BITS are looked up, and longer ones searched for. */
struct code {
	uint16_t quick[1 << QUICK_BITS];    /* symbol << 4 | bits, or 0 */
	uint32_t limit[MAX_CODE_BITS + 1];  /* where the codes of each length end, in 15 bits */
	uint16_t offset[MAX_CODE_BITS + 1]; /* where they begin in sorted */
	uint16_t sorted[SYMBOLS];
};

/* Bits come in 16-bit words, read one ahead, and long lengths as bytes between them. */
struct bits {
	const uint8_t *p, *end;
	uint32_t next;
	int spare; /* bits in next beyond the first 16 */
};

static unsigned symbol_bits(const uint8_t *lengths, unsigned symbol)
{
	return ((unsigned)lengths[symbol / 2] >> symbol % 2 * 4) & 15u;
}

static bool code_build(struct code *code, const uint8_t *lengths)
{
	uint16_t count[MAX_CODE_BITS + 1] = { 0 }, placed[MAX_CODE_BITS + 1];
	size_t filled = 0, used = 0;

	for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
		count[symbol_bits(lengths, symbol)]++;
	code->limit[0] = 0;
	for (unsigned bits = 1; bits <= MAX_CODE_BITS; bits++) {
		uint32_t share = (uint32_t)count[bits] << (MAX_CODE_BITS - bits);
		code->limit[bits] = code->limit[bits - 1] + share;
		code->offset[bits] = placed[bits] = (uint16_t)used;
		used += count[bits];
	}
	if (code->limit[MAX_CODE_BITS] > 1u << MAX_CODE_BITS)
		return false;
	for (unsigned symbol = 0; symbol < SYMBOLS; symbol++) {
		unsigned bits = symbol_bits(lengths, symbol);
		if (bits)
			code->sorted[placed[bits]++] = (uint16_t)symbol;
	}
	memset(code->quick, 0, sizeof(code->quick));
	for (size_t i = 0; i < code->offset[QUICK_BITS + 1]; i++) {
		unsigned symbol = code->sorted[i], bits = symbol_bits(lengths, symbol);
		for (unsigned n = 1u << (QUICK_BITS - bits); n; n--)
			code->quick[filled++] = (uint16_t)(symbol << 4 | bits);
	}
	return true;
}

static inline void bits_drop(struct bits *in, unsigned count)
{
	in->next <<= count;
	in->spare -= (int)count;
	if (in->spare < 0) {
		in->next |= (uint32_t)load_u16(in->p) << -in->spare;
		in->p += 2;
		in->spare += 16;
	}
}

/* SYMBOLS for a code that is not assigned. */
static inline unsigned take_symbol(struct bits *in, const struct code *code)
{
	unsigned entry = code->quick[in->next >> (32 - QUICK_BITS)];
	uint32_t value = in->next >> (32 - MAX_CODE_BITS);

	if (entry) {
		bits_drop(in, entry & 15);
		return entry >> 4;
	}
	for (unsigned bits = QUICK_BITS + 1; bits <= MAX_CODE_BITS; bits++) {
		if (value < code->limit[bits]) {
			uint32_t nth = (value - code->limit[bits - 1]) >> (MAX_CODE_BITS - bits);
			bits_drop(in, bits);
			return code->sorted[code->offset[bits] + nth];
		}
	}
	return SYMBOLS;
}

/* Adds to *produced; false if the block is damaged or cut off. */
static bool block_expand(struct bits *in, const struct code *code, uint8_t *out, size_t size,
			 size_t *produced)
{
	size_t done = *produced;
	size_t end = size - done < BLOCK_SIZE ? size : done + BLOCK_SIZE;

	while (done < end && in->p <= in->end) {
		unsigned symbol = take_symbol(in, code);

		if (symbol < LITERALS) {
			out[done++] = (uint8_t)symbol;
			continue;
		}
		if (symbol == SYMBOLS)
			break;

		unsigned distance_bits = (symbol - LITERALS) >> 4;
		uint64_t match = symbol & NIBBLE_LENGTHS;

		if (match == NIBBLE_LENGTHS)
			match = expand_take_length(&in->p, NIBBLE_LENGTHS);
		match += MIN_MATCH;

		size_t distance = (in->next >> 1 | 1u << 31) >> (31 - distance_bits);

		if (in->p > in->end || distance > done || match > size - done)
			break;
		bits_drop(in, distance_bits);
		expand_match(out + done, distance, (size_t)match);
		done += (size_t)match;
	}
	*produced = done;
	return done >= end;
}

size_t expand_huffman(const uint8_t *bytes, size_t len, uint8_t *out, size_t size)
{
	struct bits in = { bytes, bytes + len, 0, 0 };
	struct code code;
	size_t done = 0;

	while (done < size && in.end - in.p >= SYMBOLS / 2 + 4 && code_build(&code, in.p)) {
		in.p += SYMBOLS / 2;
		in.next = (uint32_t)load_u16(in.p) << 16 | load_u16(in.p + 2);
		in.p += 4;
		in.spare = 16;
		if (!block_expand(&in, &code, out, size, &done))
			break;
	}
	return done;
}
