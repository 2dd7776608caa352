/* Which entities the answer names: the movers of a total, and the culprits that etw-diff blames. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/culprits.h"
#include "view/report/answer.h"
#include "view/report/code.h"

bool answer_is_mover(const struct topic *topic, const struct change *change)
{
	return !change->combined && !change->unlike && change->outcome != OUTCOME_REGROUPED &&
	       fabs(change->delta) > 0 && topic->rules->combine != REDUCE_MEAN &&
	       topic_counts(topic, change->entity);
}

/* Does its p survive the Benjamini-Hochberg correction over all totals? */
static bool total_holds_up(const struct result *result)
{
	const struct findings *findings = result->topic->findings;
	double *p = mem_alloc(findings->results.n, sizeof *p);
	size_t place = 0;

	for (size_t i = 0; i < findings->results.n; i++) {
		const struct change *total = findings->results.v[i]->total_change;

		p[i] = total && !total->obstacle ? total->p : NAN;
		place = findings->results.v[i] == result ? i : place;
	}
	adjust_benjamini_hochberg(p, findings->results.n);
	bool holds = p[place] <= SIGNIFICANCE;

	free(p);
	return holds;
}

const struct change *answer_top_mover(const struct result *result)
{
	const struct change *total = result->total_change;

	if (!total || total->outcome == OUTCOME_SAME || total->outcome == OUTCOME_INCONCLUSIVE)
		return NULL;
	if (change_is_worse(total))
		return result->culprit;
	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		if (!answer_is_mover(result->topic, change) ||
		    !culprit_is_possible(result->topic->rules, change) || total->delta == 0 ||
		    change->delta / total->delta < CULPRIT_PART_OF_CHANGE)
			continue;
		/* A total without a verdict is shown as it was measured, and so is its mover. */
		if (!change_has_direction(total) || change_is_firm(change) ||
		    (change_has_direction(change) && total_holds_up(result)))
			return change;
	}
	return NULL;
}

/* The baseline's total, or for a metric without one the sum of its entities. */
static double baseline_size(const struct result *result)
{
	double sum = 0;

	if (result->total_change)
		return fabs(result->total_change->base.mean);
	for (size_t i = 0; i < result->changes.n; i++)
		if (!result->changes.v[i]->combined)
			sum += fmax(result->changes.v[i]->base.mean, 0);
	return sum;
}

/* In the order that etw-diff has them in. Gives the end of the list. */
static const struct change **list_changes(const struct change **list, const struct result *result)
{
	if (result->total_change)
		*list++ = result->total_change;
	for (size_t i = 0; i < result->changes.n; i++)
		*list++ = result->changes.v[i];
	return list;
}

static struct result *result_of_change(const struct findings *findings, const struct change *change)
{
	const struct topic *topic = findings_topic(findings, change->trace_type, change->metric);

	return &topic->results[map_find(&topic->type->scenario_places, span_of(change->scenario))];
}

static struct code_trail trail_to(const struct result *result, const char *entity)
{
	const struct change *code = code_find_change(result, span_of(entity));
	struct code_trail trail = { result, .process = code_process_change(result, entity),
				    .module = code };

	if (code_has_function(entity)) {
		trail.function = code;
		trail.module = code_find_change(code_sibling(result, CODE_MODULE_METRIC),
						code_module(entity));
	}
	return trail;
}

void answer_find_culprits(struct findings *findings)
{
	const struct change **all = mem_alloc(findings->changes.n, sizeof *all), **end = all;
	double largest_part = 0, heaviest = 0;

	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];

		for (size_t t = 0; t < type->topic_count; t++)
			for (size_t s = 0; s < type->scenarios.n; s++)
				end = list_changes(end, &type->topics[t].results[s]);
	}
	struct culprits found = culprits_find_among(all, (size_t)(end - all), findings->config);

	for (size_t i = 0; i < found.all.n; i++) {
		const struct change *entity = found.all.v[i].entity,
				    *code = culprit_code(&found.all.v[i]);
		struct result *result = result_of_change(findings, entity);
		const struct result *of_code = code ? result_of_change(findings, code) : NULL;
		double part = fabs(entity->delta / baseline_size(result));

		if (found.all.v[i].total && !result->culprit)
			result->culprit = entity;
		if (result->topic->hidden)
			continue;
		if (!found.all.v[i].total && !topic_is_detail(result->topic) &&
		    part > largest_part) {
			largest_part = part;
			findings->setback = entity;
			findings->setback_result = result;
		}
		if (code && !of_code->topic->hidden &&
		    code_weight(code->entity, code->delta) > heaviest) {
			heaviest = code_weight(code->entity, code->delta);
			findings->trail = trail_to(of_code, code->entity);
		}
	}
	culprits_release(&found);
	free(all);
}
