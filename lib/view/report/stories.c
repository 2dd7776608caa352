#include "view/report/stories.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "stream/config/main_metrics.h"
#include "view/report/answer.h"
#include "view/report/code.h"

#define MOST_STORIES 40
#define HEADLINE_STORIES 2
#define SUGGESTED_FROM 10 /* scenarios */

/* The entity itself, or the largest mover in the shift's direction. NULL if there is none. */
static const char *shift_culprit(const struct trend_shift *shift, bool *is_most)
{
	*is_most = true;
	for (size_t i = 0; !shift->entity && i < shift->mover_count; i++) {
		if ((shift->movers[i].delta > 0) != (shift->delta > 0))
			continue;
		*is_most = shift->movers[i].delta / shift->delta > 0.5;
		return shift->movers[i].entity;
	}
	return shift->entity;
}

/* Empty if no one process accounts for it. */
static struct span part_process(const struct story_part *part)
{
	bool is_most;
	const char *culprit = shift_culprit(part->shift, &is_most);

	if (culprit && is_most && topic_is_code(part->topic))
		return code_process(culprit);
	return span_of(culprit && is_most && topic_lists_processes(part->topic) ? culprit : "");
}

static bool part_is_of_startup(const struct story_part *part)
{
	return part->topic->rules->main_for == RESOURCE_STARTUP;
}

static bool drifts_overlap(const struct story_part *a, const struct story_part *b)
{
	const struct trend_shift *x = a->shift, *y = b->shift;
	const struct trend_line *line =
		trend_set_find(&a->topic->findings->history, x->trace_type, x->metric, x->entity);

	return line && trend_place(line->axis, x->scenario) < trend_place(line->axis, y->last) &&
	       trend_place(line->axis, y->scenario) < trend_place(line->axis, x->last);
}

/* Two measures of one thing, such as a heap's bytes and its objects, drift together. */
static bool drifts_share_subject(const struct story_part *a, const struct story_part *b)
{
	return a->topic != b->topic && a->topic->type == b->topic->type &&
	       (topics_share_subject(a->topic, b->topic) ||
		metrics_share_resource(a->topic->rules, b->topic->rules)) &&
	       (!a->shift->entity || !b->shift->entity || a->shift->entity == b->shift->entity) &&
	       drifts_overlap(a, b);
}

/* Steps must be at one build. Drifts have no sharp ends, so they need a process or a subject in
 * common. Start-up time is a story of its own, since it names no process. */
static bool parts_share_cause(const struct story_part *a, const struct story_part *b)
{
	struct span first = part_process(a), second = part_process(b);
	bool same_process = code_names_match(first, second);

	if (a->shift->is_drift != b->shift->is_drift || a->shift->lasts != b->shift->lasts ||
	    a->shift->outcome != b->shift->outcome ||
	    part_is_of_startup(a) != part_is_of_startup(b))
		return false;
	if (first.len && second.len && !same_process)
		return false;
	if (a->shift->is_drift)
		return (first.len && second.len) || drifts_share_subject(a, b);
	return a->shift->scenario == b->shift->scenario;
}

/* The lower leads: a total before an entity, a main metric before the others, and CPU time before
 * what follows from it. */
static int part_standing(const struct story_part *part)
{
	return 16 * part->topic->hidden + 8 * topic_is_detail(part->topic) +
	       4 * (part->shift->entity != NULL) + 2 * !part->topic->is_main +
	       (answer_is_secondary(part->topic) || !topic_lists_processes(part->topic));
}

/* As the shifts are, but among equals start-up time comes first, and then the main metrics. */
static int story_standing(const struct story *story)
{
	const struct story_part *lead = &story->lead;

	return 16 * !lead->shift->lasts + 8 * (lead->shift->outcome != OUTCOME_WORSE) +
	       4 * (lead->shift->entity != NULL) + 2 * !part_is_of_startup(lead) +
	       !lead->topic->is_main;
}

static int story_compare(const void *left, const void *right)
{
	const struct story *a = left, *b = right;
	int order = story_standing(a) - story_standing(b);

	return order ? order : ORDER_OF(a->lead.shift, b->lead.shift);
}

static void story_add(struct story *story, struct story_part part)
{
	bool leads = part_standing(&part) < part_standing(&story->lead);

	*VEC_PUSH(story->others) = leads ? story->lead : part;
	if (leads)
		story->lead = part;
}

struct story_list stories_gather(const struct findings *findings)
{
	struct story_list stories = { 0 };

	for (size_t i = 0; i < findings->history.shifts.n; i++) {
		const struct trend_shift *shift = &findings->history.shifts.v[i];
		struct story_part part = { shift, findings_topic(findings, shift->trace_type,
								 shift->metric) };
		size_t s = 0;

		while (s < stories.all.n && !parts_share_cause(&stories.all.v[s].lead, &part))
			s++;
		if (s < stories.all.n)
			story_add(&stories.all.v[s], part);
		else if (s < MOST_STORIES)
			VEC_PUSH(stories.all)->lead = part;
		else
			stories.untold++;
	}
	VEC_SORT(stories.all, story_compare);
	return stories;
}

void stories_release(struct story_list *stories)
{
	for (size_t i = 0; i < stories->all.n; i++)
		free(stories->all.v[i].others.v);
	free(stories->all.v);
}

char *story_subject(const struct story_part *part)
{
	struct strbuf text = { 0 };

	if (part->shift->entity)
		strbuf_addf(&text, "%s %s %s",
			    topic_is_code(part->topic) ? "CPU time" : part->topic->total_title,
			    part_is_of_startup(part) ? "in" : "of", part->shift->entity);
	else
		strbuf_adds(&text, part->topic->total_title);
	if (part->topic->findings->types.n > 1)
		strbuf_addf(&text, " (%s)", part->topic->type->name);
	return strbuf_detach(&text);
}

static void when_add(struct strbuf *text, const struct story_part *part)
{
	const struct findings *findings = part->topic->findings;
	const char *build = findings_label(findings, part->shift->scenario);

	if (part->shift->is_drift)
		strbuf_addf(text, "from %s to %s", build,
			    findings_label(findings, part->shift->last));
	else
		strbuf_addf(text, "at %s", build);
}

char *story_when(const struct story_part *part)
{
	struct strbuf text = { 0 };

	when_add(&text, part);
	if (!part->shift->is_drift && part->shift->previous)
		strbuf_addf(&text, ", after %s",
			    findings_label(part->topic->findings, part->shift->previous));
	return strbuf_detach(&text);
}

struct words shift_amount(const struct story_part *part, const char *minus)
{
	if (isfinite(part->shift->delta_pct))
		return words_percent(part->shift->delta_pct, minus);
	return words_format("from 0");
}

const struct story_part *story_code(const struct story *story)
{
	const struct story_part *best = NULL;

	for (size_t i = 0; !topic_is_code(story->lead.topic) && i < story->others.n; i++) {
		const struct story_part *part = &story->others.v[i];

		if (topic_is_code(part->topic) && part->shift->entity &&
		    (!best || code_weight(part->shift->entity, part->shift->delta) >
				      code_weight(best->shift->entity, best->shift->delta)))
			best = part;
	}
	return best;
}

bool story_part_is_news(const struct story *story, const struct story_part *part)
{
	if (!part->shift->entity)
		return !topic_is_code(part->topic);
	for (size_t i = 0; i < story->others.n; i++)
		if (story->others.v[i].topic == part->topic && !story->others.v[i].shift->entity)
			return false;
	return part->topic != story->lead.topic && !topic_is_code(part->topic);
}

size_t stories_build_count(const struct findings *findings)
{
	size_t most = findings->series.scenarios.n;

	for (size_t i = 0; i < findings->types.n; i++)
		if (findings->types.v[i].pooled_builds.n)
			most = findings->series.scenarios.n - 1;
	for (size_t i = 0; i < findings->history.axes.n; i++)
		if (findings->history.axes.v[i]->builds.n > most)
			most = findings->history.axes.v[i]->builds.n;
	return most;
}

bool stories_are_suggested(const struct findings *findings)
{
	return !findings->history.lines.n && !findings_have_trend(findings) &&
	       stories_build_count(findings) >= SUGGESTED_FROM;
}

static void sentence_add(struct strbuf *text, const struct story *story)
{
	static const char *const verbs[2][2] = { { "fell", "rose" },
						 { "drifted down", "drifted up" } };
	const struct trend_shift *shift = story->lead.shift;
	struct words amount = shift_amount(&story->lead, WORDS_HYPHEN);
	char *subject = story_subject(&story->lead);
	bool is_most;
	const char *culprit = shift_culprit(shift, &is_most);

	strbuf_addf(text, "%s%s %s %s ", text->len ? " " : "", subject,
		    verbs[shift->is_drift][shift->delta > 0],
		    amount.text + strspn(amount.text, "+-"));
	when_add(text, &story->lead);
	if (culprit && !shift->entity)
		strbuf_addf(text, ", %s %s", is_most ? "mostly in" : "led by",
			    words_file_name(culprit));
	strbuf_adds(text, shift->lasts ? "." : ", but that did not last.");
	free(subject);
}

/* What is over does not share the headline with what lasts. */
static size_t headline_count(const struct story_list *stories)
{
	size_t count = stories->all.n > 0;

	while (count < stories->all.n && count < HEADLINE_STORIES &&
	       stories->all.v[count].lead.shift->lasts)
		count++;
	return count;
}

char *stories_remainder(const struct findings *findings)
{
	struct story_list stories = stories_gather(findings);
	size_t first = headline_count(&stories), more = stories.all.n - first, lasting = 0;
	char *text = NULL;

	for (size_t i = first; i < stories.all.n; i++)
		lasting += stories.all.v[i].lead.shift->lasts;
	if (stories.untold)
		text = str_format("There are over %zu more shifts.", more);
	else if (more == 1)
		text = str_format("There is one more shift, which %s.",
				  lasting ? "lasts" : "did not last");
	else if (more)
		text = str_format("There are %zu more shifts, of which %s %s.", more,
				  lasting ? words_figure((double)lasting).text : "none",
				  lasting > 1 ? "last" : "lasts");
	stories_release(&stories);
	return text;
}

char *stories_headline(const struct findings *findings)
{
	struct story_list stories = stories_gather(findings);
	struct strbuf text = { 0 };

	for (size_t i = 0; i < headline_count(&stories); i++)
		sentence_add(&text, &stories.all.v[i]);
	if (!stories.all.n)
		strbuf_addf(&text, "Nothing shifted over %s builds.",
			    words_figure((double)stories_build_count(findings)).text);

	stories_release(&stories);
	return strbuf_detach(&text);
}
