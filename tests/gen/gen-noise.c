/* Writes the samples of a study with 60 processes, 5% noise and three runs a side, in which nothing
 * changed. Two of its five metrics are small counts. With --culprit, p5.exe takes that many percent
 * more CPU time in B, and p1.exe saves as much, so that the total hides it. */
#include <math.h>
#include <stdio.h>

#include "base/mem.h"
#include "base/opt.h"
#include "base/os.h"
#include "support/rng.h"

enum { PROCESSES = 60, RUNS = 3, CULPRIT = 5, SAVER = 1 };
#define NOISE 0.05

static const struct noisy_metric {
	const char *key, *unit;
	double largest; /* the mean of process n is this divided by n */
	enum { MEASURED, ROUNDED, POISSON } kind;
} metrics[] = {
	{ "cpu_time", "ms", 9000, MEASURED },	    { "disk_size", "MiB", 200, MEASURED },
	{ "commit", "MiB", 900, MEASURED },	    { "hard_faults", "count", 30, POISSON },
	{ "process_starts", "count", 40, ROUNDED },
};

static double draw(struct rng *rng, const struct noisy_metric *metric, double mean)
{
	double value = 0;

	if (metric->kind != POISSON) {
		value = mean * (1 + NOISE * rng_normal(rng));
		return metric->kind == ROUNDED ? round(value) : value;
	}
	double product = rng_unit(rng);

	while (product > exp(-mean)) {
		product *= rng_unit(rng);
		value++;
	}
	return value;
}

static void write_run(struct rng *rng, const char *scenario, int run, double culprit_pct)
{
	for (size_t m = 0; m < COUNT_OF(metrics); m++) {
		double moved = m ? 0 : metrics[m].largest / CULPRIT * culprit_pct / 100;

		for (int p = 1; p <= PROCESSES; p++) {
			double mean =
				metrics[m].largest / p + moved * ((p == CULPRIT) - (p == SAVER));
			double value = draw(rng, &metrics[m], mean);

			if (value > 0)
				printf("{\"type\":\"sample\",\"scenario\":\"%s\",\"run\":\"Run%d\","
				       "\"metric\":\"%s\",\"entity\":\"p%d.exe\",\"value\":%.3f,"
				       "\"unit\":\"%s\"}\n",
				       scenario, run, metrics[m].key, p, value, metrics[m].unit);
		}
	}
}

int main(int argc, char **argv)
{
	long seed = 1;
	double culprit_pct = 0;
	const struct opt opts[] = {
		OPT_COUNT(0, "seed", &seed, "N", "other noise (1)"),
		OPT_NUMBER(0, "culprit", &culprit_pct, "PCT", "how much worse p5.exe gets (0)"),
		OPT_END,
	};
	struct strlist operands = { 0 };
	struct err err;

	os_init(&argc, &argv);
	bool understood = opt_parse(opts, argc, argv, &operands, &err) == 0 && !operands.n;

	strlist_release(&operands);
	if (!understood) {
		fputs("usage: gen-noise [--seed N] [--culprit PCT]\n", stderr);
		return 2;
	}
	struct rng rng = { (uint64_t)seed };

	for (int run = 1; run <= RUNS; run++) {
		write_run(&rng, "A", run, 0);
		write_run(&rng, "B", run, culprit_pct);
	}
	return fflush(stdout) != 0;
}
