#include "stream/cache/table_file.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "stream/cache/manifest.h"

/* The hash is of the open file, which stays the same if another takes its name. */
static bool open_if_same(const char *path, uint64_t wanted, struct byte_source *bytes)
{
	struct err ignored;
	uint64_t hash;

	if (byte_source_open(bytes, path, "table", &ignored) == 0 &&
	    cache_bytes_hash(bytes, &hash, &ignored) == 0 && hash == wanted)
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
