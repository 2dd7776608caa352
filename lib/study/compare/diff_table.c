/* A comparison for people: as tables for a terminal, and as Markdown. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/table.h"
#include "base/utf.h"
#include "study/compare/comparison.h"
#include "study/compare/statistics.h"
#include "study/compare/stray.h"

enum { NAME, BASE, NOW, CHANGE, INTERVAL, RUNS, VERDICT, COLUMNS };
enum { NAME_HEAD = 21, NAME_TAIL = 20 };

struct diff_printer {
	const struct config *cfg;
	bool markdown;
	struct strbuf out, cells[COLUMNS];
	struct table table;
};

/* In Markdown, whatever could start markup, a link, a mention or an emoji is escaped. */
static PRINTF_LIKE(2, 3) void add_text(struct diff_printer *p, const char *fmt, ...)
{
	struct strbuf text = { 0 }, line = { 0 };

	STRBUF_ADD_VARARGS(&text, fmt);
	utf_add_printable(&line, strbuf_span(&text));
	for (const char *c = strbuf_str(&line); *c; c++) {
		if (p->markdown && strchr("\\`*_[]<>|#&~$!@:", *c))
			strbuf_addc(&p->out, '\\');
		strbuf_addc(&p->out, *c);
	}
	strbuf_release(&text);
	strbuf_release(&line);
}

static void end_row(struct diff_printer *p, bool bold)
{
	for (int column = 0; column < COLUMNS; column++) {
		const char *text = strbuf_str(&p->cells[column]), *mark = bold && *text ? "**" : "";
		if (p->markdown) {
			strbuf_addf(&p->out, "| %s", mark);
			add_text(p, "%s", text);
			strbuf_addf(&p->out, "%s %s", mark, column + 1 < COLUMNS ? "" : "|\n");
		} else {
			table_add(&p->table,
				  column == NAME || column == VERDICT ? TABLE_LEFT : TABLE_RIGHT,
				  text);
		}
		strbuf_truncate(&p->cells[column], 0);
	}
	table_end_row(&p->table);
}

static void add_side(struct strbuf *cell, const struct side *side)
{
	if (!side->n) {
		strbuf_addc(cell, '-');
		return;
	}
	num_add_readable(cell, side->mean);
	if (side->n > 1 && side->mean != 0)
		strbuf_addf(cell, " \xC2\xB1%2.0f%%", 100 * side->stddev / fabs(side->mean));
}

static void add_verdict(struct strbuf *cell, const struct change *c)
{
	if (c->verdict == VERDICT_NONE) {
		strbuf_adds(cell, c->unlike ? outcome_names[OUTCOME_UNLIKE]
					    : presence_names[c->presence]);
		return;
	}
	strbuf_adds(cell, verdict_names[c->verdict]);
	if (c->outcome <= OUTCOME_WORSE)
		strbuf_addf(cell, " (%s)", outcome_names[c->outcome]);
	if (c->presence != PRESENCE_BOTH)
		strbuf_addf(cell, ", %s", presence_names[c->presence]);
	if (*change_runs_needed(c).text)
		strbuf_addf(cell, ", %s", change_runs_needed(c).text);
	else if (change_has_direction(c) && !change_is_firm(c))
		strbuf_addf(cell, ", may be chance (q=%s)", words_chance(c->q, SIGNIFICANCE).text);
}

static void print_change(struct diff_printer *p, const struct change *c)
{
	if (p->markdown || !c->entity)
		strbuf_adds(&p->cells[NAME], words_or(c->entity, "total"));
	else
		words_add_shortened(&p->cells[NAME], c->entity, NAME_HEAD, NAME_TAIL);
	add_side(&p->cells[BASE], &c->base);
	add_side(&p->cells[NOW], &c->now);
	if (!isnan(c->delta))
		strbuf_adds(&p->cells[CHANGE], change_amount(c, c->delta).text);
	strbuf_adds(&p->cells[INTERVAL], change_interval(c).text);
	strbuf_addf(&p->cells[RUNS], "%zu+%zu", c->base.n, c->now.n);
	add_verdict(&p->cells[VERDICT], c);
	end_row(p, !c->entity);
}

static void print_heading(struct diff_printer *p, const struct change *c)
{
	const char *titles[COLUMNS] = { "",
					config_scenario_label(p->cfg, c->baseline),
					config_scenario_label(p->cfg, c->scenario),
					"change",
					"95% interval",
					"runs",
					"verdict" };

	strbuf_adds(&p->out, p->markdown ? "### " : "");
	add_text(p, "%s/%s", c->trace_type, c->metric);
	if (c->unit)
		add_text(p, " (%s)", c->unit);
	strbuf_adds(&p->out, p->markdown ? "\n\n" : "\n");
	for (int column = 0; column < COLUMNS; column++)
		strbuf_adds(&p->cells[column], titles[column]);
	end_row(p, false);
	if (p->markdown)
		strbuf_adds(&p->out, "|:--|--:|--:|--:|--:|--:|:--|\n");
}

/* The total, then the largest changes. A regrouped host's is no real change, so it comes last. */
static double prominence(const struct change *c)
{
	return !c->entity ? INFINITY : c->outcome >= OUTCOME_REGROUPED ? -1 : fabs(c->delta);
}

static int compare_prominence(const void *left, const void *right)
{
	const struct change *a = *(const struct change *const *)left,
			    *b = *(const struct change *const *)right;

	if (prominence(a) != prominence(b))
		return prominence(a) > prominence(b) ? -1 : 1;
	return (a > b) - (a < b);
}

static void print_remark(struct diff_printer *p, const char *heading, const char *text)
{
	strbuf_addf(&p->out, "%s%s: ", p->markdown ? "\n" : "  ", heading);
	add_text(p, "%s", text);
	strbuf_addc(&p->out, '\n');
}

static void print_remarks(struct diff_printer *p, const struct change *first)
{
	struct strbuf strays = { 0 };

	if (first->unlike)
		print_remark(p, "No verdict", first->obstacle);
	else if (first->verdict == VERDICT_INCONCLUSIVE && first->obstacle)
		print_remark(p, "Inconclusive", first->obstacle);
	if (!first->entity)
		strays_describe(&strays, first);
	if (strays.len)
		print_remark(p, "In the total", strays.p);
	strbuf_release(&strays);
}

static void print_table(struct diff_printer *p, const struct change *changes, size_t n, size_t top)
{
	const struct change **sorted = mem_alloc(n, sizeof *sorted);
	size_t shown = top ? top + !changes->entity : n;
	const char *remark = p->markdown ? "\n" : "  ";

	for (size_t i = 0; i < n; i++)
		sorted[i] = &changes[i];
	mem_sort(sorted, n, sizeof *sorted, compare_prominence);
	print_heading(p, changes);
	for (size_t i = 0; i < n && i < shown; i++)
		print_change(p, sorted[i]);
	table_render(&p->table, "  ", &p->out);
	if (shown < n)
		strbuf_addf(&p->out, "%s%zu smaller changes are not shown; --top 0 shows all\n",
			    remark, n - shown);
	print_remarks(p, sorted[0]);
	strbuf_addc(&p->out, '\n');
	free(sorted);
}

static void print_gates(struct diff_printer *p, const struct comparison *all)
{
	static const char *const states[] = { "FAILED", "ERROR", "passed" };

	for (size_t i = 0; i < all->gates.n; i++) {
		const struct gate *gate = &all->gates.v[i];

		strbuf_addf(&p->out,
			    p->markdown ? "- **Gate %s:** " : "Gate %s: ", states[gate->state]);
		add_text(p, "%s", gate->spec);
		if (gate->scenario)
			add_text(p, " in %s/%s", gate->trace_type, gate->scenario);
		add_text(p, ": %s", gate->reason);
		strbuf_adds(&p->out, p->markdown && i + 1 == all->gates.n ? "\n\n" : "\n");
	}
}

void comparison_print_tables(const struct comparison *all, struct stage *st, size_t top,
			     bool markdown)
{
	struct diff_printer p = { stage_config(st), .markdown = markdown };
	const struct change *changes = all->changes.v;

	/* A page is read from the top, and a terminal from the bottom. */
	if (markdown)
		print_gates(&p, all);
	for (size_t start = 0, end; start < all->changes.n; start = end) {
		for (end = start + 1; end < all->changes.n &&
				      changes[end].metric == changes[start].metric &&
				      changes[end].scenario == changes[start].scenario &&
				      changes[end].trace_type == changes[start].trace_type;)
			end++;
		print_table(&p, changes + start, end - start, top);
	}
	if (!all->changes.n)
		strbuf_adds(&p.out, "Nothing to compare: no metric has stats in two scenarios.\n");
	if (!markdown)
		print_gates(&p, all);
	stage_print(st, strbuf_span(&p.out));
	strbuf_release(&p.out);
	for (int column = 0; column < COLUMNS; column++)
		strbuf_release(&p.cells[column]);
}
