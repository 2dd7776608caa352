/* The answer in one sentence. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "view/report/answer.h"
#include "view/report/contents.h"
#include "view/report/dotnet.h"
#include "view/report/heaps.h"
#include "view/report/highlights.h"
#include "view/report/rigs.h"
#include "view/report/stories.h"

static struct words count_or_none(size_t count)
{
	return count ? words_figure((double)count) : (struct words){ "none" };
}

/* "Disk time" goes into a sentence in lower case, and "CPU time" as it is. */
static void sentence_add_title(struct strbuf *sentence, const char *title)
{
	if (title[0] && islower((unsigned char)title[1]))
		strbuf_addc(sentence, (char)tolower((unsigned char)*title++));
	strbuf_adds(sentence, title);
}

/* "a.exe is", "a.exe and b.exe are" or "a.exe and 2 others are". Gives whether it is a tie. */
static bool sentence_add_leaders(struct strbuf *sentence, const struct result *result,
				 const struct series *top)
{
	const struct series *second;
	size_t ties = answer_count_ties(result, top, &second);

	strbuf_adds(sentence, top->entity);
	if (ties == 1)
		strbuf_addf(sentence, " and %s", second->entity);
	else if (ties)
		strbuf_addf(sentence, " and %s others", words_figure((double)ties).text);
	strbuf_adds(sentence, ties ? " are" : " is");
	return ties > 0;
}

static void sentence_add_trace_type(struct strbuf *sentence, const struct topic *topic)
{
	if (topic->findings->types.n > 1)
		strbuf_addf(sentence, " (%s)", topic->type->name);
}

/* Where the total says more than who leads it, or nobody does. */
static char *sentence_of_total(const struct result *result)
{
	const struct series *top = answer_top_culprit(result);
	struct strbuf sentence = { 0 };

	strbuf_adds(&sentence, result->topic->total_title);
	if (result->topic->rules->main_for != RESOURCE_STARTUP)
		sentence_add_trace_type(&sentence, result->topic);
	strbuf_addf(&sentence, " is %s%s", words_figure(result->total->mean).text,
		    result->topic->unit);
	if (top && !isnan(answer_share(result, top)))
		strbuf_addf(&sentence, ", of which %s takes %s", top->entity,
			    words_share(answer_share(result, top)).text);
	strbuf_addc(&sentence, '.');
	return strbuf_detach(&sentence);
}

static char *sentence_of_profile(const struct findings *findings)
{
	struct highlights totals = highlights_of_profile(findings, 1);
	const struct result *first = highlights_profile_lead(findings);
	struct strbuf sentence = { 0 };

	if (!totals.n)
		return str_format("A profile of %s.",
				  findings_label(findings, findings->scenarios.v[0]));
	if (!first || totals.v[0]->topic->rules->main_for == RESOURCE_STARTUP)
		return sentence_of_total(totals.v[0]);

	const struct series *top = answer_top_consumer(first);
	double share = answer_share(first, top);

	if (dotnet_leads(findings))
		return dotnet_sentence(first, top);
	if (answer_recorder_leads(first, top))
		strbuf_adds(&sentence, "Recording aside, ");
	bool is_tie = sentence_add_leaders(&sentence, first, top);

	strbuf_adds(&sentence, is_tie ? " tied for first in " : " first in ");
	sentence_add_title(&sentence, first->topic->title);
	sentence_add_trace_type(&sentence, first->topic);
	if (!isnan(share))
		strbuf_addf(&sentence, ", with %s of the total%s", words_share(share).text,
			    is_tie ? " each" : "");
	strbuf_addc(&sentence, '.');
	return strbuf_detach(&sentence);
}

/* A verdict on the main metrics must not pass for one on everything. It takes the sentence. */
static char *with_other_news(char *sentence, const struct score *score)
{
	enum outcome news = highlights_other_news(score);
	size_t count = score->others.of[news];

	if (news == OUTCOME_SAME || score->mains.of[OUTCOME_WORSE])
		return sentence;
	char *both =
		str_format("%s %s other %s got %s.", sentence, words_figure((double)count).text,
			   words_plural(count, "total", "totals"), outcome_names[news]);

	free(sentence);
	return both;
}

static char *sentence_of_pair(const struct score *score, const char *name, const char *baseline)
{
	const struct outcome_tally *tally = &score->mains;
	size_t better = tally->of[OUTCOME_BETTER];
	size_t worse = tally->of[OUTCOME_WORSE];
	size_t moved = tally->of[OUTCOME_HIGHER] + tally->of[OUTCOME_LOWER];
	const char *noun = score_noun(score, tally->all);

	if (better || worse) {
		bool gains = better > worse;
		size_t other = gains ? worse : better;

		return str_format("%s is %s than %s on %zu of %zu %s, and %s on %s.", name,
				  gains ? "better" : "worse", baseline, gains ? better : worse,
				  tally->all, noun, gains ? "worse" : "better",
				  count_or_none(other).text);
	}
	if (moved)
		return str_format("%s differs from %s on %zu of %zu %s.", name, baseline, moved,
				  tally->all, noun);
	if (tally->of[OUTCOME_SAME] == tally->all)
		return str_format("%s is the same as %s on every %s that both have.", name,
				  baseline, score_noun(score, 1));
	if (tally->of[OUTCOME_UNLIKE] == tally->all &&
	    score->others.of[OUTCOME_UNLIKE] == score->others.all)
		return str_format("%s cannot be compared with %s.", name, baseline);
	if (tally->of[OUTCOME_UNLIKE])
		return str_format("%s cannot be compared with %s on %zu of %zu %s.", name, baseline,
				  tally->of[OUTCOME_UNLIKE], tally->all, noun);
	if (tally->of[OUTCOME_UNEQUAL])
		return str_format("The traces of %s and %s differ in length, so their sums cannot "
				  "be compared.",
				  name, baseline);
	if (tally->of[OUTCOME_UNTESTED] == tally->all)
		return str_format("One run cannot tell whether %s really differs from %s.", name,
				  baseline);
	return str_format("These runs show no clear difference between %s and %s%s.", name,
			  baseline, tally->all < score->totals ? " in the main metrics" : "");
}

static char *sentence_of_many(const struct findings *findings, size_t compared,
			      const char *baseline)
{
	const struct outcome_tally *tally = &findings->score.mains;
	size_t better = 0;
	size_t worse = 0;

	for (size_t i = 0; i < findings->scenarios.n; i++) {
		better += findings->scores[i].mains.of[OUTCOME_BETTER] > 0;
		worse += findings->scores[i].mains.of[OUTCOME_WORSE] > 0;
	}
	if (tally->of[OUTCOME_UNTESTED] == tally->all)
		return str_format("One run cannot tell whether these %zu scenarios really differ "
				  "from %s.",
				  compared, baseline);
	if (!better && !worse && tally->of[OUTCOME_UNLIKE])
		return str_format("%s totals cannot be compared with those of %s.",
				  findings->tally.of[OUTCOME_UNLIKE] < findings->tally.all ? "Some"
											   : "The",
				  baseline);
	if (!better && !worse && tally->of[OUTCOME_UNEQUAL])
		return str_format("Some traces differ in length from those of %s, so their sums "
				  "cannot be compared.",
				  baseline);
	if (!better && !worse)
		return str_format("None of %zu scenarios is clearly better or worse than %s%s.",
				  compared, baseline,
				  tally->all < findings->score.totals ? " in the main metrics"
								      : "");
	return str_format("Against %s, %s of %zu scenarios %s a better %s, and %s %s a worse one.",
			  baseline, count_or_none(better).text, compared,
			  better > 1 ? "have" : "has", score_noun(&findings->score, 1),
			  count_or_none(worse).text, worse > 1 ? "have" : "has");
}

/* Each trace type can have its own. */
static const char *baseline_label(const struct findings *findings)
{
	const char *name = NULL;

	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];

		if (type->baseline < 0)
			continue;
		if (type->pooled_builds.n)
			return "the builds before it";
		if (name && !str_equal(name, type->scenarios.v[type->baseline]))
			return "the baseline";
		name = type->scenarios.v[type->baseline];
	}

	return name ? findings_label(findings, name) : "the baseline";
}

/* Gives the reason of the first, and counts those that have the same kind of reason. */
static void add_unlike(struct strbuf *text, const struct findings *findings, enum unlike unlike)
{
	const char *reason = NULL;
	size_t count = 0;

	for (size_t i = 0; i < findings->results.n; i++) {
		const struct change *total = findings->results.v[i]->total_change;

		if (total && total->unlike == unlike && !count++)
			reason = total->obstacle;
	}
	if (count)
		strbuf_addf(text, "%s%zu %s no verdict, as %s.", text->len ? " " : "", count,
			    words_plural(count, "total has", "totals have"),
			    words_or(reason, "the runs were not measured alike"));
}

/* A reader who came for the boot time must learn why it is not there. */
static void add_missing_startup(struct strbuf *text, const struct findings *findings)
{
	for (size_t i = 0; i < findings->results.n; i++) {
		const struct result *result = findings->results.v[i];
		const struct topic *topic = result->topic;

		if (topic->rules->main_for != RESOURCE_STARTUP ||
		    topic->rules->total != TOTAL_COMPLETE || topic->hidden || !result->stats.n ||
		    !isnan(answer_total(result)))
			continue;
		strbuf_addf(text, "%s%s is not known for %s, as none of its runs has every phase.",
			    text->len ? " " : "", topic->total_title, result->label);
		return;
	}
}

char *answer_caveat(const struct findings *findings)
{
	size_t count = findings->tally.of[OUTCOME_UNEQUAL];
	struct strbuf text = { 0 };

	add_missing_startup(&text, findings);
	for (enum unlike unlike = UNLIKE_WINDOW; unlike <= UNLIKE_NAMING; unlike++)
		add_unlike(&text, findings, unlike);
	if (count)
		strbuf_addf(
			&text,
			"%s%zu %s no verdict, as the traces differ in length; use --per-second or --range.",
			text.len ? " " : "", count,
			words_plural(count, "total has", "totals have"));
	report_rigs_add_caveat(&text, findings);
	return text.p;
}

static char *sentence_of_figures(const struct findings *findings)
{
	const char *name = NULL;
	size_t compared = 0;
	char *of_heaps = heaps_sentence(findings);

	if (of_heaps)
		return of_heaps;
	if (contents_are_shown(findings) && !highlights_of_profile(findings, 1).n)
		return contents_sentence(findings);
	if (!findings->series.all.n && !findings->changes.n)
		return mem_strdup("There are no figures to report.");
	if (findings->scenarios.n == 1)
		return sentence_of_profile(findings);
	for (size_t i = 0; i < findings->scenarios.n; i++) {
		if (!findings->scores[i].totals)
			continue;
		name = findings_label(findings, findings->scenarios.v[i]);
		compared++;
	}
	if (!compared)
		return str_format("%zu scenarios, side by side.", findings->scenarios.n);
	return with_other_news(
		compared == 1 ? sentence_of_pair(&findings->score, name, baseline_label(findings))
			      : sentence_of_many(findings, compared, baseline_label(findings)),
		&findings->score);
}

char *answer_headline(const struct findings *findings)
{
	const struct report_diagnosis *worst = diagnoses_leader(findings);

	if (findings_have_trend(findings))
		return stories_headline(findings);
	return worst && !dotnet_leads(findings) ? diagnosis_sentence(worst)
						: sentence_of_figures(findings);
}

/* One bad build is no shift yet, and the fit takes it for a stray. */
static char *sentence_of_latest(const struct findings *findings)
{
	size_t place = findings->scenarios.n;

	for (size_t i = 0; i < findings->scenarios.n; i++) {
		if (findings->scores[i].totals && place < i)
			return NULL; /* all were compared with a fixed baseline */
		if (findings->scores[i].totals)
			place = i;
	}
	if (!findings->score.mains.of[OUTCOME_WORSE] && !findings->score.others.of[OUTCOME_WORSE])
		return NULL;

	char *parts[] = {
		sentence_of_pair(&findings->score,
				 findings_label(findings, findings->scenarios.v[place]),
				 baseline_label(findings)),
		answer_worse_mains_sentence(findings),
		answer_others_sentence(findings),
	};
	struct strbuf text = { 0 };

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (parts[i])
			strbuf_addf(&text, "%s%s", i ? " " : "", parts[i]);
		free(parts[i]);
	}
	return strbuf_detach(&text);
}

char *answer_trend_remark(const struct findings *findings)
{
	if (findings_have_trend(findings))
		return sentence_of_latest(findings);
	return findings->history.lines.n ? mem_strdup("There are too few builds to show a trend.")
					 : NULL;
}
