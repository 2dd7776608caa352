#include "study/compare/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "base/code_name.h"
#include "base/num.h"
#include "study/compare/baseline_hint.h"
#include "study/compare/fairness.h"
#include "study/compare/host_sum.h"
#include "study/compare/likeness.h"
#include "study/compare/naming.h"
#include "study/compare/nightly.h"
#include "study/compare/rigs.h"
#include "study/compare/stray.h"
#include "study/services/service_groups.h"
#include "study/services/service_name.h"

struct differ {
	struct stage *st;
	const struct diff_options *options;
	struct series_set *set;
	struct conditions *conditions;
	struct comparison result;
	const struct strlist *pooled; /* the builds of last:N, for the trace type at hand */
	const struct grid *warned_of_fold;
};

/* One metric in two scenarios. */
struct metric_pair {
	const struct grid *grid;
	size_t base, now;
	struct change common;
	const struct series *base_runs, *now_runs; /* all that measured it */
	double sample_size;
	bool is_folded_apart;
};

static bool is_whole(const struct side *side)
{
	for (size_t i = 0; side->values && i < side->n; i++)
		if (side->values[i] != floor(side->values[i]))
			return false;
	return true;
}

/* The step of a rate is the same for all entities, and has been set. */
static double count_step(const struct differ *d, const struct change *c)
{
	if (unit_is_count(stage_config(d->st), c->metric, c->unit))
		return is_whole(&c->base) && is_whole(&c->now);
	return c->count_step;
}

static void add_change(struct differ *d, struct change change)
{
	change.better = config_better(stage_config(d->st), change.metric, change.entity);
	change.count_step = count_step(d, &change);
	rigs_judge(&change, d->options->threshold_pct, d->options->min_delta, &d->result.arena);
	*VEC_PUSH(d->result.changes) = change;
}

static enum presence presence_of(const struct differ *d, const struct change *c, bool in_base,
				 bool in_now)
{
	const char *base = groups_presence(d->set, c->trace_type, c->entity, c->baseline);
	const char *now = groups_presence(d->set, c->trace_type, c->entity, c->scenario);

	if (str_equal(base, "regrouped") || str_equal(now, "regrouped"))
		return PRESENCE_REGROUPED;
	/* A group that runs is there, even if it added nothing to this metric. */
	in_base |= str_equal(base, "exact");
	in_now |= str_equal(now, "exact");
	return in_base && in_now ? PRESENCE_BOTH : in_now ? PRESENCE_NEW : PRESENCE_GONE;
}

/* Modules and functions rest on samples, and on the means that each run had to name them. */
static void check_code(struct differ *d, const struct metric_pair *pair, struct change *c)
{
	struct strbuf reason = { 0 };

	c->count_step = naming_count_step(pair->sample_size, (c->base.mean + c->now.mean) / 2);
	if (!c->unlike &&
	    naming_differs(d->conditions, pair->base_runs, pair->now_runs, c->entity, &reason)) {
		c->unlike = UNLIKE_NAMING;
		c->obstacle = arena_strdup(&d->result.arena, reason.p);
	}
	strbuf_release(&reason);
}

/* The pairing's common change holds the number of runs on each side. */
static void compare_row(struct differ *d, const struct metric_pair *pair,
			const struct grid_row *row)
{
	const struct series *base = row->stat[pair->base], *now = row->stat[pair->now];
	struct change c = pair->common;

	if ((!base && !now) || (base && now && base->fold_id != now->fold_id))
		return;
	if (!base || !now) {
		const struct series *seen = base ? base : now;
		struct side *absent = base ? &c.now : &c.base;
		if (c.unlike == UNLIKE_IGNORE_LIST)
			return; /* it may be on the other side's list */
		if (series_absent_is_zero(d->set, seen, base ? c.scenario : c.baseline))
			*absent = (struct side){ .n = absent->n, .rigs = absent->rigs };
		else if (seen->zero_filled || pair->is_folded_apart)
			return; /* removed, folded or under another name: neither new nor gone */
		else
			*absent = side_of(NULL);
	}
	if (base)
		c.base = side_of(base);
	if (now)
		c.now = side_of(now);
	c.entity = row->entity;
	c.is_folded = (base ? base : now)->folded;
	c.presence = presence_of(d, &c, base, now);
	if (metric_is_of_code(c.metric))
		check_code(d, pair, &c);
	add_change(d, c);
}

static bool is_narrowed(const struct series *total)
{
	return total && total->removed;
}

static void compare_all_hosts(struct differ *d, const struct metric_pair *pair)
{
	const struct grid *grid = pair->grid;
	struct change c = pair->common;
	bool has_hosts = false;

	for (size_t i = 0; i < grid->rows.n; i++) {
		const struct grid_row *row = &grid->rows.v[i];
		has_hosts |= entity_is_service_host(row->entity) &&
			     (row->stat[pair->base] || row->stat[pair->now]);
	}
	if (!has_hosts || metric_is_of_code(grid->metric) || is_narrowed(grid->total[pair->base]) ||
	    is_narrowed(grid->total[pair->now]) ||
	    config_metric(stage_config(d->st), grid->metric)->combine != REDUCE_SUM)
		return;
	if (hosts_are_folded(grid, pair->base) || hosts_are_folded(grid, pair->now))
		return;
	c.entity = SERVICE_HOST_ALL;
	c.combined = true;
	c.base = side_of(host_sum(&d->result.arena, grid, pair->base));
	c.now = side_of(host_sum(&d->result.arena, grid, pair->now));
	add_change(d, c);
}

static void adjust_entities(struct change *changes, size_t n)
{
	double *p = mem_alloc(n, sizeof *p);

	for (size_t i = 0; i < n; i++)
		p[i] = changes[i].p;
	adjust_benjamini_hochberg(p, n);
	for (size_t i = 0; i < n; i++)
		changes[i].q = p[i];
	free(p);
}

static void check_likeness(struct differ *d, struct change *common, const struct series *base,
			   const struct series *now)
{
	struct strbuf reason = { 0 };

	common->unequal_lengths =
		likeness_lengths_matter(d->conditions, stage_config(d->st), common);
	common->unlike = likeness_check(d->conditions, base, now, &reason);
	common->obstacle = common->unlike ? arena_strdup(&d->result.arena, reason.p) : NULL;
	strbuf_release(&reason);
}

static void add_missed(struct differ *d, const struct grid *grid, size_t base, size_t now,
		       const char *reason)
{
	char *const *names = d->result.grids.scenarios.v;

	*VEC_PUSH(d->result.missed) = (struct change){ grid->trace_type, grid->metric, names[now],
						       names[base], .obstacle = reason };
}

static void check_folds(struct differ *d, struct metric_pair *pair)
{
	const struct change *c = &pair->common;
	uint32_t base = series_fold_id(d->set, c->trace_type, c->metric, c->baseline);
	uint32_t now = series_fold_id(d->set, c->trace_type, c->metric, c->scenario);

	/* Unless absence counts as 0, a scenario with nothing to fold has no such stat. */
	pair->is_folded_apart = base != now && (pair->base_runs->zero_filled || (base && now));
	if (!pair->is_folded_apart || d->warned_of_fold == pair->grid)
		return;
	d->warned_of_fold = pair->grid;
	stage_issue(
		d->st,
		&(struct issue){ SEVERITY_WARNING,
				 "not_comparable",
				 { c->trace_type, c->scenario, NULL },
				 .metric = c->metric },
		"%s/%s was not folded alike in '%s' and '%s', so entities that may lie in (other) or (seen once) are not compared; join the samples, before etw-agg",
		c->trace_type, c->metric, c->baseline, c->scenario);
}

static void compare_scenario(struct differ *d, const struct grid *grid, size_t base, size_t now)
{
	const struct series *in_base = grid_fullest(grid, base), *in_now = grid_fullest(grid, now);
	char *const *names = d->result.grids.scenarios.v;

	if (!in_base != !in_now)
		add_missed(d, grid, base, now,
			   in_base ? "only the baseline measured it"
				   : "the baseline did not measure it");
	if (!in_base || !in_now)
		return;

	struct metric_pair pair = { grid,
				    base,
				    now,
				    { grid->trace_type, grid->metric, names[now], names[base],
				      in_base->unit ? in_base->unit : in_now->unit,
				      .base = side_of(in_base), .now = side_of(in_now) },
				    .base_runs = in_base,
				    .now_runs = in_now };
	if (in_base->unit && in_now->unit && in_base->unit != in_now->unit) {
		stage_issue(d->st,
			    &(struct issue){ SEVERITY_ERROR,
					     "mixed_units",
					     { grid->trace_type, names[now], NULL },
					     .metric = grid->metric },
			    "%s/%s is in %s for '%s' and in %s for '%s', so they are not compared",
			    grid->trace_type, grid->metric, in_base->unit, names[base],
			    in_now->unit, names[now]);
		add_missed(d, grid, base, now, "the two sides have different units");
		return;
	}
	pair.common.baseline_builds = d->pooled;
	check_likeness(d, &pair.common, in_base, in_now);
	check_folds(d, &pair);
	pair.sample_size = naming_sample_size(d->conditions, in_base, in_now);
	if (str_equal(pair.common.unit, COUNT_UNIT PER_SECOND_SUFFIX))
		pair.common.count_step = fmax(
			0, 1 / likeness_mean_length(d->conditions, grid->trace_type, names[base]));

	struct change total = pair.common;
	total.base =
		side_of(series_find_total(d->set, total.trace_type, total.metric, total.baseline));
	total.now =
		side_of(series_find_total(d->set, total.trace_type, total.metric, total.scenario));
	if (total.base.n && total.now.n)
		add_change(d, total);

	size_t first = d->result.changes.n;
	for (size_t i = 0; i < grid->rows.n; i++)
		if (grid->rows.v[i].entity)
			compare_row(d, &pair, &grid->rows.v[i]);
	compare_all_hosts(d, &pair);
	if (d->result.changes.n > first)
		adjust_entities(d->result.changes.v + first, d->result.changes.n - first);
}

static bool has_scenario(const struct differ *d, const struct grid *grids, size_t n,
			 size_t scenario)
{
	for (size_t i = 0; i < n; i++)
		if (series_measured(d->set, grids[i].trace_type, grids[i].metric,
				    d->result.grids.scenarios.v[scenario]))
			return true;
	return false;
}

/* baseline is -1 to take the trace type's first scenario. */
static void compare_trace_type(struct differ *d, const struct grid *grids, size_t n, long baseline)
{
	const char *type = grids->trace_type;
	char *const *names = d->result.grids.scenarios.v;
	struct issue issue = { SEVERITY_WARNING, "no_baseline", .where = { type, NULL, NULL } };
	size_t base = baseline < 0 ? 0 : (size_t)baseline, pairs = d->result.pairs.n;
	VEC(size_t) compared = { 0 };

	while (baseline < 0 && !has_scenario(d, grids, n, base))
		base++;
	for (size_t s = 0; s < d->result.grids.scenarios.n; s++) {
		if (s == base || !has_scenario(d, grids, n, s))
			continue;
		*VEC_PUSH(d->result.pairs) = (struct where){ type, names[s], NULL };
		*VEC_PUSH(compared) = s;
	}
	if (!has_scenario(d, grids, n, base)) {
		stage_issue(
			d->st, &issue,
			"the baseline '%s' has no %s runs, so nothing of that trace type is compared",
			names[base], type);
	} else if (baseline < 0 && d->result.pairs.n > pairs) {
		struct strlist others = { 0 };

		for (size_t i = pairs; i < d->result.pairs.n; i++)
			strlist_add(&others, d->result.pairs.v[i].scenario);
		baseline_announce(d->st, type, names[base], &others, d->conditions->named_first);
		strlist_release(&others);
	}
	for (size_t i = 0; i < n; i++)
		for (size_t s = 0; s < compared.n; s++)
			compare_scenario(d, &grids[i], base, compared.v[s]);
	free(compared.v);
}

static const struct strlist *keep_list(struct arena *arena, const struct strlist *list)
{
	struct strlist *kept = arena_alloc(arena, 1, sizeof *kept);

	kept->v = arena_alloc(arena, list->n, sizeof *kept->v);
	for (; kept->n < list->n; kept->n++)
		kept->v[kept->n] = arena_strdup(arena, list->v[kept->n]);
	return kept;
}

/* With previous or last:N. A trace type that the newest build lacks is not compared. */
static void compare_newest(struct differ *d, const struct grid *grids, size_t n, size_t baseline)
{
	const struct strlist *scenarios = &d->result.grids.scenarios;
	const char *type = grids->trace_type, *asked = stage_baseline(d->st);
	size_t newest = d->result.grids.newest;
	bool is_pooled = str_starts(asked, BASELINE_LAST);
	struct strlist builds = { 0 };

	if (!has_scenario(d, grids, n, newest))
		return;
	*VEC_PUSH(d->result.pairs) = (struct where){ type, scenarios->v[newest], NULL };
	nightly_list_earlier(d->set, d->st, type, &builds);
	if (!builds.n) {
		stage_issue(
			d->st,
			&(struct issue){ SEVERITY_WARNING, "no_baseline",
					 .where.trace_type = type },
			"no build before '%s' has %s runs, so nothing of that trace type is compared",
			scenarios->v[newest], type);
		for (size_t i = 0; i < n; i++)
			add_missed(d, &grids[i], baseline, newest, "no earlier build measured it");
		return;
	}
	if (is_pooled)
		d->pooled = keep_list(&d->result.arena, &builds);
	else
		baseline = (size_t)strlist_find(scenarios, builds.v[0]);
	stage_note(d->st, "%s: comparing '%s' with '%s'%s%s%s", type, scenarios->v[newest],
		   builds.v[0], builds.n > 1 ? " to '" : "",
		   builds.n > 1 ? builds.v[builds.n - 1] : "", builds.n > 1 ? "', pooled" : "");
	for (size_t i = 0; i < n; i++)
		compare_scenario(d, &grids[i], baseline, newest);
	strlist_release(&builds);
}

static void compare(struct differ *d)
{
	long baseline = -1;

	grids_build(&d->result.grids, d->set, d->st);
	if (d->options->gates.n || (stage_baseline(d->st) && d->set->all.n))
		baseline = grids_find_baseline(&d->result.grids, d->st, d->options->gates_from);
	if (d->result.grids.only_newest)
		nightly_check_order(d->conditions, &d->result.grids.scenarios,
				    d->result.grids.scenarios.v[d->result.grids.newest], d->st);

	const struct grid *grids = d->result.grids.all.v;
	for (size_t start = 0, end; start < d->result.grids.all.n && stage_ok(d->st); start = end) {
		for (end = start + 1; end < d->result.grids.all.n &&
				      grids[end].trace_type == grids[start].trace_type;)
			end++;
		if (d->result.grids.only_newest)
			compare_newest(d, grids + start, end - start, (size_t)baseline);
		else
			compare_trace_type(d, grids + start, end - start, baseline);
	}
	if (!stage_ok(d->st))
		return;
	likeness_warn(d->result.changes.v, d->result.changes.n, d->st);
	rigs_warn(d->result.changes.v, d->result.changes.n, d->st);
	strays_report(d->set, d->result.changes.v, d->result.changes.n, d->result.grids.only_newest,
		      d->st);
	comparison_judge_gates(&d->result, d->st, d->options);
}

struct comparison comparison_make(struct series_set *set, struct conditions *conditions,
				  struct stage *st, const struct diff_options *options)
{
	struct differ d = { st, options, set, .conditions = conditions };

	compare(&d);
	return d.result;
}

size_t comparison_group_end(const struct comparison *all, size_t start)
{
	const struct change *first = &all->changes.v[start], *c = first + 1;

	while (c < all->changes.v + all->changes.n && changes_share_group(c, first))
		c++;
	return (size_t)(c - all->changes.v);
}

void comparison_release(struct comparison *all)
{
	free(all->changes.v);
	free(all->gates.v);
	free(all->pairs.v);
	free(all->missed.v);
	grids_release(&all->grids);
	arena_release(&all->arena);
}
