/* A stage's output: records as JSON, or those of one type as CSV or as a table. */
#include <errno.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/os.h"
#include "base/path.h"
#include "stream/record/stage_state.h"
#include "stream/record/write.h"

enum { FLUSH_BYTES = 1 << 16 };

static void output_fail(struct stage *st, const char *cause)
{
	st->out.failed = st->stopped = st->error_seen = true;
	if (cause)
		stage_error(st, "write_error", "%s", cause);
}

static void output_flush(struct stage *st)
{
	FILE *stream = st->flags.output ? st->out.file.stream : stdout;
	struct err err;

	if (stream && !st->out.failed) {
		if (stream == stdout && os_is_terminal(stdout))
			stage_clear_progress(st);
		os_write_text(stream, strbuf_span(&st->out.pending));
		if (fflush(stream) != 0 || ferror(stream)) {
			bool reader_left = os_is_closed_pipe(errno);
			err_format_errno(&err, "cannot write to %s",
					 st->flags.output ? st->flags.output : "stdout");
			output_fail(st, reader_left ? NULL : err.text);
		}
	}
	strbuf_truncate(&st->out.pending, 0);
}

static bool names_file(const struct strlist *paths, const char *real)
{
	bool found = false;

	for (size_t i = 0; real && i < paths->n && !found; i++) {
		char *other = os_real_path(paths->v[i]);
		found = str_equal(other, real);
		free(other);
	}
	return found;
}

static void open_file(struct stage *st)
{
	char *real = os_real_path(st->flags.output);
	struct err err;

	if (names_file(&st->operands, real) || names_file(&st->in.paths, real)) {
		err_format(&err, "'%s' is both input and output; name another file",
			   st->flags.output);
		st->usage_failed = true;
		output_fail(st, err.text);
	} else if (outfile_open(&st->out.file, st->flags.output, &err) < 0) {
		output_fail(st, err.text);
	}
	free(real);
}

void output_open(struct stage *st, const struct record *study)
{
	if (st->out.opened)
		return;
	st->out.opened = true;
	if (st->flags.output && !st->stopped)
		open_file(st);
	study_announce(st, study);
}

/* A value as one cell: an array is its items, and anything else that is not text its JSON. */
static void add_cell_text(struct strbuf *cell, struct record *rec, struct span value)
{
	struct span item;

	if (!value.p || value.p[0] == 'n')
		return;
	if (value.p[0] == '"') {
		strbuf_adds(cell, record_text(rec, value));
	} else if (value.p[0] != '[') {
		strbuf_add(cell, value.p, value.len);
	} else {
		for (bool first = true; record_next_item(&value, &item); first = false) {
			strbuf_adds(cell, first ? "" : ", ");
			add_cell_text(cell, rec, item);
		}
	}
}

/* Identifiers and instants lose their meaning when rounded or grouped. */
static bool is_shown_exactly(const char *column)
{
	return str_ends_nocase(column, "id") || !strcmp(column, "os_build") ||
	       !strcmp(column, "time_ms");
}

static void render_cell(struct stage *st, size_t column)
{
	const char *name = st->out.columns.v[column];
	struct span value = record_raw(&st->out.record, name);
	struct strbuf cell = { 0 };
	double number;
	bool is_number = num_parse(value, &number);

	add_cell_text(&cell, &st->out.record, value);
	if (st->out.rendering == RENDER_CSV) {
		strbuf_adds(&st->out.pending, column ? "," : "");
		if (is_number)
			strbuf_add(&st->out.pending, value.p, value.len);
		else
			escape_csv(&st->out.pending, strbuf_str(&cell));
	} else {
		if (is_number && !is_shown_exactly(name))
			table_add_number(&st->out.table, number);
		else
			table_add(&st->out.table, is_number ? TABLE_RIGHT : TABLE_LEFT, cell.p);
		if (is_number)
			st->out.table.cells.v[column].align = TABLE_RIGHT; /* its heading */
	}
	strbuf_release(&cell);
}

static void render_heading(struct stage *st)
{
	const struct view *view = &st->out.view;
	bool is_csv = st->out.rendering == RENDER_CSV;

	strlist_split(&st->out.columns, is_csv || !view->table ? view->csv : view->table, ",");
	if (is_csv)
		strbuf_addf(&st->out.pending, "%s\n", view->csv);
	for (size_t i = 0; !is_csv && i < st->out.columns.n; i++)
		table_add(&st->out.table, TABLE_LEFT, st->out.columns.v[i]);
	table_end_row(&st->out.table);
}

static void render_row(struct stage *st, struct span line)
{
	struct record *rec = &st->out.record;
	struct err err;

	if (record_parse(rec, line, &err) < 0 || !record_is(rec, st->out.view.type))
		return;
	if (!st->out.rows++)
		render_heading(st);
	for (size_t i = 0; i < st->out.columns.n; i++)
		render_cell(st, i);
	if (st->out.rendering == RENDER_CSV)
		strbuf_addc(&st->out.pending, '\n');
	table_end_row(&st->out.table);
}

void stage_write(struct stage *st, struct span line)
{
	output_open(st, NULL);
	if (st->out.observer)
		st->out.observer(st->out.observer_context, line);
	if (st->out.rendering == RENDER_JSON) {
		strbuf_add(&st->out.pending, line.p, line.len);
		strbuf_addc(&st->out.pending, '\n');
	} else if (st->out.rendering != RENDER_NOTHING) {
		render_row(st, line);
	}
	if (st->out.pending.len >= FLUSH_BYTES)
		output_flush(st);
}

void stage_pass(struct stage *st, const struct record *rec)
{
	stage_write(st, rec->line);
}

void stage_write_json(struct stage *st, json_t *rec)
{
	struct strbuf line = { 0 };

	json_add_compact(&line, mem_check(rec));
	stage_write(st, strbuf_span(&line));
	strbuf_release(&line);
	json_decref(rec);
}

void stage_print(struct stage *st, struct span bytes)
{
	output_open(st, NULL);
	strbuf_add(&st->out.pending, bytes.p, bytes.len);
	if (st->out.pending.len >= FLUSH_BYTES)
		output_flush(st);
}

void stage_observe(struct stage *st, void (*observer)(void *context, struct span line),
		   void *context)
{
	st->out.observer = observer;
	st->out.observer_context = context;
}

void output_close(struct stage *st)
{
	struct err err;

	st->out.observer = NULL;
	if (!st->stopped) {
		output_open(st, NULL);
		if (!st->out.rows && st->out.rendering == RENDER_CSV)
			render_heading(st);
		if (!st->out.rows && st->out.rendering == RENDER_TABLE)
			stage_note(st,
				   "no %s records to show; --format json shows the whole stream",
				   st->out.view.type);
	}
	table_render(&st->out.table, "", &st->out.pending);
	output_flush(st);
	if (st->out.file.stream && !st->stopped && !st->in.broken &&
	    outfile_commit(&st->out.file, &err) < 0)
		output_fail(st, err.text);
	outfile_abandon(&st->out.file);
	strbuf_release(&st->out.pending);
	strlist_release(&st->out.columns);
	record_release(&st->out.record);
}
