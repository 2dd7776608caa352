/* The bytes of a table, readable at any offset and from any thread. UTF-16 has become UTF-8; a pipe
 * has been read to its end. Errors do not name the file. */
#ifndef STUDY_NORM_TABLE_TEXT_H
#define STUDY_NORM_TABLE_TEXT_H

#include "base/byte_source.h"
#include "base/file.h"

/* All zero is closed. */
struct table_text {
	struct byte_source bytes; /* the file itself, or a copy in one of the next two */
	struct strbuf memory;
	struct tempfile spool;
	bool copied; /* opening it again would be costly or impossible */
};

/* The table of a `file` record, also if a later export has taken its path. hash may be NULL. */
int table_text_open_exported(struct table_text *text, const char *path, const char *hash,
			     struct err *err);
int table_text_open_memory(struct table_text *text, struct span bytes, struct err *err);
void table_text_close(struct table_text *text);

/* Up to len bytes, and their number. A failure gives 0, and is left to whoever reads the rows. */
size_t table_text_read(const struct table_text *text, int64_t offset, char *bytes, size_t len);
/* The number of the line that begins at offset. It reads up to there, so it is for messages. */
long long table_text_line(const struct table_text *text, int64_t offset);
/* The first offset after this one at which a line begins, or the size. */
int64_t table_text_next_line(const struct table_text *text, int64_t offset);

#endif
