/* The cache's manifest file. Only this folder and its tests use this. */
#ifndef STREAM_CACHE_MANIFEST_H
#define STREAM_CACHE_MANIFEST_H

#include "stream/cache/cache.h"

#define MANIFEST_MAX_BYTES ((size_t)16 << 20)
#define MANIFEST_GLOB ".etwpipe-cache*.json"

/* What a request's tables depend on, as a JSON object; NULL, with errno, if the source cannot be
 * found. */
json_t *manifest_key(const struct cache_request *request);
bool manifest_key_has(const json_t *key, const char *field, const char *text);

/* Fills a zeroed entry and gives its key. NULL, with the entry unchanged, unless the bytes are a
 * manifest. Tables come out as ours or foreign; only the files can tell which were edited. */
json_t *manifest_parse(struct span bytes, struct cache_entry *entry);
json_t *manifest_read(const char *path, struct cache_entry *entry); /* the same, from a file */
int manifest_write(const char *path, json_t *key, const struct cache_entry *entry, struct err *err);

/* A field of a key, an origin or a record. They give "" and 0 for what is absent. */
const char *manifest_text(const json_t *object, const char *field);
int64_t manifest_number(const json_t *object, const char *field);
json_t *manifest_run(const struct cache_entry *entry); /* its `run` record, or NULL */

#endif
