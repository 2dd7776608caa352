#include "stream/cache/origin.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "stream/cache/manifest.h"
#include "stream/cache/table_hash.h"
#include "stream/record/write.h"

enum { PIECE_BYTES = 16 << 10, PIECES = 64 };

static int pieces_hash(const struct byte_source *bytes, uint64_t *hash, struct err *err)
{
	char *piece = mem_resize(NULL, PIECE_BYTES, 1);
	int64_t spread = (bytes->size - PIECE_BYTES) / (PIECES - 1);
	int64_t step = spread > PIECE_BYTES ? spread : PIECE_BYTES;
	int status = 0;

	for (int64_t at = 0; at < bytes->size && status == 0; at += step) {
		size_t len =
			bytes->size - at < PIECE_BYTES ? (size_t)(bytes->size - at) : PIECE_BYTES;

		if ((status = byte_source_read(bytes, at, piece, len, err)) == 0)
			*hash = hash_bytes(piece, len, *hash);
	}
	free(piece);
	return status;
}

char *origin_fingerprint(const char *path)
{
	struct byte_source bytes = { 0 };
	struct err ignored;
	uint64_t hash = 0;
	char *fingerprint = NULL;

	if (byte_source_open(&bytes, path, "source", &ignored) == 0 &&
	    pieces_hash(&bytes, &hash, &ignored) == 0)
		fingerprint = str_format("%" PRId64 "-%s", bytes.size, cache_hash_text(hash).text);
	byte_source_close(&bytes);
	return fingerprint;
}

bool origin_is_packed(const char *path)
{
	return str_ends_nocase(path, ".zip");
}

/* The time is the file system's, since it is compared with the times of files. */
json_t *origin_new(const struct cache_request *request, const char *staging)
{
	char *fingerprint = origin_fingerprint(request->source);
	struct os_stat made = { 0 };

	(void)os_stat(staging, &made);

	json_t *origin = json_pack("{s:s*, s:o, s:I}", "fingerprint", fingerprint, "dir",
				   json_text(request->dir), "first_ns", (json_int_t)made.mtime_ns);
	free(fingerprint);
	return mem_check(origin);
}

/* Without a fingerprint there are the size and the time, which renaming keeps. */
static bool is_same_recording(const struct cache_entry *fresh, const json_t *key,
			      const struct cache_entry *old, const json_t *old_key)
{
	if (!old->origin)
		return manifest_both_have(key, old_key, "size") &&
		       manifest_both_have(key, old_key, "mtime_ns");
	if (origin_is_packed(manifest_text(key, "source")) !=
	    origin_is_packed(manifest_text(old_key, "source")))
		return manifest_both_have(manifest_run(fresh), manifest_run(old), "trace_id");
	return manifest_both_have(fresh->origin, old->origin, "fingerprint");
}

bool origin_inherit(struct cache_entry *fresh, const json_t *key, const struct cache_entry *old,
		    const json_t *old_key, const json_t *old_mark)
{
	if (!old_key)
		return false;
	if (is_same_recording(fresh, key, old, old_key)) {
		json_t *replaced = json_object_get(old->origin, "replaced_ns");

		json_object_set_new(fresh->origin, "first_ns",
				    json_integer(manifest_number(old->origin, "first_ns")));
		if (replaced)
			json_object_set(fresh->origin, "replaced_ns", replaced);
		return true;
	}
	/* Tables that were already left out had no place to lose. And if the earlier file is still
	 * there, it has only been given another run number. */
	if (old_mark)
		json_object_set(fresh->origin, "replaced_ns",
				json_object_get(old_mark, "replaced_ns"));
	else if (manifest_both_have(key, old_key, "source") ||
		 !file_exists(manifest_text(old_key, "source")))
		json_object_set(fresh->origin, "replaced_ns", json_object_get(key, "change_ns"));
	return false;
}
