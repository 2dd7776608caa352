/* The table of one metric: a row for each entity, and columns for each scenario. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/statistics.h"
#include "view/report/widgets.h"

/* Rows times scenarios. It keeps a page with thousands of files small enough to send. */
#define FIGURES_MAX_CELLS 2000
#define FIGURES_LEAST_ROWS 25

struct cell {
	const struct series *stat;
	const struct change *change;
};

struct row {
	const char *entity; /* NULL for the total */
	double size;	    /* its largest mean */
	bool is_firm;	    /* in some scenario */
	size_t number;
};

struct figures {
	const struct findings *findings;
	const struct topic *topic;
	size_t scenarios;
	bool detailed;	 /* two scenarios leave room for intervals */
	bool with_range; /* one scenario, of several runs */
	struct map names;
	struct strbuf folded;
	VEC(struct row) rows;
};

static size_t figures_number(struct figures *figures, const char *entity)
{
	strbuf_truncate(&figures->folded, 0);
	strbuf_add_folded(&figures->folded, span_of(entity));
	return map_add(&figures->names, strbuf_span(&figures->folded));
}

static void figures_note(struct figures *figures, const char *entity, double mean, bool firm)
{
	size_t number = figures_number(figures, entity);

	if (number == figures->rows.n)
		*VEC_PUSH(figures->rows) = (struct row){ entity, -INFINITY, false, number };
	struct row *row = &figures->rows.v[number];

	row->size = fmax(row->size, mean);
	row->is_firm |= firm;
}

static int row_compare(const void *left, const void *right)
{
	const struct row *a = left;
	const struct row *b = right;

	if (a->size != b->size)
		return a->size > b->size ? -1 : 1;
	return str_compare_natural(a->entity, b->entity);
}

static int row_compare_firm_first(const void *left, const void *right)
{
	int order = ((const struct row *)right)->is_firm - ((const struct row *)left)->is_firm;

	return order ? order : row_compare(left, right);
}

/* Gives how many there are. Those that certainly changed are kept first, then the largest. */
static size_t figures_choose_rows(struct figures *figures)
{
	size_t limit = FIGURES_MAX_CELLS / figures->scenarios;

	for (size_t s = 0; s < figures->scenarios; s++) {
		const struct result *result = &figures->topic->results[s];

		for (size_t i = 0; i < result->stats.n; i++)
			figures_note(figures, result->stats.v[i]->entity, result->stats.v[i]->mean,
				     false);
		for (size_t i = 0; i < result->changes.n; i++) {
			const struct change *change = result->changes.v[i];

			figures_note(figures, change->entity,
				     fmax(change->now.mean, change->base.mean),
				     change_is_firm(change));
		}
	}
	size_t all = figures->rows.n;

	limit = limit < FIGURES_LEAST_ROWS ? FIGURES_LEAST_ROWS : limit;
	VEC_SORT(figures->rows, row_compare_firm_first);
	figures->rows.n = all < limit ? all : limit;
	VEC_SORT(figures->rows, row_compare);
	return all;
}

/* The cells of the chosen rows, row by row. The caller frees them. */
static struct cell *figures_fill(struct figures *figures, size_t all)
{
	struct cell *cells = mem_alloc((figures->rows.n + 1) * figures->scenarios, sizeof *cells);
	size_t *places = mem_alloc(all + 1, sizeof *places);

	for (size_t number = 0; number < all; number++)
		places[number] = figures->rows.n; /* a spare row takes those left out */
	for (size_t r = 0; r < figures->rows.n; r++)
		places[figures->rows.v[r].number] = r;
	for (size_t s = 0; s < figures->scenarios; s++) {
		const struct result *result = &figures->topic->results[s];

		for (size_t i = 0; i < result->stats.n; i++) {
			size_t r = places[figures_number(figures, result->stats.v[i]->entity)];

			cells[r * figures->scenarios + s].stat = result->stats.v[i];
		}
		for (size_t i = 0; i < result->changes.n; i++) {
			size_t r = places[figures_number(figures, result->changes.v[i]->entity)];

			cells[r * figures->scenarios + s].change = result->changes.v[i];
		}
	}
	free(places);
	return cells;
}

static bool figures_compare(const struct figures *figures, size_t scenario)
{
	long baseline = figures->topic->section->baseline;

	return baseline >= 0 && (long)scenario != baseline;
}

static void add_head(struct strbuf *out, const struct figures *figures)
{
	const struct topic *topic = figures->topic;

	html_add(out, "<thead><tr><th>Name</th>");
	for (size_t s = 0; s < figures->scenarios; s++) {
		const char *label =
			findings_label(figures->findings, topic->section->scenarios.v[s]);

		html_add(out,
			 "<th class=\"num\" title=\"%s\"><bdi class=\"scenario\">%s</bdi>"
			 "<small>mean%s%s</small></th>",
			 label, label, *topic->unit ? "," : "",
			 str_equal(topic->unit, "%") ? " %" : topic->unit);
		if (figures_compare(figures, s))
			html_add(out, "<th class=\"num\">Change</th>");
		if (figures_compare(figures, s) && figures->detailed)
			html_add(out, "<th class=\"num\">95%% interval</th><th class=\"num\">p</th>"
				      "<th class=\"num\">q</th><th>Verdict</th>");
	}
	if (figures->with_range)
		html_add(out,
			 "<th class=\"num\">Lowest run</th><th class=\"num\">Highest run</th>");
	if (figures->scenarios == 1)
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
	piece_advice(out, change);
	html_add(out, "\">");
	piece_outcome(out, change);
	html_add(out, "</td>");
}

static void add_comparison(struct strbuf *out, const struct figures *figures,
			   const struct change *change)
{
	if (!change || isnan(change->delta)) {
		strbuf_adds(out, figures->detailed ? "<td></td><td></td><td></td><td></td><td></td>"
						   : "<td></td>");
	} else if (figures->detailed) {
		add_change_cells(out, change);
	} else {
		html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%+g<br>", change->delta,
			 change->delta);
		piece_outcome(out, change);
		html_add(out, "</td>");
	}
}

/* An entity that only a change has, such as all service hosts together, has its means there. */
static double row_mean(const struct figures *figures, const struct cell *cells, size_t scenario)
{
	if (cells[scenario].stat)
		return cells[scenario].stat->mean;
	for (size_t s = 0; s < figures->scenarios; s++) {
		const struct change *change = cells[s].change;

		if (change && s == scenario && change->presence != PRESENCE_GONE &&
		    (change->presence != PRESENCE_REGROUPED || change->now.mean > 0))
			return change->now.mean;
		if (change && (long)scenario == figures->topic->section->baseline &&
		    change->presence != PRESENCE_NEW &&
		    (change->presence != PRESENCE_REGROUPED || change->base.mean > 0))
			return change->base.mean;
	}
	return NAN;
}

/* A total that no entity accounts for means that a filter took the scenario's stats out. */
static const char *entity_absence(const struct topic *topic, size_t scenario)
{
	const struct result *result = &topic->results[scenario];

	if (!result->measured)
		return piece_absence(topic, scenario);
	if (result->total && result->total->mean != 0 && !result->stats.n &&
	    topic->section->baseline < 0)
		return "left out";
	return "not seen";
}

static void add_cells(struct strbuf *out, const struct figures *figures, const struct cell *cells,
		      bool is_total)
{
	const struct topic *topic = figures->topic;

	for (size_t s = 0; s < figures->scenarios; s++) {
		double mean = row_mean(figures, cells, s);

		if (isfinite(mean))
			add_number_cell(out, mean, words_figure(mean));
		else
			html_add(out, "<td class=\"num quiet\" data-sort=\"\">%s</td>",
				 is_total ? piece_absence(topic, s) : entity_absence(topic, s));
		if (figures_compare(figures, s))
			add_comparison(out, figures, cells[s].change);
	}
	if (figures->with_range && cells->stat) {
		add_number_cell(out, cells->stat->min, words_figure(cells->stat->min));
		add_number_cell(out, cells->stat->peak, words_figure(cells->stat->peak));
	}
	if (figures->scenarios == 1 && cells->stat) {
		double share = is_total ? NAN : answer_share(topic, topic->results, cells->stat);
		add_number_cell(out, share, words_share(share));
	}
	html_add(out, "</tr>\n");
}

/* In a body of its own, which sorting and filtering leave alone. */
static void add_total_row(struct strbuf *out, const struct figures *figures)
{
	struct cell *cells = mem_alloc(figures->scenarios, sizeof *cells);
	bool any = false;

	for (size_t s = 0; s < figures->scenarios; s++) {
		const struct result *result = &figures->topic->results[s];

		cells[s] = (struct cell){ result->total, result->total_change };
		any |= result->total || result->total_change;
	}
	if (any) {
		html_add(out, "<tbody class=\"total\"><tr><th scope=\"row\">%s</th>",
			 figures->topic->rules->combine == REDUCE_MEAN ? "Mean of all" : "Total");
		add_cells(out, figures, cells, true);
		html_add(out, "</tbody>\n");
	}
	free(cells);
}

static bool row_is_combined(const struct figures *figures, const struct cell *cells)
{
	for (size_t s = 0; s < figures->scenarios; s++)
		if (cells[s].change && cells[s].change->combined)
			return true;
	return false;
}

static void add_rows(struct strbuf *out, struct figures *figures, size_t all)
{
	struct cell *cells = figures_fill(figures, all);

	html_add(out, "<tbody>\n");
	for (size_t r = 0; r < figures->rows.n; r++) {
		const char *entity = figures->rows.v[r].entity;
		const struct cell *row = &cells[r * figures->scenarios];

		html_add(out, "<tr><th scope=\"row\">");
		piece_entity(out, figures->findings, figures->topic, entity);
		if (!topic_counts(figures->topic, entity))
			html_add(out, " <span class=\"tag\">not in the total</span>");
		if (row_is_combined(figures, row))
			html_add(out, " <span class=\"tag\">sum of other rows</span>");
		html_add(out, "</th>");
		add_cells(out, figures, row, false);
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

void piece_figures(struct strbuf *out, const struct findings *findings, const struct topic *topic)
{
	struct figures figures = { .findings = findings,
				   .topic = topic,
				   .scenarios = topic->section->scenarios.n,
				   .detailed = topic->section->scenarios.n <= 2 };

	if (!figures.scenarios)
		return;
	figures.with_range = figures.scenarios == 1 && result_has_range(topic->results);
	size_t all = figures_choose_rows(&figures);
	bool charted = topic->chart && topic->chart->sidecar;

	html_add(out, "<details class=\"figures\"%s><summary>Figures", charted ? "" : " open");
	if (all > figures.rows.n)
		html_add(out,
			 " <span class=\"quiet\">%zu of %zu rows; _records.ndjson has them all"
			 "</span>",
			 figures.rows.n, all);
	else if (charted && topic->chart->is_only_source)
		html_add(out, " <span class=\"quiet\">only those that the chart has</span>");
	else if (all)
		html_add(out, " <span class=\"quiet\">%zu %s</span>", all,
			 words_plural(all, "row", "rows"));
	html_add(out, "</summary>\n");
	piece_table_begin(out, "sortable filterable", topic->title);
	add_head(out, &figures);
	add_total_row(out, &figures);
	add_rows(out, &figures, all);
	piece_table_end(out);
	html_add(out, "</details>\n");
	map_release(&figures.names);
	strbuf_release(&figures.folded);
	free(figures.rows.v);
}
