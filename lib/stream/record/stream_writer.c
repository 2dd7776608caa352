#include "stream/record/stream_writer.h"

#include <errno.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/gzip.h"
#include "base/num.h"
#include "base/os.h"
#include "base/parallel.h"
#include "stream/record/record_types.h"

enum { BYTES_WORTH_A_THREAD = 1 << 20 };

bool stream_writer_replaces(const struct stream_writer *out, const struct strlist *paths)
{
	char *real = out->path ? os_real_path(out->path) : NULL;
	bool found = false;

	for (size_t i = 0; real && i < paths->n && !found; i++) {
		char *other = os_real_path(paths->v[i]);
		found = str_equal(other, real);
		free(other);
	}
	free(real);
	return found;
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

static void render_cell(struct stream_writer *out, size_t column)
{
	struct span value = record_raw(&out->record, out->columns.v[column]);
	struct strbuf cell = { 0 };
	double number;
	bool is_number = num_parse(value, &number);

	add_cell_text(&cell, &out->record, value);
	if (out->rendering == RENDER_CSV) {
		strbuf_adds(&out->pending, column ? "," : "");
		if (is_number)
			strbuf_add(&out->pending, value.p, value.len);
		else
			escape_csv(&out->pending, strbuf_str(&cell));
	} else {
		if (is_number && !out->is_exact[column])
			table_add_number(&out->table, number);
		else
			table_add(&out->table, is_number ? TABLE_RIGHT : TABLE_LEFT, cell.p);
		if (is_number)
			out->table.cells.v[column].align = TABLE_RIGHT; /* its heading */
	}
	strbuf_release(&cell);
}

static void render_heading(struct stream_writer *out)
{
	const struct view *view = &out->view;
	const struct record_type *type = record_type_find(span_of(view->type));
	bool is_csv = out->rendering == RENDER_CSV;

	strlist_split(&out->columns, is_csv || !view->table ? view->csv : view->table, ",");
	out->is_exact = mem_alloc(out->columns.n, sizeof *out->is_exact);
	if (is_csv)
		strbuf_addf(&out->pending, "%s\n", view->csv);
	for (size_t i = 0; !is_csv && i < out->columns.n; i++) {
		char *column = out->columns.v[i], *equals = strchr(column, '=');

		if (equals)
			*equals = 0;
		table_add(&out->table, TABLE_LEFT, column);
		if (equals)
			memmove(column, equals + 1, strlen(equals + 1) + 1);
		const struct field_type *field = record_type_field(type, span_of(column));
		out->is_exact[i] = field && field->is_exact;
	}
	table_end_row(&out->table);
}

static void render_row(struct stream_writer *out, struct span line)
{
	struct err err;

	if (record_parse(&out->record, line, &err) < 0 || !record_is(&out->record, out->view.type))
		return;
	if (!out->rows++)
		render_heading(out);
	for (size_t i = 0; i < out->columns.n; i++)
		render_cell(out, i);
	if (out->rendering == RENDER_CSV)
		strbuf_addc(&out->pending, '\n');
	table_end_row(&out->table);
}

void stream_writer_keep_only(struct stream_writer *out, const struct strlist *types,
			     const char *format)
{
	const struct record_type *type = record_type_find(span_of(types->v[0]));

	out->only = types;
	if (!format)
		return;
	out->rendering = strcmp(format, "csv") ? RENDER_TABLE : RENDER_CSV;

	const struct record_type *shown =
		out->view.type ? record_type_find(span_of(out->view.type)) : NULL;

	/* The tool's own columns serve if they are of that type, or of one with the same fields. */
	if (shown && shown->fields == type->fields && strchr(out->view.csv, ',')) {
		out->view.type = type->name;
		return;
	}
	for (size_t i = 0; type->fields[i].name; i++)
		strbuf_addf(&out->all_fields, "%s%s", i ? "," : "", type->fields[i].name);
	out->view = (struct view){ type->name, out->all_fields.p, NULL };
}

static bool is_kept(struct stream_writer *out, struct span line)
{
	struct span type = record_line_type(line);
	struct err err;

	for (size_t i = 0; i < out->only->n; i++) {
		if (span_is(type, out->only->v[i])) {
			out->rows++;
			return true;
		}
	}
	return span_is(type, "issue") && record_parse(&out->record, line, &err) == 0 &&
	       record_flag(&out->record, "fatal");
}

void stream_writer_add(struct stream_writer *out, struct span line)
{
	if (out->rendering == RENDER_JSON) {
		if (out->only && !is_kept(out, line))
			return;
		strbuf_add(&out->pending, line.p, line.len);
		strbuf_addc(&out->pending, '\n');
	} else if (out->rendering != RENDER_NOTHING) {
		render_row(out, line);
	}
}

void stream_writer_finish(struct stream_writer *out, bool is_whole)
{
	if (is_whole && !out->rows && out->rendering == RENDER_CSV)
		render_heading(out);
	table_render(&out->table, "", &out->pending);
	out->is_finished = true;
}

/* A tool's own format may be gzip already. */
static void write_pending(struct stream_writer *out, FILE *stream)
{
	struct span bytes = strbuf_span(&out->pending);

	if (!out->has_begun && out->path && str_ends_nocase(out->path, ".gz") &&
	    !gzip_starts(bytes))
		out->gzip = gzip_writer_new(GZIP_USUAL);
	out->has_begun = true;
	if (out->gzip) {
		bytes = gzip_pack(out->gzip, bytes, out->is_finished);
		fwrite(bytes.p, 1, bytes.len, stream);
	} else {
		os_write_text(stream, bytes);
	}
}

static void write_block(void *context)
{
	struct write_behind *behind = context;

	fwrite(behind->bytes.p, 1, behind->bytes.len, behind->stream);
	if (fflush(behind->stream) != 0 || ferror(behind->stream))
		behind->cause = errno ? errno : EIO;
}

static void await_block(struct write_behind *behind)
{
	if (behind->thread)
		os_thread_join(behind->thread);
	behind->thread = NULL;
}

static void start_block(struct stream_writer *out)
{
	struct write_behind *behind = &out->behind;
	struct strbuf written = behind->bytes;

	*behind = (struct write_behind){ .stream = out->file.stream, .bytes = out->pending };
	out->pending = written;
	out->has_begun = true;
	if (!(behind->thread = os_thread_start(write_block, behind)))
		write_block(behind);
}

/* Nobody reads a file that is written aside, so its blocks can be large and late. */
static bool may_write_behind(const struct stream_writer *out)
{
	return out->file.aside && !out->is_finished && !out->failed && parallel_threads() > 1 &&
	       !str_ends_nocase(out->path, ".gz");
}

int stream_writer_flush(struct stream_writer *out, struct err *err)
{
	FILE *stream = out->path ? out->file.stream : stdout;
	bool is_behind = may_write_behind(out);
	int status = 0;

	if (is_behind && out->pending.len < BYTES_WORTH_A_THREAD)
		return 0;
	await_block(&out->behind);
	if (out->behind.cause && !out->failed) {
		out->failed = true;
		errno = out->behind.cause;
		status = err_sys(err, "cannot write to %s", out->path);
	} else if (is_behind) {
		start_block(out);
	} else if (stream && !out->failed) {
		write_pending(out, stream);
		out->failed = fflush(stream) != 0 || ferror(stream);
		if (out->failed && os_is_closed_pipe(errno))
			status = err_set(err, "%s", "");
		else if (out->failed)
			status = err_sys(err, "cannot write to %s",
					 out->path ? out->path : "stdout");
	}
	strbuf_truncate(&out->pending, 0);
	return status;
}

void stream_writer_release(struct stream_writer *out)
{
	await_block(&out->behind);
	strbuf_release(&out->behind.bytes);
	outfile_abandon(&out->file);
	gzip_writer_free(out->gzip);
	strbuf_release(&out->pending);
	strbuf_release(&out->all_fields);
	strlist_release(&out->columns);
	free(out->is_exact);
	record_release(&out->record);
}
