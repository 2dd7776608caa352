#include "trace/export/export.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/outdir.h"
#include "study/find/file_names.h"
#include "trace/export/job.h"

struct export_state {
	struct stage *stage;
	const struct etl_limits *limits;
	struct symbol_path *symbol_path; /* NULL unless functions are wanted */
	char *window;			 /* as a `run` record has it, or "" */
	size_t exported;
	/* What the stream brings, and no window can be taken from any more. */
	size_t other_tables;	      /* the user's own, and those of snapshots */
	struct strlist other_windows; /* runs whose tables were exported with another */
};

static bool is_part(const struct etl_limits *limits)
{
	return limits->range[0] || limits->marks[0];
}

static void record_see(struct cache_batch *batch, struct record *rec)
{
	struct export_state *state = batch->context;
	bool is_run = record_is(rec, "run");

	if (!is_run && !(record_is(rec, "file") && str_equal(record_str(rec, "kind"), "csv")))
		return;

	bool is_exported = name_index(engine_names, words_or(record_str(rec, "engine"), "")) >= 0;
	const char *window = words_or(record_str(rec, "window"), "");
	struct where where = record_where(rec);

	state->other_tables += !is_run && !is_exported;
	if (is_run && is_exported && !record_flag(rec, "saved") &&
	    strcmp(window, state->window) != 0)
		strlist_take(&state->other_windows,
			     str_format("%s/%s/%s (%s)", where.trace_type, where.scenario,
					where.run, *window ? window : "the default window"));
}

static void windows_check(const struct export_state *state)
{
	char *runs = strlist_join(&state->other_windows, ", ");

	if (state->other_tables && is_part(state->limits))
		stage_warn(
			state->stage, "window_not_applied",
			"the time window applies to traces only, not to the %zu tables that were found",
			state->other_tables);
	if (state->other_windows.n)
		stage_warn(state->stage, "window_not_applied",
			   "without their traces, these runs keep the window of their tables: %s",
			   runs);
	free(runs);
}

/* Gives each job its folder. A trace that would overwrite another's tables is left out. */
static void jobs_place(struct cache_batch *batch, const char *root, bool is_flat)
{
	struct map dirs = { 0 };
	size_t kept = 0;

	for (size_t i = 0; i < batch->jobs.n; i++) {
		struct cache_job job = batch->jobs.v[i];
		struct issue clash = { SEVERITY_ERROR, "duplicate_run", .where = job.where };

		job.request.dir = is_flat ? root : cache_batch_run_dir(batch, root, &job.home);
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

/* etw-find has named the parts that it found, but does not look into archives. */
static void joined_say(const struct cache_job *job)
{
	size_t i;
	const json_t *record;

	json_array_foreach (job->entry.records, i, record)
		if (str_equal(json_string_value(json_object_get(record, "kind")), "joined") &&
		    (job->is_operand || !job->request.parts))
			stage_note(job->batch->stage, "%s: %s", job->request.source,
				   json_string_value(json_object_get(record, "message")));
}

static void job_announce(struct cache_job *job)
{
	joined_say(job);
	((struct export_state *)job->batch->context)->exported++;
	export_job_announce(job);
}

static void jobs_run(struct cache_batch *batch, const struct export_options *options,
		     enum engine_kind asked)
{
	struct stage *st = batch->stage;
	const struct config *cfg = stage_config(st);
	const char *given = options->dir
				    ? cache_batch_keep(batch, path_absolute(NULL, options->dir))
				    : cfg->base_dir;
	struct engines engines = { st, asked,
				   .is_terse = batch->jobs.n == 1 && !st->given.operands.n };
	struct export_job *data = mem_alloc(batch->jobs.n, sizeof *data);
	const struct export_state *state = batch->context;
	struct etl_manifests manifests = { 0 };
	size_t by_wpa = 0;
	struct err err;

	if (etl_manifests_load(&manifests, &options->manifests, &err) < 0 ||
	    etl_manifests_load(&manifests, &cfg->manifests, &err) < 0)
		stage_fatal(st, STATUS_ERROR, "bad_manifest", "%s", err.text);
	jobs_place(batch,
		   given ? given : cache_batch_keep(batch, path_join(stage_dir(st), "export")),
		   options->dir && batch->jobs.n == 1 &&
			   (st->given.operands.n == 1 ||
			    (options->merge && batch->jobs.v->is_operand)));
	for (size_t i = 0; i < batch->jobs.n && stage_ok(st); i++) {
		data[i].engine = engines_choose(&engines, batch->jobs.v[i].where.trace_type);
		data[i].limits = &options->limits;
		data[i].manifests = &manifests;
		if (data[i].engine && data[i].engine->kind == ENGINE_NATIVE)
			data[i].symbol_path = state->symbol_path;
		else
			by_wpa++;
		data[i].time_limit_s = cfg->wpa_exporter.time_limit_s;
		batch->jobs.v[i].data = &data[i];
	}
	if (stage_ok(st) && by_wpa && state->symbol_path)
		stage_warn(st, "no_effect",
			   "wpaexporter gives no cpu_function; --engine native does");
	if (stage_ok(st) && !given && outdir_mark(stage_dir(st), &err) < 0)
		stage_fatal(st, STATUS_ERROR, "write_error", "%s", err.text);
	batch->workers = (unsigned)(options->jobs < 0 ? cfg->wpa_exporter.workers : options->jobs);
	if (options->jobs > 0)
		parallel_set_threads(batch->workers);
	cache_batch_run(batch);
	/* Snapshots or tables that the window does not touch must not pass for the whole study. */
	if (stage_ok(st) && !state->exported && is_part(&options->limits))
		stage_fatal(
			st, STATUS_ERROR, "nothing_read",
			"no trace could be read with this %s, so any earlier results stay as they are",
			options->limits.range[0] ? "--range" : "--marks");
	etl_manifests_release(&manifests);
	engines_release(&engines);
	free(data);
}

/* The command line outranks wpa_exporter.enabled. */
static bool export_is_enabled(struct stage *st, const struct export_options *options)
{
	return stage_config(st)->wpa_exporter.enabled || options->engine || st->given.operands.n;
}

/* --force and --workers ask for nothing that is then missing, and etw-run passes them on. */
static void options_check_without_traces(const struct cache_batch *batch,
					 const struct export_options *options)
{
	if (options->engine)
		stage_warn(batch->stage, "no_effect", "--engine has no effect: there is no trace");
	if (options->manifests.n)
		stage_warn(batch->stage, "no_effect",
			   "--manifest has no effect: there is no trace");
	if (!batch->announced.n && (options->wants_functions || options->symbols.n))
		stage_warn(batch->stage, "no_effect",
			   "there is no trace, so there is no cpu_function");
	if (!batch->announced.n && is_part(&options->limits))
		stage_warn(batch->stage, "window_not_applied",
			   "the time window has no effect: there is no trace");
}

/* The first operand's job gets the others as its parts. */
static void operands_merge(struct cache_batch *batch, struct strlist *parts)
{
	if (batch->jobs.n < 2) {
		stage_warn(
			batch->stage, "no_effect",
			"--merge has no effect: it joins several traces that are named as operands");
		return;
	}
	for (size_t i = 1; i < batch->jobs.n; i++)
		strlist_add(parts, batch->jobs.v[i].request.source);
	batch->jobs.v[0].request.parts = parts;
	batch->jobs.n = 1;
}

void export_run(struct stage *st, const struct export_options *options)
{
	struct export_state state = { .stage = st, .limits = &options->limits };
	struct cache_batch batch = {
		.stage = st,
		.kind = "etl",
		.failure_kind = "export_failed",
		.request = { .force = options->force, .keeps_displaced = true },
		.engines = engine_names,
		.fetch = export_job_fetch,
		.announce = job_announce,
		.see = record_see,
		.context = &state,
	};
	int asked = options->engine ? name_index(engine_names, options->engine) : ENGINE_AUTO;
	struct strlist scenarios = { 0 }, parts = { 0 };
	struct symbol_path symbol_path = { 0 };
	struct err err;

	if (asked < 0) {
		stage_usage(st, "--engine is native, wpa or auto, not '%s'", options->engine);
		return;
	}
	if (etl_limits_check(&options->limits, &err) < 0) {
		stage_usage(st, "%s", err.text);
		return;
	}
	if (options->wants_functions || options->symbols.n)
		state.symbol_path = &symbol_path;
	if (state.symbol_path && symbol_path_from(&symbol_path, &options->symbols, &err) < 0) {
		stage_usage(st, "%s", err.text);
		symbol_path_release(&symbol_path);
		return;
	}
	state.window = etl_limits_text(&options->limits);
	scenario_names_of_paths(&st->given.operands, &scenarios);
	cache_batch_add_operands(&batch, &scenarios, "use: etw-find FOLDER | etw-export");
	if (options->merge)
		operands_merge(&batch, &parts);
	cache_batch_read(&batch);
	windows_check(&state);
	if (stage_ok(st) && !st->error_seen && !batch.jobs.n)
		options_check_without_traces(&batch, options);
	if (batch.jobs.n && !export_is_enabled(st, options)) {
		stage_note(st, "wpa_exporter.enabled is false, so no trace is exported");
		cache_batch_skip(&batch);
	} else if (batch.jobs.n && stage_ok(st) && !st->input_broken) {
		jobs_run(&batch, options, (enum engine_kind)asked);
	}
	cache_batch_release(&batch);
	strlist_release(&scenarios);
	strlist_release(&parts);
	strlist_release(&state.other_windows);
	symbol_path_release(&symbol_path);
	free(state.window);
}

char *export_trace_id(const char *path)
{
	struct err ignored;
	struct etl_trace *trace = etl_open(path, ETL_DRIVERS_ONLY, &ignored);
	char *id = trace ? str_format("%016" PRIx64, etl_info(trace)->id) : NULL;

	etl_close(trace);
	return id;
}
