#include "view/report/archive.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "stream/record/record_types.h"
#include "stream/record/stream_reader.h"
#include "view/report/asset.h"

static void names_add(struct strlist *names, const char *name)
{
	if (name)
		strlist_add(names, name);
}

/* As the record has them: relative to the output folder. */
static void record_list_files(struct record *rec, struct strlist *names)
{
	const struct record_type *type = record_type_find(rec->type);
	struct span item;

	for (size_t i = 0; type && type->fields[i].name; i++) {
		if (!type->fields[i].is_file)
			continue;
		struct span value = record_raw(rec, type->fields[i].name);

		names_add(names, record_text(rec, value));
		while (record_next_item(&value, &item))
			names_add(names, record_text(rec, item));
	}
}

static void note_files(struct archive *archive, struct record *rec)
{
	struct strlist names = { 0 };

	record_list_files(rec, &names);
	for (size_t i = 0; i < names.n; i++)
		map_intern(&archive->files, names.v[i]);
	strlist_release(&names);
}

static void note_line(struct archive *archive, struct span line)
{
	struct span type = record_line_type(line);
	struct record *rec = &archive->record;
	struct err err;

	if (span_is(type, "stat") || span_is(type, "total") || span_is(type, "change")) {
		archive->has_figure = true;
		return;
	}
	if (record_parse(rec, line, &err) < 0)
		return;
	archive->has_figure |= record_is(rec, "chart") || record_is(rec, "trend");
	if (record_is(rec, "issue"))
		archive->has_error |= str_equal(record_str(rec, "severity"), "error");
	else
		archive->has_other |= !record_is(rec, "study") && !record_is(rec, "file");
	note_files(archive, rec);
}

void archive_add(struct archive *archive, struct span line)
{
	archive->count++;
	note_line(archive, line);
	if (!archive->drops_lines && !archive->has_failed)
		archive->has_failed = spool_add(&archive->lines, line, &archive->failure) < 0;
}

int archive_load(struct archive *archive, const char *path, struct err *err)
{
	struct stream_reader in = { 0 };
	enum read_result result;

	strlist_add(&in.paths, path);
	while ((result = stream_reader_next(&in, err)) == READ_RECORD)
		archive_add(archive, in.record.line);
	if (result != READ_END && result != READ_NO_FILE)
		err_format_prefix(err, "%s: line %zu", path, in.line);
	stream_reader_release(&in);
	return result == READ_END ? 0 : -1;
}

int archive_check(const struct archive *archive, struct err *err)
{
	return archive->has_failed ? err_set(err, "%s", archive->failure.text) : 0;
}

int archive_write(struct archive *archive, FILE *stream, struct err *err)
{
	int status = archive_check(archive, err) < 0 ? -1 : 1;
	struct span lines;

	spool_rewind(&archive->lines);
	while (status > 0 && (status = spool_next_batch(&archive->lines, &lines, err)) > 0)
		fwrite(lines.p, 1, lines.len, stream);
	return status;
}

void archive_release(struct archive *archive)
{
	spool_release(&archive->lines);
	map_release(&archive->files);
	record_release(&archive->record);
}

struct record *archive_first(struct archive *archive)
{
	spool_rewind(&archive->lines);
	return archive_next(archive);
}

struct record *archive_next(struct archive *archive)
{
	struct span line;
	struct err err;
	int status = archive->has_failed ? -1 : 1;

	while (status > 0 && (status = spool_next(&archive->lines, &line, &archive->failure)) > 0)
		if (record_parse(&archive->record, line, &err) == 0)
			return &archive->record;
	archive->has_failed = status < 0;
	return NULL;
}

bool archive_has_results(const struct archive *archive)
{
	return archive->has_figure || (archive->has_other && !archive->has_error);
}

/* Updating */

/* A record replaces an earlier one with the same keys; if its type has none, only an equal one. */
static struct span record_identity(struct strbuf *key, const struct record *rec)
{
	const struct record_type *type = record_type_find(rec->type);

	strbuf_truncate(key, 0);
	for (size_t i = 0; type && type->fields[i].name; i++) {
		if (!type->fields[i].is_key)
			continue;
		struct span value = record_raw(rec, type->fields[i].name);

		strbuf_add(key, value.p, value.len);
		strbuf_addc(key, ',');
	}
	struct span rest = key->len ? rec->type : rec->line;
	strbuf_add(key, rest.p, rest.len);
	return strbuf_span(key);
}

/* What a fresh stream has worked out anew. */
struct renewal {
	struct map metrics, paths, identities;
	struct strbuf key;
	bool has_study, has_snapshots;
};

static bool record_is_of_snapshot(struct record *rec)
{
	if (record_is(rec, "issue"))
		return str_equal(record_str(rec, "tool"), "rmp2csv");
	return record_is(rec, "file") && (str_equal(record_str(rec, "kind"), "rmp") ||
					  str_equal(record_str(rec, "engine"), "rammap"));
}

static void renewal_take(struct renewal *renewal, struct record *rec)
{
	const struct record_type *type = record_type_find(rec->type);

	renewal->has_study |= record_is(rec, "study");
	renewal->has_snapshots |= record_is_of_snapshot(rec);
	if (type && type->is_result) {
		map_intern(&renewal->metrics, record_str(rec, "metric"));
		map_intern(&renewal->paths, record_str(rec, "csv_path"));
	} else {
		map_add(&renewal->identities, record_identity(&renewal->key, rec));
	}
}

static bool names_hold(const struct map *names, const char *name)
{
	return name && map_find(names, span_of(name)) != MAP_NONE;
}

/* An issue can be about a pattern, as in "no run yields ram_*". */
static bool renewal_has_metric(const struct renewal *renewal, struct record *rec)
{
	const char *metric = record_str(rec, "metric");

	for (size_t i = 0; metric && record_is(rec, "issue") && i < renewal->metrics.n; i++)
		if (str_glob(metric, renewal->metrics.keys[i].p))
			return true;
	return names_hold(&renewal->metrics, metric);
}

static bool renewal_replaces(struct renewal *renewal, struct record *rec)
{
	if (record_is(rec, "study"))
		return renewal->has_study;
	if (renewal->has_snapshots && record_is_of_snapshot(rec))
		return true;
	if (renewal_has_metric(renewal, rec))
		return true;
	if (record_is(rec, "issue") && !record_has(rec, "metric") &&
	    names_hold(&renewal->paths, record_str(rec, "csv_path")))
		return true;
	return map_find(&renewal->identities, record_identity(&renewal->key, rec)) != MAP_NONE;
}

void archive_keep_others(struct archive *earlier, struct archive *fresh, struct archive *kept)
{
	struct renewal renewal = { 0 };

	for (struct record *rec = archive_first(fresh); rec; rec = archive_next(fresh))
		renewal_take(&renewal, rec);
	for (struct record *rec = archive_first(earlier); rec; rec = archive_next(earlier))
		if (!renewal_replaces(&renewal, rec))
			archive_add(kept, rec->line);
	map_release(&renewal.metrics);
	map_release(&renewal.paths);
	map_release(&renewal.identities);
	strbuf_release(&renewal.key);
}

/* Charts and flame graphs */

bool archive_drawing_is_absent(struct record *rec, const char *dir, const struct map *known)
{
	struct strlist names = { 0 };

	record_list_files(rec, &names);
	bool is_absent = names.n > 0;

	for (size_t i = 0; is_absent && i < names.n; i++) {
		char *path = path_absolute(dir, names.v[i]);

		is_absent = !file_exists(path) && !names_hold(known, names.v[i]);
		free(path);
	}
	strlist_release(&names);
	return is_absent;
}

/* Only those that are chart files inside dir. */
static void archive_list_files(const struct archive *archive, const char *dir,
			       struct strlist *paths)
{
	struct err err;

	for (size_t i = 0; i < archive->files.n; i++) {
		char *path = asset_locate(dir, archive->files.keys[i].p, &err);

		if (path)
			strlist_take(paths, path);
	}
}

void archive_list_stale(const struct archive *earlier, const struct archive *fresh, const char *dir,
			struct strlist *paths)
{
	struct strlist before = { 0 }, now = { 0 };
	struct map names = { 0 };

	archive_list_files(earlier, dir, &before);
	archive_list_files(fresh, dir, &now);
	/* On Windows and macOS, names that differ in case are one file. */
	for (size_t i = 0; i < now.n; i++)
		map_add_folded(&names, now.v[i]);
	for (size_t i = 0, in_use = names.n; i < before.n; i++)
		if (map_add_folded(&names, before.v[i]) >= in_use)
			strlist_add(paths, before.v[i]);
	strlist_release(&before);
	strlist_release(&now);
	map_release(&names);
}
