#include "trace/export/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "trace/analysis/native.h"
#include "trace/export/pdb_list.h"
#include "trace/export/produce.h"
#include "trace/stacks/kept_stacks.h"

/* Functions count as a revision, since they change no other table. */
static char *revision_of(const struct cache_job *job)
{
	const struct export_job *how = job->data;

	if (job->request.produce != produce_native)
		return mem_strdup(WPA_REVISION);

	char *analyses = native_revision();
	char *revision = str_format("%s%s", analyses, how->symbol_path ? ", functions" : "");

	free(analyses);
	return revision;
}

/* profile is NULL unless wpaexporter is to run. */
static void job_fetch_with(struct cache_job *job, const struct engine_profile *profile)
{
	const struct export_job *how = job->data;
	const struct etl_limits *limits = how->limits;
	char *revision = revision_of(job);
	struct strbuf options = { 0 };

	if (limits->range[0])
		strbuf_addf(&options, "range\n%s\n%s\n", limits->range[0], limits->range[1]);
	if (limits->marks[0])
		strbuf_addf(&options, "marks\n%s\n%s\n", limits->marks[0], limits->marks[1]);
	if (limits->whole)
		strbuf_adds(&options, "whole\n");
	if (profile)
		strbuf_addf(&options, "profile\n%016" PRIx64 "\n", profile->hash);
	else if (how->manifests->hash)
		strbuf_addf(&options, "manifests\n%016" PRIx64 "\n", how->manifests->hash);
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
	    !cache_has_slot(nothing.request.dir, CACHE_TRACE_SLOT))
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

	job->request.slot = CACHE_TRACE_SLOT;
	job->request.shortcut = KEPT_STACKS_FILE;
	job->request.engine = engine_names[engine->kind];
	job->request.produce = is_wpa ? produce_wpa : produce_native;
	if (how->symbol_path && !job->request.force && file_exists(job->request.source))
		job->request.force =
			pdb_list_is_stale(job->request.dir, how->symbol_path, job->request.source);
	job_fetch_with(job, is_wpa ? &engine->tables : NULL);
	if (job->failure)
		return;

	char *dir = path_join(job->request.dir, CACHE_SERVICES_DIR);
	how->services = (struct cache_job){ job->batch, job->where, job->request,
					    .services_only = true, .data = how };
	how->services.request.dir = dir;
	if (engine->has_services)
		job_fetch_with(&how->services, &engine->services);
	if (!engine->has_services || how->services.failure)
		services_retire(&how->services);
	free(dir);
}

/* What a trace lacks stays true in the cache, while how to record it changes with our profiles. */
static void advice_renew(const struct cache_entry *entry)
{
	for (size_t i = 0; i < json_array_size(entry->records); i++) {
		json_t *record = json_array_get(entry->records, i);
		const char *metric = json_string_value(json_object_get(record, "metric"));
		const char *message = json_string_value(json_object_get(record, "message"));
		char *renewed = metric && message ? native_renew_advice(metric, message) : NULL;

		if (renewed)
			json_object_set_new(record, "message", json_string(renewed));
		free(renewed);
	}
}

void export_job_announce(struct cache_job *job)
{
	struct cache_job *services = &((struct export_job *)job->data)->services;
	struct issue unresolved = { SEVERITY_WARNING, "services_missing", .where = job->where };

	advice_renew(&job->entry);
	cache_job_announce(job);
	if (services->failure)
		stage_issue(job->batch->stage, &unresolved, "no list of services: %s",
			    services->failure);
	else
		cache_job_announce(services);
	cache_job_release(services);
}
