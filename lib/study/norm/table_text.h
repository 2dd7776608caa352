/* The bytes of a table, readable at any offset and from any thread. UTF-16 has become UTF-8; a pipe
 * has been read to its end. Errors do not name the file. */
#ifndef STUDY_NORM_TABLE_TEXT_H
#define STUDY_NORM_TABLE_TEXT_H

#include <stdint.h>

#include "base/file.h"

/* All zero is closed. */
struct content {
	struct os_file *file; /* else the bytes are in memory */
	struct strbuf memory;
	struct tempfile spool; /* the file, if it is a copy */
	int64_t size;
	bool copied; /* opening it again would be costly or impossible */
};

int content_open(struct content *content, const char *path, struct err *err);
int content_open_memory(struct content *content, struct span bytes, struct err *err);
void content_close(struct content *content);

/* Exactly len bytes, which must lie within size. */
int content_read(const struct content *content, int64_t offset, char *buffer, size_t len,
		 struct err *err);
/* The number of the line that begins at offset. It reads up to there, so it is for messages. */
long long content_line(const struct content *content, int64_t offset);
/* The first offset after this one at which a line begins, or size. */
int64_t content_next_line(const struct content *content, int64_t offset);

#endif
