#include "view/report/highlights.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "stream/config/main_metrics.h"
#include "view/report/answer.h"
#include "view/report/contents.h"

#define PROFILE_LEAST 4 /* totals, which others make up if the main ones are fewer */

/* Marking and counting */

static bool result_has_total(const struct result *result)
{
	/* A baseline, or the only scenario, has no changes. */
	bool is_compared = result->topic->type->baseline >= 0 &&
			   result - result->topic->results != result->topic->type->baseline;

	return is_compared ? result->total_change != NULL : result->total != NULL;
}

static bool topic_has_course(const struct topic *topic)
{
	return trend_set_find(&topic->findings->history, topic->type->name, topic->metric, NULL);
}

static bool topic_may_lead(const struct topic *topic)
{
	return !topic->hidden && !topic_is_detail(topic);
}

static void scenario_mark(struct type_findings *type, size_t scenario)
{
	struct main_metrics mains = { 0 };

	for (struct topic *t = type->topics; t < type->topics + type->topic_count; t++)
		if (topic_may_lead(t) && result_has_total(&t->results[scenario]))
			main_metrics_offer(&mains, t->rules);
	for (struct topic *t = type->topics; t < type->topics + type->topic_count; t++) {
		struct result *result = &t->results[scenario];

		result->is_main = topic_may_lead(t) && result_has_total(result) &&
				  main_metrics_have(&mains, t->rules);
		t->is_main |= result->is_main;
	}
}

/* A history has main metrics even where the stream has no stats. */
static void history_mark(struct type_findings *type)
{
	struct main_metrics mains = { 0 };

	for (struct topic *t = type->topics; t < type->topics + type->topic_count; t++)
		if (topic_may_lead(t) && topic_has_course(t))
			main_metrics_offer(&mains, t->rules);
	for (struct topic *t = type->topics; t < type->topics + type->topic_count; t++)
		t->is_main |= topic_may_lead(t) && topic_has_course(t) &&
			      main_metrics_have(&mains, t->rules);
}

/* Of a resource's outcomes in several trace types, the highest counts. */
static int outcome_weight(enum outcome outcome)
{
	if (outcome == OUTCOME_WORSE)
		return 2 * OUTCOME_COUNT + 1;
	return outcome < OUTCOME_SAME ? 2 * OUTCOME_COUNT - (int)outcome : (int)outcome;
}

/* A scenario's score while it is being counted. */
struct score_count {
	struct outcome_tally all;
	const struct change *of[RESOURCE_OWN];
};

static void score_add(struct score *sum, const struct score *part)
{
	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		sum->mains.of[outcome] += part->mains.of[outcome];
		sum->others.of[outcome] += part->others.of[outcome];
	}
	sum->mains.all += part->mains.all;
	sum->others.all += part->others.all;
	sum->totals += part->totals;
}

static void count_add(struct score_count *count, struct score *score, const struct result *result)
{
	const struct change *total = result->total_change;
	enum resource resource = result->topic->rules->main_for;

	outcome_tally_add(&count->all, total);
	if (!result->is_main)
		outcome_tally_add(&score->others, result->topic->hidden ? NULL : total);
	else if (resource >= RESOURCE_OWN)
		outcome_tally_add(&score->mains, total);
	else if (!count->of[resource] ||
		 outcome_weight(total->outcome) > outcome_weight(count->of[resource]->outcome))
		count->of[resource] = total;
}

static void scores_count(struct findings *f)
{
	struct score_count *counts = mem_alloc(f->scenarios.n, sizeof *counts);
	struct map places = { 0 };

	for (size_t i = 0; i < f->scenarios.n; i++)
		map_intern(&places, f->scenarios.v[i]);
	for (size_t i = 0; i < f->results.n; i++) {
		size_t place = map_find(&places, span_of(f->results.v[i]->scenario));

		if (f->results.v[i]->total_change)
			count_add(&counts[place], &f->scores[place], f->results.v[i]);
	}
	for (size_t i = 0; i < f->scenarios.n; i++) {
		struct score *score = &f->scores[i];

		for (enum resource resource = 0; resource < RESOURCE_OWN; resource++)
			outcome_tally_add(&score->mains, counts[i].of[resource]);
		if (!score->mains.all) /* all are hidden */
			score->mains = counts[i].all;
		score->totals = counts[i].all.all;
		score_add(&f->score, score);
	}
	map_release(&places);
	free(counts);
}

int topics_compare_main(const struct topic *a, const struct topic *b)
{
	if (a->is_main != b->is_main)
		return b->is_main - a->is_main;
	return a->is_main ? ORDER_OF(a->rules->main_for, b->rules->main_for) : 0;
}

static int main_first(const void *left, const void *right)
{
	const struct topic *a = *(const struct topic *const *)left;
	const struct topic *b = *(const struct topic *const *)right;
	int order = topics_compare_main(a, b);

	return order ? order : ORDER_OF(a->id, b->id);
}

void highlights_mark(struct findings *findings)
{
	for (size_t i = 0; i < findings->types.n; i++) {
		struct type_findings *type = &findings->types.v[i];

		for (size_t s = 0; s < type->scenarios.n; s++)
			scenario_mark(type, s);
		history_mark(type);
		for (size_t t = 0; t < type->topic_count; t++)
			*VEC_PUSH(findings->topics) = &type->topics[t];
	}
	VEC_SORT(findings->topics, main_first);
	scores_count(findings);
}

enum outcome highlights_other_news(const struct score *score)
{
	if (score->others.of[OUTCOME_WORSE])
		return OUTCOME_WORSE;
	return score->others.of[OUTCOME_BETTER] && !score->mains.of[OUTCOME_BETTER] &&
			       !score->mains.of[OUTCOME_WORSE]
		       ? OUTCOME_BETTER
		       : OUTCOME_SAME;
}

const char *score_noun(const struct score *score, size_t count)
{
	return score->mains.all == score->totals
		       ? words_plural(count, "total", "totals")
		       : words_plural(count, "main metric", "main metrics");
}

/* Choosing among changes */

struct contender {
	const struct result *result;
	enum resource resource;
	size_t group; /* within the resource; those of one group compete for a place */
	bool is_echo; /* the main metric of its resource tells the same */
};

struct contenders {
	VEC(struct contender) all;
};

static int change_standing(const struct change *change)
{
	return change_is_worse(change) ? 0 : change_has_direction(change) ? 1 : 2;
}

/* A change from 0 has no percentage, and is the largest. */
static double change_size(const struct change *change)
{
	return change->delta == 0 ? 0 : fmin(fabs(change->delta_pct), INFINITY);
}

static int gravest_first(const void *left, const void *right)
{
	const struct result *a = ((const struct contender *)left)->result;
	const struct result *b = ((const struct contender *)right)->result;
	int order = change_standing(a->total_change) - change_standing(b->total_change);

	order = order ? order
		      : ORDER_OF(change_size(b->total_change), change_size(a->total_change));
	order = order ? order : ORDER_OF(a->topic->id, b->topic->id);
	return order ? order : ORDER_OF(a, b);
}

static int group_compare(const struct contender *a, const struct contender *b)
{
	return a->resource != b->resource ? ORDER_OF(a->resource, b->resource)
					  : ORDER_OF(a->group, b->group);
}

static int in_shown_order(const void *left, const void *right)
{
	const struct contender *a = left, *b = right;
	int order = group_compare(a, b);

	order = order ? order : a->is_echo - b->is_echo;
	return order ? order : gravest_first(left, right);
}

/* Where room is short, start-up time keeps its place, and then what got worse. */
static int by_claim(const void *left, const void *right)
{
	const struct contender *a = left, *b = right;
	int order = (b->resource == RESOURCE_STARTUP) - (a->resource == RESOURCE_STARTUP);

	order = order ? order : a->is_echo - b->is_echo;
	return order ? order : gravest_first(left, right);
}

/* Releases the contenders. */
static struct highlights contenders_cut(struct contenders *list, size_t room)
{
	struct highlights chosen = { .n = list->all.n < room ? list->all.n : room };

	chosen.more = list->all.n - chosen.n;
	VEC_SORT(list->all, by_claim);
	mem_sort(list->all.v, chosen.n, sizeof *list->all.v, in_shown_order);
	for (size_t i = 0; i < chosen.n; i++)
		chosen.v[i] = list->all.v[i].result;
	free(list->all.v);
	return chosen;
}

static struct highlights mains_choose(const struct findings *f, bool by_trace_type, size_t room)
{
	struct contenders list = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < f->results.n; i++) {
		const struct result *result = f->results.v[i];
		const struct topic *topic = result->topic;
		const struct change *total = result->total_change;
		size_t type = by_trace_type ? (size_t)(topic->type - f->types.v) : 0;
		enum resource resource = topic->rules->main_for;

		if (result->is_main && total && !total->unlike && isfinite(total->delta))
			*VEC_PUSH(list.all) = (struct contender){
				result, resource, resource < RESOURCE_OWN ? type : topic->id, false
			};
	}
	VEC_SORT(list.all, in_shown_order);
	for (size_t i = 0; i < list.all.n; i++) {
		const struct contender *next = &list.all.v[i];
		const struct contender *last = kept ? &list.all.v[kept - 1] : NULL;

		if (!last || group_compare(last, next) ||
		    (by_trace_type && change_is_worse(last->result->total_change) &&
		     next->result->total_change->outcome == OUTCOME_BETTER))
			list.all.v[kept++] = *next;
	}
	list.all.n = kept;
	return contenders_cut(&list, room);
}

struct highlights highlights_by_resource(const struct findings *findings, size_t room)
{
	return mains_choose(findings, false, room);
}

struct highlights highlights_by_trace_type(const struct findings *findings, size_t room)
{
	return mains_choose(findings, true, room);
}

static bool result_echoes_main(const struct result *result)
{
	const struct type_findings *type = result->topic->type;

	if (result->topic->rules->main_for >= RESOURCE_OWN)
		return false;
	for (const struct topic *t = type->topics; t < type->topics + type->topic_count; t++) {
		const struct result *other = &t->results[result - result->topic->results];

		if (other->is_main && metrics_share_resource(t->rules, result->topic->rules))
			return other->total_change &&
			       other->total_change->outcome == result->total_change->outcome;
	}
	return false;
}

struct highlights highlights_others(const struct findings *findings, size_t room)
{
	enum outcome news = highlights_other_news(&findings->score);
	struct contenders list = { 0 };

	for (size_t i = 0; news != OUTCOME_SAME && i < findings->results.n; i++) {
		const struct result *result = findings->results.v[i];

		if (!result->is_main && !result->topic->hidden && result->total_change &&
		    result->total_change->outcome == news)
			*VEC_PUSH(list.all) = (struct contender){ result, RESOURCE_NONE, 0,
								  result_echoes_main(result) };
	}
	return contenders_cut(&list, room);
}

/* Choosing among the totals of one scenario */

/* Sending and receiving share a table, but neither follows from the other. */
static bool is_other_direction(const struct result *a, const struct result *b)
{
	return a->topic->rules->main_for == RESOURCE_NETWORK &&
	       b->topic->rules->main_for == RESOURCE_NETWORK && a->topic->rules != b->topic->rules;
}

/* A second metric of a resource is worth its place only if the first names nobody. */
static bool total_is_told(const struct highlights *told, const struct result *next)
{
	for (size_t i = 0; i < told->n; i++) {
		const struct topic *topic = told->v[i]->topic;

		if (is_other_direction(told->v[i], next))
			continue;
		if (topics_share_subject(topic, next->topic) ||
		    (metrics_share_resource(topic->rules, next->topic->rules) &&
		     (answer_top_culprit(told->v[i]) || !answer_top_culprit(next))))
			return true;
	}
	return next->topic->hidden || contents_repeat(next->topic);
}

/* Of the two directions, the larger goes first. */
static void total_pick(struct highlights *picked, const struct result *next)
{
	size_t place = picked->n++;

	if (place && is_other_direction(picked->v[place - 1], next) &&
	    next->total->mean > picked->v[place - 1]->total->mean) {
		picked->v[place] = picked->v[place - 1];
		place--;
	}
	picked->v[place] = next;
}

enum { STANDING_PROCESSES = RESOURCE_NONE, STANDING_COUNTS, STANDING_REST, STANDING_NEVER };

/* After the resources come the totals of processes. That one started often, or collected often,
 * says least of what it cost. */
static int total_standing(const struct result *result)
{
	const struct topic *topic = result->topic;
	enum resource resource = topic->rules->main_for;

	if (!result->total || !(result->total->mean > 0))
		return STANDING_NEVER;
	if (resource == RESOURCE_NETWORK || (result->is_main && resource != RESOURCE_NONE))
		return (int)resource;
	if (!topic_adds_up(topic) || !answer_top_culprit(result))
		return STANDING_NEVER;
	if (!topic_lists_processes(topic))
		return STANDING_REST;
	return str_equal(topic->metric, "process_starts") || str_equal(topic->metric, "gc_count")
		       ? STANDING_COUNTS
		       : STANDING_PROCESSES;
}

struct highlights highlights_of_profile(const struct findings *findings, size_t room)
{
	struct highlights picked = { 0 };

	for (int standing = 0; standing < STANDING_NEVER; standing++) {
		if (standing == STANDING_PROCESSES && room > PROFILE_LEAST)
			room = PROFILE_LEAST;
		for (size_t i = 0; i < findings->results.n && picked.n < room; i++) {
			const struct result *next = findings->results.v[i];

			if (total_standing(next) == standing && !total_is_told(&picked, next))
				total_pick(&picked, next);
		}
	}
	return picked;
}

const struct result *highlights_profile_lead(const struct findings *findings)
{
	if (findings->scenarios.n != 1)
		return NULL;
	struct highlights totals = highlights_of_profile(findings, HIGHLIGHTS_MOST);

	for (size_t i = 0; i < totals.n; i++)
		if (answer_top_culprit(totals.v[i]))
			return totals.v[i];
	return NULL;
}
