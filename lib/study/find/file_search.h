/* The traces, tables and snapshots below a folder. */
#ifndef STUDY_FIND_FILE_SEARCH_H
#define STUDY_FIND_FILE_SEARCH_H

#include "base/map.h"
#include "stream/record/stage.h"

struct found_file {
	const char *path, *kind;
	const char *folder; /* below the root of the walk, without a last rammap/ or svchost/ */
	bool in_svchost, in_rammap;
	/* For a table that we exported: the manifest of its cache, and what that says of it. */
	const json_t *manifest;
	const char *engine, *source;
	bool recorded;

	/* Set once it has a place. Without a scenario it is left out. */
	struct where where;
	bool in_run_folder;
};

/* All zero but st is empty. It owns all that the files point to. */
struct file_search {
	struct stage *st;
	VEC(struct found_file) files;
	struct strlist roots; /* where it looked */
	struct map strings;
	json_t *manifests;
};

/* Adds the files below root, in natural order, less hidden ones and our own output. */
void file_search_walk(struct file_search *all, const char *root);
struct found_file *file_search_add(struct file_search *all, const char *path);
const char *file_search_keep(struct file_search *all, char *text); /* takes the string */
void file_search_release(struct file_search *all);

bool found_is_from_snapshot(const struct found_file *file); /* a snapshot, or one of its tables */

#endif
