#include "stream/cache/cache.h"

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "stream/cache/manifest.h"
#include "stream/cache/origin.h"
#include "stream/cache/table_hash.h"

/* One slot of one folder, as it was last seen. */
struct cache_slot {
	const struct cache_request *request;
	char *manifest, *lock, *staging;
	json_t *key;  /* of the manifest; NULL without one */
	json_t *mark; /* if its tables are left out */
	struct cache_entry held;
	bool damaged;	     /* there is a manifest, but it says nothing */
	bool incomplete;     /* a table that it lists is missing, and was left out of held */
	bool lacks_shortcut; /* that is missing or has changed */
};

void cache_entry_release(struct cache_entry *entry)
{
	for (size_t i = 0; i < entry->tables.n; i++)
		free(entry->tables.v[i].name);
	free(entry->tables.v);
	free(entry->dir);
	free(entry->engine);
	json_decref(entry->records);
	json_decref(entry->origin);
	*entry = (struct cache_entry){ 0 };
}

void cache_add_table(struct cache_entry *entry, const char *name, bool recorded)
{
	*VEC_PUSH(entry->tables) =
		(struct cache_table){ .name = mem_strdup(name), .recorded = recorded };
}

static struct cache_table *entry_table(const struct cache_entry *entry, const char *name)
{
	for (size_t i = 0; i < entry->tables.n; i++)
		if (!strcmp(entry->tables.v[i].name, name))
			return &entry->tables.v[i];
	return NULL;
}

/* Ours first and then the user's, as a manifest gives them back. */
static int table_compare(const void *left, const void *right)
{
	const struct cache_table *a = left, *b = right;
	int by_owner = (a->owner == CACHE_FOREIGN) - (b->owner == CACHE_FOREIGN);
	return by_owner ? by_owner : strcmp(a->name, b->name);
}

static char *slot_path(const struct cache_request *request, const char *role, const char *suffix)
{
	char *slot = path_component(request->slot);
	char *name = str_format(".etwpipe-%s-%s%s", role, slot, suffix);
	char *path = path_join(request->dir, name);
	free(name);
	free(slot);
	return path;
}

bool cache_has_slot(const char *dir, const char *slot)
{
	char *manifest =
		slot_path(&(struct cache_request){ .dir = dir, .slot = slot }, "cache", ".json");
	bool exists = file_exists(manifest);

	free(manifest);
	return exists;
}

static void slot_forget(struct cache_slot *slot)
{
	cache_entry_release(&slot->held);
	json_decref(slot->key);
	json_decref(slot->mark);
	slot->key = slot->mark = NULL;
	slot->damaged = false;
	slot->incomplete = false;
	slot->lacks_shortcut = false;
}

static int slot_check_tables(struct cache_slot *slot, struct err *err)
{
	struct cache_entry *held = &slot->held;
	for (size_t i = held->tables.n; i-- > 0;) {
		struct cache_table *table = &held->tables.v[i];
		uint64_t hash;
		int found = cache_table_hash(slot->request->dir, table->name, &hash, err);
		if (found < 0)
			return -1;
		if (str_equal(table->name, slot->request->shortcut) && table->owner == CACHE_OURS) {
			slot->lacks_shortcut = !found || hash != table->hash;
		} else if (!found) {
			slot->incomplete = true;
			free(table->name);
			*table = held->tables.v[--held->tables.n];
		} else if (table->owner == CACHE_OURS && hash != table->hash) {
			table->owner = CACHE_EDITED;
		}
	}
	VEC_SORT(held->tables, table_compare);
	return 0;
}

static int slot_inspect(struct cache_slot *slot, struct err *err)
{
	struct strbuf bytes = { 0 };

	slot_forget(slot);
	if (!file_exists(slot->manifest))
		return 0;
	int status = file_read(slot->manifest, MANIFEST_MAX_BYTES, &bytes, err);
	if (status == 0) {
		slot->key = manifest_parse(strbuf_span(&bytes), &slot->held);
		slot->mark = manifest_mark_read(slot->manifest, slot->key);
		slot->damaged = !slot->key;
		status = slot_check_tables(slot, err);
	}
	strbuf_release(&bytes);
	return status;
}

static bool slot_is_current(const struct cache_slot *slot, const json_t *key)
{
	return !slot->request->force && !slot->incomplete && !slot->lacks_shortcut &&
	       !slot->held.provisional && json_equal(slot->key, key);
}

static int slot_serve(struct cache_slot *slot, struct cache_entry *entry)
{
	*entry = slot->held;
	entry->reused = true;
	slot->held = (struct cache_entry){ 0 };
	return 0;
}

bool cache_recall(const char *dir, const char *slot, struct cache_entry *entry)
{
	struct cache_request request = { .dir = dir, .slot = slot };
	struct cache_slot found = { &request, .manifest = slot_path(&request, "cache", ".json") };
	struct err err;
	bool is_whole = slot_inspect(&found, &err) == 0 && found.key && !found.incomplete;

	slot_serve(&found, entry);
	entry->dir = mem_strdup(dir);
	slot_forget(&found);
	free(found.manifest);
	return is_whole;
}

static bool keys_share_source(json_t *a, json_t *b)
{
	static const char *const others[] = { "engine", "options", "revision" };

	for (size_t i = 0; a && b && i < COUNT_OF(others); i++) {
		json_object_del(a, others[i]);
		json_object_del(b, others[i]);
	}
	return json_equal(a, b);
}

bool cache_read_table(const struct cache_request *request, const char *name, size_t limit,
		      struct strbuf *bytes)
{
	struct cache_request any = *request;
	struct cache_entry held = { 0 };
	char *manifest = slot_path(request, "cache", ".json");
	char *path = path_join(request->dir, name);
	struct err ignored;
	uint64_t hash;

	any.engine = "";

	json_t *stored = manifest_read(manifest, &held), *present = manifest_key(&any);
	const struct cache_table *table = entry_table(&held, name);
	bool serves = table && table->owner == CACHE_OURS && keys_share_source(stored, present) &&
		      file_read(path, limit, bytes, &ignored) == 0;
	struct byte_source read = byte_source_of(strbuf_span(bytes));

	serves = serves && cache_bytes_hash(&read, &hash, &ignored) == 0 && hash == table->hash;
	json_decref(present);
	json_decref(stored);
	free(path);
	free(manifest);
	cache_entry_release(&held);
	return serves;
}

static int slot_serve_orphans(struct cache_slot *slot, struct cache_entry *entry, struct err *err)
{
	const struct cache_request *request = slot->request;

	if (slot_inspect(slot, err) < 0)
		return -1;
	if (!slot->held.tables.n || !manifest_key_has(slot->key, "source", request->source))
		return err_set(err, "%s: no such file", request->source);
	if (slot->mark)
		return err_set(err, "%s: no such file, and its tables in %s are left out, since %s",
			       request->source, request->dir, manifest_text(slot->mark, "reason"));
	slot->held.is_orphan = true;
	if (!manifest_key_has(slot->key, "options", request->options))
		cache_add_issue(
			&slot->held, SEVERITY_WARNING, "source_gone",
			"%s is gone, and its tables were exported with other options; they are used as they are",
			request->source);
	else if (slot->incomplete)
		cache_add_issue(&slot->held, SEVERITY_WARNING, "source_gone",
				"%s is gone, and so are some of its tables in %s", request->source,
				request->dir);
	return slot_serve(slot, entry);
}

/* Decides whether a new table may take its name, or must give way to what is there. */
static int slot_claim(const struct cache_slot *slot, struct cache_table *table, struct err *err)
{
	const struct cache_table *old = entry_table(&slot->held, table->name);
	uint64_t present;

	int found = cache_table_hash(slot->staging, table->name, &table->hash, err);
	if (found == 0)
		return err_set(err, "%s: table %s was not written", slot->staging, table->name);
	if (found < 0 ||
	    (found = cache_table_hash(slot->request->dir, table->name, &present, err)) < 0)
		return -1;
	if (!found || present == table->hash)
		table->owner = CACHE_OURS;
	else if (old)
		table->owner = old->owner;
	else
		table->owner = slot->damaged ? CACHE_EDITED : CACHE_FOREIGN;
	return 0;
}

/* One rename, so that a reader finds the table in one place or the other. */
static int table_keep(const char *dir, const struct cache_table *table, const char *path,
		      struct err *err)
{
	char *kept = cache_table_kept_path(dir, table->hash), *folder = path_dir(kept);
	int status = dir_make(folder, err);

	if (status == 0 && os_rename(path, kept) < 0)
		status = err_sys(err, "cannot move %s to %s", path, kept);
	free(folder);
	free(kept);
	return status;
}

static int slot_drop_kept(const struct cache_slot *slot, struct err *err)
{
	char *folder = path_join(slot->request->dir, CACHE_KEPT_DIR);
	int status = dir_exists(folder) ? dir_remove_tree(folder, err) : 0;

	free(folder);
	return status;
}

/* Keeps or removes our old tables, but not those that would come back unchanged: another run may be
 * about to read them. Edited ones stay listed, so that their warning lasts. */
static int slot_retire(const struct cache_slot *slot, struct cache_entry *entry, bool keep,
		       struct err *err)
{
	int status = 0;
	for (size_t i = 0; i < slot->held.tables.n && status == 0; i++) {
		const struct cache_table *old = &slot->held.tables.v[i];
		const struct cache_table *fresh = entry_table(entry, old->name);
		char *path = path_join(slot->request->dir, old->name);
		bool goes = old->owner == CACHE_OURS && !(fresh && fresh->hash == old->hash);

		if (old->owner == CACHE_EDITED && !fresh)
			*VEC_PUSH(entry->tables) = (struct cache_table){
				.name = mem_strdup(old->name),
				.owner = CACHE_EDITED,
			};
		else if (goes && keep && !str_equal(old->name, slot->request->shortcut))
			status = table_keep(slot->request->dir, old, path, err);
		else if (goes && os_remove(path) < 0 && errno != ENOENT)
			status = err_sys(err, "cannot remove %s", path);
		free(path);
	}
	return status;
}

static int slot_move_in(const struct cache_slot *slot, const char *name, struct err *err)
{
	char *from = path_join(slot->staging, name);
	char *to = path_join(slot->request->dir, name);
	int status = os_rename(from, to) < 0 ? err_sys(err, "cannot write %s", to) : 0;
	free(from);
	free(to);
	return status;
}

/* Old tables go, then the manifest changes, then new tables come. Stopping anywhere leaves a
 * manifest that lacks tables, never one that describes the wrong ones. */
static int slot_commit(const struct cache_slot *slot, json_t *key, struct cache_entry *entry,
		       struct err *err)
{
	bool is_same = origin_inherit(entry, key, &slot->held, slot->key, slot->mark);
	bool keeps = slot->request->keeps_displaced;

	for (size_t i = 0; i < entry->tables.n; i++)
		if (slot_claim(slot, &entry->tables.v[i], err) < 0)
			return -1;
	if (keeps && !is_same && slot_drop_kept(slot, err) < 0)
		return -1;
	if (slot_retire(slot, entry, keeps && is_same, err) < 0)
		return -1;
	VEC_SORT(entry->tables, table_compare);
	if (manifest_write(slot->manifest, key, entry, err) < 0)
		return -1;
	for (size_t i = 0; i < entry->tables.n; i++)
		if (entry->tables.v[i].owner == CACHE_OURS &&
		    slot_move_in(slot, entry->tables.v[i].name, err) < 0)
			return -1;
	return 0;
}

static int slot_refill(struct cache_slot *slot, json_t *key, struct cache_entry *entry,
		       struct err *err)
{
	const struct cache_request *request = slot->request;
	struct err ignored;

	if (dir_exists(slot->staging) && dir_remove_tree(slot->staging, err) < 0)
		return -1;
	entry->engine = mem_strdup(request->engine);
	int status = dir_make(slot->staging, err);
	entry->origin = origin_new(request, slot->staging);
	if (status == 0 && request->produce)
		status = request->produce(request->context, slot->staging, entry, err);
	/* An export can take an hour, and a table may have been edited meanwhile. */
	if (status == 0)
		status = slot_inspect(slot, err);
	if (status == 0)
		status = slot_commit(slot, key, entry, err);
	(void)dir_remove_tree(slot->staging, &ignored);
	return status;
}

static bool slot_looks_edited(const struct cache_slot *slot)
{
	for (size_t i = 0; i < slot->held.tables.n; i++)
		if (slot->held.tables.v[i].owner == CACHE_EDITED)
			return true;
	return false;
}

/* The key was taken before the source is read, so a source that changes meanwhile is not current
 * next time. A current slot needs no lock, and so may be read-only. But without the lock, a table
 * that another export has just written looks like an edited one. */
static int slot_fetch(struct cache_slot *slot, json_t *key, struct cache_entry *entry,
		      struct err *err)
{
	if (slot_inspect(slot, err) < 0)
		return -1;
	if (slot_is_current(slot, key) && !slot_looks_edited(slot))
		return slot_serve(slot, entry);
	if (dir_make(slot->request->dir, err) < 0)
		return -1;

	struct os_lock *lock = os_lock(slot->lock);
	if (!lock && slot_is_current(slot, key))
		return slot_serve(slot, entry);
	if (!lock)
		return err_sys(err, "cannot write in %s", slot->request->dir);
	int status = slot_inspect(slot, err);
	if (status == 0 && slot_is_current(slot, key))
		status = slot_serve(slot, entry);
	else if (status == 0)
		status = slot_refill(slot, key, entry, err);
	os_unlock(lock);
	return status;
}

int cache_fetch(const struct cache_request *request, struct cache_entry *entry, struct err *err)
{
	struct cache_slot slot = {
		.request = request,
		.manifest = slot_path(request, "cache", ".json"),
		.lock = slot_path(request, "lock", ""),
		.staging = slot_path(request, "staging", ""),
	};
	json_t *key = manifest_key(request);
	int status;

	if (key)
		status = slot_fetch(&slot, key, entry, err);
	else if (errno == ENOENT)
		status = slot_serve_orphans(&slot, entry, err);
	else
		status = err_sys(err, "cannot read %s", request->source);
	if (key && status == 0 && slot.mark)
		manifest_mark_remove(slot.manifest);
	entry->dir = mem_strdup(request->dir);
	json_decref(key);
	slot_forget(&slot);
	free(slot.manifest);
	free(slot.lock);
	free(slot.staging);
	return status;
}
