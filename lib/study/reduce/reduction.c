#include "study/reduce/reduction.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "study/services/service_name.h"

#define MIN_DURATION_S 1e-9

/* A sum, maximum or mean in the making. All zero is empty. */
struct accumulator {
	double sum, lost, max, weight;
};

static void accumulate(struct accumulator *acc, enum reducer how, double value, double weight)
{
	double term = how == REDUCE_MEAN ? value * weight : value, sum = acc->sum + term;

	/* Neumaier's summation keeps what each addition rounds away. */
	acc->lost += fabs(acc->sum) >= fabs(term) ? acc->sum - sum + term : term - sum + acc->sum;
	acc->sum = sum;
	acc->max = acc->weight == 0 || value > acc->max ? value : acc->max;
	acc->weight += weight;
}

static double accumulated(const struct accumulator *acc, enum reducer how)
{
	if (how == REDUCE_MAX || acc->weight == 0)
		return acc->max;
	return (acc->sum + acc->lost) / (how == REDUCE_MEAN ? acc->weight : 1);
}

/* With and without service data the same processes go by different names, so whether an absent
 * entity counts as 0 depends on the kind of its name. */
enum entity_kind { ORDINARY_NAME, NAMED_HOST, PLAIN_HOST, ENTITY_KINDS };

/* The cells of one scenario, which follow each other. */
struct scenario_cells {
	size_t start, end;
	size_t runs;		     /* those that are not left out */
	size_t folded[ENTITY_KINDS]; /* how many of the folded entities it has */
};

struct cell_state {
	struct scenario_cells *scenario;
	double divisor; /* 0 if the run is left out */
	const char *rig;
	bool has_services;
	struct accumulator total, fold;
	struct level_sum total_levels, fold_levels;
	size_t entities_seen, folded[ENTITY_KINDS];
};

/* The work on one table. */
struct reduction {
	struct stage *st;
	const struct sample_table *table;
	const struct metric *metric;
	struct cell_state *cells;
	struct scenario_cells *scenarios;
	size_t scenario_count;
	struct fold fold;
	struct series series; /* the one being built, with room for every cell */
	struct strbuf line;
};

static void add_value(struct reduction *r, size_t cell, double value)
{
	r->series.runs[r->series.n] = r->table->cells.v[cell].where.run;
	r->series.rigs[r->series.n] = r->cells[cell].rig;
	r->series.values[r->series.n++] = num_rounded(value / r->cells[cell].divisor);
}

static void write_series(struct reduction *r, const struct scenario_cells *scenario, bool wanted)
{
	if (wanted) {
		r->series.scenario = r->table->cells.v[scenario->start].where.scenario;
		series_summarise(&r->series);
		series_format(&r->line, &r->series);
		stage_write(r->st, strbuf_span(&r->line));
	}
	r->series.n = r->series.present = 0;
}

/* Peaks that came at different moments do not add up. Their samples have levels, which tell the
 * largest sum at one moment. */
static void add_levels(const struct reduction *r, struct level_sum *sum, const struct sample *s,
		       const struct sample *end)
{
	if (!r->table->levels.steps.n || r->metric->reduce != REDUCE_MAX ||
	    r->metric->combine != REDUCE_SUM)
		return;
	for (; s < end; s++)
		level_sum_add(sum, &r->table->levels, s->levels);
}

/* Takes the samples of one entity in one run off *next: first each PID's, then the PIDs. */
static double reduce_cell(const struct reduction *r, const struct sample **next,
			  const struct sample *end)
{
	const struct metric *metric = r->metric;
	const struct sample *s = *next;
	struct accumulator pids = { 0 };
	struct level_sum levels = { 0 };

	while (s < end && s->cell == (*next)->cell) {
		struct accumulator rows = { 0 };
		for (int64_t pid = s->pid; s < end && s->cell == (*next)->cell && s->pid == pid;
		     s++)
			accumulate(&rows, metric->reduce, s->value, s->rows);
		accumulate(&pids, metric->combine, accumulated(&rows, metric->reduce), 1);
	}
	add_levels(r, &levels, *next, s);
	*next = s;
	return level_sum_finish(&levels, accumulated(&pids, metric->combine));
}

/* The same, and counts them in the run's total. */
static double take_cell(struct reduction *r, const struct sample **next, const struct sample *end,
			bool in_total)
{
	const struct sample *first = *next;
	struct cell_state *state = &r->cells[first->cell];
	double value = reduce_cell(r, next, end);

	if (in_total && r->metric->total != TOTAL_NONE)
		add_levels(r, &state->total_levels, first, *next);
	state->entities_seen += state->divisor != 0;
	if (in_total)
		accumulate(&state->total, r->metric->combine, value, 1);
	return value;
}

static enum entity_kind kind_of(const char *entity)
{
	if (entity_is_service_host(entity))
		return NAMED_HOST;
	return entity && !str_compare_nocase(entity, SERVICE_HOST) ? PLAIN_HOST : ORDINARY_NAME;
}

static bool absence_is_zero(const struct reduction *r, size_t cell, enum entity_kind kind)
{
	if (!r->series.zero_filled)
		return false;
	if (kind == NAMED_HOST)
		return r->cells[cell].has_services && !r->table->cells.v[cell].has_plain_svchost;
	return kind == ORDINARY_NAME || !r->cells[cell].has_services;
}

/* Writes the stats of one entity, whose samples lie from next to end. */
static void reduce_entity(struct reduction *r, const struct sample *next, const struct sample *end)
{
	const char *entity = r->table->entities.v[next->entity];
	bool in_total = !entity || !strlist_matches(&r->metric->total_without, entity);
	enum entity_kind kind = kind_of(entity);

	r->series.entity = entity;
	while (next < end) {
		const struct scenario_cells *scenario = r->cells[next->cell].scenario;

		for (size_t cell = scenario->start; cell < scenario->end; cell++) {
			bool seen = next < end && next->cell == cell;
			double value = seen ? take_cell(r, &next, end, in_total) : 0;

			if (r->cells[cell].divisor == 0 ||
			    (!seen && !absence_is_zero(r, cell, kind)))
				continue;
			add_value(r, cell, value);
			r->series.present += seen;
			if (!seen && in_total)
				accumulate(&r->cells[cell].total, r->metric->combine, 0, 1);
		}
		write_series(r, scenario, r->series.present > 0);
	}
}

/* As reduce_entity(), but it visits only the runs that have the entity. write_fold() adds the zeros
 * of the others, all at once. */
static void fold_entity(struct reduction *r, const struct sample *next, const struct sample *end)
{
	enum entity_kind kind = kind_of(r->table->entities.v[next->entity]);

	for (const struct scenario_cells *last = NULL; next < end;) {
		const struct sample *first = next;
		struct cell_state *state = &r->cells[first->cell];

		accumulate(&state->fold, r->metric->combine, take_cell(r, &next, end, true), 1);
		add_levels(r, &state->fold_levels, first, next);
		state->folded[kind]++;
		state->scenario->folded[kind] += state->scenario != last;
		last = state->scenario;
	}
}

static void add_fold_value(struct reduction *r, size_t cell)
{
	struct cell_state *state = &r->cells[cell];
	enum reducer combine = r->metric->combine;
	bool seen = state->fold.weight > 0;

	for (enum entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
		size_t zeros = state->scenario->folded[kind] - state->folded[kind];

		if (zeros && absence_is_zero(r, cell, kind)) {
			accumulate(&state->fold, combine, 0, (double)zeros);
			accumulate(&state->total, combine, 0, (double)zeros);
		}
	}

	double value = level_sum_finish(&state->fold_levels, accumulated(&state->fold, combine));

	if (state->divisor != 0 && (seen || r->series.zero_filled)) {
		add_value(r, cell, value);
		r->series.present += seen;
	}
}

/* A number that another fold hardly has. It is made of figures, since names may be private. */
static uint32_t identify_fold(const struct reduction *r)
{
	uint64_t hash = r->fold.count;

	for (size_t cell = 0; cell < r->table->cells.n; cell++)
		hash = hash_bytes(&r->cells[cell].fold.sum, sizeof(double), hash);
	return (uint32_t)(hash % (INT32_MAX - 1)) + 2;
}

/* A scenario with none of the entities gets zeros too, which show that it was folded with the rest.
 */
static void write_fold(struct reduction *r, const struct sample_store *store)
{
	const struct series plain = r->series;

	r->series.entity = r->fold.name;
	r->series.folded = (uint32_t)r->fold.count;
	r->series.fold_id = identify_fold(r);
	r->series.folds_hosts = r->fold.has_hosts;
	for (const struct scenario_cells *s = r->scenarios; s < r->scenarios + r->scenario_count;
	     s++) {
		bool has_samples = false;

		for (size_t cell = s->start; cell < s->end; cell++) {
			add_fold_value(r, cell);
			has_samples |= r->cells[cell].entities_seen > 0;
		}
		/* Where results were joined to the samples, a scenario without any is theirs. */
		write_series(r, s, r->series.n > 0 && (has_samples || !store->totals.n));
	}
	r->series = plain;
}

/* How many entities a run needs for a total of the whole: all that any run has, and all of the
 * metric's order if the table goes by those names. */
static size_t entities_of_a_whole(const struct sample_table *table, const struct metric *metric)
{
	size_t listed = 0;

	for (size_t e = 0; e < table->entities.n; e++)
		listed += table->entities.v[e] &&
			  strlist_find_nocase(&metric->order, table->entities.v[e]) >= 0;
	return table->entities.n + (listed ? metric->order.n - listed : 0);
}

/* It holds for as long as the samples are those that were saved with it. */
static double saved_total(const struct cell *cell, double sum)
{
	return fabs(sum - cell->total_of) <= 1e-6 * fabs(sum) &&
			       fabs(cell->total) <= SERIES_MAX_VALUE
		       ? cell->total
		       : sum;
}

static void write_totals(struct reduction *r, struct sample_store *store)
{
	const struct metric *metric = r->metric;
	size_t needed = metric->total == TOTAL_COMPLETE ? entities_of_a_whole(r->table, metric) : 0;

	r->series.is_total = true;
	r->series.entity = NULL;
	for (const struct scenario_cells *s = r->scenarios; s < r->scenarios + r->scenario_count;
	     s++) {
		const struct where *where = &r->table->cells.v[s->start].where;
		/* The coverage of results that were joined to new samples no longer means 0. */
		bool is_done = sample_store_has_total(store, *where, r->table->metric);
		for (size_t cell = s->start; cell < s->end; cell++) {
			struct cell_state *state = &r->cells[cell];
			double total = level_sum_finish(
				&state->total_levels, accumulated(&state->total, metric->combine));
			is_done &= !state->entities_seen;
			if (state->divisor == 0 || state->entities_seen < needed ||
			    (state->total.weight == 0 && !metric->zero_filled))
				continue;
			add_value(r, cell, saved_total(&r->table->cells.v[cell], total));
			r->series.present++;
		}
		write_series(r, s, r->series.n > 0 && !is_done);
	}
}

static void prepare_cells(struct reduction *r, const struct sample_store *store, bool per_second)
{
	bool resolved = false;

	for (size_t i = 0; i < store->facts.n; i++)
		resolved |= store->facts.v[i].has_named_hosts;
	for (size_t i = 0; i < r->table->cells.n; i++) {
		const struct cell *cell = &r->table->cells.v[i];
		const struct run_facts *facts = &store->facts.v[cell->run];
		const struct run_rig *rig = &store->rigs.all.v[cell->run];
		const struct where *where = &cell->where;
		struct issue issue = { SEVERITY_ERROR, "duplicate_coverage", *where,
				       .metric = r->table->metric };

		/* A name that only the samples' rigs complete is no run of its own. */
		if (rig->is_shared && !rig->is_measured)
			continue;
		r->cells[i].rig = rig->rig;
		r->cells[i].has_services =
			facts->has_named_hosts || (resolved && facts->has_service_records);
		if (cell->coverages > 1) {
			stage_issue(
				r->st, &issue,
				"%s/%s/%s measured %s %u times, and is left out; give each run a name of its own (--scenario, --run) before joining streams",
				where->trace_type, where->scenario, where->run, r->table->metric,
				cell->coverages);
		} else if (per_second && !(facts->duration_s >= MIN_DURATION_S)) {
			issue.kind = "no_duration";
			stage_issue(
				r->st, &issue,
				"%s/%s/%s is left out of %s: --per-second needs the run's length, which only a trace gives",
				where->trace_type, where->scenario, where->run, r->table->metric);
		} else {
			r->cells[i].divisor = per_second ? facts->duration_s : 1;
		}
	}
}

static void prepare_scenarios(struct reduction *r)
{
	const struct cell *cells = r->table->cells.v;

	for (size_t i = 0; i < r->table->cells.n; i++) {
		if (!i || cells[i].where.scenario != cells[i - 1].where.scenario)
			r->scenarios[r->scenario_count++].start = i;
		r->cells[i].scenario = &r->scenarios[r->scenario_count - 1];
		r->cells[i].scenario->end = i + 1;
		r->cells[i].scenario->runs += r->cells[i].divisor != 0;
	}
}

/* The end of the samples of the entity that the one at start has. */
static const struct sample *entity_end(const struct sample_table *table, const struct sample *start)
{
	const struct sample *end = start;

	while (end < table->samples.v + table->samples.n && end->entity == start->entity)
		end++;
	return end;
}

static struct entity_size measure_entity(const struct reduction *r, const struct sample *next,
					 const struct sample *end)
{
	struct entity_size size = { 0 };

	while (next < end) {
		const struct scenario_cells *scenario = r->cells[next->cell].scenario;
		size_t present = 0;
		double sum = 0;

		while (next < end && next->cell < scenario->end) {
			double divisor = r->cells[next->cell].divisor;
			double value = reduce_cell(r, &next, end);

			sum += divisor == 0 ? 0 : value / divisor;
			present += divisor != 0;
			size.runs++;
		}
		size_t runs = r->series.zero_filled ? scenario->runs : present;

		if (present)
			size.mean = fmax(size.mean, fabs(sum) / (double)runs);
	}
	return size;
}

static void choose_fold(struct reduction *r, const struct fold_rules *rules)
{
	const struct sample_table *table = r->table;
	struct entity_size *sizes = mem_alloc(table->entities.n, sizeof *sizes);

	for (const struct sample *s = table->samples.v, *end;
	     s < table->samples.v + table->samples.n; s = end) {
		end = entity_end(table, s);
		sizes[s->entity] = measure_entity(r, s, end);
	}
	r->fold = fold_choose(rules, table, r->metric, sizes);
	free(sizes);
}

static void write_stats(struct reduction *r, const struct sample_store *store)
{
	const struct sample_table *table = r->table;

	for (size_t start = 0; start < table->samples.n;) {
		const struct sample *first = &table->samples.v[start],
				    *end = entity_end(table, first);

		if (r->fold.count && r->fold.has[first->entity])
			fold_entity(r, first, end);
		else
			reduce_entity(r, first, end);
		start += (size_t)(end - first);
	}
	if (r->fold.count)
		write_fold(r, store);
}

void reduction_write(struct stage *st, struct sample_store *store, const struct sample_table *table,
		     const struct fold_rules *rules, const char *unit, bool per_second)
{
	const struct metric *metric = config_metric(stage_config(st), table->metric);
	const char *missing = rules->options->missing;
	size_t cells = table->cells.n;
	struct reduction r = { st, table, metric, mem_alloc(cells, sizeof *r.cells),
			       .scenarios = mem_alloc(cells, sizeof *r.scenarios) };

	r.series = (struct series){ table->trace_type, table->metric, .unit = unit };
	r.series.zero_filled = missing ? !strcmp(missing, "zero") : metric->zero_filled;
	r.series.runs = mem_alloc(cells, sizeof *r.series.runs);
	r.series.rigs = mem_alloc(cells, sizeof *r.series.rigs);
	r.series.values = mem_alloc(cells, sizeof *r.series.values);
	prepare_cells(&r, store, per_second);
	prepare_scenarios(&r);
	if (fold_may_apply(rules, table))
		choose_fold(&r, rules);
	fold_report(&r.fold, rules, table, st);
	write_stats(&r, store);
	if (metric->total != TOTAL_NONE)
		write_totals(&r, store);
	free(r.series.runs);
	free(r.series.rigs);
	free(r.series.values);
	free(r.cells);
	free(r.scenarios);
	free(r.fold.has);
	strbuf_release(&r.line);
}
