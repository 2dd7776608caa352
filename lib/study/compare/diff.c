/* Pairs each stat and total with the baseline's. */
#include "study/compare/diff.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "stream/record/run_index.h"
#include "study/compare/comparison.h"
#include "study/compare/fairness.h"
#include "study/compare/statistics.h"
#include "study/services/service_name.h"

struct differ {
	struct stage *st;
	const struct diff_options *options;
	struct series_set set;
	struct grids grids;
	struct run_index runs;
	VEC(double) lengths; /* by run, in seconds */
	struct comparison result;
};

/* One metric in two scenarios. */
struct pairing {
	const struct grid *grid;
	size_t base, now;
	struct change common;
};

static void take_run(struct differ *d, struct record *rec)
{
	double length = record_num(rec, "duration_s");

	if (!(length > 0))
		return;
	size_t run = run_index_of(&d->runs, rec);
	double *known = run < d->lengths.n ? &d->lengths.v[run] : VEC_PUSH(d->lengths);
	*known = fmax(*known, length);
}

static double mean_length(const struct differ *d, const char *trace_type, const char *scenario)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < d->lengths.n; i++) {
		const struct where *where = &d->runs.all.v[i];
		if (!strcmp(where->trace_type, trace_type) && !strcmp(where->scenario, scenario)) {
			sum += d->lengths.v[i];
			count++;
		}
	}
	return count > 0 ? sum / count : NAN;
}

static bool lengths_matter(const struct differ *d, const struct change *c)
{
	double base = mean_length(d, c->trace_type, c->baseline),
	       now = mean_length(d, c->trace_type, c->scenario);

	return fabs(now - base) > LENGTH_TOLERANCE * base && trace_type_is_timed(c->trace_type) &&
	       metric_accumulates(stage_config(d->st), c->metric) &&
	       !(c->unit && str_ends_nocase(c->unit, PER_SECOND_SUFFIX));
}

static struct side side_of(const struct series *s)
{
	return s ? (struct side){ s->n, s->mean, s->stddev } : (struct side){ 0, NAN, NAN };
}

/* The series of the scenario that has the most runs: they are those that measured the metric. */
static const struct series *fullest_series(const struct grid *grid, size_t scenario)
{
	const struct series *fullest = grid->total[scenario];

	for (size_t i = 0; i < grid->rows.n; i++) {
		const struct series *s = grid->rows.v[i].stat[scenario];
		if (s && (!fullest || s->n > fullest->n))
			fullest = s;
	}
	return fullest;
}

static void add_change(struct differ *d, struct change change)
{
	change.better = config_better(stage_config(d->st), change.metric, change.entity);
	change_judge(&change, d->options->threshold_pct, d->options->min_delta);
	*VEC_PUSH(d->result.changes) = change;
}

static enum presence presence_of(const struct differ *d, const struct change *c, bool in_base,
				 bool in_now)
{
	const json_t *group =
		json_object_get(series_find_group(&d->set, c->trace_type, c->entity), "presence");
	const char *base = json_string_value(json_object_get(group, c->baseline));
	const char *now = json_string_value(json_object_get(group, c->scenario));

	if (str_equal(base, "regrouped") || str_equal(now, "regrouped"))
		return PRESENCE_REGROUPED;
	/* A group that runs is there, even if it added nothing to this metric. */
	in_base |= str_equal(base, "exact");
	in_now |= str_equal(now, "exact");
	return in_base && in_now ? PRESENCE_BOTH : in_now ? PRESENCE_NEW : PRESENCE_GONE;
}

/* The pairing's common change holds the number of runs on each side. */
static void compare_row(struct differ *d, const struct pairing *pair, const struct grid_row *row)
{
	const struct series *base = row->stat[pair->base], *now = row->stat[pair->now];
	struct change c = pair->common;

	if (!base && !now)
		return;
	if (!base || !now) {
		const struct series *seen = base ? base : now;
		struct side *absent = base ? &c.now : &c.base;
		if (series_absent_is_zero(&d->set, seen, base ? c.scenario : c.baseline))
			*absent = (struct side){ absent->n, 0, 0 };
		else if (seen->zero_filled)
			return; /* removed, or an svchost by another name: neither new nor gone */
		else
			*absent = side_of(NULL);
	}
	if (base)
		c.base = side_of(base);
	if (now)
		c.now = side_of(now);
	c.entity = row->entity;
	c.presence = presence_of(d, &c, base, now);
	add_change(d, c);
}

/* Each run's sum over every svchost, named or not. */
static struct side sum_of_hosts(const struct grid *grid, size_t scenario)
{
	const struct series *fullest = fullest_series(grid, scenario);
	struct intmap runs = { 0 };
	VEC(double) sums = { 0 };

	for (size_t i = 0; fullest && fullest->zero_filled && i < fullest->n; i++)
		if (intmap_add(&runs, (uintptr_t)fullest->runs[i]) == sums.n)
			(void)VEC_PUSH(sums);
	for (size_t r = 0; r < grid->rows.n; r++) {
		const struct series *s = grid->rows.v[r].stat[scenario];
		if (!s || !s->entity ||
		    !(entity_is_service_host(s->entity) ||
		      !str_compare_nocase(s->entity, SERVICE_HOST)))
			continue;
		for (size_t i = 0; i < s->n; i++) {
			size_t run = intmap_add(&runs, (uintptr_t)s->runs[i]);
			double *sum = run < sums.n ? &sums.v[run] : VEC_PUSH(sums);
			*sum = num_rounded(*sum + s->values[i]);
		}
	}

	struct series all = { .n = sums.n, .values = sums.v };
	if (all.n)
		series_summarise(&all);
	intmap_release(&runs);
	free(sums.v);
	return side_of(all.n ? &all : NULL);
}

static bool is_narrowed(const struct series *total)
{
	return total && total->removed;
}

static void compare_all_hosts(struct differ *d, const struct pairing *pair)
{
	const struct grid *grid = pair->grid;
	struct change c = pair->common;
	bool has_hosts = false;

	for (size_t i = 0; i < grid->rows.n; i++) {
		const struct grid_row *row = &grid->rows.v[i];
		has_hosts |= entity_is_service_host(row->entity) &&
			     (row->stat[pair->base] || row->stat[pair->now]);
	}
	if (!has_hosts || is_narrowed(grid->total[pair->base]) ||
	    is_narrowed(grid->total[pair->now]) ||
	    config_metric(stage_config(d->st), grid->metric)->combine != REDUCE_SUM)
		return;
	c.entity = SERVICE_HOST_ALL;
	c.combined = true;
	c.base = sum_of_hosts(grid, pair->base);
	c.now = sum_of_hosts(grid, pair->now);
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

static void compare_scenario(struct differ *d, const struct grid *grid, size_t base, size_t now)
{
	const struct series *in_base = fullest_series(grid, base),
			    *in_now = fullest_series(grid, now);
	char *const *names = d->grids.scenarios.v;

	if (!in_base || !in_now)
		return;

	struct pairing pair = { grid,
				base,
				now,
				{ grid->trace_type, grid->metric, names[now], names[base],
				  in_base->unit ? in_base->unit : in_now->unit,
				  .base = side_of(in_base), .now = side_of(in_now) } };
	if (in_base->unit && in_now->unit && in_base->unit != in_now->unit) {
		stage_issue(d->st,
			    &(struct issue){ SEVERITY_ERROR,
					     "mixed_units",
					     { grid->trace_type, names[now], NULL },
					     .metric = grid->metric },
			    "%s/%s is in %s for '%s' and in %s for '%s', so they are not compared",
			    grid->trace_type, grid->metric, in_base->unit, names[base],
			    in_now->unit, names[now]);
		return;
	}
	pair.common.unequal_lengths = lengths_matter(d, &pair.common);

	struct change total = pair.common;
	total.base =
		side_of(series_find_total(&d->set, total.trace_type, total.metric, total.baseline));
	total.now =
		side_of(series_find_total(&d->set, total.trace_type, total.metric, total.scenario));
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
		if (series_measured(&d->set, grids[i].trace_type, grids[i].metric,
				    d->grids.scenarios.v[scenario]))
			return true;
	return false;
}

/* baseline is -1 to take the trace type's first scenario. */
static void compare_trace_type(struct differ *d, const struct grid *grids, size_t n, long baseline)
{
	const char *type = grids->trace_type;
	char *const *names = d->grids.scenarios.v;
	struct issue issue = { SEVERITY_WARNING, "no_baseline", .where = { type, NULL, NULL } };
	size_t base = baseline < 0 ? 0 : (size_t)baseline, pairs = d->result.pairs.n;

	while (baseline < 0 && !has_scenario(d, grids, n, base))
		base++;
	for (size_t s = 0; s < d->grids.scenarios.n; s++)
		if (s != base && has_scenario(d, grids, n, s))
			*VEC_PUSH(d->result.pairs) = (struct where){ type, names[s], NULL };
	if (!has_scenario(d, grids, n, base)) {
		stage_issue(
			d->st, &issue,
			"the baseline '%s' has no %s runs, so nothing of that trace type is compared",
			names[base], type);
	} else if (baseline < 0 && d->result.pairs.n > pairs) {
		stage_note(
			d->st,
			"%s: comparing with '%s', the first scenario; --baseline chooses another",
			type, names[base]);
	}
	for (size_t i = 0; i < n; i++)
		for (size_t s = 0; s < d->grids.scenarios.n; s++)
			if (s != base)
				compare_scenario(d, &grids[i], base, s);
}

static void compare(struct differ *d)
{
	long baseline = -1;

	grids_build(&d->grids, &d->set, d->st);
	if (d->options->gates.n || (stage_baseline(d->st) && d->set.all.n))
		baseline = grids_find_baseline(&d->grids, d->st, "--fail-on");

	const struct grid *grids = d->grids.all.v;
	for (size_t start = 0, end; start < d->grids.all.n && stage_ok(d->st); start = end) {
		for (end = start + 1;
		     end < d->grids.all.n && grids[end].trace_type == grids[start].trace_type;)
			end++;
		compare_trace_type(d, grids + start, end - start, baseline);
	}
	if (stage_ok(d->st))
		comparison_judge_gates(&d->result, &d->grids, d->st, d->options);
}

/* Comparing a saved stream again replaces its changes and gates. */
static void read_stream(struct differ *d, struct strlist *errors)
{
	static const char *const own_issues[] = { "gate_error", "no_baseline", NULL };
	struct strlist earlier = { 0 };
	struct strbuf line = { 0 };

	d->st->skipped_kinds = own_issues;
	for (struct record *rec; (rec = stage_read(d->st));) {
		size_t known = d->set.all.n;
		if (series_set_take(&d->set, d->st, rec)) {
			if (d->set.all.n == known)
				continue;
			series_format(&line, &d->set.all.v[known]);
			stage_write(d->st, strbuf_span(&line));
			continue;
		}
		if (record_is(rec, "change") || record_is(rec, "gate")) {
			strlist_take(&earlier, mem_strndup(rec->line.p, rec->line.len));
			continue;
		}
		if (record_is(rec, "run"))
			take_run(d, rec);
		else if (record_is(rec, "issue") &&
			 str_equal(record_str(rec, "severity"), "error") &&
			 record_str(rec, "message"))
			strlist_add(errors, record_str(rec, "message"));
		stage_pass(d->st, rec);
	}
	for (size_t i = 0; !d->set.all.n && i < earlier.n; i++)
		stage_write(d->st, span_of(earlier.v[i]));
	strlist_release(&earlier);
	strbuf_release(&line);
}

static void write_records(const struct comparison *all, struct stage *st)
{
	struct strbuf line = { 0 };

	for (size_t i = 0; i < all->changes.n; i++) {
		change_format(&line, &all->changes.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	for (size_t i = 0; i < all->gates.n; i++) {
		gate_format(&line, &all->gates.v[i]);
		stage_write(st, strbuf_span(&line));
	}
	strbuf_release(&line);
}

void comparison_release(struct comparison *all)
{
	free(all->changes.v);
	free(all->gates.v);
	free(all->pairs.v);
	arena_release(&all->arena);
}

void diff_run(struct stage *st, const struct diff_options *options)
{
	struct differ d = { .st = st, .options = options };
	struct strlist errors = { 0 };
	const char *format = stage_format(st);

	if (!strcmp(format, "table"))
		st->out.rendering = RENDER_NOTHING;
	read_stream(&d, &errors);
	if (stage_ok(st) && (d.set.all.n || !st->input_broken))
		compare(&d);
	if (stage_ok(st)) {
		if (!strcmp(format, "table") || !strcmp(format, "markdown"))
			comparison_print_tables(&d.result, st, (size_t)options->top,
						!strcmp(format, "markdown"));
		else if (!strcmp(format, "junit"))
			comparison_print_junit(&d.result, st, &errors);
		else
			write_records(&d.result, st);
	}
	comparison_release(&d.result);
	grids_release(&d.grids);
	series_set_release(&d.set);
	run_index_release(&d.runs);
	free(d.lengths.v);
	strlist_release(&errors);
}
