/* What names and headers say of whether two files are parts of one recording. Private to
 * format/etl. */
#ifndef FORMAT_ETL_BELONGING_H
#define FORMAT_ETL_BELONGING_H

#include "format/etl/header.h"

#define MAX_RUNDOWN_DELAY (10 * FILETIME_SECOND)

/* Are both X.etl, X.kernel*.etl, X.clr*.etl or X.user*.etl, with one X? */
bool etl_named_like_parts(const char *a, const char *b);

bool etl_peek_header(const char *path, struct etl_file_header *header);
/* For X.etl: X.kernel.etl, if that is there and of the same time; else NULL. The caller frees it.
 */
char *etl_kernel_file_beside(const char *path);

static inline int64_t etl_header_end(const struct etl_file_header *header)
{
	return header->end_time ? header->end_time : INT64_MAX - MAX_RUNDOWN_DELAY;
}

#endif
