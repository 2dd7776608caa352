/* Bytes to read at any offset, from a file or from memory, on any thread. Errors do not name the
 * file. */
#ifndef BASE_BYTE_SOURCE_H
#define BASE_BYTE_SOURCE_H

#include <stdint.h>

#include "base/str.h"

struct byte_source {
	struct os_file *file; /* or NULL, and then: */
	const uint8_t *bytes;
	int64_t size;
};

static inline struct byte_source byte_source_of(struct span bytes)
{
	return (struct byte_source){ NULL, (const uint8_t *)bytes.p, (int64_t)bytes.len };
}

/* what is the kind of file that is expected, for the error about a folder or a pipe. */
int byte_source_open(struct byte_source *source, const char *path, const char *what,
		     struct err *err);
void byte_source_close(struct byte_source *source); /* harmless for memory, or if zeroed */

/* Exactly len bytes, or a failure that names the offset. */
int byte_source_read(const struct byte_source *source, int64_t offset, void *buffer, size_t len,
		     struct err *err);

#endif
