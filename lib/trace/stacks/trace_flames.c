#include "trace/stacks/trace_flames.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/num.h"
#include "base/path.h"
#include "base/search.h"
#include "stream/record/write.h"
#include "study/services/service_name.h"
#include "trace/stacks/collect.h"
#include "trace/stacks/formats.h"
#include "trace/stacks/hotspots.h"
#include "trace/symbols/symbols.h"

enum { MAX_BOXES = 400 };

#define REVISION "flames 3" /* change it when the same trace gives another picture */
#define MIN_BOX_SHARE 0.002

/* Records that only the cache holds. */
#define NO_SAMPLES_TYPE "no_samples"
#define ORIGIN_TYPE "origin"

struct flame_drawing {
	const struct flame_job *job;
	const struct where *where;
	const char *path, *staging;
	struct cache_entry *entry;
	struct profile profile;
	struct call_tree tree;
};

static const char *text_of(const json_t *record, const char *key)
{
	return json_string_value(json_object_get(record, key));
}

/* The id of the one process that a frame stands for, else null. */
static json_t *process_pid(const struct profile *profile, uint32_t frame)
{
	int64_t pid = -1;

	for (size_t i = 0; i < profile->threads.n; i++) {
		const struct profile_thread *thread = &profile->threads.v[i];

		if (thread->process != frame)
			continue;
		if (pid >= 0 && pid != thread->pid)
			return json_null();
		pid = thread->pid;
	}
	return pid < 0 ? json_null() : json_integer(pid);
}

/* The exclusive time of each module below a process's node. */
static json_t *process_modules(const struct profile *profile, uint32_t process)
{
	bool *is_below = mem_alloc(profile->nodes.n, sizeof *is_below);
	double *amounts = mem_alloc(profile->modules.n, sizeof *amounts);
	json_t *modules = mem_check(json_object());

	is_below[process] = true;
	for (size_t i = process + 1; i < profile->nodes.n; i++) {
		const struct profile_node *node = &profile->nodes.v[i];

		is_below[i] = is_below[node->parent];
		if (is_below[i])
			amounts[profile->frames.v[node->frame].module] +=
				node->self[SIDE_MAIN].amount;
	}
	for (size_t i = 0; i < profile->modules.n; i++)
		if (amounts[i] > 0)
			json_object_set_new(modules, profile->modules.v[i].name,
					    json_real(num_rounded(amounts[i])));
	free(amounts);
	free(is_below);
	return modules;
}

static void flame_record_add(struct flame_drawing *d, uint32_t node, const char *entity,
			     const char *file)
{
	char *svg = path_join(d->job->folder, file);
	json_t *pid = process_pid(&d->profile, d->profile.nodes.v[node].frame);
	json_int_t samples = (json_int_t)d->tree.nodes[node].total[SIDE_MAIN].count;

	cache_add_table(d->entry, file, false);
	cache_add_record(d->entry,
			 json_pack("{s:s, s:o, s:o, s:I, s:o, s:o}", "type", "flame", "entity",
				   json_text(entity), "pid", pid, "samples", samples, "svg",
				   json_text(svg), "modules", process_modules(&d->profile, node)));
	free(svg);
}

static int process_draw(struct flame_drawing *d, uint32_t node, const char *entity, struct err *err)
{
	char *title = str_format("%s in %s, %s", entity,
				 config_scenario_label(d->job->config, d->where->scenario),
				 d->where->run);
	struct flame_options options = { title, d->job->config->data_note, node, MAX_BOXES,
					 MIN_BOX_SHARE };
	char *safe = path_component(entity), *file = str_format("%s.svg", safe);
	char *path = path_join(d->staging, file);
	struct strbuf svg = { 0 };

	flame_add(&svg, &d->tree, &options);
	int status = file_write(path, strbuf_span(&svg), err);
	flame_record_add(d, node, entity, file);
	strbuf_release(&svg);
	free(path);
	free(file);
	free(safe);
	free(title);
	return status;
}

static uint32_t process_find(const struct call_tree *tree, const char *entity)
{
	uint32_t node = tree->nodes[PROFILE_ROOT].first_child;

	while (node && str_compare_nocase(call_tree_frame(tree, node)->name, entity) != 0)
		node = tree->nodes[node].next_sibling;
	return node;
}

static int ranked_draw(struct flame_drawing *d, struct err *err)
{
	for (size_t i = 0; i < d->job->entities.n; i++) {
		const char *entity = d->job->entities.v[i];
		uint32_t node = process_find(&d->tree, profile_text(&d->profile, entity));

		if (!node)
			cache_add_issue(d->entry, SEVERITY_INFO, "no_flame",
					"%s has no samples of %s", d->path, entity);
		else if (process_draw(d, node, entity, err) < 0)
			return -1;
	}
	return 0;
}

struct process_weight {
	uint32_t node;
	double amount;
};

static int busier_first(const void *left, const void *right)
{
	const struct process_weight *a = left, *b = right;

	return a->amount != b->amount ? ORDER_OF(b->amount, a->amount) : ORDER_OF(a->node, b->node);
}

static int busiest_draw(struct flame_drawing *d, struct err *err)
{
	const struct call_tree_node *nodes = d->tree.nodes;
	VEC(struct process_weight) all = { 0 };
	int status = 0;

	for (uint32_t node = nodes[PROFILE_ROOT].first_child; node; node = nodes[node].next_sibling)
		if (!config_is_recorder(d->job->config, "cpu_sampled",
					call_tree_frame(&d->tree, node)->name))
			*VEC_PUSH(all) =
				(struct process_weight){ node,
							 nodes[node].total[SIDE_MAIN].amount };
	VEC_SORT(all, busier_first);
	for (size_t i = 0;
	     i < all.n && (i < d->job->options->top || !d->job->options->top) && !status; i++)
		status = process_draw(d, all.v[i].node,
				      call_tree_frame(&d->tree, all.v[i].node)->name, err);
	free(all.v);
	return status;
}

static void unnamed_note(struct flame_drawing *d)
{
	struct strlist lines = { 0 };

	hotspots_list_unnamed(&lines, &d->profile, 0);
	if (lines.n)
		cache_add_issue(d->entry, SEVERITY_INFO, "no_symbols",
				"flame graphs of %s: %s, shown as module!?; --symbols says "
				"where PDB files are",
				d->path, lines.v[0]);
	strlist_release(&lines);
}

/* Whoever names a place for symbols wants to hear what is wrong with them. */
static bool is_unasked(const struct study_flames_options *options)
{
	return options->one_trace && !study_flames_names_symbols(options);
}

static int samples_collect(struct flame_drawing *d, const struct etl_trace *trace, struct err *err)
{
	struct process_filter filter = { 0 };
	struct issues warnings = { 0 };
	struct collect_request request = {
		.trace = trace,
		.path = d->path,
		.limits = d->job->options->limits,
		.filter = &filter,
		.symbol_path = d->job->options->symbol_path,
		.ignores_loss = true, /* etw-export reports it */
		.by_entity = true,
		.keeps_hosts_together = strlist_find_nocase(&d->job->entities, SERVICE_HOST) >= 0,
	};

	for (size_t i = 0; i < d->job->entities.n; i++)
		strlist_add(&filter.names, d->job->entities.v[i]);

	int status = collect_trace(&d->profile, &request, &warnings, err);
	for (size_t i = 0; i < warnings.all.n && is_unasked(d->job->options); i++)
		warnings.all.v[i].severity = SEVERITY_INFO;
	cache_add_issues(d->entry, &warnings, d->path);
	d->entry->provisional = request.symbol_path && symbol_path_lost_server(request.symbol_path);
	issues_release(&warnings);
	process_filter_release(&filter);
	return status < 0 ? err_prefix(err, "%s", d->path) : 0;
}

/* Without symbols, offsets would split a module into more boxes than a report has room for. */
static int trace_draw(struct flame_drawing *d, const struct etl_trace *trace, struct err *err)
{
	profile_init(&d->profile, &cpu_stack_source);

	int status = samples_collect(d, trace, err);
	if (status == 0) {
		if (d->job->options->symbol_path)
			unnamed_note(d);
		profile_merge(&d->profile, MERGE_ADDRESSES);
		call_tree_build(&d->tree, &d->profile);
		status = d->job->takes_busiest ? busiest_draw(d, err) : ranked_draw(d, err);
		call_tree_release(&d->tree);
	}
	profile_release(&d->profile);
	return status;
}

static int produce(void *context, const char *staging, struct cache_entry *entry, struct err *err)
{
	const struct cache_job *job = context;
	struct flame_drawing d = { .job = job->data,
				   .where = &job->where,
				   .path = job->request.source,
				   .staging = staging,
				   .entry = entry };
	struct etl_trace *trace = etl_open_parts(d.path, job->request.parts, ETL_ALL_IMAGES, err);
	int status = 0;

	if (!trace)
		return -1;
	cache_add_record(entry,
			 json_pack("{s:s, s:s*}", "type", ORIGIN_TYPE, "origin", d.job->origin));
	if (etl_count(etl_info(trace), cpu_stack_source.events))
		status = trace_draw(&d, trace, err);
	else
		cache_add_record(entry, json_pack("{s:s}", "type", NO_SAMPLES_TYPE));
	etl_close(trace);
	return status;
}

/* All that decides the pictures, apart from the trace. */
static char *settings_text(const struct cache_job *job)
{
	const struct flame_job *wanted = job->data;
	const struct study_flames_options *options = wanted->options;
	struct strbuf text = { 0 };

	record_begin(&text, "flames");
	record_put_str(&text, "origin", wanted->origin);
	record_put_bool(&text, "unasked", is_unasked(options));
	record_put_list(&text, "entities", &wanted->entities);
	if (wanted->takes_busiest) {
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
	if (job->failure && is_unasked(((const struct flame_job *)job->data)->options)) {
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
