/* Bytes to read at any offset, from a file or from memory. */
#ifndef FORMAT_ETL_SOURCE_H
#define FORMAT_ETL_SOURCE_H

#include <stdint.h>

#include "base/str.h"

struct etl_source {
	struct os_file *file; /* or NULL, and then: */
	const uint8_t *bytes;
	int64_t size;
};

static inline struct etl_source etl_source_of(struct span bytes)
{
	return (struct etl_source){ NULL, (const uint8_t *)bytes.p, (int64_t)bytes.len };
}

/* Exactly len bytes, or a failure that names the offset. */
int etl_source_read(const struct etl_source *source, int64_t offset, void *buffer, size_t len,
		    struct err *err);

#endif
