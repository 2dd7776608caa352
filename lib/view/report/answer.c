#include "view/report/answer.h"

#include <math.h>

#include "study/compare/culprits.h"

bool answer_is_echo(const struct topic *topic)
{
	for (const struct topic *before = topic->type->topics; topic->rules->key && before < topic;
	     before++)
		if (before->measured && topics_share_subject(before, topic))
			return true;
	return false;
}

bool answer_is_secondary(const struct topic *topic)
{
	return answer_is_echo(topic) || topic->rules->combine == REDUCE_MEAN ||
	       topic_note(topic, NOTE_UNVERIFIED);
}

/* Is it one entity, and a part of a sum? */
static bool stat_is_part(const struct topic *topic, const struct series *stat)
{
	return stat->mean > 0 && !stat->folded && topic->rules->combine != REDUCE_MEAN &&
	       topic_counts(topic, stat->entity);
}

static bool stat_is_consumer(const struct topic *topic, const struct series *stat)
{
	return stat_is_part(topic, stat) && !topic_is_recorder(topic, stat->entity);
}

bool answer_is_large_part(const struct result *result, const struct series *stat)
{
	return stat_is_part(result->topic, stat) &&
	       !(answer_share(result, stat) < CULPRIT_PART_OF_TOTAL);
}

const struct series *answer_top_consumer(const struct result *result)
{
	for (size_t i = 0; i < result->stats.n; i++)
		if (stat_is_consumer(result->topic, result->stats.v[i]))
			return result->stats.v[i];
	return NULL;
}

const struct series *answer_top_culprit(const struct result *result)
{
	const struct series *top = answer_top_consumer(result);

	return top && result->topic->rules->has_culprits && answer_is_large_part(result, top)
		       ? top
		       : NULL;
}

size_t answer_count_ties(const struct result *result, const struct series *top,
			 const struct series **second)
{
	size_t count = 0;

	for (size_t i = 0; i < result->stats.n && result->stats.v[i]->mean >= top->mean; i++) {
		const struct series *stat = result->stats.v[i];

		if (stat != top && stat_is_consumer(result->topic, stat) && !count++ && second)
			*second = stat;
	}
	return count;
}

bool answer_recorder_leads(const struct result *result, const struct series *top)
{
	for (size_t i = 0; result->stats.v[i] != top; i++)
		if (topic_is_recorder(result->topic, result->stats.v[i]->entity))
			return true;
	return false;
}

double answer_share(const struct result *result, const struct series *stat)
{
	const struct series *total = result->total;

	/* Means over different runs are not parts of one another. */
	if (!total || !(total->mean > 0) || total->n != stat->n || !topic_adds_up(result->topic) ||
	    !topic_counts(result->topic, stat->entity))
		return NAN;
	return stat->mean / total->mean;
}

double answer_total(const struct result *result)
{
	const struct topic *topic = result->topic;
	bool is_baseline = result - topic->results == topic->type->baseline;
	const struct change *base = NULL;
	size_t compared = 0;

	/* A change leaves out the rigs that one side lacks, and so must the figures beside it. */
	if (result->total_change && (!result->total || result->total_change->rig_count))
		return result->total_change->now.mean;
	for (size_t s = 0; is_baseline && s < topic->type->scenarios.n; s++)
		if (topic->results[s].total_change && !compared++)
			base = topic->results[s].total_change;
	if (base && (!result->total || (compared == 1 && base->rig_count)))
		return base->base.mean;
	return result->total ? result->total->mean : NAN;
}

const char *answer_absence(const struct result *result)
{
	const struct topic *topic = result->topic;

	if (result->measured)
		return "no total";
	for (size_t i = 0; i < topic->notes.n; i++)
		if (str_equal(topic->notes.v[i].kind, NOTE_NOT_RECORDED) &&
		    str_equal(topic->notes.v[i].where.scenario, result->scenario))
			return "not recorded";
	return "not measured";
}

struct words answer_run_counts(const struct findings *findings)
{
	size_t least = SIZE_MAX, most = 0;

	for (size_t i = 0; i < findings->series.all.n; i++) {
		const struct series *series = &findings->series.all.v[i];

		if (!series->is_total || series->is_pooled)
			continue;
		least = series->n < least ? series->n : least;
		most = series->n > most ? series->n : most;
	}
	if (least == most)
		return words_format("%s %s%s", words_figure((double)most).text,
				    words_plural(most, "run", "runs"),
				    findings->scenarios.n > 1 ? " each" : "");
	return most ? words_format("%s to %s runs", words_figure((double)least).text,
				   words_figure((double)most).text)
		    : (struct words){ "" };
}
