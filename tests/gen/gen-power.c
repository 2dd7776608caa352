/* Prints how often etw-diff's gates fail on synthetic builds with 10% noise: the table of
 * etw-diff(1). Of five gates, only the first metric ever regresses. */
#include <stdlib.h>

#include "stream/record/series.h"
#include "study/compare/comparison.h"
#include "support/rng.h"

enum { BUILDS = 4000, MAX_RUNS = 10, MAX_GATES = 5 };
#define NOISE 0.10

static struct side record_side(struct rng *rng, double *values, size_t runs, double mean)
{
	struct series s = { .n = runs, .values = values };

	for (size_t i = 0; i < runs; i++)
		values[i] = mean * (1 + NOISE * rng_normal(rng));
	series_summarise(&s);
	return side_of(&s);
}

static bool build_fails(struct stage *st, struct rng *rng, const struct diff_options *options,
			size_t runs, double regression)
{
	struct comparison all = { 0 };
	double values[MAX_GATES][2][MAX_RUNS];
	bool failed = false;

	*VEC_PUSH(all.pairs) = (struct where){ "General", "New", NULL };
	for (size_t i = 0; i < options->gates.n; i++) {
		struct change *c = VEC_PUSH(all.changes);
		*c = (struct change){ "General", options->gates.v[i] + strlen("General/"), "New",
				      "Old", .presence = PRESENCE_BOTH };
		c->base = record_side(rng, values[i][0], runs, 100);
		c->now = record_side(rng, values[i][1], runs, i ? 100 : 100 + regression);
		change_judge(c, options->threshold_pct, options->min_delta);
	}
	comparison_judge_gates(&all, st, options);
	for (size_t i = 0; i < all.gates.n; i++)
		failed |= all.gates.v[i].state != GATE_PASSED;
	comparison_release(&all);
	return failed;
}

static void print_row(struct stage *st, const char *name, const struct diff_options *options,
		      size_t runs)
{
	static const double regressions[] = { 0, 10, 20, 30, 50 };
	struct rng rng = { runs };

	printf("%-11s %4zu", name, runs);
	for (size_t r = 0; r < COUNT_OF(regressions); r++) {
		int failures = 0;
		for (int build = 0; build < BUILDS; build++)
			failures += build_fails(st, &rng, options, runs, regressions[r]);
		printf(" %6.0f%%", 100.0 * failures / BUILDS);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	static const size_t run_counts[] = { 3, 5, MAX_RUNS };
	static char *specs[MAX_GATES] = { "General/a", "General/b", "General/c", "General/d",
					  "General/e" };
	static const struct {
		const char *name;
		size_t gates;
		bool strict;
	} setups[] = { { "one gate", 1, false },
		       { "five gates", MAX_GATES, false },
		       { "one, strict", 1, true } };
	const struct stage_spec spec = { "gen-power", "", "",
					 .flags = STAGE_NO_RECORDS_IN | STAGE_NO_CONFIG };
	struct stage *st = stage_begin(&spec, argc, argv);

	puts("gates       runs    none    +10%    +20%    +30%    +50%");
	for (size_t s = 0; s < COUNT_OF(setups); s++) {
		struct diff_options options = { .threshold_pct = 5,
						.gates = { specs, setups[s].gates, MAX_GATES },
						.strict = setups[s].strict };
		for (size_t r = 0; r < COUNT_OF(run_counts); r++)
			print_row(st, setups[s].name, &options, run_counts[r]);
	}
	return stage_end(st) != STATUS_GATE;
}
