/* The verdict on one change. */
#include "study/compare/change.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "study/compare/statistics.h"

enum { MOST_RUNS_WORTH_NAMING = 1000 };

void comparison_release(struct comparison *all)
{
	free(all->changes.v);
	free(all->gates.v);
	free(all->pairs.v);
	arena_release(&all->arena);
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { NULL, "higher", "lower", "same", "inconclusive" };

	return names[verdict];
}

bool change_is_worse(const struct change *change)
{
	return change->better != BETTER_NEITHER &&
	       change->verdict == (change->better == BETTER_LOWER ? VERDICT_HIGHER : VERDICT_LOWER);
}

bool change_is_better(const struct change *change)
{
	return change->better != BETTER_NEITHER &&
	       change->verdict == (change->better == BETTER_LOWER ? VERDICT_LOWER : VERDICT_HIGHER);
}

static void test_change(struct change *c)
{
	struct spread base = { c->base.stddev, c->base.n }, now = { c->now.stddev, c->now.n };
	struct welch test = welch_test(c->delta, base, now);
	double size = fabs(c->delta);

	c->ci_low = c->delta - test.half_width;
	c->ci_high = c->delta + test.half_width;
	c->p = test.p;
	if (c->obstacle)
		return;
	if ((c->ci_low > 0 || c->ci_high < 0) && size >= c->threshold) {
		c->verdict = c->delta > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
	} else if (size + test.half_width <= c->threshold) {
		c->verdict = VERDICT_SAME;
	} else {
		/* Enough to part the interval from 0, or to fit it within the threshold. */
		double goal = size >= c->threshold ? size : c->threshold - size;
		size_t fewer = base.n < now.n ? base.n : now.n;
		c->runs_needed =
			welch_runs_needed(base, now, goal, fewer + 1, MOST_RUNS_WORTH_NAMING);
	}
}

void change_judge(struct change *c, const struct diff_options *options)
{
	c->delta = c->delta_pct = c->ci_low = c->ci_high = c->p = c->q = c->threshold = NAN;
	if (!c->base.n || !c->now.n) {
		c->obstacle = "it has no value on one side";
		return;
	}
	c->delta = num_difference(c->now.mean, c->base.mean);
	c->delta_pct = c->base.mean == 0 ? NAN : 100 * c->delta / fabs(c->base.mean);
	c->threshold = fmax(num_rounded(fabs(c->base.mean) * options->threshold_pct / 100),
			    options->min_delta);
	if (str_equal(c->presence, "regrouped")) {
		c->obstacle = "its services are grouped differently; see svchost (all)";
		return;
	}
	c->verdict = VERDICT_INCONCLUSIVE;
	if (c->unequal_lengths)
		c->obstacle =
			"the traces differ in length by more than 5%; use --per-second or --range";
	if (c->base.n > 1 && c->now.n > 1)
		test_change(c);
	else if (!c->obstacle)
		c->obstacle =
			"one run on a side cannot tell a change from noise; record at least 3";
}

void change_add_amount(struct strbuf *sb, const struct change *change, double amount)
{
	if (change->base.mean == 0) {
		strbuf_adds(sb, amount > 0 ? "+" : "");
		num_add_readable(sb, amount);
		return;
	}
	double percent = 100 * amount / fabs(change->base.mean);
	strbuf_addf(sb, "%+.*f%%", fabs(percent) < 1000, percent);
}

void change_add_interval(struct strbuf *sb, const struct change *change)
{
	if (isnan(change->ci_low))
		return;
	change_add_amount(sb, change, change->ci_low);
	strbuf_adds(sb, " to ");
	change_add_amount(sb, change, change->ci_high);
}
