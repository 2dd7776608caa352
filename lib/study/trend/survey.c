/* Fits each total and its entities, and says who and what is behind each shift. */
#include "study/trend/survey.h"

#include <math.h>
#include <stdlib.h>

#include "base/code_name.h"
#include "study/compare/fairness.h"
#include "study/compare/host_sum.h"
#include "study/compare/likeness.h"
#include "study/compare/naming.h"
#include "study/services/service_name.h"

/* Noise under this share of the threshold is not trusted to be so low. */
#define LEAST_NOISE_SHARE 0.1
#define COUNT_NOISE 0.3	 /* of rounding to a whole number */
#define MOVER_SHARE 0.05 /* of the total's shift */
#define ENTITY_SHARE 0.2 /* of the change that would matter in the total */

/* One metric of one trace type. */
struct surveyed {
	struct survey *survey;
	const struct history *history;
	const struct grid *grid;
	const struct series **fullest;
	const char *unit;
	struct trend total; /* without a course if the metric has no total */
	VEC(struct trend) entities;
	double level; /* the usual sum of the entities */
};

static bool is_gated(const struct survey *all, const struct trend *t)
{
	for (size_t i = 0; i < all->wanted.all.n; i++)
		if (survey_gate_names(&all->wanted.all.v[i], t))
			return true;
	return false;
}

static struct trend trend_of(const struct surveyed *s, const char *entity,
			     struct series *const *cells)
{
	return (struct trend){ s->grid->trace_type,
			       s->grid->metric,
			       entity,
			       s->unit,
			       s->history,
			       .figures = history_figures(s->history, cells, s->fullest) };
}

static void fit(const struct surveyed *s, struct trend *t, size_t searched)
{
	const struct config *cfg = stage_config(s->survey->st);
	const struct course_rules rules = {
		unit_is_count(cfg, t->metric, t->unit) ? COUNT_NOISE : 0,
		LEAST_NOISE_SHARE * s->survey->limits.threshold_pct / 100, searched
	};

	if (course_fit(&t->course, t->figures.values, s->history->builds.n, &rules))
		trend_find_shifts(t, &s->survey->limits);
	for (size_t i = 0; i < t->shifts.n; i++)
		t->shifts.v[i].better = config_better(cfg, t->metric, t->entity);
}

static double quantile_of(const double *values, size_t n, double share)
{
	double *copy = memcpy(mem_alloc(n, sizeof *copy), values, n * sizeof *copy);
	double quantile = sorted_quantile(copy, n, share);

	free(copy);
	return quantile;
}

/* Keeps the largest, in order. */
static void add_mover(struct shift *shift, struct mover mover)
{
	size_t place = shift->mover_count;

	if (shift->mover_count < SHIFT_MAX_MOVERS)
		shift->mover_count++;
	for (; place && fabs(shift->movers[place - 1].after - shift->movers[place - 1].before) <
				fabs(mover.after - mover.before);
	     place--)
		if (place < SHIFT_MAX_MOVERS)
			shift->movers[place] = shift->movers[place - 1];
	if (place < SHIFT_MAX_MOVERS)
		shift->movers[place] = mover;
}

static bool has_host_as_mover(const struct shift *shift)
{
	for (size_t i = 0; i < shift->mover_count; i++)
		if (entity_is_service_host(shift->movers[i].entity))
			return true;
	return false;
}

static void find_movers(const struct surveyed *s, struct shift *shift)
{
	double delta = shift->after - shift->before, margin;

	for (const struct trend *e = s->entities.v; e < s->entities.v + s->entities.n; e++) {
		struct mover mover = { .entity = e->entity };

		if (!strcmp(e->entity, SERVICE_HOST_ALL) && has_host_as_mover(shift))
			continue;
		if (trend_measure(&s->total, shift, e->figures.values, &mover, &margin) &&
		    (mover.after - mover.before) / delta >= MOVER_SHARE &&
		    fabs(mover.after - mover.before) > margin)
			add_mover(shift, mover);
	}
}

/* They disagree if two differ by more than their noise and the threshold, and the shift matters on
 * some rig. */
static void compare_rigs(struct survey *all, const struct trend *t, struct shift *shift)
{
	struct strbuf text = { 0 };
	double lowest = INFINITY, highest = -INFINITY, low_bound = INFINITY, high_bound = -INFINITY;

	strbuf_adds(&text, "the rigs disagree:");
	for (size_t r = 0, listed = 0; t->figures.rigs.n > 1 && r < t->figures.rigs.n; r++) {
		const char *rig = t->figures.rigs.keys[r].p;
		struct mover moved;
		double margin;

		if (!trend_measure(t, shift, t->figures.by_rig + r * t->course.n, &moved, &margin))
			continue;

		double delta = moved.after - moved.before;
		lowest = fmin(lowest, delta);
		highest = fmax(highest, delta);
		low_bound = fmin(low_bound, delta + margin / sqrt(2));
		high_bound = fmax(high_bound, delta - margin / sqrt(2));
		strbuf_addf(
			&text, "%s %s on %s", listed++ ? "," : "",
			moved.before != 0
				? words_percent(100 * delta / fabs(moved.before), WORDS_HYPHEN).text
				: words_signed(delta, WORDS_HYPHEN).text,
			*rig ? rig : "runs without a rig");
	}
	if (high_bound > low_bound &&
	    shift_limits_reached(&all->limits, shift->before, shift->before + highest - lowest))
		shift->rigs_disagree = arena_strdup(&all->arena, text.p);
	strbuf_release(&text);
}

/* The runs of one build. */
static struct series runs_of(const struct surveyed *s, size_t build)
{
	struct build *b = &s->history->builds.v[build];
	struct series runs = *s->fullest[b->scenario];

	if (s->history->of_runs) {
		runs.n = 1;
		runs.runs = &b->run;
		runs.rigs = NULL;
	}
	return runs;
}

static double mean_length(const struct surveyed *s, const struct series *runs)
{
	double sum = 0;

	for (size_t i = 0; i < runs->n; i++)
		sum += conditions_of_run(
			       s->survey->conditions,
			       &(struct where){ runs->trace_type, runs->scenario, runs->runs[i] })
			       ->duration_s;
	return sum / (double)runs->n;
}

/* A shift between builds that were not measured alike is no fault of the builds. */
static void check_likeness(const struct surveyed *s, const char *entity, struct shift *shift)
{
	struct survey *all = s->survey;
	const struct series before = runs_of(s, shift->from), after = runs_of(s, shift->to);
	double was = mean_length(s, &before), is = mean_length(s, &after);
	struct strbuf reason = { 0 };

	if (!likeness_check(all->conditions, &before, &after, &reason) &&
	    !naming_differs(all->conditions, &before, &after, entity, &reason) &&
	    fabs(is - was) > LENGTH_TOLERANCE * was && trace_type_is_timed(before.trace_type) &&
	    metric_accumulates(stage_config(all->st), before.metric) && !unit_is_rate(s->unit))
		strbuf_addf(&reason, "the traces went from %s to %s s; use --per-second",
			    words_figure(was).text, words_figure(is).text);
	shift->obstacle = arena_strdup(&all->arena, reason.p);
	strbuf_release(&reason);
}

static void warn_of_rigs(const struct surveyed *s, const struct trend *t, const struct shift *shift)
{
	struct strbuf text = { 0 };

	shift_describe(&text, t, shift);
	stage_issue(s->survey->st,
		    &(struct issue){ SEVERITY_WARNING,
				     "trend_rigs",
				     { t->trace_type, NULL, NULL },
				     .metric = t->metric },
		    "%s/%s has %s, which is under the threshold, but %s", t->trace_type, t->metric,
		    text.p, shift->rigs_disagree);
	strbuf_release(&text);
}

static bool is_mover_of_total(const struct surveyed *s, const struct trend *t,
			      const struct shift *own)
{
	for (size_t i = 0; i < s->total.shifts.n; i++) {
		const struct shift *shift = &s->total.shifts.v[i];
		bool is_same =
			own->is_drift == shift->is_drift &&
			(own->is_drift ? own->from < shift->to && shift->from < own->to
				       : own->to <= shift->to + 1 && shift->to <= own->to + 1);

		for (size_t m = 0; is_same && m < shift->mover_count; m++)
			if (shift->movers[m].entity == t->entity)
				return true;
	}
	return false;
}

static bool matters_beside_total(const struct surveyed *s, double change)
{
	return shift_limits_reached(&s->survey->limits, s->level, s->level + change / ENTITY_SHARE);
}

/* Removes the shifts that are not worth a record, and explains the others. */
static void settle_shifts(const struct surveyed *s, struct trend *t)
{
	bool is_wanted = !t->entity || is_gated(s->survey, t);
	size_t kept = 0;

	for (size_t i = 0; i < t->shifts.n; i++) {
		struct shift *shift = &t->shifts.v[i];

		if (!shift->is_drift &&
		    figures_change_rigs_at(&t->figures, s->history->builds.n, shift->to)) {
			shift->is_small = true;
			continue;
		}
		compare_rigs(s->survey, t, shift);
		if (shift->is_small && shift->rigs_disagree && !t->entity)
			warn_of_rigs(s, t, shift);
		if (!t->entity && !shift->is_small)
			find_movers(s, shift);
		if (!is_wanted && (!matters_beside_total(s, shift->after - shift->before) ||
				   is_mover_of_total(s, t, shift)))
			shift->is_small = true;
	}
	for (size_t i = 0; i < t->shifts.n; i++) {
		if (t->shifts.v[i].is_small)
			continue;
		check_likeness(s, t->entity, &t->shifts.v[i]);
		t->shifts.v[kept++] = t->shifts.v[i];
	}
	t->shifts.n = kept;
}

static bool is_first_mover(const struct surveyed *s, const struct trend *t)
{
	for (size_t i = 0; i < s->total.shifts.n; i++)
		if (s->total.shifts.v[i].mover_count &&
		    s->total.shifts.v[i].movers[0].entity == t->entity)
			return true;
	return false;
}

/* Fits the entity only if its range leaves room for a shift that matters. */
static void survey_entity(const struct surveyed *s, struct trend *t)
{
	const double *values = t->figures.values;
	size_t n = s->history->builds.n;
	bool gated = is_gated(s->survey, t), is_kept = gated || is_first_mover(s, t);

	if (is_kept ||
	    matters_beside_total(s, quantile_of(values, n, 1) - quantile_of(values, n, 0)))
		fit(s, t, is_kept ? 1 : s->entities.n);
	settle_shifts(s, t);
	if (is_kept || t->shifts.n)
		*VEC_PUSH(s->survey->trends) = *t;
	else
		trend_release(t);
}

static bool find_unit(struct surveyed *s)
{
	const struct series *first = NULL;

	for (size_t i = 0; i < s->survey->grids.scenarios.n; i++) {
		const struct series *other = s->fullest[i];

		if (!other || !other->unit)
			continue;
		first = first ? first : other;
		s->unit = first->unit;
		if (other->unit == first->unit)
			continue;
		stage_issue(s->survey->st,
			    &(struct issue){ SEVERITY_ERROR,
					     "mixed_units",
					     { other->trace_type, other->scenario, NULL },
					     .metric = other->metric },
			    "%s/%s is in %s for '%s' and in %s for '%s', so it has no trend",
			    other->trace_type, other->metric, first->unit, first->scenario,
			    other->unit, other->scenario);
		return false;
	}
	return true;
}

static bool has_gap(const struct surveyed *s, const struct trend *t)
{
	for (size_t i = 0; i < s->history->builds.n; i++)
		if (isnan(t->figures.values[i]) && !isnan(s->total.figures.values[i]))
			return true;
	return false;
}

/* Their sum comes last among the entities, if it is gated or services have been regrouped. */
static void add_all_hosts(struct surveyed *s)
{
	const struct grid *grid = s->grid;
	size_t scenarios = s->survey->grids.scenarios.n;
	struct trend name = { grid->trace_type, grid->metric, .entity = SERVICE_HOST_ALL };
	bool is_wanted = false;

	for (const struct trend *e = s->entities.v; e < s->entities.v + s->entities.n; e++)
		is_wanted |= entity_is_service_host(e->entity) &&
			     (is_gated(s->survey, &name) || has_gap(s, e));
	if (!is_wanted || metric_is_of_code(grid->metric) ||
	    config_metric(stage_config(s->survey->st), grid->metric)->combine != REDUCE_SUM)
		return;

	struct series **cells = mem_alloc(scenarios, sizeof *cells);
	for (size_t i = 0; i < scenarios; i++)
		if (!grid->total[i] || !grid->total[i]->removed)
			cells[i] = host_sum(&s->survey->arena, grid, i);
	*VEC_PUSH(s->entities) = trend_of(s, SERVICE_HOST_ALL, cells);
	free(cells);
}

/* What cannot be blamed, such as a processor or (other), is followed only for a gate. */
static bool is_followed(const struct surveyed *s, const struct grid_row *row, const struct trend *t)
{
	bool may_be_blamed = config_metric(stage_config(s->survey->st), t->metric)->has_culprits;

	for (size_t i = 0; i < s->survey->grids.scenarios.n; i++)
		may_be_blamed &= !row->stat[i] || !row->stat[i]->folded;
	return may_be_blamed ||
	       (is_gated(s->survey, t) && !grid_row_is_folded_apart(&s->survey->grids, row));
}

static void survey_metric(struct surveyed *s)
{
	const struct grid *grid = s->grid;
	/* A metric without entities is its own total. */
	bool is_single = grid->rows.n && !grid->rows.v[0].entity;

	s->total = trend_of(s, NULL, grid->total);
	if (is_single && !s->total.figures.rigs.n) {
		trend_release(&s->total);
		s->total = trend_of(s, NULL, grid->rows.v[0].stat);
	}
	for (size_t i = is_single; i < grid->rows.n; i++) {
		const struct grid_row *row = &grid->rows.v[i];
		struct trend t = trend_of(s, row->entity, row->stat);

		s->level += fmax(0, fabs(quantile_of(t.figures.values, s->history->builds.n, 0.5)));
		if (is_followed(s, row, &t))
			*VEC_PUSH(s->entities) = t;
		else
			trend_release(&t);
	}
	add_all_hosts(s);
	fit(s, &s->total, 1);
	settle_shifts(s, &s->total);

	bool has_total = s->total.figures.rigs.n > 0;
	if (has_total)
		*VEC_PUSH(s->survey->trends) = s->total;
	for (size_t i = 0; i < s->entities.n; i++)
		survey_entity(s, &s->entities.v[i]);
	if (!has_total)
		trend_release(&s->total);
	free(s->entities.v);
}

/* Once for a trace type, whose trends start at `first`, and of the latest such build. */
static void warn_of_new_rigs(struct survey *all, const struct history *h, size_t first)
{
	for (size_t build = h->builds.n; build-- > 0;) {
		for (size_t i = first; i < all->trends.n; i++) {
			const struct trend *t = &all->trends.v[i];

			if (t->entity || !figures_change_rigs_at(&t->figures, h->builds.n, build))
				continue;
			stage_issue(
				all->st,
				&(struct issue){ SEVERITY_WARNING, "trend_rigs",
						 .where = { t->trace_type, NULL, NULL } },
				"%s: no rig has runs both before %s and from it on, so a step at that build cannot be seen; record one build on an old rig and a new one",
				t->trace_type, h->builds.v[build].name);
			return;
		}
	}
}

static void survey_trace_type(struct survey *all, const struct grid *grids, size_t count)
{
	struct history *h = arena_alloc(&all->arena, 1, sizeof *h);
	size_t first_trend = all->trends.n;

	*h = (struct history){ all->set, &all->grids, all->conditions, .by_time = all->by_time };
	*VEC_PUSH(all->histories) = h;
	if (!history_order(h, grids, count, all->st))
		return;
	if (h->builds.n < COURSE_MIN_BUILDS)
		stage_issue(all->st,
			    &(struct issue){ SEVERITY_WARNING, "trend_short",
					     .where = { grids->trace_type, NULL, NULL } },
			    "%s has %zu %s, and a trend needs %d%s", grids->trace_type, h->builds.n,
			    h->of_runs ? words_plural(h->builds.n, "run", "runs")
				       : words_plural(h->builds.n, "build", "builds"),
			    COURSE_MIN_BUILDS, h->of_runs ? "" : "; each scenario is one build");
	for (size_t i = 0; i < count; i++) {
		struct surveyed s = { all, h, &grids[i], .fullest = history_fullest(h, &grids[i]) };

		if (find_unit(&s))
			survey_metric(&s);
		free(s.fullest);
	}
	warn_of_new_rigs(all, h, first_trend);
}

void survey_make(struct survey *all)
{
	const struct grid *grids = all->grids.all.v;

	for (size_t start = 0, end = 0; start < all->grids.all.n; start = end) {
		while (end < all->grids.all.n && grids[end].trace_type == grids[start].trace_type)
			end++;
		survey_trace_type(all, grids + start, end - start);
	}
}

void survey_release(struct survey *all)
{
	for (size_t i = 0; i < all->trends.n; i++)
		trend_release(&all->trends.v[i]);
	for (size_t i = 0; i < all->histories.n; i++)
		history_release(all->histories.v[i]);
	free(all->trends.v);
	free(all->histories.v);
	free(all->wanted.all.v);
	free(all->gates.v);
	grids_release(&all->grids);
	arena_release(&all->arena);
}
