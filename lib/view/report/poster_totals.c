/* The rows of the summary's picture: the totals of one scenario, of two, or of many. */
#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "view/report/answer.h"
#include "view/report/highlights.h"
#include "view/report/poster.h"

enum { MOST_ROWS = 28, MOST_COLUMNS = 4, TITLE_PX = 270, FIGURE_PX = 110 };
enum { FIRST_X = POSTER_MARGIN_PX + TITLE_PX, END_X = POSTER_PX - POSTER_MARGIN_PX };
enum { SECOND_X = FIRST_X + FIGURE_PX, REST_X = SECOND_X + 160 };
enum {
	PERCENT_PX = 72,
	BAR_PX = 90,
	BAR_X = REST_X + PERCENT_PX + 14,
	VERDICT_X = BAR_X + BAR_PX + 14
};

#define LEAST_REACH_PCT 10.0
#define MOST_REACH_PCT 100.0

struct poster_row {
	const struct topic *topic;
	int standing; /* the lowest stay if there are too many */
};

struct poster_table {
	const struct type_findings *type;
	size_t columns[MOST_COLUMNS + 1], count; /* scenarios; a baseline is the first */
	double reach;				 /* of the bars, in percent */
};

/* -1 for a topic without a total. */
static int topic_standing(const struct topic *topic)
{
	bool has_total = false, is_worse = false, has_moved = false;

	for (size_t s = 0; s < topic->type->scenarios.n; s++) {
		const struct change *change = topic->results[s].total_change;

		has_total |= !isnan(answer_total(&topic->results[s]));
		is_worse |= change && change_is_worse(change);
		has_moved |= change && change_has_direction(change);
	}
	if (!has_total || topic->hidden || topic_is_detail(topic))
		return -1;
	return is_worse ? 0 : topic->is_main ? 1 : has_moved ? 2 : 3;
}

/* Within a trace type, the main metrics come first, by resource. */
static int in_shown_order(const void *left, const void *right)
{
	const struct topic *a = ((const struct poster_row *)left)->topic;
	const struct topic *b = ((const struct poster_row *)right)->topic;
	int order = a->type != b->type ? ORDER_OF(a->type, b->type) : topics_compare_main(a, b);

	return order ? order : ORDER_OF(a->id, b->id);
}

static int by_standing(const void *left, const void *right)
{
	int order = ((const struct poster_row *)left)->standing -
		    ((const struct poster_row *)right)->standing;

	return order ? order : in_shown_order(left, right);
}

static size_t count_worse(const struct type_findings *type, size_t scenario)
{
	size_t count = 0;

	for (size_t t = 0; t < type->topic_count; t++) {
		const struct change *change = type->topics[t].results[scenario].total_change;

		count += change && change_is_worse(change);
	}
	return count;
}

/* Of too many scenarios, those with a worse total have the first claim. */
static struct poster_table table_of(const struct type_findings *type)
{
	struct poster_table table = {
		type, { (size_t)type->baseline }, type->baseline >= 0, LEAST_REACH_PCT
	};
	size_t spare = MOST_COLUMNS;

	for (size_t s = 0; s < type->scenarios.n; s++)
		spare -= spare && count_worse(type, s);
	for (size_t s = 0; s < type->scenarios.n && table.count <= MOST_COLUMNS; s++) {
		if ((long)s == type->baseline || (!count_worse(type, s) && !spare))
			continue;
		spare -= !count_worse(type, s);
		table.columns[table.count++] = s;
	}
	for (size_t t = 0; table.count == 2 && t < type->topic_count; t++) {
		const struct change *change =
			type->topics[t].results[table.columns[1]].total_change;

		if (change)
			table.reach =
				fmin(MOST_REACH_PCT, fmax(table.reach, fabs(change->delta_pct)));
	}
	return table;
}

static bool table_is_pair(const struct poster_table *table)
{
	return table->type->scenarios.n == 2 && table->type->baseline >= 0;
}

static struct poster_cell column_cell(const struct poster_table *table, size_t column)
{
	double width = (double)(END_X - SECOND_X) / fmax(1, (double)table->count - 1);

	if (!column || table_is_pair(table))
		return (struct poster_cell){ column ? SECOND_X + 6 : FIRST_X + 6,
					     column ? REST_X - SECOND_X - 6 : FIGURE_PX - 6,
					     ALIGN_RIGHT, POSTER_INK, false };
	return (struct poster_cell){ SECOND_X + (double)(column - 1) * width + 6, width - 6,
				     ALIGN_RIGHT, POSTER_INK, false };
}

static void head_draw(struct poster *poster, const struct poster_table *table)
{
	const struct type_findings *type = table->type;

	poster_put(
		poster,
		(struct poster_cell){ POSTER_MARGIN_PX, TITLE_PX / 2.0, .rgb = POSTER_INK, true },
		"%s", poster->findings->types.n > 1 ? type->name : "Totals");
	for (size_t c = 0; c < table->count; c++) {
		struct poster_cell cell = column_cell(table, c);

		/* The first heading may reach over the titles. */
		cell.x -= c ? 0 : TITLE_PX / 2.0;
		cell.width += c ? 0 : TITLE_PX / 2.0;
		cell.bold = true;
		poster_put(poster, cell, "%s",
			   findings_label(poster->findings, type->scenarios.v[table->columns[c]]));
	}
	if (table->count == 1)
		poster_put(
			poster,
			(struct poster_cell){ SECOND_X + 30, FIGURE_PX, .rgb = POSTER_INK, true },
			"Largest part");
	poster->y += POSTER_ROW_PX;
}

static void largest_draw(struct poster *poster, const struct result *result)
{
	const struct series *top = answer_top_culprit(result);
	double share = top ? answer_share(result, top) : NAN;

	if (top)
		poster_put(poster,
			   (struct poster_cell){ SECOND_X + 30, END_X - SECOND_X - 90,
						 .rgb = POSTER_INK },
			   "%s%s%s", words_file_name(top->entity),
			   answer_recorder_leads(result, top) ? " (after the recorder)" : "",
			   answer_count_ties(result, top, NULL) ? " (in a tie)" : "");
	if (!isnan(share))
		poster_put(poster,
			   (struct poster_cell){ END_X - 60, 60, ALIGN_RIGHT, POSTER_QUIET, false },
			   "%s", words_share(share).text);
}

static void verdict_draw(struct poster *poster, const struct change *change, double reach)
{
	uint32_t tone = poster_tone(change->outcome);
	bool is_clear = change_has_direction(change);
	double middle = BAR_X + BAR_PX / 2.0, y = poster->y + POSTER_ROW_PX / 2.0;

	poster_put(poster, (struct poster_cell){ REST_X, PERCENT_PX, ALIGN_RIGHT, tone, is_clear },
		   "%s", change_percent(change, WORDS_MINUS).text);
	if (isfinite(change->delta_pct))
		scene_rect(poster->scene, middle, y - 5,
			   middle + BAR_PX / 2.0 * fmax(-1, fmin(1, change->delta_pct / reach)),
			   y + 5, is_clear ? tone : POSTER_FAINT);
	scene_line(poster->scene, middle, y - 9, middle, y + 9, 1, POSTER_FAINT);
	poster_put(poster,
		   (struct poster_cell){ VERDICT_X, POSTER_PX - VERDICT_X, ALIGN_LEFT, tone,
					 is_clear },
		   "%s", outcome_names[change->outcome]);
}

static void cell_draw(struct poster *poster, const struct poster_table *table, size_t column,
		      const struct result *result)
{
	const struct change *change = result->total_change;
	struct poster_cell cell = column_cell(table, column);
	double mean = answer_total(result);

	if (change && !table_is_pair(table)) {
		cell.rgb = poster_tone(change->outcome);
		cell.bold = change_has_direction(change);
		poster_put(poster, cell, "%s %s",
			   change->outcome <= OUTCOME_UNTESTED
				   ? change_percent(change, WORDS_MINUS).text
				   : "",
			   change->outcome == OUTCOME_INCONCLUSIVE
				   ? "unclear"
				   : outcome_names[change->outcome]);
	} else if (isnan(mean)) {
		cell.rgb = POSTER_QUIET;
		poster_put(poster, cell, "%s", answer_absence(result));
	} else {
		poster_put(poster, cell, "%s%s", words_figure(mean).text, result->topic->unit);
	}
	if (change && table_is_pair(table))
		verdict_draw(poster, change, table->reach);
	if (table->count == 1)
		largest_draw(poster, result);
}

static void row_draw(struct poster *poster, const struct poster_table *table,
		     const struct topic *topic)
{
	poster_rule(poster);
	poster_put(poster,
		   (struct poster_cell){ POSTER_MARGIN_PX, TITLE_PX,
					 .rgb = topic->is_main ? POSTER_INK : POSTER_QUIET },
		   "%s%s", topic->total_title, topic_doubt(topic));
	for (size_t c = 0; c < table->count; c++)
		cell_draw(poster, table, c, &topic->results[table->columns[c]]);
	poster->y += POSTER_ROW_PX;
}

void poster_draw_totals(struct poster *poster)
{
	const struct findings *findings = poster->findings;
	VEC(struct poster_row) rows = { 0 };
	struct poster_table table = { 0 };
	size_t more_scenarios = 0;

	for (size_t i = 0; i < findings->types.n; i++) {
		for (size_t t = 0; t < findings->types.v[i].topic_count; t++) {
			const struct topic *topic = &findings->types.v[i].topics[t];

			if (topic_standing(topic) >= 0)
				*VEC_PUSH(rows) =
					(struct poster_row){ topic, topic_standing(topic) };
		}
	}
	size_t shown = rows.n < MOST_ROWS ? rows.n : MOST_ROWS;

	VEC_SORT(rows, by_standing);
	mem_sort(rows.v, shown, sizeof *rows.v, in_shown_order);
	for (size_t i = 0; i < shown; i++) {
		if (rows.v[i].topic->type != table.type) {
			poster->y += i ? POSTER_ROW_PX / 3.0 : 0;
			table = table_of(rows.v[i].topic->type);
			if (table.type->scenarios.n - table.count > more_scenarios)
				more_scenarios = table.type->scenarios.n - table.count;
			head_draw(poster, &table);
		}
		row_draw(poster, &table, rows.v[i].topic);
	}
	poster_note_rest(poster, rows.n - shown, "total", "totals");
	poster_note_rest(poster, more_scenarios, "scenario", "scenarios");
	free(rows.v);
}
