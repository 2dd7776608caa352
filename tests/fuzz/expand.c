/* The decompressors, on any bytes and on what the tests' encoders make of them. */
#include <stdlib.h>

#include "base/mem.h"
#include "format/etl/expand.h"
#include "support/etl_writer.h"

#define OUTPUT_SIZE 70000 /* more than one Huffman block */

static const struct {
	enum etlw_compression compression;
	expand_fn *expand;
} formats[] = { { ETLW_LZNT1, expand_lznt1 },
		{ ETLW_XPRESS, expand_xpress },
		{ ETLW_HUFFMAN, expand_huffman } };

/* With exactly the slack that is promised, so that AddressSanitizer sees any more. */
static bool expands_to(expand_fn *expand, struct span packed, size_t size, const uint8_t *wanted)
{
	uint8_t *in = mem_alloc(packed.len + EXPAND_SLACK, 1);
	uint8_t *out = mem_alloc(size + EXPAND_SLACK, 1);

	memcpy(in, packed.p, packed.len);

	size_t got = expand(in, packed.len, out, size);
	bool is_right = wanted ? got == size && !memcmp(out, wanted, size) : got <= size;

	free(in);
	free(out);
	return is_right;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span bytes = { (const char *)data, size };

	for (size_t i = 0; size && i < COUNT_OF(formats); i++) {
		struct strbuf packed = { 0 };

		etlw_compress(formats[i].compression, bytes, &packed);
		if (!expands_to(formats[i].expand, bytes, OUTPUT_SIZE, NULL) ||
		    !expands_to(formats[i].expand, bytes, size, NULL) ||
		    !expands_to(formats[i].expand, strbuf_span(&packed), size, data))
			abort();
		strbuf_release(&packed);
	}
	return 0;
}
