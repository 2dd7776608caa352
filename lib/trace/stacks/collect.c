#include "trace/stacks/collect.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "trace/stacks/symbolizer.h"

/* Where a stack ended when it was last added. */
struct added_stack {
	uint32_t root, node;
};

/* The stack that was added last, whose outer frames the next one often shares. */
struct call_path {
	uint32_t root;
	const uint32_t *spots;
	size_t depth;
	uint32_t nodes[ASSEMBLY_MAX_DEPTH];
};

struct stack_collector {
	struct profile *profile;
	const struct collect_request *request;
	const struct located_stacks *located;
	struct symbolizer symbolizer;
	uint32_t *process_frames, *type_frames; /* 0 until it has one */
	struct added_stack *added;		/* by stack */
	struct call_path last;
	uint64_t samples, with[STACK_TRAITS];
};

static char *process_label(const struct collect_request *request, const struct etl_thread *thread,
			   int64_t pid)
{
	if (!request->by_entity)
		return str_format("%s (%" PRId64 ")", process_name_of(thread), pid);
	return request->keeps_hosts_together ? mem_strdup(process_name_of(thread))
					     : process_entity_of(thread);
}

static struct profile_thread *thread_add(struct stack_collector *c,
					 const struct located_thread *from)
{
	struct profile_thread *thread = VEC_PUSH(c->profile->threads);
	struct etl_thread room;
	const struct etl_thread *owner =
		located_owner(&c->located->processes.v[from->process], &room);
	uint32_t *frame = &c->process_frames[from->process];
	char *name = from->tid == ETL_NO_ID ? mem_strdup("no thread")
					    : str_format("thread %" PRIu32 "%s%s", from->tid,
							 *from->name ? " " : "", from->name);

	thread->pid = owner ? (int64_t)owner->pid : -1;
	thread->side = c->request->side;
	thread->process_name = profile_text(c->profile, process_name_of(owner));
	if (!*frame) {
		char *label = process_label(c->request, owner, thread->pid);

		*frame = profile_frame(
			c->profile, (struct profile_frame){ .name = label, .kind = FRAME_PROCESS });
		free(label);
	}
	thread->process = *frame;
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

/* Without the innermost frames that only log the event. A stack that has no others stays whole. */
static size_t depth_without_logging(struct stack_collector *c, const uint32_t *spots, size_t depth)
{
	size_t kept = depth;

	for (size_t i = 0; i < depth; i++) {
		uint32_t number = symbolizer_frame(&c->symbolizer, spots[i]);
		const struct profile_frame *frame = &c->profile->frames.v[number];

		if (frame->origin != ORIGIN_KERNEL &&
		    !c->profile->modules.v[frame->module].only_logs)
			kept = i + 1;
	}
	return kept;
}

static uint32_t stack_add(struct stack_collector *c, uint32_t root, uint32_t stack)
{
	size_t start = located_stack_start(c->located, stack);
	size_t depth = c->located->stack_ends.v[stack] - start, shared = 0;
	struct call_path *last = &c->last;

	if (!depth)
		return profile_child(c->profile, root, no_stack_frame(c->profile));

	const uint32_t *spots = c->located->frames.v + start;

	if (c->request->omits_logging && c->profile->source->is_logged_by_runtime)
		depth = depth_without_logging(c, spots, depth);
	while (last->root == root && shared < depth && shared < last->depth &&
	       spots[shared] == last->spots[shared])
		shared++;
	for (size_t i = shared; i < depth; i++)
		last->nodes[i] = profile_child(c->profile, i ? last->nodes[i - 1] : root,
					       symbolizer_frame(&c->symbolizer, spots[i]));
	last->root = root;
	last->spots = spots;
	last->depth = depth;
	return last->nodes[depth - 1];
}

static uint32_t type_add(struct stack_collector *c, uint32_t node, uint32_t type)
{
	uint32_t *frame = &c->type_frames[type];

	if (!*frame)
		*frame = profile_frame(c->profile,
				       (struct profile_frame){ c->located->types.v[type],
							       FRAME_TYPE, .origin = ORIGIN_TYPE });
	return profile_child(c->profile, node, *frame);
}

static int run_collect(struct stack_collector *c, struct profile_thread *thread, uint32_t root,
		       const struct assembled_run *run, const uint32_t *stacks, struct err *err)
{
	struct profile *profile = c->profile;
	struct weight weight = { 1, run->amount };

	if (run->amount > 0 && (profile->least_amount == 0 || run->amount < profile->least_amount))
		profile->least_amount = run->amount;
	profile->most_amount = fmax(profile->most_amount, run->amount);
	for (size_t i = 0; i < run->count; i++) {
		struct added_stack *added = &c->added[stacks[i]];

		if (added->root != root)
			*added = (struct added_stack){ root, stack_add(c, root, stacks[i]) };

		uint32_t node = run->type ? type_add(c, added->node, run->type - 1) : added->node;

		profile_charge(profile, node, c->request->side, weight);
		weight_add(&thread->weight, weight);
		if (profile->keeps_samples)
			*VEC_PUSH(thread->samples) = (struct profile_sample){ node, run->amount };
		if (profile->nodes.n > profile->max_nodes)
			return err_set(err,
				       "more than %zu different call paths; choose fewer %s "
				       "with --process or --range",
				       profile->max_nodes, profile->source->counted);
	}
	return 0;
}

static int thread_collect(struct stack_collector *c, const struct located_thread *from,
			  struct err *err)
{
	struct profile *profile = c->profile;
	struct profile_thread *thread = thread_add(c, from);
	uint32_t root = profile_child(profile, PROFILE_ROOT, thread->process);
	struct profile_frame own = { thread->name, FRAME_THREAD, .tid = from->tid };
	const uint32_t *stacks = from->samples.v;

	if (c->request->by_thread)
		root = profile_child(profile, root, profile_frame(profile, own));
	c->samples += from->samples.n;
	for (size_t trait = 0; trait < STACK_TRAITS; trait++)
		c->with[trait] += from->with[trait];
	for (size_t i = 0; i < from->runs.n; stacks += from->runs.v[i++].count)
		if (run_collect(c, thread, root, &from->runs.v[i], stacks, err) < 0)
			return -1;
	return 0;
}

static int threads_collect(struct stack_collector *c, struct err *err)
{
	const struct located_stacks *located = c->located;

	/* Such a source also reads events that it does not count. */
	if (c->profile->source->has_types && !located->taken)
		return err_set(err, "%s", c->profile->source->absence);
	for (size_t i = 0; i < located->threads.n; i++) {
		const struct located_thread *thread = &located->threads.v[i];

		if (!located->processes.v[thread->process].is_left_out &&
		    process_filter_takes_tid(c->request->filter, thread->tid) &&
		    thread_collect(c, thread, err) < 0)
			return -1;
	}
	return 0;
}

static void stacks_warn(struct issues *warnings, const struct stack_collector *c,
			const struct symbols *symbols)
{
	const struct stack_source *source = c->profile->source;
	uint64_t with_stack = c->with[STACK_RECORDED];

	if (c->located->malformed)
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " records of %s or stacks are cut short, and were left out",
			    c->located->malformed, source->counted);
	if (c->with[STACK_CUT])
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " of %" PRIu64 " %s lack their outer callers, as stacks "
			    "deeper than %u frames are cut there",
			    c->with[STACK_CUT], c->samples, source->counted, ASSEMBLY_MAX_PIECE);
	if (c->with[STACK_LOST])
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " of %" PRIu64 " %s lack callers, as the trace "
			    "ends before it spells out their cached stacks",
			    c->with[STACK_LOST], c->samples, source->counted);
	if (c->with[STACK_STALE])
		issues_warn(warnings, "bad_stacks",
			    "%" PRIu64 " of %" PRIu64
			    " %s lack callers, as the trace gives their cached "
			    "stacks another meaning; other callers may be wrong too",
			    c->with[STACK_STALE], c->samples, source->counted);
	/* Now and then an event has the time and the thread of another's stack. */
	if (!source->is_sampled && with_stack && with_stack <= c->samples / 100)
		issues_warn(warnings, "no_stacks",
			    "only %" PRIu64 " of %" PRIu64 " %s have stacks; %s", with_stack,
			    c->samples, source->counted, source->stacks_advice);
	else if (!source->is_sampled && c->samples && !with_stack)
		issues_warn(warnings, "no_stacks", "its %s have no stacks; %s", source->counted,
			    source->stacks_advice);
	else if (c->samples && !with_stack)
		issues_warn(warnings, "no_stacks",
			    "its %s have no stacks, so callers are unknown and "
			    "inclusive %s equals exclusive %s; %s",
			    source->counted, source->quantity, source->quantity,
			    source->stacks_advice);
	for (size_t i = 0; i < symbols->warnings.all.n; i++)
		issues_add(warnings, &symbols->warnings.all.v[i], "%s",
			   symbols->warnings.all.v[i].message);
}

int collect_located(struct profile *profile, const struct collect_request *request,
		    const struct located_stacks *located, const struct zip *archive,
		    struct issues *warnings, struct err *err)
{
	struct symbols symbols;
	struct stack_collector c = {
		profile,
		request,
		located,
		.symbolizer = { profile, request->side, located,
				.symbols = request->symbol_path ? &symbols : NULL },
		.process_frames = mem_alloc(located->processes.n, sizeof *c.process_frames),
		.type_frames = mem_alloc(located->types.n, sizeof *c.type_frames),
		.added = mem_alloc(located->stack_ends.n, sizeof *c.added),
	};

	symbols_init(&symbols, request->symbol_path, request->path, archive);
	symbols.wants_lines = profile->keeps_lines;
	symbolizer_start(&c.symbolizer);

	int status = threads_collect(&c, err);

	profile->sides[request->side].traces++;
	profile->sides[request->side].seconds += located->seconds;
	profile->sides[request->side].start_s = located->start_s;
	stacks_warn(warnings, &c, &symbols);
	free(c.process_frames);
	free(c.type_frames);
	free(c.added);
	symbolizer_release(&c.symbolizer);
	symbols_release(&symbols);
	return status;
}
