#include "study/reduce/raw_csv.h"

#include <csv.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/file.h"
#include "base/num.h"
#include "base/os.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "base/utf.h"
#include "stream/record/outdir.h"

#define RAW_HEADER "trace_type,scenario,run,block,metric,entity,pid,value,unit,csv_path"

enum { BLOCK_BYTES = 1 << 16 };

void raw_visit_store(const struct sample_store *store, raw_visitor *visit, void *context)
{
	struct strbuf pid = { 0 }, value = { 0 };

	for (size_t t = 0; t < store->tables.n; t++) {
		const struct sample_table *table = &store->tables.v[t];
		/* With two units, a row's own is not known. */
		const char *unit = table->unit && !table->other_unit ? table->unit : "";

		for (size_t i = 0; i < table->samples.n; i++) {
			const struct sample *sample = &table->samples.v[i];
			const struct cell *cell = &table->cells.v[sample->cell];
			const char *entity = table->entities.v[sample->entity];

			strbuf_truncate(&pid, 0);
			strbuf_truncate(&value, 0);
			if (sample->pid != SAMPLE_NO_PID)
				num_add_int(&pid, sample->pid);
			num_add(&value, sample->value);
			visit(context,
			      (const char *[RAW_COLUMNS]){
				      table->trace_type, cell->where.scenario, cell->where.run,
				      store->blocks.keys[sample->block].p, table->metric,
				      entity ? entity : "", strbuf_str(&pid), value.p, unit,
				      cell->csv_path ? cell->csv_path : "" });
		}
	}
	strbuf_release(&pid);
	strbuf_release(&value);
}

struct raw_reader {
	raw_visitor *visit;
	void *context;
	struct strlist cells;
	size_t line;
	int status;
	struct err *err;
};

static void take_cell(void *bytes, size_t len, void *context)
{
	struct raw_reader *reader = context;
	struct span cell = unescape_csv_guard((struct span){ bytes, len });
	struct strbuf text = { 0 };

	if (reader->cells.n > RAW_COLUMNS)
		return;
	utf_add_utf8_or_cp1252(&text, cell);
	unescape_csv_spelling(&text, 0);
	strlist_take(&reader->cells, strbuf_detach(&text));
}

static void take_row(int terminator, void *context)
{
	struct raw_reader *reader = context;
	double value;

	(void)terminator;
	if (reader->status == 0 && reader->cells.n != RAW_COLUMNS)
		reader->status =
			err_set(reader->err, "not the %d columns of the header", RAW_COLUMNS);
	if (reader->status == 0 && !num_parse(span_of(reader->cells.v[RAW_VALUE]), &value))
		reader->status = err_set(reader->err, "the value '%.40s' is not a number",
					 reader->cells.v[RAW_VALUE]);
	if (reader->status == 0)
		reader->visit(reader->context, (const char *const *)reader->cells.v);
	strlist_release(&reader->cells);
}

static void read_rows(struct raw_reader *reader, struct text_reader *text)
{
	struct csv_parser parser;
	struct span line;
	int got = 0;

	if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI) != 0)
		mem_check(NULL);
	csv_set_blk_size(&parser, 1 << 16);
	while (reader->status == 0 &&
	       (got = text_read_line(text, RECORD_MAX_LINE, &line, reader->err)) > 0) {
		reader->line++;
		if (csv_parse(&parser, line.p, line.len, take_cell, take_row, reader) != line.len ||
		    csv_parse(&parser, "\n", 1, take_cell, take_row, reader) != 1)
			reader->status = err_set(reader->err, "a stray quote");
		else if (csv_get_buffer_size(&parser) > RECORD_MAX_LINE)
			reader->status = err_set(reader->err, "a quote is never closed");
	}
	if (got < 0)
		reader->status = -1;
	if (reader->status == 0 && csv_fini(&parser, take_cell, take_row, reader) != 0)
		reader->status = err_set(reader->err, "a quote is never closed");
	csv_free(&parser);
	strlist_release(&reader->cells);
}

int raw_visit_file(const char *path, raw_visitor *visit, void *context, struct err *err)
{
	struct raw_reader reader = { visit, context, .line = 1, .err = err };
	struct text_reader *text = text_open(path, err);
	struct span header;

	if (!text)
		return -1;
	if (text_read_line(text, RECORD_MAX_LINE, &header, err) > 0 && span_is(header, RAW_HEADER))
		read_rows(&reader, text);
	else
		reader.status = err_set(
			err,
			"not etwpipe's header, so ETWView or a spreadsheet wrote this file; a full run replaces it");
	text_close(text);
	return reader.status < 0 ? err_prefix(err, "%s: line %zu", path, reader.line) : 0;
}

struct raw_writer {
	const struct sample_store *store;
	struct outfile out;
	struct strbuf rows; /* not yet written */
};

static void flush_rows(struct raw_writer *writer)
{
	fwrite(strbuf_str(&writer->rows), 1, writer->rows.len, writer->out.stream);
	strbuf_truncate(&writer->rows, 0);
}

static void write_row(void *context, const char *const *row)
{
	struct raw_writer *writer = context;
	double number;

	for (int column = 0; column < RAW_COLUMNS; column++) {
		if ((column == RAW_PID || column == RAW_VALUE) &&
		    num_parse(span_of(row[column]), &number))
			strbuf_adds(&writer->rows, row[column]);
		else
			escape_csv(&writer->rows, row[column]);
		strbuf_addc(&writer->rows, column + 1 < RAW_COLUMNS ? ',' : '\n');
	}
	if (writer->rows.len >= BLOCK_BYTES)
		flush_rows(writer);
}

static void keep_row(void *context, const char *const *row)
{
	const struct sample_store *store = ((struct raw_writer *)context)->store;

	for (size_t i = 0; i < store->tables.n; i++)
		if (!strcmp(store->tables.v[i].metric, row[RAW_METRIC]) &&
		    !strcmp(store->tables.v[i].trace_type, row[RAW_TRACE_TYPE]))
			return;
	write_row(context, row);
}

struct raw_job {
	struct raw_writer writer;
	char *path;
	bool update;
	struct os_thread *thread; /* NULL if raw_finish() has to do the work */
	int status;
	struct err err;
};

static void write_rows(void *context)
{
	struct raw_job *job = context;

	fputs(RAW_HEADER "\n", job->writer.out.stream);
	if (job->update && file_exists(job->path))
		job->status = raw_visit_file(job->path, keep_row, &job->writer, &job->err);
	if (job->status < 0)
		return;
	raw_visit_store(job->writer.store, write_row, &job->writer);
	flush_rows(&job->writer);
}

struct raw_job *raw_start(struct stage *st, const struct sample_store *store, bool update)
{
	struct raw_job *job = mem_alloc(1, sizeof *job);

	*job = (struct raw_job){ { .store = store },
				 path_join(stage_dir(st), RAW_FILE),
				 .update = update };
	if (outdir_mark(stage_dir(st), &job->err) < 0 ||
	    outfile_open(&job->writer.out, job->path, &job->err) < 0)
		job->status = -1;
	else if (parallel_threads() > 1)
		job->thread = os_thread_start(write_rows, job);
	return job;
}

void raw_finish(struct raw_job *job, struct stage *st)
{
	if (job->thread)
		os_thread_join(job->thread);
	else if (job->status == 0 && stage_ok(st))
		write_rows(job);
	if (stage_ok(st) && (job->status < 0 || outfile_commit(&job->writer.out, &job->err) < 0))
		stage_error(st, "write_error", "%s", job->err.text);
	outfile_abandon(&job->writer.out);
	strbuf_release(&job->writer.rows);
	free(job->path);
	free(job);
}

struct raw_editor {
	struct raw_writer writer;
	bool (*edit)(void *context, const char **row);
	void *context;
};

static void edit_row(void *context, const char *const *row)
{
	struct raw_editor *editor = context;
	const char *edited[RAW_COLUMNS];

	for (int column = 0; column < RAW_COLUMNS; column++)
		edited[column] = row[column];
	if (editor->edit(editor->context, edited))
		write_row(&editor->writer, edited);
}

int raw_edit_file(const char *path, bool (*edit)(void *context, const char **row), void *context,
		  struct err *err)
{
	struct raw_editor editor = { .edit = edit, .context = context };
	int status = outfile_open(&editor.writer.out, path, err);

	if (status == 0) {
		fputs(RAW_HEADER "\n", editor.writer.out.stream);
		status = raw_visit_file(path, edit_row, &editor, err);
	}
	if (status == 0) {
		flush_rows(&editor.writer);
		status = outfile_commit(&editor.writer.out, err);
	}
	outfile_abandon(&editor.writer.out);
	strbuf_release(&editor.writer.rows);
	return status;
}
