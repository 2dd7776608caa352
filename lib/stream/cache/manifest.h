/* The cache's manifest file. Only this folder and its tests use this. */
#ifndef STREAM_CACHE_MANIFEST_H
#define STREAM_CACHE_MANIFEST_H

#include "stream/cache/cache.h"

#define MANIFEST_MAX_BYTES ((size_t)16 << 20)
#define MANIFEST_GLOB ".etwpipe-cache*.json"

/* What a request's tables depend on, as a JSON object; NULL, with errno, if the source cannot be
 * found. */
json_t *manifest_key(const struct cache_request *request);
json_t *manifest_stamp(const char *path); /* the same, with only the file's size and times */
bool manifest_key_has(const json_t *key, const char *field, const char *text);

/* Fills a zeroed entry and gives its key. NULL, with the entry unchanged, unless the bytes are a
 * manifest. Tables come out as ours or foreign; only the files can tell which were edited. */
json_t *manifest_parse(struct span bytes, struct cache_entry *entry);
json_t *manifest_load(const json_t *root, struct cache_entry *entry); /* the same, once parsed */
json_t *manifest_read(const char *path, struct cache_entry *entry);   /* the same, from a file */
int manifest_write(const char *path, json_t *key, const struct cache_entry *entry, struct err *err);

/* The mark that the tables of the manifest at path are left out. It lapses if the key changes. It
 * has a `reason`, and `replaced_ns`, which is 0 unless another file took the source's place. */
int manifest_mark_write(const char *path, json_t *key, const char *reason, int64_t replaced_ns,
			struct err *err);
json_t *manifest_mark_read(const char *path, const json_t *key); /* a new reference, or NULL */
void manifest_mark_remove(const char *path);

/* A field of a key, an origin or a record. They give "" and 0 for what is absent. */
const char *manifest_text(const json_t *object, const char *field);
int64_t manifest_number(const json_t *object, const char *field);
bool manifest_both_have(const json_t *a, const json_t *b, const char *field); /* with one value */
json_t *manifest_run(const struct cache_entry *entry); /* its `run` record, or NULL */

#endif
