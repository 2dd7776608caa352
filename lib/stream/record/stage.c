/* A stage joins a command line, settings, a reader, a writer and the terminal. It alone decides
 * what their failures mean: an issue in the stream, a stop, and the exit status. */
#include "stream/record/stage.h"

#include <stdlib.h>

#include "base/os.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/write.h"

/* Past this many, the input is something else than a damaged stream. */
enum { MAX_BAD_RECORDS = 20 };
enum { FLUSH_BYTES = 1 << 16 };

static const struct stage *running; /* for stage_report_exhausted() */

/* Problems */

PRINTF_LIKE(4, 0)
static void raise_issue(struct stage *st, struct issue issue, bool fatal, const char *fmt,
			va_list args)
{
	struct strbuf message = { 0 }, line = { 0 };

	strbuf_vaddf(&message, fmt, args);
	issue.message = strbuf_str(&message);
	st->error_seen |= issue.severity == SEVERITY_ERROR;
	if (issue.severity != SEVERITY_INFO)
		terminal_say(&st->terminal, issue.severity, strbuf_span(&message));
	record_format_issue(&line, &issue, st->spec->name, fatal);
	stage_write(st, strbuf_span(&line));
	strbuf_release(&line);
	strbuf_release(&message);
}

void stage_issue(struct stage *st, const struct issue *issue, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	raise_issue(st, *issue, false, fmt, args);
	va_end(args);
}

void stage_issues(struct stage *st, const struct issues *list, const char *path)
{
	for (size_t i = 0; i < list->all.n; i++)
		stage_issue(st, &list->all.v[i], "%s%s%s", path ? path : "", path ? ": " : "",
			    list->all.v[i].message);
}

void stage_fatal(struct stage *st, enum status status, const char *kind, const char *fmt, ...)
{
	va_list args;

	st->stopped = true;
	st->usage_failed |= status == STATUS_USAGE;
	va_start(args, fmt);
	raise_issue(st, (struct issue){ SEVERITY_ERROR, .kind = kind }, true, fmt, args);
	va_end(args);
}

void stage_bad_record(struct stage *st, const char *fmt, ...)
{
	struct strbuf cause = { 0 };

	STRBUF_ADD_VARARGS(&cause, fmt);
	stage_error(st, "bad_record", "%s: line %zu: %s", st->in.name, st->in.line, cause.p);
	if (++st->bad_records == MAX_BAD_RECORDS)
		stage_fatal(st, STATUS_ERROR, "bad_record", "%s: giving up after %d bad records",
			    st->in.name, MAX_BAD_RECORDS);
	strbuf_release(&cause);
}

void stage_note(struct stage *st, const char *fmt, ...)
{
	struct strbuf message = { 0 };

	STRBUF_ADD_VARARGS(&message, fmt);
	terminal_say(&st->terminal, SEVERITY_INFO, strbuf_span(&message));
	strbuf_release(&message);
}

void stage_progress(struct stage *st, size_t done, size_t total, const char *what)
{
	terminal_show_progress(&st->terminal, done, total, what ? what : "");
}

void stage_report_exhausted(const char *cause)
{
	const char *tool = running ? running->spec->name : "etwpipe";

	fprintf(stderr, "%s: error: %s\n", tool, cause ? cause : "out of memory");
	if (running && running->out.rendering == RENDER_JSON && !running->out.path)
		printf("\n{\"type\":\"issue\",\"severity\":\"error\",\"kind\":\"%s\","
		       "\"message\":\"%s %s\",\"fatal\":true}\n",
		       cause ? "read_error" : "out_of_memory", tool,
		       cause ? cause : "ran out of memory");
	fflush(stdout);
}

/* Output */

bool stage_output_is_terminal(const struct stage *st)
{
	return !st->out.path && os_is_terminal(stdout);
}

static void fail_output(struct stage *st, const struct err *err)
{
	st->stopped = st->error_seen = true;
	if (err->text[0])
		stage_error(st, "write_error", "%s", err->text);
}

static void flush_output(struct stage *st)
{
	struct err err;

	if (stage_output_is_terminal(st))
		terminal_clear_progress(&st->terminal);
	if (stream_writer_flush(&st->out, &err) < 0)
		fail_output(st, &err);
}

/* The name of the -o file does not choose its format. */
static void check_output_name(struct stage *st)
{
	static const char *const endings[] = { ".csv",	".tsv", ".xlsx", ".md", ".xml",
					       ".html", ".svg", ".png",	 ".pdf" };

	if (!st->out.path || (st->given.format && !st->out.only) ||
	    st->out.rendering != RENDER_JSON)
		return;
	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (str_ends_nocase(st->out.path, endings[i]))
			stage_warn(st, "output_name", "%s gets JSON records, whatever its name; %s",
				   st->out.path,
				   words_or(st->spec->output_advice,
					    "--format chooses another form, such as csv"));
}

/* The stream opens with the settings. The original is the input's `study`, or NULL. */
static void open_output(struct stage *st, const struct record *original)
{
	struct stream_writer *out = &st->out;
	struct strbuf line = { 0 };
	struct err err;

	st->output_opened = true;
	if (st->stopped)
		return;
	if (st->given.only.n && out->rendering == RENDER_JSON)
		stream_writer_keep_only(out, &st->given.only, st->given.only_format);
	else if (st->given.only.n)
		stage_warn(st, "no_effect",
			   "--only has no effect, since this mode writes no records");
	if (stream_writer_replaces(out, &st->given.operands) ||
	    stream_writer_replaces(out, &st->in.paths)) {
		err_format(&err, "'%s' is both input and output; name another file", out->path);
		st->usage_failed = true;
		fail_output(st, &err);
	} else if (out->path && outfile_open(&out->file, out->path, &err) < 0) {
		fail_output(st, &err);
	} else {
		if (settings_format(&st->settings, original, &line))
			stage_write(st, strbuf_span(&line));
		stage_issues(st, &st->settings.warnings, NULL);
		check_output_name(st);
	}
	strbuf_release(&line);
}

static void close_output(struct stage *st)
{
	bool is_whole = !st->stopped;
	struct err err;

	st->observer = NULL;
	if (!st->output_opened)
		open_output(st, NULL);
	if (is_whole && !st->out.rows && st->out.only && !st->input_broken)
		stage_note(st, "there are no %s records to write", st->out.only->v[0]);
	else if (is_whole && !st->out.rows && st->out.rendering == RENDER_TABLE)
		stage_note(st, "no %s records to show; --format json shows the whole stream",
			   st->out.view.type);
	stream_writer_finish(&st->out, is_whole);
	flush_output(st);
	if (st->out.file.stream && !st->stopped && !st->input_broken &&
	    outfile_commit(&st->out.file, &err) < 0)
		fail_output(st, &err);
}

void stage_write(struct stage *st, struct span line)
{
	if (!st->output_opened)
		open_output(st, NULL);
	if (st->observer)
		st->observer(st->observer_context, line);
	stream_writer_add(&st->out, line);
	if (st->out.pending.len >= FLUSH_BYTES)
		flush_output(st);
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
	if (!st->output_opened)
		open_output(st, NULL);
	strbuf_add(&st->out.pending, bytes.p, bytes.len);
	if (st->out.pending.len >= FLUSH_BYTES)
		flush_output(st);
}

const char *stage_format(const struct stage *st)
{
	if (st->given.format)
		return st->given.format;
	return stage_output_is_terminal(st) ? "table" : "json";
}

static enum rendering choose_rendering(const struct stage *st)
{
	const char *format = stage_format(st);
	bool own = st->spec->flags & STAGE_OWN_OUTPUT;

	if (!strcmp(format, "json"))
		return own && !st->given.format ? RENDER_NOTHING : RENDER_JSON;
	if (own || !st->out.view.type)
		return RENDER_NOTHING;
	if (!strcmp(format, "csv"))
		return RENDER_CSV;
	return strcmp(format, "table") ? RENDER_NOTHING : RENDER_TABLE;
}

void stage_set_view(struct stage *st, struct view view)
{
	st->out.view = view;
	st->out.rendering = choose_rendering(st);
}

/* Input */

static void take_study(struct stage *st, struct record *rec)
{
	struct issues faults = { 0 };

	if (record_num(rec, "version") > RECORD_FORMAT_VERSION) {
		stage_fatal(
			st, STATUS_ERROR, "bad_record",
			"%s: line %zu: the records are of format version %s, and this etwpipe reads %d; use a newer one",
			st->in.name, st->in.line, record_str(rec, "version"),
			RECORD_FORMAT_VERSION);
		return;
	}
	settings_adopt(&st->settings, rec, st->output_opened, &faults);
	for (size_t i = 0; i < faults.all.n; i++)
		stage_fatal(st, STATUS_USAGE, faults.all.v[i].kind, "%s: line %zu: %s", st->in.name,
			    st->in.line, faults.all.v[i].message);
	issues_release(&faults);
	if (st->output_opened)
		stage_pass(st, rec);
	else
		open_output(st, rec);
}

/* False if the record is not for the tool. */
static bool take_record(struct stage *st, struct record *rec)
{
	if (record_is(rec, "study")) {
		take_study(st, rec);
		return false;
	}
	if (record_is(rec, "issue")) {
		if (st->skipped_kinds &&
		    name_index(st->skipped_kinds, record_str(rec, "kind")) >= 0)
			return false;
		st->error_seen |= span_is(record_raw(rec, "severity"), "\"error\"");
		st->input_broken |= record_flag(rec, "fatal");
	}
	return true;
}

/* If no file was named, stdin is read; but nobody types records. */
static void take_end(struct stage *st)
{
	if (st->in.paths.n) {
		st->input_ended = true;
		if (!st->in.records)
			stage_fatal(st, STATUS_ERROR, "empty_input",
				    "%s: no records to read; see '%s --help'", st->in.name,
				    st->spec->name);
	} else if (os_is_terminal(stdin)) {
		command_line_print_usage(st->spec);
		st->usage_failed = st->stopped = true;
	} else {
		stage_add_input(st, "-");
	}
}

struct record *stage_read(struct stage *st)
{
	while (!st->stopped && !st->input_ended) {
		struct err err;
		enum read_result result = stream_reader_next(&st->in, &err);

		if (result == READ_RECORD && take_record(st, &st->in.record))
			return &st->in.record;
		if (result == READ_END)
			take_end(st);
		else if (result == READ_BAD_RECORD)
			stage_bad_record(st, "%s", err.text);
		else if (result == READ_NO_FILE)
			stage_error(st, "read_error", "%s", err.text);
		else if (result == READ_CUT_SHORT)
			stage_fatal(st, STATUS_ERROR, "read_error", "%s: line %zu: %s", st->in.name,
				    st->in.line, err.text);
		else if (result == READ_FOREIGN)
			stage_fatal(st, STATUS_ERROR, "bad_record", "%s: %s", st->in.name,
				    err.text);
	}
	return NULL;
}

void stage_add_input(struct stage *st, const char *path)
{
	strlist_add(&st->in.paths, path);
	st->input_ended = false;
}

void stage_set_input(struct stage *st, const char *path)
{
	strlist_release(&st->in.paths);
	stage_add_input(st, path);
}

/* Start and end */

static void *json_allocate(size_t size)
{
	return mem_resize(NULL, size, 1);
}

struct stage *stage_begin(const struct stage_spec *spec, int argc, char **argv)
{
	struct stage *st = mem_alloc(1, sizeof *st);
	bool reads_records = !(spec->flags & STAGE_NO_RECORDS_IN);
	struct err err;

	os_init(&argc, &argv);
	json_set_alloc_funcs(json_allocate, free);
	st->spec = spec;
	running = st;
	int status = command_line_parse(&st->given, spec, argc, argv, &st->in.paths, &err);

	st->terminal = (struct terminal){ spec->name, .quiet = st->given.quiet };
	progress_listen((struct progress_listener){ terminal_show_step, &st->terminal });
	st->out.path = st->given.output;
	stage_set_view(st, spec->view);
	if (status < 0) {
		stage_usage(st, "%s; see '%s --help'", err.text, spec->name);
	} else if (st->given.answer.len) {
		st->stopped = true;
		st->out.path = NULL;
		stage_print(st, strbuf_span(&st->given.answer));
	} else {
		if (!reads_records && st->in.paths.n)
			stage_usage(st, "stdin cannot be read here; name a file");
		st->input_ended = !reads_records || (st->given.operands.n && !st->in.paths.n);
		if (settings_load(&st->settings, &st->given, spec, &err) < 0)
			stage_fatal(st, STATUS_USAGE, "bad_config", "%s", err.text);
	}
	return st;
}

bool stage_ok(const struct stage *st)
{
	return !st->stopped;
}

int stage_end(struct stage *st)
{
	enum status status = STATUS_OK;

	terminal_clear_progress(&st->terminal);
	close_output(st);
	if (st->usage_failed)
		status = STATUS_USAGE;
	else if (st->error_seen)
		status = STATUS_ERROR;
	else if (st->gate_failed)
		status = STATUS_GATE;
	running = NULL;
	progress_listen((struct progress_listener){ 0 });
	terminal_release(&st->terminal);
	stream_writer_release(&st->out);
	stream_reader_release(&st->in);
	settings_release(&st->settings);
	strlist_release(&st->given.operands);
	strlist_release(&st->given.only);
	strbuf_release(&st->given.answer);
	free(st);
	return (int)status;
}

/* Settings */

const struct config *stage_config(struct stage *st)
{
	struct settings *s = &st->settings;
	struct err err;

	if (!s->config)
		s->config = mem_check(config_new(NULL, &err));
	if (!s->config->data_note)
		s->config->data_note = s->data_note;
	while (s->config->order.n < s->order.n)
		strlist_add(&s->config->order, s->order.v[s->config->order.n]);
	return s->config;
}

const char *stage_dir(struct stage *st)
{
	struct settings *s = &st->settings;

	if (!s->dir && !s->default_dir)
		s->default_dir = path_absolute(NULL, "etw-out");
	return s->dir ? s->dir : s->default_dir;
}

void stage_keep_dir(struct stage *st)
{
	if (!st->settings.dir)
		st->settings.dir = mem_strdup(stage_dir(st));
	st->settings.dir_given = true;
}

void stage_keep_style(struct stage *st)
{
	st->settings.renews_style = st->settings.source != NULL;
}

const char *stage_log_dir(struct stage *st)
{
	struct settings *s = &st->settings;

	if (s->source && !s->cwd)
		s->cwd = path_absolute(NULL, ".");
	return s->source ? s->cwd : stage_dir(st);
}

const char *stage_baseline(struct stage *st)
{
	return st->settings.baseline ? st->settings.baseline : stage_config(st)->baseline_scenario;
}
