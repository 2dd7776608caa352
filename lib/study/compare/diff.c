/* Reads a stream, has it compared, and writes the result in the format that was asked for. */
#include "study/compare/diff.h"

#include "study/compare/baseline_hint.h"
#include "study/compare/comparison.h"
#include "study/compare/stray.h"
#include "study/services/service_groups.h"

enum { DEFAULT_TOP = 10 };

/* All zero is empty. */
struct diff_input {
	struct series_set set;
	struct conditions conditions;
	struct run_index undivided; /* the runs that have had a warning of this kind */
	struct strlist errors;
	struct strlist earlier; /* the records of an earlier comparison */
};

/* Comparing a saved stream again replaces these. */
static bool is_of_comparison(struct record *rec)
{
	static const char *const kinds[] = { "copied_runs", "not_comparable", STRAY_KIND, NULL };

	return record_is(rec, "change") || record_is(rec, "gate") ||
	       (record_is(rec, "issue") && name_index(kinds, record_str(rec, "kind")) >= 0);
}

static void take_issue(struct diff_input *in, struct record *rec)
{
	if (str_equal(record_str(rec, "kind"), GROUPS_UNDIVIDED))
		run_index_of(&in->undivided, rec);
	if (str_equal(record_str(rec, "severity"), "error") && record_str(rec, "message"))
		strlist_add(&in->errors, record_str(rec, "message"));
}

static void read_stream(struct diff_input *in, struct stage *st)
{
	static const char *const own_issues[] = { "gate_error", "no_baseline", BASELINE_HINT_KIND,
						  NULL };
	struct strbuf line = { 0 };

	st->skipped_kinds = own_issues;
	for (struct record *rec; (rec = stage_read(st));) {
		size_t known = in->set.all.n;

		if (series_set_take(&in->set, st, rec)) {
			if (in->set.all.n == known)
				continue;
			series_format(&line, &in->set.all.v[known]);
			stage_write(st, strbuf_span(&line));
		} else if (is_of_comparison(rec)) {
			strlist_take(&in->earlier, mem_strndup(rec->line.p, rec->line.len));
		} else if (!conditions_take(&in->conditions, rec) && !record_is(rec, "group")) {
			if (record_is(rec, "issue"))
				take_issue(in, rec);
			stage_pass(st, rec);
		}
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
	groups_pass(&in->set, st);
	groups_warn_of_undivided(&in->set, &in->undivided, st);
	for (size_t i = 0; i < in->set.all.n; i++) {
		const struct series *s = &in->set.all.v[i];

		if (!i || s->metric != s[-1].metric || s->unit != s[-1].unit ||
		    s->trace_type != s[-1].trace_type)
			conditions_note_metric(&in->conditions, stage_config(st), s->trace_type,
					       s->metric, s->unit);
	}
	conditions_check(&in->conditions, st);
	series_set_warn_of_samples(&in->set, st);
}

static void write_records(const struct comparison *all, struct stage *st)
{
	struct strbuf line = { 0 };

	for (size_t i = 0; i < all->changes.n; i++) {
		change_format(&line, &all->changes.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; i < all->gates.n; i++) {
		gate_format(&line, &all->gates.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

static void write_comparison(const struct comparison *all, const struct diff_input *in,
			     struct stage *st, const struct diff_options *options)
{
	const char *format = stage_format(st);
	bool is_markdown = !strcmp(format, "markdown");
	bool has_tables = is_markdown || !strcmp(format, "table");

	if (options->top >= 0 && !has_tables)
		stage_warn(st, "no_effect",
			   "--top has no effect on --format %s; it shortens table and markdown",
			   format);
	if (options->has_thresholds && !all->changes.n)
		stage_warn(
			st, "no_effect",
			"--threshold and --min-delta have no effect, since no metric has stats in two scenarios");
	if (has_tables)
		comparison_print_tables(all, st,
					options->top < 0 ? DEFAULT_TOP : (size_t)options->top,
					is_markdown);
	else if (!strcmp(format, "junit"))
		comparison_print_junit(all, st, &in->errors);
	else
		write_records(all, st);
}

void diff_run(struct stage *st, const struct diff_options *options)
{
	struct diff_input in = { 0 };
	struct comparison all = { 0 };

	if (!strcmp(stage_format(st), "table"))
		st->out.rendering = RENDER_NOTHING;
	read_stream(&in, st);
	if (stage_ok(st))
		check_as_a_whole(&in, st);
	if (stage_ok(st) && (in.set.all.n || !st->error_seen))
		all = comparison_make(&in.set, &in.conditions, st, options);
	if (stage_ok(st))
		write_comparison(&all, &in, st, options);
	comparison_release(&all);
	series_set_release(&in.set);
	conditions_release(&in.conditions);
	run_index_release(&in.undivided);
	strlist_release(&in.errors);
	strlist_release(&in.earlier);
}
