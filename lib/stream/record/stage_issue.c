/* What a stage tells the user: problems, remarks and progress. */
#include "base/os.h"
#include "base/utf.h"
#include "stream/record/stage_state.h"
#include "stream/record/write.h"

enum { PROGRESS_WIDTH = 78 };

/* For stage_report_exhausted(), which has no stage. */
static const char *program_name = "etwpipe";
static bool program_writes_records;

void stage_name_program(const char *name, bool writes_records)
{
	program_name = name;
	program_writes_records = writes_records;
}

void stage_report_exhausted(const char *cause)
{
	fprintf(stderr, "%s: error: %s\n", program_name, cause ? cause : "out of memory");
	if (program_writes_records)
		printf("\n{\"type\":\"issue\",\"severity\":\"error\",\"kind\":\"%s\","
		       "\"message\":\"%s %s\",\"fatal\":true}\n",
		       cause ? "read_error" : "out_of_memory", program_name,
		       cause ? cause : "ran out of memory");
	fflush(stdout);
}

void stage_clear_progress(struct stage *st)
{
	if (st->progress_shown)
		fprintf(stderr, "\r%*s\r", PROGRESS_WIDTH, "");
	st->progress_shown = false;
}

static void say(struct stage *st, const char *label, struct span message)
{
	struct strbuf line = { 0 };

	stage_clear_progress(st);
	strbuf_addf(&line, "%s: %s", st->spec->name, label);
	utf_add_printable(&line, message);
	strbuf_addc(&line, '\n');
	os_write_text(stderr, strbuf_span(&line));
	strbuf_release(&line);
}

static void raise_issue(struct stage *st, const struct issue *issue, bool fatal,
			struct span message)
{
	struct strbuf line = { 0 };

	if (issue->severity == SEVERITY_ERROR) {
		st->error_seen = true;
		say(st, "error: ", message);
	} else if (issue->severity == SEVERITY_WARNING && !st->flags.quiet) {
		say(st, "warning: ", message);
	}
	record_begin(&line, "issue");
	record_put_str(&line, "severity", severity_names[issue->severity]);
	record_put_str(&line, "kind", issue->kind);
	record_put_str(&line, "message", message.p);
	record_put_where(&line, &issue->where);
	if (issue->block)
		record_put_str(&line, "block", issue->block);
	if (issue->metric)
		record_put_str(&line, "metric", issue->metric);
	if (issue->csv_path)
		record_put_str(&line, "csv_path", issue->csv_path);
	record_put_str(&line, "tool", st->spec->name);
	if (fatal)
		record_put_bool(&line, "fatal", true);
	record_end(&line);
	stage_write(st, strbuf_span(&line));
	strbuf_release(&line);
}

void stage_issue(struct stage *st, const struct issue *issue, const char *fmt, ...)
{
	struct strbuf message = { 0 };
	va_list args;

	va_start(args, fmt);
	strbuf_vaddf(&message, fmt, args);
	va_end(args);
	raise_issue(st, issue, false, strbuf_span(&message));
	strbuf_release(&message);
}

void stage_issues(struct stage *st, const struct issues *list, const char *path)
{
	for (size_t i = 0; i < list->all.n; i++)
		stage_issue(st, &list->all.v[i], "%s%s%s", path ? path : "", path ? ": " : "",
			    list->all.v[i].message);
}

void stage_fatal(struct stage *st, enum status status, const char *kind, const char *fmt, ...)
{
	struct strbuf message = { 0 };
	va_list args;

	va_start(args, fmt);
	strbuf_vaddf(&message, fmt, args);
	va_end(args);
	st->stopped = true;
	st->usage_failed |= status == STATUS_USAGE;
	raise_issue(st, &(struct issue){ .severity = SEVERITY_ERROR, .kind = kind }, true,
		    strbuf_span(&message));
	strbuf_release(&message);
}

void stage_fail_gate(struct stage *st)
{
	st->gate_failed = true;
}

void stage_note(struct stage *st, const char *fmt, ...)
{
	struct strbuf message = { 0 };
	va_list args;

	va_start(args, fmt);
	strbuf_vaddf(&message, fmt, args);
	va_end(args);
	if (!st->flags.quiet)
		say(st, "", strbuf_span(&message));
	strbuf_release(&message);
}

void stage_progress(struct stage *st, size_t done, size_t total, const char *what)
{
	struct strbuf full = { 0 };

	if (st->flags.quiet || !os_is_terminal(stderr))
		return;
	stage_clear_progress(st);
	strbuf_addf(&full, "%s: [%zu/%zu] ", st->spec->name, done, total);
	utf_add_printable(&full, span_of(what ? what : ""));

	/* A line that wraps could not be erased. */
	struct span rest = strbuf_span(&full);
	for (size_t width = 0; rest.len && width < PROGRESS_WIDTH - 1;)
		width += utf_char_width(utf_next(&rest));
	os_write_text(stderr, (struct span){ full.p, full.len - rest.len });
	st->progress_shown = true;
	strbuf_release(&full);
}
