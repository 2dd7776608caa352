#include "trace/export/pdb_list.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/write.h"

#define LIST_FILE "Symbols.json"
#define MAX_LIST_SIZE (64u << 20)

static struct words stamp_of(struct symbols *symbols, const char *name, const char *key)
{
	return words_format("%016" PRIx64, symbols_stamp(symbols, name, key));
}

int pdb_list_cache(struct symbols *symbols, const char *staging, struct cache_entry *entry,
		   struct err *err)
{
	json_t *list = mem_check(json_array());
	struct strbuf text = { 0 };
	char *path = path_join(staging, LIST_FILE);

	for (size_t i = 0; i < symbols->files.n; i++) {
		const struct symbol_file *file = &symbols->files.v[i];

		json_array_append_new(
			list, json_pack("{s:o, s:s, s:I, s:b, s:s}", "name", json_text(file->name),
					"key", file->key, "image_size",
					(json_int_t)file->image_size, "found", file->pdb != NULL,
					"stamp", stamp_of(symbols, file->name, file->key).text));
	}
	json_add_compact(&text, list);
	cache_add_table(entry, LIST_FILE, true);

	int status = file_write(path, strbuf_span(&text), err);

	free(path);
	strbuf_release(&text);
	json_decref(list);
	return status;
}

/* Only a server can tell whether it has gained a file. */
static bool item_is_stale(struct symbols *symbols, json_t *item)
{
	const char *name, *key, *stamp;
	json_int_t image_size;
	int found;

	if (json_unpack(item, "{s:s, s:s, s:I, s:b, s:s}", "name", &name, "key", &key, "image_size",
			&image_size, "found", &found, "stamp", &stamp) < 0)
		return true;
	return strcmp(stamp, stamp_of(symbols, name, key).text) != 0 ||
	       (!found && symbol_path_has_server(symbols->path) &&
		symbols_find_build(symbols, name, key, (uint64_t)image_size).pdb);
}

bool pdb_list_is_stale(const char *dir, struct symbol_path *path, const char *trace_path)
{
	char *file = path_join(dir, LIST_FILE);
	struct strbuf text = { 0 };
	struct symbols symbols;
	struct err ignored;
	bool is_stale = false;

	symbols_init(&symbols, path, trace_path, NULL);
	if (file_read(file, MAX_LIST_SIZE, &text, &ignored) == 0) {
		json_t *list = json_loadb(strbuf_str(&text), text.len, 0, NULL);

		is_stale = !json_is_array(list);
		for (size_t i = 0; !is_stale && i < json_array_size(list); i++)
			is_stale = item_is_stale(&symbols, json_array_get(list, i));
		json_decref(list);
	}
	symbols_release(&symbols);
	strbuf_release(&text);
	free(file);
	return is_stale;
}
