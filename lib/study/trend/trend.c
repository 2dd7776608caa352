/* Reads a stream, has its history surveyed, and writes the result. */
#include "study/trend/trend.h"

#include <math.h>

#include "study/services/service_groups.h"
#include "study/trend/survey.h"

static bool is_of_earlier_survey(struct record *rec)
{
	return record_is(rec, "shift") || record_is(rec, "trend") ||
	       (record_is(rec, "gate") && record_flag(rec, "trend"));
}

static void read_stream(struct survey *all)
{
	static const char *const own_issues[] = { "trend_gate_error", "trend_rigs",
						  "trend_short",      "trend_too_long",
						  "no_start_time",    NULL };
	struct stage *st = all->st;

	st->skipped_kinds = own_issues;
	for (struct record *rec; (rec = stage_read(st));) {
		if (is_of_earlier_survey(rec))
			continue;
		/* What etw-diff has pooled for a baseline is no build. */
		if (!record_flag(rec, "pooled") && !series_set_take(all->set, st, rec))
			conditions_take(all->conditions, rec);
		stage_pass(st, rec);
	}
}

static void survey_and_write(struct survey *all, const struct trend_options *options)
{
	struct stage *st = all->st;
	const struct config *cfg = stage_config(st);

	all->limits = (struct shift_limits){ isnan(options->threshold_pct) ? cfg->threshold
									   : options->threshold_pct,
					     options->min_delta };
	groups_join(all->set, st);
	grids_build(&all->grids, all->set, st);
	all->wanted = gate_specs_parse(options->gates.n ? &options->gates : &cfg->fail_on,
				       &all->grids, &all->arena);
	series_set_warn_of_samples(all->set, st);
	survey_make(all);
	if (all->set->all.n || options->gates.n)
		survey_judge_gates(all, !options->gates.n);
	if (st->out.rendering == RENDER_NOTHING)
		survey_print(all);
	else
		survey_write_records(all);
}

void trend_run(struct stage *st, const struct trend_options *options)
{
	struct series_set set = { 0 };
	struct conditions conditions = { 0 };
	struct survey all = { st, &set, &conditions, .by_time = str_equal(options->order, "time") };

	if (options->order && !all.by_time && strcmp(options->order, "name") != 0) {
		stage_usage(st, "--order takes name or time, not '%s'", options->order);
		return;
	}
	if (!strcmp(stage_format(st), "table"))
		st->out.rendering = RENDER_NOTHING;
	read_stream(&all);
	if (stage_ok(st))
		survey_and_write(&all, options);
	survey_release(&all);
	series_set_release(&set);
	conditions_release(&conditions);
}
