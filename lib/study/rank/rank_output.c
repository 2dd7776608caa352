/* etw-rank's output: the stream again, or one row for each entity. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/words.h"
#include "stream/record/write.h"
#include "stream/record/write_many.h"
#include "study/rank/ranking.h"
#include "study/services/service_groups.h"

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

/* The other keys are columns of every stat. */
static bool shows_score(const struct ranked_row *row)
{
	return row->key > RANK_PEAK && row->key != RANK_PROCESS;
}

/* The name of the key whose scores are shown, "score" for several, or NULL for none. */
static const char *score_heading(const struct ranking *r)
{
	const char *heading = NULL;

	for (size_t i = 0; i < r->chosen.n; i++) {
		const char *name = rank_key_name(r->chosen.v[i].key);

		if (shows_score(&r->chosen.v[i]))
			heading = !heading || heading == name ? name : "score";
	}
	return heading;
}

struct placed_grid {
	const struct placed_series *all;
	const struct ranking *ranking;
	size_t first; /* the grid's first among the chosen rows */
};

static void format_placed(const void *context, size_t number, struct strbuf *line)
{
	const struct placed_grid *grid = context;
	const struct series *s = grid->all[number].series;
	const struct ranked_row *row =
		s->rank ? &grid->ranking->chosen.v[grid->first + (size_t)s->position - 1] : NULL;

	series_format(line, s);
	if (row && shows_score(row)) {
		strbuf_truncate(line, line->len - 1);
		record_put_str(line, "sorted_by", rank_key_name(row->key));
		record_put_num(line, "score", isfinite(row->score) ? row->score : NAN);
		record_end(line);
	}
}

/* The chosen stats by position, then the others, then the totals. */
static void write_grid(const struct ranking *r, const struct grid *grid, size_t first)
{
	size_t scenarios = r->grids.scenarios.n;
	VEC(struct placed_series) all = { 0 };

	for (size_t i = 0; i < (grid->rows.n + 1) * scenarios; i++) {
		size_t row = i / scenarios;
		const struct series *s =
			(row < grid->rows.n ? grid->rows.v[row].stat : grid->total)[i % scenarios];
		if (s && (r->options->keep || s->rank || s->is_total))
			*VEC_PUSH(all) = (struct placed_series){ s, i };
	}
	VEC_SORT(all, compare_positions);
	stage_write_many(r->st, all.n, format_placed, &(struct placed_grid){ all.v, r, first });
	free(all.v);
}

static void write_stream(const struct ranking *r)
{
	const char *heading = score_heading(r);
	struct view *view = &r->st->out.view, plain = *view;
	char *table =
		str_format("trace_type,metric,rank,%s=score,scenario,value,min,peak,unit,entity",
			   words_or(heading, ""));

	if (heading && str_equal(view->type, "stat"))
		*view = (struct view){ "stat", RANK_COLUMNS ",sorted_by,score", table };
	for (size_t i = 0, first = 0; i < r->grids.all.n && stage_ok(r->st); i++) {
		const struct grid *grid = &r->grids.all.v[i];

		if (!r->options->keep)
			note_removals(r, grid);
		write_grid(r, grid, first);
		while (first < r->chosen.n && r->chosen.v[first].grid == grid)
			first++;
	}
	*view = plain;
	free(table);
}

/* A table on its way to being CSV, or aligned. */
struct wide_table {
	bool is_aligned;
	struct table aligned;
	struct strbuf text;
};

static void wide_add_text(struct wide_table *wide, enum table_align align, const char *text)
{
	if (wide->is_aligned) {
		table_add(&wide->aligned, align, text);
		return;
	}
	escape_csv(&wide->text, words_or(text, ""));
	strbuf_addc(&wide->text, ',');
}

static void wide_add_number(struct wide_table *wide, double value)
{
	if (wide->is_aligned) {
		table_add_number(&wide->aligned, isfinite(value) ? value : NAN);
		return;
	}
	if (isfinite(value))
		num_add(&wide->text, value);
	strbuf_addc(&wide->text, ',');
}

static void wide_end_row(struct wide_table *wide)
{
	if (wide->is_aligned)
		table_end_row(&wide->aligned);
	else
		wide->text.p[wide->text.len - 1] = '\n';
}

static bool has_column(const struct ranking *r, size_t scenario)
{
	return r->shown[scenario] || (long)scenario == r->baseline;
}

static void wide_add_row(struct wide_table *wide, const struct ranking *r,
			 const struct ranked_row *chosen, bool has_scores)
{
	size_t seen = 0;

	while (!chosen->row->stat[seen])
		seen++;
	wide_add_text(wide, TABLE_LEFT, chosen->grid->trace_type);
	wide_add_text(wide, TABLE_LEFT, chosen->grid->metric);
	wide_add_number(wide, (double)chosen->rank);
	wide_add_text(wide, TABLE_LEFT, chosen->row->entity);
	wide_add_text(wide, TABLE_LEFT, chosen->row->stat[seen]->unit);
	for (size_t s = 0; s < r->grids.scenarios.n; s++)
		if (has_column(r, s))
			wide_add_number(wide, ranking_value(r, chosen->row, s, chosen->plotted));
	if (has_scores)
		wide_add_number(wide, shows_score(chosen) ? chosen->score : NAN);
	wide_end_row(wide);
}

static void write_wide(const struct ranking *r)
{
	static const char *const names[] = { "trace_type", "metric", "rank", "entity", "unit" };
	struct wide_table wide = { .is_aligned = !strcmp(stage_format(r->st), "table") };
	const char *heading = score_heading(r);

	for (size_t i = 0; i < COUNT_OF(names); i++)
		wide_add_text(&wide, TABLE_LEFT, names[i]);
	for (size_t s = 0; s < r->grids.scenarios.n; s++)
		if (has_column(r, s))
			wide_add_text(&wide, TABLE_RIGHT, r->grids.scenarios.v[s]);
	if (heading)
		wide_add_text(&wide, TABLE_RIGHT, heading);
	wide_end_row(&wide);
	for (size_t i = 0; i < r->chosen.n; i++)
		wide_add_row(&wide, r, &r->chosen.v[i], heading != NULL);
	table_render(&wide.aligned, "", &wide.text);
	stage_print(r->st, strbuf_span(&wide.text));
	strbuf_release(&wide.text);
}

void rank_run(struct stage *st, const struct rank_options *options)
{
	struct series_set set = { 0 };
	struct ranking r = { st, &set, options, .baseline = -1 };

	if (options->wide)
		st->out.rendering = RENDER_NOTHING;
	if (options->wide && (options->keep || str_equal(st->given.format, "json")))
		stage_usage(
			st,
			"--wide prints csv or a table, so it goes with neither --keep, --only nor --format json");
	for (struct record *rec; (rec = stage_read(st));)
		if (!series_set_take(&set, st, rec) && !record_is(rec, "group"))
			stage_pass(st, rec);
	if (stage_ok(st))
		ranking_make(&r, &set);
	if (stage_ok(st)) {
		groups_pass(&set, st);
		series_set_warn_of_samples(&set, st);
		if (!set.all.n && !set.has_samples && !st->input_broken)
			stage_note(st, "the input has no stats to rank; etw-agg makes them");
		(options->wide ? write_wide : write_stream)(&r);
	}
	ranking_release(&r);
	series_set_release(&set);
}
