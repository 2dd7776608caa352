#include "stream/record/grid.h"

#include <stdlib.h>

static int compare_names(const char *a, const char *b)
{
	return a && b ? str_compare_nocase(a, b) : (a != NULL) - (b != NULL);
}

static int compare_series(const void *left, const void *right)
{
	const struct series *a = *(struct series *const *)left, *b = *(struct series *const *)right;
	int order = a->trace_type == b->trace_type
			    ? 0
			    : str_compare_natural(a->trace_type, b->trace_type);

	if (!order)
		order = strcmp(a->metric, b->metric);
	if (!order)
		order = b->is_total - a->is_total;
	if (!order)
		order = compare_names(a->entity, b->entity);
	return order || !a->entity ? order : strcmp(a->entity, b->entity);
}

static struct series **new_cells(struct grids *grids)
{
	return arena_alloc(&grids->arena, grids->scenarios.n, sizeof(struct series *));
}

/* The series come sorted. */
static void add_series(struct grids *grids, struct series *s, size_t scenario)
{
	struct grid *grid = grids->all.n ? &grids->all.v[grids->all.n - 1] : NULL;

	if (!grid || grid->trace_type != s->trace_type || grid->metric != s->metric) {
		grid = VEC_PUSH(grids->all);
		*grid = (struct grid){ s->trace_type, s->metric, .total = new_cells(grids) };
	}
	if (s->is_total) {
		grid->total[scenario] = s;
		return;
	}
	if (!grid->rows.n || compare_names(grid->rows.v[grid->rows.n - 1].entity, s->entity) != 0)
		*VEC_PUSH(grid->rows) = (struct grid_row){ s->entity, new_cells(grids) };
	grid->rows.v[grid->rows.n - 1].stat[scenario] = s;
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
	struct series **sorted = mem_alloc(set->all.n, sizeof *sorted);
	struct map numbers = { 0 };

	series_set_fill_rigs(set);
	*grids = (struct grids){ 0 };
	for (size_t i = 0; i < set->scenarios.n; i++)
		strlist_add(&grids->scenarios, set->scenarios.keys[i].p);
	config_sort_scenarios(stage_config(st), stage_baseline(st), &grids->scenarios);
	for (size_t i = 0; i < grids->scenarios.n; i++)
		map_add(&numbers, span_of(grids->scenarios.v[i]));
	for (size_t i = 0; i < set->all.n; i++)
		sorted[i] = &set->all.v[i];
	mem_sort(sorted, set->all.n, sizeof *sorted, compare_series);
	for (size_t i = 0; i < set->all.n; i++)
		add_series(grids, sorted[i], map_find(&numbers, span_of(sorted[i]->scenario)));
	for (size_t start = 0, end; start < grids->all.n; start = end) {
		for (end = start + 1; end < grids->all.n && grids->all.v[end].trace_type ==
								    grids->all.v[start].trace_type;)
			end++;
		sort_metrics(grids->all.v + start, end - start, stage_config(st));
	}
	free(sorted);
	map_release(&numbers);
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
