#include "study/compare/change.h"

#include <math.h>

#include "base/escape.h"
#include "base/num.h"
#include "stream/record/write.h"

const char *const verdict_names[] = { "none", "higher", "lower", "same", "inconclusive", NULL };
const char *const presence_names[] = { "both", "new", "gone", "regrouped", NULL };
static const char *const unlike_names[] = { "not",    "window", "ignore_list", "ring",
					    "copies", "rig",	"naming",      NULL };
const char *const outcome_names[OUTCOME_COUNT] = {
	"better",	  "worse",	  "higher",	  "lower",
	"same",		  "inconclusive", "untested",	  "unequal lengths",
	"not comparable", "regrouped",	  "one side only"
};

struct side side_of(const struct series *s)
{
	return s ? (struct side){ s->n, s->mean, s->stddev, s->values, s->runs, s->rigs }
		 : (struct side){ .mean = NAN, .stddev = NAN };
}

static enum outcome outcome_of(const struct change *c)
{
	bool higher = c->verdict == VERDICT_HIGHER;

	if (c->presence == PRESENCE_REGROUPED)
		return OUTCOME_REGROUPED;
	if (isnan(c->delta))
		return OUTCOME_ONE_SIDED;
	if (c->unlike)
		return OUTCOME_UNLIKE;
	if (higher || c->verdict == VERDICT_LOWER) {
		if (c->better == BETTER_NEITHER)
			return higher ? OUTCOME_HIGHER : OUTCOME_LOWER;
		return higher == (c->better == BETTER_HIGHER) ? OUTCOME_BETTER : OUTCOME_WORSE;
	}
	if (c->verdict == VERDICT_SAME)
		return OUTCOME_SAME;
	if (c->unequal_lengths)
		return OUTCOME_UNEQUAL;
	return c->base.n == 1 || c->now.n == 1 || (c->obstacle && isnan(c->p))
		       ? OUTCOME_UNTESTED
		       : OUTCOME_INCONCLUSIVE;
}

/* A count that lies between two whole numbers falls now on one and now on the other, with a
 * deviation of up to half a step. A few runs that agree do not show that it is less. */
struct spread change_spread(const struct change *c, const struct side *side)
{
	return (struct spread){ fmax(side->stddev, c->delta == 0 ? 0 : c->count_step / 2),
				side->n };
}

static double give_verdict(struct change *c, double half_width)
{
	double size = fabs(c->delta);

	if ((c->ci_low > 0 || c->ci_high < 0) && size >= c->threshold)
		c->verdict = c->delta > 0 ? VERDICT_HIGHER : VERDICT_LOWER;
	else if (size + half_width <= c->threshold)
		c->verdict = VERDICT_SAME;
	else /* Enough to part the interval from 0, or to fit it within the threshold. */
		return size >= c->threshold ? size : c->threshold - size;
	return 0;
}

double change_conclude(struct change *c, const struct welch *test)
{
	double goal = 0;

	c->verdict = VERDICT_INCONCLUSIVE;
	if (c->unequal_lengths)
		c->obstacle =
			"the traces differ in length by more than 5%; use --per-second or --range";
	if (test) {
		c->ci_low = c->delta - test->half_width;
		c->ci_high = c->delta + test->half_width;
		c->p = test->p;
		goal = c->obstacle ? 0 : give_verdict(c, test->half_width);
	} else if (!c->obstacle) {
		c->obstacle =
			"one run on a side cannot tell a change from noise; record at least 3";
	}
	c->outcome = outcome_of(c);
	return goal;
}

bool change_measure(struct change *c, double threshold_pct, double min_delta)
{
	c->ci_low = c->ci_high = c->p = c->q = NAN;
	c->delta = c->base.n && c->now.n ? num_difference(c->now.mean, c->base.mean) : NAN;
	c->delta_pct = c->base.mean == 0 ? NAN : 100 * c->delta / fabs(c->base.mean);
	c->threshold_pct = threshold_pct;
	c->min_delta = min_delta;
	c->threshold = fmax(num_rounded(fabs(c->base.mean) * threshold_pct / 100), min_delta);
	if (c->unlike)
		c->verdict = VERDICT_NONE;
	else if (isnan(c->delta))
		c->obstacle = "it has no value on one side";
	else if (c->presence == PRESENCE_REGROUPED)
		c->obstacle = "its services are grouped differently; see svchost (all)";
	else
		return true;
	c->outcome = outcome_of(c);
	return false;
}

void change_judge(struct change *c, double threshold_pct, double min_delta)
{
	if (!change_measure(c, threshold_pct, min_delta))
		return;
	if (c->base.n == 1 || c->now.n == 1) {
		change_conclude(c, NULL);
		return;
	}
	struct spread base = change_spread(c, &c->base), now = change_spread(c, &c->now);
	struct welch test = welch_test(c->delta, base, now);
	double goal = change_conclude(c, &test);
	size_t fewer = base.n < now.n ? base.n : now.n;

	if (goal > 0)
		c->runs_needed =
			welch_runs_needed(base, now, goal, fewer + 1, MOST_RUNS_WORTH_NAMING);
}

static void put_figures(struct strbuf *line, const struct change *c)
{
	record_put_num(line, "mean", c->now.mean);
	record_put_num(line, "baseline_mean", c->base.mean);
	record_put_int(line, "n", (int64_t)c->now.n);
	record_put_int(line, "baseline_n", (int64_t)c->base.n);
	record_put_num(line, "delta", c->delta);
	record_put_num(line, "delta_pct", c->delta_pct);
	record_put_num(line, "ci_low", c->ci_low);
	record_put_num(line, "ci_high", c->ci_high);
	record_put_num(line, "p", c->p);
}

static void put_rigs(struct strbuf *line, const struct change *c)
{
	record_put_key(line, "by_rig");
	for (const struct change *rig = c->by_rig; rig < c->by_rig + c->rig_count; rig++) {
		strbuf_adds(line, rig == c->by_rig ? "[{\"rig\":" : ",{\"rig\":");
		if (rig->rig)
			escape_json(line, span_of(rig->rig));
		else
			strbuf_adds(line, "null");
		put_figures(line, rig);
		record_put_str(line, "verdict", rig->verdict ? verdict_names[rig->verdict] : NULL);
		record_put_num(line, "weight", rig->weight);
		strbuf_addc(line, '}');
	}
	strbuf_addc(line, ']');
}

static void put_builds(struct strbuf *line, const struct strlist *builds)
{
	record_put_key(line, "baseline_builds");
	for (size_t i = 0; i < builds->n; i++) {
		strbuf_addc(line, i ? ',' : '[');
		escape_json(line, span_of(builds->v[i]));
	}
	strbuf_addc(line, ']');
}

void change_format(struct strbuf *line, const struct change *c)
{
	record_begin(line, "change");
	record_put_str(line, "trace_type", c->trace_type);
	record_put_str(line, "metric", c->metric);
	record_put_str(line, "entity", c->entity);
	record_put_str(line, "scenario", c->scenario);
	record_put_str(line, "baseline", c->baseline);
	record_put_str(line, "unit", c->unit);
	record_put_str(line, "better", better_names[c->better]);
	put_figures(line, c);
	record_put_num(line, "q", c->q);
	record_put_str(line, "verdict", c->verdict ? verdict_names[c->verdict] : NULL);
	record_put_num(line, "runs_needed", c->runs_needed ? (double)c->runs_needed : NAN);
	record_put_str(line, "presence", presence_names[c->presence]);
	record_put_num(line, "threshold_pct", c->threshold_pct);
	record_put_str(line, "reason", c->obstacle);
	if (c->unequal_lengths)
		record_put_bool(line, "unequal_lengths", true);
	if (c->unlike)
		record_put_str(line, "unlike", unlike_names[c->unlike]);
	if (c->combined)
		record_put_bool(line, "combined", true);
	if (c->is_folded)
		record_put_bool(line, "folded", true);
	if (c->rigs_disagree)
		record_put_str(line, "rigs_disagree", c->rigs_disagree);
	if (c->rigs_left_out)
		record_put_str(line, "rigs_left_out", c->rigs_left_out);
	if (c->baseline_builds && !c->entity)
		put_builds(line, c->baseline_builds);
	if (c->rig_count && (!c->entity || c->rigs_disagree))
		put_rigs(line, c);
	record_end(line);
}

static size_t read_count(const struct record *rec, const char *key)
{
	return (size_t)fmin(fmax(record_num(rec, key), 0), INT32_MAX);
}

/* The first of the names stands for any that is not known. */
static int read_name(struct record *rec, const char *key, const char *const *names)
{
	int index = name_index(names, record_str(rec, key));

	return index < 0 ? 0 : index;
}

bool change_read(struct change *c, struct record *rec, struct series_set *set)
{
	struct map *strings = &set->strings;
	struct entity_name entity = series_set_entity(set, record_str(rec, "entity"));
	struct where where = record_where(rec);

	*c = (struct change){
		.trace_type = map_intern(strings, where.trace_type),
		.metric = map_intern(strings, record_str(rec, "metric")),
		.scenario = map_intern(strings, where.scenario),
		.baseline = map_intern(strings, record_str(rec, "baseline")),
		.unit = map_intern(strings, record_str(rec, "unit")),
		.entity = entity.text,
		.entity_number = entity.number,
		.combined = record_flag(rec, "combined"),
		.is_folded = record_flag(rec, "folded"),
		.presence = (enum presence)read_name(rec, "presence", presence_names),
		.better = (enum better)read_name(rec, "better", better_names),
		.base = { read_count(rec, "baseline_n"), record_num(rec, "baseline_mean"),
			  .stddev = NAN },
		.now = { read_count(rec, "n"), record_num(rec, "mean"), .stddev = NAN },
		.unequal_lengths = record_flag(rec, "unequal_lengths"),
		.unlike = (enum unlike)read_name(rec, "unlike", unlike_names),
		.delta = record_num(rec, "delta"),
		.delta_pct = record_num(rec, "delta_pct"),
		.ci_low = record_num(rec, "ci_low"),
		.ci_high = record_num(rec, "ci_high"),
		.p = record_num(rec, "p"),
		.q = record_num(rec, "q"),
		.threshold_pct = record_num(rec, "threshold_pct"),
		.threshold = NAN,
		.verdict = (enum verdict)read_name(rec, "verdict", verdict_names),
		.obstacle = map_intern(strings, record_str(rec, "reason")),
		.runs_needed = read_count(rec, "runs_needed"),
		.rigs_disagree = map_intern(strings, record_str(rec, "rigs_disagree")),
		.rigs_left_out = map_intern(strings, record_str(rec, "rigs_left_out")),
	};
	c->outcome = outcome_of(c);
	return c->metric && c->baseline;
}

bool change_is_worse(const struct change *c)
{
	return c->outcome == OUTCOME_WORSE;
}

bool change_has_direction(const struct change *c)
{
	return c->outcome <= OUTCOME_LOWER;
}

bool change_is_firm(const struct change *c)
{
	return change_has_direction(c) && (!c->entity || c->q <= SIGNIFICANCE);
}

double change_in_percent(const struct change *c, double amount)
{
	return c->base.mean == 0 ? NAN : num_rounded(100 * amount / fabs(c->base.mean));
}

struct words change_amount(const struct change *c, double amount)
{
	return c->base.mean == 0 ? words_signed(amount, WORDS_HYPHEN)
				 : words_percent_fine(change_in_percent(c, amount));
}

struct words change_interval(const struct change *c)
{
	if (isnan(c->ci_low))
		return (struct words){ "" };
	return words_format("%s to %s", change_amount(c, c->ci_low).text,
			    change_amount(c, c->ci_high).text);
}

struct words change_percent(const struct change *c, const char *minus)
{
	if (isfinite(c->delta_pct) || c->base.mean != 0)
		return words_percent(c->delta_pct, minus);
	return c->delta == 0 ? words_percent(0, minus) : (struct words){ "from 0" };
}

struct words change_runs_needed(const struct change *c)
{
	if (c->outcome != OUTCOME_INCONCLUSIVE || c->obstacle)
		return (struct words){ "" };
	return words_format(
		"needs %s %s runs", c->runs_needed ? "about" : "over",
		words_figure((double)(c->runs_needed ? c->runs_needed : MOST_RUNS_WORTH_NAMING))
			.text);
}
