#include "stream/cache/manifest.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/version.h"
#include "stream/cache/table_hash.h"
#include "stream/record/write.h"

/* A part that cannot be found has zeros, and the producer reports it. */
static json_t *parts_json(const struct strlist *parts)
{
	json_t *list = parts ? mem_check(json_array()) : NULL;
	for (size_t i = 0; parts && i < parts->n; i++) {
		struct os_stat info = { 0 };
		(void)os_stat(parts->v[i], &info);
		json_array_append_new(list,
				      json_pack("[o, I, I, I]", json_text(parts->v[i]),
						(json_int_t)info.size, (json_int_t)info.mtime_ns,
						(json_int_t)info.change_ns));
	}
	return list;
}

json_t *manifest_stamp(const char *path)
{
	struct os_stat info;
	if (os_stat(path, &info) < 0)
		return NULL;
	return mem_check(json_pack("{s:I, s:I, s:I}", "size", (json_int_t)info.size, "mtime_ns",
				   (json_int_t)info.mtime_ns, "change_ns",
				   (json_int_t)info.change_ns));
}

json_t *manifest_key(const struct cache_request *request)
{
	json_t *stamp = manifest_stamp(request->source);
	if (!stamp)
		return NULL;

	json_t *key = mem_check(json_pack(
		"{s:o, s:s, s:o, s:s, s:s*, s:o*}", "source", json_text(request->source), "engine",
		request->engine, "options", json_text(request->options ? request->options : ""),
		"version", ETWPIPE_VERSION, "revision", request->revision, "parts",
		parts_json(request->parts)));
	json_object_update(key, stamp);
	json_decref(stamp);
	return key;
}

bool manifest_key_has(const json_t *key, const char *field, const char *text)
{
	json_t *wanted = json_text(text ? text : "");
	bool equal = json_equal(json_object_get(key, field), wanted);
	json_decref(wanted);
	return equal;
}

/* Tables are removed by these names, so one must not lead out of the folder. */
static bool name_is_plain(const char *name)
{
	return name[0] && name[0] != '.' && !strpbrk(name, "/\\:");
}

/* Is it an array whose items all have a text under that key, and one that the test accepts? */
static bool items_have(const json_t *list, const char *key, bool (*accepts)(const char *))
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *text = json_string_value(json_object_get(json_array_get(list, i), key));
		if (!text || (accepts && !accepts(text)))
			return false;
	}
	return json_is_array(list);
}

static void tables_load(struct cache_entry *entry, const json_t *list, enum cache_owner owner)
{
	size_t i;
	const json_t *item;
	json_array_foreach (list, i, item) {
		const char *hash = json_string_value(json_object_get(item, "hash"));
		*VEC_PUSH(entry->tables) = (struct cache_table){
			.name = mem_strdup(json_string_value(json_object_get(item, "name"))),
			.recorded = json_is_true(json_object_get(item, "recorded")),
			.owner = owner,
			.hash = hash ? strtoull(hash, NULL, 16) : 0,
		};
	}
}

json_t *manifest_load(const json_t *root, struct cache_entry *entry)
{
	json_t *key = json_object_get(root, "key");
	json_t *records = json_object_get(root, "records");
	const json_t *ours = json_object_get(root, "tables");
	const json_t *foreign = json_object_get(root, "foreign");
	const char *engine = json_string_value(json_object_get(root, "engine"));

	if (!json_is_object(key) || !engine || !items_have(records, "type", NULL) ||
	    !items_have(ours, "name", name_is_plain) || !items_have(foreign, "name", name_is_plain))
		return NULL;
	entry->engine = mem_strdup(engine);
	entry->records = json_incref(records);
	entry->origin = json_incref(json_object_get(root, "origin"));
	entry->provisional = json_is_true(json_object_get(root, "provisional"));
	tables_load(entry, ours, CACHE_OURS);
	tables_load(entry, foreign, CACHE_FOREIGN);
	return json_incref(key);
}

json_t *manifest_parse(struct span bytes, struct cache_entry *entry)
{
	json_t *root = json_loadb(bytes.p, bytes.len, 0, NULL);
	json_t *key = manifest_load(root, entry);

	json_decref(root);
	return key;
}

static json_t *json_file_read(const char *path)
{
	struct strbuf bytes = { 0 };
	struct err ignored;
	json_t *root = file_read(path, MANIFEST_MAX_BYTES, &bytes, &ignored) < 0
			       ? NULL
			       : json_loadb(strbuf_str(&bytes), bytes.len, 0, NULL);

	strbuf_release(&bytes);
	return root;
}

json_t *manifest_read(const char *path, struct cache_entry *entry)
{
	json_t *root = json_file_read(path);
	json_t *key = manifest_load(root, entry);

	json_decref(root);
	return key;
}

static json_t *tables_json(const struct cache_entry *entry, bool foreign)
{
	json_t *list = mem_check(json_array());
	for (size_t i = 0; i < entry->tables.n; i++) {
		const struct cache_table *table = &entry->tables.v[i];
		struct cache_hash_text hash = cache_hash_text(table->hash);
		if ((table->owner == CACHE_FOREIGN) != foreign)
			continue;
		json_array_append_new(list,
				      json_pack("{s:o, s:b, s:s}", "name", json_text(table->name),
						"recorded", table->recorded, "hash", hash.text));
	}
	return list;
}

/* Takes the reference. */
static int json_file_write(const char *path, json_t *root, struct err *err)
{
	struct strbuf text = { 0 };

	json_add_compact(&text, root);
	strbuf_addc(&text, '\n');
	int status = file_write(path, strbuf_span(&text), err);
	strbuf_release(&text);
	json_decref(root);
	return status;
}

int manifest_write(const char *path, json_t *key, const struct cache_entry *entry, struct err *err)
{
	json_t *root = mem_check(
		json_pack("{s:O, s:s, s:O, s:O*, s:b, s:o, s:o, s:o}", "source",
			  json_object_get(key, "source"), "engine", entry->engine, "key", key,
			  "origin", entry->origin, "provisional", entry->provisional, "tables",
			  tables_json(entry, false), "foreign", tables_json(entry, true), "records",
			  entry->records ? json_incref(entry->records) : json_array()));

	return json_file_write(path, root, err);
}

static char *mark_path(const char *manifest)
{
	return str_format("%s.left-out", manifest);
}

int manifest_mark_write(const char *path, json_t *key, const char *reason, int64_t replaced_ns,
			struct err *err)
{
	char *mark = mark_path(path);
	json_t *root = json_pack("{s:o, s:I, s:O}", "reason", json_text(reason), "replaced_ns",
				 (json_int_t)replaced_ns, "key", key);
	int status = json_file_write(mark, mem_check(root), err);

	free(mark);
	return status;
}

json_t *manifest_mark_read(const char *path, const json_t *key)
{
	char *mark = mark_path(path);
	json_t *root = json_file_read(mark);

	free(mark);
	if (json_equal(json_object_get(root, "key"), key))
		return root;
	json_decref(root);
	return NULL;
}

void manifest_mark_remove(const char *path)
{
	char *mark = mark_path(path);

	(void)os_remove(mark);
	free(mark);
}

const char *manifest_text(const json_t *object, const char *field)
{
	const char *text = json_string_value(json_object_get(object, field));
	return text ? text : "";
}

int64_t manifest_number(const json_t *object, const char *field)
{
	return json_integer_value(json_object_get(object, field));
}

bool manifest_both_have(const json_t *a, const json_t *b, const char *field)
{
	return json_equal(json_object_get(a, field), json_object_get(b, field));
}

json_t *manifest_run(const struct cache_entry *entry)
{
	size_t i;
	json_t *record;
	json_array_foreach (entry->records, i, record)
		if (!strcmp(manifest_text(record, "type"), "run"))
			return record;
	return NULL;
}
