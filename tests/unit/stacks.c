/* What tests/stacks/stacks.bats cannot reach with a small trace. */
#include <stdlib.h>

#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/stacks/collect.h"
#include "trace/stacks/formats.h"

enum { PID = 100, TID = 101, LEAVES = 30 };

static struct err err;

/* One caller, and below it leaves of 1, 2, 3... samples. */
static int profile_fill(struct profile *profile)
{
	struct strbuf bytes = { 0 };
	struct etlw *w =
		etlw_open_memory(&bytes, &(struct etlw_options){ .duration = ETLW_MS(1000) });
	int64_t time = 0;

	etlw_process(w, &(struct etlw_process){ PID, 0, "app.exe", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, PID, TID, ETLW_BEFORE, ETLW_AFTER);
	for (uint64_t leaf = 1; leaf <= LEAVES; leaf++)
		for (uint64_t i = 0; i < leaf; i++)
			etlw_sample(w, ETLW_AT(0, time += ETLW_MS(1)), PID, TID,
				    (const uint64_t[]){ leaf, 0x1000 }, 2);
	etlw_close(w);

	struct etl_trace *trace = etl_open_memory(strbuf_span(&bytes), &err);
	struct process_filter filter = { 0 };
	struct issues warnings = { 0 };
	struct collect_request request = { .trace = trace, .filter = &filter };
	int status = trace ? collect_trace(profile, &request, &warnings, &err) : -1;

	issues_release(&warnings);
	etl_close(trace);
	strbuf_release(&bytes);
	return status;
}

static void too_many_call_paths_are_refused_at_once(void)
{
	struct profile profile;

	profile_init(&profile, &cpu_stack_source);
	profile.max_nodes = 10;
	CHECK_INT(profile_fill(&profile), -1);
	CHECK(strstr(err.text, "more than 10 different call paths"));
	CHECK_INT(profile.nodes.n, 11);
	profile_release(&profile);
}

static void a_flame_graph_keeps_its_widest_frames_and_says_so(void)
{
	struct strbuf svg = { 0 };
	struct profile profile;
	struct call_tree tree;

	profile_init(&profile, &cpu_stack_source);
	CHECK_INT(profile_fill(&profile), 0);
	call_tree_build(&tree, &profile);
	flame_add(&svg, &tree, &(struct flame_options){ .title = "", .max_boxes = 12 });
	CHECK(strstr(svg.p,
		     "465 ms of CPU time in 465 samples. Frames of up to 20 ms are not drawn."));
	CHECK(strstr(svg.p, "<title>0x15\n21 ms"));
	CHECK(!strstr(svg.p, "<title>0x14\n"));
	call_tree_release(&tree);
	profile_release(&profile);
	strbuf_release(&svg);
}

int main(void)
{
	RUN(too_many_call_paths_are_refused_at_once);
	RUN(a_flame_graph_keeps_its_widest_frames_and_says_so);
	return check_end();
}
