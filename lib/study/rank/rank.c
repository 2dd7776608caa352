#include "study/rank/rank.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/words.h"
#include "study/services/service_groups.h"

struct rank_priority {
	enum rank_key keys[RANK_KEY_COUNT];
	size_t count;
	enum rank_key plotted;
};

static const struct rank_priority modes[] = {
	[MODE_VALUE_FIRST] = { { RANK_MEAN, RANK_PEAK, RANK_APPEAR_COUNT, RANK_PROCESS },
			       4,
			       RANK_MEAN },
	[MODE_RANK_FIRST] = { { RANK_APPEAR_COUNT, RANK_MEDIAN, RANK_PROCESS }, 3, RANK_MEDIAN },
	[MODE_BASELINE_RANK] = { { RANK_DELTA, RANK_MEDIAN, RANK_PEAK, RANK_APPEAR_COUNT,
				   RANK_PROCESS },
				 5,
				 RANK_MEDIAN },
};

struct ranking {
	struct stage *st;
	const struct series_set *set;
	const struct rank_options *options;
	struct grids grids;
	enum rank_mode mode;
	struct strlist by; /* the keys of --by, each once */
	bool *shown;	   /* by scenario */
	long baseline;
	const char *trace_type; /* of the metric in hand */
	bool mode_counted;	/* for some metric */
	struct map regrouped;	/* hosts that lack a delta for that reason */
};

/* Candidates sort by their scores, largest first. The last score is the name's, so none tie. */
struct rank_candidate {
	const struct grid_row *row;
	double scores[RANK_KEY_COUNT + 1];
	double largest; /* plotted value */
	long rank;
};

static int compare_candidates(const void *left, const void *right)
{
	const struct rank_candidate *a = left, *b = right;

	for (size_t i = 0; i < COUNT_OF(a->scores); i++)
		if (a->scores[i] != b->scores[i])
			return a->scores[i] > b->scores[i] ? -1 : 1;
	return 0;
}

static int parse_choice(struct stage *st, const char *option, const char *const *names,
			const char *text)
{
	int index = name_index(names, text);
	struct strbuf all = { 0 };

	for (size_t i = 0; index < 0 && names[i]; i++)
		strbuf_addf(&all, "%s%s", i ? ", " : "", names[i]);
	if (index < 0)
		stage_usage(st, "%s takes %s; not '%s'", option, all.p, text);
	strbuf_release(&all);
	return index;
}

static void parse_options(struct ranking *r)
{
	struct strlist words = { 0 };
	int mode = r->options->mode
			   ? parse_choice(r->st, "--mode", rank_mode_names, r->options->mode)
			   : (int)stage_config(r->st)->hybrid_tiebreaker;

	r->mode = mode < 0 ? MODE_VALUE_FIRST : (enum rank_mode)mode;
	strlist_split(&words, r->options->by ? r->options->by : "", ", ");
	for (size_t i = 0; i < words.n && stage_ok(r->st); i++)
		if (parse_choice(r->st, "--by", rank_key_names, words.v[i]) >= 0)
			strlist_add_once(&r->by, words.v[i]);
	strlist_release(&words);
}

static struct rank_priority priority_for(struct ranking *r, const struct block *block)
{
	struct rank_priority priority = modes[r->mode];
	const struct strlist *keys = r->by.n ? &r->by : &block->hybrid_metrics;
	bool mode_counts = true;

	if (keys->n)
		priority.count = keys->n;
	for (size_t i = keys->n; i--;) {
		priority.keys[i] = (enum rank_key)name_index(rank_key_names, keys->v[i]);
		if (priority.keys[i] > RANK_PEAK)
			continue;
		priority.plotted = priority.keys[i];
		mode_counts = false;
	}
	r->mode_counted |= mode_counts;
	return priority;
}

static double largest_summary(const struct ranking *r, const struct grid_row *row,
			      enum rank_key key)
{
	double largest = -INFINITY;

	for (size_t s = 0; s < r->grids.scenarios.n; s++)
		if (r->shown[s] && row->stat[s])
			largest = fmax(largest, series_summary(row->stat[s], key));
	return largest;
}

static size_t count_appearances(const struct ranking *r, const struct grid_row *row)
{
	size_t count = 0;

	for (size_t s = 0; s < r->grids.scenarios.n; s++)
		count += r->shown[s] && row->stat[s];
	return count;
}

/* NaN where the entity's value in that scenario is not known. */
static double value_in(const struct ranking *r, const struct grid_row *row, size_t scenario,
		       enum rank_key plotted)
{
	size_t seen = 0;

	if (row->stat[scenario])
		return series_summary(row->stat[scenario], plotted);
	while (!row->stat[seen])
		seen++;
	return series_absent_is_zero(r->set, row->stat[seen], r->grids.scenarios.v[scenario]) ? 0
											      : NAN;
}

static bool is_regrouped(const struct ranking *r, const struct grid_row *row, size_t scenario)
{
	return str_equal(
		groups_presence(r->set, r->trace_type, row->entity, r->grids.scenarios.v[scenario]),
		"regrouped");
}

/* An entity without any delta comes last. Splitting or merging service hosts gives none. */
static double largest_delta(struct ranking *r, const struct grid_row *row, enum rank_key plotted,
			    bool absolute)
{
	double base = value_in(r, row, (size_t)r->baseline, plotted), largest = -INFINITY;

	for (size_t s = 0; s < r->grids.scenarios.n; s++) {
		if (!r->shown[s] || s == (size_t)r->baseline)
			continue;
		if (is_regrouped(r, row, s) || is_regrouped(r, row, (size_t)r->baseline)) {
			map_intern(&r->regrouped, row->entity);
			continue;
		}
		double delta = num_difference(value_in(r, row, s, plotted), base);
		largest = fmax(largest, absolute ? fabs(delta) : delta);
	}
	return largest;
}

static void score(struct ranking *r, struct rank_candidate *c, const struct rank_priority *priority,
		  size_t name_order)
{
	for (size_t i = 0; i <= priority->count; i++) {
		enum rank_key key = i < priority->count ? priority->keys[i] : RANK_PROCESS;
		if (key == RANK_PROCESS)
			c->scores[i] = -(double)name_order;
		else if (key == RANK_APPEAR_COUNT)
			c->scores[i] = (double)count_appearances(r, c->row);
		else if (key == RANK_DELTA || key == RANK_ABS_DELTA)
			c->scores[i] =
				largest_delta(r, c->row, priority->plotted, key == RANK_ABS_DELTA);
		else
			c->scores[i] = largest_summary(r, c->row, key);
	}
	c->largest = largest_summary(r, c->row, priority->plotted);
}

static bool passes(const struct strlist *globs, const char *name)
{
	return !globs->n || strlist_matches(globs, name ? name : "");
}

static bool find_baseline(struct ranking *r, const struct rank_priority *priority)
{
	for (size_t i = 0; i < priority->count && r->baseline < 0 && stage_ok(r->st); i++)
		if (priority->keys[i] == RANK_DELTA || priority->keys[i] == RANK_ABS_DELTA)
			r->baseline = grids_find_baseline(&r->grids, r->st, "ranking by delta");
	return stage_ok(r->st);
}

/* Scores the chosen ones again for display: the metric's own order, then the peaks, then rank. */
static void arrange(const struct ranking *r, const struct metric *metric,
		    struct rank_candidate *chosen, size_t n)
{
	bool peakify = metric->block->peakification && !r->options->no_peakify;

	for (size_t i = 0; i < n; i++) {
		const char *entity = chosen[i].row->entity;
		long place = entity && !r->by.n ? strlist_find_nocase(&metric->order, entity) : -1;

		chosen[i].rank = (long)i + 1;
		chosen[i].scores[0] = place < 0 ? -INFINITY : -(double)place;
		chosen[i].scores[1] = peakify ? chosen[i].largest : 0;
		chosen[i].scores[2] = -(double)i;
	}
	mem_sort(chosen, n, sizeof *chosen, compare_candidates);
}

static void mark(const struct ranking *r, const struct rank_candidate *c, long position,
		 enum rank_key plotted)
{
	for (size_t s = 0; s < r->grids.scenarios.n; s++) {
		struct series *stat = c->row->stat[s];
		if (!stat || !r->shown[s])
			continue;
		stat->rank = c->rank;
		stat->position = position;
		stat->plotted = plotted;
		stat->value = series_summary(stat, plotted);
	}
}

static size_t rank_grid(struct ranking *r, const struct grid *grid)
{
	const struct rank_options *options = r->options;
	const struct metric *metric = config_metric(stage_config(r->st), grid->metric);
	size_t top = (size_t)(options->top >= 0 ? options->top : metric->block->top_n), n = 0;

	if (!passes(&options->trace_types, grid->trace_type) ||
	    !passes(&options->metrics, grid->metric))
		return 0;

	struct rank_priority priority = priority_for(r, metric->block);
	if (!find_baseline(r, &priority))
		return 0;
	r->trace_type = grid->trace_type;

	struct rank_candidate *candidates = mem_alloc(grid->rows.n, sizeof *candidates);
	for (size_t i = 0; i < grid->rows.n; i++) {
		const struct grid_row *row = &grid->rows.v[i];
		if (!passes(&options->entities, row->entity) ||
		    (row->entity && strlist_matches(&options->excludes, row->entity)) ||
		    !count_appearances(r, row))
			continue;
		candidates[n].row = row;
		score(r, &candidates[n++], &priority, i);
	}
	mem_sort(candidates, n, sizeof *candidates, compare_candidates);
	if (top && n > top)
		n = top;
	arrange(r, metric, candidates, n);
	for (size_t i = 0; i < n; i++)
		mark(r, &candidates[i], (long)i + 1, priority.plotted);
	free(candidates);
	return n;
}

static void note_regrouped(const struct ranking *r)
{
	if (r->regrouped.n)
		stage_note(
			r->st,
			"%zu regrouped service %s, such as %s, %s no delta where services were split or merged; etw-diff compares svchost (all)",
			r->regrouped.n, words_plural(r->regrouped.n, "host", "hosts"),
			r->regrouped.keys[0].p, words_plural(r->regrouped.n, "has", "have"));
}

/* Leaves the grids built, for the caller to release. */
static void rank_all(struct ranking *r, struct series_set *set)
{
	size_t chosen = 0, rows = 0;

	groups_join(set, r->st);
	grids_build(&r->grids, set, r->st);
	parse_options(r);
	r->shown = arena_alloc(&r->grids.arena, r->grids.scenarios.n, sizeof *r->shown);
	for (size_t s = 0; s < r->grids.scenarios.n; s++)
		r->shown[s] = passes(&r->options->scenarios, r->grids.scenarios.v[s]);
	for (size_t i = 0; i < set->all.n; i++)
		set->all.v[i].rank = set->all.v[i].position = 0;
	for (size_t i = 0; i < r->grids.all.n && stage_ok(r->st); i++) {
		chosen += rank_grid(r, &r->grids.all.v[i]);
		rows += r->grids.all.v[i].rows.n;
	}
	if (rows && stage_ok(r->st))
		rank_check_patterns(r->st, &r->grids, r->options, chosen > 0);
	if (chosen && r->options->mode && !r->mode_counted)
		stage_warn(r->st, "no_effect",
			   "--mode has no effect, since %s the keys and the plotted figure",
			   r->by.n ? "--by gives" : "the blocks' hybrid_metrics give");
	note_regrouped(r);
	map_release(&r->regrouped);
	strlist_release(&r->by);
}

int rank_choose(struct stage *st, struct series_set *set, const struct rank_options *options)
{
	struct ranking r = { st, set, options, .baseline = -1 };

	rank_all(&r, set);
	grids_release(&r.grids);
	return stage_ok(st) ? 0 : -1;
}

struct placed_series {
	const struct series *series;
	size_t order;
};

static int compare_positions(const void *left, const void *right)
{
	const struct placed_series *a = left, *b = right;
	unsigned long x = (unsigned long)a->series->position - 1,
		      y = (unsigned long)b->series->position - 1;

	if (x != y) /* position 0, not chosen, has wrapped to the end */
		return x < y ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

/* Later stages must not take a removed stat for an entity that used nothing. */
static void note_removals(const struct ranking *r, const struct grid *grid)
{
	for (size_t i = 0; i < grid->rows.n; i++) {
		for (size_t s = 0; s < r->grids.scenarios.n; s++) {
			const struct series *stat = grid->rows.v[i].stat[s];
			if (stat && !stat->rank && grid->total[s])
				grid->total[s]->removed =
					r->shown[s] ? REMOVED_ENTITIES : REMOVED_SCENARIO;
		}
	}
}

/* The chosen stats by position, then the others, then the totals. */
static void write_grid(struct stage *st, const struct grid *grid, size_t scenarios, bool keep)
{
	VEC(struct placed_series) all = { 0 };
	struct strbuf line = { 0 };

	for (size_t i = 0; i < (grid->rows.n + 1) * scenarios; i++) {
		size_t row = i / scenarios;
		const struct series *s =
			(row < grid->rows.n ? grid->rows.v[row].stat : grid->total)[i % scenarios];
		if (s && (keep || s->rank || s->is_total))
			*VEC_PUSH(all) = (struct placed_series){ s, i };
	}
	VEC_SORT(all, compare_positions);
	for (size_t i = 0; i < all.n; i++) {
		series_format(&line, all.v[i].series);
		stage_write(st, strbuf_span(&line));
	}
	free(all.v);
	strbuf_release(&line);
}

void rank_run(struct stage *st, const struct rank_options *options, bool keep)
{
	struct series_set set = { 0 };
	struct ranking r = { st, &set, options, .baseline = -1 };

	for (struct record *rec; (rec = stage_read(st));)
		if (!series_set_take(&set, st, rec) && !record_is(rec, "group"))
			stage_pass(st, rec);
	if (stage_ok(st))
		rank_all(&r, &set);
	if (stage_ok(st)) {
		groups_pass(&set, st);
		series_set_warn_of_samples(&set, st);
		if (!set.all.n && !set.has_samples && !st->input_broken)
			stage_note(st, "the input has no stats to rank; etw-agg makes them");
	}
	for (size_t i = 0; i < r.grids.all.n && stage_ok(st); i++) {
		if (!keep)
			note_removals(&r, &r.grids.all.v[i]);
		write_grid(st, &r.grids.all.v[i], r.grids.scenarios.n, keep);
	}
	grids_release(&r.grids);
	series_set_release(&set);
}
