#include "study/norm/csv_scan.h"

#include "base/cursor.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#define INLINED static inline __attribute__((always_inline))

/* One bit for each byte of a block. */
struct marks {
	uint64_t quotes, delimiters, line_ends;
};

/* Each bit becomes the parity of the bits up to it: set from an opening quote to just before the
 * closing one. */
INLINED uint64_t running_parity(uint64_t bits)
{
	bits ^= bits << 1;
	bits ^= bits << 2;
	bits ^= bits << 4;
	bits ^= bits << 8;
	bits ^= bits << 16;
	return bits ^ bits << 32;
}

/* Gives the number of set bits. It stores a few positions too many, which costs less than a loop
 * whose length cannot be predicted. */
INLINED size_t store_positions(uint64_t bits, uint32_t base, uint32_t *positions)
{
	const uint64_t last_bit = UINT64_C(1) << 63;
	size_t count = (size_t)__builtin_popcountll(bits);

	do {
#pragma GCC unroll 8
		for (int i = 0; i < 8; i++) {
			*positions++ = base + (uint32_t)__builtin_ctzll(bits | last_bit);
			bits &= bits - 1;
		}
	} while (bits);
	return count;
}

INLINED size_t scan_row(const char *text, size_t len, char delimiter, uint32_t *ends,
			struct marks (*find_marks)(const char *, char))
{
	/* What the block before hands on. */
	uint64_t in_quotes = 0;
	uint64_t starts_cell = 1;
	uint64_t follows_quote = 0;
	size_t count = 0;

	for (uint32_t base = 0; base < len && count < SCAN_MAX_CELLS; base += SCAN_BLOCK) {
		struct marks marks = find_marks(text + base, delimiter);
		uint64_t quoted = running_parity(marks.quotes) ^ in_quotes;
		uint64_t line_ends = marks.line_ends & ~quoted;
		uint64_t in_row = line_ends ^ (line_ends - 1);
		uint64_t cell_ends = (marks.delimiters & ~quoted) | line_ends;
		uint64_t closing = marks.quotes & ~quoted;
		uint64_t opens_late = marks.quotes & quoted & ~(cell_ends << 1 | starts_cell);
		uint64_t closes_early = (closing << 1 | follows_quote) & ~cell_ends;

		if ((opens_late | closes_early) & in_row)
			return 0;
		count += store_positions(cell_ends & in_row, base, ends + count);
		if (line_ends)
			return ends[count - 1] < len && count <= SCAN_MAX_CELLS ? count : 0;
		in_quotes = 0 - (quoted >> 63);
		starts_cell = cell_ends >> 63;
		follows_quote = closing >> 63;
	}
	return 0;
}

/* One bit for each of the word's eight bytes that equals c. */
INLINED uint64_t match_word(uint64_t word, char c)
{
	const uint64_t each_byte = UINT64_C(0x0101010101010101);
	const uint64_t low_bits = 0x7F * each_byte;
	uint64_t difference = word ^ (unsigned char)c * each_byte;
	uint64_t equal = ~(((difference & low_bits) + low_bits) | difference | low_bits);

	return (equal >> 7) * UINT64_C(0x0102040810204080) >> 56;
}

INLINED struct marks marks_portable(const char *block, char delimiter)
{
	struct marks marks = { 0 };

	for (int i = 0; i < SCAN_BLOCK; i += 8) {
		uint64_t word = load_u64((const uint8_t *)block + i);
		marks.quotes |= match_word(word, '"') << i;
		marks.delimiters |= match_word(word, delimiter) << i;
		marks.line_ends |= (match_word(word, '\n') | match_word(word, '\r')) << i;
	}
	return marks;
}

static size_t scan_portable(const char *text, size_t len, char delimiter, uint32_t *ends)
{
	return scan_row(text, len, delimiter, ends, marks_portable);
}

#if defined(__x86_64__)

INLINED uint64_t match_sse2(const char *block, char c)
{
	uint64_t bits = 0;

#pragma GCC unroll 4
	for (int i = 0; i < SCAN_BLOCK; i += 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(block + i));
		bits |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(c))) << i;
	}
	return bits;
}

INLINED struct marks marks_sse2(const char *block, char delimiter)
{
	return (struct marks){ match_sse2(block, '"'), match_sse2(block, delimiter),
			       match_sse2(block, '\n') | match_sse2(block, '\r') };
}

static size_t scan_sse2(const char *text, size_t len, char delimiter, uint32_t *ends)
{
	return scan_row(text, len, delimiter, ends, marks_sse2);
}

#endif

/* GCC for Windows does not align the stack for 32-byte values. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define WITH_AVX2 __attribute__((target("avx2,bmi,popcnt")))

WITH_AVX2 INLINED uint64_t match_avx2(const char *block, char c)
{
	__m256i wanted = _mm256_set1_epi8(c);
	__m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block), wanted);
	__m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)block + 1), wanted);

	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
							     << 32;
}

WITH_AVX2 INLINED struct marks marks_avx2(const char *block, char delimiter)
{
	return (struct marks){ match_avx2(block, '"'), match_avx2(block, delimiter),
			       match_avx2(block, '\n') | match_avx2(block, '\r') };
}

WITH_AVX2 static size_t scan_avx2(const char *text, size_t len, char delimiter, uint32_t *ends)
{
	return scan_row(text, len, delimiter, ends, marks_avx2);
}

#endif

scan_fn *scan_choose(enum scan_method method)
{
#if defined(WITH_AVX2)
	if ((method == SCAN_BEST || method == SCAN_AVX2) && __builtin_cpu_supports("avx2") &&
	    __builtin_cpu_supports("bmi"))
		return scan_avx2;
#endif
#if defined(__x86_64__)
	if (method == SCAN_BEST || method == SCAN_SSE2)
		return scan_sse2;
#endif
	return method == SCAN_BEST || method == SCAN_PORTABLE ? scan_portable : NULL;
}
