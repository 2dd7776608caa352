#include "stream/cache/table_file.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "stream/cache/manifest.h"

enum { HASH_CHUNK = 64 << 10 }; /* the hashes in released manifests depend on it */

struct cache_hash_text cache_hash_text(uint64_t hash)
{
	struct cache_hash_text hex;

	snprintf(hex.text, sizeof hex.text, "%016" PRIx64, hash);
	return hex;
}

static int bytes_hash(const struct byte_source *bytes, uint64_t *hash, struct err *err)
{
	char *chunk = mem_resize(NULL, HASH_CHUNK, 1);
	int status = 0;

	*hash = 0;
	for (int64_t at = 0; at < bytes->size && status == 0; at += HASH_CHUNK) {
		size_t len =
			bytes->size - at < HASH_CHUNK ? (size_t)(bytes->size - at) : HASH_CHUNK;

		if ((status = byte_source_read(bytes, at, chunk, len, err)) == 0)
			*hash = hash_bytes(chunk, len, *hash);
	}
	free(chunk);
	return status;
}

int cache_table_hash(const char *dir, const char *name, uint64_t *hash, struct err *err)
{
	char *path = path_join(dir, name);
	struct byte_source bytes = { 0 };
	int status = 0;

	*hash = 0;
	bytes.file = os_file_open(path, &bytes.size);
	if (!bytes.file && errno != ENOENT)
		status = err_sys(err, "cannot read %s", path);
	else if (bytes.file)
		status = bytes_hash(&bytes, hash, err) < 0 ? err_prefix(err, "%s", path)
							   : bytes.size > 0;
	byte_source_close(&bytes);
	free(path);
	return status;
}

char *cache_table_kept_path(const char *dir, uint64_t hash)
{
	return str_format("%s/" CACHE_KEPT_DIR "/%s", dir, cache_hash_text(hash).text);
}

/* The hash is of the open file, which stays the same if another takes its name. */
static bool open_if_same(const char *path, uint64_t wanted, struct byte_source *bytes)
{
	struct err ignored;
	uint64_t hash;

	if (byte_source_open(bytes, path, "table", &ignored) == 0 &&
	    bytes_hash(bytes, &hash, &ignored) == 0 && hash == wanted)
		return true;
	byte_source_close(bytes);
	return false;
}

static bool manifest_lists(const char *manifest, const char *name, uint64_t hash)
{
	struct cache_entry entry = { 0 };
	bool listed = false;

	json_decref(manifest_read(manifest, &entry));
	for (size_t i = 0; i < entry.tables.n; i++)
		listed |= entry.tables.v[i].hash == hash && !strcmp(entry.tables.v[i].name, name);
	cache_entry_release(&entry);
	return listed;
}

/* While a manifest lists the table, no export has replaced it, so any change is the user's. */
static bool open_if_listed(const char *manifest, const char *path, uint64_t hash,
			   struct byte_source *bytes)
{
	struct os_stat before, after;
	struct err ignored;

	if (os_stat(manifest, &before) == 0 && manifest_lists(manifest, path_name(path), hash) &&
	    byte_source_open(bytes, path, "table", &ignored) == 0 &&
	    os_stat(manifest, &after) == 0 && before.change_ns == after.change_ns &&
	    before.size == after.size)
		return true;
	byte_source_close(bytes);
	return false;
}

static bool open_if_edited(const char *dir, const char *path, uint64_t hash,
			   struct byte_source *bytes)
{
	struct strlist names = { 0 };
	struct err ignored;
	bool is_open = false;

	(void)dir_list(dir, &names, &ignored);
	for (size_t i = 0; i < names.n && !is_open; i++) {
		char *manifest = path_join(dir, names.v[i]);

		is_open = str_glob(MANIFEST_GLOB, names.v[i]) &&
			  open_if_listed(manifest, path, hash, bytes);
		free(manifest);
	}
	strlist_release(&names);
	return is_open;
}

char *cache_table_open(const char *path, const char *hash, struct byte_source *bytes,
		       struct err *err)
{
	uint64_t wanted = strtoull(hash, NULL, 16);
	char *dir = path_dir(path), *kept = cache_table_kept_path(dir, wanted), *place = NULL;

	if (open_if_same(path, wanted, bytes) || open_if_edited(dir, path, wanted, bytes))
		place = mem_strdup(path);
	else if (open_if_same(kept, wanted, bytes))
		place = mem_strdup(kept);
	else if (byte_source_open(bytes, path, "table", err) == 0)
		err_format(
			err,
			"this is not the table that the stream describes, since another trace or snapshot has been exported in its place; make the stream again");
	if (!place)
		byte_source_close(bytes);
	free(kept);
	free(dir);
	return place;
}
