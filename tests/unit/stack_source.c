/* Sources that the tools do not have, through the whole way from events to every format. */
#include <stdlib.h>

#include "format/providers/nt_memory.h"
#include "support/check.h"
#include "support/etl_writer.h"
#include "trace/stacks/collect.h"
#include "trace/stacks/formats.h"
#include "trace/stacks/hotspots.h"

enum { PID = 100, TID = 101, HOOK_STACK = 0x1820 };
enum { BASE = 0x400000, MAIN = BASE + 0x10, LOAD = BASE + 0x20, SAVE = BASE + 0x30 };

static struct err err;

/* The sources */

static bool fault_bytes_take(void *state, const struct etl_trace *trace,
			     const struct etl_event *event, struct stack_event *out)
{
	struct etl_hard_fault fault;

	(void)state;
	(void)trace;
	if (!etl_decode_hard_fault(event, &fault))
		return false;
	*out = (struct stack_event){ fault.tid, .amount = fault.bytes };
	return true;
}

static const struct stack_source fault_bytes = {
	.title = "paging",
	.quantity = "size",
	.unit = "bytes",
	.counted = "faults",
	.absence = "it has no hard faults",
	.folded_scale = 1,
	.events = etl_hard_fault_events,
	.take = fault_bytes_take,
};

static bool fault_time_take(void *state, const struct etl_trace *trace,
			    const struct etl_event *event, struct stack_event *out)
{
	struct etl_hard_fault fault;

	(void)state;
	if (!etl_decode_hard_fault(event, &fault))
		return false;
	out->tid = fault.tid;
	out->amount = etl_span_ms(etl_info(trace), (double)(event->time - fault.start));
	return true;
}

static const struct stack_source fault_time = {
	.counted = "waits",
	.quantity = "time",
	.folded_scale = 1000,
	.events = etl_hard_fault_events,
	.take = fault_time_take,
};

/* The traces */

static void fault_write(struct etlw *w, double end_ms, double ms, uint32_t bytes, uint64_t callee)
{
	struct etlw_at at = ETLW_AT(0, ETLW_MS(end_ms));
	struct strbuf stack = { 0 };

	etlw_hard_fault(w, at, &(struct etlw_io){ TID, .bytes = bytes, .duration = ETLW_MS(ms) });
	if (!callee)
		return;
	etlw_put(&stack, etlw_stamp(w, at.time), 8);
	etlw_put(&stack, PID, 4);
	etlw_put(&stack, TID, 4);
	etlw_put(&stack, callee, 8);
	etlw_put(&stack, MAIN, 8);
	etlw_record(w, at,
		    &(struct etlw_record){ ETLW_PERFINFO, HOOK_STACK, .version = 2,
					   .payload = strbuf_span(&stack) });
	strbuf_release(&stack);
}

static void samples_write(struct etlw *w)
{
	etlw_sample(w, ETLW_AT(1, ETLW_MS(150)), PID, TID, (const uint64_t[]){ SAVE, MAIN }, 2);
}

static void faults_write(struct etlw *w)
{
	samples_write(w);
	fault_write(w, 100, 10, 4096, LOAD);
	fault_write(w, 200, 20, 4096, LOAD);
	fault_write(w, 300, 40, 65536, SAVE);
	fault_write(w, 400, 0.5, 8192, LOAD);
	fault_write(w, 500, 2, 20480, 0);
}

static void one_fault_write(struct etlw *w)
{
	fault_write(w, 100, 10, 12288, LOAD);
}

/* From a trace to text */

static struct profile profile;
static struct issues warnings;
static struct strbuf text;

static void start(const struct stack_source *source)
{
	profile_release(&profile);
	issues_release(&warnings);
	profile_init(&profile, source);
	profile.keeps_samples = true;
}

static int collect(void (*write)(struct etlw *), struct collect_request request)
{
	struct strbuf bytes = { 0 };
	struct process_filter filter = { 0 };
	struct etlw *w =
		etlw_open_memory(&bytes, &(struct etlw_options){ .duration = ETLW_MS(1000) });

	etlw_process(w, &(struct etlw_process){ PID, 0, "app.exe", "", ETLW_BEFORE, ETLW_AFTER });
	etlw_thread(w, PID, TID, ETLW_BEFORE, ETLW_AFTER);
	etlw_image(w, &(struct etlw_image){ PID, BASE, 0x1000, "\\app.exe", ETLW_BEFORE,
					    .end = ETLW_AFTER });
	write(w);
	etlw_close(w);

	struct etl_trace *trace = etl_open_memory(strbuf_span(&bytes), &err);
	request.trace = trace;
	request.filter = &filter;
	request.by_entity = true;
	int status = trace ? collect_trace(&profile, &request, &warnings, &err) : -1;
	etl_close(trace);
	strbuf_release(&bytes);
	return status;
}

static bool text_append(void *context, struct span more)
{
	strbuf_add(context, more.p, more.len);
	return true;
}

enum shown_as { AS_FOLDED, AS_TABLE, AS_RECORDS, AS_SVG, AS_SPEEDSCOPE };

static const char *shown(enum shown_as format)
{
	struct text_sink sink = { text_append, &text };
	struct strlist lines = { 0 };
	struct call_tree tree;

	strbuf_truncate(&text, 0);
	call_tree_build(&tree, &profile);
	if (format == AS_FOLDED)
		folded_write(&tree, sink);
	else if (format == AS_TABLE)
		hotspots_add_table(&text, &tree, &(struct hotspot_options){ 0 });
	else if (format == AS_RECORDS)
		hotspots_list_records(&lines, &tree, &(struct hotspot_options){ .top = 1 });
	else if (format == AS_SVG)
		flame_add(&text, &tree, &(struct flame_options){ .title = "", .max_boxes = 100 });
	else
		speedscope_write(&profile, SPEEDSCOPE_ALL, "", sink);
	if (lines.n)
		strbuf_adds(&text, lines.v[0]);
	strlist_release(&lines);
	call_tree_release(&tree);
	return strbuf_str(&text);
}

/* The cases */

static void every_format_has_the_weights_and_words_of_the_source(void)
{
	start(&fault_bytes);
	CHECK_INT(collect(faults_write, (struct collect_request){ 0 }), 0);
	CHECK_INT(warnings.all.n, 0);
	CHECK_STR(shown(AS_FOLDED), "app.exe;(no stack) 20480\n"
				    "app.exe;app+0x10;app+0x20 16384\n"
				    "app.exe;app+0x10;app+0x30 65536\n");
	CHECK_STR(shown(AS_TABLE),
		  "102400 bytes of paging, from 5 faults in 1.00 s\n\n"
		  "Exclusive (bytes)  Share  Inclusive (bytes)  Share  Function\n"
		  "            65536  64.0%              65536  64.0%  app+0x30\n"
		  "            20480  20.0%              20480  20.0%  (no stack)\n"
		  "            16384  16.0%              16384  16.0%  app+0x20\n"
		  "                0   0.0%              81920  80.0%  app+0x10\n");
	CHECK_STR(shown(AS_RECORDS),
		  "{\"type\":\"hotspot\",\"name\":\"app+0x30\",\"module\":\"app\",\"faults\":1,"
		  "\"exclusive_bytes\":65536,\"inclusive_bytes\":65536}");
	CHECK(strstr(shown(AS_SVG), ">102,400 bytes of paging in 5 faults.<"));
	CHECK(strstr(text.p, "<title>app+0x10\n81,920 bytes (80.00%), exclusive 0 bytes<"));
	CHECK(strstr(shown(AS_SPEEDSCOPE),
		     "\"unit\":\"bytes\",\"startValue\":0,\"endValue\":102400,"
		     "\"samples\":[[0,1],[0,2],[0,1],[3]],\"weights\":[8192,65536,8192,20480]"));
}

static void a_comparison_of_what_is_not_sampled_marks_no_noise(void)
{
	start(&fault_bytes);
	CHECK_INT(collect(one_fault_write, (struct collect_request){ .side = SIDE_BASE }), 0);
	CHECK_INT(collect(faults_write, (struct collect_request){ 0 }), 0);
	CHECK(strstr(shown(AS_FOLDED), "app+0x20 12288 16384\n"));
	CHECK(strstr(shown(AS_TABLE), "\nChange: +90112 bytes.\n"));
	CHECK(strstr(text.p, " +4096         12288        16384  "));
	CHECK(!strchr(text.p, '~'));
	CHECK(strstr(shown(AS_RECORDS), "\"base_exclusive_bytes\":0,"));
	CHECK(strstr(shown(AS_SVG), "+90,112 bytes, from 12,288 bytes to 102,400 bytes. "
				    "Widths add up the size of both sides."));
}

static void a_window_takes_only_its_own_events(void)
{
	struct collect_request part = { .limits.range = { "195ms", "270ms" } };

	start(&fault_bytes);
	CHECK_INT(collect(faults_write, part), 0);
	CHECK_STR(shown(AS_FOLDED), "app.exe;app+0x10;app+0x20 4096\n");
}

static void folded_stacks_give_the_amount_in_the_scale_of_the_source(void)
{
	start(&fault_time);
	CHECK_INT(collect(faults_write, (struct collect_request){ 0 }), 0);
	CHECK_STR(shown(AS_FOLDED), "app.exe;(no stack) 2000\n"
				    "app.exe;app+0x10;app+0x20 30500\n"
				    "app.exe;app+0x10;app+0x30 40000\n");
	profile_merge(&profile, MERGE_MODULES);
	CHECK_STR(shown(AS_FOLDED), "app.exe;(no stack) 2000\n"
				    "app.exe;app 70500\n");
}

static void a_trace_without_its_events_is_refused_in_the_words_of_the_source(void)
{
	start(&fault_bytes);
	CHECK_INT(collect(samples_write, (struct collect_request){ 0 }), -1);
	CHECK_STR(err.text, "it has no hard faults");
}

int main(void)
{
	RUN(every_format_has_the_weights_and_words_of_the_source);
	RUN(a_comparison_of_what_is_not_sampled_marks_no_noise);
	RUN(a_window_takes_only_its_own_events);
	RUN(folded_stacks_give_the_amount_in_the_scale_of_the_source);
	RUN(a_trace_without_its_events_is_refused_in_the_words_of_the_source);
	profile_release(&profile);
	issues_release(&warnings);
	strbuf_release(&text);
	return check_end();
}
