/* The radix sort, against qsort(). */
#include "base/radix.h"

#include <stdlib.h>
#include <string.h>

#include "base/mem.h"
#include "base/search.h"
#include "support/check.h"
#include "support/rng.h"

struct numbered {
	int64_t value;
	size_t arrival;
};

static uint64_t key_of(const void *item)
{
	return radix_key_of_signed(((const struct numbered *)item)->value);
}

static int compare(const void *left, const void *right)
{
	const struct numbered *a = left, *b = right;

	return a->value != b->value ? ORDER_OF(a->value, b->value)
				    : ORDER_OF(a->arrival, b->arrival);
}

static void test_the_order_is_that_of_a_stable_sort(void)
{
	enum { MOST = 3000 };
	static const size_t counts[] = { 0, 1, 2, 3, 100, MOST };
	static const uint64_t varying_bits[] = { 0, 1, 0xFFF, 0xF00000000F0, UINT64_MAX };
	static struct numbered got[MOST], wanted[MOST];
	struct rng rng = { 1 };

	for (size_t v = 0; v < COUNT_OF(varying_bits); v++) {
		for (size_t c = 0; c < COUNT_OF(counts); c++) {
			for (size_t i = 0; i < counts[c]; i++)
				got[i] = wanted[i] = (struct numbered){
					(int64_t)((rng_next(&rng) & varying_bits[v]) - 100), i
				};
			qsort(wanted, counts[c], sizeof(*wanted), compare);
			radix_sort(got, counts[c], sizeof(*got), key_of);
			CHECK(!memcmp(got, wanted, counts[c] * sizeof(*got)));
		}
	}
}

int main(void)
{
	RUN(test_the_order_is_that_of_a_stable_sort);
	return check_end();
}
