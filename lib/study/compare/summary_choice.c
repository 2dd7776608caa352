#include "study/compare/summary_choice.h"

#include <math.h>
#include <stdlib.h>

#include "base/code_name.h"
#include "base/search.h"
#include "stream/config/main_metrics.h"

/* The trace type may be NULL. Names are interned, so their addresses serve. */
static struct span place_key(struct strbuf *key, const char *trace_type, const char *scenario)
{
	const char *const place[] = { trace_type, scenario };

	strbuf_truncate(key, 0);
	strbuf_add(key, (const char *)place, sizeof place);
	return strbuf_span(key);
}

/* Adds the resource to a key, or the metric if it stands alone. */
static struct span key_add_resource(struct strbuf *key, const struct metric *rules,
				    const char *metric)
{
	strbuf_addf(key, "%d %s ", (int)rules->main_for,
		    rules->main_for < RESOURCE_OWN ? "" : metric);
	return strbuf_span(key);
}

/* Each trace type and scenario has main metrics of its own. */
static void totals_mark_main(struct summary_choice *choice, const struct config *cfg)
{
	VEC(struct main_metrics) mains = { 0 };
	struct map places = { 0 };
	struct strbuf key = { 0 };

	for (size_t i = 0; i < choice->totals.n; i++) {
		const struct change *c = choice->totals.v[i].change;
		size_t place = map_add(&places, place_key(&key, c->trace_type, c->scenario));

		if (place == mains.n)
			*VEC_PUSH(mains) = (struct main_metrics){ 0 };
		if (!config_is_hidden(cfg, c->trace_type, c->metric))
			main_metrics_offer(&mains.v[place], choice->totals.v[i].rules);
	}
	for (size_t i = 0; i < choice->totals.n; i++) {
		struct summary_total *t = &choice->totals.v[i];
		const struct change *c = t->change;
		size_t place = map_find(&places, place_key(&key, c->trace_type, c->scenario));

		t->is_main = !config_is_hidden(cfg, c->trace_type, c->metric) &&
			     main_metrics_have(&mains.v[place], t->rules);
	}
	free(mains.v);
	map_release(&places);
	strbuf_release(&key);
}

static void totals_count_worse(struct summary_choice *choice)
{
	struct map resources = { 0 };
	struct strbuf key = { 0 };

	for (int of_mains = 1; of_mains >= 0; of_mains--) {
		for (size_t i = 0; i < choice->totals.n; i++) {
			const struct summary_total *t = &choice->totals.v[i];

			if (!change_is_worse(t->change) || t->is_main != of_mains)
				continue;
			place_key(&key, NULL, t->change->scenario);
			key_add_resource(&key, t->rules, t->change->metric);
			choice->worse_totals++;
			if (of_mains)
				map_add(&resources, strbuf_span(&key));
			else
				choice->worse_others +=
					map_find(&resources, strbuf_span(&key)) == MAP_NONE;
		}
	}
	choice->worse_resources = resources.n;
	map_release(&resources);
	strbuf_release(&key);
}

/* A change from 0 has no percentage, and is the largest. */
static double size_of(const struct change *c)
{
	return change_has_direction(c) ? fmin(fabs(c->delta_pct), INFINITY) : 0;
}

static int by_standing(const void *left, const void *right)
{
	const struct summary_total *a = left, *b = right;
	int order = ORDER_OF(a->standing, b->standing);

	order = order ? order : ORDER_OF(a->turn, b->turn);
	order = order ? order : ORDER_OF(a->rules->main_for, b->rules->main_for);
	order = order ? order : ORDER_OF(size_of(b->change), size_of(a->change));
	return order ? order : ORDER_OF(a->change, b->change);
}

static int by_resource(const void *left, const void *right)
{
	const struct summary_total *a = left, *b = right;
	int order = ORDER_OF(a->rules->main_for, b->rules->main_for);

	return order ? order : by_standing(left, right);
}

/* Among many scenarios, the metrics take turns, so that one of them does not fill the table. */
static void totals_give_rows(struct summary_choice *choice, size_t rows)
{
	size_t *turns = mem_alloc(choice->totals.n, sizeof *turns);
	struct map metrics = { 0 };
	struct strbuf key = { 0 };

	VEC_SORT(choice->totals, by_standing);
	for (size_t i = 0; i < choice->totals.n; i++) {
		const struct change *c = choice->totals.v[i].change;

		place_key(&key, c->trace_type, NULL);
		strbuf_adds(&key, c->metric);
		choice->totals.v[i].turn = turns[map_add(&metrics, strbuf_span(&key))]++;
	}
	VEC_SORT(choice->totals, by_standing);
	for (size_t i = 0; i < choice->totals.n && rows; i++) {
		struct summary_total *t = &choice->totals.v[i];

		t->has_row = t->is_main || t->is_gated;
		rows -= t->has_row;
	}
	VEC_SORT(choice->totals, by_resource);
	free(turns);
	map_release(&metrics);
	strbuf_release(&key);
}

struct ranked_culprit {
	const struct culprit *culprit;
	size_t place;
};

static int compare_culprits(const void *left, const void *right)
{
	const struct ranked_culprit *a = left, *b = right;

	return a->place != b->place ? ORDER_OF(a->place, b->place)
				    : ORDER_OF(a->culprit, b->culprit);
}

/* So that one total does not take all lines: the largest culprit of each failed gate and each main
 * total, then those that no total shows, then the second largest, then those of the other totals.
 */
static struct ranked_culprit *culprits_rank(const struct summary_choice *choice,
					    const struct culprits *found)
{
	struct ranked_culprit *ranked = mem_alloc(found->all.n, sizeof *ranked);
	struct intmap places = { 0 };

	for (size_t i = 0; i < choice->totals.n; i++)
		intmap_add(&places, (uintptr_t)choice->totals.v[i].change);
	for (size_t i = 0; i < found->all.n; i++) {
		const struct culprit *c = &found->all.v[i];
		size_t place = c->total ? intmap_find(&places, (uintptr_t)c->total) : 0;
		const struct summary_total *t = c->total ? &choice->totals.v[place] : NULL;
		size_t round = !t			      ? 2
			       : !t->is_main && !t->is_gated  ? 4
			       : i && c[-1].total == c->total ? 3
							      : t->standing > 0;

		ranked[i] = (struct ranked_culprit){ c, round * choice->totals.n + place };
	}
	mem_sort(ranked, found->all.n, sizeof *ranked, compare_culprits);
	intmap_release(&places);
	return ranked;
}

/* The three metrics of CPU time, say, blame the same process, which is told once. */
static void culprits_choose(struct summary_choice *choice, const struct comparison *all,
			    const struct config *cfg)
{
	struct culprits found = culprits_find(all, cfg);
	struct ranked_culprit *ranked = culprits_rank(choice, &found);
	struct map told = { 0 };
	struct strbuf key = { 0 };

	for (size_t i = 0; i < found.all.n; i++) {
		const struct change *c = ranked[i].culprit->entity;

		place_key(&key, c->trace_type, c->scenario);
		key_add_resource(&key, config_metric(cfg, c->metric), c->metric);
		strbuf_add_folded(&key, span_of(c->entity));
		if (map_add(&told, strbuf_span(&key)) == choice->culprits.n)
			*VEC_PUSH(choice->culprits) = *ranked[i].culprit;
	}
	map_release(&told);
	strbuf_release(&key);
	free(ranked);
	culprits_release(&found);
}

struct summary_choice summary_choose(const struct comparison *all, const struct config *cfg,
				     size_t rows)
{
	struct summary_choice choice = { 0 };

	for (size_t i = 0; i < all->changes.n; i++) {
		const struct change *c = &all->changes.v[i];

		if (c->entity || metric_is_of_code(c->metric))
			continue;
		const struct gate *gate = comparison_find_gate(all, c);

		*VEC_PUSH(choice.totals) =
			(struct summary_total){ c, config_metric(cfg, c->metric),
						.is_gated = gate != NULL,
						.standing = gate && gate->state == GATE_FAILED ? 0
							    : change_is_worse(c)	       ? 1
										 : 2 + !gate };
	}
	totals_mark_main(&choice, cfg);
	totals_count_worse(&choice);
	totals_give_rows(&choice, rows);
	culprits_choose(&choice, all, cfg);
	return choice;
}

void summary_choice_release(struct summary_choice *choice)
{
	free(choice->totals.v);
	free(choice->culprits.v);
}
