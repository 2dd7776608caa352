#include "study/norm/sheet.h"

#include <stdlib.h>

#include "base/utf.h"

enum { SURE_SCORE = 2, MAX_QUOTED_BYTES = 60, MAX_LISTED_BYTES = 600 };

static const char delimiters[] = { ',', ';', '\t', '|' };
static const char byte_order_mark[] = "\xEF\xBB\xBF";

/* A row that may be the header. */
struct header_guess {
	char delimiter;
	int64_t offset;
	size_t score; /* cells that look like headers */
	size_t filled;
};

/* Gives the offset after a byte order mark and Excel's "sep=;" line, which sets the delimiter. */
static int64_t skip_preamble(struct sheet *sheet)
{
	char head[sizeof("...\"sep=;\"\n")] = "";
	const char *p = head;

	table_text_read(&sheet->text, 0, head, sizeof(head) - 1);
	if (str_starts(p, byte_order_mark))
		p += strlen(byte_order_mark);

	const char *hint = p + (*p == '"');
	if (!str_starts_nocase(hint, "sep=") ||
	    !memchr(delimiters, hint[strlen("sep=")], sizeof(delimiters)))
		return p - head;
	sheet->dialect.delimiter = hint[strlen("sep=")];
	return table_text_next_line(&sheet->text, 0);
}

/* False if the row is more likely data. */
static bool guess_rate(struct header_guess *guess, const struct row *row, const struct map *known)
{
	struct arena arena = { 0 };
	bool has_number = false;

	for (size_t i = 0; i < row->count; i++) {
		struct span cell = row_cell(row, i);
		if (!cell.len)
			continue;
		guess->filled++;
		if (number_is_any(cell)) {
			has_number = true;
			continue;
		}
		struct column column = column_parse(cell, &arena);
		guess->score += column.unit || map_find(known, span_of(column.name)) != MAP_NONE;
	}
	arena_release(&arena);
	if (has_number && guess->score < SURE_SCORE)
		return false;
	if (has_number) /* it may be a title such as "Duration (s),300,CPU,8" */
		guess->score = SURE_SCORE - 1;
	struct span first = row_cell(row, 0);
	return guess->filled && !(first.len >= strlen("# ") && str_starts(first.p, "# "));
}

static bool guess_is_better(const struct header_guess *a, const struct header_guess *b)
{
	if ((a->filled > 1) != (b->filled > 1))
		return a->filled > 1;
	return a->score != b->score ? a->score > b->score : a->filled > b->filled;
}

/* With a wrong delimiter the rows may not parse, so a failure is only noted in err. */
static int try_delimiter(const struct sheet *sheet, struct header_guess from,
			 const struct map *known, struct header_guess *best, struct err *err)
{
	struct dialect dialect = { .delimiter = from.delimiter, .method = sheet->dialect.method };
	struct rows *rows = rows_open(&sheet->text.bytes, &dialect, from.offset);
	struct row row;
	int status = 0;

	for (int i = 0; i <= SHEET_MAX_TITLE_ROWS && (status = rows_next(rows, &row, err)) > 0;
	     i++) {
		struct header_guess guess = { .delimiter = from.delimiter, .offset = row.offset };
		if (!guess_rate(&guess, &row, known))
			continue;
		if (guess_is_better(&guess, best))
			*best = guess;
		if (guess.score >= SURE_SCORE)
			break;
	}
	rows_close(rows);
	return status < 0 ? sheet_fail_at(sheet, row.offset, err) : 0;
}

static bool row_has_delimiter(const struct sheet *sheet, int64_t offset, char delimiter)
{
	struct dialect dialect = { .delimiter = delimiter, .method = sheet->dialect.method };
	struct rows *rows = rows_open(&sheet->text.bytes, &dialect, offset);
	struct row row;
	struct err ignored;
	bool has = rows_next(rows, &row, &ignored) > 0 && row.count > 1;

	rows_close(rows);
	return has;
}

static int guess_header(const struct sheet *sheet, int64_t start, const struct map *known,
			struct header_guess *best, struct err *err)
{
	int status = 0;

	for (size_t i = 0; i < sizeof(delimiters); i++) {
		struct header_guess from = { .delimiter = delimiters[i], .offset = start };
		struct err later;
		if (sheet->dialect.delimiter && sheet->dialect.delimiter != from.delimiter)
			continue;
		if (best->score >= SURE_SCORE &&
		    !row_has_delimiter(sheet, best->offset, from.delimiter))
			continue;
		if (try_delimiter(sheet, from, known, best, status ? &later : err) < 0)
			status = -1;
	}
	return best->filled ? 0 : status;
}

static int read_header(struct sheet *sheet, int64_t offset, struct err *err)
{
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, offset);
	struct row row;
	int status = rows_next(rows, &row, err);

	for (size_t i = 0; status > 0 && i < row.count; i++) {
		struct span cell = row_cell(&row, i);
		struct column column = column_parse(cell, &sheet->arena);
		*VEC_PUSH(sheet->columns) = column;
		if (!cell.len)
			continue;
		sheet->last_named = i;
		sheet->last_header =
			(struct span){ arena_strndup(&sheet->arena, cell.p, cell.len), cell.len };
	}
	while (status > 0 && (status = rows_next(rows, &row, err)) > 0 && row_is_blank(&row))
		;
	rows_close(rows);
	/* A row that does not parse is reported by whoever reads the rows. */
	sheet->body = row.offset;
	sheet->has_rows = status != 0;
	return sheet->columns.n ? 0 : sheet_fail_at(sheet, offset, err);
}

static bool row_looks_like_data(const struct sheet *sheet, const struct row *row)
{
	size_t figures = 0;

	for (size_t i = 0; row->count == sheet->columns.n && i < row->count; i++) {
		if (sheet->columns.v[i].unit && !number_is_any(row_cell(row, i)))
			return false;
		figures += sheet->columns.v[i].unit != NULL;
	}
	return figures > 0;
}

/* Sorting in a spreadsheet can move the header. One such row alone may be "Duration,300". */
static int check_titles(const struct sheet *sheet, int64_t start, int64_t header, struct err *err)
{
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, start);
	struct row row;
	size_t suspects = 0;

	while (rows_next(rows, &row, err) > 0 && row.offset < header)
		suspects += row_looks_like_data(sheet, &row);
	rows_close(rows);
	if (suspects < (sheet->columns.n > 2 ? 1u : 2u))
		return 0;
	err_format(err, "there are rows of figures above this header; move it to the top");
	return sheet_fail_at(sheet, header, err);
}

int sheet_find_header(struct sheet *sheet, const struct map *known, struct err *err)
{
	struct header_guess best = { 0 };
	int64_t start = skip_preamble(sheet);
	char head[sizeof("Line #, ")] = "";

	if (guess_header(sheet, start, known, &best, err) < 0)
		return -1;
	if (!best.filled)
		return err_set(err, "%s",
			       sheet->text.bytes.size > start ? "there is no header row"
							      : "the file is empty");
	table_text_read(&sheet->text, best.offset, head, sizeof(head) - 1);
	sheet->dialect.delimiter = best.delimiter;
	sheet->dialect.pasted = !strcmp(head, "Line #, ");
	if (read_header(sheet, best.offset, err) < 0)
		return -1;
	return best.offset > start ? check_titles(sheet, start, best.offset, err) : 0;
}

void sheet_release(struct sheet *sheet)
{
	table_text_close(&sheet->text);
	free(sheet->columns.v);
	arena_release(&sheet->arena);
	*sheet = (struct sheet){ 0 };
}

size_t sheet_column(const struct sheet *sheet, const char *name)
{
	for (size_t i = 0; i < sheet->columns.n; i++)
		if (!strcmp(sheet->columns.v[i].name, name))
			return i;
	return COLUMN_NONE;
}

size_t sheet_process_column(const struct sheet *sheet)
{
	static const char *const names[] = { "process", "newprocess", "processname",
					     "newprocessname" };
	size_t column = COLUMN_NONE;

	for (size_t i = 0; i < COUNT_OF(names) && column == COLUMN_NONE; i++)
		column = sheet_column(sheet, names[i]);
	return column;
}

static void add_shortened(struct strbuf *sb, struct span text)
{
	size_t limit = sb->len + MAX_QUOTED_BYTES;

	while (text.len && sb->len < limit) {
		uint32_t c = utf_next(&text);
		utf_add(sb, c < ' ' ? ' ' : c);
	}
	strbuf_adds(sb, text.len ? "..." : "");
}

char *sheet_headers(const struct sheet *sheet)
{
	struct strbuf list = { 0 };

	for (size_t i = 0; i < sheet->columns.n; i++) {
		strbuf_adds(&list, i ? ", " : "");
		if (list.len > MAX_LISTED_BYTES) {
			strbuf_addf(&list, "and %zu more", sheet->columns.n - i);
			break;
		}
		add_shortened(&list, span_of(sheet->columns.v[i].header));
	}
	return strbuf_detach(&list);
}

int sheet_fail_at(const struct sheet *sheet, int64_t offset, struct err *err)
{
	return err_prefix(err, "line %lld", table_text_line(&sheet->text, offset));
}

char *sheet_quote(const struct sheet *sheet, int64_t offset, size_t column)
{
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, offset);
	struct strbuf cell = { 0 };
	struct strbuf quote = { 0 };
	struct row row;
	struct err ignored;

	if (rows_next(rows, &row, &ignored) > 0)
		cell_add_text(&cell, row_cell(&row, column));
	strbuf_addf(&quote, "line %lld: \"", table_text_line(&sheet->text, offset));
	add_shortened(&quote, strbuf_span(&cell));
	strbuf_adds(&quote, "\" in ");
	add_shortened(&quote, span_of(sheet->columns.v[column].header));
	strbuf_release(&cell);
	rows_close(rows);
	return strbuf_detach(&quote);
}
