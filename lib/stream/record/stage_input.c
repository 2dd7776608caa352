/* A stage's input: records from files and stdin. */
#include <ctype.h>

#include "base/os.h"
#include "base/utf.h"
#include "stream/record/stage_state.h"

/* Past this many, the input is something else than a damaged stream. */
enum { MAX_BAD_RECORDS = 20 };
enum { FULL_WIDTH_A = 0xFF41 };

void stage_set_no_input(struct stage *st)
{
	st->in.ended = true;
}

void stage_add_input(struct stage *st, const char *path)
{
	strlist_add(&st->in.paths, path);
	st->in.ended = false;
}

void stage_set_input(struct stage *st, const char *path)
{
	strlist_release(&st->in.paths);
	stage_add_input(st, path);
}

void stage_skip_issues(struct stage *st, const char *const *kinds)
{
	st->in.skipped_kinds = kinds;
}

bool stage_input_broken(const struct stage *st)
{
	return st->in.broken;
}

void stage_bad_record(struct stage *st, const char *fmt, ...)
{
	struct strbuf cause = { 0 };
	va_list args;

	va_start(args, fmt);
	strbuf_vaddf(&cause, fmt, args);
	va_end(args);
	stage_error(st, "bad_record", "%s: line %zu: %s", st->in.name, st->in.line, cause.p);
	if (++st->in.bad_records == MAX_BAD_RECORDS)
		stage_fatal(st, STATUS_ERROR, "bad_record", "%s: giving up after %d bad records",
			    st->in.name, MAX_BAD_RECORDS);
	strbuf_release(&cause);
}

static bool open_next_file(struct stage *st)
{
	struct err err;

	if (!st->in.paths.n) {
		if (os_is_terminal(stdin)) {
			stage_print_usage(st);
			return false;
		}
		strlist_add(&st->in.paths, "-");
	}
	while (st->in.next_path < st->in.paths.n) {
		const char *path = st->in.paths.v[st->in.next_path++];
		st->in.reader = text_open(path, &err);
		st->in.name = strcmp(path, "-") ? path : "stdin";
		st->in.line = 0;
		if (st->in.reader)
			return true;
		stage_error(st, "read_error", "%s", err.text);
	}
	st->in.ended = true;
	if (!st->in.records)
		stage_fatal(st, STATUS_ERROR, "empty_input",
			    "%s: no records to read; see '%s --help'", st->in.name, st->spec->name);
	return false;
}

static int next_line(struct stage *st, struct span *line, struct err *err)
{
	int status = 1;

	*line = st->in.after_cr;
	if (!line->len)
		status = text_read_line(st->in.reader, RECORD_MAX_LINE, line, err);
	if (status <= 0)
		return status;

	const char *cr = memchr(line->p, '\r', line->len);
	size_t len = cr ? (size_t)(cr - line->p) : line->len;
	st->in.after_cr =
		(struct span){ line->p + len + (cr != NULL), line->len - len - (cr != NULL) };
	line->len = len;
	return 1;
}

static bool read_line(struct stage *st, struct span *line)
{
	while (!st->stopped && !st->in.ended && (st->in.reader || open_next_file(st))) {
		struct err err;
		int status = next_line(st, line, &err);

		st->in.line++;
		if (status > 0) {
			*line = span_trim(*line);
			/* Ctrl-Z ends files that `copy` has joined; a lone BOM is an empty file. */
			if (line->len && !span_is(*line, "\x1A") && !span_is(*line, "\xEF\xBB\xBF"))
				return true;
			continue;
		}
		if (status < 0)
			stage_fatal(st, STATUS_ERROR, "read_error", "%s: line %zu: %s", st->in.name,
				    st->in.line, err.text);
		text_close(st->in.reader);
		st->in.reader = NULL;
	}
	return false;
}

/* A type such as "Sample " would pass as an unknown one, and its figure be missed. */
static const char *type_meant(struct record *rec)
{
	static const char *const types[] = { "study",	 "file",    "run",   "sample",
					     "coverage", "service", "group", "stat",
					     "total",	 "issue",   NULL };
	struct strbuf letters = { 0 };
	size_t plain = 0;

	while (plain < rec->type.len && rec->type.p[plain] >= 'a' && rec->type.p[plain] <= 'z')
		plain++;
	if (plain == rec->type.len)
		return NULL;
	for (struct span rest = span_of(record_str(rec, "type")); rest.len;) {
		uint32_t code = utf_fold(utf_next(&rest));
		if (code >= FULL_WIDTH_A && code < FULL_WIDTH_A + 26)
			code = code - FULL_WIDTH_A + 'a';
		if (code < 0x80 && isalnum((int)code))
			strbuf_addc(&letters, (char)code);
	}
	int index = name_index(types, strbuf_str(&letters));
	strbuf_release(&letters);
	return index < 0 ? NULL : types[index];
}

struct record *stage_read(struct stage *st)
{
	struct record *rec = &st->in.record;
	struct span line;
	struct err err;

	while (read_line(st, &line)) {
		if (record_parse(rec, line, &err) < 0) {
			stage_bad_record(st, "%s", err.text);
			continue;
		}
		const char *meant = type_meant(rec);
		if (meant) {
			stage_bad_record(st, "the type \"%s\" must be written \"%s\"",
					 record_str(rec, "type"), meant);
			continue;
		}
		st->in.records++;
		if (record_is(rec, "study")) {
			study_take(st, rec);
			continue;
		}
		if (record_is(rec, "issue")) {
			if (st->in.skipped_kinds &&
			    name_index(st->in.skipped_kinds, record_str(rec, "kind")) >= 0)
				continue;
			st->error_seen |= span_is(record_raw(rec, "severity"), "\"error\"");
			st->in.broken |= record_flag(rec, "fatal");
		}
		return rec;
	}
	return NULL;
}

void input_release(struct stage *st)
{
	text_close(st->in.reader);
	strlist_release(&st->in.paths);
	record_release(&st->in.record);
}
