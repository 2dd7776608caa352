/* From a cfg.yaml to the `config` of a `study` record, which no longer depends on where the file
 * or the working folder is. */
#include <stdlib.h>

#include "base/path.h"
#include "base/utf.h"
#include "stream/config/config_keys.h"

static json_t *path_value(const char *path)
{
	struct strbuf valid = { 0 };

	utf_add_valid(&valid, span_of(path));
	json_t *value = json_string(strbuf_str(&valid));
	strbuf_release(&valid);
	return value;
}

/* Either slash works on every system. Without a dir, the path stays relative. */
static json_t *resolved_path(const char *given, const char *dir)
{
	char *path = mem_strdup(given);
	for (char *p = path; (p = strchr(p, '\\'));)
		*p = '/';
	/* A drive of another machine stays as it is, so that errors name it. */
	bool has_drive = path[1] == ':' && path[2] == '/' && !path_is_absolute(path);
	char *resolved = dir && !has_drive ? path_absolute(dir, path) : mem_strdup(path);
	json_t *value = path_value(resolved);
	free(resolved);
	free(path);
	return value;
}

/* The key holds a path, or a list of them. */
static void resolve_path(json_t *object, const char *key, const char *dir)
{
	json_t *value = json_object_get(object, key), *item;
	size_t i;

	json_array_foreach (value, i, item)
		json_array_set_new(value, i, resolved_path(json_string_value(item), dir));
	if (json_is_string(value))
		json_object_set_new(object, key, resolved_path(json_string_value(value), dir));
}

/* Shortens *common to a folder that holds the path's parent too. */
static void narrow_common_parent(char **common, const json_t *path)
{
	if (!json_is_string(path))
		return;

	char *parent = path_dir(json_string_value(path));
	if (!*common) {
		*common = parent;
		return;
	}
	for (bool at_root = false; !at_root && !path_below(*common, parent);) {
		char *above = path_dir(*common);
		at_root = !strcmp(above, *common);
		free(*common);
		*common = above;
	}
	free(parent);
}

static void resolve_folders(json_t *source, const char *dir)
{
	json_t *trace_paths = json_object_get(source, "trace_path"), *value;
	const char *name;
	char *common = NULL;

	json_object_foreach (trace_paths, name, value) {
		resolve_path(trace_paths, name, dir);
		narrow_common_parent(&common, json_object_get(trace_paths, name));
	}
	resolve_path(source, "trace_path", dir);
	narrow_common_parent(&common, json_object_get(source, "trace_path"));
	resolve_path(source, "base_dir", dir);
	resolve_path(source, "output_dir", NULL);
	if (!json_object_get(source, "base_dir")) {
		char *base = path_join(common && path_is_absolute(common) ? common : dir, "export");
		json_object_set_new(source, "base_dir", path_value(base));
		free(base);
	}
	free(common);
}

/* Meant to change one key of a built-in block, such a block would silently remove its metrics. */
static int check_blocks(json_t *source, const char *path, struct err *err)
{
	const char *name;
	json_t *block;

	json_object_foreach (json_object_get(source, "blocks"), name, block)
		if (json_object_size(block) && !json_object_get(block, "metrics"))
			return err_set(
				err,
				"%s: blocks.%.200s has no metrics; to change a built-in block, copy all of it from cfg_default.yaml",
				path, name);
	return 0;
}

json_t *config_parse(struct span yaml, const char *path, struct issues *warnings, struct err *err)
{
	json_t *source = schema_parse_yaml(config_keys, yaml, path, warnings, err);

	if (!source || check_blocks(source, path, err) < 0) {
		json_decref(source);
		return NULL;
	}
	char *file = path_absolute(NULL, path), *dir = path_dir(file);
	resolve_folders(source, dir);
	resolve_path(json_object_get(source, "wpa_exporter"), "forcepath", dir);
	resolve_path(json_object_get(source, "rammap"), "path", dir);
	resolve_path(json_object_get(source, "svchost"), "profile_path", dir);
	resolve_path(source, "manifests", dir);
	json_object_set_new(source, CONFIG_PATH_KEY, path_value(file));
	free(dir);
	free(file);
	return source;
}
