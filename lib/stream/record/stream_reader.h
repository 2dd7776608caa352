/* Reading the records of several files, one after another. A file may be gzipped, and may hold its
 * records one to a line, indented, or as a JSON array. */
#ifndef STREAM_RECORD_STREAM_READER_H
#define STREAM_RECORD_STREAM_READER_H

#include "stream/record/json_document.h"

/* All zero has no files. */
struct stream_reader {
	struct strlist paths; /* "-" is stdin; more may be added at any time */
	struct record record; /* the one read last */
	const char *name;     /* its file */
	size_t line, records; /* its line, and how many good ones all the files have had */

	size_t next_path;
	struct text_reader *text;
	struct read_ahead *ahead; /* which reads the text, or NULL */
	struct span after_cr;	  /* the rest of a line in which CR alone ends records */
	bool has_begun;		  /* the file has had a line that is not blank */
	bool is_document;	  /* the rest of the file goes through these two: */
	struct json_document document;
	struct span unread;
};

/* All but the first two set err, and reading can go on after them. The last three end their file.
 */
enum read_result {
	READ_RECORD,
	READ_END,
	READ_BAD_RECORD,
	READ_NO_FILE,
	READ_CUT_SHORT,
	READ_FOREIGN, /* no stream of records at all; err says what it looks like */
};

enum read_result stream_reader_next(struct stream_reader *in, struct err *err);
void stream_reader_release(struct stream_reader *in);

#endif
