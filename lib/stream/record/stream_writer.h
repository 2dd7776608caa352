/* Writing a stream: all records as JSON, or those of one type as CSV or as a table. A file
 * whose name ends in .gz is gzipped. */
#ifndef STREAM_RECORD_STREAM_WRITER_H
#define STREAM_RECORD_STREAM_WRITER_H

#include "base/file.h"
#include "base/table.h"
#include "stream/record/record.h"

/* With RENDER_NOTHING, the output is only the text that the tool prints. */
enum rendering { RENDER_NOTHING, RENDER_JSON, RENDER_CSV, RENDER_TABLE };

/* What --format csv and --format table show. */
struct view {
	const char *type;
	const char *csv;   /* fields of that type, separated by commas */
	const char *table; /* the same, or HEADING=FIELD; NULL for the CSV's */
};

/* A block of a large file that a thread is writing. */
struct write_behind {
	struct os_thread *thread; /* NULL if there is none */
	FILE *stream;
	struct strbuf bytes;
	int cause; /* the errno of its failure, or 0 */
};

/* Set the first three; the rest starts as zero. */
struct stream_writer {
	const char *path; /* NULL for stdout; else the caller opens and commits the file */
	enum rendering rendering;
	struct view view;

	const struct strlist *only; /* see stream_writer_keep_only() */
	struct strbuf all_fields;
	struct outfile file;
	struct gzip_writer *gzip;
	bool has_begun, is_finished;
	struct strbuf pending; /* text may be added to it too */
	struct write_behind behind;
	size_t rows;
	bool failed; /* nothing more is written */
	struct record record;
	struct strlist columns;
	bool *is_exact; /* by column */
	struct table table;
};

/* Is the file that it would write one of these? */
bool stream_writer_replaces(const struct stream_writer *out, const struct strlist *paths);
/* From now on it writes records of these types alone, which it borrows, and any fatal issue: a
 * stream that was given up must not look whole. The format is "csv", "table" or NULL for JSON. */
void stream_writer_keep_only(struct stream_writer *out, const struct strlist *types,
			     const char *format);
void stream_writer_add(struct stream_writer *out, struct span line); /* to what is pending */
/* Makes the table pending, which waits for its last row; or the heading of a CSV without rows. */
void stream_writer_finish(struct stream_writer *out, bool is_whole);
/* Writes what is pending; to a file that is written aside, perhaps only at a later call, until it
 * is finished. The error has no text if the reader has only gone away. */
int stream_writer_flush(struct stream_writer *out, struct err *err);
void stream_writer_release(struct stream_writer *out);

#endif
