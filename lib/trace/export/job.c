#include "trace/export/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "trace/export/run_record.h"
#include "trace/export/wpaexporter.h"

#define TRACE_SLOT "trace"
#define SERVICES_DIR "svchost"

static void entry_add_findings(struct cache_entry *entry, const struct export_job *job,
			       const struct native_result *result)
{
	cache_add_record(entry, facts_record(&result->run, engine_names[job->engine->kind]));
	for (size_t i = 0; i < result->notes.n; i++) {
		const struct native_note *note = &result->notes.v[i];
		if (note->is_warning)
			cache_add_issue(entry, SEVERITY_WARNING, note->kind, note->metric, "%s: %s",
					job->trace, note->message);
		else
			cache_add_issue(entry, SEVERITY_INFO, note->kind, note->metric, "%s",
					note->message);
	}
}

static int produce_native(void *context, const char *staging, struct cache_entry *entry,
			  struct err *err)
{
	const struct export_job *job = context;
	struct native_result result = { 0 };
	int status = native_export(job->trace, job->limits, staging, &result, err);

	if (status == 0) {
		entry_add_findings(entry, job, &result);
		for (size_t i = 0; i < result.tables.n; i++)
			cache_add_table(entry, result.tables.v[i].name, true);
	}
	native_release(&result);
	return status;
}

/* wpaexporter tells nothing of the machine or of lost events, so the trace is asked. */
static void entry_describe_trace(struct cache_entry *entry, const struct export_job *job)
{
	struct native_result result = { 0 };
	struct etl_window window;
	struct err ignored;
	struct etl_trace *trace = etl_open(job->trace, &ignored);

	if (trace && etl_window_find(trace, job->limits, &window, &ignored) == 0) {
		native_describe(trace, &result);
		result.run.duration_s =
			etl_span_ms(etl_info(trace), (double)(window.end - window.start)) / 1000;
		entry_add_findings(entry, job, &result);
	} else {
		cache_add_record(entry, facts_record(NULL, engine_names[ENGINE_WPA]));
	}
	native_release(&result);
	etl_close(trace);
}

static struct exporter_job job_for_exporter(const struct export_job *job,
					    const struct engine_profile *profile)
{
	return (struct exporter_job){
		.program = job->engine->program,
		.trace = job->trace,
		.profile = &profile->profile,
		.usual_names = profile->built_in,
		.limits = job->limits,
		.time_limit_s = job->time_limit_s,
	};
}

static int produce_wpa(void *context, const char *staging, struct cache_entry *entry,
		       struct err *err)
{
	const struct export_job *job = context;
	struct exporter_job tables = job_for_exporter(job, &job->engine->tables);

	if (exporter_run(&tables, staging, entry, err) < 0)
		return -1;
	entry_describe_trace(entry, job);
	return 0;
}

static int produce_services(void *context, const char *staging, struct cache_entry *entry,
			    struct err *err)
{
	const struct export_job *job = context;
	struct exporter_job services = job_for_exporter(job, &job->engine->services);

	return exporter_run(&services, staging, entry, err);
}

static int produce_nothing(void *context, const char *staging, struct cache_entry *entry,
			   struct err *err)
{
	(void)context;
	(void)staging;
	(void)entry;
	(void)err;
	return 0;
}

/* The cache's options. The caller frees them. */
static char *job_options(const struct export_job *job, const struct engine_profile *profile)
{
	const struct etl_limits *limits = job->limits;
	struct strbuf text = { 0 };

	if (limits->range[0])
		strbuf_addf(&text, "range\n%s\n%s\n", limits->range[0], limits->range[1]);
	if (limits->marks[0])
		strbuf_addf(&text, "marks\n%s\n%s\n", limits->marks[0], limits->marks[1]);
	if (profile)
		strbuf_addf(&text, "profile\n%016" PRIx64 "\n", profile->hash);
	return strbuf_detach(&text);
}

/* Completes the request, and gives the reason for a failure or NULL. */
static char *job_fetch(struct export_job *job, struct cache_request request,
		       const struct engine_profile *profile, struct cache_entry *entry)
{
	char *options = job_options(job, profile);
	struct err err;

	request.source = job->trace;
	request.slot = TRACE_SLOT;
	request.engine = engine_names[job->engine->kind];
	request.options = options;
	request.force = job->force;
	request.context = job;
	int status = cache_fetch(&request, entry, &err);
	free(options);
	return status < 0 ? mem_strdup(err.text) : NULL;
}

/* An earlier export's services would serve again once the trace is gone, though their PIDs may be
 * those of a trace that it replaced. An export without tables takes their place. */
static void job_retire_services(struct export_job *job, const char *dir)
{
	struct cache_request nothing = { .dir = dir, .produce = produce_nothing };
	struct cache_entry entry = { 0 };

	if (!file_exists(job->trace) || !cache_has_slot(dir, TRACE_SLOT))
		return;

	char *failure = job_fetch(job, nothing, NULL, &entry);

	if (job->services_failure)
		free(failure);
	else
		job->services_failure = failure;
	cache_entry_release(&entry);
}

void export_job_run(struct export_job *job)
{
	const struct engine *engine = job->engine;
	bool is_wpa = engine->kind == ENGINE_WPA;
	char *services_dir = path_join(job->dir, SERVICES_DIR);
	struct cache_request tables = { .dir = job->dir,
					.produce = is_wpa ? produce_wpa : produce_native };
	struct cache_request services = { .dir = services_dir, .produce = produce_services };

	job->failure = job_fetch(job, tables, is_wpa ? &engine->tables : NULL, &job->tables);
	if (!job->failure && engine->has_services)
		job->services_failure = job_fetch(job, services, &engine->services, &job->services);
	if (!job->failure && (!engine->has_services || job->services_failure))
		job_retire_services(job, services_dir);
	free(services_dir);
}

void export_job_announce(struct export_job *job, struct stage *st, const struct map *announced)
{
	struct cache_audience to = { .stage = st, .where = job->where, .announced = announced };
	struct issue failed = { SEVERITY_ERROR, "export_failed", .where = job->where };
	struct issue unresolved = { SEVERITY_WARNING, "services_missing", .where = job->where };

	if (job->failure)
		stage_issue(st, &failed, "%s", job->failure);
	else
		cache_announce(&job->tables, &to);
	to.services_only = true;
	if (job->services_failure)
		stage_issue(st, &unresolved, "no list of services: %s", job->services_failure);
	else
		cache_announce(&job->services, &to);
	cache_entry_release(&job->tables);
	cache_entry_release(&job->services);
	free(job->failure);
	free(job->services_failure);
}
