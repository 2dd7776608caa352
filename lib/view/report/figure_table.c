/* The table of one metric: a row for each entity, and columns for each scenario. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/statistics.h"
#include "view/report/columns.h"
#include "view/report/widgets.h"

/* Rows times scenarios. It keeps a page with thousands of files small enough to send. */
#define TABLE_MAX_CELLS 2000
#define TABLE_LEAST_ROWS 25
/* A scenario has two columns, and long figures leave room for fewer. */
#define PART_SCENARIOS 5
#define PART_SCENARIOS_IF_LONG 3
#define LONG_FIGURE 1e6

struct entity_cell {
	const struct series *stat;
	const struct change *change;
};

struct entity_row {
	const char *entity;
	uint32_t number; /* as in a series */
	double size;	 /* its largest mean */
	bool is_firm;	 /* in some scenario */
};

struct figure_table {
	const struct topic *topic;
	size_t scenarios;
	bool detailed;	       /* two scenarios leave room for intervals */
	bool with_range;       /* one scenario, of several runs */
	struct intmap numbers; /* of the entities, to their rows */
	VEC(struct entity_row) rows;
	struct scenario_columns columns; /* of the part that is being written */
};

static void table_note(struct figure_table *table, struct entity_name entity, double mean,
		       bool firm)
{
	size_t number = intmap_add(&table->numbers, entity.number);

	if (number == table->rows.n)
		*VEC_PUSH(table->rows) =
			(struct entity_row){ entity.text, entity.number, -INFINITY, false };
	struct entity_row *row = &table->rows.v[number];

	row->size = fmax(row->size, mean);
	row->is_firm |= firm;
}

static int row_compare(const void *left, const void *right)
{
	const struct entity_row *a = left;
	const struct entity_row *b = right;

	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return str_compare_natural(a->entity, b->entity);
}

static int row_compare_firm_first(const void *left, const void *right)
{
	int order = ((const struct entity_row *)right)->is_firm -
		    ((const struct entity_row *)left)->is_firm;

	return order ? order : row_compare(left, right);
}

/* Gives how many there are. Those that certainly changed are kept first, then the largest. */
static size_t table_choose_rows(struct figure_table *table)
{
	size_t limit = TABLE_MAX_CELLS / table->scenarios;

	for (size_t s = 0; s < table->scenarios; s++) {
		const struct result *result = &table->topic->results[s];

		for (size_t i = 0; i < result->stats.n; i++) {
			const struct series *stat = result->stats.v[i];

			table_note(table, (struct entity_name){ stat->entity, stat->entity_number },
				   stat->mean, false);
		}
		for (size_t i = 0; i < result->changes.n; i++) {
			const struct change *change = result->changes.v[i];

			table_note(table,
				   (struct entity_name){ change->entity, change->entity_number },
				   fmax(change->now.mean, change->base.mean),
				   change_is_firm(change));
		}
	}
	size_t all = table->rows.n;

	limit = limit < TABLE_LEAST_ROWS ? TABLE_LEAST_ROWS : limit;
	VEC_SORT(table->rows, row_compare_firm_first);
	table->rows.n = all < limit ? all : limit;
	VEC_SORT(table->rows, row_compare);
	return all;
}

/* The cells of the chosen rows, row by row. The caller frees them. */
static struct entity_cell *table_fill(const struct figure_table *table)
{
	const struct topic *topic = table->topic;
	struct entity_cell *cells = mem_alloc(table->rows.n * table->scenarios, sizeof *cells);
	struct intmap places = { 0 };

	for (size_t r = 0; r < table->rows.n; r++)
		intmap_add(&places, table->rows.v[r].number);
	for (size_t s = 0; s < table->scenarios; s++) {
		const struct result *result = &topic->results[s];

		for (size_t r = 0; r < table->rows.n; r++)
			cells[r * table->scenarios + s].stat = series_find(
				&topic->findings->series, topic->type->name, topic->metric,
				table->rows.v[r].entity, result->scenario);
		for (size_t i = 0; i < result->changes.n; i++) {
			size_t r = intmap_find(&places, result->changes.v[i]->entity_number);

			if (r < table->rows.n)
				cells[r * table->scenarios + s].change = result->changes.v[i];
		}
	}
	intmap_release(&places);
	return cells;
}

static bool is_compared(const struct figure_table *table, size_t scenario)
{
	long baseline = table->topic->type->baseline;

	return baseline >= 0 && (long)scenario != baseline;
}

static void add_head(struct strbuf *out, const struct figure_table *table)
{
	const struct topic *topic = table->topic;

	html_add(out, "<thead><tr><th>Name</th>");
	for (size_t c = 0; c < table->columns.n; c++) {
		size_t s = table->columns.v[c];
		const char *label = topic->results[s].label;

		html_add(out,
			 "<th class=\"num\" title=\"%s\"><bdi class=\"scenario\">%s</bdi>"
			 "<small>mean%s%s</small></th>",
			 label, label, *topic->unit ? "," : "",
			 str_equal(topic->unit, "%") ? " %" : topic->unit);
		if (is_compared(table, s))
			html_add(out, "<th class=\"num\">Change</th>");
		if (is_compared(table, s) && table->detailed)
			html_add(out, "<th class=\"num\">95%% interval</th><th class=\"num\">p</th>"
				      "<th class=\"num\">q</th><th>Verdict</th>");
	}
	if (table->with_range)
		html_add(out,
			 "<th class=\"num\">Lowest run</th><th class=\"num\">Highest run</th>");
	if (table->scenarios == 1)
		html_add(out, "<th class=\"num\">Share</th>");
	html_add(out, "</tr></thead>\n");
}

static void add_number_cell(struct strbuf *out, double value, struct words text)
{
	if (isfinite(value))
		html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%s</td>", value, text.text);
	else
		html_add(out, "<td></td>");
}

static void add_change_cells(struct strbuf *out, const struct change *change)
{
	html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%+g<small>%s</small></td>",
		 change->delta, change->delta, change_percent(change, WORDS_MINUS).text);
	if (isfinite(change->ci_low))
		html_add(out, "<td class=\"num quiet\" data-sort=\"%.15g\">%+g to %+g</td>",
			 change->ci_low, change->ci_low, change->ci_high);
	else
		html_add(out, "<td></td>");
	add_number_cell(out, change->p, words_chance(change->p, SIGNIFICANCE));
	add_number_cell(out, change->q, words_chance(change->q, SIGNIFICANCE));
	html_add(out, "<td title=\"");
	widget_advice(out, change);
	html_add(out, "\">");
	widget_outcome(out, change);
	html_add(out, "</td>");
}

static void add_comparison(struct strbuf *out, const struct figure_table *table,
			   const struct change *change)
{
	if (!change || isnan(change->delta)) {
		strbuf_adds(out, table->detailed ? "<td></td><td></td><td></td><td></td><td></td>"
						 : "<td></td>");
	} else if (table->detailed) {
		add_change_cells(out, change);
	} else {
		html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%+g<br>", change->delta,
			 change->delta);
		widget_outcome(out, change);
		html_add(out, "</td>");
	}
}

/* An entity that only a change has, such as all service hosts together, has its means there. */
static double row_mean(const struct figure_table *table, const struct entity_cell *cells,
		       size_t scenario)
{
	if (cells[scenario].stat)
		return cells[scenario].stat->mean;
	for (size_t s = 0; s < table->scenarios; s++) {
		const struct change *change = cells[s].change;

		if (change && s == scenario && change->presence != PRESENCE_GONE &&
		    (change->presence != PRESENCE_REGROUPED || change->now.mean > 0))
			return change->now.mean;
		if (change && (long)scenario == table->topic->type->baseline &&
		    change->presence != PRESENCE_NEW &&
		    (change->presence != PRESENCE_REGROUPED || change->base.mean > 0))
			return change->base.mean;
	}
	return NAN;
}

/* A total that no entity accounts for means that a filter took the scenario's stats out. */
static const char *entity_absence(const struct result *result)
{
	if (!result->measured)
		return answer_absence(result);
	if (result->total && result->total->mean != 0 && !result->stats.n &&
	    result->topic->type->baseline < 0)
		return "left out";
	return "not seen";
}

static void add_cells(struct strbuf *out, const struct figure_table *table,
		      const struct entity_cell *cells, bool is_total)
{
	const struct topic *topic = table->topic;

	for (size_t c = 0; c < table->columns.n; c++) {
		size_t s = table->columns.v[c];
		double mean = row_mean(table, cells, s);

		if (isfinite(mean))
			add_number_cell(out, mean, words_figure(mean));
		else
			html_add(out, "<td class=\"num quiet\" data-sort=\"\">%s</td>",
				 is_total ? answer_absence(&topic->results[s])
					  : entity_absence(&topic->results[s]));
		if (is_compared(table, s))
			add_comparison(out, table, cells[s].change);
	}
	if (table->with_range && cells->stat) {
		add_number_cell(out, cells->stat->min, words_figure(cells->stat->min));
		add_number_cell(out, cells->stat->peak, words_figure(cells->stat->peak));
	}
	if (table->scenarios == 1 && cells->stat) {
		double share = is_total ? NAN : answer_share(topic->results, cells->stat);
		add_number_cell(out, share, words_share(share));
	}
	html_add(out, "</tr>\n");
}

/* In a body of its own, which sorting and filtering leave alone. */
static void add_total_row(struct strbuf *out, const struct figure_table *table)
{
	struct entity_cell *cells = mem_alloc(table->scenarios, sizeof *cells);
	bool any = false;

	for (size_t s = 0; s < table->scenarios; s++) {
		const struct result *result = &table->topic->results[s];

		cells[s] = (struct entity_cell){ result->total, result->total_change };
		any |= result->total || result->total_change;
	}
	if (any) {
		html_add(out, "<tbody class=\"total\"><tr><th scope=\"row\">%s</th>",
			 table->topic->rules->combine == REDUCE_MEAN ? "Mean of all" : "Total");
		add_cells(out, table, cells, true);
		html_add(out, "</tbody>\n");
	}
	free(cells);
}

static bool row_is_combined(const struct figure_table *table, const struct entity_cell *cells)
{
	for (size_t s = 0; s < table->scenarios; s++)
		if (cells[s].change && cells[s].change->combined)
			return true;
	return false;
}

static void add_rows(struct strbuf *out, const struct figure_table *table,
		     const struct entity_cell *cells)
{
	html_add(out, "<tbody>\n");
	for (size_t r = 0; r < table->rows.n; r++) {
		const char *entity = table->rows.v[r].entity;
		const struct entity_cell *row = &cells[r * table->scenarios];

		html_add(out, "<tr><th scope=\"row\">");
		widget_entity(out, table->topic, entity);
		if (!topic_counts(table->topic, entity))
			html_add(out, " <span class=\"tag\">not in the total</span>");
		if (row_is_combined(table, row))
			html_add(out, " <span class=\"tag\">sum of other rows</span>");
		html_add(out, "</th>");
		add_cells(out, table, row, false);
	}
}

static bool has_long_figures(const struct figure_table *table)
{
	bool any = table->rows.n && table->rows.v[0].size >= LONG_FIGURE;

	for (size_t s = 0; s < table->scenarios; s++)
		any |= answer_total(&table->topic->results[s]) >= LONG_FIGURE;
	return any;
}

static void add_parts(struct strbuf *out, struct figure_table *table)
{
	struct entity_cell *cells = table_fill(table);
	size_t most = has_long_figures(table) ? PART_SCENARIOS_IF_LONG : PART_SCENARIOS;

	while (columns_next(&table->columns, table->topic->type, most)) {
		widget_table_begin(out, "sortable filterable", table->topic->title);
		add_head(out, table);
		add_total_row(out, table);
		add_rows(out, table, cells);
		widget_table_end(out);
	}
	free(cells);
}

static bool result_has_range(const struct result *result)
{
	bool any = result->total && result->total->n > 1;

	for (size_t i = 0; i < result->stats.n; i++)
		any |= result->stats.v[i]->n > 1;
	return any;
}

void figure_table_add(struct strbuf *out, const struct topic *topic)
{
	struct figure_table table = { .topic = topic,
				      .scenarios = topic->type->scenarios.n,
				      .detailed = topic->type->scenarios.n <= 2 };

	if (!table.scenarios)
		return;
	table.with_range = table.scenarios == 1 && result_has_range(topic->results);
	size_t all = table_choose_rows(&table);
	bool charted = topic->chart && topic->chart->sidecar;

	html_add(out, "<details class=\"figures\"%s><summary>Figures", charted ? "" : " open");
	if (all > table.rows.n)
		html_add(out,
			 " <span class=\"quiet\">%zu of %zu rows; _records.ndjson has them all"
			 "</span>",
			 table.rows.n, all);
	else if (charted && topic->chart->is_only_source)
		html_add(out, " <span class=\"quiet\">only those that the chart has</span>");
	else if (all)
		html_add(out, " <span class=\"quiet\">%zu %s</span>", all,
			 words_plural(all, "row", "rows"));
	html_add(out, "</summary>\n");
	add_parts(out, &table);
	html_add(out, "</details>\n");
	intmap_release(&table.numbers);
	free(table.rows.v);
}
