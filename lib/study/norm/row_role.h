/* Tells a table's rows of data from whatever else stands below its header. */
#ifndef STUDY_NORM_ROW_ROLE_H
#define STUDY_NORM_ROW_ROLE_H

#include "study/norm/sheet.h"

enum row_role {
	ROW_DATA,
	ROW_SHORT,  /* data that lacks its last cells, as some spreadsheets write it */
	ROW_NOTE,   /* one cell of text, a comment, or a total with too few cells */
	ROW_FILLER, /* blank, or the header once more */
	ROW_BROKEN, /* the error says why, but names neither the file nor the line */
};

enum row_role row_role_of_unusual(const struct sheet *sheet, const struct row *row,
				  struct err *err);

/* A row of blank cells may pass for data, and so may a header that is not spelt as the first. Ask
 * row_role_of_unusual() about a row whose cells make no sense. */
static inline enum row_role row_role_of(const struct sheet *sheet, const struct row *row,
					struct err *err)
{
	struct span last = row_cell(row, sheet->last_named);

	if (row->count == sheet->columns.n &&
	    (last.p[0] != sheet->last_header.p[0] || last.len != sheet->last_header.len ||
	     memcmp(last.p, sheet->last_header.p, last.len) != 0))
		return ROW_DATA;
	return row_role_of_unusual(sheet, row, err);
}

/* As rows_next(), for ROW_DATA and ROW_SHORT only. Errors name the line. */
int rows_next_data(const struct sheet *sheet, struct rows *rows, struct row *row, struct err *err);

/* Fails if the row ends the file in a number with fewer decimals than all those above it. */
int row_check_cut_off(const struct sheet *sheet, const struct row *row, struct err *err);

#endif
