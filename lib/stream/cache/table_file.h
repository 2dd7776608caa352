/* A cached table by the hash of its bytes, which its `file` record carries. Every export writes to
 * the same paths, so the path alone may lead to a table of another window, engine or trace. */
#ifndef STREAM_CACHE_TABLE_FILE_H
#define STREAM_CACHE_TABLE_FILE_H

#include "stream/cache/table_hash.h"

/* Opens the table that a `file` record describes, or the user's edit of that table, and gives the
 * path where it lies, which the caller frees. NULL if it is lost. Errors do not name the file. */
char *cache_table_open(const char *path, const char *hash, struct byte_source *bytes,
		       struct err *err);

#endif
