#include "view/report/summary.h"

#include <math.h>
#include <stdlib.h>

#include "view/report/answer.h"
#include "view/report/contents.h"
#include "view/report/highlights.h"
#include "view/report/ignored.h"
#include "view/report/stories.h"
#include "view/report/summary_text.h"

#define SUMMARY_ROWS 8
#define CONSUMERS_EACH 3
#define STRAYS_SHOWN 3
#define DIAGNOSES_SHOWN 5
#define PATTERN_SCENARIOS 8
#define STORY_MOVERS 3

/* The mover's change comes after its name, so that it cannot pass for the total's. */
static void cell_add_mover(struct table *table, const struct result *result)
{
	const struct change *mover = answer_top_mover(result);
	struct strbuf cell = { 0 };

	if (!mover)
		return;
	strbuf_adds(&cell, "led by ");
	name_add(&cell, mover->entity);
	strbuf_addf(&cell, " (%s%s)", words_signed(mover->delta, WORDS_HYPHEN).text,
		    result->topic->delta_unit);
	table_add(table, TABLE_LEFT, strbuf_str(&cell));
	strbuf_release(&cell);
}

static void summary_add_changes(struct strbuf *out, const char *title, struct highlights totals)
{
	struct table table = { 0 };

	for (size_t i = 0; i < totals.n; i++) {
		const struct topic *topic = totals.v[i]->topic;
		const struct change *total = totals.v[i]->total_change;

		cell_add_topic(&table, topic, i ? totals.v[i - 1]->topic : NULL);
		if (topic->findings->scenarios.n > 2)
			cell_add_name(&table, totals.v[i]->label);
		table_add(&table, TABLE_RIGHT, change_percent(total, WORDS_HYPHEN).text);
		table_add(&table, TABLE_LEFT, outcome_names[total->outcome]);
		cell_add_figure(&table,
				words_format("%s to %s", words_figure(total->base.mean).text,
					     words_figure(total->now.mean).text),
				topic->unit);
		cell_add_mover(&table, totals.v[i]);
		table_end_row(&table);
	}
	table_add_titled(out, title, &table);
	if (totals.more)
		line_add(out, INDENT "The report has %zu more.", totals.more);
}

static void summary_add_comparison(struct strbuf *out, const struct findings *findings)
{
	summary_add_changes(out,
			    findings->scenarios.n > 2
				    ? "Main metrics, with the scenarios that lost and gained most:"
				    : "Main metrics:",
			    highlights_by_trace_type(findings, HIGHLIGHTS_MOST));
	summary_add_changes(out,
			    words_format("Other totals that got %s:",
					 outcome_names[highlights_other_news(&findings->score)])
				    .text,
			    highlights_others(findings, SUMMARY_ROWS));
}

/* Frees the sentence, which may be NULL. */
static void summary_add_sentence(struct strbuf *out, char *sentence)
{
	if (sentence)
		line_add(out, "%s", sentence);
	free(sentence);
}

static void summary_add_story(struct strbuf *out, const struct story *story)
{
	const struct story_part *lead = &story->lead, *code = story_code(story);
	const struct trend_shift *shift = lead->shift;
	char *subject = story_subject(lead), *when = story_when(lead);
	struct table table = { 0 };

	line_add(out, INDENT "%s%s %s, %s: a %s %s; it %s", subject, topic_doubt(lead->topic),
		 shift_amount(lead, WORDS_HYPHEN).text, outcome_names[shift->outcome],
		 shift->is_drift ? "drift" : "step", when, shift->lasts ? "lasts" : "did not last");
	for (size_t i = 0; i < shift->mover_count && i < STORY_MOVERS; i++) {
		cell_add_name(&table, shift->movers[i].entity);
		cell_add_figure(&table, words_signed(shift->movers[i].delta, WORDS_HYPHEN),
				lead->topic->delta_unit);
		table_end_row(&table);
	}
	table_render(&table, INDENT INDENT, out);
	if (code)
		line_add(out, INDENT INDENT "In %s: %s", code->shift->entity,
			 shift_amount(code, WORDS_HYPHEN).text);
	if (shift->rigs_disagree)
		line_add(out, INDENT INDENT "%s", shift->rigs_disagree);
	free(subject);
	free(when);
}

static void summary_add_stories(struct strbuf *out, const struct findings *findings)
{
	struct story_list stories = stories_gather(findings);

	if (stories.all.n)
		strbuf_adds(out, "\nShifts, each with its largest movers:\n");
	for (size_t i = 0; i < stories.all.n && i < SUMMARY_ROWS; i++)
		summary_add_story(out, &stories.all.v[i]);
	if (stories.all.n > SUMMARY_ROWS)
		line_add(out, INDENT "The report has %zu more.", stories.all.n - SUMMARY_ROWS);
	stories_release(&stories);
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

static bool consumer_has_row(const struct result *total, const struct series *stat)
{
	return total->topic->rules->has_culprits && answer_is_large_part(total, stat);
}

static void table_add_consumers(struct table *table, const struct result *total)
{
	const struct topic *topic = total->topic;
	size_t first = 0, shown = 0;

	while (first < total->stats.n && !consumer_has_row(total, total->stats.v[first]))
		first++;
	if (first == total->stats.n || topic->rules->main_for == RESOURCE_STARTUP) {
		cell_add_topic(table, topic, NULL);
		cell_add_figure(table, words_figure(total->total->mean), topic->unit);
		table_add(table, TABLE_RIGHT, "");
		table_add(table, TABLE_LEFT, "in all");
		table_end_row(table);
		shown++;
	}
	for (size_t i = first; i < total->stats.n && shown < CONSUMERS_EACH; i++) {
		const struct series *stat = total->stats.v[i];
		double share = answer_share(total, stat);

		if (!consumer_has_row(total, stat))
			continue;
		cell_add_topic(table, topic, shown++ ? topic : NULL);
		cell_add_figure(table, words_figure(stat->mean), topic->unit);
		table_add(table, TABLE_RIGHT, isnan(share) ? "" : words_share(share).text);
		cell_add_name(table, stat->entity);
		if (topic_is_recorder(topic, stat->entity))
			table_add(table, TABLE_LEFT, "(cost of recording)");
		table_end_row(table);
	}
}

static void summary_add_consumers(struct strbuf *out, const struct findings *findings)
{
	struct highlights totals = highlights_of_profile(findings, SUMMARY_ROWS);
	struct table table = { 0 };

	for (size_t i = 0; i < totals.n; i++)
		table_add_consumers(&table, totals.v[i]);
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

/* One row for all the builds of a trend. */
static void table_add_pattern_of_builds(struct table *table, const struct findings *findings,
					const char *pattern)
{
	const struct report_diagnoses *d = &findings->diagnoses;
	struct strlist builds = { 0 };
	struct map known = { 0 };
	struct strbuf text = { 0 };
	size_t found = 0, checked = 0;

	for (const struct pattern_count *c = d->counts.v; c < d->counts.v + d->counts.n; c++) {
		if (!str_equal(c->pattern, pattern))
			continue;
		found += c->found;
		checked += c->checked;
		if (c->found && map_add(&known, span_of(c->where.scenario)) == builds.n)
			strlist_add(&builds, c->where.scenario);
	}
	config_sort_scenarios(findings->config, NULL, &builds);
	if (builds.n) {
		strbuf_addf(&text, "%s%s", pattern_title(pattern),
			    pattern_is_unverified(d, pattern) ? UNVERIFIED_TAG : "");
		table_add(table, TABLE_LEFT, strbuf_str(&text));
		table_add(table, TABLE_RIGHT, words_format("%zu of %zu", found, checked).text);
		strbuf_truncate(&text, 0);
		strbuf_adds(&text, builds.n > 1
					   ? words_format("in %zu builds, from ", builds.n).text
					   : "in ");
		name_add(&text, findings_label(findings, builds.v[0]));
		if (builds.n > 1) {
			strbuf_adds(&text, " to ");
			name_add(&text, findings_label(findings, builds.v[builds.n - 1]));
		}
		table_add(table, TABLE_LEFT, strbuf_str(&text));
		table_end_row(table);
	}
	strbuf_release(&text);
	strlist_release(&builds);
	map_release(&known);
}

static void summary_add_patterns(struct strbuf *out, const struct findings *findings)
{
	struct table table = { 0 };

	for (size_t p = 0; p < findings->diagnoses.found.n; p++)
		(findings_have_trend(findings) ? table_add_pattern_of_builds : table_add_pattern)(
			&table, findings, findings->diagnoses.found.v[p]);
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
	bool has_trend = findings_have_trend(findings);

	summary_add_sentence(out, answer_headline(findings));
	summary_add_sentence(out, has_trend ? NULL : answer_caveat(findings));
	summary_add_sentence(out, answer_trend_remark(findings));
	if (findings->data_note)
		line_add(out, "(%s)", findings->data_note);
	if (has_trend)
		summary_add_stories(out, findings);
	if (findings_are_of_one_run(findings)) {
		summary_add_diagnoses(out, &findings->diagnoses);
		summary_add_nothing_found(out, &findings->diagnoses);
	}
	if (!has_trend && findings->scenarios.n == 1)
		summary_add_consumers(out, findings);
	else if (!has_trend)
		summary_add_comparison(out, findings);
	if (!findings_are_of_one_run(findings))
		summary_add_patterns(out, findings);
	if (contents_are_shown(findings)) {
		summary_add_spans(out, findings);
		summary_add_events(out, findings);
	}
	strbuf_addc(out, '\n');
	if (!has_trend) {
		summary_add_sentence(out, answer_setback_sentence(findings));
		summary_add_sentence(out, answer_code_sentence(findings));
		summary_add_strays(out, findings);
	}
	if (stories_are_suggested(findings))
		line_add(out, "If the scenarios are builds, etw-run --trend finds those at which "
			      "something changed.");
	summary_add_sentence(out, ignored_selection(findings));
	summary_add_sentence(out, ignored_sentence(findings));
	summary_add_gates(out, findings);
	if (errors || warnings)
		line_add(out, "The report lists %zu %s and %zu %s.", errors,
			 words_plural(errors, "error", "errors"), warnings,
			 words_plural(warnings, "warning", "warnings"));
	line_add(out, "Report: %s", report_path);
}
