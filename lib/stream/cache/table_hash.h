/* The hash that names a cached table, and where a displaced table is kept under it. */
#ifndef STREAM_CACHE_TABLE_HASH_H
#define STREAM_CACHE_TABLE_HASH_H

#include "base/byte_source.h"

/* Below a folder of tables: those that an export with other options has displaced. */
#define CACHE_KEPT_DIR ".etwpipe-kept"

struct cache_hash_text {
	char text[2 * sizeof(uint64_t) + 1];
};

struct cache_hash_text cache_hash_text(uint64_t hash);
int cache_bytes_hash(const struct byte_source *bytes, uint64_t *hash, struct err *err);
/* 1 with the hash, or 0 if there is no such file or, as after a power cut, nothing in it. */
int cache_table_hash(const char *dir, const char *name, uint64_t *hash, struct err *err);
char *cache_table_kept_path(const char *dir, uint64_t hash);

#endif
