/* The file has a heading, a byte that says whether the trace is in an archive, and for each subject
 * a byte that says whether its located stacks follow. */
#include "trace/stacks/kept_stacks.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "format/providers/dotnet.h"
#include "format/providers/dotnet_allocations.h"
#include "format/providers/nt_stack_walk.h"
#include "trace/analysis/native.h"
#include "trace/stacks/located_file.h"

#define REVISION "etwpipe stacks 1" /* change it when the same trace gives other bytes */

const struct stack_source *const flame_sources[] = { &cpu_stack_source, &alloc_stack_source };

bool flame_subject_is_in(enum flame_subject subject, const struct etl_info *info)
{
	if (subject == FLAME_OF_CPU)
		return etl_count(info, cpu_stack_source.events);

	bool has_stacks =
		etl_count(info, etl_dotnet_stack_events) || etl_count(info, etl_stack_events);

	for (const struct etl_type *type = info->types; type < info->types + info->type_count;
	     type++)
		if (type->count && (has_stacks || type->key.has_items) &&
		    etl_subscribes_to(etl_allocation_events, type))
			return true;
	return false;
}

static void heading_add(struct strbuf *out, const struct etl_limits *limits)
{
	strbuf_addf(out, REVISION "\n%s\n", limits->whole ? "whole" : "");
	for (size_t i = 0; i < COUNT_OF(limits->range); i++)
		strbuf_addf(out, "%s%c%s%c", limits->range[i] ? limits->range[i] : "", 0,
			    limits->marks[i] ? limits->marks[i] : "", 0);
}

/* Keeping */

struct kept_subject {
	struct assembly_request request;
	struct assembly assembly;
	struct assembler *assembler; /* while the pass lasts, if the trace has such stacks */
};

struct stack_keeper {
	const struct etl_trace *trace;
	const struct etl_limits *limits;
	struct code_request *code;
	struct kept_subject subjects[FLAME_SUBJECTS];
	bool has_failed;
};

static bool is_not_idle(void *context, const struct etl_thread *thread)
{
	(void)context;
	return !thread || thread->pid;
}

static void event_take(void *context, const struct etl_event *event)
{
	struct stack_keeper *keeper = context;

	for (size_t i = 0; i < FLAME_SUBJECTS; i++)
		if (keeper->subjects[i].assembler)
			assembler_take(keeper->subjects[i].assembler, event);
}

struct stack_keeper *stack_keeper_start(const struct etl_trace *trace,
					const struct etl_limits *limits, struct code_request *code)
{
	struct etl_window window;
	struct err ignored;

	if (native_window(trace, limits, &window, &ignored) < 0)
		return NULL;

	struct stack_keeper *keeper = mem_alloc(1, sizeof *keeper);

	*keeper = (struct stack_keeper){ trace, limits, .code = code };
	for (enum flame_subject i = 0; i < FLAME_SUBJECTS; i++) {
		struct kept_subject *subject = &keeper->subjects[i];

		if (!flame_subject_is_in(i, etl_info(trace)))
			continue;
		subject->request = (struct assembly_request){ trace, flame_sources[i], window,
							      .wants = is_not_idle };
		subject->assembler =
			assembler_start(&subject->assembly, &subject->request, &ignored);
		keeper->has_failed |= !subject->assembler;
		code->take_stack_event = event_take;
		code->context = keeper;
	}
	return keeper;
}

static void subject_finish(struct stack_keeper *keeper, struct kept_subject *subject)
{
	struct err ignored;

	if (subject->assembler && assembler_finish(subject->assembler, &ignored) < 0)
		keeper->has_failed = true;
	subject->assembler = NULL;
}

static void subject_pack(struct stack_keeper *keeper, struct kept_subject *subject,
			 struct strbuf *out)
{
	struct code_request *code = keeper->code;
	struct located_stacks located = { 0 };
	struct err ignored;

	subject_finish(keeper, subject);
	strbuf_addc(out, subject->request.source != NULL);
	if (!subject->request.source || keeper->has_failed)
		return;
	if (!code->methods)
		code->methods = dotnet_methods_read(keeper->trace, &ignored);
	keeper->has_failed = !code->methods;
	if (keeper->has_failed)
		return;
	located_fill(&located, &subject->assembly, &subject->request, code->methods);
	assembly_release(&subject->assembly);
	located_pack(out, &located);
	located_release(&located);
}

int stack_keeper_cache(struct stack_keeper *keeper, const char *staging, struct cache_entry *entry,
		       struct err *err)
{
	struct strbuf bytes = { 0 };
	char *path = path_join(staging, KEPT_STACKS_FILE);
	int status = 0;

	heading_add(&bytes, keeper->limits);
	strbuf_addc(&bytes, etl_archive(keeper->trace) != NULL);
	for (size_t i = 0; i < FLAME_SUBJECTS; i++)
		subject_pack(keeper, &keeper->subjects[i], &bytes);
	if (!keeper->has_failed && bytes.len <= KEPT_STACKS_MAX_BYTES) {
		status = file_write(path, strbuf_span(&bytes), err);
		cache_add_table(entry, KEPT_STACKS_FILE, true);
	}
	free(path);
	strbuf_release(&bytes);
	return status;
}

void stack_keeper_free(struct stack_keeper *keeper)
{
	for (size_t i = 0; keeper && i < FLAME_SUBJECTS; i++) {
		subject_finish(keeper, &keeper->subjects[i]);
		assembly_release(&keeper->subjects[i].assembly);
	}
	free(keeper);
}

/* Loading */

static bool heading_take(struct cursor *in, const struct etl_limits *limits)
{
	struct strbuf wanted = { 0 };

	heading_add(&wanted, limits);

	const uint8_t *found = cur_take(in, wanted.len);
	bool is_same = found && !memcmp(found, wanted.p, wanted.len);

	strbuf_release(&wanted);
	return is_same;
}

/* For its PDB files; the trace itself stays packed. */
static bool archive_open(struct kept_stacks *kept, const char *path)
{
	struct err ignored;

	return byte_source_open(&kept->file, path, "trace", &ignored) == 0 &&
	       zip_is_archive(&kept->file) && zip_open(&kept->archive, &kept->file, &ignored) == 0;
}

bool kept_stacks_parse(struct kept_stacks *kept, struct span bytes, const struct etl_limits *limits)
{
	struct cursor in = cur_over(bytes.p, bytes.len);
	bool serves = heading_take(&in, limits);

	kept->is_in_archive = cur_u8(&in);
	for (size_t i = 0; serves && i < FLAME_SUBJECTS; i++) {
		kept->has[i] = cur_u8(&in);
		serves = kept->has[i] ? located_unpack(&in, &kept->of[i]) : !in.overrun;
	}
	return serves && !in.left;
}

bool kept_stacks_load(struct kept_stacks *kept, const struct cache_request *trace, const char *dir,
		      const struct etl_limits *limits)
{
	struct cache_request export = { trace->source, dir, CACHE_TRACE_SLOT,
					.parts = trace->parts };
	struct strbuf bytes = { 0 };
	bool serves = cache_read_table(&export, KEPT_STACKS_FILE, KEPT_STACKS_MAX_BYTES, &bytes) &&
		      kept_stacks_parse(kept, strbuf_span(&bytes), limits);

	strbuf_release(&bytes);
	return serves && (!kept->is_in_archive || archive_open(kept, trace->source));
}

bool kept_stacks_choose(struct located_stacks *located, struct process_filter *filter)
{
	for (size_t i = 0; i < located->processes.n; i++) {
		struct located_process *process = &located->processes.v[i];
		struct etl_thread room;
		bool is_taken = process_filter_takes(filter, located_owner(process, &room));

		if (is_taken && process->is_left_out)
			return false;
		process->is_left_out = !is_taken;
	}
	return true;
}

void kept_stacks_release(struct kept_stacks *kept)
{
	for (size_t i = 0; i < FLAME_SUBJECTS; i++)
		located_release(&kept->of[i]);
	zip_release(&kept->archive);
	byte_source_close(&kept->file);
	*kept = (struct kept_stacks){ 0 };
}
