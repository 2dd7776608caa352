#include "trace/stacks/collect.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "format/etl/loss.h"
#include "trace/analysis/native.h"
#include "trace/stacks/assemble.h"
#include "trace/stacks/symbolizer.h"

/* Settled once for a process, which can have thousands of threads. */
struct known_process {
	bool is_judged, is_wanted;
	uint32_t frame; /* 0 until it has one */
};

struct stack_collector {
	struct profile *profile;
	const struct collect_request *request;
	struct assembly assembly;
	struct symbolizer symbolizer;
	struct known_process *processes; /* by the model's index */
	uint64_t samples, with_stack, with_lost_piece, with_stale_piece;
};

static bool is_in_model(const struct etl_thread *thread)
{
	return thread->process->index != STAND_IN_INDEX;
}

static bool thread_wanted(void *context, const struct etl_thread *thread)
{
	struct stack_collector *c = context;

	if (!thread || !is_in_model(thread))
		return process_filter_takes(c->request->filter, thread);
	if (!process_filter_has_tid(c->request->filter, thread->tid))
		return false;

	struct known_process *known = &c->processes[thread->process->index];
	if (!known->is_judged)
		known->is_wanted = process_filter_takes(c->request->filter, thread);
	known->is_judged = true;
	return known->is_wanted;
}

static char *process_label(const struct collect_request *request, const struct etl_thread *thread,
			   int64_t pid)
{
	if (!request->by_entity)
		return str_format("%s (%" PRId64 ")", process_name_of(thread), pid);
	return request->keeps_hosts_together ? mem_strdup(process_name_of(thread))
					     : process_entity_of(thread);
}

static uint32_t process_frame(struct stack_collector *c, const struct etl_thread *thread,
			      int64_t pid)
{
	struct known_process undescribed = { 0 };
	struct known_process *known = thread && is_in_model(thread)
					      ? &c->processes[thread->process->index]
					      : &undescribed;

	if (!known->frame) {
		char *label = process_label(c->request, thread, pid);
		known->frame = profile_frame(
			c->profile, (struct profile_frame){ .name = label, .kind = FRAME_PROCESS });
		free(label);
	}
	return known->frame;
}

static struct profile_thread *thread_add(struct stack_collector *c,
					 const struct assembled_thread *from)
{
	struct profile_thread *thread = VEC_PUSH(c->profile->threads);
	const char *process = process_name_of(from->thread);
	const char *given = from->thread ? from->thread->name : "";

	thread->pid = from->thread ? (int64_t)from->thread->pid : -1;
	thread->side = c->request->side;
	thread->process_name = profile_text(c->profile, process);

	char *name = from->tid == ETL_NO_ID ? mem_strdup("no thread")
					    : str_format("thread %" PRIu32 "%s%s", from->tid,
							 *given ? " " : "", given);
	thread->process = process_frame(c, from->thread, thread->pid);
	thread->name = profile_text(c->profile, name);
	free(name);
	return thread;
}

/* It is a module of its own, so that it stays when frames are merged into their modules. */
static uint32_t no_stack_frame(struct profile *profile)
{
	struct profile_frame frame = { PROFILE_NO_STACK, FRAME_FUNCTION,
				       .module = profile_module(profile, PROFILE_NO_STACK) };

	return profile_frame(profile, frame);
}

/* How many innermost frames only log the event. A stack that has no others stays whole. */
static size_t logging_depth(const struct profile *profile, const uint32_t *frames, size_t depth)
{
	for (size_t i = 0; i < depth; i++) {
		const struct profile_frame *frame = &profile->frames.v[frames[i]];

		if (frame->origin != ORIGIN_KERNEL && !profile->modules.v[frame->module].only_logs)
			return i;
	}
	return 0;
}

static uint32_t stack_add(struct stack_collector *c, uint32_t node, const struct etl_thread *thread,
			  const struct assembled_sample *sample)
{
	uint64_t addresses[ASSEMBLY_MAX_DEPTH];
	uint32_t frames[ASSEMBLY_MAX_DEPTH];
	struct code_address at = { .thread = thread, .time = sample->time };
	size_t depth = assembly_stack(&c->assembly, sample, addresses), omitted = 0;

	if (!depth)
		return profile_child(c->profile, node, no_stack_frame(c->profile));
	for (size_t i = depth; i-- > 0;) {
		at.address = addresses[i];
		/* Only a sample that was taken at an address starts with code that was running. */
		at.is_return = i > 0 || !c->assembly.has_addresses;
		frames[i] = symbolizer_frame(&c->symbolizer, &at);
	}
	if (c->request->omits_logging && c->profile->source->is_logged_by_runtime)
		omitted = logging_depth(c->profile, frames, depth);
	for (size_t i = depth; i-- > omitted;)
		node = profile_child(c->profile, node, frames[i]);
	return node;
}

static uint32_t type_add(struct profile *profile, uint32_t node, const char *type)
{
	struct profile_frame frame = { type, FRAME_TYPE, .origin = ORIGIN_TYPE };

	return type ? profile_child(profile, node, profile_frame(profile, frame)) : node;
}

static int thread_collect(struct stack_collector *c, const struct assembled_thread *from,
			  struct err *err)
{
	struct profile *profile = c->profile;
	struct profile_thread *thread = thread_add(c, from);
	uint32_t root = profile_child(profile, PROFILE_ROOT, thread->process);
	const struct assembled_run *run = from->runs.v;
	struct profile_frame own = { thread->name, FRAME_THREAD, .tid = from->tid };

	if (c->request->by_thread)
		root = profile_child(profile, root, profile_frame(profile, own));
	for (size_t i = 0; i < from->runs.n; i++) {
		if (run[i].amount > 0 &&
		    (profile->least_amount == 0 || run[i].amount < profile->least_amount))
			profile->least_amount = run[i].amount;
		profile->most_amount = fmax(profile->most_amount, run[i].amount);
	}
	for (size_t i = 0, run_end = run->count; i < from->samples.n; i++) {
		const struct assembled_sample *sample = &from->samples.v[i];

		if (i == run_end)
			run_end += (++run)->count;

		struct weight weight = { 1, run->amount };
		uint32_t node =
			type_add(profile, stack_add(c, root, from->thread, sample), run->type);
		weight_add(&profile->nodes.v[node].self[c->request->side], weight);
		weight_add(&thread->weight, weight);
		if (profile->keeps_samples)
			*VEC_PUSH(thread->samples) = (struct profile_sample){ node, run->amount };
		c->samples++;
		c->with_stack += sample->kernel_piece || sample->user_piece;
		c->with_lost_piece += assembly_lacks_piece(&c->assembly, sample);
		c->with_stale_piece += assembly_has_stale_piece(&c->assembly, sample);
		if (profile->nodes.n > profile->max_nodes)
			return err_set(err,
				       "more than %zu different call paths; choose fewer %s "
				       "with --process or --range",
				       profile->max_nodes, profile->source->counted);
	}
	return 0;
}

static int threads_collect(struct stack_collector *c, struct err *err)
{
	/* Such a source also reads events that it does not count. */
	if (c->profile->source->has_types && !c->assembly.taken)
		return err_set(err, "%s", c->profile->source->absence);
	if (symbolizer_start(&c->symbolizer, err) < 0)
		return -1;
	for (size_t i = 0; i < c->assembly.threads.n; i++)
		if (c->assembly.threads.v[i].samples.n &&
		    process_filter_takes_tid(c->request->filter, c->assembly.threads.v[i].tid) &&
		    thread_collect(c, &c->assembly.threads.v[i], err) < 0)
			return -1;
	return 0;
}

/* The tables' warnings of loss and damage hold for stacks too. */
static void loss_warn(struct issues *warnings, const struct etl_trace *trace,
		      struct etl_window window)
{
	size_t first = warnings->all.n;

	etl_add_warnings(trace, window, warnings);
	for (size_t i = first; i < warnings->all.n; i++)
		if (warnings->all.v[i].severity != SEVERITY_INFO)
			warnings->all.v[i].kind = "trace_incomplete";
}

static void stacks_warn(struct issues *warnings, const struct stack_collector *c,
			const struct symbols *symbols)
{
	const struct stack_source *source = c->profile->source;

	if (c->assembly.malformed)
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " %s or stacks are cut short, or deeper than "
			    "%u frames, and were left out",
			    c->assembly.malformed, source->counted, ASSEMBLY_MAX_PIECE);
	if (c->with_lost_piece)
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " of %" PRIu64 " %s lack callers, as the trace "
			    "ends before it spells out their cached stacks",
			    c->with_lost_piece, c->samples, source->counted);
	if (c->with_stale_piece)
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " of %" PRIu64
			    " %s lack callers, as the trace gives their cached "
			    "stacks another meaning; other callers may be wrong too",
			    c->with_stale_piece, c->samples, source->counted);
	/* Now and then an event has the time and the thread of another's stack. */
	if (!source->is_sampled && c->with_stack && c->with_stack <= c->samples / 100)
		issues_warn(warnings, "no_stacks",
			    "only %" PRIu64 " of %" PRIu64 " %s have stacks; %s", c->with_stack,
			    c->samples, source->counted, source->stacks_advice);
	else if (!source->is_sampled && c->samples && !c->with_stack)
		issues_warn(warnings, "no_stacks", "its %s have no stacks; %s", source->counted,
			    source->stacks_advice);
	else if (c->samples && !c->with_stack)
		issues_warn(warnings, "no_stacks",
			    "its %s have no stacks, so callers are unknown and "
			    "inclusive %s equals exclusive %s; %s",
			    source->counted, source->quantity, source->quantity,
			    source->stacks_advice);
	for (size_t i = 0; i < symbols->warnings.all.n; i++)
		issues_add(warnings, &symbols->warnings.all.v[i], "%s",
			   symbols->warnings.all.v[i].message);
}

int collect_trace(struct profile *profile, const struct collect_request *request,
		  struct issues *warnings, struct err *err)
{
	const struct etl_trace *trace = request->trace;
	struct assembly_request wanted = { trace, profile->source, .wants = thread_wanted,
					   .warnings = warnings };
	struct symbols symbols;

	if (profile->source->events && !etl_count(etl_info(trace), profile->source->events))
		return err_set(err, "%s", profile->source->absence);
	if (native_window(trace, &request->limits, &wanted.window, err) < 0)
		return -1;

	struct stack_collector c = {
		.profile = profile,
		.request = request,
		.symbolizer = { .profile = profile,
				.side = request->side,
				.trace = trace,
				.symbols = request->symbol_path ? &symbols : NULL },
	};
	c.processes = mem_alloc(etl_model(trace)->processes.n, sizeof *c.processes);
	wanted.context = &c;
	symbols_init(&symbols, request->symbol_path, request->path, etl_archive(trace));
	symbols.wants_lines = profile->keeps_lines;
	bool failed = assembly_read(&c.assembly, &wanted, err) < 0 || threads_collect(&c, err) < 0;

	profile->sides[request->side].traces++;
	profile->sides[request->side].seconds += (double)(wanted.window.end - wanted.window.start) /
						 (double)etl_info(trace)->frequency;
	profile->sides[request->side].start_s =
		etl_time_ms(etl_info(trace), wanted.window.start) / 1000;
	if (!request->ignores_loss)
		loss_warn(warnings, trace, wanted.window);
	stacks_warn(warnings, &c, &symbols);
	free(c.processes);
	symbolizer_release(&c.symbolizer);
	assembly_release(&c.assembly);
	symbols_release(&symbols);
	return failed ? -1 : 0;
}
