#include "study/norm/rows.h"

#include <csv.h>
#include <stdlib.h>

#include "base/mem.h"

/* Reading starts small, since often only the first rows are wanted, and grows to what stays in the
 * processor's cache. */
enum { FIRST_READ = 8 << 10, USUAL_READ = 128 << 10, LIBCSV_GROWTH = 16 << 10 };

struct rows {
	const struct byte_source *source;
	struct dialect dialect;
	scan_fn *scan; /* NULL if no row is taken for plain */
	char *buffer;
	size_t capacity, len, next;
	int64_t offset; /* of the buffer */
	bool at_end;	/* the buffer holds the rest of the file, and a line end after it */
	/* A row that is not plain is written again here, with every cell in quotes. */
	struct strbuf rebuilt;
	size_t count;
	bool ended;
	uint32_t ends[SCAN_MAX_CELLS + SCAN_BLOCK];
};

enum split { SPLIT_DONE, SPLIT_NEEDS_MORE, SPLIT_BAD_QUOTE };

struct rows *rows_open(const struct byte_source *source, const struct dialect *dialect,
		       int64_t offset)
{
	struct rows *rows = mem_resize(NULL, 1, sizeof(*rows));

	memset(rows, 0, offsetof(struct rows, ends));
	rows->source = source;
	rows->dialect = *dialect;
	rows->scan = dialect->pasted ? NULL : scan_choose(dialect->method);
	rows->offset = offset;
	return rows;
}

void rows_close(struct rows *rows)
{
	free(rows->buffer);
	strbuf_release(&rows->rebuilt);
	free(rows);
}

void row_pad_text(struct strbuf *text)
{
	static const char padding[SCAN_BLOCK];

	strbuf_add(text, padding, sizeof(padding));
}

bool row_is_blank(const struct row *row)
{
	for (size_t i = 0; i < row->count; i++)
		if (row_cell(row, i).len)
			return false;
	return true;
}

/* Moves the row that has begun to the front, and reads on. */
static int refill(struct rows *rows, struct err *err)
{
	size_t kept = rows->len - rows->next;

	if (kept >= ROWS_MAX_BYTES)
		return err_set(err, "the row is longer than %zu MiB, or a quote is never closed",
			       ROWS_MAX_BYTES >> 20);
	if (kept)
		memmove(rows->buffer, rows->buffer + rows->next, kept);
	rows->offset += (int64_t)rows->next;
	rows->next = 0;
	rows->len = kept;
	if (rows->capacity < USUAL_READ || kept == rows->capacity) {
		rows->capacity = rows->capacity ? 2 * rows->capacity : FIRST_READ;
		rows->buffer = mem_resize(rows->buffer, rows->capacity + 1 + SCAN_BLOCK, 1);
	}

	int64_t from = rows->offset + (int64_t)kept;
	int64_t left = rows->source->size - from;
	size_t len = rows->capacity - kept;
	rows->at_end = left <= (int64_t)len;
	if (rows->at_end)
		len = (size_t)left;
	if (byte_source_read(rows->source, from, rows->buffer + kept, len, err) < 0)
		return -1;
	rows->len += len;
	memset(rows->buffer + rows->len, '\n', 1 + SCAN_BLOCK);
	rows->len += rows->at_end;
	return 0;
}

static inline bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

/* Where the line that includes from ends, or len. */
static size_t find_line_end(const struct rows *rows, size_t from)
{
	while (from < rows->len && !is_line_end(rows->buffer[from]))
		from++;
	return from;
}

static void add_cell(struct rows *rows, const char *text, size_t len)
{
	if (rows->count++ >= SCAN_MAX_CELLS)
		return;
	strbuf_addc(&rows->rebuilt, '"');
	strbuf_add(&rows->rebuilt, text, len);
	strbuf_add(&rows->rebuilt, "\",", 2);
	rows->ends[rows->count - 1] = (uint32_t)rows->rebuilt.len - 1;
}

static void begin_row(struct rows *rows)
{
	rows->rebuilt.len = 0;
	rows->count = 0;
	rows->ended = false;
}

static void on_cell(void *text, size_t len, void *rows)
{
	add_cell(rows, text, len);
}

static void on_row(int line_end, void *context)
{
	struct rows *rows = context;

	(void)line_end;
	if (!rows->count)
		add_cell(rows, "", 0);
	rows->ended = true;
}

static int is_space(unsigned char c)
{
	return c == ' ';
}

/* A quote in the wrong place can swallow the rows after it. So only a row that is strictly right
 * may go on over several lines. */
static enum split split_with_libcsv(struct rows *rows, bool strict, size_t *end)
{
	struct csv_parser parser;
	enum split result = SPLIT_DONE;

	csv_init(&parser, CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
	csv_set_delim(&parser, (unsigned char)rows->dialect.delimiter);
	csv_set_space_func(&parser, is_space);
	csv_set_blk_size(&parser, LIBCSV_GROWTH);
	begin_row(rows);
	for (size_t from = rows->next; !rows->ended && result == SPLIT_DONE; from = *end + 1) {
		*end = find_line_end(rows, from);
		size_t len = *end + 1 - from;
		if (*end == rows->len)
			result = rows->at_end ? SPLIT_BAD_QUOTE : SPLIT_NEEDS_MORE;
		else if (csv_parse(&parser, rows->buffer + from, len, on_cell, on_row, rows) !=
				 len ||
			 (!strict && !rows->ended))
			result = SPLIT_BAD_QUOTE;
	}
	csv_free(&parser);
	return result;
}

static enum split split_pasted(struct rows *rows, size_t *end)
{
	const char *text = rows->buffer;
	size_t start = rows->next;

	*end = find_line_end(rows, start);
	if (*end == rows->len)
		return SPLIT_NEEDS_MORE;
	begin_row(rows);
	for (size_t i = start; i < *end; i++) {
		if (text[i] == ',' && (i + 1 == *end || text[i + 1] == ' ')) {
			add_cell(rows, text + start, i - start);
			start = i + 1;
		}
	}
	add_cell(rows, text + start, *end - start);
	return SPLIT_DONE;
}

static inline int finish_row(struct rows *rows, struct row *row, size_t end)
{
	row->ends = rows->ends;
	row->unfinished = rows->offset + (int64_t)end == rows->source->size;
	rows->next = end + 1;
	return 1;
}

/* As rows_next(), but 0 asks for more bytes. */
static int next_unusual(struct rows *rows, struct row *row, struct err *err)
{
	size_t end = 0;
	enum split result = rows->dialect.pasted ? split_pasted(rows, &end)
						 : split_with_libcsv(rows, true, &end);

	if (result == SPLIT_BAD_QUOTE)
		result = split_with_libcsv(rows, false, &end);
	if (result == SPLIT_NEEDS_MORE)
		return 0;
	if (result == SPLIT_BAD_QUOTE)
		return err_set(
			err,
			"a quote is not closed where its cell ends; the file is damaged or cut off");
	if (rows->count > SCAN_MAX_CELLS)
		return err_set(err, "the row has more than %d cells", SCAN_MAX_CELLS);
	row_pad_text(&rows->rebuilt);
	row->text = rows->rebuilt.p;
	row->count = rows->count;
	return finish_row(rows, row, end);
}

int rows_next(struct rows *rows, struct row *row, struct err *err)
{
	for (;;) {
		while (rows->next < rows->len && is_line_end(rows->buffer[rows->next]))
			rows->next++;
		row->offset = rows->offset + (int64_t)rows->next;
		if (rows->next < rows->len) {
			row->text = rows->buffer + rows->next;
			row->count = 0;
			if (rows->scan)
				row->count = rows->scan(row->text, rows->len - rows->next,
							rows->dialect.delimiter, rows->ends);
			if (row->count)
				return finish_row(rows, row,
						  rows->next + rows->ends[row->count - 1]);

			int status = next_unusual(rows, row, err);
			if (status)
				return status;
		} else if (rows->at_end) {
			row->offset = rows->source->size;
			return 0;
		}
		if (refill(rows, err) < 0)
			return -1;
	}
}
