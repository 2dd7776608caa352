/* The main() of a fuzz target that is built without libFuzzer.
 * Usage: fuzz-NAME [-m MUTATIONS] FILE...   Runs each file, and that many seeded damaged copies. */
#include <stdlib.h>

#include "base/file.h"
#include "base/map.h"
#include "support/rng.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each copy has exactly its size, so that AddressSanitizer sees a read past the end. */
static void run_copy(struct span seed, struct rng *rng)
{
	size_t len = seed.len;

	if (rng && rng_below(rng, 4) == 0)
		len = rng_below(rng, (uint32_t)len);
	uint8_t *copy = mem_alloc(len, 1);
	memcpy(copy, seed.p, len);
	for (uint32_t n = rng && len ? 1 + rng_below(rng, 8) : 0; n; n--) {
		uint8_t choices[] = { 0, 0xFF, (uint8_t)rng_next(rng),
				      copy[rng_below(rng, (uint32_t)len)] };
		copy[rng_below(rng, (uint32_t)len)] = choices[rng_below(rng, COUNT_OF(choices))];
	}
	LLVMFuzzerTestOneInput(copy, len);
	free(copy);
}

int main(int argc, char **argv)
{
	bool mutate = argc > 2 && !strcmp(argv[1], "-m");
	long mutations = mutate ? strtol(argv[2], NULL, 10) : 0;
	int first = mutate ? 3 : 1;

	for (int i = first; i < argc; i++) {
		struct strbuf seed = { 0 };
		struct err err;

		if (file_read(argv[i], INT32_MAX, &seed, &err) < 0) {
			fprintf(stderr, "%s\n", err.text);
			strbuf_release(&seed);
			return 1;
		}
		struct rng rng = { hash_bytes(seed.p, seed.len, 0) };
		run_copy(strbuf_span(&seed), NULL);
		for (long n = 0; n < mutations; n++)
			run_copy(strbuf_span(&seed), &rng);
		strbuf_release(&seed);
	}
	return first < argc ? 0 : 2;
}
