/* From a trace's samples, stacks and .NET methods, or from the stacks that an export has kept, to
 * every output format. */
#include <stdlib.h>

#include "trace/stacks/collect.h"
#include "trace/stacks/formats.h"
#include "trace/stacks/hotspots.h"
#include "trace/stacks/kept_stacks.h"

enum { MAX_NODES = 20000, MAX_BOXES = 50 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool discard(void *context, struct span text)
{
	(void)context;
	return text.len > 0;
}

/* No sample is lost or counted twice on its way into the tree. */
static void totals_check(const struct call_tree *tree)
{
	const struct weight *whole = call_tree_total(tree, PROFILE_ROOT);
	uint64_t samples = 0;

	for (size_t i = 0; i < tree->profile->threads.n; i++)
		samples += tree->profile->threads.v[i].weight.count;
	if (samples != whole[SIDE_MAIN].count + whole[SIDE_BASE].count)
		abort();
}

static void formats_try(const struct profile *profile)
{
	struct text_sink sink = { discard, NULL };
	struct strbuf text = { 0 };
	struct strlist lines = { 0 };
	struct call_tree tree;

	call_tree_build(&tree, profile);
	totals_check(&tree);
	folded_write(&tree, sink);
	speedscope_write(profile, SPEEDSCOPE_ALL, "", sink);
	pprof_write(profile, "", sink);
	flame_add(&text, &tree, &(struct flame_options){ .title = "", .max_boxes = MAX_BOXES });
	hotspots_add_table(&text, &tree, &(struct hotspot_options){ .top = 2 });
	hotspots_list_unnamed(&lines, profile, 1);
	call_tree_release(&tree);
	strlist_release(&lines);
	strbuf_release(&text);
}

static void source_try(const struct etl_trace *trace, const struct stack_source *source)
{
	struct err err;
	struct process_filter filter = { .idle = true };
	struct symbol_path nowhere = { 0 };
	struct collect_request request = { .trace = trace,
					   .filter = &filter,
					   .symbol_path = &nowhere };
	struct issues warnings = { 0 };
	struct profile profile;

	profile_init(&profile, source);
	profile.keeps_samples = true;
	profile.max_nodes = MAX_NODES;
	if (collect_trace(&profile, &request, &warnings, &err) == 0) {
		formats_try(&profile);
		request.side = SIDE_BASE;
		request.by_entity = request.omits_logging = true;
		if (collect_trace(&profile, &request, &warnings, &err) == 0) {
			profile_pair_processes(&profile, "both");
			profile_merge(&profile, MERGE_INCOMPARABLE);
			formats_try(&profile);
		}
	}
	profile_release(&profile);
	issues_release(&warnings);
	process_filter_release(&filter);
}

static void located_try(struct located_stacks *located, const struct stack_source *source)
{
	struct err err;
	struct process_filter filter = { 0 };
	struct symbol_path nowhere = { 0 };
	struct collect_request request = {
		.filter = &filter, .symbol_path = &nowhere, .by_entity = true, .omits_logging = true
	};
	struct issues warnings = { 0 };
	struct profile profile;

	profile_init(&profile, source);
	profile.keeps_samples = true;
	profile.max_nodes = MAX_NODES;
	if (kept_stacks_choose(located, &filter) &&
	    collect_located(&profile, &request, located, NULL, &warnings, &err) == 0) {
		profile_merge(&profile, MERGE_ADDRESSES);
		formats_try(&profile);
	}
	profile_release(&profile);
	issues_release(&warnings);
	process_filter_release(&filter);
}

static void kept_try(struct span bytes)
{
	struct kept_stacks kept = { 0 };
	bool serves = kept_stacks_parse(&kept, bytes, &(struct etl_limits){ 0 });

	for (size_t i = 0; serves && i < FLAME_SUBJECTS; i++)
		if (kept.has[i])
			located_try(&kept.of[i], flame_sources[i]);
	kept_stacks_release(&kept);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct err err;
	struct etl_trace *trace = etl_open_memory((struct span){ (const char *)data, size }, &err);
	struct strlist globs = { 0 };
	struct named_event_source named;
	const struct stack_source *sources[] = { &cpu_stack_source, &alloc_stack_source,
						 &exception_stack_source, &contention_stack_source,
						 &named.is };

	strlist_add(&globs, "*");
	named_event_source_init(&named, &globs, "events");
	for (size_t i = 0; trace && i < COUNT_OF(sources); i++)
		source_try(trace, sources[i]);
	strlist_release(&globs);
	etl_close(trace);
	kept_try((struct span){ (const char *)data, size });
	return 0;
}
