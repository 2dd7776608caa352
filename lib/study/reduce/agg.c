#include "study/reduce/agg.h"

#include <stdlib.h>

#include "study/compare/conditions.h"
#include "study/compare/fairness.h"
#include "study/reduce/raw_csv.h"
#include "study/reduce/reduction.h"

/* All zero is empty. */
struct agg_input {
	struct sample_store store;
	struct conditions conditions;
	struct issues problems; /* for --validate */
	bool has_results;
	bool has_sums; /* results that --per-second would have divided */
};

static void reduce_table(struct stage *st, struct agg_input *in, const struct sample_table *table,
			 const struct fold_rules *rules)
{
	const struct config *cfg = stage_config(st);
	bool per_second = rules->options->per_second && metric_accumulates(cfg, table->metric);
	const char *unit = words_or(table->unit, config_metric(cfg, table->metric)->unit);
	char *rate = str_format("%s" PER_SECOND_SUFFIX, words_or(unit, "1"));

	unit = per_second ? rate : unit;
	if (table->samples.n || !in->has_results)
		conditions_note_metric(&in->conditions, cfg, table->trace_type, table->metric,
				       unit);
	reduction_write(st, &in->store, table, rules, unit, per_second);
	free(rate);
}

static void reduce_tables(struct stage *st, struct agg_input *in, const struct agg_options *options)
{
	struct fold_rules rules;

	fold_rules_init(&rules, &in->store, st, options);
	for (size_t i = 0; i < in->store.tables.n && stage_ok(st); i++) {
		const struct sample_table *table = &in->store.tables.v[i];
		struct issue issue = { SEVERITY_ERROR, "mixed_units",
				       .where.trace_type = table->trace_type,
				       .metric = table->metric };
		if (table->other_unit)
			stage_issue(
				st, &issue,
				"%s/%s is left out: its samples are in both %s and %s; give the metric a unit or a transform in its block",
				table->trace_type, table->metric, table->unit, table->other_unit);
		else
			reduce_table(st, in, table, &rules);
	}
	fold_rules_release(&rules);
}

/* The samples of a stream with results have been removed, and its coverage no longer means 0. */
static bool has_work(const struct sample_store *store, bool has_results)
{
	bool has_samples = false;

	for (size_t i = 0; i < store->tables.n; i++)
		has_samples |= store->tables.v[i].samples.n > 0;
	return has_samples || (store->tables.n && !has_results);
}

static void take_result(struct agg_input *in, struct stage *st, struct record *rec)
{
	const char *metric = record_str(rec, "metric");

	in->has_results = true;
	if (!metric)
		return;
	conditions_note_metric(&in->conditions, stage_config(st), record_where(rec).trace_type,
			       metric, record_str(rec, "unit"));
	in->has_sums = in->conditions.types_with_sums.n > 0;
}

static void read_stream(struct agg_input *in, struct stage *st, const struct agg_options *options)
{
	for (struct record *rec; (rec = stage_read(st));) {
		if (sample_store_take(&in->store, st, rec))
			continue;
		if (record_is(rec, "stat") || record_is(rec, "total"))
			take_result(in, st, rec);
		if (options->validate && record_is(rec, "issue") && record_str(rec, "severity") &&
		    record_str(rec, "message"))
			issues_add(&in->problems, &(struct issue){ 0 }, "%s: %s",
				   record_str(rec, "severity"), record_str(rec, "message"));
		if (!conditions_take(&in->conditions, rec))
			stage_pass(st, rec);
	}
}

static void warn_of_idle_options(const struct agg_input *in, struct stage *st,
				 const struct agg_options *options, bool worked)
{
	static const char again[] = "give it to the etw-run or etw-agg that reads the samples";
	const char *input =
		worked ? "the results that the input already has" : "an input without samples";

	if (options->per_second && (in->has_sums || !worked))
		stage_warn(st, "no_effect", "--per-second has no effect on %s; %s", input, again);
	/* An update of some metrics repeats the options of the whole. */
	else if (options->per_second && !options->update && !in->conditions.types_with_rates.n)
		stage_warn(
			st, "no_effect",
			"--per-second has no effect, since none of these metrics grows with time");
	if (options->missing && (in->has_results || !worked))
		stage_warn(st, "no_effect", "--missing has no effect on %s; %s", input, again);
	if (options->max_entities > 0 && (in->has_results || !worked))
		stage_warn(st, "no_effect", "--max-entities has no effect on %s; %s", input, again);
	if (options->raw && !worked)
		stage_note(st, "--raw has no effect on an input without samples, so " RAW_FILE
			       " is not written");
}

void agg_run(struct stage *st, const struct agg_options *options)
{
	struct agg_input in = { 0 };

	read_stream(&in, st, options);
	if (stage_ok(st)) {
		sample_store_sort(&in.store, st);
		bool works = has_work(&in.store, in.has_results);
		struct raw_job *raw = works && options->raw && !st->input_broken
					      ? raw_start(st, &in.store, options->update)
					      : NULL;

		if (works)
			reduce_tables(st, &in, options);
		conditions_check(&in.conditions, st);
		if (!st->input_broken)
			warn_of_idle_options(&in, st, options, works);
		if (raw)
			raw_finish(raw, st);
		if (options->validate && !st->input_broken)
			raw_validate(st, &in.store, &in.problems);
	}
	issues_release(&in.problems);
	conditions_release(&in.conditions);
	sample_store_release(&in.store);
}
