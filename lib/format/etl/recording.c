#include "format/etl/recording.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/search.h"
#include "format/etl/belonging.h"
#include "format/etl/facts.h"
#include "format/zip/zip.h"

struct session_file {
	struct etl_candidate *is;
	struct etl_file_header header;
	bool is_scanned, is_unreadable;
	struct map kinds; /* of the events that say what happened, once it is scanned */
};

struct recording {
	VEC(struct session_file *) files;
	int64_t end;
};

/* This reads the whole file, so it comes after every other test. */
static const struct map *kinds_of(struct session_file *file)
{
	struct err ignored;

	if (file->is_scanned)
		return &file->kinds;

	struct etl_trace *trace = etl_open(file->is->path, ETL_DRIVERS_ONLY, &ignored);

	file->is_scanned = true;
	file->is_unreadable = !trace;
	for (size_t i = 0; trace && i < etl_info(trace)->type_count; i++) {
		const struct etl_type *type = &etl_info(trace)->types[i];

		if (type->count && etl_is_activity(type))
			map_add(&file->kinds,
				(struct span){ (const char *)&type->key, sizeof type->key });
	}
	etl_close(trace);
	return &file->kinds;
}

static bool events_clash(struct session_file *a, struct session_file *b)
{
	const struct map *of_a = kinds_of(a), *of_b = kinds_of(b);

	for (size_t i = 0; i < of_a->n; i++)
		if (map_find(of_b, of_a->keys[i]) != MAP_NONE)
			return true;
	return a->is_unreadable || b->is_unreadable;
}

static bool named_like_parts(const struct session_file *a, const struct session_file *b)
{
	return etl_named_like_parts(path_name(a->is->path), path_name(b->is->path));
}

/* Some file of the recording started no later than this one. */
static bool recording_takes(const struct recording *recording, struct session_file *file)
{
	struct session_file **members = recording->files.v;
	int64_t delay = file->header.start_time - recording->end;

	if (delay > MAX_RUNDOWN_DELAY || recording->files.n == ETL_MAX_FILES)
		return false;
	for (size_t i = 0; i < recording->files.n; i++)
		if (!etl_headers_share_clock(&members[i]->header, &file->header) ||
		    (members[i]->is->run >= 0 && file->is->run >= 0 &&
		     members[i]->is->run != file->is->run))
			return false;
	if (delay > 0 && !named_like_parts(members[0], file) && kinds_of(file)->n)
		return false;
	for (size_t i = 0; i < recording->files.n; i++)
		if (!named_like_parts(members[i], file) && events_clash(members[i], file))
			return false;
	return true;
}

static int start_compare(const void *left, const void *right)
{
	const struct session_file *a = left, *b = right;

	return a->header.start_time != b->header.start_time
		       ? ORDER_OF(a->header.start_time, b->header.start_time)
		       : str_compare_natural(a->is->path, b->is->path);
}

/* The shortest name is X.etl among its parts. */
static void recording_settle(const struct recording *recording, const struct etl_candidate *all)
{
	const struct etl_candidate *chosen = recording->files.v[0]->is;

	for (size_t i = 1; i < recording->files.n; i++) {
		const struct etl_candidate *other = recording->files.v[i]->is;
		int order = ORDER_OF(strlen(other->path), strlen(chosen->path));

		if ((order ? order : str_compare_natural(other->path, chosen->path)) < 0)
			chosen = other;
	}
	for (size_t i = 0; i < recording->files.n; i++)
		recording->files.v[i]->is->main = (size_t)(chosen - all);
}

/* Then nothing need be read. */
static bool runs_all_differ(const struct etl_candidate *candidates, size_t count)
{
	struct intmap runs = { 0 };

	for (size_t i = 0; i < count && candidates[i].run >= 0; i++)
		intmap_add(&runs, (uint64_t)candidates[i].run);

	bool differ = runs.n == count;

	intmap_release(&runs);
	return differ;
}

void etl_find_recordings(struct etl_candidate *candidates, size_t count)
{
	VEC(struct session_file) files = { 0 };
	VEC(struct recording) recordings = { 0 };
	bool may_join = count > 1 && !runs_all_differ(candidates, count);

	for (size_t i = 0; i < count; i++) {
		struct session_file file = { .is = &candidates[i] };

		candidates[i].main = i;
		if (may_join && etl_peek_header(candidates[i].path, &file.header))
			*VEC_PUSH(files) = file;
	}
	VEC_SORT(files, start_compare);
	for (struct session_file *file = files.v; files.n && file < files.v + files.n; file++) {
		size_t at = 0;

		while (at < recordings.n && !recording_takes(&recordings.v[at], file))
			at++;

		struct recording *recording =
			at < recordings.n ? &recordings.v[at] : VEC_PUSH(recordings);

		*VEC_PUSH(recording->files) = file;
		if (etl_header_end(&file->header) > recording->end)
			recording->end = etl_header_end(&file->header);
	}
	for (size_t i = 0; i < recordings.n; i++) {
		recording_settle(&recordings.v[i], candidates);
		free(recordings.v[i].files.v);
	}
	for (size_t i = 0; i < files.n; i++)
		map_release(&files.v[i].kinds);
	free(recordings.v);
	free(files.v);
}

static int piece_refuse(void *context, struct span piece, struct err *err)
{
	*(bool *)context = piece.len > 0;
	return err_set(err, "enough was read");
}

static int members_list(const struct zip *zip, struct strlist *names, struct err *err)
{
	for (size_t i = 0; i < zip->members.n; i++) {
		const struct zip_member *member = &zip->members.v[i];
		bool unpacks = false;

		if (!etl_is_member_name(member->name))
			continue;
		if (!names->n &&
		    zip_extract(zip, member, (struct zip_sink){ piece_refuse, &unpacks }, err) <
			    0 &&
		    !unpacks)
			return -1;
		strlist_add(names, path_name(member->name));
	}
	return zip->cut_off && !names->n ? err_set(err, "the zip archive is cut off") : 0;
}

int etl_list_members(const char *path, struct strlist *names, struct err *err)
{
	struct byte_source source;
	struct etl_file_header header;
	struct zip zip = { 0 };
	int status = 0;

	if (byte_source_open(&source, path, "archive", err) < 0)
		return -1;
	if (zip_is_archive(&source))
		status = zip_open(&zip, &source, err) < 0 ? -1 : members_list(&zip, names, err);
	else if (etl_foreign_archive(&source))
		status = err_set(err, "it is %s", etl_foreign_archive(&source));
	else if (etl_read_header(&source, &header, err) == 0)
		status = err_set(err, "it is a trace; give it a name that ends in .etl");
	zip_release(&zip);
	byte_source_close(&source);
	return status;
}

bool etl_archive_is_one_recording(const char *path, const struct strlist *members)
{
	struct err ignored;
	size_t parts = 1;

	while (parts < members->n && etl_named_like_parts(members->v[0], members->v[parts]))
		parts++;
	if (parts == members->n)
		return true;

	struct etl_trace *trace = etl_open(path, ETL_DRIVERS_ONLY, &ignored);
	bool opens = trace;

	etl_close(trace);
	return opens;
}
