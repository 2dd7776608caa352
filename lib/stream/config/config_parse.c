/* From a cfg.yaml to the `config` of a `study` record, which no longer depends on where the file
 * or the working folder is. */
#include <stdlib.h>

#include "base/path.h"
#include "base/utf.h"
#include "stream/config/config_keys.h"

static void set_path(json_t *object, const char *key, const char *path)
{
	struct strbuf valid = { 0 };

	utf_add_valid(&valid, span_of(path));
	json_object_set_new(object, key, json_string(strbuf_str(&valid)));
	strbuf_release(&valid);
}

/* Either slash works on every system. Without a dir, the path stays relative. */
static void resolve_path(json_t *object, const char *key, const char *dir)
{
	const char *given = json_string_value(json_object_get(object, key));

	if (!given)
		return;
	char *path = mem_strdup(given);
	for (char *p = path; (p = strchr(p, '\\'));)
		*p = '/';
	/* A drive of another machine stays as it is, so that errors name it. */
	bool has_drive = path[1] == ':' && path[2] == '/' && !path_is_absolute(path);
	char *resolved = dir && !has_drive ? path_absolute(dir, path) : mem_strdup(path);
	set_path(object, key, resolved);
	free(resolved);
	free(path);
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
		set_path(source, "base_dir", base);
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
	set_path(source, CONFIG_PATH_KEY, file);
	free(dir);
	free(file);
	return source;
}
