#include "stream/record/spool.h"

#include <stdlib.h>

#include "base/os.h"

enum { MOST_IN_MEMORY = 16 << 20, BATCH_BYTES = 1 << 18 };

int spool_add(struct spool *spool, struct span line, struct err *err)
{
	strbuf_add(&spool->last, line.p, line.len);
	strbuf_addc(&spool->last, '\n');
	if (spool->last.len < (spool->batches.n ? BATCH_BYTES : MOST_IN_MEMORY))
		return 0;
	if (!spool->batches.n && tempfile_open(&spool->file, err) < 0)
		return -1;
	for (const char *p = spool->last.p, *end = p + spool->last.len; p < end;) {
		const char *cut = end - p > BATCH_BYTES ? p + BATCH_BYTES : end - 1;
		const char *line_end = memchr(cut, '\n', (size_t)(end - cut));
		struct span batch = { p, (size_t)(line_end + 1 - p) };

		if (tempfile_add(&spool->file, batch, err) < 0)
			return -1;
		*VEC_PUSH(spool->batches) = batch.len;
		p += batch.len;
	}
	if (spool->last.len >= MOST_IN_MEMORY)
		strbuf_release(&spool->last);
	strbuf_truncate(&spool->last, 0);
	return 0;
}

int spool_next_batch(struct spool *spool, struct span *lines, struct err *err)
{
	if (spool->batches_read >= spool->batches.n) {
		strbuf_release(&spool->loaded);
		*lines = strbuf_span(&spool->last);
		return spool->batches_read++ == spool->batches.n && lines->len;
	}

	size_t size = spool->batches.v[spool->batches_read++];

	strbuf_reserve(&spool->loaded, size);
	if (os_file_read(spool->file.file, spool->offset, spool->loaded.p, size) != (int64_t)size)
		return err_set(err, "cannot read a temporary file back");
	spool->offset += (int64_t)size;
	*lines = (struct span){ spool->loaded.p, size };
	return 1;
}

int spool_next(struct spool *spool, struct span *line, struct err *err)
{
	struct span rest = spool->unread;
	int status = rest.len ? 1 : spool_next_batch(spool, &rest, err);

	if (status <= 0)
		return status;
	*line = (struct span){ rest.p,
			       (size_t)((const char *)memchr(rest.p, '\n', rest.len) - rest.p) };
	spool->unread = (struct span){ rest.p + line->len + 1, rest.len - line->len - 1 };
	return 1;
}

void spool_rewind(struct spool *spool)
{
	spool->batches_read = 0;
	spool->offset = 0;
	spool->unread = (struct span){ 0 };
}

void spool_release(struct spool *spool)
{
	strbuf_release(&spool->last);
	strbuf_release(&spool->loaded);
	tempfile_release(&spool->file);
	free(spool->batches.v);
}
