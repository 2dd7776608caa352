/* The top of the page: the answer in one sentence, what qualifies it, and the largest figures. */
#include <math.h>
#include <stdlib.h>

#include "view/report/code.h"
#include "view/report/dotnet.h"
#include "view/report/heaps.h"
#include "view/report/highlights.h"
#include "view/report/ignored.h"
#include "view/report/rigs.h"
#include "view/report/section.h"
#include "view/report/sections/tiles.h"
#include "view/report/stories.h"

#define LONG_SENTENCE 110 /* bytes, beyond which it is set smaller */

static void add_machine(struct strbuf *out, const json_t *facts)
{
	const json_t *seconds = json_object_get(facts, "duration_s");
	const json_t *cpus = json_object_get(facts, "cpus");
	const json_t *memory = json_object_get(facts, "memory_mib");
	const char *time = json_string_value(json_object_get(facts, "start_time"));

	if (json_is_number(seconds))
		html_add(out, "<li>%g s traced</li>", json_number_value(seconds));
	if (json_is_number(cpus))
		html_add(out, "<li>%g logical %s</li>", json_number_value(cpus),
			 json_number_value(cpus) == 1 ? "processor" : "processors");
	if (json_is_number(memory))
		html_add(out, "<li>%g MiB of memory</li>", json_number_value(memory));
	if (time) {
		html_add(out, "<li>");
		widget_time(out, time);
		html_add(out, " UTC</li>");
	}
}

static void add_scope(struct strbuf *out, const struct findings *findings)
{
	size_t rigs = report_rigs_count(findings);

	html_add(out, "<ul class=\"scope\">");
	if (findings->data_note)
		html_add(out, "<li class=\"data-note\">%s</li>", findings->data_note);
	if (findings_have_trend(findings))
		html_add(out, "<li>%zu builds</li>", stories_build_count(findings));
	else if (findings->series.scenarios.n > findings->scenarios.n)
		html_add(out, "<li>The newest of %zu builds</li>", stories_build_count(findings));
	else if (findings->scenarios.n == 1)
		html_add(out, "<li>Profile of <bdi>%s</bdi></li>",
			 findings_label(findings, findings->scenarios.v[0]));
	else if (findings->scenarios.n)
		html_add(out, "<li>%zu scenarios</li>", findings->scenarios.n);
	if (*answer_run_counts(findings).text)
		html_add(out, "<li>%s</li>", answer_run_counts(findings).text);
	if (rigs > 1)
		html_add(out, "<li>%zu rigs</li>", rigs);
	if (findings->runs.n == 1)
		add_machine(out, findings->runs.v[0].facts);
	for (size_t i = 0; findings->types.n > 1 && i < findings->types.n; i++)
		html_add(out, "<li>%s</li>", findings->types.v[i].name);
	html_add(out, "</ul>\n");
}

static void add_setback(struct strbuf *out, const struct findings *findings)
{
	const struct result *where = findings->setback_result;
	const struct change *setback = findings->setback;

	if (!setback)
		return;
	html_add(out, "The totals hide that <b><bdi>%s</bdi> got worse</b>: ", setback->entity);
	widget_topic_link(out, where->topic, false);
	html_add(out, " %+g%s", setback->delta, where->topic->delta_unit);
	if (findings->types.n > 1)
		html_add(out, " in %s", where->topic->type->name);
	if (findings->scenarios.n > 2)
		html_add(out, " with <bdi>%s</bdi>", where->label);
	html_add(out, ".");
}

static void add_strays(struct strbuf *out, const struct findings *findings)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->issues.all.n; i++)
		count += str_equal(findings->issues.all.v[i].kind, NOTE_STRAY) &&
			 findings->issues.all.v[i].severity == SEVERITY_WARNING;
	if (count)
		html_add(out,
			 " On %zu %s, <a href=\"#problems\">a stray run</a> decides the verdict.",
			 count, words_plural(count, "total", "totals"));
}

/* Where a main metric is worse, its card comes first, and the other totals follow. */
static bool others_lead(const struct findings *findings)
{
	return !findings->score.mains.of[OUTCOME_WORSE];
}

static void add_open_questions(struct strbuf *out, const struct findings *findings)
{
	const struct score *score = &findings->score;
	size_t same = score->mains.of[OUTCOME_SAME];
	size_t open = score->mains.of[OUTCOME_INCONCLUSIVE];
	size_t untested = score->mains.of[OUTCOME_UNTESTED];

	html_add(out, "<p class=\"lead\">");
	if (findings->tally.of[OUTCOME_UNTESTED] == findings->tally.all) {
		html_add(out,
			 "The differences below are as measured, and any of them may be noise. "
			 "Record at least three runs of each scenario to get verdicts.</p>\n");
		return;
	}
	char *caveat = answer_caveat(findings);
	char *others = others_lead(findings) ? answer_others_sentence(findings) : NULL;

	if (caveat)
		html_add(out, "<b>%s</b> ", caveat);
	if (others)
		html_add(out, "%s ", others);
	free(caveat);
	free(others);
	/* Among many scenarios, the scoreboard has these counts. */
	if (same && findings->scenarios.n <= 2)
		html_add(out, "%zu %s %s the same, within the threshold. ", same,
			 score_noun(score, same), words_plural(same, "is", "are"));
	if (open && findings->scenarios.n <= 2)
		html_add(out, "%zu %s %s inconclusive with these runs. ", open,
			 score_noun(score, open), words_plural(open, "is", "are"));
	if (untested)
		html_add(out, "%zu %s could not be tested, with one run on a side. ", untested,
			 score_noun(score, untested));
	add_setback(out, findings);
	add_strays(out, findings);
	html_add(out, "</p>\n");
}

static void add_lead(struct strbuf *out, const struct findings *findings)
{
	if (findings->tally.all)
		add_open_questions(out, findings);
	else if (diagnoses_leader(findings) && !dotnet_leads(findings) &&
		 findings->diagnoses.all.n > 1)
		html_add(out, "<p class=\"lead\">That is the first of %zu diagnoses.</p>\n",
			 findings->diagnoses.all.n);
	else if (diagnoses_leader(findings) && dotnet_leads(findings))
		html_add(out, "<p class=\"lead\"><a href=\"#diagnoses\">%s</a>: %s</p>\n",
			 pattern_title(diagnoses_leader(findings)->pattern),
			 diagnoses_leader(findings)->message);
	else if (findings->scenarios.n > 1 && !findings->changes.n)
		html_add(out,
			 "<p class=\"lead\">Nothing here was tested against noise. For verdicts, "
			 "put <code>etw-diff</code> into the pipe, as <code>etw-run</code> "
			 "does.</p>\n");
}

static void add_trail_step(struct strbuf *out, const char *kind, const struct change *change,
			   struct span name, const char *unit)
{
	char *text = mem_strndup(name.p, name.len);

	html_add(out, "<li><span class=\"quiet\">%s</span> <b><bdi>%s</bdi></b>", kind, text);
	if (change && !isnan(change->delta)) {
		html_add(out, " <span>%+g%s, %s ", change->delta, unit,
			 change_percent(change, WORDS_MINUS).text);
		widget_outcome(out, change);
		html_add(out, "</span>");
	}
	html_add(out, "</li>");
	free(text);
}

static void add_trail(struct strbuf *out, const struct findings *findings)
{
	struct code_trail trail = findings->trail;

	if (!trail.result)
		return;
	const struct topic *topic = trail.result->topic;
	struct code_name name =
		code_name_of((trail.function ? trail.function : trail.module)->entity);

	html_add(out, "<div class=\"trail\"><a href=\"#code\">The %s that slowed down most",
		 trail.function ? "function" : "module");
	if (findings->types.n > 1)
		html_add(out, " in %s", topic->type->name);
	if (findings->scenarios.n > 2)
		html_add(out, " with <bdi>%s</bdi>", trail.result->label);
	html_add(out, "</a><ol>");
	add_trail_step(out, "process", trail.process, name.process, topic->delta_unit);
	add_trail_step(out, "module", trail.module, name.module, topic->delta_unit);
	if (trail.function)
		add_trail_step(out, "function", trail.function, name.function, topic->delta_unit);
	html_add(out, "</ol></div>\n");
}

/* Frees the sentence, which may be NULL. */
static void add_remark(struct strbuf *out, char *sentence)
{
	if (sentence)
		html_add(out, "<p class=\"lead\">%s</p>\n", sentence);
	free(sentence);
}

static void add_pattern_alerts(struct strbuf *out, const struct report_diagnoses *diagnoses)
{
	for (size_t p = 0; p < diagnoses->found.n; p++) {
		size_t runs = 0;

		for (size_t i = 0; i < diagnoses->counts.n; i++)
			if (str_equal(diagnoses->counts.v[i].pattern, diagnoses->found.v[p]))
				runs += diagnoses->counts.v[i].found;
		if (runs)
			html_add(out,
				 "<a class=\"alert moved\" href=\"#diagnoses\">%s in %zu %s</a>",
				 pattern_title(diagnoses->found.v[p]), runs,
				 words_plural(runs, "run", "runs"));
	}
}

static void add_alerts(struct strbuf *out, const struct findings *findings)
{
	size_t failed = findings->gate_counts[GATE_FAILED];
	size_t undecided = findings->gate_counts[GATE_UNDECIDED];
	size_t errors = issues_count(&findings->issues, SEVERITY_ERROR);
	size_t warnings = issues_count(&findings->issues, SEVERITY_WARNING);

	html_add(out, "<p class=\"alerts\">");
	if (failed)
		html_add(out, "<a class=\"alert error\" href=\"#gates\">%zu of %zu %s failed</a>",
			 failed, findings->gates.n,
			 words_plural(findings->gates.n, "gate", "gates"));
	if (undecided)
		html_add(out, "<a class=\"alert error\" href=\"#gates\">%zu %s could not judge</a>",
			 undecided, words_plural(undecided, "gate", "gates"));
	if (findings->gates.n && !failed && !undecided)
		html_add(out, "<a class=\"alert better\" href=\"#gates\">Every gate passed</a>");
	if (!findings_are_of_one_run(findings))
		add_pattern_alerts(out, &findings->diagnoses);
	if (errors)
		html_add(out,
			 "<a class=\"alert error\" href=\"#problems\">%zu %s: figures may be "
			 "missing</a>",
			 errors, words_plural(errors, "error", "errors"));
	if (warnings)
		html_add(out,
			 "<a class=\"alert warning\" href=\"#problems\">%zu %s about the "
			 "data</a>",
			 warnings, words_plural(warnings, "warning", "warnings"));
	html_add(out, "</p>\n");
}

static void add_score(struct strbuf *out, const char *label, struct outcome_tally tally)
{
	const struct {
		const char *tone;
		size_t count;
	} scores[] = {
		{ "better", tally.of[OUTCOME_BETTER] },
		{ "worse", tally.of[OUTCOME_WORSE] },
		{ "same", tally.of[OUTCOME_SAME] },
		{ "unsure", tally.all - tally.of[OUTCOME_BETTER] - tally.of[OUTCOME_WORSE] -
				    tally.of[OUTCOME_SAME] },
	};

	if (!tally.all)
		return;
	html_add(out, "<tr><th scope=\"row\"><bdi>%s</bdi></th>", label);
	for (size_t i = 0; i < COUNT_OF(scores); i++)
		html_add(out, "<td class=\"num\">%zu</td>", scores[i].count);
	html_add(out, "<td class=\"wide-only\"><span class=\"score\" aria-hidden=\"true\">");
	for (size_t i = 0; i < COUNT_OF(scores); i++)
		if (scores[i].count)
			html_add(out, "<i class=\"%s\" style=\"flex:%u\"></i>", scores[i].tone,
				 (unsigned)scores[i].count);
	html_add(out, "</span></td></tr>\n");
}

static void add_scoreboard(struct strbuf *out, const struct findings *findings)
{
	if (findings->scenarios.n <= 2 ||
	    findings->tally.all == findings->tally.of[OUTCOME_UNTESTED])
		return;
	widget_table_begin(
		out, "scoreboard sortable",
		words_format("Verdicts on the %s of each scenario", score_noun(&findings->score, 2))
			.text);
	html_add(out,
		 "<thead><tr><th>Scenario</th><th class=\"num\">Better</th>"
		 "<th class=\"num\">Worse</th><th class=\"num\">Same</th>"
		 "<th class=\"num\">Other</th><td class=\"wide-only\"></td></tr></thead><tbody>\n");
	for (size_t i = 0; i < findings->scenarios.n; i++)
		add_score(out, findings_label(findings, findings->scenarios.v[i]),
			  findings->scores[i].mains);
	widget_table_end(out);
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	char *sentence = answer_headline(findings);

	add_scope(out, findings);
	html_add(out, "<h1 class=\"%s\">%s</h1>\n", strlen(sentence) > LONG_SENTENCE ? "long" : "",
		 sentence);
	free(sentence);
	if (findings_have_trend(findings))
		add_remark(out, stories_remainder(findings));
	else
		add_lead(out, findings);
	add_remark(out, answer_trend_remark(findings));
	add_remark(out, ignored_selection(findings));
	if (stories_are_suggested(findings))
		html_add(
			out,
			"<p class=\"lead\">If the scenarios are builds, <code>etw-run --trend</code> "
			"finds those at which something changed.</p>\n");
	if (heaps_result(findings) && !findings_have_trend(findings))
		html_add(out,
			 "<p class=\"lead\"><code>etw-heap%s</code> shows what holds %s.</p>\n",
			 findings->scenarios.n > 1 ? " --diff" : "",
			 findings->scenarios.n > 1 ? "the growth" : "the memory");
	add_alerts(out, findings);
	if (findings_have_trend(findings))
		return;
	add_trail(out, findings);
	tiles_add(out, findings);
	add_remark(out, others_lead(findings) ? NULL : answer_others_sentence(findings));
	add_scoreboard(out, findings);
}

const struct section answer_section = { "answer", NULL, add_section };
