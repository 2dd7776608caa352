#include "format/rmp/hex.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAVE_AVX2 1
#include <immintrin.h>
#endif

#define BLOCK 64 /* characters */
#define NOT_HEX 0xFF

static inline uint8_t digit_value(uint8_t c)
{
	uint8_t decimal = (uint8_t)(c - '0');
	uint8_t letter = (uint8_t)((c | 0x20) - 'a');
	uint8_t other = letter < 6 ? (uint8_t)(letter + 10) : NOT_HEX;
	return decimal < 10 ? decimal : other;
}

/* Each blocks_ function decodes whole blocks while they hold only digits, and returns how many
 * characters that was. This one is shaped so that compilers vectorise it. */
static size_t blocks_portable(const uint8_t *restrict text, size_t len, uint8_t *restrict out)
{
	size_t done = 0;
	for (; len - done >= BLOCK; done += BLOCK) {
		uint8_t values[BLOCK], all = 0;
		for (size_t i = 0; i < BLOCK; i++) {
			values[i] = digit_value(text[done + i]);
			all |= values[i];
		}
		if (all == NOT_HEX)
			break;
		for (size_t i = 0; i < BLOCK / 2; i++)
			out[done / 2 + i] = (uint8_t)(values[2 * i] << 4 | values[2 * i + 1]);
	}
	return done;
}

#ifdef HAVE_AVX2
/* 32 characters as values. Saturation pushes all but the digits above 15. */
__attribute__((target("avx2"))) static inline __m256i values_avx2(const uint8_t *text)
{
	__m256i c = _mm256_loadu_si256((const void *)text);
	__m256i decimal = _mm256_add_epi8(c, _mm256_set1_epi8(-1 - '9'));
	decimal = _mm256_subs_epu8(decimal, _mm256_set1_epi8(6));
	decimal = _mm256_add_epi8(decimal, _mm256_set1_epi8(16));
	__m256i letter = _mm256_or_si256(c, _mm256_set1_epi8(0x20));
	letter = _mm256_sub_epi8(letter, _mm256_set1_epi8('a'));
	letter = _mm256_adds_epu8(letter, _mm256_set1_epi8(10));
	return _mm256_min_epu8(decimal, letter);
}

__attribute__((target("avx2"))) static size_t blocks_avx2(const uint8_t *text, size_t len,
							  uint8_t *out)
{
	const __m256i weights = _mm256_set1_epi16(0x0110); /* 16 and 1 */
	size_t done = 0;
	for (; len - done >= BLOCK; done += BLOCK) {
		__m256i first = values_avx2(text + done);
		__m256i second = values_avx2(text + done + BLOCK / 2);
		if (!_mm256_testz_si256(_mm256_or_si256(first, second), _mm256_set1_epi8(~0x0F)))
			break;
		__m256i bytes = _mm256_packus_epi16(_mm256_maddubs_epi16(first, weights),
						    _mm256_maddubs_epi16(second, weights));
		/* Packing interleaves the halves of its operands. */
		bytes = _mm256_permute4x64_epi64(bytes, 0xD8);
		_mm256_storeu_si256((void *)(out + done / 2), bytes);
	}
	return done;
}
#endif

static size_t blocks_decode(const struct rmp_hex *hex, const uint8_t *text, size_t len,
			    uint8_t *out)
{
#ifdef HAVE_AVX2
	if (!hex->portable && __builtin_cpu_supports("avx2"))
		return blocks_avx2(text, len, out);
#else
	(void)hex;
#endif
	return blocks_portable(text, len, out);
}

static bool character_decode(struct rmp_hex *hex, uint8_t c, uint8_t *out, size_t *len)
{
	uint8_t value = digit_value(c);
	if (value == NOT_HEX)
		return c == ' ' || c == '\t' || c == '\r' || c == '\n';
	if (hex->has_half)
		out[(*len)++] = (uint8_t)(hex->half << 4 | value);
	hex->half = value;
	hex->has_half = !hex->has_half;
	return true;
}

size_t rmp_hex_decode(struct rmp_hex *hex, struct span text, uint8_t *out, size_t *len)
{
	const uint8_t *p = (const uint8_t *)text.p;
	size_t done = 0;
	while (done < text.len) {
		if (!hex->has_half) {
			size_t taken = blocks_decode(hex, p + done, text.len - done, out + *len);
			done += taken;
			*len += taken / 2;
		}
		/* One by one: the odd digit, or the block that holds something else. */
		size_t stop = done + (hex->has_half ? 1 : BLOCK);
		for (; done < stop && done < text.len; done++)
			if (!character_decode(hex, p[done], out, len))
				return done;
	}
	return done;
}
