#include "view/report/change.h"

#include <math.h>

static const struct {
	const char *word, *tone;
} outcomes[OUTCOME_COUNT] = {
	[OUTCOME_BETTER] = { "better", "better" },
	[OUTCOME_WORSE] = { "worse", "worse" },
	[OUTCOME_HIGHER] = { "higher", "moved" },
	[OUTCOME_LOWER] = { "lower", "moved" },
	[OUTCOME_SAME] = { "same", "same" },
	[OUTCOME_INCONCLUSIVE] = { "inconclusive", "unsure" },
	[OUTCOME_UNTESTED] = { "untested", "unsure" },
	[OUTCOME_UNEQUAL] = { "unequal lengths", "unsure" },
	[OUTCOME_REGROUPED] = { "regrouped", "unsure" },
	[OUTCOME_ONE_SIDED] = { "one side only", "unsure" },
};

const char *outcome_word(enum outcome outcome)
{
	return outcomes[outcome].word;
}

const char *outcome_tone(enum outcome outcome)
{
	return outcomes[outcome].tone;
}

static enum outcome outcome_of(struct record *rec)
{
	const char *verdict = record_str(rec, "verdict");
	const char *better = record_str(rec, "better");
	bool higher = str_equal(verdict, "higher");

	if (str_equal(record_str(rec, "presence"), "regrouped"))
		return OUTCOME_REGROUPED;
	if (isnan(record_num(rec, "delta")))
		return OUTCOME_ONE_SIDED;
	if (higher || str_equal(verdict, "lower")) {
		if (str_equal(better, "neither"))
			return higher ? OUTCOME_HIGHER : OUTCOME_LOWER;
		return higher == str_equal(better, "higher") ? OUTCOME_BETTER : OUTCOME_WORSE;
	}
	if (str_equal(verdict, "same"))
		return OUTCOME_SAME;
	if (record_flag(rec, "unequal_lengths"))
		return OUTCOME_UNEQUAL;
	if (record_num(rec, "n") < 2 || record_num(rec, "baseline_n") < 2)
		return OUTCOME_UNTESTED;
	return OUTCOME_INCONCLUSIVE;
}

bool change_parse(struct change *change, struct record *rec, struct map *strings)
{
	struct where where = record_where(rec);

	*change = (struct change){
		.trace_type = map_intern(strings, where.trace_type),
		.scenario = map_intern(strings, where.scenario),
		.metric = map_intern(strings, record_str(rec, "metric")),
		.baseline = map_intern(strings, record_str(rec, "baseline")),
		.unit = map_intern(strings, record_str(rec, "unit")),
		.entity = map_intern(strings, record_str(rec, "entity")),
		.reason = map_intern(strings, record_str(rec, "reason")),
		.outcome = outcome_of(rec),
		.is_new = str_equal(record_str(rec, "presence"), "new"),
		.is_gone = str_equal(record_str(rec, "presence"), "gone"),
		.combined = record_flag(rec, "combined"),
		.mean = record_num(rec, "mean"),
		.baseline_mean = record_num(rec, "baseline_mean"),
		.delta = record_num(rec, "delta"),
		.delta_pct = record_num(rec, "delta_pct"),
		.ci_low = record_num(rec, "ci_low"),
		.ci_high = record_num(rec, "ci_high"),
		.p = record_num(rec, "p"),
		.q = record_num(rec, "q"),
		.runs_needed = record_num(rec, "runs_needed"),
		.threshold_pct = record_num(rec, "threshold_pct"),
	};
	return change->metric && change->baseline;
}

bool change_has_direction(const struct change *change)
{
	return change->outcome <= OUTCOME_LOWER;
}

bool change_is_firm(const struct change *change)
{
	return change_has_direction(change) && (!change->entity || change->q <= CHANGE_MAX_Q);
}

struct words change_percent(const struct change *change, const char *minus)
{
	if (isfinite(change->delta_pct) || change->baseline_mean != 0)
		return words_percent(change->delta_pct, minus);
	return change->delta == 0 ? words_percent(0, minus) : (struct words){ "from 0" };
}
