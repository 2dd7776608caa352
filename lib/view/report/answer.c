#include "view/report/answer.h"

#include <math.h>
#include <stdlib.h>

struct candidates {
	VEC(struct highlight) all;
};

/* Every measured result of one scenario, or of all, in the order of the report. */
static void candidates_list(struct candidates *list, const struct findings *findings,
			    const char *scenario)
{
	for (size_t i = 0; i < findings->sections.n; i++) {
		const struct section *section = &findings->sections.v[i];

		for (size_t s = 0; s < section->scenarios.n; s++) {
			const char *name = section->scenarios.v[s];

			if (scenario && !str_equal(scenario, name))
				continue;
			for (size_t t = 0; t < section->topic_count; t++)
				if (section->topics[t].results[s].measured)
					*VEC_PUSH(list->all) =
						(struct highlight){ &section->topics[t],
								    &section->topics[t].results[s],
								    name };
		}
	}
}

struct tally answer_tally(const struct findings *findings, const char *scenario)
{
	struct candidates list = { 0 };
	struct tally tally = { 0 };

	candidates_list(&list, findings, scenario);
	for (size_t i = 0; i < list.all.n; i++) {
		const struct change *change = list.all.v[i].result->total_change;

		if (change) {
			tally.of[change->outcome]++;
			tally.all++;
		}
	}
	free(list.all.v);
	return tally;
}

/* Its table's name, without a variant in brackets such as "(Sampled)". */
static struct span topic_subject(const struct topic *topic)
{
	const struct block *block = topic->rules->key ? topic->rules->block : NULL;

	if (!block || !block->filename_aliases.n)
		return span_of(block ? block->name : topic->metric);
	return (struct span){ block->filename_aliases.v[0],
			      strcspn(block->filename_aliases.v[0], "(") };
}

/* Metrics of one subject, such as a disk's bytes and its time, tell one story. */
static bool topics_share_subject(const struct topic *a, const struct topic *b)
{
	struct span first = topic_subject(a);
	struct span second = topic_subject(b);

	return first.len == second.len && !memcmp(first.p, second.p, first.len);
}

bool answer_is_echo(const struct topic *topic)
{
	for (const struct topic *before = topic->section->topics;
	     topic->rules->key && before < topic; before++)
		if (before->measured && topics_share_subject(before, topic))
			return true;
	return false;
}

static bool highlight_is_told(const struct highlight *told, size_t count,
			      const struct highlight *next)
{
	for (size_t i = 0; i < count; i++)
		if (topics_share_subject(told[i].topic, next->topic))
			return true;
	return next->topic->hidden;
}

static double highlight_size(const struct highlight *highlight)
{
	const struct change *change = highlight->result->total_change;

	if (!change || !(fabs(change->delta) > 0))
		return 0;
	return isfinite(change->delta_pct) ? fabs(change->delta_pct) : INFINITY;
}

static int highlight_compare(const void *left, const void *right)
{
	const struct highlight *a = left;
	const struct highlight *b = right;

	if (highlight_size(a) != highlight_size(b))
		return highlight_size(a) > highlight_size(b) ? -1 : 1;
	if (a->topic != b->topic)
		return a->topic->id < b->topic->id ? -1 : 1;
	return (a->result > b->result) - (a->result < b->result);
}

/* CPU time says more than the utilisation or the context switches that follow from it, and an
 * unverified figure should not lead. */
static bool topic_is_secondary(const struct topic *topic)
{
	return answer_is_echo(topic) || topic->rules->combine == REDUCE_MEAN ||
	       topic_note(topic, NOTE_UNVERIFIED);
}

static int highlight_compare_primary_first(const void *left, const void *right)
{
	int order = topic_is_secondary(((const struct highlight *)left)->topic) -
		    topic_is_secondary(((const struct highlight *)right)->topic);

	return order ? order : highlight_compare(left, right);
}

static bool change_is_untested(const struct change *change)
{
	return change->outcome == OUTCOME_UNTESTED || change->outcome == OUTCOME_UNEQUAL;
}

static size_t candidates_pick(const struct candidates *list, bool (*wanted)(const struct change *),
			      struct highlight *picked, size_t count, size_t room)
{
	for (size_t i = 0; i < list->all.n && count < room; i++) {
		const struct highlight *next = &list->all.v[i];

		if (highlight_size(next) > 0 && wanted(next->result->total_change) &&
		    !highlight_is_told(picked, count, next))
			picked[count++] = *next;
	}
	return count;
}

size_t answer_largest_changes(const struct findings *findings, const char *scenario,
			      struct highlight *highlights, size_t room)
{
	struct candidates list = { 0 };

	candidates_list(&list, findings, scenario);
	VEC_SORT(list.all, highlight_compare_primary_first);
	size_t count = candidates_pick(&list, change_is_worse, highlights, 0, room / 2);

	count = candidates_pick(&list, change_has_direction, highlights, count, room);
	if (!count)
		count = candidates_pick(&list, change_is_untested, highlights, 0, room);
	mem_sort(highlights, count, sizeof *highlights, highlight_compare);
	free(list.all.v);
	return count;
}

static int highlight_compare_processes_first(const void *left, const void *right)
{
	const struct topic *a = ((const struct highlight *)left)->topic;
	const struct topic *b = ((const struct highlight *)right)->topic;
	int order = topic_lists_processes(b) - topic_lists_processes(a);

	return order ? order : highlight_compare(left, right);
}

size_t answer_main_totals(const struct findings *findings, struct highlight *highlights,
			  size_t room)
{
	struct candidates list = { 0 };
	size_t count = 0;

	candidates_list(&list, findings, NULL);
	VEC_SORT(list.all, highlight_compare_processes_first);
	for (size_t i = 0; i < list.all.n && count < room; i++) {
		const struct highlight *next = &list.all.v[i];

		if (topic_adds_up(next->topic) && next->result->total &&
		    answer_top_consumer(findings, next->topic, next->result) &&
		    !highlight_is_told(highlights, count, next))
			highlights[count++] = *next;
	}
	free(list.all.v);
	return count;
}

bool answer_is_mover(const struct topic *topic, const struct change *change)
{
	return !change->combined && change->outcome != OUTCOME_REGROUPED &&
	       fabs(change->delta) > 0 && topic->rules->combine != REDUCE_MEAN &&
	       topic_counts(topic, change->entity);
}

const struct change *answer_top_mover(const struct topic *topic, const struct result *result)
{
	for (size_t i = 0; result->total_change && i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		if (answer_is_mover(topic, change) &&
		    (change->delta > 0) == (result->total_change->delta > 0))
			return change;
	}
	return NULL;
}

static const struct change *result_setback(const struct topic *topic, const struct result *result)
{
	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		if (change_is_firm(change) && change_is_worse(change) &&
		    answer_is_mover(topic, change))
			return change;
	}
	return NULL;
}

/* The baseline's total, or for a metric without one the sum of its entities. */
static double result_baseline_size(const struct result *result)
{
	double sum = 0;

	if (result->total_change)
		return result->total_change->base.mean;
	for (size_t i = 0; i < result->changes.n; i++)
		if (!result->changes.v[i]->combined)
			sum += fmax(result->changes.v[i]->base.mean, 0);
	return sum;
}

const struct change *answer_hidden_setback(const struct findings *findings, struct highlight *where)
{
	const struct change *largest = NULL;
	struct candidates list = { 0 };
	double largest_part = 0;

	candidates_list(&list, findings, NULL);
	for (size_t i = 0; i < list.all.n; i++) {
		const struct highlight *next = &list.all.v[i];
		const struct change *total = next->result->total_change;

		if ((total && change_is_worse(total)) || next->topic->hidden)
			continue;
		const struct change *setback = result_setback(next->topic, next->result);
		double part =
			setback ? fabs(setback->delta / result_baseline_size(next->result)) : 0;

		if (part > largest_part) {
			largest_part = part;
			largest = setback;
			*where = *next;
		}
	}
	free(list.all.v);
	return largest;
}

const struct series *answer_top_consumer(const struct findings *findings, const struct topic *topic,
					 const struct result *result)
{
	for (size_t i = 0; topic->rules->combine != REDUCE_MEAN && i < result->stats.n; i++) {
		const struct series *stat = result->stats.v[i];

		if (stat->mean > 0 && topic_counts(topic, stat->entity) &&
		    !config_is_recorder(findings->config, topic->metric, stat->entity))
			return stat;
	}
	return NULL;
}

bool answer_recorder_leads(const struct findings *findings, const struct result *result,
			   const struct series *top)
{
	const struct series *first = result->stats.v[0];

	return first != top && config_is_recorder(findings->config, first->metric, first->entity);
}

double answer_share(const struct topic *topic, const struct result *result,
		    const struct series *stat)
{
	const struct series *total = result->total;

	/* Means over different runs are not parts of one another. */
	if (!total || !(total->mean > 0) || total->n != stat->n || !topic_adds_up(topic) ||
	    !topic_counts(topic, stat->entity))
		return NAN;
	return stat->mean / total->mean;
}
