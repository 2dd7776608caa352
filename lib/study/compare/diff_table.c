/* A comparison for people: as tables for a terminal, and as Markdown. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/table.h"
#include "base/utf.h"
#include "study/compare/change.h"
#include "study/compare/statistics.h"

enum column { NAME, BASE, NOW, CHANGE, INTERVAL, RUNS, VERDICT, COLUMNS };
enum { MAX_NAME_WIDTH = 44 };

struct printer {
	const struct config *cfg;
	bool markdown;
	struct strbuf out, cells[COLUMNS];
	struct table table;
};

/* In Markdown, whatever could start markup, a link, a mention or an emoji is escaped. */
static void add_text(struct printer *p, const char *text)
{
	struct strbuf line = { 0 };

	utf_add_printable(&line, span_of(text));
	for (const char *c = strbuf_str(&line); *c; c++) {
		if (p->markdown && strchr("\\`*_[]<>|#&~$!@:", *c))
			strbuf_addc(&p->out, '\\');
		strbuf_addc(&p->out, *c);
	}
	strbuf_release(&line);
}

/* Cuts the middle, since paths differ at their ends. */
static void shorten(struct strbuf *name)
{
	size_t width = utf_width(strbuf_span(name)), at = 0;
	struct strbuf cut = { 0 };

	if (width <= MAX_NAME_WIDTH)
		return;
	for (struct span rest = strbuf_span(name); rest.len;) {
		uint32_t code = utf_next(&rest);
		bool was_in_head = at < MAX_NAME_WIDTH / 2;
		at += utf_char_width(code);
		if (at < MAX_NAME_WIDTH / 2 || width - at < MAX_NAME_WIDTH / 2 - 2)
			utf_add(&cut, code);
		else if (was_in_head)
			strbuf_adds(&cut, "...");
	}
	strbuf_release(name);
	*name = cut;
}

static void end_row(struct printer *p, bool bold)
{
	for (int column = 0; column < COLUMNS; column++) {
		const char *text = strbuf_str(&p->cells[column]), *mark = bold && *text ? "**" : "";
		if (p->markdown) {
			strbuf_addf(&p->out, "| %s", mark);
			add_text(p, text);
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
		strbuf_adds(cell, c->presence);
		return;
	}
	strbuf_adds(cell, verdict_name(c->verdict));
	if (change_is_worse(c) || change_is_better(c))
		strbuf_adds(cell, change_is_worse(c) ? " (worse)" : " (better)");
	if (strcmp(c->presence, "both") != 0)
		strbuf_addf(cell, ", %s", c->presence);
	if (c->runs_needed)
		strbuf_addf(cell, ", needs about %zu runs", c->runs_needed);
	else if (c->verdict == VERDICT_INCONCLUSIVE && !c->obstacle)
		strbuf_adds(cell, ", needs over 1,000 runs");
	else if ((c->verdict == VERDICT_HIGHER || c->verdict == VERDICT_LOWER) &&
		 c->q > SIGNIFICANCE)
		strbuf_addf(cell, ", may be chance (q=%.2f)", c->q);
}

static void print_change(struct printer *p, const struct change *c)
{
	strbuf_adds(&p->cells[NAME], c->entity ? c->entity : "total");
	if (!p->markdown)
		shorten(&p->cells[NAME]);
	add_side(&p->cells[BASE], &c->base);
	add_side(&p->cells[NOW], &c->now);
	if (!isnan(c->delta))
		change_add_amount(&p->cells[CHANGE], c, c->delta);
	change_add_interval(&p->cells[INTERVAL], c);
	strbuf_addf(&p->cells[RUNS], "%zu+%zu", c->base.n, c->now.n);
	add_verdict(&p->cells[VERDICT], c);
	end_row(p, !c->entity);
}

static void print_heading(struct printer *p, const struct change *c)
{
	const char *titles[COLUMNS] = { "",
					config_scenario_label(p->cfg, c->baseline),
					config_scenario_label(p->cfg, c->scenario),
					"change",
					"95% interval",
					"runs",
					"verdict" };
	char *heading = str_format("%s/%s%s%s%s", c->trace_type, c->metric, c->unit ? " (" : "",
				   c->unit ? c->unit : "", c->unit ? ")" : "");

	strbuf_adds(&p->out, p->markdown ? "### " : "");
	add_text(p, heading);
	strbuf_adds(&p->out, p->markdown ? "\n\n" : "\n");
	for (int column = 0; column < COLUMNS; column++)
		strbuf_adds(&p->cells[column], titles[column]);
	end_row(p, false);
	if (p->markdown)
		strbuf_adds(&p->out, "|:--|--:|--:|--:|--:|--:|:--|\n");
	free(heading);
}

/* The total, then the largest changes. A regrouped host's is no real change, so it comes last. */
static double prominence(const struct change *c)
{
	return !c->entity ? INFINITY : c->verdict == VERDICT_NONE ? -1 : fabs(c->delta);
}

static int compare_prominence(const void *left, const void *right)
{
	const struct change *a = *(const struct change *const *)left,
			    *b = *(const struct change *const *)right;

	if (prominence(a) != prominence(b))
		return prominence(a) > prominence(b) ? -1 : 1;
	return (a > b) - (a < b);
}

static void print_remark(struct printer *p, const char *label, const char *text)
{
	strbuf_addf(&p->out, "%s%s", p->markdown ? "\n" : "  ", label);
	add_text(p, text);
	strbuf_addc(&p->out, '\n');
}

static void print_table(struct printer *p, const struct change *changes, size_t n, size_t top)
{
	const struct change **sorted = mem_alloc(n, sizeof *sorted);
	size_t shown = top ? top + !changes->entity : n;

	for (size_t i = 0; i < n; i++)
		sorted[i] = &changes[i];
	mem_sort(sorted, n, sizeof *sorted, compare_prominence);
	print_heading(p, changes);
	for (size_t i = 0; i < n && i < shown; i++)
		print_change(p, sorted[i]);
	table_render(&p->table, "  ", &p->out);
	if (shown < n) {
		char *more = str_format("%zu smaller changes are not shown; --top 0 shows all",
					n - shown);
		print_remark(p, "", more);
		free(more);
	}
	if (sorted[0]->verdict == VERDICT_INCONCLUSIVE && sorted[0]->obstacle)
		print_remark(p, "Inconclusive: ", sorted[0]->obstacle);
	strbuf_addc(&p->out, '\n');
	free(sorted);
}

static void print_gates(struct printer *p, const struct comparison *all)
{
	for (size_t i = 0; i < all->gates.n; i++) {
		const struct gate *gate = &all->gates.v[i];
		const char *outcome = gate->passed ? "passed" : gate->judged ? "FAILED" : "ERROR";
		char *text = gate->scenario
				     ? str_format("%s in %s/%s: %s", gate->spec, gate->trace_type,
						  gate->scenario, gate->reason)
				     : str_format("%s: %s", gate->spec, gate->reason);

		strbuf_addf(&p->out, p->markdown ? "- **Gate %s:** " : "Gate %s: ", outcome);
		add_text(p, text);
		strbuf_adds(&p->out, p->markdown && i + 1 == all->gates.n ? "\n\n" : "\n");
		free(text);
	}
}

void comparison_print_tables(const struct comparison *all, struct stage *st,
			     const struct diff_options *options, bool markdown)
{
	struct printer p = { stage_config(st), .markdown = markdown };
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
		print_table(&p, changes + start, end - start, (size_t)options->top);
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
