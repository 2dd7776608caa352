/* The decompressors. With two operands, it checks instead that the first file, in XPRESS Huffman,
 * expands to the second. */
#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "format/etl/expand.h"
#include "support/check.h"
#include "support/etl_writer.h"
#include "support/rng.h"

/* How many bytes it gives, if they are all right; else -1. */
static long expanded(expand_fn *expand, const void *packed, size_t len, struct span wanted)
{
	uint8_t *in = mem_alloc(len + EXPAND_SLACK, 1),
		*out = mem_alloc(wanted.len + EXPAND_SLACK, 1);

	memcpy(in, packed, len);

	size_t got = expand(in, len, out, wanted.len);
	bool is_right = !memcmp(out, wanted.p, got);

	free(in);
	free(out);
	return is_right ? (long)got : -1;
}

/* The worked examples of [MS-XCA], section 3. */
static void test_specification(void)
{
	static const char tune[] =
		"F# F# G A A G F# E D D E F# F# E E F# F# G A A G F# E D D E F# E D D "
		"E E F# D E F# G F# D E F# G F# E D E A F# F# G A A G F# E D D E F# E D D";
	static const char lznt1[] =
		"\x38\xb0\x88\x46\x23\x20\x00\x20\x47\x20\x41\x00\x10\xa2\x47\x01"
		"\xa0\x45\x20\x44\x00\x08\x45\x01\x50\x79\x00\xc0\x45\x20\x05\x24"
		"\x13\x88\x05\xb4\x02\x4a\x44\xef\x03\x58\x02\x8c\x09\x16\x01\x48"
		"\x45\x00\xbe\x00\x9e\x00\x04\x01\x18\x90\x00";
	static const char xpress[] = "\xff\xff\xff\x1f\x61\x62\x63\x17\x00\x0f\xff\x26\x01";
	static const uint8_t huffman[] = {
		[0x30] = 0x30, 0x23, [0x80] = 0x02, [0x8F] = 0x20, [0x100] = 0xa8, 0xdc, 0, 0,
		0xff,	       0x26, 0x01
	};
	char abc[300];
	struct span repeated = { abc, sizeof(abc) };

	for (size_t i = 0; i < sizeof(abc); i++)
		abc[i] = "abc"[i % 3];
	CHECK_INT(expanded(expand_lznt1, lznt1, sizeof(lznt1) - 1,
			   (struct span){ tune, sizeof(tune) }),
		  142);
	CHECK_INT(expanded(expand_xpress, xpress, sizeof(xpress) - 1, repeated), 300);
	CHECK_INT(expanded(expand_huffman, huffman, sizeof(huffman), repeated), 300);
}

/* Noise, and repeats at distances and lengths of every magnitude. */
static void add_mixture(struct strbuf *plain, struct rng *rng, size_t size)
{
	while (plain->len < size) {
		for (uint32_t n = 1 + rng_below(rng, 1u << rng_below(rng, 13)); n; n--)
			strbuf_addc(plain, (char)rng_next(rng));

		size_t distance = 1 + rng_below(rng, 1u << rng_below(rng, 17)) % plain->len;

		for (uint32_t n = rng_below(rng, 1u << rng_below(rng, 13)); n; n--)
			strbuf_addc(plain, plain->p[plain->len - distance]);
	}
}

static void check_format(enum etlw_compression compression, expand_fn *expand)
{
	struct strbuf plain = { 0 }, packed = { 0 };
	struct rng rng = { compression };

	add_mixture(&plain, &rng, 150000);
	etlw_put(&plain, 0, 70000); /* a length beyond 16 bits */
	add_mixture(&plain, &rng, 230000);
	etlw_compress(compression, strbuf_span(&plain), &packed);
	CHECK(packed.len < plain.len);
	CHECK_INT(expanded(expand, packed.p, packed.len, strbuf_span(&plain)), plain.len);
	/* Whatever a cut-off stream gives must be right, since it is used. */
	for (size_t len = 0; len < 6000; len += 1 + len / 100) {
		long got = expanded(expand, packed.p, len, strbuf_span(&plain));
		CHECK(got >= 0 && got < (long)plain.len && (len < 1000 || got > 0));
	}
	strbuf_release(&plain);
	strbuf_release(&packed);
}

static void test_round_trips(void)
{
	check_format(ETLW_LZNT1, expand_lznt1);
	check_format(ETLW_XPRESS, expand_xpress);
	check_format(ETLW_HUFFMAN, expand_huffman);
}

static void test_match_before_the_start(void)
{
	CHECK_INT(expanded(expand_xpress,
			   "\xff\xff\xff\x7f"
			   "a\x08\x00",
			   7, span_of("aaaa")),
		  1);
	CHECK_INT(expanded(expand_lznt1,
			   "\x03\xb0\x02"
			   "a\x00\x10",
			   6, span_of("aaaa")),
		  1);
}

static int compare_files(const char *packed_path, const char *plain_path)
{
	struct strbuf packed = { 0 }, plain = { 0 };
	struct err err;
	bool is_same = !file_read(packed_path, INT32_MAX, &packed, &err) &&
		       !file_read(plain_path, INT32_MAX, &plain, &err) &&
		       expanded(expand_huffman, packed.p, packed.len, strbuf_span(&plain)) ==
			       (long)plain.len;

	strbuf_release(&packed);
	strbuf_release(&plain);
	return !is_same;
}

int main(int argc, char **argv)
{
	if (argc == 3)
		return compare_files(argv[1], argv[2]);
	RUN(test_specification);
	RUN(test_round_trips);
	RUN(test_match_before_the_start);
	return check_end();
}
