/* Selecting among stats: the figures that etw-agg would make of the selected samples, where the
 * stats still tell them. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "study/select/selection.h"

#define TOLERANCE 1e-9 /* of a total that is held against its parts */

struct run_figure {
	const char *run, *rig;
	double sum, max;
	size_t count, nonzero;
};

/* Several series on their way to being one. All zero is empty. */
struct merger {
	const struct series *first;
	const char *entity;
	size_t present;
	struct map numbers;
	VEC(struct run_figure) runs;
};

static struct run_figure *merger_run(struct merger *m, const struct series *s, size_t i)
{
	const char *key[] = { s->runs[i], s->rigs ? s->rigs[i] : NULL }; /* both are interned */
	size_t number =
		i < m->runs.n && m->runs.v[i].run == key[0] && m->runs.v[i].rig == key[1]
			? i
			: map_add(&m->numbers, (struct span){ (const char *)key, sizeof key });

	if (number == m->runs.n)
		*VEC_PUSH(m->runs) = (struct run_figure){ .run = key[0], .rig = key[1] };
	return &m->runs.v[number];
}

static void merger_add(struct merger *m, const struct series *s)
{
	for (size_t i = 0; i < s->n; i++) {
		struct run_figure *figure = merger_run(m, s, i);

		figure->max = figure->count++ ? fmax(figure->max, s->values[i]) : s->values[i];
		figure->sum += s->values[i];
		figure->nonzero += s->values[i] != 0;
	}
	m->present = s->present > m->present ? s->present : m->present;
}

static void merger_release(struct merger *m)
{
	map_release(&m->numbers);
	free(m->runs.v);
}

static double combined(const struct run_figure *figure, enum reducer how)
{
	if (how == REDUCE_MAX || !figure->count)
		return figure->max;
	return num_rounded(figure->sum / (how == REDUCE_MEAN ? (double)figure->count : 1));
}

/* One metric in one scenario. */
struct scenario_column {
	const struct metric *metric;
	const struct series *any;
	struct series *total; /* or NULL */
	VEC(struct series *) stats;
};

static bool counts_in_total(const struct scenario_column *c, const char *entity)
{
	return !entity || !strlist_matches(&c->metric->total_without, entity);
}

/* Takes the runs that are not selected out of a series. False if nothing is left of it. */
static bool narrow_runs(struct selection *sel, struct series *s)
{
	size_t n = 0, nonzero = 0, nonzero_left = 0;
	const char **runs = arena_alloc(&sel->set.arena, s->n, sizeof *runs); /* its own list */

	for (size_t i = 0; i < s->n; i++) {
		struct where where = { s->trace_type, s->scenario, s->runs[i] };

		nonzero += s->values[i] != 0;
		if (!narrowing_keeps(&sel->narrowing, &(struct where){ .run = where.run }, NULL) ||
		    (sel->changes_entities && selection_lacks_services(sel, &where, s->metric)))
			continue;
		nonzero_left += s->values[i] != 0;
		runs[n] = s->runs[i];
		if (s->rigs)
			s->rigs[n] = s->rigs[i];
		s->values[n++] = s->values[i];
	}
	/* A 0 may have been measured or filled in. Those that go count as measured ones. */
	size_t measured_zeros = s->present > nonzero ? s->present - nonzero : 0;
	size_t zeros_gone = s->n - n - (nonzero - nonzero_left);

	if (n < s->n)
		s->present = nonzero_left +
			     (measured_zeros > zeros_gone ? measured_zeros - zeros_gone : 0);
	s->runs = runs;
	s->n = n;
	return n && (s->present || s->is_total);
}

static void write_series(struct selection *sel, struct series *s)
{
	if (sel->outdates)
		s->rank = 0;
	series_summarise(s);
	series_format(&sel->line, s);
	stage_write(sel->st, strbuf_span(&sel->line));
	sel->figures_written++;
}

static void write_merged(struct selection *sel, const struct scenario_column *c,
			 const struct merger *m, struct merger *total)
{
	struct series s = *m->first;
	size_t nonzero = 0;

	s.entity = m->entity;
	s.n = m->runs.n;
	s.runs = mem_alloc(s.n, sizeof *s.runs);
	s.rigs = mem_alloc(s.n, sizeof *s.rigs);
	s.values = mem_alloc(s.n, sizeof *s.values);
	for (size_t i = 0; i < s.n; i++) {
		s.runs[i] = m->runs.v[i].run;
		s.rigs[i] = m->runs.v[i].rig;
		s.values[i] = combined(&m->runs.v[i], c->metric->combine);
		nonzero += m->runs.v[i].nonzero > 0;
	}
	s.present = nonzero > m->present ? nonzero : m->present;
	if (counts_in_total(c, s.entity))
		merger_add(total, &s);
	write_series(sel, &s);
	free(s.runs);
	free(s.rigs);
	free(s.values);
}

/* Does combining the stats give the total that came with them? */
static bool adds_up(const struct scenario_column *c)
{
	struct merger all = { 0 };
	bool agrees = c->total != NULL;

	for (size_t i = 0; agrees && i < c->stats.n; i++)
		if (counts_in_total(c, c->stats.v[i]->entity))
			merger_add(&all, c->stats.v[i]);
	for (size_t i = 0; agrees && i < c->total->n; i++)
		agrees = fabs(combined(merger_run(&all, c->total, i), c->metric->combine) -
			      c->total->values[i]) <= TOLERANCE * fabs(c->total->values[i]);
	merger_release(&all);
	return agrees;
}

/* What has become of the entities of one column. */
struct selected {
	struct merger sum; /* of those that count in the total */
	size_t kept;
	bool has_lost, has_changed;
};

static void write_total(struct selection *sel, const struct scenario_column *c,
			struct selected *outcome)
{
	struct series *total = c->total;
	size_t n = 0;

	if (!outcome->has_changed || (!outcome->has_lost && !adds_up(c))) {
		write_series(sel, total);
		return;
	}
	if (outcome->has_lost && c->metric->total == TOTAL_COMPLETE)
		return;
	if (outcome->kept > 1 && !adds_up(c)) {
		selection_warn(
			sel, total->trace_type, total->metric,
			"has no total now, since it was not the sum of its stats; select among the samples, before etw-agg");
		return;
	}
	for (size_t i = 0; i < total->n; i++) {
		const struct run_figure *figure = merger_run(&outcome->sum, total, i);

		if (!figure->count && !total->zero_filled)
			continue;
		total->runs[n] = figure->run;
		if (total->rigs)
			total->rigs[n] = figure->rig;
		total->values[n++] = combined(figure, c->metric->combine);
	}
	total->n = total->present = n;
	if (n)
		write_series(sel, total);
}

/* The number of the entity's name among the names, once it is renamed. */
static size_t name_number(struct selection *sel, struct map *names, const struct series *s,
			  struct entity_fate fate)
{
	strbuf_truncate(&sel->key, 0);
	if (s->entity)
		narrowing_add_name(&sel->narrowing, fate, s->entity, &sel->key);
	return map_add_folded(names, strbuf_str(&sel->key));
}

/* Stats no longer tell when each peak came, or which zeros a mean must leave out. */
static bool can_merge(struct selection *sel, const struct scenario_column *c)
{
	struct map names = { 0 };
	size_t kept = 0;

	if (!(metric_adds_peaks(c->metric) && !adds_up(c)) &&
	    !(c->metric->combine == REDUCE_MEAN && c->any->zero_filled))
		return true;
	for (size_t i = 0; i < c->stats.n; i++) {
		const struct series *s = c->stats.v[i];
		struct entity_fate fate = narrowing_fate(&sel->narrowing, s->metric, s->entity);

		kept += fate.is_kept;
		if (fate.is_kept)
			name_number(sel, &names, s, fate);
	}
	bool merges = names.n < kept;

	map_release(&names);
	return !merges;
}

static void write_column(struct selection *sel, const struct scenario_column *c)
{
	struct map names = { 0 };
	struct selected outcome = { 0 };
	struct merger *mergers = mem_alloc(c->stats.n, sizeof *mergers); /* by name */

	for (size_t i = 0; i < c->stats.n; i++) {
		const struct series *s = c->stats.v[i];
		struct entity_fate fate = narrowing_fate(&sel->narrowing, s->metric, s->entity);

		outcome.has_changed |= !fate.is_kept || fate.rename >= 0;
		outcome.has_lost |= !fate.is_kept && counts_in_total(c, s->entity);
		if (!fate.is_kept)
			continue;
		size_t number = name_number(sel, &names, s, fate);

		if (!mergers[number].first)
			mergers[number] = (struct merger){
				.first = s,
				.entity = s->entity ? map_intern(&sel->set.strings,
								 strbuf_str(&sel->key))
						    : NULL
			};
		merger_add(&mergers[number], s);
		outcome.kept++;
	}
	for (size_t i = 0; i < names.n; i++) {
		write_merged(sel, c, &mergers[i], &outcome.sum);
		merger_release(&mergers[i]);
	}
	if (c->total)
		write_total(sel, c, &outcome);
	merger_release(&outcome.sum);
	map_release(&names);
	free(mergers);
}

struct columns {
	struct map numbers;
	VEC(struct scenario_column) all;
};

static void columns_add(struct columns *columns, struct selection *sel, struct series *s)
{
	const char *key[] = { s->trace_type, s->metric, s->scenario }; /* all are interned */
	size_t number = map_add(&columns->numbers, (struct span){ (const char *)key, sizeof key });

	if (number == columns->all.n)
		*VEC_PUSH(columns->all) =
			(struct scenario_column){ config_metric(stage_config(sel->st), s->metric),
						  .any = s };
	if (s->is_total)
		columns->all.v[number].total = s;
	else
		*VEC_PUSH(columns->all.v[number].stats) = s;
}

static unsigned *marks_of(struct selection *sel, const struct series *s)
{
	return selection_marks(sel, &(struct where){ .trace_type = s->trace_type }, s->metric);
}

void selection_write_series(struct selection *sel)
{
	struct columns columns = { 0 };

	for (struct series *s = sel->set.all.v; s < sel->set.all.v + sel->set.all.n; s++) {
		struct where where = { s->trace_type, s->scenario, NULL };

		if (narrowing_keeps(&sel->narrowing, &where, s->metric) &&
		    selection_keeps_metric(sel, s->trace_type, s->metric) &&
		    !(s->is_pooled && sel->outdates) && narrow_runs(sel, s))
			columns_add(&columns, sel, s);
	}
	for (struct scenario_column *c = columns.all.v; c < columns.all.v + columns.all.n; c++) {
		if (can_merge(sel, c))
			continue;
		*marks_of(sel, c->any) |= MARK_REFUSED;
		selection_warn(
			sel, c->any->trace_type, c->any->metric,
			"is left out, since its stats do not add up under one name; rename among the samples, before etw-agg");
	}
	for (struct scenario_column *c = columns.all.v; c < columns.all.v + columns.all.n; c++) {
		if (stage_ok(sel->st) && !(*marks_of(sel, c->any) & MARK_REFUSED))
			write_column(sel, c);
		free(c->stats.v);
	}
	free(columns.all.v);
	map_release(&columns.numbers);
}
