/* A table in a file: its delimiter, its header and where its rows begin. Errors name the line, but
 * not the file. */
#ifndef STUDY_NORM_SHEET_H
#define STUDY_NORM_SHEET_H

#include "base/map.h"
#include "study/norm/column.h"
#include "study/norm/rows.h"
#include "study/norm/table_text.h"

enum { SHEET_MAX_TITLE_ROWS = 100 };

/* All zero is empty. */
struct sheet {
	struct table_text text;
	struct dialect dialect;
	VEC(struct column) columns;
	int64_t body; /* the offset after the header */
	bool has_rows;
	bool is_flat;	   /* known to have no subtotals */
	char mark;	   /* the decimal mark, or 0 while it is unknown */
	size_t last_named; /* the last column that has a header, and that header's bytes */
	struct span last_header;
	struct arena arena;
};

/* Finds the header in the text, which is open. known holds column names that mark a row as one. */
int sheet_find_header(struct sheet *sheet, const struct map *known, struct err *err);
void sheet_release(struct sheet *sheet);

size_t sheet_column(const struct sheet *sheet, const char *name); /* folded; or COLUMN_NONE */
size_t sheet_process_column(const struct sheet *sheet);		  /* or COLUMN_NONE */

char *sheet_headers(const struct sheet *sheet); /* for messages; the caller frees it */
/* Puts the line at offset before the error's text. Gives -1. */
int sheet_fail_at(const struct sheet *sheet, int64_t offset, struct err *err);
/* `line 7: "text" in Size (B)`. The caller frees it. */
char *sheet_quote(const struct sheet *sheet, int64_t offset, size_t column);

#endif
