#include "study/trend/history.h"

#include <math.h>
#include <stdlib.h>

#include "base/iso_time.h"
#include "base/search.h"
#include "base/words.h"
#include "study/services/service_groups.h"
#include "study/trend/course.h"

enum { NEIGHBOURS = 5 };

struct run_value {
	size_t rig, build;
	double value;
};

const struct series **history_fullest(const struct history *h, const struct grid *grid)
{
	size_t scenarios = h->grids->scenarios.n;
	const struct series **fullest = mem_alloc(scenarios, sizeof *fullest);

	for (size_t s = 0; s < scenarios; s++)
		fullest[s] = grid_fullest(grid, s);
	return fullest;
}

static void add_runs(struct history *h, const struct series *s, size_t scenario)
{
	for (size_t i = 0; i < s->n; i++) {
		const struct where where = { s->trace_type, s->scenario, s->runs[i] };
		const char *name = h->of_runs ? where.run : where.scenario;
		const char *time = conditions_of_run(h->conditions, &where)->start_time;
		size_t number = map_add(&h->names, span_of(name));
		struct build *b = number < h->builds.n ? &h->builds.v[number] : VEC_PUSH(h->builds);

		if (!b->name) {
			b->run = where.run;
			b->rig = s->rigs ? s->rigs[i] : NULL;
		}
		b->name = name;
		b->scenario = scenario;
		if (time && (!b->time || strcmp(time, b->time) < 0))
			b->time = time;
	}
}

static void gather_builds(struct history *h, const struct grid *grids, size_t count)
{
	h->builds.n = 0;
	map_release(&h->names);
	for (size_t g = 0; g < count; g++) {
		const struct series **fullest = history_fullest(h, &grids[g]);

		for (size_t s = 0; s < h->grids->scenarios.n; s++)
			if (fullest[s])
				add_runs(h, fullest[s], s);
		free(fullest);
	}
}

static int compare_times(const void *left, const void *right)
{
	const struct build *a = left, *b = right;
	int order = strcmp(a->time, b->time);

	return order ? order : ORDER_OF(a->place_by_name, b->place_by_name);
}

/* In the order of the config or of the operands, or else in natural order. */
static void sort_by_name(struct history *h, const struct config *cfg)
{
	struct build *sorted = mem_alloc(h->builds.cap, sizeof *sorted);
	struct strlist names = { 0 };

	for (size_t i = 0; i < h->builds.n; i++)
		strlist_add(&names, h->builds.v[i].name);
	config_sort_scenarios(cfg, NULL, &names);
	for (size_t i = 0; i < names.n; i++) {
		sorted[i] = h->builds.v[map_find(&h->names, span_of(names.v[i]))];
		sorted[i].place_by_name = i;
	}
	free(h->builds.v);
	h->builds.v = sorted;
	strlist_release(&names);
}

/* The run's name without its @RIG, unless another build has that. */
static const char *shared_name(struct history *h, const struct build *b, struct map *taken)
{
	const char *at = strrchr(b->run, '@');
	size_t before = taken->n;

	if (!at)
		return b->run;

	char *name = arena_strdup(&h->arena, b->run);
	name[at - b->run] = '\0';
	map_add(taken, span_of(name));
	return taken->n > before ? name : b->run;
}

/* Machines that are watched side by side would otherwise take turns on the axis, and one that
 * drifts would pass for noise around the others. */
static void join_rigs(struct history *h, const char *trace_type, const char *scenario)
{
	struct map rigs = { 0 }, rigs_in_build = { 0 }, taken = { 0 };
	size_t count = 0;
	double end = NAN;

	for (size_t i = 0; i < h->builds.n; i++) {
		const struct build b = h->builds.v[i];
		const struct where where = { trace_type, scenario, b.run };
		struct span rig = span_of(words_or(b.rig, ""));
		double start = iso_time_seconds(b.time);

		if (!(start < end) || map_find(&rigs_in_build, rig) != MAP_NONE) {
			map_release(&rigs_in_build);
			h->builds.v[count++] = b;
			end = start + conditions_of_run(h->conditions, &where)->duration_s;
		}
		map_add(&rigs_in_build, rig);
		map_add(&rigs, rig);
		h->build_of[i] = count - 1;
	}
	h->builds.n = count;
	for (size_t i = 0; rigs.n > 1 && i < count; i++)
		h->builds.v[i].name = shared_name(h, &h->builds.v[i], &taken);
	map_release(&rigs);
	map_release(&rigs_in_build);
	map_release(&taken);
}

bool history_order(struct history *h, const struct grid *grids, size_t count, struct stage *st)
{
	const char *scenario = NULL;

	gather_builds(h, grids, count);
	if (h->by_time && h->builds.n == 1) {
		scenario = h->builds.v[0].name;
		h->of_runs = true;
		gather_builds(h, grids, count);
	}
	if (h->builds.n > HISTORY_MAX_BUILDS) {
		stage_issue(
			st,
			&(struct issue){ SEVERITY_ERROR, "trend_too_long",
					 .where = { grids->trace_type, NULL, NULL } },
			"%s has %zu builds, and the limit of a trend is %d; leave the oldest out with etw-select",
			grids->trace_type, h->builds.n, HISTORY_MAX_BUILDS);
		return false;
	}
	sort_by_name(h, stage_config(st));
	map_release(&h->names);
	for (size_t i = 0; h->by_time && i < h->builds.n; i++) {
		if (h->builds.v[i].time)
			continue;
		stage_issue(
			st,
			&(struct issue){ SEVERITY_ERROR, "no_start_time",
					 .where = { grids->trace_type, NULL, NULL } },
			"--order time: %s/%s has no start time, which only a run that was read from a trace has",
			grids->trace_type, h->builds.v[i].name);
		return false;
	}
	if (h->by_time)
		VEC_SORT(h->builds, compare_times);
	h->build_of = arena_alloc(&h->arena, h->builds.n, sizeof *h->build_of);
	for (size_t i = 0; i < h->builds.n; i++)
		h->build_of[i] = map_add(&h->names, span_of(h->builds.v[i].name));
	if (h->of_runs)
		join_rigs(h, grids->trace_type, scenario);
	return true;
}

void history_release(struct history *h)
{
	free(h->builds.v);
	map_release(&h->names);
	arena_release(&h->arena);
}

static int compare_places(const void *left, const void *right)
{
	const struct run_value *a = left, *b = right;

	return a->rig != b->rig ? ORDER_OF(a->rig, b->rig) : ORDER_OF(a->build, b->build);
}

/* Services that now share another host have not gone to 0. */
static bool is_zero_in(const struct history *h, const struct series *seen, const char *scenario)
{
	return !seen->is_total && series_absent_is_zero(h->set, seen, scenario) &&
	       !str_equal(groups_presence(h->set, seen->trace_type, seen->entity, scenario),
			  "regrouped");
}

/* Fills in the rigs, and each rig's median in each build. */
static void take_medians(struct figures *f, const struct history *h, struct series *const *cells,
			 const struct series *const *fullest)
{
	VEC(struct run_value) all = { 0 };
	const struct series *seen = NULL;
	size_t n = h->builds.n;

	for (size_t s = 0; !seen && s < h->grids->scenarios.n; s++)
		seen = cells[s];
	for (size_t s = 0; seen && s < h->grids->scenarios.n; s++) {
		const struct series *runs = cells[s] ? cells[s] : fullest[s];

		if (!runs || (!cells[s] && !is_zero_in(h, seen, runs->scenario)))
			continue;
		for (size_t i = 0; i < runs->n; i++) {
			const char *rig = runs->rigs ? words_or(runs->rigs[i], "") : "";
			size_t place = map_find(
				&h->names, span_of(h->of_runs ? runs->runs[i] : runs->scenario));

			if (place != MAP_NONE)
				*VEC_PUSH(all) =
					(struct run_value){ map_add(&f->rigs, span_of(rig)),
							    h->build_of[place],
							    cells[s] ? runs->values[i] : 0 };
		}
	}
	VEC_SORT(all, compare_places);

	double *values = mem_alloc(all.n, sizeof *values);
	f->by_rig = mem_alloc(f->rigs.n * n, sizeof *f->by_rig);
	for (size_t i = 0; i < f->rigs.n * n; i++)
		f->by_rig[i] = NAN;
	for (size_t start = 0, end = 0; start < all.n; start = end) {
		for (; end < all.n && !compare_places(&all.v[start], &all.v[end]); end++)
			values[end - start] = all.v[end].value;
		f->by_rig[all.v[start].rig * n + all.v[start].build] =
			sorted_quantile(values, end - start, 0.5);
	}
	free(values);
	free(all.v);
}

/* The median of the values nearest to a build, and how far away the nearest is. */
static double level_near(const double *values, size_t n, size_t build, size_t *nearest)
{
	double near[NEIGHBOURS + 1];
	size_t count = 0;

	*nearest = n;
	for (size_t away = 0; away < n && count < NEIGHBOURS && *nearest; away++) {
		if (build >= away && !isnan(values[build - away]))
			near[count++] = values[build - away];
		if (away && build + away < n && !isnan(values[build + away]))
			near[count++] = values[build + away];
		if (count && away < *nearest)
			*nearest = away;
	}
	return sorted_quantile(near, count, 0.5);
}

/* What brings a rig to the level of the others. It is taken from the builds that both measured or,
 * where rigs took turns or one replaced another, from those that lie closest together. */
static double rig_factor(const double *rig, const double *others, size_t n)
{
	double *ratios = mem_alloc(2 * n, sizeof *ratios), *distances = ratios + n;
	size_t *away = mem_alloc(n, sizeof *away), known = 0;

	for (size_t i = 0; i < n; i++) {
		double level = rig[i] > 0 ? level_near(others, n, i, &away[i]) : 0;

		ratios[i] = level > 0 ? level / rig[i] : NAN;
		if (level > 0)
			distances[known++] = (double)away[i];
	}

	double furthest =
		sorted_quantile(distances, known, fmin(1, NEIGHBOURS / (double)(known + 1)));
	for (size_t i = 0; i < n; i++)
		if ((double)away[i] > furthest)
			ratios[i] = NAN;

	double factor = sorted_quantile(ratios, n, 0.5);
	free(ratios);
	free(away);
	return isnan(factor) ? 1 : factor;
}

static void average_rigs(struct figures *f, size_t rigs, size_t n)
{
	for (size_t i = 0; i < n; i++) {
		double sum = 0, count = 0;

		for (size_t r = 0; r < rigs; r++) {
			double value = f->by_rig[r * n + i];

			sum += isnan(value) ? 0 : value;
			count += !isnan(value);
		}
		f->values[i] = count > 0 ? sum / count : NAN;
	}
}

static void multiply(double *values, size_t n, double factor)
{
	for (size_t i = 0; i < n; i++)
		values[i] *= factor;
}

struct figures history_figures(const struct history *h, struct series *const *cells,
			       const struct series *const *fullest)
{
	size_t n = h->builds.n;
	struct figures f = { .values = mem_alloc(n, sizeof *f.values) };
	double levels = 1; /* of all rigs, where the first has 1 */

	take_medians(&f, h, cells, fullest);
	for (size_t r = 1; r < f.rigs.n; r++) {
		average_rigs(&f, r, n);

		double factor = rig_factor(f.by_rig + r * n, f.values, n);
		multiply(f.by_rig + r * n, n, factor);
		levels += 1 / factor;
	}
	multiply(f.by_rig, f.rigs.n * n, levels / fmax(1, (double)f.rigs.n));
	average_rigs(&f, f.rigs.n, n);
	return f;
}

bool figures_change_rigs_at(const struct figures *f, size_t n, size_t build)
{
	bool has_earlier = false;

	if (f->rigs.n < 2 || isnan(f->values[build]))
		return false;
	for (const double *rig = f->by_rig; rig < f->by_rig + f->rigs.n * n; rig += n) {
		size_t first = 0, end = n;

		while (first < n && isnan(rig[first]))
			first++;
		while (end > first && isnan(rig[end - 1]))
			end--;
		if (first < build && build < end)
			return false;
		has_earlier |= first < build;
	}
	return has_earlier;
}

void figures_release(struct figures *f)
{
	free(f->values);
	free(f->by_rig);
	map_release(&f->rigs);
}
