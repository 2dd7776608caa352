#include "trace/stacks/trace_flames.h"

#include <inttypes.h>
#include <stdlib.h>

#include "stream/record/write.h"
#include "trace/stacks/source.h"
#include "trace/symbols/symbols.h"

#define REVISION "flames 5" /* change it when the same trace gives another picture */

/* Records that only the cache holds. */
#define NO_SAMPLES_TYPE "no_samples"
#define ORIGIN_TYPE "origin"

static const char *text_of(const json_t *record, const char *key)
{
	return json_string_value(json_object_get(record, key));
}

static int produce(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	const struct cache_job *job = context;
	const struct flame_job *wanted = job->data;
	bool has_samples;

	cache_add_record(entry,
			 json_pack("{s:s, s:s*}", "type", ORIGIN_TYPE, "origin", wanted->origin));
	if (flames_draw(job, staging, entry, &has_samples, err) < 0)
		return -1;
	if (!has_samples)
		cache_add_record(entry, json_pack("{s:s}", "type", NO_SAMPLES_TYPE));
	return 0;
}

/* All that decides the pictures, apart from the trace. */
static char *settings_text(const struct cache_job *job)
{
	const struct flame_job *wanted = job->data;
	const struct study_flames_options *options = wanted->options;
	struct strbuf text = { 0 };

	record_begin(&text, "flames");
	record_put_str(&text, "origin", wanted->origin);
	record_put_bool(&text, "unasked", study_flames_is_unasked(options));
	record_put_list(&text, "entities", &wanted->entities);
	record_put_bool(&text, "allocations", wanted->takes_allocations);
	record_put_bool(&text, "busiest", wanted->takes_busiest);
	if (wanted->takes_busiest || wanted->takes_allocations) {
		record_put_int(&text, "top", (int64_t)options->top);
		record_put_list(&text, "recorders", &wanted->config->recorder_processes);
	}
	record_put_str(&text, "label", config_scenario_label(wanted->config, job->where.scenario));
	record_put_str(&text, "note", wanted->config->data_note);
	for (size_t i = 0; i < COUNT_OF(options->limits.range); i++) {
		record_put_str(&text, "range", options->limits.range[i]);
		record_put_str(&text, "mark", options->limits.marks[i]);
	}
	if (options->limits.whole)
		record_put_bool(&text, "whole", true);
	if (options->symbol_path)
		strbuf_addf(&text, "%016" PRIx64,
			    symbols_fingerprint(options->symbol_path, job->request.source));
	return strbuf_detach(&text);
}

void trace_flames_fetch(struct cache_job *job)
{
	if (!stage_ok(job->batch->stage))
		return;
	job->request.options = cache_batch_keep(job->batch, settings_text(job));
	job->request.revision = REVISION;
	job->request.produce = produce;
	cache_job_fetch(job);
	if (job->failure &&
	    study_flames_is_unasked(((const struct flame_job *)job->data)->options)) {
		cache_entry_release(&job->entry);
		cache_add_issue(&job->entry, SEVERITY_INFO, job->batch->failure_kind,
				"no flame graphs from %s", job->failure);
		free(job->failure);
		job->failure = NULL;
	}
}

bool trace_flames_recall(struct cache_job *job)
{
	const struct flame_job *wanted = job->data;

	return cache_recall(job->request.dir, job->request.slot, &job->entry) && wanted->origin &&
	       str_equal(wanted->origin, text_of(json_array_get(job->entry.records, 0), "origin"));
}

static void edits_report(const struct cache_job *job)
{
	const struct cache_entry *entry = &job->entry;
	struct issue issue = { SEVERITY_WARNING, "edited_flame", .where = job->where };

	for (size_t i = 0; i < entry->tables.n; i++)
		if (entry->tables.v[i].owner != CACHE_OURS)
			stage_issue(job->batch->stage, &issue,
				    "%s/%s is not as it was drawn, and is left as it is; "
				    "delete it to draw it again",
				    entry->dir, entry->tables.v[i].name);
}

/* The files are no tables for the stream, so only the records are announced. */
bool trace_flames_announce(const struct cache_job *job)
{
	bool has_samples = true;
	size_t i;
	json_t *record;

	edits_report(job);
	json_array_foreach (job->entry.records, i, record) {
		const char *svg = text_of(record, "svg"), *type = text_of(record, "type");

		if (str_equal(type, NO_SAMPLES_TYPE))
			has_samples = false;
		else if (!str_equal(type, ORIGIN_TYPE) &&
			 (!svg || map_find(&job->batch->announced, span_of(svg)) == MAP_NONE))
			cache_job_announce_record(job, record);
	}
	return has_samples;
}
