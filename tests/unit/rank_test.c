#include "study/compare/statistics.h"
#include "support/check.h"
#include "support/rng.h"

enum { MOST = 14 };

/* Mann and Whitney's U of the values in the mask, less its mean: pairs won less pairs lost. */
static int lead_of(const double *values, unsigned n, unsigned mask)
{
	int lead = 0;

	for (unsigned a = 0; a < n; a++)
		for (unsigned b = 0; b < n; b++)
			if (mask >> a & 1 && !(mask >> b & 1))
				lead += (values[a] > values[b]) - (values[a] < values[b]);
	return lead < 0 ? -lead : lead;
}

static double p_by_enumeration(const double *values, unsigned n, unsigned first)
{
	int seen = lead_of(values, n, (1u << first) - 1);
	double far = 0, all = 0;

	for (unsigned mask = 0; mask < 1u << n; mask++) {
		unsigned chosen = 0;

		for (unsigned i = 0; i < n; i++)
			chosen += mask >> i & 1;
		if (chosen != first)
			continue;
		all++;
		far += lead_of(values, n, mask) >= seen;
	}
	return far / all;
}

static void equals_the_count_of_all_splits(void)
{
	struct rng rng = { 1 };
	double values[MOST];

	for (int trial = 0; trial < 200; trial++) {
		unsigned first = 1 + rng_below(&rng, MOST / 2),
			 second = 1 + rng_below(&rng, MOST / 2);
		unsigned spread = 1 + rng_below(&rng, 20); /* a small one gives many ties */

		for (unsigned i = 0; i < first + second; i++)
			values[i] = rng_below(&rng, spread) + (i < first ? 0 : trial % 4);
		CHECK_NEAR(rank_test(values, first, values + first, second),
			   p_by_enumeration(values, first + second, first), 1e-12);
	}
}

/* The sides are 0 to n - 1, and the same plus 10.5. Then U is (n - 11)(n - 10) / 2, and the
 * textbook's z is (n n / 2 - U - 1/2) / sqrt(n n (2 n + 1) / 12). */
static void follows_the_normal_distribution_for_many_runs(void)
{
	double a[RANK_TEST_EXACT], b[RANK_TEST_EXACT];

	for (int i = 0; i < RANK_TEST_EXACT; i++) {
		a[i] = i;
		b[i] = i + 10.5;
	}
	CHECK_NEAR(rank_test(a, 100, b, 100), erfc(994.5 / sqrt(167500) / sqrt(2)), 1e-12);
	CHECK_NEAR(rank_test(a, 50, b, 50), erfc(469.5 / sqrt(2500 * 101 / 12.0) / sqrt(2)), 3e-4);
	CHECK_NEAR(rank_test(a, 100, a, 100), 1, 0);
}

int main(void)
{
	RUN(equals_the_count_of_all_splits);
	RUN(follows_the_normal_distribution_for_many_runs);
	return check_end();
}
