#include "base/table.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/utf.h"

enum { COLUMN_GAP = 2 };

void table_add(struct table *table, enum table_align align, const char *text)
{
	struct strbuf safe = { 0 };

	utf_add_printable(&safe, span_of(text ? text : ""));
	const char *copy = arena_strdup(&table->arena, strbuf_str(&safe));
	*VEC_PUSH(table->cells) = (struct table_cell){ copy, align, false };
	strbuf_release(&safe);
}

void table_add_number(struct table *table, double value)
{
	struct strbuf text = { 0 };

	if (isnan(value))
		strbuf_addc(&text, '-');
	else
		num_add_readable(&text, value);
	table_add(table, TABLE_RIGHT, text.p);
	strbuf_release(&text);
}

void table_end_row(struct table *table)
{
	if (table->cells.n)
		table->cells.v[table->cells.n - 1].ends_row = true;
}

void table_render(struct table *table, const char *indent, struct strbuf *out)
{
	size_t *widths = mem_alloc(table->cells.n, sizeof *widths);

	table_end_row(table);
	for (size_t i = 0, column = 0; i < table->cells.n; i++) {
		size_t width = utf_width(span_of(table->cells.v[i].text));
		if (width > widths[column])
			widths[column] = width;
		column = table->cells.v[i].ends_row ? 0 : column + 1;
	}
	/* Spaces are owed until more text follows, so that no line ends in them. */
	for (size_t i = 0, column = 0, owed = 0; i < table->cells.n; i++) {
		const struct table_cell *cell = &table->cells.v[i];
		size_t padding = widths[column] - utf_width(span_of(cell->text));

		if (!column)
			strbuf_adds(out, indent);
		owed += cell->align == TABLE_RIGHT ? padding : 0;
		if (*cell->text) {
			strbuf_addf(out, "%*s%s", (int)owed, "", cell->text);
			owed = 0;
		}
		owed += COLUMN_GAP + (cell->align == TABLE_LEFT ? padding : 0);
		column++;
		if (cell->ends_row) {
			strbuf_addc(out, '\n');
			column = owed = 0;
		}
	}
	free(widths);
	free(table->cells.v);
	arena_release(&table->arena);
	*table = (struct table){ 0 };
}
