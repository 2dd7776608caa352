#include "trace/stacks/flame_job.h"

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
#include "trace/stacks/kept_stacks.h"

enum { MAX_BOXES = 400, MAX_LISTED = 10 };

#define MIN_BOX_SHARE 0.002

struct flame_drawing {
	const struct flame_job *job;
	const struct where *where;
	const char *path, *staging;
	struct cache_entry *entry;
	struct kept_stacks kept;
	struct etl_trace *trace; /* NULL if the kept stacks serve */
	struct process_filter filters[FLAME_SUBJECTS];
	bool is_of_allocations;
	struct strlist warned;
	struct profile profile;
	struct call_tree tree;
};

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

struct numbered_amount {
	uint32_t number;
	double amount;
};

static int larger_first(const void *left, const void *right)
{
	const struct numbered_amount *a = left, *b = right;

	return a->amount != b->amount ? ORDER_OF(b->amount, a->amount)
				      : ORDER_OF(a->number, b->number);
}

/* The exclusive amount of each frame below a process's node. The caller frees them. */
static struct numbered_amount *frame_amounts(const struct profile *profile, uint32_t process)
{
	const struct profile_node *nodes = profile->nodes.v;
	struct numbered_amount *amounts = mem_alloc(profile->frames.n, sizeof *amounts);
	bool *is_below = mem_alloc(profile->nodes.n, sizeof *is_below);

	for (uint32_t i = 0; i < profile->frames.n; i++)
		amounts[i].number = i;
	is_below[process] = true;
	for (size_t i = process + 1; i < profile->nodes.n; i++) {
		is_below[i] = is_below[nodes[i].parent];
		if (is_below[i])
			amounts[profile_owner(profile, i)].amount +=
				profile_self(profile, i)[SIDE_MAIN].amount;
		if (is_below[i] && profile->frames.v[nodes[i].frame].kind == FRAME_TYPE)
			amounts[nodes[i].frame].amount +=
				profile_self(profile, i)[SIDE_MAIN].amount;
	}
	free(is_below);
	return amounts;
}

static json_t *modules_list(const struct profile *profile, const struct numbered_amount *frames)
{
	double *amounts = mem_alloc(profile->modules.n, sizeof *amounts);
	json_t *modules = mem_check(json_object());

	for (size_t i = 0; i < profile->frames.n; i++)
		if (frames[i].amount > 0)
			amounts[profile->frames.v[i].module] += frames[i].amount;
	for (size_t i = 0; i < profile->modules.n; i++)
		if (amounts[i] > 0)
			json_object_set_new(modules, profile->modules.v[i].name,
					    json_real(num_rounded(amounts[i])));
	free(amounts);
	return modules;
}

static json_t *bytes_json(double bytes)
{
	return bytes < 0x1p53 ? json_integer((json_int_t)bytes) : json_real(bytes);
}

/* The amounts are in order. */
static json_t *largest_list(const struct profile *profile, const struct numbered_amount *amounts,
			    bool of_types)
{
	json_t *list = mem_check(json_array());

	for (size_t i = 0; i < profile->frames.n && json_array_size(list) < MAX_LISTED; i++) {
		const struct profile_frame *frame = &profile->frames.v[amounts[i].number];

		if (amounts[i].amount > 0 && (frame->kind == FRAME_TYPE) == of_types)
			json_array_append_new(list, json_pack("{s:o, s:o}", "name",
							      json_text(frame->name), "bytes",
							      bytes_json(amounts[i].amount)));
	}
	return list;
}

static void flame_record_add(struct flame_drawing *d, uint32_t node, const char *entity,
			     const char *file)
{
	const struct profile *profile = &d->profile;
	struct weight whole = call_tree_total(&d->tree, node)[SIDE_MAIN];
	struct numbered_amount *amounts = frame_amounts(profile, node);
	char *svg = path_join(d->job->folder, file);
	json_t *record = mem_check(json_pack(
		"{s:s, s:o, s:o, s:I, s:o}", "type", d->is_of_allocations ? "alloc_flame" : "flame",
		"entity", json_text(entity), "pid",
		process_pid(profile, profile->nodes.v[node].frame), profile->source->counted,
		(json_int_t)whole.count, "svg", json_text(svg)));

	if (d->is_of_allocations) {
		mem_sort(amounts, profile->frames.n, sizeof *amounts, larger_first);
		json_object_set_new(record, "bytes", bytes_json(whole.amount));
		json_object_set_new(record, "methods", largest_list(profile, amounts, false));
		json_object_set_new(record, "types", largest_list(profile, amounts, true));
	} else {
		json_object_set_new(record, "modules", modules_list(profile, amounts));
	}
	cache_add_table(d->entry, file, false);
	cache_add_record(d->entry, record);
	free(svg);
	free(amounts);
}

static int process_draw(struct flame_drawing *d, uint32_t node, const char *entity, struct err *err)
{
	char *title = str_format("%s%s in %s, %s", d->is_of_allocations ? "Allocations of " : "",
				 entity, config_scenario_label(d->job->config, d->where->scenario),
				 d->where->run);
	struct flame_options options = { title, d->job->config->data_note, node, MAX_BOXES,
					 MIN_BOX_SHARE };
	char *safe = path_component(entity),
	     *file = str_format("%s%s.svg", safe, d->is_of_allocations ? ".alloc" : "");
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

static bool process_has_stacks(const struct call_tree *tree, uint32_t process)
{
	uint32_t first = tree->nodes[process].first_child;

	return tree->nodes[first].next_sibling ||
	       strcmp(call_tree_frame(tree, first)->name, PROFILE_NO_STACK) != 0;
}

static int busiest_draw(struct flame_drawing *d, struct err *err)
{
	const struct call_tree_node *nodes = d->tree.nodes;
	VEC(struct numbered_amount) all = { 0 };
	int status = 0;

	for (uint32_t node = nodes[PROFILE_ROOT].first_child; node; node = nodes[node].next_sibling)
		if (process_has_stacks(&d->tree, node) &&
		    !config_is_recorder(d->job->config, "cpu_sampled",
					call_tree_frame(&d->tree, node)->name))
			*VEC_PUSH(all) = (struct numbered_amount){
				node, call_tree_total(&d->tree, node)[SIDE_MAIN].amount
			};
	VEC_SORT(all, larger_first);
	for (size_t i = 0;
	     i < all.n && (i < d->job->options->top || !d->job->options->top) && !status; i++)
		status = process_draw(d, all.v[i].number,
				      call_tree_frame(&d->tree, all.v[i].number)->name, err);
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

/* Allocations need no stacks for their metrics, and the two drawings share their PDB files. */
static void warnings_add(struct flame_drawing *d, const struct issues *warnings)
{
	struct issues fresh = { 0 };

	for (size_t i = 0; i < warnings->all.n; i++) {
		const struct issue *one = &warnings->all.v[i];

		if (!(d->is_of_allocations && str_equal(one->kind, "no_stacks")) &&
		    strlist_find(&d->warned, one->message) < 0) {
			strlist_add(&d->warned, one->message);
			issues_add(&fresh, one, "%s", one->message);
		}
	}
	cache_add_issues(d->entry, &fresh, d->path);
	issues_release(&fresh);
}

static int samples_collect(struct flame_drawing *d, enum flame_subject subject, struct err *err)
{
	const struct zip *archive = d->kept.archive.source ? &d->kept.archive : NULL;
	struct issues warnings = { 0 };
	struct collect_request request = {
		.trace = d->trace,
		.path = d->path,
		.limits = d->job->options->limits,
		.filter = &d->filters[subject],
		.symbol_path = d->job->options->symbol_path,
		.ignores_loss = true, /* etw-export reports it */
		.by_entity = true,
		.omits_logging = true,
		.keeps_hosts_together = !d->is_of_allocations &&
					strlist_find_nocase(&d->job->entities, SERVICE_HOST) >= 0,
	};

	int status = d->trace ? collect_trace(&d->profile, &request, &warnings, err)
			      : collect_located(&d->profile, &request, &d->kept.of[subject],
						archive, &warnings, err);

	located_release(&d->kept.of[subject]);
	for (size_t i = 0; i < warnings.all.n && study_flames_is_unasked(d->job->options); i++)
		warnings.all.v[i].severity = SEVERITY_INFO;
	warnings_add(d, &warnings);
	d->entry->provisional |=
		request.symbol_path && symbol_path_lost_server(request.symbol_path);
	/* A refused PDB file can be put right deep in a store, where no fingerprint sees it. */
	for (size_t i = 0; i < warnings.all.n; i++)
		d->entry->provisional |= str_equal(warnings.all.v[i].kind, "symbols");
	issues_release(&warnings);
	return status < 0 ? err_prefix(err, "%s", d->path) : 0;
}

/* Without symbols, offsets would split a module into more boxes than a report has room for. */
static int subject_draw(struct flame_drawing *d, enum flame_subject subject, struct err *err)
{
	d->is_of_allocations = subject == FLAME_OF_ALLOCATIONS;
	profile_init(&d->profile, flame_sources[subject]);

	int status = samples_collect(d, subject, err);
	if (status == 0) {
		if (d->job->options->symbol_path && !d->is_of_allocations)
			unnamed_note(d);
		profile_merge(&d->profile, MERGE_ADDRESSES);
		call_tree_build(&d->tree, &d->profile);
		status = d->job->takes_busiest || d->is_of_allocations ? busiest_draw(d, err)
								       : ranked_draw(d, err);
		call_tree_release(&d->tree);
	}
	profile_release(&d->profile);
	return status;
}

static int stacks_open(struct flame_drawing *d, const struct cache_request *request,
		       struct err *err)
{
	bool kept_serve =
		d->job->tables && !request->force &&
		kept_stacks_load(&d->kept, request, d->job->tables, &d->job->options->limits);

	for (size_t i = 0; i < FLAME_SUBJECTS && kept_serve; i++)
		kept_serve = kept_stacks_choose(&d->kept.of[i], &d->filters[i]);
	if (kept_serve)
		return 0;
	kept_stacks_release(&d->kept);
	d->trace = etl_open_parts(request->source, request->parts, ETL_ALL_IMAGES, err);
	return d->trace ? 0 : -1;
}

static bool subject_is_there(const struct flame_drawing *d, enum flame_subject subject)
{
	return d->trace ? flame_subject_is_in(subject, etl_info(d->trace)) : d->kept.has[subject];
}

int flames_draw(const struct cache_job *job, const char *staging, struct cache_entry *entry,
		bool *has_samples, struct err *err)
{
	struct flame_drawing d = { job->data, &job->where, job->request.source, staging,
				   .entry = entry };

	for (size_t i = 0; i < d.job->entities.n; i++)
		strlist_add(&d.filters[FLAME_OF_CPU].names, d.job->entities.v[i]);

	int status = stacks_open(&d, &job->request, err);

	*has_samples = subject_is_there(&d, FLAME_OF_CPU);
	if (*has_samples && (d.job->entities.n || d.job->takes_busiest))
		status = subject_draw(&d, FLAME_OF_CPU, err);
	if (!status && d.job->takes_allocations && subject_is_there(&d, FLAME_OF_ALLOCATIONS))
		status = subject_draw(&d, FLAME_OF_ALLOCATIONS, err);
	for (size_t i = 0; i < FLAME_SUBJECTS; i++)
		process_filter_release(&d.filters[i]);
	etl_close(d.trace);
	kept_stacks_release(&d.kept);
	strlist_release(&d.warned);
	return status;
}
