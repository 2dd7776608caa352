/* A cached table by the hash of its bytes, which its `file` record carries. Every export writes to
 * the same paths, so the path alone may lead to a table of another window, engine or trace. */
#ifndef STREAM_CACHE_TABLE_FILE_H
#define STREAM_CACHE_TABLE_FILE_H

#include "base/byte_source.h"

/* Below a folder of tables: those that an export with other options has displaced. */
#define CACHE_KEPT_DIR ".etwpipe-kept"

struct cache_hash_text {
	char text[2 * sizeof(uint64_t) + 1];
};

struct cache_hash_text cache_hash_text(uint64_t hash);
/* 1 with the hash, or 0 if there is no such file or, as after a power cut, nothing in it. */
int cache_table_hash(const char *dir, const char *name, uint64_t *hash, struct err *err);
char *cache_table_kept_path(const char *dir, uint64_t hash);

/* Opens the table that a `file` record describes, or the user's edit of that table, and gives the
 * path where it lies, which the caller frees. NULL if it is lost. Errors do not name the file. */
char *cache_table_open(const char *path, const char *hash, struct byte_source *bytes,
		       struct err *err);

#endif
