/* Trace types and scenarios, from the folders that files lie in. */
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "study/find/file_names.h"
#include "study/find/find_place.h"

#define DEFAULT_TYPE "General"

/* How far above an operand its trace type may be named, as in Boot/Stock/Run1/x.etl. */
enum { TYPE_SEARCH_LEVELS = 3 };

/* The proper spelling, or NULL if the name is no trace type's. */
static const char *trace_type_named(const struct config *cfg, const char *name)
{
	static const char *const usual[] = { "Boot", DEFAULT_TYPE, "Battery" };
	const struct trace_type *type = config_trace_type(cfg, name);

	for (size_t i = 0; !type && i < COUNT_OF(usual); i++)
		if (!str_compare_nocase(name, usual[i]))
			return usual[i];
	return type ? type->name : NULL;
}

static bool is_run_folder(const struct config *cfg, const char *name)
{
	return run_number_of_folder(name) >= 0 || strlist_find(&cfg->run_names, name) >= 0;
}

static const char *trace_type_around(struct file_search *all, const char *path)
{
	const struct config *cfg = stage_config(all->st);
	const char *dir = dir_exists(path) ? path : file_search_keep(all, path_dir(path));

	for (int level = 1; level < TYPE_SEARCH_LEVELS;
	     dir = file_search_keep(all, path_dir(dir))) {
		const char *type = trace_type_named(cfg, path_name(dir));
		if (type)
			return type;
		level += !is_run_folder(cfg, path_name(dir));
	}
	return cfg->trace_types.n == 1 ? cfg->trace_types.v[0].name : DEFAULT_TYPE;
}

/* Splits the file's folder into parts, and takes a last part that names a run. */
static void split_folder(struct file_search *all, struct found_file *file, struct strlist *parts)
{
	size_t before = parts->n;

	for (const char *p = file->folder; *p; p += *p == '/') {
		size_t len = strcspn(p, "/");
		strlist_take(parts, mem_strndup(p, len));
		p += len;
	}
	if (parts->n > before && is_run_folder(stage_config(all->st), parts->v[parts->n - 1])) {
		file->where.run = file_search_keep(all, parts->v[--parts->n]);
		file->in_run_folder = true;
	}
}

/* The folders above a trace type's, like traces/ and export/, are part of no scenario's name unless
 * files are found under several of them. */
static const char *folder_above_type(struct file_search *all, const struct found_file *file)
{
	const char *folder = file->folder;

	for (const char *p = folder; *p; p += *p == '/') {
		size_t len = strcspn(p, "/");
		const char *part = file_search_keep(all, mem_strndup(p, len));
		if (trace_type_named(stage_config(all->st), part) && p > folder)
			return file_search_keep(all, mem_strndup(folder, (size_t)(p - folder)));
		p += len;
	}
	return NULL;
}

static bool is_export_folder(const char *above)
{
	return !strcmp(above, "export/") || str_ends_nocase(above, "/export/");
}

static void drop_wrapping_folders(struct file_search *all, size_t first)
{
	const char *only = NULL;
	bool several = false;

	for (size_t i = first; i < all->files.n; i++) {
		const char *above = folder_above_type(all, &all->files.v[i]);
		if (above && !is_export_folder(above)) {
			several |= only && only != above;
			only = above;
		}
	}
	for (size_t i = first; i < all->files.n; i++) {
		struct found_file *file = &all->files.v[i];
		const char *above = folder_above_type(all, file);
		const char *next = above ? strchr(file->folder + strlen(above), '/') : NULL;
		/* In Stock/Boot/Run1 the folder above is the scenario. */
		bool has_scenario = next && !is_run_folder(stage_config(all->st), next + 1);
		if (has_scenario && (!several || is_export_folder(above)))
			file->folder += strlen(above);
	}
}

struct path_operand {
	const char *path, *name, *trace_type;
	bool is_scenario;
};

static void place_below_operand(struct file_search *all, struct found_file *file,
				const struct path_operand *op)
{
	struct strlist parts = { 0 }, scenario = { 0 };

	if (op->is_scenario)
		strlist_split(&parts, op->name, "/");
	split_folder(all, file, &parts);
	for (size_t i = 0; i < parts.n; i++) {
		const char *type = trace_type_named(stage_config(all->st), parts.v[i]);
		if (type && !file->where.trace_type)
			file->where.trace_type = type;
		else
			strlist_add(&scenario, parts.v[i]);
	}
	if (!file->where.trace_type)
		file->where.trace_type = op->trace_type;
	file->where.scenario = file_search_keep(all, scenario.n ? strlist_join(&scenario, "/")
								: mem_strdup(op->name));
	strlist_release(&parts);
	strlist_release(&scenario);
}

/* Which files of a folder are taken. */
enum { TAKE_TRACES = 1, TAKE_SNAPSHOTS = 2, TAKE_TABLES = 4, TAKE_ALL = 7 };

static bool is_taken(const struct found_file *file, unsigned take)
{
	if (!strcmp(file->kind, "etl"))
		return take & TAKE_TRACES;
	return take &
	       (!strcmp(file->kind, "rmp") || file->in_rammap ? TAKE_SNAPSHOTS : TAKE_TABLES);
}

/* ETWView's layout: <root>/<scenario>/[<run>/]files, with <trace_type>/ first if type is NULL. */
static void walk_layout(struct file_search *all, const char *root, const char *type, unsigned take)
{
	size_t first = all->files.n, depth = type ? 1 : 2;

	file_search_walk(all, root);
	for (size_t i = first; i < all->files.n; i++) {
		struct found_file *file = &all->files.v[i];
		struct strlist parts = { 0 };

		split_folder(all, file, &parts);
		if (file->where.run && parts.n + 1 == depth) { /* a scenario named like a run */
			strlist_add(&parts, file->where.run);
			file->where.run = NULL;
			file->in_run_folder = false;
		}
		if (parts.n == depth && is_taken(file, take)) {
			file->where.trace_type =
				type ? type : map_intern(&all->strings, parts.v[0]);
			file->where.scenario = map_intern(&all->strings, parts.v[depth - 1]);
		}
		strlist_release(&parts);
	}
}

/* Adds the tables that were exported from traces below the operands, where the trace has gone. */
static void add_orphaned_tables(struct file_search *all)
{
	const struct config *cfg = stage_config(all->st);
	char *root =
		cfg->path ? mem_strdup(cfg->base_dir) : path_join(stage_dir(all->st), "export");
	size_t first = all->files.n;

	walk_layout(all, root, NULL, TAKE_ALL);
	for (size_t i = first; i < all->files.n; i++) {
		const char *source = all->files.v[i].source;
		bool ours = false;
		for (size_t r = 0; source && r < all->roots.n; r++)
			ours |= path_below(all->roots.v[r], source) != NULL;
		if (!ours || file_exists(source))
			all->files.v[i].where.scenario = NULL;
	}
	free(root);
}

static void place_file_operand(struct file_search *all, const struct path_operand *op, bool is_run)
{
	if (!file_exists(op->path)) {
		stage_error(all->st, "read_error", "%s: no such file or folder", op->path);
	} else if (!file_kind_by_name(op->path)) {
		stage_error(
			all->st, "unknown_file",
			"%s is not named like a trace (.etl, .etl.zip), a table (.csv) or a snapshot (.rmp)",
			op->path);
	} else {
		file_search_add(all, op->path)->where =
			(struct where){ op->trace_type, map_intern(&all->strings, op->name),
					is_run ? NULL : "Run1" };
	}
}

void place_operands(struct file_search *all, const struct find_options *options)
{
	const struct strlist *operands = &all->st->given.operands;
	struct strlist names = { 0 };

	scenario_names_of_paths(operands, &names);
	for (size_t i = 0; i < operands->n; i++) {
		const char *path = file_search_keep(all, path_absolute(NULL, operands->v[i]));
		struct path_operand op = { path, names.v[i], trace_type_around(all, path),
					   operands->n > 1 };
		size_t first = all->files.n;

		strlist_add_once(&all->roots, path);
		if (!dir_exists(path)) {
			place_file_operand(all, &op, options->where.scenario && operands->n > 1);
			continue;
		}
		file_search_walk(all, path);
		drop_wrapping_folders(all, first);
		for (size_t f = first; f < all->files.n; f++)
			place_below_operand(all, &all->files.v[f], &op);
	}
	add_orphaned_tables(all);
	strlist_release(&names);
}

static void search(struct file_search *all, const char *root, const char *type, unsigned take)
{
	strlist_add_once(&all->roots, root);
	walk_layout(all, root, type, take);
}

/* One folder for everything: it holds either a folder per trace type or one type's scenarios. */
static void search_shared_root(struct file_search *all, const char *root, unsigned take)
{
	struct strlist names = { 0 };
	struct err err;
	bool has_types = false;

	if (dir_list(root, &names, &err) == 0)
		for (size_t i = 0; i < names.n; i++)
			has_types |= trace_type_named(stage_config(all->st), names.v[i]) != NULL;
	strlist_release(&names);
	search(all, root, has_types ? NULL : trace_type_around(all, root), take);
}

void place_by_config(struct file_search *all)
{
	const struct config *cfg = stage_config(all->st);
	unsigned take = cfg->rammap.path ? TAKE_TRACES : TAKE_TRACES | TAKE_SNAPSHOTS;

	if (cfg->trace_path)
		search_shared_root(all, cfg->trace_path, take);
	if (cfg->rammap.path)
		search_shared_root(all, cfg->rammap.path, TAKE_SNAPSHOTS);
	if (!cfg->trace_types.n)
		search(all, cfg->base_dir, NULL, TAKE_TABLES | TAKE_SNAPSHOTS);
	for (size_t i = 0; i < cfg->trace_types.n; i++) {
		const struct trace_type *type = &cfg->trace_types.v[i];
		const char *name = file_search_keep(all, path_component(type->name));
		const char *local = file_search_keep(all, path_join(cfg->dir, name));
		const char *exported = file_search_keep(all, path_join(cfg->base_dir, name));

		if (type->trace_path)
			search(all, type->trace_path, type->name, take);
		if (!cfg->rammap.path)
			walk_layout(all, local, type->name, TAKE_SNAPSHOTS);
		search(all, exported, type->name, TAKE_TABLES | TAKE_SNAPSHOTS);
	}
	/* A folder of a trace type that the config does not list is not part of the study. */
	for (size_t i = 0; cfg->trace_types.n && i < all->files.n; i++) {
		struct found_file *file = &all->files.v[i];
		const struct trace_type *type =
			file->where.scenario ? config_trace_type(cfg, file->where.trace_type)
					     : NULL;
		if (type)
			file->where.trace_type = type->name;
		else if (!found_is_from_snapshot(file))
			file->where.scenario = NULL;
	}
}
