/* Lines that are put aside to be read again. Past 16 MiB they go to a temporary file. */
#ifndef STREAM_RECORD_SPOOL_H
#define STREAM_RECORD_SPOOL_H

#include <stdint.h>

#include "base/file.h"
#include "base/mem.h"

/* All zero is empty. */
struct spool {
	struct strbuf last, loaded; /* the lines that are in no file; a batch from the file */
	struct tempfile file;
	VEC(size_t) batches; /* the size of each in the file */
	size_t batches_read;
	struct span unread; /* of the current batch */
	int64_t offset;
};

int spool_add(struct spool *spool, struct span line, struct err *err);
/* Once all are added: 1 for a line, which lasts until the next call, 0 at the end, or -1. */
int spool_next(struct spool *spool, struct span *line, struct err *err);
/* As spool_next(), but gives many lines at once, each with its line end. */
int spool_next_batch(struct spool *spool, struct span *lines, struct err *err);
/* Goes back to the first line. More may then be added. */
void spool_rewind(struct spool *spool);
void spool_release(struct spool *spool);

#endif
