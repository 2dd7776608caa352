/* Snapshots to cached tables. */
#include "snapshot/rammap/rammap.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/parallel.h"
#include "base/path.h"
#include "snapshot/rammap/rammap_checks.h"
#include "snapshot/rammap/rammap_tables.h"
#include "stream/cache/cache.h"
#include "stream/record/outdir.h"

#define MAX_WORKERS 4 /* each holds four bytes for every page of its machine */

struct job {
	struct where where;
	const char *path, *stem;
	const char *dir;
	const char
		*spare_dir; /* under the output folder, for when dir cannot be written; or NULL */
	struct cache_entry entry;
	char *failure;
};

struct batch {
	struct stage *stage;
	const struct rammap_options *options;
	const char *output_dir;
	VEC(struct job) jobs;
	struct map strings, announced;
};

static int job_write_table(const struct job *job, const struct rmp_snapshot *snapshot,
			   enum rammap_table table, const char *staging, struct cache_entry *entry,
			   struct err *err)
{
	struct strbuf csv = { 0 };
	char *name = str_format("%s_rammap_%s.csv", job->stem, rammap_table_names[table]);
	char *path = path_join(staging, name);
	int status = 0;

	if (rammap_table_render(snapshot, table, RAMMAP_CSV, &csv, err) < 0)
		cache_add_issue(entry, SEVERITY_ERROR, "bad_snapshot", NULL, "%s: %s", job->path,
				err->text);
	else if ((status = file_write(path, strbuf_span(&csv), err)) == 0)
		cache_add_table(entry, name, false);
	free(path);
	free(name);
	strbuf_release(&csv);
	return status;
}

static void job_note_doubts(const struct job *job, const struct rmp_snapshot *snapshot,
			    struct cache_entry *entry)
{
	struct strlist doubts = { 0 };
	rammap_list_doubts(snapshot, &doubts);
	for (size_t i = 0; i < doubts.n; i++)
		cache_add_issue(entry, SEVERITY_WARNING, "snapshot_check", NULL, "%s: %s",
				job->path, doubts.v[i]);
	strlist_release(&doubts);
}

/* To the cache, a bad snapshot is a success without tables. That removes the tables of the
 * snapshot that had its name before, which would otherwise pass for its own. */
static int job_produce(void *context, const char *staging, struct cache_entry *entry,
		       struct err *err)
{
	struct job *job = context;
	struct rmp_snapshot snapshot = { 0 };
	int status = 0;

	if (rmp_read(job->path, 0, &snapshot, err) < 0) {
		free(job->failure);
		job->failure = str_format("%s: %s", job->path, err->text);
		entry->provisional = true;
	} else {
		job_note_doubts(job, &snapshot, entry);
		for (enum rammap_table t = 0; t <= RAMMAP_PROCESSES && status == 0; t++)
			status = job_write_table(job, &snapshot, t, staging, entry, err);
	}
	rmp_release(&snapshot);
	return status;
}

static int job_fetch(struct job *job, const char *dir, bool force, struct err *err)
{
	struct cache_request request = {
		.source = job->path,
		.dir = dir,
		.slot = job->stem,
		.engine = "rammap",
		.force = force,
		.produce = job_produce,
		.context = job,
	};
	cache_entry_release(&job->entry);
	return cache_fetch(&request, &job->entry, err);
}

static void batch_work(void *context, size_t index)
{
	const struct batch *batch = context;
	struct job *job = &batch->jobs.v[index];
	struct err err, spare_err;

	if (job->failure || job_fetch(job, job->dir, batch->options->force, &err) == 0 ||
	    job->failure)
		return;
	if (!job->spare_dir || !file_exists(job->path))
		job->failure = mem_strdup(err.text);
	else if ((outdir_mark(batch->output_dir, &spare_err) < 0 ||
		  job_fetch(job, job->spare_dir, batch->options->force, &spare_err) < 0) &&
		 !job->failure)
		job->failure =
			str_format("%s, and %s; name a folder with -d", err.text, spare_err.text);
}

static void batch_finish(void *context, size_t index)
{
	struct batch *batch = context;
	struct job *job = &batch->jobs.v[index];
	struct issue issue = { SEVERITY_ERROR, "bad_snapshot", .where = job->where };
	struct cache_audience audience = { batch->stage, job->where, &batch->announced, false };

	stage_progress(batch->stage, index + 1, batch->jobs.n, "snapshots");
	if (job->failure) {
		stage_issue(batch->stage, &issue, "%s", job->failure);
	} else {
		if (!job->entry.reused && !str_equal(job->entry.dir, job->dir))
			stage_note(batch->stage, "%s cannot be written, so the tables are in %s",
				   job->dir, job->entry.dir);
		cache_announce(&job->entry, &audience);
	}
	cache_entry_release(&job->entry);
	free(job->failure);
}

static const char *batch_keep(struct batch *batch, char *text)
{
	const char *kept = map_intern(&batch->strings, text);
	free(text);
	return kept;
}

static void batch_add(struct batch *batch, struct where where, const char *path)
{
	*VEC_PUSH(batch->jobs) = (struct job){
		.where = { map_intern(&batch->strings, where.trace_type),
			   map_intern(&batch->strings, where.scenario),
			   map_intern(&batch->strings, where.run) },
		.path = batch_keep(batch, path_absolute(NULL, path)),
		.stem = batch_keep(batch, path_stem(path)),
	};
}

static void batch_take(struct batch *batch, struct record *rec)
{
	const char *kind = record_str(rec, "kind"), *path = record_str(rec, "path");

	if (str_equal(kind, "csv") && path)
		map_add(&batch->announced, span_of(path));
	else if (str_equal(kind, "rmp") && path)
		batch_add(batch, record_where(rec), path);
	else if (str_equal(kind, "rmp"))
		stage_bad_record(batch->stage, "a file record needs a path");
}

/* <top>/<trace_type>/<scenario>/<run>/rammap */
static const char *batch_run_dir(struct batch *batch, const char *top, const struct where *where)
{
	return batch_keep(batch, str_format("%s/%s/%s/%s/rammap", top,
					    batch_keep(batch, path_component(where->trace_type)),
					    batch_keep(batch, path_component(where->scenario)),
					    batch_keep(batch, path_component(where->run))));
}

static void batch_place(struct batch *batch, struct job *job, bool is_operand)
{
	if (batch->options->dir) {
		const char *dir = batch_keep(batch, path_absolute(NULL, batch->options->dir));
		job->dir = is_operand ? dir : batch_run_dir(batch, dir, &job->where);
		return;
	}
	const char *spare = batch_keep(batch, path_join(batch->output_dir, "export"));
	job->dir = batch_keep(batch, path_join(batch_keep(batch, path_dir(job->path)), "rammap"));
	job->spare_dir = batch_run_dir(batch, spare, &job->where);
}

/* Two snapshots of one name would take each other's tables, and both would show the last one's. */
static void batch_refuse_clashes(struct batch *batch)
{
	struct map prefixes = { 0 };
	VEC(const char *) first = { 0 };

	for (size_t i = 0; i < batch->jobs.n; i++) {
		struct job *job = &batch->jobs.v[i];
		struct strbuf prefix = { 0 };
		strbuf_addf(&prefix, "%s/", job->dir);
		strbuf_add_folded(&prefix, span_of(job->stem));
		size_t number = map_add(&prefixes, strbuf_span(&prefix));
		if (number >= first.n)
			*VEC_PUSH(first) = job->path;
		else if (!str_equal(first.v[number], job->path))
			job->failure = str_format(
				"%s: its tables would replace those of %s in %s; rename one of them",
				job->path, first.v[number], job->dir);
		strbuf_release(&prefix);
	}
	free(first.v);
	map_release(&prefixes);
}

static void batch_run(struct batch *batch, size_t operands)
{
	unsigned cpus = os_cpu_count();

	batch->output_dir = stage_dir(batch->stage);
	for (size_t i = 0; i < batch->jobs.n; i++)
		batch_place(batch, &batch->jobs.v[i], i < operands);
	batch_refuse_clashes(batch);
	parallel_run(&(struct parallel){ batch->jobs.n, cpus < MAX_WORKERS ? cpus : MAX_WORKERS,
					 batch, batch_work, batch_finish });
}

void rammap_export(struct stage *st, const struct rammap_options *options)
{
	struct batch batch = { .stage = st, .options = options };
	const struct strlist *operands = stage_operands(st);
	struct record *rec;

	for (size_t i = 0; i < operands->n; i++) {
		struct where where = { "General", options->scenarios->v[i], "Run1" };
		if (dir_exists(operands->v[i]))
			stage_error(st, "bad_snapshot",
				    "%s is a folder; try: etw-find FOLDER | rmp2csv",
				    operands->v[i]);
		else
			batch_add(&batch, where, operands->v[i]);
	}
	size_t operand_jobs = batch.jobs.n;
	while ((rec = stage_read(st))) {
		stage_pass(st, rec);
		if (record_is(rec, "file"))
			batch_take(&batch, rec);
	}
	if (stage_ok(st) && !stage_input_broken(st))
		batch_run(&batch, operand_jobs);
	free(batch.jobs.v);
	map_release(&batch.strings);
	map_release(&batch.announced);
}
