/* The layouts are those of Microsoft's "Symbol Store Folder Tree" and "Symbol Storage Format". */
#include "trace/symbols/store.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"

#define POINTER_PATH "PATH:"
#define POINTER_MESSAGE "MSG:"

struct store_listing {
	struct strlist names;
	struct map folded; /* parallel to the names */
};

/* Of names that differ only in case, the first in byte order stays. */
static const struct store_listing *listing_of(struct store_listings *seen, const char *dir)
{
	size_t number = map_add(&seen->dirs, span_of(dir));
	struct strlist names = { 0 };

	if (number < seen->all.n)
		return &seen->all.v[number];

	struct store_listing *listing = VEC_PUSH(seen->all);

	if (os_list_dir(dir, &names) == 0)
		strlist_sort(&names, strcmp);
	for (size_t i = 0; i < names.n; i++)
		if (map_add_folded(&listing->folded, names.v[i]) == listing->names.n)
			strlist_add(&listing->names, names.v[i]);
	strlist_release(&names);
	return listing;
}

void store_listings_release(struct store_listings *seen)
{
	for (size_t i = 0; i < seen->all.n; i++) {
		strlist_release(&seen->all.v[i].names);
		map_release(&seen->all.v[i].folded);
	}
	free(seen->all.v);
	map_release(&seen->dirs);
}

/* The path of a folder's entry, in whatever case it has: stores come from Windows. NULL if there
 * is none, or if dir is NULL. What is downloaded after the folder was listed has the exact name. */
static char *entry_find(struct store_listings *seen, const char *dir, const char *name)
{
	struct strbuf folded = { 0 };
	struct os_stat info;

	if (!dir)
		return NULL;

	char *path = path_join(dir, name);
	if (os_stat(path, &info) == 0)
		return path;
	free(path);
	if (os_is_windows)
		return NULL;

	const struct store_listing *listing = listing_of(seen, dir);

	strbuf_add_folded(&folded, span_of(name));

	size_t number = map_find(&listing->folded, strbuf_span(&folded));

	strbuf_release(&folded);
	return number == MAP_NONE ? NULL : path_join(dir, listing->names.v[number]);
}

static char *file_find(struct store_listings *seen, const char *dir, const char *name)
{
	char *path = entry_find(seen, dir, name);

	if (path && file_exists(path))
		return path;
	free(path);
	return NULL;
}

bool store_has_two_tiers(struct store_listings *seen, const char *dir)
{
	char *mark = file_find(seen, dir, "index2.txt");
	bool has_mark = mark != NULL;

	free(mark);
	return has_mark;
}

/* The folder that is named for the first two characters. */
static char *tier_find(struct store_listings *seen, const char *dir, const char *name)
{
	size_t len = 0;

	for (int characters = 0; characters < 2 && name[len]; characters++)
		while ((name[++len] & 0xC0) == 0x80)
			continue;

	char *tier = mem_strndup(name, len);
	char *path = strcmp(tier, "..") ? entry_find(seen, dir, tier) : NULL;

	free(tier);
	return path;
}

static struct store_answer target_find(const char *pointer, const char *written, bool is_named)
{
	struct store_answer answer = { 0 };
	char *target = mem_strdup(written), *dir = path_dir(pointer);

	for (char *p = target; (p = strchr(p, '\\'));)
		*p = '/';

	char *path = path_is_absolute(target) ? mem_strdup(target) : path_join(dir, target);

	if (!is_named && (str_starts(target, "//") || str_starts(target, "/?")))
		answer.refusal = str_format(
			"%s: it points to the network path %s; to follow it, name its store with --symbols",
			pointer, written);
	else if (!file_exists(path))
		answer.refusal =
			str_format("%s: it points to %s, which is not there", pointer, written);
	else
		answer.path = mem_strdup(path);
	free(path);
	free(dir);
	free(target);
	return answer;
}

/* It holds PATH: and where the file is, or MSG: and why there is none. */
static struct store_answer pointer_follow(const char *pointer, bool is_named)
{
	struct store_answer answer = { 0 };
	struct strbuf text = { 0 };
	struct err err;
	int status = text_load(pointer, STORE_MAX_POINTER_SIZE, &text, &err);
	const char *all = strbuf_str(&text);
	const char *start = str_starts(all, POINTER_PATH) ? strchr(all, ':') + 1 : all;
	struct span trimmed = span_trim((struct span){ start, strcspn(start, "\r\n") });
	char *line = mem_strndup(trimmed.p, trimmed.len);

	if (status < 0)
		answer.refusal = mem_strdup(err.text);
	else if (!*line || str_starts(all, POINTER_MESSAGE))
		answer.refusal =
			str_format("%s: it names no file%s%s", pointer, *line ? ": " : "", line);
	else
		answer = target_find(pointer, line, is_named);
	free(line);
	strbuf_release(&text);
	return answer;
}

static char *compressed_find(struct store_listings *seen, const char *dir, const char *name)
{
	char *packed = str_format("%.*s_", (int)strlen(name) - 1, name);
	char *path = file_find(seen, dir, packed);

	free(packed);
	return path;
}

/* The name of a compressed file has _ for its last letter. It is a cabinet. */
static struct store_answer compressed_refuse(struct store_answer answer, const char *name)
{
	if (!answer.path || !str_ends_nocase(answer.path, "_"))
		return answer;

	char *refusal =
		str_format("%s: it is compressed; expand it in its folder, with "
			   "`expand %s %s` on Windows or `cabextract %s` elsewhere",
			   answer.path, path_name(answer.path), name, path_name(answer.path));

	free(answer.path);
	return (struct store_answer){ .refusal = refusal };
}

/* DIR/name is the file itself, or a store's folder that holds KEY/name. */
static struct store_answer tier_search(struct store_listings *seen, const char *dir,
				       const char *name, const char *key, bool is_named)
{
	char *entry = entry_find(seen, dir, name);
	bool is_store = entry && dir_exists(entry);
	char *build = is_store ? entry_find(seen, entry, key) : NULL;
	char *pointer = file_find(seen, build, "file.ptr");
	struct store_answer answer = { .path = entry ? file_find(seen, is_store ? build : dir, name)
						     : NULL };

	if (!answer.path && pointer)
		answer = pointer_follow(pointer, is_named);
	else if (!answer.path)
		answer.path = compressed_find(seen, is_store ? build : dir, name);
	free(pointer);
	free(build);
	free(entry);
	return compressed_refuse(answer, name);
}

/* Downloads are kept in one tier, so that is searched in a store of two as well. */
struct store_answer store_find(struct store_listings *seen, const char *dir, const char *name,
			       const char *key, bool is_named)
{
	if (!dir_exists(dir))
		return (struct store_answer){ 0 };

	char *tier = store_has_two_tiers(seen, dir) ? tier_find(seen, dir, name) : NULL;
	struct store_answer deep = tier_search(seen, tier, name, key, is_named);
	struct store_answer flat = deep.path ? deep : tier_search(seen, dir, name, key, is_named);

	free(tier);
	if (!flat.path && !flat.refusal)
		return deep;
	free(deep.refusal);
	return flat;
}
