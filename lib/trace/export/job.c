#include "trace/export/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "trace/analysis/native.h"
#include "trace/export/run_record.h"
#include "trace/export/wpaexporter.h"

#define TRACE_SLOT "trace"
#define SERVICES_DIR "svchost"

static int produce_native(void *context, const char *staging, struct cache_entry *entry,
			  struct err *err)
{
	const struct cache_job *job = context;
	const struct export_job *how = job->data;
	struct etl_trace *trace = etl_open(job->request.source, ETL_DRIVERS_ONLY, err);
	struct native_result result;
	int status = 0;

	if (!trace)
		return -1;
	if (native_analyse(trace, how->limits, &result, err) < 0) {
		status = err_prefix(err, "%s", job->request.source);
	} else {
		cache_add_record(entry,
				 run_record(job->request.engine, etl_info(trace), &result.window));
		cache_add_issues(entry, &result.issues, job->request.source);
	}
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

/* wpaexporter tells nothing of the machine or of lost events, so the trace is asked. */
static void entry_describe_trace(struct cache_entry *entry, const struct cache_job *job)
{
	const struct export_job *how = job->data;
	const char *engine = job->request.engine;
	struct issues warnings = { 0 };
	struct etl_window window;
	struct err ignored;
	struct etl_trace *trace = etl_open(job->request.source, ETL_DRIVERS_ONLY, &ignored);

	if (trace && etl_window_find(trace, how->limits, &window, &ignored) == 0) {
		cache_add_record(entry, run_record(engine, etl_info(trace), &window));
		etl_add_warnings(etl_info(trace), &warnings);
		cache_add_issues(entry, &warnings, job->request.source);
	} else {
		cache_add_record(entry, run_record(engine, NULL, NULL));
	}
	issues_release(&warnings);
	etl_close(trace);
}

static int produce_wpa(void *context, const char *staging, struct cache_entry *entry,
		       struct err *err)
{
	const struct cache_job *job = context;
	const struct export_job *how = job->data;
	bool is_services = job == &how->services;
	const struct engine_profile *profile =
		is_services ? &how->engine->services : &how->engine->tables;
	struct wpaexporter_job wanted = {
		.program = how->engine->program,
		.trace = job->request.source,
		.profile = &profile->profile,
		.usual_names = profile->built_in,
		.limits = how->limits,
		.time_limit_s = how->time_limit_s,
	};

	if (wpaexporter_run(&wanted, staging, entry, err) < 0)
		return -1;
	if (!is_services)
		entry_describe_trace(entry, job);
	return 0;
}

/* profile is NULL unless wpaexporter is to run. */
static void job_fetch_with(struct cache_job *job, const struct engine_profile *profile)
{
	const struct etl_limits *limits = ((const struct export_job *)job->data)->limits;
	char *revision = job->request.produce == produce_native ? native_revision() : NULL;
	struct strbuf options = { 0 };

	if (limits->range[0])
		strbuf_addf(&options, "range\n%s\n%s\n", limits->range[0], limits->range[1]);
	if (limits->marks[0])
		strbuf_addf(&options, "marks\n%s\n%s\n", limits->marks[0], limits->marks[1]);
	if (profile)
		strbuf_addf(&options, "profile\n%016" PRIx64 "\n", profile->hash);
	job->request.options = strbuf_str(&options);
	job->request.revision = revision;
	cache_job_fetch(job);
	job->request.options = job->request.revision = NULL;
	free(revision);
	strbuf_release(&options);
}

/* An earlier export's services would serve again once the trace is gone, though their PIDs may be
 * those of a trace that it replaced. An export without tables takes their place. */
static void services_retire(struct cache_job *services)
{
	struct cache_job nothing = { .request = services->request, .data = services->data };

	if (!file_exists(nothing.request.source) ||
	    !cache_has_slot(nothing.request.dir, TRACE_SLOT))
		return;
	nothing.request.produce = NULL;
	job_fetch_with(&nothing, NULL);
	if (nothing.failure && !services->failure)
		services->failure = mem_strdup(nothing.failure);
	cache_job_release(&nothing);
}

void export_job_fetch(struct cache_job *job)
{
	struct export_job *how = job->data;
	const struct engine *engine = how->engine;
	bool is_wpa = engine->kind == ENGINE_WPA;

	job->request.slot = TRACE_SLOT;
	job->request.engine = engine_names[engine->kind];
	job->request.produce = is_wpa ? produce_wpa : produce_native;
	job_fetch_with(job, is_wpa ? &engine->tables : NULL);
	if (job->failure)
		return;

	char *dir = path_join(job->request.dir, SERVICES_DIR);
	how->services = (struct cache_job){ job->batch, job->where, job->request,
					    .services_only = true, .data = how };
	how->services.request.dir = dir;
	if (engine->has_services)
		job_fetch_with(&how->services, &engine->services);
	if (!engine->has_services || how->services.failure)
		services_retire(&how->services);
	free(dir);
}

void export_job_announce(struct cache_job *job)
{
	struct cache_job *services = &((struct export_job *)job->data)->services;
	struct issue unresolved = { SEVERITY_WARNING, "services_missing", .where = job->where };

	cache_job_announce(job);
	if (services->failure)
		stage_issue(job->batch->stage, &unresolved, "no list of services: %s",
			    services->failure);
	else
		cache_job_announce(services);
	cache_job_release(services);
}
