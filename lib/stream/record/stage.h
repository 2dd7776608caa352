/* One run of one tool: its options, its input and output streams, its settings, its problems and
 * its exit status. Everything that all tools do alike happens here. Use a stage from one thread.
 *
 *	struct stage *st = stage_begin(&spec, argc, argv);
 *	if (stage_ok(st))
 *		while ((rec = stage_read(st)))
 *			...
 *	return stage_end(st);
 */
#ifndef STREAM_RECORD_STAGE_H
#define STREAM_RECORD_STAGE_H

#include "stream/record/settings.h"
#include "stream/record/stream_reader.h"
#include "stream/record/terminal.h"

enum status { STATUS_OK = 0, STATUS_ERROR = 1, STATUS_USAGE = 2, STATUS_GATE = 3 };

struct stage {
	/* For the tool to read. */
	struct command_line given;
	struct settings settings; /* complete once the input has been read */
	/* An earlier stage gave up, so the stream is incomplete, and no file may be replaced. */
	bool input_broken;

	/* For the tool to set. */
	bool gate_failed;
	bool input_ended; /* nothing more is read */
	/* For problems that the stage is about to judge again: issues of these kinds, ending in
	 * NULL, are dropped from the input and do not count. */
	const char *const *skipped_kinds;
	/* Sees every record that is written, whatever the format: `study` and the stage's own
	 * issues too. */
	void (*observer)(void *context, struct span line);
	void *observer_context;
	/* A mode that options choose may set out.rendering, before any reading or writing. */
	struct stream_writer out;

	/* The stage's own. */
	const struct stage_spec *spec;
	struct stream_reader in;
	struct terminal terminal;
	size_t bad_records;
	bool output_opened, stopped, usage_failed, error_seen;
};

/* Parses the arguments and loads the config. Reads and writes no record yet. */
struct stage *stage_begin(const struct stage_spec *spec, int argc, char **argv);
/* False after --help, --version, stage_fatal(), or once nobody reads the output. */
bool stage_ok(const struct stage *st);
/* Finishes the output, releases the stage and returns the exit status. */
int stage_end(struct stage *st);

/* Arguments */

const char *stage_format(const struct stage *st); /* "json", "csv", "table" or one of its own */
bool stage_output_is_terminal(const struct stage *st);
/* For modes that options choose. Call them before any reading or writing. */
void stage_set_view(struct stage *st, struct view view);
void stage_add_input(struct stage *st, const char *path); /* a further file of records */
void stage_set_input(struct stage *st, const char *path); /* in place of stdin */
/* The output folder as it is now wins over the stream's, which may have been moved or copied. */
void stage_keep_dir(struct stage *st);
/* The same for the style beside the tool's own config, unless --style named the stream's. */
void stage_keep_style(struct stage *st);

/* Records */

/* The next record, or NULL at the end. It lasts until the next call. `study` records are taken in
 * and passed on here, and never returned. An `issue` of severity error sets the exit status; pass
 * it on like any other. A malformed line is reported and skipped. An empty stream is fatal. */
struct record *stage_read(struct stage *st);
void stage_pass(struct stage *st, const struct record *rec);
void stage_write(struct stage *st, struct span line);  /* one record, without a line end */
void stage_write_json(struct stage *st, json_t *rec);  /* takes the reference; `type` is first */
void stage_print(struct stage *st, struct span bytes); /* output in the tool's own format */

/* Settings: flags, then -c, then the stream's `study`, then the defaults. Ask once the input has
 * been read. The results last until stage_end(). */

const struct config *stage_config(struct stage *st);
const char *stage_dir(struct stage *st);      /* the output folder, absolute; it may not exist */
const char *stage_log_dir(struct stage *st);  /* for _issues.csv and _validate.log */
const char *stage_baseline(struct stage *st); /* or NULL */

/* Problems */

/* Writes an `issue` record and, unless it is info, a line on stderr. */
void stage_issue(struct stage *st, const struct issue *issue, const char *fmt, ...)
	PRINTF_LIKE(3, 4);
/* The same for each of a list. A path, unless it is NULL, goes before each message. */
void stage_issues(struct stage *st, const struct issues *list, const char *path);
#define stage_error(st, kind_, ...)                                                                \
	stage_issue(st, &(struct issue){ .severity = SEVERITY_ERROR, .kind = (kind_) }, __VA_ARGS__)
#define stage_warn(st, kind_, ...)                                                                 \
	stage_issue(st, &(struct issue){ .severity = SEVERITY_WARNING, .kind = (kind_) },          \
		    __VA_ARGS__)
/* An error about the record just read, with its file and line. */
void stage_bad_record(struct stage *st, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Gives up, with an issue marked `fatal`. The caller returns; no -o file appears. */
void stage_fatal(struct stage *st, enum status status, const char *kind, const char *fmt, ...)
	PRINTF_LIKE(4, 5);
#define stage_usage(st, ...) stage_fatal(st, STATUS_USAGE, "usage", __VA_ARGS__)
/* A remark on stderr, unless -q. */
void stage_note(struct stage *st, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* A line on a terminal's stderr that the next one replaces. */
void stage_progress(struct stage *st, size_t done, size_t total, const char *what);
/* The last words of a program that cannot go on; see mem_on_exhausted(). Allocates nothing. */
void stage_report_exhausted(const char *cause);

#endif
