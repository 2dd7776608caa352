#include "trace/export/produce.h"

#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/words.h"
#include "format/etl/loss.h"
#include "stream/record/write.h"
#include "trace/analysis/cpu_code.h"
#include "trace/analysis/drivers.h"
#include "trace/analysis/native.h"
#include "trace/export/contents.h"
#include "trace/export/pdb_list.h"
#include "trace/export/run_record.h"
#include "trace/export/wpaexporter.h"
#include "trace/stacks/kept_stacks.h"
#include "trace/timeline/timeline_source.h"

static void list_put(json_t *run, const char *key, const struct strlist *names)
{
	if (names->n)
		json_object_set_new(run, key, json_array());
	for (size_t i = 0; i < names->n; i++)
		json_array_append_new(json_object_get(run, key), json_text(names->v[i]));
}

/* Keeps how the trace's code was named: for a fair comparison, and for the next export. */
static int code_cache(const struct cache_job *job, const struct code_request *code, json_t *run,
		      const char *staging, struct cache_entry *entry, struct err *err)
{
	if (code->sample_ms > 0)
		json_object_set_new(run, "sample_ms", json_figure(code->sample_ms));
	list_put(run, "named_code", &code->named);
	list_put(run, "unnamed_code", &code->unnamed);
	if (!code->symbols)
		return 0;
	cache_add_issues(entry, &code->symbols->warnings, job->request.source);
	entry->provisional = symbol_path_lost_server(code->symbols->path);
	return pdb_list_cache(code->symbols, staging, entry, err);
}

/* Only a few runs of a scenario are drawn, so with more it is quicker to read those again. */
static bool stacks_are_worth_keeping(const struct cache_job *job)
{
	const struct cache_batch *batch = job->batch;
	size_t runs = 0;

	for (size_t i = 0; i < batch->jobs.n && runs <= KEPT_STACKS_MAX_RUNS; i++)
		runs += str_equal(batch->jobs.v[i].where.scenario, job->where.scenario) &&
			str_equal(batch->jobs.v[i].where.trace_type, job->where.trace_type);
	return runs <= KEPT_STACKS_MAX_RUNS;
}

int produce_native(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	const struct cache_job *job = context;
	const struct export_job *how = job->data;
	struct etl_trace *trace =
		etl_open_parts(job->request.source, job->request.parts,
			       how->symbol_path ? ETL_ALL_IMAGES : ETL_IMAGES_IF_SAMPLED, err);
	struct symbols symbols;
	struct code_request code = { .symbols = how->symbol_path ? &symbols : NULL };
	struct stack_keeper *keeper = NULL;
	struct native_result result;
	int status = 0;

	if (!trace)
		return -1;
	etl_set_manifests(trace, how->manifests);
	symbols_init(&symbols, how->symbol_path, job->request.source, etl_archive(trace));
	if (how->symbol_path && stacks_are_worth_keeping(job))
		keeper = stack_keeper_start(trace, how->limits, &code);
	if (native_find_code(trace, how->limits, &code, &result, err) < 0) {
		status = err_prefix(err, "%s", job->request.source);
	} else {
		json_t *run = run_record(job->request.engine, trace, &result.window);

		status = timeline_cache(trace, &result, run, staging, entry, err);
		cache_add_record(entry, json_incref(run));
		cache_add_issues(entry, &result.issues, job->request.source);
		if (status == 0)
			status = code_cache(job, &code, run, staging, entry, err);
		json_decref(run);
		if (status == 0 && export_contents(trace, &result, entry, err) < 0)
			status = err_prefix(err, "%s", job->request.source);
		if (status == 0 && keeper)
			status = stack_keeper_cache(keeper, staging, entry, err);
	}
	stack_keeper_free(keeper);
	strlist_release(&code.named);
	strlist_release(&code.unnamed);
	dotnet_methods_free(code.methods);
	symbols_release(&symbols);
	etl_close(trace);
	for (size_t i = 0; !status && i < result.tables.n; i++) {
		const struct native_table *table = &result.tables.v[i];
		char *path = path_join(staging, table->name);

		status = file_write(path, strbuf_span(&table->csv), err);
		cache_add_table(entry, table->name, true);
		free(path);
	}
	native_release(&result);
	return status;
}

/* wpaexporter knows neither start+ nor the default window, so it is given times. Services are
 * listed in the rundown, which the default window leaves out. range gets the texts. */
static struct etl_limits limits_in_times(const struct etl_info *info, struct etl_window window,
					 bool is_services, struct words range[2])
{
	const struct etl_limits *asked = window.limits;
	bool is_cut = etl_window_is_open(&window) && window.end < info->end && !is_services;

	if (!is_cut && !etl_limits_count_from_start(asked))
		return *asked;
	range[0] = words_format("%.6fms", is_cut ? 0 : fmax(0, etl_time_ms(info, window.start)));
	range[1] = words_format("%.6fms", etl_time_ms(info, window.end));
	return (struct etl_limits){ .range = { range[0].text, range[1].text } };
}

/* wpaexporter tells nothing of the machine or of lost events, so the trace is asked. It may still
 * be able to export one that we cannot read. */
int produce_wpa(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	const struct cache_job *job = context;
	const struct export_job *how = job->data;
	bool is_services = job == &how->services;

	if (job->request.parts)
		return err_set(
			err,
			"%s: the recording has several files, and wpaexporter reads one; merge them with xperf -merge, or use --engine native",
			job->request.source);

	const struct engine_profile *profile =
		is_services ? &how->engine->services : &how->engine->tables;
	struct etl_trace *trace = etl_open(job->request.source, ETL_DRIVERS_ONLY, err);
	struct etl_limits limits = *how->limits;
	struct etl_window window;
	struct issues warnings = { 0 };
	struct words range[2];
	struct wpaexporter_job wanted = {
		.program = how->engine->program,
		.trace = job->request.source,
		.profile = &profile->profile,
		.usual_names = profile->built_in,
		.limits = &limits,
		.time_limit_s = how->time_limit_s,
	};

	if (trace && native_window(trace, how->limits, &window, err) == 0) {
		limits = limits_in_times(etl_info(trace), window, is_services, range);
		etl_add_warnings(trace, window, &warnings);
		drivers_note_sampling(etl_info(trace), "dpc_isr_time", &warnings);
	} else {
		if (trace)
			err_format_prefix(err, "%s", job->request.source);
		etl_close(trace);
		trace = NULL;
		window = (struct etl_window){ .limits = how->limits };
		if (etl_limits_count_from_start(how->limits))
			return -1;
	}

	json_t *record = run_record(job->request.engine, trace, &window);

	etl_close(trace);

	int status = wpaexporter_run(&wanted, staging, entry, err);

	if (!status && !is_services) {
		cache_add_record(entry, json_incref(record));
		cache_add_issues(entry, &warnings, job->request.source);
	}
	json_decref(record);
	issues_release(&warnings);
	return status;
}
