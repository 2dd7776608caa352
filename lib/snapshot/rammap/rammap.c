/* Snapshots to cached tables. */
#include "snapshot/rammap/rammap.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "snapshot/rammap/rammap_checks.h"
#include "snapshot/rammap/rammap_tables.h"
#include "stream/cache/batch.h"
#include "study/find/file_names.h"
#include "study/find/file_search.h"

#define MAX_WORKERS 4 /* each holds four bytes for every page of its machine */

static int table_write(const struct cache_request *request, const struct rmp_snapshot *snapshot,
		       enum rammap_table table, const char *staging, struct cache_entry *entry,
		       struct err *err)
{
	struct strbuf csv = { 0 };
	char *name = str_format("%s_rammap_%s.csv", request->slot, rammap_table_names[table]);
	char *path = path_join(staging, name);
	int status = 0;

	if (rammap_table_render(snapshot, table, RAMMAP_CSV, &csv, err) < 0)
		cache_add_issue(entry, SEVERITY_ERROR, "bad_snapshot", "%s: %s", request->source,
				err->text);
	else if ((status = file_write(path, strbuf_span(&csv), err)) == 0)
		cache_add_table(entry, name, false);
	free(path);
	free(name);
	strbuf_release(&csv);
	return status;
}

/* To the cache, a bad snapshot is a success without tables. That removes the tables of the
 * snapshot that had its name before, which would otherwise pass for its own. */
static int produce(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	struct cache_job *job = context;
	struct rmp_snapshot snapshot = { 0 };
	struct issues warnings = { 0 };
	int status = 0;

	if (rmp_read(job->request.source, 0, &snapshot, err) < 0) {
		job->failure = str_format("%s: %s", job->request.source, err->text);
		entry->provisional = true;
	} else {
		rammap_list_warnings(&snapshot, &warnings);
		cache_add_issues(entry, &warnings, job->request.source);
		for (enum rammap_table t = 0; t <= RAMMAP_PROCESSES && status == 0; t++)
			status = table_write(&job->request, &snapshot, t, staging, entry, err);
	}
	issues_release(&warnings);
	rmp_release(&snapshot);
	return status;
}

static void folder_list(struct stage *st, const char *folder, struct strlist *paths)
{
	struct file_search search = { .st = st };
	char *root = path_absolute(NULL, folder);
	size_t before = paths->n;

	file_search_walk(&search, root);
	for (size_t i = 0; i < search.files.n; i++)
		if (str_equal(search.files.v[i].kind, "rmp"))
			strlist_take(paths,
				     path_join(folder, path_below(root, search.files.v[i].path)));
	if (paths->n == before)
		stage_fatal(st, STATUS_ERROR, "bad_snapshot",
			    "there is no .rmp file in or below %s", folder);
	file_search_release(&search);
	free(root);
}

bool rammap_open_folders(struct stage *st)
{
	struct strlist *operands = &st->given.operands, paths = { 0 };
	bool has_folder = false;

	for (size_t i = 0; i < operands->n; i++) {
		bool is_folder = dir_exists(operands->v[i]);

		has_folder |= is_folder;
		if (!is_folder)
			strlist_add(&paths, operands->v[i]);
		else if (stage_ok(st))
			folder_list(st, operands->v[i], &paths);
	}
	strlist_release(operands);
	*operands = paths;
	return has_folder;
}

void rammap_export(struct stage *st, const struct rammap_options *options)
{
	unsigned cpus = parallel_threads();
	struct strlist scenarios = { 0 };
	struct cache_batch batch = {
		.stage = st,
		.kind = "rmp",
		.failure_kind = "bad_snapshot",
		.request = { .engine = "rammap", .force = options->force, .produce = produce },
		.workers = cpus < MAX_WORKERS ? cpus : MAX_WORKERS,
	};

	rammap_open_folders(st);
	if (!stage_ok(st))
		return;
	scenario_names_of_paths(&st->given.operands, &scenarios);
	cache_batch_add_operands(&batch, &scenarios, "try: etw-find FOLDER | rmp2csv");
	cache_batch_read(&batch);
	cache_batch_place_beside(&batch, "rammap", options->dir);
	cache_batch_run(&batch);
	cache_batch_release(&batch);
	strlist_release(&scenarios);
}
