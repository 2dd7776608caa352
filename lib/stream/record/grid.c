#include "stream/record/grid.h"

#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
	return strcmp((*(const struct span *const *)left)->p,
		      (*(const struct span *const *)right)->p);
}

/* The place of each entity_number among all names; 0 for none. The caller frees it. */
static size_t *place_entities(const struct map *entities)
{
	const struct span **keys = mem_alloc(entities->n, sizeof *keys);
	size_t *places = mem_alloc(entities->n + 1, sizeof *places);

	for (size_t i = 0; i < entities->n; i++)
		keys[i] = &entities->keys[i];
	mem_sort(keys, entities->n, sizeof *keys, compare_keys);
	for (size_t i = 0; i < entities->n; i++)
		places[keys[i] - entities->keys + 1] = i + 1;
	free(keys);
	return places;
}

static int compare_grids(const void *left, const void *right)
{
	const struct grid *a = left, *b = right;
	int order = str_compare_natural(a->trace_type, b->trace_type);

	return order ? order : strcmp(a->metric, b->metric);
}

static struct series **new_cells(struct grids *grids)
{
	return arena_alloc(&grids->arena, grids->scenarios.n, sizeof(struct series *));
}

static struct grid *grid_for(struct grids *grids, struct map *numbers, const struct series *s)
{
	const char *key[] = { s->trace_type, s->metric }; /* both are interned */
	size_t number = map_add(numbers, (struct span){ (const char *)key, sizeof key });

	if (number == grids->all.n) {
		struct series **total = new_cells(grids);

		*VEC_PUSH(grids->all) = (struct grid){ s->trace_type, s->metric, .total = total };
	}
	return &grids->all.v[number];
}

/* The series come in the order of their entities. */
static void add_series(struct grids *grids, struct grid *grid, struct series *s, size_t scenario)
{
	struct grid_row *row = grid->rows.n ? &grid->rows.v[grid->rows.n - 1] : NULL;

	if (s->is_total) {
		grid->total[scenario] = s;
		return;
	}
	if (!row || row->entity_number != s->entity_number) {
		row = VEC_PUSH(grid->rows);
		*row = (struct grid_row){ s->entity, new_cells(grids), s->entity_number };
	} else if (s->entity != row->entity && strcmp(s->entity, row->entity) < 0) {
		row->entity = s->entity;
	}
	row->stat[scenario] = s;
}

/* A counting sort. The caller frees the list. */
static struct series **sort_by_entity(struct series_set *set)
{
	struct series **sorted = mem_alloc(set->all.n, sizeof *sorted);
	size_t *places = place_entities(&set->entities);
	size_t *next = mem_alloc(set->entities.n + 2, sizeof *next);

	for (size_t i = 0; i < set->all.n; i++)
		next[places[set->all.v[i].entity_number] + 1]++;
	for (size_t i = 0; i < set->entities.n; i++)
		next[i + 1] += next[i];
	for (size_t i = 0; i < set->all.n; i++)
		sorted[next[places[set->all.v[i].entity_number]]++] = &set->all.v[i];
	free(next);
	free(places);
	return sorted;
}

/* Within one trace type, into the config's order. */
static void sort_metrics(struct grid *grids, size_t n, const struct config *cfg)
{
	struct grid *copy = mem_alloc(n, sizeof *copy);
	struct strlist metrics = { 0 };
	struct map places = { 0 };

	for (size_t i = 0; i < n; i++) {
		copy[i] = grids[i];
		strlist_add(&metrics, grids[i].metric);
		map_add(&places, span_of(grids[i].metric));
	}
	config_sort_metrics(cfg, grids->trace_type, &metrics);
	for (size_t i = 0; i < n; i++)
		grids[i] = copy[map_find(&places, span_of(metrics.v[i]))];
	free(copy);
	strlist_release(&metrics);
	map_release(&places);
}

void grids_build(struct grids *grids, struct series_set *set, struct stage *st)
{
	struct series **sorted = sort_by_entity(set);
	struct map numbers = { 0 }, grid_numbers = { 0 };

	series_set_fill_rigs(set);
	*grids = (struct grids){ 0 };
	for (size_t i = 0; i < set->scenarios.n; i++)
		strlist_add(&grids->scenarios, set->scenarios.keys[i].p);
	config_sort_scenarios(stage_config(st), stage_baseline(st), &grids->scenarios);
	for (size_t i = 0; i < grids->scenarios.n; i++)
		map_add(&numbers, span_of(grids->scenarios.v[i]));
	for (size_t i = 0; i < set->all.n; i++)
		add_series(grids, grid_for(grids, &grid_numbers, sorted[i]), sorted[i],
			   map_find(&numbers, span_of(sorted[i]->scenario)));
	VEC_SORT(grids->all, compare_grids);
	for (size_t start = 0, end; start < grids->all.n; start = end) {
		for (end = start + 1; end < grids->all.n && grids->all.v[end].trace_type ==
								    grids->all.v[start].trace_type;)
			end++;
		sort_metrics(grids->all.v + start, end - start, stage_config(st));
	}
	free(sorted);
	map_release(&numbers);
	map_release(&grid_numbers);
}

static bool has_pool(const struct grids *grids, size_t scenario)
{
	for (const struct grid *grid = grids->all.v; grid < grids->all.v + grids->all.n; grid++) {
		const struct series *any = grid_fullest(grid, scenario);

		if (any)
			return any->is_pooled;
	}
	return false;
}

long grids_find_baseline(struct grids *grids, struct stage *st, const char *why)
{
	const struct config *cfg = stage_config(st);
	const char *baseline = stage_baseline(st);
	const char *name = config_find_baseline(cfg, baseline, &grids->scenarios);
	long number = name ? strlist_find(&grids->scenarios, name) : -1;

	if (baseline_builds(baseline) && number < 0 && grids->scenarios.n == 1)
		return 0;
	if (baseline_builds(baseline) && number >= 0 && grids->scenarios.n > 1 &&
	    (config_baseline_builds(cfg, baseline, &grids->scenarios) ||
	     has_pool(grids, (size_t)number))) {
		grids->only_newest = true;
		grids->newest = (size_t)strlist_find(
			&grids->scenarios, config_find_build(cfg, &grids->scenarios, baseline, 0));
	}
	if (number >= 0)
		return number;
	if (baseline_builds(baseline) && grids->scenarios.n) {
		stage_usage(st, "the builds of '%s' are not pooled yet; put etw-diff -b %s first",
			    baseline, baseline);
		return -1;
	}

	char *names = strlist_join(&grids->scenarios, ", ");
	if (baseline)
		stage_usage(st, "the baseline '%s' is not a scenario; the scenarios are: %s",
			    baseline, names);
	else
		stage_usage(
			st,
			"%s needs --baseline, or baseline_scenario in the config; the scenarios are: %s",
			why, names);
	free(names);
	return -1;
}

const struct series *grid_fullest(const struct grid *grid, size_t scenario)
{
	const struct series *fullest = grid->total[scenario];

	for (size_t i = 0; i < grid->rows.n; i++) {
		const struct series *s = grid->rows.v[i].stat[scenario];
		if (s && (!fullest || s->n > fullest->n))
			fullest = s;
	}
	return fullest;
}

bool grid_row_is_folded_apart(const struct grids *grids, const struct grid_row *row)
{
	const struct series *first = NULL;

	for (size_t i = 0; i < grids->scenarios.n; i++) {
		first = first ? first : row->stat[i];
		if (row->stat[i] && row->stat[i]->fold_id != first->fold_id)
			return true;
	}
	return false;
}

void grids_release(struct grids *grids)
{
	for (size_t i = 0; i < grids->all.n; i++)
		free(grids->all.v[i].rows.v);
	free(grids->all.v);
	strlist_release(&grids->scenarios);
	arena_release(&grids->arena);
}
