/* Splits a table into rows and cells. */
#ifndef STUDY_NORM_ROWS_H
#define STUDY_NORM_ROWS_H

#include "base/byte_source.h"
#include "study/norm/csv_scan.h"

#define ROWS_MAX_BYTES ((size_t)4 << 20) /* of one row */

struct dialect {
	char delimiter;
	bool pasted; /* from the WPA window: a comma and a space between cells, and no quoting */
	enum scan_method method;
};

/* Each cell is followed by one byte that is not part of it, and may be in quotes. The text is
 * followed by SCAN_BLOCK bytes that may be read. */
struct row {
	const char *text;
	const uint32_t *ends;
	size_t count;
	int64_t offset;	 /* in the source */
	bool unfinished; /* the file ends without a line end */
};

/* Without quotes or surrounding spaces; blank past the last cell. */
static inline struct span row_cell(const struct row *row, size_t index)
{
	if (index >= row->count)
		return (struct span){ "", 0 };

	uint32_t start = index ? row->ends[index - 1] + 1 : 0;
	struct span cell = { row->text + start, row->ends[index] - start };
	size_t quoted = cell.p[0] == '"';

	cell.p += quoted;
	cell.len -= 2 * quoted;
	if (cell.len &&
	    ((unsigned char)cell.p[0] <= ' ' || (unsigned char)cell.p[cell.len - 1] <= ' '))
		return span_trim(cell);
	return cell;
}

void row_pad_text(struct strbuf *text); /* makes it fit to be a row's */
bool row_is_blank(const struct row *row);

struct rows;

struct rows *rows_open(const struct byte_source *source, const struct dialect *dialect,
		       int64_t offset);
void rows_close(struct rows *rows);
/* 1 with a row that lasts until the next call; 0 at the end; -1 on failure. Empty lines are
 * skipped. row->offset is always set, and an error names neither the file nor the line. */
int rows_next(struct rows *rows, struct row *row, struct err *err);

#endif
