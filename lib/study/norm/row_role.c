#include "study/norm/row_role.h"

#include "study/norm/name_column.h"

#define CUT_OFF "the file is cut off in its last row; export or copy it again"

enum { DECIMALS_SAMPLE = 200, MIN_FIXED_DECIMALS = 3, MIN_FIXED_ROWS = 2 };

enum likeness { LIKE_DATA, LIKE_THE_HEADER, LIKE_ANOTHER_HEADER };

static enum likeness compare_with_header(const struct sheet *sheet, const struct row *row)
{
	struct arena arena = { 0 };
	size_t equal = 0;
	bool names_column = false;
	bool has_number = false;

	for (size_t i = 0; i < row->count && i < sheet->columns.n; i++) {
		const struct column *ours = &sheet->columns.v[i];
		struct span cell = row_cell(row, i);
		if (cell.len && !span_is(cell, ours->header) &&
		    number_is_any(column_strip_unit(ours, cell))) {
			has_number = true;
			break;
		}
		struct column theirs = column_parse(cell, &arena);
		bool same_name = !strcmp(ours->name, theirs.name);
		equal += same_name && ours->unit == theirs.unit;
		names_column |=
			cell.len && (same_name || (theirs.unit && cell.p[cell.len - 1] == ')'));
	}
	arena_release(&arena);
	if (equal == sheet->columns.n)
		return LIKE_THE_HEADER;
	return names_column && !has_number ? LIKE_ANOTHER_HEADER : LIKE_DATA;
}

static bool is_digit_at(struct span cell, size_t index)
{
	return index < cell.len && char_is_digit(cell.p[index]);
}

/* A spare delimiter at the end is harmless, unless a comma in a number may have caused it. */
static bool surplus_is_harmless(const struct sheet *sheet, const struct row *row)
{
	for (size_t i = sheet->columns.n; i < row->count; i++)
		if (row_cell(row, i).len)
			return false;
	if (sheet->dialect.delimiter != ',')
		return true;
	if (!row_cell(row, sheet->columns.n - 1).len)
		return false;
	for (size_t i = 1; i < row->count; i++) {
		struct span before = row_cell(row, i - 1);
		if (is_digit_at(before, before.len - 1) && is_digit_at(row_cell(row, i), 0))
			return false;
	}
	return true;
}

static enum row_role role_of_long(const struct sheet *sheet, const struct row *row, struct err *err)
{
	if (surplus_is_harmless(sheet, row))
		return ROW_DATA;
	err_format(
		err, "the row has %zu cells and the header %zu; %s", row->count, sheet->columns.n,
		sheet->dialect.pasted
			? "text copied from WPA has no quotes, so hide columns that hold commas, or export the table"
			: "a number or a text that holds the delimiter needs quotes");
	return ROW_BROKEN;
}

static enum row_role role_of_short(const struct row *row, struct err *err)
{
	struct span first = row_cell(row, 0);

	if (first.len && (first.p[0] == '#' || first.p[0] == '`' || first.p[0] == '\x1A'))
		return ROW_NOTE;
	if (name_is_total(first))
		return ROW_NOTE;
	if (!row->unfinished)
		return row->count == 1 ? ROW_NOTE : ROW_SHORT;
	err_format(err, CUT_OFF);
	return ROW_BROKEN;
}

enum row_role row_role_of_unusual(const struct sheet *sheet, const struct row *row, struct err *err)
{
	if (row_is_blank(row))
		return ROW_FILLER;

	enum likeness likeness = compare_with_header(sheet, row);
	if (likeness == LIKE_THE_HEADER)
		return ROW_FILLER;
	if (likeness == LIKE_ANOTHER_HEADER && row->count > 1) {
		err_format(
			err,
			"a table with other columns or units begins here; give it a file of its own");
		return ROW_BROKEN;
	}
	if (row->count > sheet->columns.n)
		return role_of_long(sheet, row, err);
	return row->count > sheet->last_named ? ROW_DATA : role_of_short(row, err);
}

int rows_next_data(const struct sheet *sheet, struct rows *rows, struct row *row, struct err *err)
{
	int status;

	while ((status = rows_next(rows, row, err)) > 0) {
		enum row_role role = row_role_of(sheet, row, err);
		if (role == ROW_DATA || role == ROW_SHORT)
			return 1;
		if (role == ROW_BROKEN)
			break;
	}
	return status ? sheet_fail_at(sheet, row->offset, err) : 0;
}

/* Of the row's last cell; -1 unless that is a number. */
static int last_decimals(const struct sheet *sheet, const struct row *row)
{
	struct span cell = row_cell(row, sheet->columns.n - 1);
	struct number number;

	return number_read(cell, sheet->mark, &number) == NUMBER_OK ? number.decimals : -1;
}

int row_check_cut_off(const struct sheet *sheet, const struct row *row, struct err *err)
{
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, sheet->body);
	struct row above;
	int fixed = -1;
	int agree = 0;
	bool has_blanks = false;

	while (agree < DECIMALS_SAMPLE && rows_next_data(sheet, rows, &above, err) > 0 &&
	       !above.unfinished) {
		int decimals = last_decimals(sheet, &above);
		has_blanks |= decimals < 0;
		if (decimals < 0)
			continue;
		if (agree++ && decimals != fixed) {
			agree = 0;
			break;
		}
		fixed = decimals;
	}
	rows_close(rows);

	int decimals = last_decimals(sheet, row);
	bool is_shortened = decimals >= 0 ? decimals < fixed
					  : !has_blanks && !row_cell(row, row->count - 1).len;
	if (agree >= MIN_FIXED_ROWS && fixed >= MIN_FIXED_DECIMALS && is_shortened &&
	    !row_is_blank(row))
		return err_set(err, CUT_OFF);
	return 0;
}
