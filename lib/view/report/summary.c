#include "view/report/summary.h"

#include <math.h>
#include <stdlib.h>

#include "base/table.h"
#include "base/utf.h"
#include "view/report/answer.h"
#include "view/report/contents.h"
#include "view/report/ignored.h"

#define SUMMARY_ROWS 8
#define CONSUMER_METRICS 4
#define CONSUMERS_EACH 3
#define STRAYS_SHOWN 3
#define DIAGNOSES_SHOWN 5
#define PATTERN_SCENARIOS 8
#define NAME_END_WIDTH 20
#define INDENT "  "
#define UNVERIFIED_TAG " (unverified)"

static PRINTF_LIKE(2, 3) void line_add(struct strbuf *out, const char *fmt, ...)
{
	struct strbuf text = { 0 };

	STRBUF_ADD_VARARGS(&text, fmt);
	utf_add_printable(out, strbuf_span(&text));
	strbuf_addc(out, '\n');
	strbuf_release(&text);
}

static void cell_add_name(struct table *table, const char *name)
{
	struct strbuf cell = { 0 };

	words_add_shortened(&cell, name, NAME_END_WIDTH, NAME_END_WIDTH);
	table_add(table, TABLE_LEFT, strbuf_str(&cell));
	strbuf_release(&cell);
}

static void cell_add_figure(struct table *table, struct words figure, const char *unit)
{
	char *cell = str_format("%s%s", figure.text, unit);

	table_add(table, TABLE_RIGHT, cell);
	free(cell);
}

static void cell_add_topic(struct table *table, const struct topic *topic, bool is_repeat)
{
	if (topic->findings->types.n > 1)
		cell_add_name(table, is_repeat ? "" : topic->type->name);

	struct strbuf title = { 0 };

	if (!is_repeat)
		words_add_shortened(&title, topic->title, NAME_END_WIDTH, NAME_END_WIDTH);
	if (!is_repeat && topic_note(topic, NOTE_UNVERIFIED))
		strbuf_adds(&title, UNVERIFIED_TAG);
	table_add(table, TABLE_LEFT, strbuf_str(&title));
	strbuf_release(&title);
}

static void table_add_titled(struct strbuf *out, const char *title, struct table *table)
{
	if (table->cells.n)
		strbuf_addf(out, "\n%s\n", title);
	table_render(table, INDENT, out);
}

static void summary_add_movers(struct strbuf *out, const struct findings *findings)
{
	const struct result *largest[SUMMARY_ROWS];
	size_t count = answer_largest_changes(findings, largest, SUMMARY_ROWS);
	struct table table = { 0 };

	for (size_t i = 0; i < count; i++) {
		const struct topic *topic = largest[i]->topic;
		const struct change *total = largest[i]->total_change;
		const struct change *mover = answer_top_mover(largest[i]);

		if (findings->scenarios.n > 2)
			cell_add_name(&table, largest[i]->label);
		cell_add_topic(&table, topic, false);
		table_add(&table, TABLE_RIGHT, change_percent(total, WORDS_HYPHEN).text);
		table_add(&table, TABLE_LEFT, outcome_names[total->outcome]);
		if (mover) {
			cell_add_figure(&table, words_signed(mover->delta, WORDS_HYPHEN),
					topic->delta_unit);
			cell_add_name(&table, mover->entity);
		}
		table_end_row(&table);
	}
	table_add_titled(out, "Largest changes, each with its largest mover:", &table);
}

static void summary_add_setback(struct strbuf *out, const struct findings *findings)
{
	const struct result *where;
	const struct change *setback = answer_hidden_setback(findings, &where);

	if (setback)
		line_add(out, "The totals hide that %s got worse: %s %s%s (%s, %s).",
			 setback->entity, where->topic->title,
			 words_signed(setback->delta, WORDS_HYPHEN).text, where->topic->delta_unit,
			 where->topic->type->name, where->label);
}

/* Those that decide a verdict come first, since they are warnings. */
static void summary_add_strays(struct strbuf *out, const struct findings *findings)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->issues.all.n; i++) {
		const struct issue *issue = &findings->issues.all.v[i];

		if (str_equal(issue->kind, NOTE_STRAY) && count++ < STRAYS_SHOWN)
			line_add(out, "%s.", issue->message);
	}
	if (count > STRAYS_SHOWN)
		line_add(out, "%zu more %s a stray run.", count - STRAYS_SHOWN,
			 words_plural(count - STRAYS_SHOWN, "total has", "totals have"));
}

static void summary_add_ignored(struct strbuf *out, const struct findings *findings)
{
	char *sentence = ignored_sentence(findings);

	if (sentence)
		line_add(out, "%s", sentence);
	free(sentence);
}

static void table_add_consumers(struct table *table, const struct result *total)
{
	size_t shown = 0;

	for (size_t i = 0; i < total->stats.n && shown < CONSUMERS_EACH; i++) {
		const struct series *stat = total->stats.v[i];
		double share = answer_share(total, stat);

		if (!topic_counts(total->topic, stat->entity))
			continue;
		cell_add_topic(table, total->topic, shown++ > 0);
		cell_add_figure(table, words_figure(stat->mean), total->topic->unit);
		table_add(table, TABLE_RIGHT, isnan(share) ? "" : words_share(share).text);
		cell_add_name(table, stat->entity);
		if (topic_is_recorder(total->topic, stat->entity))
			table_add(table, TABLE_LEFT, "(cost of recording)");
		table_end_row(table);
	}
}

static void summary_add_consumers(struct strbuf *out, const struct findings *findings)
{
	const struct result *totals[CONSUMER_METRICS];
	size_t count = answer_main_totals(findings, totals, CONSUMER_METRICS);
	struct table table = { 0 };

	for (size_t i = 0; i < count; i++)
		table_add_consumers(&table, totals[i]);
	table_add_titled(out, "Top consumers:", &table);
}

static void summary_add_diagnoses(struct strbuf *out, const struct report_diagnoses *diagnoses)
{
	for (size_t i = 0; i < diagnoses->all.n && i < DIAGNOSES_SHOWN; i++) {
		const struct report_diagnosis *d = &diagnoses->all.v[i];

		line_add(out, INDENT "%s%s: %s", pattern_title(d->pattern),
			 d->is_unverified ? UNVERIFIED_TAG : "", d->message);
		if (d->next)
			line_add(out, INDENT INDENT "To look closer: %s", d->next);
	}
	if (diagnoses->all.n > DIAGNOSES_SHOWN)
		line_add(out, INDENT "The report has %zu more.",
			 diagnoses->all.n - DIAGNOSES_SHOWN);
}

static void summary_add_nothing_found(struct strbuf *out, const struct report_diagnoses *diagnoses)
{
	char *patterns = patterns_listed(&diagnoses->absent);
	size_t others = diagnoses->unchecked.n;

	if (!diagnoses->found.n && diagnoses->absent.n)
		line_add(out, "No sign of %s%s.", patterns,
			 others ? words_format("; %zu other %s could not be checked", others,
					       words_plural(others, "pattern", "patterns"))
					  .text
				: "");
	free(patterns);
}

static void table_add_pattern(struct table *table, const struct findings *findings,
			      const char *pattern)
{
	const struct report_diagnoses *d = &findings->diagnoses;
	bool skips_zeros = findings->scenarios.n > PATTERN_SCENARIOS;
	char *title = str_format("%s%s", pattern_title(pattern),
				 pattern_is_unverified(d, pattern) ? UNVERIFIED_TAG : "");
	size_t rows = 0;

	for (size_t i = 0; i < d->counts.n; i++) {
		const struct pattern_count *count = &d->counts.v[i];

		if (!str_equal(count->pattern, pattern) || !count->checked ||
		    (skips_zeros && !count->found))
			continue;
		table_add(table, TABLE_LEFT, rows ? "" : title);
		if (rows++ == PATTERN_SCENARIOS) {
			table_add(table, TABLE_RIGHT, "and more");
			table_end_row(table);
			break;
		}
		table_add(table, TABLE_RIGHT,
			  words_format("%zu of %zu", count->found, count->checked).text);
		if (findings->types.n > 1)
			cell_add_name(table, count->where.trace_type);
		cell_add_name(table, findings_label(findings, count->where.scenario));
		table_end_row(table);
	}
	free(title);
}

static void summary_add_patterns(struct strbuf *out, const struct findings *findings)
{
	struct table table = { 0 };

	for (size_t p = 0; p < findings->diagnoses.found.n; p++)
		table_add_pattern(&table, findings, findings->diagnoses.found.v[p]);
	table_add_titled(out, "Diagnoses, with the runs that show them:", &table);
}

static void summary_add_rest(struct strbuf *out, size_t names)
{
	if (names > SUMMARY_ROWS)
		line_add(out, INDENT "and %zu more", names - SUMMARY_ROWS);
}

static void summary_add_spans(struct strbuf *out, const struct findings *findings)
{
	struct table table = { 0 };
	size_t timed = 0;

	while (timed < findings->span_counts.n && !isnan(findings->span_counts.v[timed].longest_ms))
		timed++;
	for (size_t i = 0; i < timed && i < SUMMARY_ROWS; i++) {
		const struct span_count *spans = &findings->span_counts.v[i];

		cell_add_figure(&table, words_figure(spans->count), "");
		table_add(&table, TABLE_LEFT, spans->kind);
		cell_add_figure(&table, words_figure(spans->longest_ms), " ms");
		cell_add_name(&table, spans->name);
		if (spans->is_unverified)
			table_add(&table, TABLE_LEFT, UNVERIFIED_TAG);
		if (spans->is_doubtful)
			table_add(&table, TABLE_LEFT, "(may be wrongly paired)");
		table_end_row(&table);
	}
	table_add_titled(out, "Spans, with their count and the longest:", &table);
	summary_add_rest(out, timed);
}

static void summary_add_events(struct strbuf *out, const struct findings *findings)
{
	const struct issue *outside = issues_find(&findings->issues, NOTE_EVENTS_OUTSIDE);
	struct table table = { 0 };

	for (size_t i = 0; i < findings->event_counts.n && i < SUMMARY_ROWS; i++) {
		const struct event_kind *events = &findings->event_counts.v[i];

		cell_add_figure(&table, words_figure(events->count), "");
		cell_add_name(&table, events->provider);
		cell_add_name(&table, events->name);
		table_end_row(&table);
	}
	table_add_titled(out, "Events, by provider and name:", &table);
	summary_add_rest(out, findings->event_counts.n);
	if (outside)
		line_add(out, "%s.", outside->message);
}

static void summary_add_gates(struct strbuf *out, const struct findings *findings)
{
	size_t passed = findings->gate_counts[GATE_PASSED];

	for (size_t i = 0; i < findings->gates.n - passed; i++) {
		const struct gate *gate = &findings->gates.v[i];

		line_add(out, "Gate %s: %s%s%s%s%s: %s",
			 gate->state == GATE_FAILED ? "FAILED" : "could not judge", gate->spec,
			 *gate->trace_type ? ", " : "", gate->trace_type,
			 *gate->scenario ? ", " : "", findings_label(findings, gate->scenario),
			 gate->reason);
	}
	if (passed)
		line_add(out, "%zu of %zu %s passed.", passed, findings->gates.n,
			 words_plural(findings->gates.n, "gate", "gates"));
}

void summary_add(struct strbuf *out, const struct findings *findings, const char *report_path)
{
	size_t errors = issues_count(&findings->issues, SEVERITY_ERROR);
	size_t warnings = issues_count(&findings->issues, SEVERITY_WARNING);
	char *sentence = answer_headline(findings);
	char *caveat = answer_caveat(findings);

	line_add(out, "%s", sentence);
	if (caveat)
		line_add(out, "%s", caveat);
	free(sentence);
	free(caveat);
	if (findings->data_note)
		line_add(out, "(%s)", findings->data_note);
	if (findings_are_of_one_run(findings)) {
		summary_add_diagnoses(out, &findings->diagnoses);
		summary_add_nothing_found(out, &findings->diagnoses);
	} else {
		summary_add_patterns(out, findings);
	}
	if (findings->scenarios.n == 1)
		summary_add_consumers(out, findings);
	else
		summary_add_movers(out, findings);
	if (contents_are_shown(findings)) {
		summary_add_spans(out, findings);
		summary_add_events(out, findings);
	}
	strbuf_addc(out, '\n');
	summary_add_setback(out, findings);
	summary_add_strays(out, findings);
	summary_add_ignored(out, findings);
	summary_add_gates(out, findings);
	if (errors || warnings)
		line_add(out, "The report lists %zu %s and %zu %s.", errors,
			 words_plural(errors, "error", "errors"), warnings,
			 words_plural(warnings, "warning", "warnings"));
	line_add(out, "Report: %s", report_path);
}
