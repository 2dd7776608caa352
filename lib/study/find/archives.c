#include "study/find/archives.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "format/etl/recording.h"
#include "study/find/file_names.h"

bool archive_is_named(const char *path)
{
	static const char *const patterns[] = {
		"*.etl.*", "*.zip", "*.diagsession", "*.7z", "*.rar", "*.cab", "*.tgz", "*.tar.*",
	};
	const char *name = path_name(path);

	for (size_t i = 0; i < COUNT_OF(patterns); i++)
		if (str_glob(patterns[i], name))
			return !str_ends_nocase(name, ".etl") && !str_ends_nocase(name, ".csv");
	/* Records and logs are gzipped too, but keep their own extension. */
	return str_ends_nocase(name, ".gz") && strchr(name, '.') == strrchr(name, '.');
}

static bool lies_beside(const char *path, const char *name, const char *extension)
{
	char *dir = path_dir(path), *other = str_format("%s/%s%s", dir, name, extension);
	bool exists = file_exists(other);

	free(other);
	free(dir);
	return exists;
}

static bool is_backup(const char *path, const struct strlist *members)
{
	char *stem = path_stem(path);
	bool has_namesake = lies_beside(path, stem, str_ends_nocase(stem, ".etl") ? "" : ".etl");
	size_t unpacked = 0;

	free(stem);
	while (unpacked < members->n && lies_beside(path, members->v[unpacked], ""))
		unpacked++;
	return has_namesake || (members->n && unpacked == members->n);
}

static int members_check(const char *path, const struct strlist *members, struct err *err)
{
	if (!file_kind_by_name(path))
		return err_set(err, "it is a zip archive; give it a name that ends in .zip");
	if (!etl_archive_is_one_recording(path, members))
		return err_set(err, "its traces are not one recording; unzip them");
	return 0;
}

enum archive_role archive_examine(const char *path, struct err *err)
{
	struct strlist members = { 0 };
	enum archive_role role = ARCHIVE_TRACE;
	/* One that is named as a trace is one, and its faults are errors of the export. */
	bool is_trace = str_ends_nocase(path, ".etl.zip");
	bool is_unreadable = !is_trace && etl_list_members(path, &members, err) < 0;

	if (!is_trace && !is_unreadable && !members.n)
		role = ARCHIVE_UNRELATED;
	else if (is_backup(path, &members))
		role = ARCHIVE_BACKUP;
	else if (is_unreadable || (members.n && members_check(path, &members, err) < 0))
		role = ARCHIVE_UNUSABLE;
	strlist_release(&members);
	return role;
}
