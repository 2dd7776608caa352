/* Reads a stream, has it compared, and writes the result in the format that was asked for. */
#include "study/compare/diff.h"

#include <math.h>
#include <stdlib.h>

#include "stream/record/write_many.h"
#include "study/compare/baseline_hint.h"
#include "study/compare/comparison.h"
#include "study/compare/culprits.h"
#include "study/compare/likeness.h"
#include "study/compare/nightly.h"
#include "study/compare/rigs.h"
#include "study/compare/stray.h"
#include "study/services/service_groups.h"

enum { DEFAULT_TOP = 10 };

/* All zero is empty. */
struct diff_input {
	struct series_set set;
	struct conditions conditions;
	struct run_index undivided; /* the runs that have had a warning of this kind */
	struct strlist errors;
	struct map unverified;	/* TRACE_TYPE/METRIC */
	struct strlist earlier; /* the records of an earlier comparison */
};

/* Comparing a saved stream again replaces these. */
static bool is_of_comparison(struct record *rec)
{
	static const char *const kinds[] = { "copied_runs",	"not_comparable",
					     STRAY_KIND,	RIGS_DISAGREE_KIND,
					     RIG_LEFT_OUT_KIND, "first_build",
					     BUILD_ORDER_KIND,	NULL };

	if (record_is(rec, "stat") || record_is(rec, "total"))
		return record_flag(rec, "pooled");
	return record_is(rec, "change") || (record_is(rec, "gate") && !record_flag(rec, "trend")) ||
	       (record_is(rec, "issue") && name_index(kinds, record_str(rec, "kind")) >= 0);
}

static void take_issue(struct diff_input *in, struct record *rec)
{
	if (str_equal(record_str(rec, "kind"), GROUPS_UNDIVIDED))
		run_index_of(&in->undivided, rec);
	if (str_equal(record_str(rec, "severity"), "error") && record_str(rec, "message"))
		strlist_add(&in->errors, record_str(rec, "message"));
	if (str_equal(record_str(rec, "kind"), "unverified_table")) {
		char *name = str_format("%s/%s", words_or(record_str(rec, "trace_type"), ""),
					words_or(record_str(rec, "metric"), ""));

		map_intern(&in->unverified, name);
		free(name);
	}
}

/* Only records can carry it on, and a comparison may well pass while an older step lasts. */
static void mention_trend_gate(struct stage *st, struct record *rec)
{
	if (strcmp(stage_format(st), "json") != 0)
		stage_note(
			st,
			"the trend's gate %s has not passed, which this comparison does not show",
			words_or(record_str(rec, "spec"), ""));
}

static void read_stream(struct diff_input *in, struct stage *st)
{
	static const char *const own_issues[] = { "gate_error", "no_baseline", BASELINE_HINT_KIND,
						  NULL };
	struct strbuf line = { 0 };

	st->skipped_kinds = own_issues;
	for (struct record *rec; (rec = stage_read(st));) {
		size_t known = in->set.all.n;

		if (is_of_comparison(rec)) {
			strlist_take(&in->earlier, mem_strndup(rec->line.p, rec->line.len));
		} else if (series_set_take(&in->set, st, rec)) {
			/* Another rig's results may yet join it. */
			if (in->set.all.n == known || in->set.all.v[known].rigs)
				continue;
			series_format(&line, &in->set.all.v[known]);
			stage_write(st, strbuf_span(&line));
		} else if (!conditions_take(&in->conditions, rec) && !record_is(rec, "group")) {
			if (record_is(rec, "issue"))
				take_issue(in, rec);
			else if (record_is(rec, "gate") && !record_flag(rec, "passed"))
				mention_trend_gate(st, rec);
			stage_pass(st, rec);
		}
	}
	series_set_fill_rigs(&in->set);
	for (size_t i = 0; i < in->set.all.n; i++) {
		if (!in->set.all.v[i].rigs)
			continue;
		series_format(&line, &in->set.all.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; !in->set.all.n && i < in->earlier.n; i++)
		stage_write(st, span_of(in->earlier.v[i]));
	strbuf_release(&line);
}

/* Does what the earlier stages would have done, had they seen all of a stream that was joined
 * after them. */
static void check_as_a_whole(struct diff_input *in, struct stage *st)
{
	groups_join(&in->set, st);
	groups_warn_of_undivided(&in->set, &in->undivided, st);
	for (size_t i = 0; i < in->set.all.n; i++) {
		const struct series *s = &in->set.all.v[i];

		if (!i || s->metric != s[-1].metric || s->unit != s[-1].unit ||
		    s->trace_type != s[-1].trace_type)
			conditions_note_metric(&in->conditions, stage_config(st), s->trace_type,
					       s->metric, s->unit);
	}
	conditions_check(&in->conditions, st);
	conditions_sum_lengths(&in->conditions);
	series_set_warn_of_samples(&in->set, st);
	copies_find(&in->conditions, &in->set, st);
}

/* Flags win over the config, whose gates wait until there is something to compare. */
static struct diff_options settle_options(const struct diff_options *given,
					  const struct diff_input *in, struct stage *st)
{
	const struct config *cfg = stage_config(st);
	struct diff_options options = *given;
	size_t scenarios = in->set.scenarios.n;

	if (isnan(options.threshold_pct))
		options.threshold_pct = cfg->threshold;
	options.gates_from = given->gates.n ? "--fail-on" : "fail_on";
	if (!options.gates.n && !options.no_gates)
		options.gates = cfg->fail_on;
	if (options.strict && !options.gates.n)
		stage_usage(st, "--strict goes with --fail-on, or fail_on in the config");
	bool is_first = scenarios == 1 && nightly_builds(&in->set, st);

	if (is_first || (scenarios <= 1 && options.gates.n && !given->gates.n)) {
		stage_issue(st,
			    &(struct issue){ options.gates.n && is_first ? SEVERITY_WARNING
									 : SEVERITY_INFO,
					     .kind = "first_build" },
			    "there is no second %s yet, so nothing is compared%s",
			    is_first ? "build" : "scenario",
			    options.gates.n ? " and no gate is judged" : "");
		options.gates.n = 0;
		options.has_thresholds = false;
	}
	return options;
}

struct change_choice {
	const struct comparison *all;
	const struct culprits *culprits; /* NULL for all changes */
};

static void format_chosen(const void *context, size_t number, struct strbuf *line)
{
	const struct change_choice *choice = context;
	const struct change *c = &choice->all->changes.v[number];

	if (!choice->culprits || !c->entity || comparison_find_gate(choice->all, c) ||
	    culprits_have(choice->culprits, c))
		change_format(line, c);
}

static void write_records(const struct comparison *all, struct stage *st, bool summary)
{
	struct culprits culprits =
		summary ? culprits_find(all, stage_config(st)) : (struct culprits){ 0 };
	struct strbuf line = { 0 };

	stage_write_many(st, all->changes.n, format_chosen,
			 &(struct change_choice){ all, summary ? &culprits : NULL });
	for (size_t i = 0; i < all->gates.n; i++) {
		gate_format(&line, &all->gates.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	culprits_release(&culprits);
	strbuf_release(&line);
}

static void write_comparison(const struct comparison *all, const struct diff_input *in,
			     struct stage *st, const struct diff_options *options)
{
	const char *format = stage_format(st);
	bool is_markdown = !strcmp(format, "markdown");
	bool has_tables = is_markdown || !strcmp(format, "table");
	bool is_metrics = !strcmp(format, "openmetrics"), is_junit = !strcmp(format, "junit");
	size_t top = options->top < 0 ? DEFAULT_TOP : (size_t)options->top;

	if (options->summary && is_junit)
		stage_warn(
			st, "no_effect",
			"--summary has no effect on --format junit, which has only gates and totals");
	if (options->top >= 0 && !has_tables && !is_metrics)
		stage_warn(
			st, "no_effect",
			"--top has no effect on --format %s; it shortens table, markdown and openmetrics",
			format);
	if (options->has_thresholds && !all->changes.n)
		stage_warn(
			st, "no_effect",
			"--threshold and --min-delta have no effect, since no metric has stats in two scenarios");
	if (has_tables && options->summary)
		comparison_print_summary(all, st, &in->errors, &in->unverified, is_markdown);
	else if (has_tables)
		comparison_print_tables(all, st, top, is_markdown);
	else if (is_metrics)
		comparison_print_openmetrics(all, st, &in->errors,
					     options->summary ? 0
					     : top	      ? top
							      : SIZE_MAX);
	else if (is_junit)
		comparison_print_junit(all, st, &in->errors);
	else
		write_records(all, st, options->summary);
}

static struct comparison compare_input(struct diff_input *in, struct stage *st,
				       const struct diff_options *options)
{
	nightly_pool(&in->set, &in->conditions, st);
	groups_pass(&in->set, st);
	if (!stage_ok(st) || (!in->set.all.n && st->error_seen))
		return (struct comparison){ 0 };
	return comparison_make(&in->set, &in->conditions, st, options);
}

void diff_run(struct stage *st, const struct diff_options *given)
{
	struct diff_options options = *given;
	struct diff_input in = { 0 };
	struct comparison all = { 0 };

	if (!strcmp(stage_format(st), "table"))
		st->out.rendering = RENDER_NOTHING;
	read_stream(&in, st);
	if (stage_ok(st))
		check_as_a_whole(&in, st);
	if (stage_ok(st))
		options = settle_options(given, &in, st);
	if (stage_ok(st))
		all = compare_input(&in, st, &options);
	if (stage_ok(st))
		write_comparison(&all, &in, st, &options);
	comparison_release(&all);
	series_set_release(&in.set);
	conditions_release(&in.conditions);
	run_index_release(&in.undivided);
	strlist_release(&in.errors);
	map_release(&in.unverified);
	strlist_release(&in.earlier);
}
