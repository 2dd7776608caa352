#include "study/norm/decimal_mark.h"

#include <stdlib.h>

#include "base/num.h"
#include "study/norm/row_role.h"

enum { POINT = 1, COMMA = 2 }; /* sets of marks */

struct mark_evidence {
	unsigned certain;		  /* decimal marks that some cell demands */
	unsigned ambiguous;		  /* marks in cells like 5,909 */
	bool has_unmarked, has_ungrouped; /* cells like 590, and like 5909 */
	bool has_text;
};

static char only_mark(unsigned marks)
{
	return marks == POINT ? '.' : marks == COMMA ? ',' : '\0';
}

static bool is_ungrouped(struct span cell)
{
	int64_t value;

	return num_parse_int(cell, &value) && value >= 1000;
}

static void evidence_add(struct mark_evidence *evidence, struct span cell)
{
	unsigned marks = (memchr(cell.p, '.', cell.len) ? POINT : 0u) |
			 (memchr(cell.p, ',', cell.len) ? COMMA : 0u);
	unsigned readings = (number_reads_as(cell, '.') ? POINT : 0u) |
			    (number_reads_as(cell, ',') ? COMMA : 0u);

	evidence->has_ungrouped |= !marks && is_ungrouped(cell);
	if (!readings)
		evidence->has_text = true;
	else if (!marks)
		evidence->has_unmarked = true;
	else if (readings == (POINT | COMMA))
		evidence->ambiguous |= marks;
	else
		evidence->certain |= readings;
}

/* The decimal mark that a column's unit and its other cells suggest for cells like 5,909. */
static unsigned column_hint(const struct sheet *sheet, const struct column *column,
			    const struct mark_evidence *evidence)
{
	const struct unit *unit = column->unit;
	unsigned as_decimal = evidence->ambiguous;
	unsigned as_grouping = evidence->ambiguous ^ (POINT | COMMA);
	char seen = only_mark(evidence->ambiguous);

	if (!seen || (evidence->has_text && !unit))
		return 0;
	if (column->whole)
		return as_grouping;
	if (evidence->has_ungrouped)
		return as_decimal;
	if (!unit)
		return 0;
	/* These are written as whole numbers, or else always with decimals. */
	if (unit == unit_named("mj") || unit == unit_named("kb") || unit == unit_named("mhz"))
		return evidence->has_unmarked ? as_grouping : 0;
	/* WPA writes every µs with three decimals, and percentages do not run into thousands. */
	if ((unit == unit_named("us") && !evidence->has_unmarked) || unit == unit_named("%"))
		return as_decimal;
	/* WPA would have written decimals after a grouped time, so a spreadsheet saved this one,
	 * and its delimiter follows its decimal mark. */
	bool usual_pair = sheet->dialect.delimiter == (seen == '.' ? ',' : ';');
	bool has_decimals = unit->kind == UNIT_TIME || !evidence->has_unmarked;
	return usual_pair && has_decimals ? as_decimal : 0;
}

static char infer_mark(const struct sheet *sheet, const struct mark_evidence *evidence)
{
	unsigned marks = 0;

	for (size_t i = 0; i < sheet->columns.n; i++) {
		marks |= column_hint(sheet, &sheet->columns.v[i], &evidence[i]);
		if (!evidence[i].has_text && !strstr(sheet->columns.v[i].name, "version"))
			marks |= evidence[i].certain;
	}
	return only_mark(marks);
}

/* Gives the decimal mark as soon as a figure shows it. */
static char weigh_row(const struct sheet *sheet, const struct row *row, const bool *measured,
		      struct mark_evidence *evidence)
{
	for (size_t i = 0; i < sheet->columns.n; i++) {
		const struct column *column = &sheet->columns.v[i];
		struct span cell = row_cell(row, i);
		bool is_figure = column->unit || (measured && measured[i]);
		if (!cell.len || (!is_figure && evidence[i].has_text))
			continue;
		evidence_add(&evidence[i], column_strip_unit(column, cell));
		if (is_figure && evidence[i].certain)
			return only_mark(evidence[i].certain);
	}
	return '\0';
}

int decimal_mark_decide(struct sheet *sheet, const bool *measured, char given, struct err *err)
{
	struct mark_evidence *evidence = mem_alloc(sheet->columns.n, sizeof(*evidence));
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, sheet->body);
	struct row row;
	int status = 0;

	while (!sheet->mark && (status = rows_next_data(sheet, rows, &row, err)) > 0)
		sheet->mark = weigh_row(sheet, &row, measured, evidence);
	if (!sheet->mark)
		sheet->mark = given;
	if (!sheet->mark)
		sheet->mark = infer_mark(sheet, evidence);
	rows_close(rows);
	free(evidence);
	return status < 0 ? -1 : 0;
}
