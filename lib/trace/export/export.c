#include "trace/export/export.h"

#include <stdlib.h>

#include "base/path.h"
#include "stream/record/outdir.h"
#include "study/find/file_names.h"
#include "trace/export/job.h"

/* Gives each job its folder. A trace that would overwrite another's tables is left out. */
static void jobs_place(struct cache_batch *batch, const char *root, bool is_flat)
{
	struct map dirs = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < batch->jobs.n; i++) {
		struct cache_job job = batch->jobs.v[i];
		struct issue clash = { SEVERITY_ERROR, "duplicate_run", .where = job.where };

		job.request.dir = is_flat ? root : cache_batch_run_dir(batch, root, &job.where);
		size_t first = map_add(&dirs, span_of(job.request.dir));
		if (first == kept)
			batch->jobs.v[kept++] = job;
		else if (strcmp(job.request.source, batch->jobs.v[first].request.source) != 0)
			stage_issue(batch->stage, &clash,
				    "%s and %s are both %s/%s/%s; the second is left out",
				    batch->jobs.v[first].request.source, job.request.source,
				    job.where.trace_type, job.where.scenario, job.where.run);
	}
	batch->jobs.n = kept;
	map_release(&dirs);
}

static void jobs_run(struct cache_batch *batch, const struct export_options *options,
		     enum engine_kind asked)
{
	struct stage *st = batch->stage;
	const struct config *cfg = stage_config(st);
	const char *given = options->dir
				    ? cache_batch_keep(batch, path_absolute(NULL, options->dir))
				    : cfg->base_dir;
	struct engines engines = { .stage = st, .asked = asked };
	struct export_job *data = mem_alloc(batch->jobs.n, sizeof *data);
	struct err err;

	jobs_place(batch,
		   given ? given : cache_batch_keep(batch, path_join(stage_dir(st), "export")),
		   options->dir && batch->jobs.n == 1 && st->given.operands.n == 1);
	for (size_t i = 0; i < batch->jobs.n && stage_ok(st); i++) {
		data[i].engine = engines_choose(&engines, batch->jobs.v[i].where.trace_type);
		data[i].limits = &options->limits;
		data[i].time_limit_s = cfg->wpa_exporter.time_limit_s;
		batch->jobs.v[i].data = &data[i];
	}
	if (stage_ok(st) && !given && outdir_mark(stage_dir(st), &err) < 0)
		stage_fatal(st, STATUS_ERROR, "write_error", "%s", err.text);
	batch->workers = (unsigned)(options->jobs < 0 ? cfg->wpa_exporter.workers : options->jobs);
	cache_batch_run(batch);
	engines_release(&engines);
	free(data);
}

/* The command line outranks wpa_exporter.enabled. */
static bool export_is_enabled(struct stage *st, const struct export_options *options)
{
	return stage_config(st)->wpa_exporter.enabled || options->engine || st->given.operands.n;
}

void export_run(struct stage *st, const struct export_options *options)
{
	struct cache_batch batch = {
		.stage = st,
		.kind = "etl",
		.failure_kind = "export_failed",
		.request = { .force = options->force, .keeps_displaced = true },
		.engines = engine_names,
		.fetch = export_job_fetch,
		.announce = export_job_announce,
	};
	int asked = options->engine ? name_index(engine_names, options->engine) : ENGINE_AUTO;
	struct strlist scenarios = { 0 };
	struct err err;

	if (asked < 0) {
		stage_usage(st, "--engine is native, wpa or auto, not '%s'", options->engine);
		return;
	}
	if (etl_limits_check(&options->limits, &err) < 0) {
		stage_usage(st, "%s", err.text);
		return;
	}
	scenario_names_of_paths(&st->given.operands, &scenarios);
	cache_batch_add_operands(&batch, &scenarios, "use: etw-find FOLDER | etw-export");
	cache_batch_read(&batch);
	if (batch.announced.n && (options->limits.range[0] || options->limits.marks[0]))
		stage_warn(
			st, "window_not_applied",
			"the time window applies to traces only, not to the %zu tables that were found",
			batch.announced.n);
	if (batch.jobs.n && !export_is_enabled(st, options)) {
		stage_note(st, "wpa_exporter.enabled is false, so no trace is exported");
		cache_batch_skip(&batch);
	} else if (batch.jobs.n && stage_ok(st) && !st->input_broken) {
		jobs_run(&batch, options, (enum engine_kind)asked);
	}
	cache_batch_release(&batch);
	strlist_release(&scenarios);
}
