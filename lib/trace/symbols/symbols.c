#include "trace/symbols/symbols.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "trace/symbols/download.h"

/* The search for one build's file. */
struct pdb_search {
	struct symbols *symbols;
	const char *name, *key;
	uint64_t image_size;
	struct symbol_file result;
};

/* The trace's own folder, and where PerfView and WPR put the files that they make for it. */
static void near_list(struct strlist *dirs, const char *trace_path)
{
	char *dir = path_dir(trace_path);

	strlist_take(dirs, dir);
	strlist_take(dirs, path_join(dir, "symbols"));
	strlist_take(dirs, str_format("%s.NGENPDB", trace_path));
}

void symbols_init(struct symbols *symbols, struct symbol_path *path, const char *trace_path,
		  const struct zip *archive)
{
	*symbols = (struct symbols){ .path = path, .archive = archive };
	if (trace_path)
		near_list(&symbols->near, trace_path);
}

void symbols_release(struct symbols *symbols)
{
	for (size_t i = 0; i < symbols->files.n; i++) {
		pdb_close(symbols->files.v[i].pdb);
		free(symbols->files.v[i].absence);
		free(symbols->files.v[i].name);
		free(symbols->files.v[i].key);
	}
	free(symbols->files.v);
	intmap_release(&symbols->images);
	free(symbols->image_files.v);
	store_listings_release(&symbols->listings);
	map_release(&symbols->index);
	strlist_release(&symbols->near);
	issues_release(&symbols->warnings);
}

/* Takes a candidate, or the error in place of one. The first refusal is the one to report. */
static void search_consider(struct pdb_search *search, const char *place, struct pdb *pdb,
			    struct err *err)
{
	if (pdb && search->symbols->wants_lines)
		pdb_want_lines(pdb);
	if (pdb && strcmp(pdb_key(pdb), search->key) != 0) {
		err_format(err, "it is for another build: %s, not %s", pdb_key(pdb), search->key);
	} else if (pdb && pdb_load(pdb, search->image_size, err) == 0) {
		search->result.pdb = pdb;
		return;
	}
	pdb_close(pdb);
	if (!search->result.absence)
		search->result.absence = str_format("%s: %s", place, err->text);
}

static const char *last_part(const char *windows_path)
{
	const char *name = windows_path;

	for (const char *p = windows_path; *p; p++)
		if (*p == '\\' || *p == '/')
			name = p + 1;
	return name;
}

static void search_archive(struct pdb_search *search, const struct zip *archive)
{
	for (size_t i = 0; i < archive->members.n && !search->result.pdb; i++) {
		const struct zip_member *member = &archive->members.v[i];
		struct strbuf bytes = { 0 };
		struct pdb *pdb = NULL;
		struct err err;

		if (str_compare_nocase(last_part(member->name), search->name) != 0)
			continue;
		if (zip_read(archive, member, SYMBOLS_MAX_ARCHIVED_SIZE, &bytes, &err) == 0)
			pdb = pdb_open_memory(strbuf_span(&bytes), &err);
		search_consider(search, member->name, pdb, &err);
		strbuf_release(&bytes);
	}
}

static void search_folder(struct pdb_search *search, const char *dir, bool is_named)
{
	struct store_answer answer =
		store_find(&search->symbols->listings, dir, search->name, search->key, is_named);
	struct err err;

	if (answer.path)
		search_consider(search, answer.path, pdb_open(answer.path, &err), &err);
	else if (answer.refusal && !search->result.absence)
		search->result.absence = mem_strdup(answer.refusal);
	free(answer.path);
	free(answer.refusal);
}

static int cache_keep(const struct pdb_search *search, const char *cache, const char *download,
		      struct err *err)
{
	char *dir = str_format("%s/%s/%s", cache, search->name, search->key);
	char *path = path_join(dir, search->name);
	int status = dir_make(dir, err);

	if (status == 0 && os_rename(download, path) < 0)
		status = err_sys(err, "cannot write %s", path);
	free(path);
	free(dir);
	return status;
}

/* A download gets its name in the cache only once it has proved whole and right. */
static int server_fetch(struct pdb_search *search, const struct symbol_place *server,
			const char *staging, struct err *err)
{
	char *download = path_join(staging, "download");
	enum download_result result =
		download_symbol_file(server->url, search->name, search->key, download, err);
	int status = result == DOWNLOAD_FAILED ? -1 : 0;

	if (result == DOWNLOAD_DONE)
		search_consider(search, server->label, pdb_open(download, err), err);
	if (search->result.pdb && server->cache)
		status = cache_keep(search, server->cache, download, err);
	free(download);
	return status;
}

/* The staging folder has to be new, since other users can write in the temporary folder. */
static void search_server(struct pdb_search *search, struct symbol_place *server)
{
	char *dir = server->cache ? path_absolute(NULL, server->cache) : os_temp_dir();
	char *beside = path_join(dir, "etwpipe-download");
	char *staging = file_aside_name(beside);
	struct err err, ignored;
	int status = dir_make(dir, &err);

	dir_clear_abandoned(dir);
	if (status == 0 && os_mkdir(staging) < 0)
		status = err_sys(&err, "cannot write in %s", dir);
	if (status == 0) {
		status = server_fetch(search, server, staging, &err);
		(void)dir_remove_tree(staging, &ignored);
	}
	server->is_down = status < 0;
	if (server->is_down)
		issues_warn(&search->symbols->warnings, "symbols",
			    "%s: %s; no more symbols are fetched from there", server->label,
			    err.text);
	free(staging);
	free(beside);
	free(dir);
}

/* One thread asks at a time, so that traces which want the same file do not all ask for it. */
static void search_server_once(struct pdb_search *search, struct symbol_place *server)
{
	struct os_monitor *monitor = search->symbols->path->monitor;
	char *build = str_format("%s/%s", search->key, search->name);

	os_monitor_enter(monitor);
	if (server->cache) /* another thread may have filled it meanwhile */
		search_folder(search, server->cache, true);
	if (!search->result.pdb && !server->is_down &&
	    map_find(&server->lacks, span_of(build)) == MAP_NONE) {
		search_server(search, server);
		if (!search->result.pdb && !search->result.absence)
			map_add(&server->lacks, span_of(build));
	}
	os_monitor_leave(monitor);
	free(build);
}

/* The name comes from the trace, and goes into paths and URLs. */
static bool name_is_safe(const char *name)
{
	char *component = path_component(name);
	bool safe = !strcmp(component, name);

	free(component);
	return safe;
}

static void search_everywhere(struct pdb_search *search)
{
	struct symbols *symbols = search->symbols;

	if (!name_is_safe(search->name)) {
		search->result.absence = str_format("'%s' is no usable file name", search->name);
		return;
	}
	if (symbols->archive)
		search_archive(search, symbols->archive);
	for (size_t i = 0; i < symbols->near.n && !search->result.pdb; i++)
		search_folder(search, symbols->near.v[i], false);
	for (size_t i = 0; i < symbols->path->places.n && !search->result.pdb; i++) {
		struct symbol_place *place = &symbols->path->places.v[i];

		if (place->dir)
			search_folder(search, place->dir, true);
		else
			search_server_once(search, place);
	}
	if (!search->result.absence)
		search->result.absence = str_format("%s not found", search->name);
	else if (!search->result.pdb)
		issues_warn(&symbols->warnings, "symbols", "not using %s", search->result.absence);
}

struct symbol_file symbols_find_build(struct symbols *symbols, const char *name, const char *key,
				      uint64_t image_size)
{
	char *build = str_format("%s/%s", key, name);
	size_t number = map_add(&symbols->index, span_of(build));

	if (number == symbols->files.n) {
		struct pdb_search search = { symbols, name, key, .image_size = image_size };

		search.result = (struct symbol_file){ .name = mem_strdup(name),
						      .key = mem_strdup(key),
						      .image_size = image_size };
		search_everywhere(&search);
		*VEC_PUSH(symbols->files) = search.result;
	}
	free(build);
	return symbols->files.v[number];
}

struct symbol_file symbols_find(struct symbols *symbols, const struct etl_image *image)
{
	static char no_identity[] = "the trace does not name its PDB file";

	if (!image->pdb.name)
		return (struct symbol_file){ .absence = no_identity };

	size_t number = intmap_add(&symbols->images, (uintptr_t)image);

	if (number == symbols->image_files.n) {
		char *key = pdb_store_key(image->pdb.guid, image->pdb.age);

		*VEC_PUSH(symbols->image_files) =
			symbols_find_build(symbols, last_part(image->pdb.name), key, image->size);
		free(key);
	}
	return symbols->image_files.v[number];
}

static uint64_t file_stamp(const char *path, uint64_t hash)
{
	struct os_stat info;

	if (os_stat(path, &info) < 0)
		return hash;

	int64_t facts[] = { info.size, info.mtime_ns, info.change_ns };
	return hash_bytes(facts, sizeof facts, hash_bytes(path, strlen(path), hash));
}

static uint64_t answer_stamp(struct store_answer answer, uint64_t hash)
{
	if (answer.path)
		hash = file_stamp(answer.path, hash);
	if (answer.refusal)
		hash = hash_bytes(answer.refusal, strlen(answer.refusal), hash);
	free(answer.path);
	free(answer.refusal);
	return hash;
}

uint64_t symbols_stamp(struct symbols *symbols, const char *name, const char *key)
{
	uint64_t hash = 0;

	if (!name_is_safe(name))
		return hash;
	for (size_t i = 0; i < symbols->near.n; i++)
		hash = answer_stamp(
			store_find(&symbols->listings, symbols->near.v[i], name, key, false), hash);
	for (size_t i = 0; i < symbols->path->places.n; i++) {
		const struct symbol_place *place = &symbols->path->places.v[i];

		if (place->url)
			hash = hash_bytes(place->url, strlen(place->url), hash);
		else
			hash = answer_stamp(
				store_find(&symbols->listings, place->dir, name, key, true), hash);
	}
	return hash;
}

/* Of the entries that are named as PDB files are. */
static uint64_t tier_fingerprint(const char *dir, uint64_t hash)
{
	struct strlist names = { 0 };
	struct err ignored;

	(void)dir_list(dir, &names, &ignored);
	for (size_t i = 0; i < names.n; i++) {
		char *path = path_join(dir, names.v[i]);

		if (str_ends_nocase(path, ".pdb"))
			hash = file_stamp(path, hash);
		free(path);
	}
	strlist_release(&names);
	return hash;
}

static uint64_t folder_fingerprint(const char *dir, uint64_t hash)
{
	struct strlist tiers = { 0 };
	struct store_listings seen = { 0 };
	struct err ignored;

	if (store_has_two_tiers(&seen, dir))
		(void)dir_list(dir, &tiers, &ignored);
	store_listings_release(&seen);
	for (size_t i = 0; i < tiers.n; i++) {
		char *path = path_join(dir, tiers.v[i]);

		hash = tier_fingerprint(path, hash);
		free(path);
	}
	strlist_release(&tiers);
	return tier_fingerprint(dir, hash);
}

static bool path_caches_in(const struct symbol_path *path, const char *dir)
{
	for (size_t i = 0; i < path->places.n; i++)
		if (str_equal(path->places.v[i].cache, dir))
			return true;
	return false;
}

/* A server's cache is left out, since the search itself changes it. */
uint64_t symbols_fingerprint(const struct symbol_path *path, const char *trace_path)
{
	struct strlist near = { 0 };
	uint64_t hash = 0;

	near_list(&near, trace_path);
	for (size_t i = 0; i < near.n; i++)
		hash = folder_fingerprint(near.v[i], hash);
	for (size_t i = 0; i < path->places.n; i++) {
		const struct symbol_place *place = &path->places.v[i];

		if (place->url)
			hash = hash_bytes(place->url, strlen(place->url), hash);
		else if (!path_caches_in(path, place->dir))
			hash = folder_fingerprint(place->dir, hash);
	}
	strlist_release(&near);
	return hash;
}
