/* Simple greedy encoders for the three formats of [MS-XCA]. */
#include <stdlib.h>

#include "base/cursor.h"
#include "base/mem.h"
#include "support/etl_writer.h"

enum { HASH_BITS = 14, MIN_MATCH = 3, LZNT1_CHUNK = 4096, HUFFMAN_BLOCK = 65536, SYMBOLS = 512 };

struct matcher {
	const uint8_t *p;
	size_t len;
	uint32_t seen[1 << HASH_BITS]; /* position + 1 */
};

/* A literal has a distance of 0 and a length of 1. */
struct token {
	size_t distance, len;
};

static struct token token_find(struct matcher *m, size_t at, size_t end, size_t max_distance)
{
	struct token token = { 0, 1 };

	if (at + 4 > m->len)
		return token;

	uint32_t *seen = &m->seen[load_u32(m->p + at) * 2654435761u >> (32 - HASH_BITS)];
	size_t distance = at + 1 - *seen, len = 0;

	if (*seen && distance <= max_distance) {
		while (at + len < end && m->p[at + len] == m->p[at + len - distance])
			len++;
	}
	*seen = at + 1;
	return len < MIN_MATCH ? token : (struct token){ distance, len };
}

static size_t smaller(size_t a, size_t b)
{
	return a < b ? a : b;
}

static void patch(struct strbuf *out, size_t at, uint32_t value, size_t bytes)
{
	for (size_t i = 0; i < bytes; i++)
		out->p[at + i] = (char)(out->p[at + i] | (value >> 8 * i & 0xFF));
}

/* What is left of a length after the short forms, which hold up to used. */
static void put_long_length(struct strbuf *out, size_t len, size_t used)
{
	etlw_put(out, smaller(len - used, 255), 1);
	if (len - used >= 255)
		etlw_put(out, len > 0xFFFF ? (uint64_t)len << 16 : len, len > 0xFFFF ? 6 : 2);
}

static void xpress_match(struct strbuf *out, struct token token, size_t *nibble_at)
{
	size_t len = token.len - MIN_MATCH;

	etlw_put(out, (token.distance - 1) << 3 | smaller(len, 7), 2);
	if (len < 7)
		return;
	if (*nibble_at) {
		patch(out, *nibble_at, smaller(len - 7, 15) << 4, 1);
		*nibble_at = 0;
	} else {
		*nibble_at = out->len;
		etlw_put(out, smaller(len - 7, 15), 1);
	}
	if (len >= 22)
		put_long_length(out, len, 22);
}

static void compress_xpress(struct matcher *m, struct strbuf *out)
{
	size_t nibble_at = 0;

	for (size_t at = 0; at < m->len;) {
		size_t flags_at = out->len;
		uint32_t flags = UINT32_MAX;

		etlw_put(out, 0, 4);
		for (uint32_t bit = 1u << 31; bit && at < m->len; bit >>= 1) {
			struct token token = token_find(m, at, m->len, 8192);

			if (token.distance) {
				xpress_match(out, token, &nibble_at);
			} else {
				etlw_put(out, m->p[at], 1);
				flags ^= bit;
			}
			at += token.len;
		}
		patch(out, flags_at, flags, 4);
	}
}

static void lznt1_chunk(struct matcher *m, size_t start, size_t end, struct strbuf *out)
{
	size_t flags_at = 0;

	for (size_t at = start, count = 0; at < end; count++) {
		unsigned length_bits = 12;

		for (size_t reach = 16; reach < at - start; reach *= 2)
			length_bits--;
		if (count % 8 == 0) {
			flags_at = out->len;
			etlw_put(out, 0, 1);
		}

		size_t limit = smaller(end, at + (1u << length_bits) + MIN_MATCH - 1);
		struct token token = token_find(m, at, limit, at - start);

		if (token.distance) {
			patch(out, flags_at, 1u << count % 8, 1);
			etlw_put(out, (token.distance - 1) << length_bits | (token.len - MIN_MATCH),
				 2);
		} else {
			etlw_put(out, m->p[at], 1);
		}
		at += token.len;
	}
}

static void compress_lznt1(struct matcher *m, struct strbuf *out)
{
	for (size_t start = 0; start < m->len; start += LZNT1_CHUNK) {
		size_t size = smaller(m->len - start, LZNT1_CHUNK), header_at = out->len;
		uint32_t header = 0xB000;

		etlw_put(out, 0, 2);
		lznt1_chunk(m, start, start + size, out);
		if (out->len - header_at - 2 >= size) {
			strbuf_truncate(out, header_at + 2);
			strbuf_add(out, m->p + start, size);
			header = 0x3000;
		}
		patch(out, header_at, header | (out->len - header_at - 3), 2);
	}
}

/* Two words are always reserved ahead, since that is how the decoder reads them. */
struct bit_writer {
	struct strbuf *out;
	size_t word_at[2];
	unsigned used; /* bits of the first word */
};

static void put_bits(struct bit_writer *bits, uint32_t value, unsigned count)
{
	while (count--) {
		if (bits->used == 16) {
			bits->word_at[0] = bits->word_at[1];
			bits->word_at[1] = bits->out->len;
			bits->used = 0;
			etlw_put(bits->out, 0, 2);
		}
		patch(bits->out, bits->word_at[0], (value >> count & 1) << (15 - bits->used++), 2);
	}
}

/* A fixed, complete code with both short and long members. */
static unsigned code_bits(unsigned symbol)
{
	if (symbol == 0)
		return 2; /* a quarter of all codes */
	if (symbol < 128)
		return 9;
	if (symbol < 144)
		return 13; /* with the 127 before, another quarter */
	if (symbol < 256)
		return 9;
	return symbol < 288 ? 9 : 10; /* and with the 112 before, the other half */
}

static void huffman_token(struct bit_writer *bits, const uint16_t *codes, struct token token)
{
	size_t len = token.len - MIN_MATCH;
	unsigned distance_bits = 0;

	while (token.distance >> (distance_bits + 1))
		distance_bits++;

	unsigned symbol = 256 + 16 * distance_bits + smaller(len, 15);

	put_bits(bits, codes[symbol], code_bits(symbol));
	if (len >= 15)
		put_long_length(bits->out, len, 15);
	put_bits(bits, token.distance, distance_bits);
}

static void compress_huffman(struct matcher *m, struct strbuf *out)
{
	uint16_t codes[SYMBOLS];
	unsigned next = 0;

	for (unsigned length = 1; length <= 15; length++, next *= 2) {
		for (unsigned symbol = 0; symbol < SYMBOLS; symbol++) {
			if (code_bits(symbol) == length)
				codes[symbol] = next++;
		}
	}
	for (size_t at = 0; at < m->len;) {
		size_t end = smaller(m->len, at + HUFFMAN_BLOCK);

		for (unsigned symbol = 0; symbol < SYMBOLS; symbol += 2)
			etlw_put(out, code_bits(symbol) | code_bits(symbol + 1) << 4, 1);

		struct bit_writer bits = { out, { out->len, out->len + 2 }, 0 };

		etlw_put(out, 0, 4);
		while (at < end) {
			struct token token = token_find(m, at, end, 0xFFFF);

			if (token.distance)
				huffman_token(&bits, codes, token);
			else
				put_bits(&bits, codes[m->p[at]], code_bits(m->p[at]));
			at += token.len;
		}
	}
}

void etlw_compress(enum etlw_compression compression, struct span plain, struct strbuf *out)
{
	struct matcher *m = mem_alloc(1, sizeof(*m));

	m->p = (const uint8_t *)plain.p;
	m->len = plain.len;
	if (compression == ETLW_LZNT1)
		compress_lznt1(m, out);
	else if (compression == ETLW_HUFFMAN)
		compress_huffman(m, out);
	else
		compress_xpress(m, out);
	free(m);
}
