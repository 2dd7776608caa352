#include "trace/export/export.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/path.h"
#include "stream/record/outdir.h"
#include "study/find/file_names.h"
#include "trace/export/job.h"

struct batch {
	struct stage *stage;
	const struct export_options *options;
	VEC(struct export_job) jobs;
	struct map texts;
	struct map announced; /* the tables in the input */
	bool wants_mark;      /* tables go into the output folder */
};

/* Gives a copy that lasts, and frees the text. */
static const char *batch_keep(struct batch *batch, char *text)
{
	const char *copy = map_intern(&batch->texts, text);
	free(text);
	return copy;
}

static void batch_add(struct batch *batch, struct where where, const char *path)
{
	*VEC_PUSH(batch->jobs) = (struct export_job){
		.where = { map_intern(&batch->texts, where.trace_type),
			   map_intern(&batch->texts, where.scenario),
			   map_intern(&batch->texts, where.run) },
		.trace = batch_keep(batch, path_absolute(NULL, path)),
		.limits = &batch->options->limits,
		.force = batch->options->force,
	};
}

static void batch_read(struct batch *batch)
{
	struct record *rec;

	while ((rec = stage_read(batch->stage))) {
		const char *kind = record_is(rec, "file") ? record_str(rec, "kind") : NULL;
		const char *path = kind ? record_str(rec, "path") : NULL;

		stage_pass(batch->stage, rec);
		if (str_equal(kind, "etl") && !path)
			stage_bad_record(batch->stage, "a file record needs a path");
		else if (str_equal(kind, "etl"))
			batch_add(batch, record_where(rec), path);
		else if (str_equal(kind, "csv") && path)
			map_add(&batch->announced, span_of(path));
	}
}

static void batch_add_operands(struct batch *batch)
{
	const struct strlist *paths = stage_operands(batch->stage);
	struct strlist scenarios = { 0 };

	scenario_names_of_paths(paths, &scenarios);
	for (size_t i = 0; i < paths->n; i++) {
		if (dir_exists(paths->v[i]))
			stage_error(batch->stage, "export_failed",
				    "%s is a folder; use: etw-find FOLDER | etw-export",
				    paths->v[i]);
		else
			batch_add(batch, (struct where){ "General", scenarios.v[i], "Run1" },
				  paths->v[i]);
	}
	strlist_release(&scenarios);
}

static const char *batch_root(struct batch *batch)
{
	const struct config *cfg = stage_config(batch->stage);

	if (batch->options->dir)
		return batch_keep(batch, path_absolute(NULL, batch->options->dir));
	if (cfg->base_dir)
		return cfg->base_dir;
	batch->wants_mark = true;
	return batch_keep(batch, path_join(stage_dir(batch->stage), "export"));
}

static const char *batch_run_dir(struct batch *batch, const char *root, const struct where *where)
{
	const char *levels[] = { where->trace_type, where->scenario, where->run };
	const char *dir = root;

	for (size_t i = 0; i < COUNT_OF(levels); i++)
		dir = batch_keep(batch,
				 path_join(dir, batch_keep(batch, path_component(levels[i]))));
	return dir;
}

/* Gives each job its folder. A trace that would overwrite another's tables is left out. */
static void batch_place(struct batch *batch)
{
	const char *root = batch_root(batch);
	bool is_flat =
		batch->options->dir && batch->jobs.n == 1 && stage_operands(batch->stage)->n == 1;
	struct map dirs = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < batch->jobs.n; i++) {
		struct export_job job = batch->jobs.v[i];
		struct issue clash = { SEVERITY_ERROR, "duplicate_run", .where = job.where };

		job.dir = is_flat ? root : batch_run_dir(batch, root, &job.where);
		size_t first = map_add(&dirs, span_of(job.dir));
		if (first == kept)
			batch->jobs.v[kept++] = job;
		else if (strcmp(job.trace, batch->jobs.v[first].trace) != 0)
			stage_issue(batch->stage, &clash,
				    "%s and %s are both %s/%s/%s; the second is left out",
				    batch->jobs.v[first].trace, job.trace, job.where.trace_type,
				    job.where.scenario, job.where.run);
	}
	batch->jobs.n = kept;
	map_release(&dirs);
}

/* The command line outranks wpa_exporter.enabled. */
static bool batch_is_enabled(const struct batch *batch)
{
	return stage_config(batch->stage)->wpa_exporter.enabled || batch->options->engine ||
	       stage_operands(batch->stage)->n;
}

static void batch_choose_engines(struct batch *batch, struct engines *engines)
{
	const struct config *cfg = stage_config(batch->stage);

	for (size_t i = 0; i < batch->jobs.n && stage_ok(batch->stage); i++) {
		struct export_job *job = &batch->jobs.v[i];
		job->engine = engines_choose(engines, job->where.trace_type);
		job->time_limit_s = cfg->wpa_exporter.time_limit_s;
	}
}

static void batch_work(void *context, size_t index)
{
	struct batch *batch = context;
	export_job_run(&batch->jobs.v[index]);
}

static void batch_show_progress(struct batch *batch, size_t done)
{
	if (done < batch->jobs.n)
		stage_progress(batch->stage, done, batch->jobs.n,
			       path_name(batch->jobs.v[done].trace));
}

static void batch_finish(void *context, size_t index)
{
	struct batch *batch = context;

	export_job_announce(&batch->jobs.v[index], batch->stage, &batch->announced);
	batch_show_progress(batch, index + 1);
}

static void batch_export(struct batch *batch, enum engine_kind asked)
{
	struct stage *st = batch->stage;
	struct engines engines = { .stage = st, .asked = asked };
	long workers = batch->options->jobs;
	struct err err;

	batch_place(batch);
	batch_choose_engines(batch, &engines);
	if (stage_ok(st) && batch->wants_mark && outdir_mark(stage_dir(st), &err) < 0)
		stage_fatal(st, STATUS_ERROR, "write_error", "%s", err.text);
	if (stage_ok(st)) {
		batch_show_progress(batch, 0);
		parallel_run(&(struct parallel){
			.jobs = batch->jobs.n,
			.workers = (unsigned)(workers < 0 ? stage_config(st)->wpa_exporter.workers
							  : workers),
			.context = batch,
			.work = batch_work,
			.finish = batch_finish,
		});
	}
	engines_release(&engines);
}

void export_run(struct stage *st, const struct export_options *options)
{
	struct batch batch = { .stage = st, .options = options };
	int asked = options->engine ? name_index(engine_names, options->engine) : ENGINE_AUTO;
	struct err err;

	if (asked < 0) {
		stage_usage(st, "--engine is native, wpa or auto, not '%s'", options->engine);
		return;
	}
	if (etl_limits_check(&options->limits, &err) < 0) {
		stage_usage(st, "%s", err.text);
		return;
	}
	batch_read(&batch);
	if (batch.announced.n && (options->limits.range[0] || options->limits.marks[0]))
		stage_warn(
			st, "window_not_applied",
			"the time window applies to traces only, not to the %zu tables that were found",
			batch.announced.n);
	batch_add_operands(&batch);
	if (batch.jobs.n && !batch_is_enabled(&batch))
		stage_note(st, "wpa_exporter.enabled is false, so no trace is exported");
	else if (batch.jobs.n && stage_ok(st) && !stage_input_broken(st))
		batch_export(&batch, (enum engine_kind)asked);
	free(batch.jobs.v);
	map_release(&batch.texts);
	map_release(&batch.announced);
}
