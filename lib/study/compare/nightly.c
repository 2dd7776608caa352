#include "study/compare/nightly.h"

#include <stdlib.h>

#include "stream/record/grid.h"
#include "study/services/service_groups.h"

struct pooling {
	struct series_set *set;
	struct conditions *conditions;
	const char *name;
	struct strlist builds; /* of the trace type at hand */
	VEC(size_t) columns;   /* their numbers in the grids */
	VEC(struct series) made;
	struct strbuf run;
};

static struct strlist list_scenarios(const struct series_set *set)
{
	struct strlist names = { 0 };

	for (size_t i = 0; i < set->scenarios.n; i++)
		strlist_add(&names, set->scenarios.keys[i].p);
	return names;
}

size_t nightly_builds(const struct series_set *set, struct stage *st)
{
	struct strlist names = list_scenarios(set);
	size_t count = config_baseline_builds(stage_config(st), stage_baseline(st), &names);

	strlist_release(&names);
	return count;
}

void nightly_list_earlier(const struct series_set *set, struct stage *st, const char *trace_type,
			  struct strlist *builds)
{
	size_t most = baseline_builds(stage_baseline(st));
	struct strlist names = list_scenarios(set), earlier = { 0 };
	const char *newest = config_find_build(stage_config(st), &names, stage_baseline(st), 0);
	struct intmap seen = { 0 };

	for (const struct series *s = set->all.v; s < set->all.v + set->all.n; s++)
		if (!s->is_pooled && !strcmp(s->trace_type, trace_type) &&
		    !str_equal(s->scenario, newest) &&
		    intmap_add(&seen, (uintptr_t)s->scenario) == earlier.n)
			strlist_add(&earlier, s->scenario);
	config_sort_scenarios(stage_config(st), NULL, &earlier);
	for (size_t i = earlier.n > most ? earlier.n - most : 0; i < earlier.n; i++)
		strlist_add(builds, earlier.v[i]);
	strlist_release(&earlier);
	strlist_release(&names);
	intmap_release(&seen);
}

void nightly_check_order(const struct conditions *all, const struct strlist *scenarios,
			 const char *newest, struct stage *st)
{
	const char *own = NULL, *latest = NULL, *other = NULL;

	for (size_t i = 0; i < all->runs.n; i++) {
		const char *time = all->runs.v[i].start_time, *build = all->index.all.v[i].scenario;

		if (time && !strcmp(build, newest)) {
			own = own && strcmp(own, time) > 0 ? own : time;
		} else if (time && (!latest || strcmp(time, latest) > 0) &&
			   strlist_find(scenarios, build) >= 0) {
			latest = time;
			other = build;
		}
	}
	if (own && latest && strcmp(latest, own) > 0)
		stage_warn(
			st, BUILD_ORDER_KIND,
			"'%s' is taken as the newest build, but '%s' was recorded later (%s against %s); give the builds in their order, as NAME=PATH operands or in scenarios:",
			newest, other, latest, own);
}

/* Adds the runs of one build: with their values if they are the entity's own, else with zeros. */
static void add_runs(struct pooling *p, struct series *pool, const struct series *runs, bool own)
{
	for (size_t i = 0; i < runs->n; i++, pool->n++) {
		strbuf_truncate(&p->run, 0);
		strbuf_addf(&p->run, "%s/%s", runs->scenario, runs->runs[i]);
		pool->runs[pool->n] = map_intern(&p->set->strings, p->run.p);
		pool->rigs[pool->n] = runs->rigs ? runs->rigs[i] : NULL;
		pool->values[pool->n] = own ? runs->values[i] : 0;
		conditions_alias(
			p->conditions,
			&(struct where){ pool->trace_type, p->name, pool->runs[pool->n] },
			&(struct where){ pool->trace_type, runs->scenario, runs->runs[i] });
	}
	pool->present += own ? runs->present : 0;
}

/* Pools one row of a grid. fullest has, for each build, the runs that measured the metric. */
static void pool_row(struct pooling *p, struct series *const *row,
		     const struct series *const *fullest, size_t runs)
{
	const struct series *seen = NULL;
	bool is_folded_apart = false;

	for (size_t b = 0; b < p->columns.n; b++) {
		const struct series *s = fullest[b] ? row[p->columns.v[b]] : NULL;

		is_folded_apart |= s && seen && s->fold_id != seen->fold_id;
		seen = s ? s : seen;
		runs += s ? s->n : 0;
	}
	if (!seen)
		return;
	struct series pool = { seen->trace_type, seen->metric, p->name, seen->unit, seen->entity,
			       .is_total = seen->is_total, .zero_filled = seen->zero_filled,
			       .is_pooled = true, .folded = seen->folded,
			       /* No other stat has the id of a mixture. */
			       .fold_id = is_folded_apart ? 1 : seen->fold_id,
			       .folds_hosts = seen->folds_hosts };

	pool.runs = arena_alloc(&p->set->arena, runs, sizeof *pool.runs);
	pool.rigs = arena_alloc(&p->set->arena, runs, sizeof *pool.rigs);
	pool.values = arena_alloc(&p->set->arena, runs, sizeof *pool.values);
	for (size_t b = 0; b < p->columns.n; b++) {
		const struct series *s = fullest[b] ? row[p->columns.v[b]] : NULL;

		if (s) {
			add_runs(p, &pool, s, true);
			pool.removed = s->removed > pool.removed ? s->removed : pool.removed;
		} else if (fullest[b] && !seen->is_total &&
			   series_absent_is_zero(p->set, seen, p->builds.v[b])) {
			add_runs(p, &pool, fullest[b], false);
		}
	}
	pool.rigs = series_has_rigs(&pool) ? pool.rigs : NULL;
	series_summarise(&pool);
	*VEC_PUSH(p->made) = pool;
}

static void pool_grid(struct pooling *p, const struct grid *grid, struct stage *st)
{
	const struct series **fullest = mem_alloc(p->columns.n, sizeof *fullest), *latest = NULL;
	size_t runs = 0;

	for (size_t b = p->columns.n; b-- > 0;) {
		const struct series *s = grid_fullest(grid, p->columns.v[b]);

		latest = latest ? latest : s;
		if (s && s->unit != latest->unit)
			stage_warn(
				st, "mixed_units",
				"%s/%s is in another unit in '%s' than in '%s', so that build is left out of %s",
				s->trace_type, s->metric, s->scenario, latest->scenario, p->name);
		else if (s)
			runs += (fullest[b] = s)->n;
	}
	for (size_t i = 0; i < grid->rows.n; i++)
		pool_row(p, grid->rows.v[i].stat, fullest, runs);
	pool_row(p, grid->total, fullest, 0);
	free(fullest);
}

/* A group of services is in the pool as in the first of these states that any build has. */
static void pool_groups(struct pooling *p, const char *trace_type)
{
	static const char *const states[] = { "regrouped", "exact", "unknown", "absent", NULL };

	for (size_t i = 0; i < json_array_size(p->set->groups); i++) {
		json_t *group = json_array_get(p->set->groups, i);
		json_t *presence = json_object_get(group, "presence");
		int first = -1;

		if (!str_equal(json_string_value(json_object_get(group, "trace_type")), trace_type))
			continue;
		for (size_t b = 0; b < p->builds.n; b++) {
			int state = name_index(states, json_string_value(json_object_get(
							       presence, p->builds.v[b])));

			first = state >= 0 && (first < 0 || state < first) ? state : first;
		}
		if (first >= 0)
			json_object_set_new(presence, p->name, json_string(states[first]));
	}
}

static void choose_builds(struct pooling *p, const struct grids *grids, const char *trace_type,
			  struct stage *st)
{
	strlist_release(&p->builds);
	nightly_list_earlier(p->set, st, trace_type, &p->builds);
	p->columns.n = 0;
	for (size_t b = 0; b < p->builds.n; b++)
		*VEC_PUSH(p->columns) = (size_t)strlist_find(&grids->scenarios, p->builds.v[b]);
	pool_groups(p, trace_type);
}

void nightly_pool(struct series_set *set, struct conditions *conditions, struct stage *st)
{
	struct pooling p = { set, conditions, .name = stage_baseline(st) };
	struct strbuf line = { 0 };
	struct grids grids;

	if (!nightly_builds(set, st) || !str_starts(p.name, BASELINE_LAST))
		return;
	p.name = map_intern(&set->strings, p.name);
	grids_build(&grids, set, st);
	for (const struct grid *grid = grids.all.v; grid < grids.all.v + grids.all.n; grid++) {
		if (grid == grids.all.v || grid->trace_type != grid[-1].trace_type)
			choose_builds(&p, &grids, grid->trace_type, st);
		pool_grid(&p, grid, st);
	}
	grids_release(&grids);
	for (size_t i = 0; i < p.made.n; i++) {
		series_set_add(set, &p.made.v[i]);
		series_format(&line, &p.made.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
	strbuf_release(&p.run);
	strlist_release(&p.builds);
	free(p.columns.v);
	free(p.made.v);
}
