/* Reading the records of several files, one after another. */
#ifndef STREAM_RECORD_STREAM_READER_H
#define STREAM_RECORD_STREAM_READER_H

#include "stream/record/record.h"

/* All zero has no files. */
struct stream_reader {
	struct strlist paths; /* "-" is stdin; more may be added at any time */
	struct record record; /* the one read last */
	const char *name;     /* its file */
	size_t line, records; /* its line, and how many good ones all the files have had */

	size_t next_path;
	struct text_reader *text;
	struct span after_cr; /* the rest of a line in which CR alone ends records */
};

/* The last three set err, and reading can go on after them. */
enum read_result { READ_RECORD, READ_END, READ_BAD_RECORD, READ_NO_FILE, READ_CUT_SHORT };

enum read_result stream_reader_next(struct stream_reader *in, struct err *err);
void stream_reader_release(struct stream_reader *in);

#endif
