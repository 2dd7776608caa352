#include "trace/stacks/assemble.h"

#include <stdlib.h>

#include "base/search.h"
#include "format/providers/dotnet.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_stack_walk.h"

/* Keys of threads that are not told apart by their place in the model. */
#define KEY_IDLE (UINT64_C(1) << 62)
#define KEY_UNDESCRIBED (UINT64_C(1) << 63)

static ETL_SUBSCRIPTION(runtime_events, { .provider = &dotnet_runtime });

enum { RECENT_THREADS = 256 };

typedef void event_handler(struct assembler *as, const struct etl_event *event);

/* What an id has lately meant. Those of Idle count their processor in. */
struct recent_thread {
	uint64_t id;
	struct etl_period same;
	size_t number;
};

struct assembler {
	struct assembly *out;
	const struct assembly_request *request;
	const struct etl_model *model;
	void *state;		  /* the source's */
	event_handler **handlers; /* by type; NULL for those of no use */
	struct intmap threads;
	struct recent_thread recent[RECENT_THREADS];
	struct intmap undescribed; /* the ids of threads that the model lacks */
	VEC(uint32_t) latest_pids; /* of those, or 0 */
	struct intmap keys;
	VEC(uint32_t) awaited;	    /* by a key's number: the piece that it will define, or 0 */
	VEC(uint32_t) whole_pieces; /* by stack: the piece that is all of it, or 0 */
	size_t samples;
};

/* One piece of a stack as it is logged. It is only stored once a sample needs it, since most
 * stacks of a trace can belong to other events. */
struct piece {
	bool is_key, is_kernel;
	uint64_t key;
	struct cursor addresses;
	unsigned ptr_size;
	uint32_t number; /* once stored */
};

/* A trace without the kernel's events has no record of threads, but each event names its own. */
static const struct etl_thread *stand_in_make(struct assembler *as, const struct etl_event *event)
{
	struct etl_thread *thread = arena_alloc(&as->out->stand_ins, 1, sizeof *thread);
	const struct etl_process *process = etl_process_at(as->model, event->pid, event->time);

	if (!process) {
		struct etl_process *made = arena_alloc(&as->out->stand_ins, 1, sizeof *made);

		*made = (struct etl_process){
			.index = STAND_IN_INDEX, .pid = event->pid, .name = "", .command_line = ""
		};
		process = made;
	}
	*thread = (struct etl_thread){ .index = STAND_IN_INDEX,
				       .tid = event->tid,
				       .pid = event->pid,
				       .process = process,
				       .name = "" };
	return thread;
}

static bool event_names_thread(const struct etl_event *event, uint32_t tid)
{
	return event->header == ETL_HEADER_EVENT && tid == event->tid && event->pid != ETL_NO_ID;
}

/* Windows soon gives a thread's id to one of another process. */
static uint64_t undescribed_key(struct assembler *as, uint32_t tid, const struct etl_event *event)
{
	size_t number = intmap_add(&as->undescribed, tid);

	if (number == as->latest_pids.n)
		*VEC_PUSH(as->latest_pids) = 0;
	if (event_names_thread(event, tid))
		as->latest_pids.v[number] = event->pid;
	return KEY_UNDESCRIBED | (uint64_t)as->latest_pids.v[number] << 32 | tid;
}

static size_t thread_number(struct assembler *as, uint32_t tid, const struct etl_thread *thread,
			    const struct etl_event *event)
{
	uint64_t key = thread ? thread->index : undescribed_key(as, tid, event);
	size_t number = intmap_add(&as->threads, tid ? key : KEY_IDLE | event->cpu);

	if (number < as->out->threads.n)
		return number;
	if (!thread && event_names_thread(event, tid))
		thread = stand_in_make(as, event);
	*VEC_PUSH(as->out->threads) = (struct assembled_thread){
		.tid = tid,
		.thread = thread,
		.wanted = as->request->wants(as->request->context, thread),
	};
	return number;
}

static size_t thread_remember(struct assembler *as, struct recent_thread *recent, uint32_t tid,
			      const struct etl_event *event, int64_t time)
{
	const struct etl_thread *thread = etl_thread_at(as->model, tid, time);

	recent->same = (struct etl_period){ 0 };
	if (thread) {
		bool is_reused = thread->index + 1 < as->model->threads.n && thread[1].tid == tid;

		recent->same =
			(struct etl_period){ thread->from, is_reused ? thread[1].from : ETL_AFTER };
	}
	return thread_number(as, tid, thread, event);
}

static inline struct assembled_thread *thread_find(struct assembler *as, uint32_t tid,
						   const struct etl_event *event, int64_t time)
{
	uint64_t id = tid ? tid : KEY_IDLE | (uint64_t)event->cpu << 2;
	struct recent_thread *recent = &as->recent[id / 4 % RECENT_THREADS]; /* ids step by 4 */

	if (recent->id != id || !period_has(recent->same, time)) {
		recent->id = id;
		recent->number = thread_remember(as, recent, tid, event, time);
	}
	return &as->out->threads.v[recent->number];
}

static struct assembled_piece frames_store(struct assembly *assembly, struct cursor c,
					   unsigned ptr_size)
{
	uint8_t widened[ASSEMBLY_MAX_PIECE][sizeof(uint64_t)];
	size_t count = ptr_size == 4 ? c.left / 4 : c.left / 8;
	struct assembled_piece piece = { .is_cut = count > ASSEMBLY_MAX_PIECE };
	struct span bytes = { (const char *)c.p, 0 };

	count = piece.is_cut ? ASSEMBLY_MAX_PIECE : count;
	bytes.len = count * sizeof(uint64_t);
	if (ptr_size == 4) {
		memset(widened, 0, bytes.len);
		for (size_t i = 0; i < count; i++)
			memcpy(widened[i], c.p + 4 * i, 4);
		bytes.p = (const char *)widened;
	}
	piece.stack = count ? (uint32_t)map_add(&assembly->stacks, bytes) + 1 : 0;
	return piece;
}

static uint32_t piece_add(struct assembly *assembly, struct assembled_piece piece)
{
	*VEC_PUSH(assembly->pieces) = piece;
	return (uint32_t)assembly->pieces.n - 1;
}

/* Samples with the same frames share their piece. */
static uint32_t piece_of_frames(struct assembler *as, struct cursor frames, unsigned ptr_size)
{
	struct assembled_piece piece = frames_store(as->out, frames, ptr_size);

	if (piece.is_cut)
		return piece_add(as->out, piece);
	while (as->whole_pieces.n <= piece.stack)
		(void)VEC_PUSH(as->whole_pieces);
	if (!as->whole_pieces.v[piece.stack])
		as->whole_pieces.v[piece.stack] = piece_add(as->out, piece);
	return as->whole_pieces.v[piece.stack];
}

static uint32_t key_await(struct assembler *as, uint64_t key)
{
	size_t number = intmap_add(&as->keys, key);

	if (number == as->awaited.n)
		*VEC_PUSH(as->awaited) = 0;
	if (!as->awaited.v[number])
		as->awaited.v[number] =
			piece_add(as->out, (struct assembled_piece){ .is_key = true });
	return as->awaited.v[number];
}

/* A key is defined after its uses, and then serves another stack. */
static void key_define(struct assembler *as, const struct etl_event *event)
{
	struct etl_stack_key defined;
	bool is_usable = etl_decode_stack_key(event, &defined);
	size_t number = intmap_find(&as->keys, defined.key);

	as->out->malformed += !is_usable;
	if (number >= as->awaited.n || !as->awaited.v[number])
		return;
	if (is_usable) {
		struct assembled_piece *piece = &as->out->pieces.v[as->awaited.v[number]];

		*piece = frames_store(as->out, defined.frames, event->ptr_size);
		piece->is_key = true;
	}
	as->awaited.v[number] = 0;
}

static uint32_t piece_number(struct assembler *as, struct piece *piece)
{
	if (!piece->number && piece->is_key)
		piece->number = key_await(as, piece->key);
	else if (!piece->number)
		piece->number = piece_of_frames(as, piece->addresses, piece->ptr_size);
	return piece->number;
}

/* A piece is the kernel's if its outermost frame is: user pieces can have kernel frames inside. */
static bool piece_decode(struct piece *piece, const struct etl_event *event,
			 const struct etl_stack *stack)
{
	struct cursor c = stack->words;
	size_t count = event->ptr_size == 4 ? c.left / 4 : c.left / 8;

	*piece = (struct piece){ .addresses = c, .ptr_size = event->ptr_size };
	if (!count)
		return false;
	if (stack->form == ETL_STACK_FRAMES) {
		cur_skip(&c, (count - 1) * event->ptr_size);
		piece->is_kernel = address_is_kernel(cur_ptr(&c, event->ptr_size), event->ptr_size);
	} else {
		piece->is_key = true;
		piece->key = cur_ptr(&c, event->ptr_size);
		piece->is_kernel = stack->form == ETL_STACK_KERNEL_KEY;
	}
	return true;
}

static bool sample_is_up_to(const void *item, const void *key)
{
	return ((const struct assembled_sample *)item)->time <= *(const int64_t *)key;
}

/* How many of the thread's samples are no later. A piece nearly always follows its own. */
static size_t samples_up_to(const struct assembled_thread *thread, int64_t time)
{
	size_t count = thread->samples.n;

	return !count || thread->samples.v[count - 1].time <= time
		       ? count
		       : VEC_SEARCH(thread->samples, &time, sample_is_up_to);
}

/* A whole stack can come as one piece. Its innermost kernel frames are its own event's alone. */
static void piece_trim_to_user(struct piece *piece)
{
	struct cursor c = piece->addresses;

	while (!piece->is_key && address_is_kernel(cur_ptr(&c, piece->ptr_size), piece->ptr_size)) {
		piece->addresses = c;
		piece->number = 0;
	}
}

/* The user part of a stack is walked when the thread leaves the kernel, once for all the events
 * that it had in there. */
static void thread_complete(struct assembler *as, struct assembled_thread *thread,
			    struct piece *piece)
{
	piece_trim_to_user(piece);
	for (; thread->completed < thread->samples.n; thread->completed++) {
		struct assembled_sample *sample = &thread->samples.v[thread->completed];

		if (sample->kernel_piece && !sample->user_piece)
			sample->user_piece = piece_number(as, piece);
	}
}

/* Without a source, a piece stands for its event. A user piece can come after the kernel pieces of
 * later events, which still wait for it. */
static void sample_imply(struct assembler *as, struct assembled_thread *thread,
			 const struct piece *piece, int64_t time, unsigned cpu)
{
	size_t at = samples_up_to(thread, time);
	size_t later = thread->samples.n - at;

	if ((at && thread->samples.v[at - 1].time == time) ||
	    (later && (piece->is_kernel || at < thread->completed)))
		return;
	(void)VEC_PUSH(thread->samples);
	memmove(thread->samples.v + at + 1, thread->samples.v + at,
		later * sizeof(*thread->samples.v));
	thread->samples.v[at] = (struct assembled_sample){ .time = time, .address = cpu };
	as->samples++;
}

/* A sample keeps the first piece of each kind that has its time. */
static void piece_take(struct assembler *as, const struct etl_event *event)
{
	struct etl_stack stack;
	struct piece piece;

	if (!etl_decode_stack(event, &stack) || !piece_decode(&piece, event, &stack)) {
		as->out->malformed += stack.words.overrun || stack.words.left;
		return;
	}

	struct assembled_thread *thread = thread_find(as, stack.tid, event, stack.time);
	if (!thread->wanted)
		return;

	if (!as->request->source && etl_window_has(&as->request->window, stack.time))
		sample_imply(as, thread, &piece, stack.time, event->cpu);

	size_t count = samples_up_to(thread, stack.time);
	if (count && thread->samples.v[count - 1].time == stack.time) {
		struct assembled_sample *owner = &thread->samples.v[count - 1];
		uint32_t *slot = piece.is_kernel ? &owner->kernel_piece : &owner->user_piece;

		if (!*slot)
			*slot = piece_number(as, &piece);
	}
	if (!piece.is_kernel)
		thread_complete(as, thread, &piece);
}

/* False if none of it is in the window. */
static bool window_cut(struct etl_window window, struct stack_event *event)
{
	int64_t start = event->start > window.start ? event->start : window.start;
	int64_t end = event->end < window.end ? event->end : window.end;

	if (start >= end)
		return false;
	event->amount *= (double)(end - start) / (double)(event->end - event->start);
	return true;
}

/* A stack that came in one piece, with no time of its own. */
static void whole_stack_take(struct assembler *as, struct assembled_thread *thread,
			     struct cursor frames, unsigned ptr_size)
{
	struct assembled_sample *sample = &thread->samples.v[thread->samples.n - 1];
	struct piece piece = { .addresses = frames, .ptr_size = ptr_size };

	if (frames.left >= ptr_size && !sample->user_piece)
		sample->user_piece = piece_number(as, &piece);
}

static void carried_stack_take(struct assembler *as, struct assembled_thread *thread,
			       const struct etl_event *event)
{
	enum { MATCH_ID_SIZE = 8 };
	struct cursor item;
	bool is_wide = etl_event_item(event, ETL_ITEM_STACK_64, &item);

	if (is_wide || etl_event_item(event, ETL_ITEM_STACK_32, &item)) {
		cur_skip(&item, MATCH_ID_SIZE);
		whole_stack_take(as, thread, item, is_wide ? 8 : 4);
	}
}

static void sample_add(struct assembler *as, struct assembled_thread *thread, int64_t time,
		       const struct stack_event *taken)
{
	uint32_t type =
		taken->type ? (uint32_t)map_add(&as->out->types, span_of(taken->type)) + 1 : 0;
	size_t runs = thread->runs.n;

	if (!runs || thread->runs.v[runs - 1].amount != taken->amount ||
	    thread->runs.v[runs - 1].type != type)
		*VEC_PUSH(thread->runs) = (struct assembled_run){ 0, taken->amount, type };
	thread->runs.v[thread->runs.n - 1].count++;
	*VEC_PUSH(thread->samples) =
		(struct assembled_sample){ .time = time, .address = taken->address };
	thread->awaits_runtime_stack = false;
	as->samples++;
}

/* A thread that is seen outside the kernel will not get the user parts that its stacks still lack.
 */
static void thread_seen_at(struct assembled_thread *thread, uint64_t address, unsigned ptr_size)
{
	if (!address_is_kernel(address, ptr_size))
		thread->completed = thread->samples.n;
}

static void sample_take(struct assembler *as, const struct etl_event *event)
{
	const struct stack_source *source = as->request->source;
	struct stack_event taken = { 0 };

	if (!source->take(as->state, as->request->trace, event, &taken)) {
		as->out->malformed++;
		return;
	}
	as->out->taken += !taken.is_nothing;
	if (taken.is_nothing ||
	    (source->lasts ? taken.end : event->time) < as->request->window.start)
		return;

	struct assembled_thread *thread = thread_find(as, taken.tid, event, event->time);

	if (as->out->has_addresses)
		thread_seen_at(thread, taken.address, event->ptr_size);
	if (!thread->wanted || !(source->lasts ? window_cut(as->request->window, &taken)
					       : event->time <= as->request->window.end))
		return;
	sample_add(as, thread, event->time, &taken);
	if (event->items)
		carried_stack_take(as, thread, event);
}

/* For a source that reads all events, whether or not it counts this one. */
static void cpu_sample_take(struct assembler *as, const struct etl_event *event)
{
	struct etl_sample sample;

	if (etl_decode_sample(event, &sample))
		thread_seen_at(thread_find(as, sample.tid, event, event->time), sample.address,
			       event->ptr_size);
	sample_take(as, event);
}

/* The runtime's stack belongs to its previous event on that thread, whatever kind that was. */
static void runtime_event_pass(struct assembler *as, const struct etl_event *event)
{
	thread_find(as, event->tid, event, event->time)->awaits_runtime_stack = false;
}

static void runtime_sample_take(struct assembler *as, const struct etl_event *event)
{
	size_t before = as->samples;

	sample_take(as, event);
	thread_find(as, event->tid, event, event->time)->awaits_runtime_stack =
		as->samples > before;
}

static void runtime_stack_take(struct assembler *as, const struct etl_event *event)
{
	struct assembled_thread *thread = thread_find(as, event->tid, event, event->time);
	struct cursor frames;

	if (!thread->awaits_runtime_stack)
		return;
	thread->awaits_runtime_stack = false;
	if (etl_decode_dotnet_stack(event, &frames))
		whole_stack_take(as, thread, frames, event->ptr_size);
	else
		as->out->malformed++;
}

static event_handler *handler_choose(const struct stack_source *source, const struct etl_type *type)
{
	if (etl_subscribes_to(etl_stack_events, type))
		return piece_take;
	if (etl_subscribes_to(etl_stack_key_events, type))
		return key_define;
	if (!source)
		return NULL;

	bool is_counted = !source->events || etl_subscribes_to(source->events, type);

	if (!source->events && etl_subscribes_to(etl_sample_events, type))
		return cpu_sample_take;
	if (!etl_subscribes_to(runtime_events, type))
		return is_counted ? sample_take : NULL;
	if (!is_counted && !source->is_logged_by_runtime)
		return NULL;
	if (etl_subscribes_to(etl_dotnet_stack_events, type))
		return runtime_stack_take;
	return is_counted ? runtime_sample_take : runtime_event_pass;
}

struct assembler *assembler_start(struct assembly *assembly, const struct assembly_request *request,
				  struct err *err)
{
	const struct stack_source *source = request->source;
	const struct etl_info *info = etl_info(request->trace);
	void *state = NULL;

	if (source && source->open && !(state = source->open(source, request->trace, err)))
		return NULL;

	struct assembler *as = mem_alloc(1, sizeof *as);

	as->out = assembly;
	as->request = request;
	as->model = etl_model(request->trace);
	as->state = state;
	as->handlers = mem_alloc(info->type_count, sizeof *as->handlers);
	for (size_t i = 0; i < info->type_count; i++)
		as->handlers[i] = handler_choose(source, &info->types[i]);
	assembly->has_addresses = source && source->is_sampled;
	assembly->ptr_size = info->ptr_size;
	(void)VEC_PUSH(assembly->pieces); /* number 0 stands for none */
	return as;
}

void assembler_take(struct assembler *as, const struct etl_event *event)
{
	if (as->handlers[event->type] && as->samples <= ASSEMBLY_MAX_SAMPLES)
		as->handlers[event->type](as, event);
}

int assembler_finish(struct assembler *as, struct err *err)
{
	const struct stack_source *source = as->request->source;
	bool has_too_many = as->samples > ASSEMBLY_MAX_SAMPLES;

	if (source && source->warn)
		source->warn(as->state, as->request->warnings);
	if (source && source->close)
		source->close(as->state);
	free(as->handlers);
	intmap_release(&as->threads);
	intmap_release(&as->undescribed);
	free(as->latest_pids.v);
	intmap_release(&as->keys);
	free(as->awaited.v);
	free(as->whole_pieces.v);
	free(as);
	if (has_too_many)
		return err_set(err, "more than %u %s; choose fewer with --process or --range",
			       ASSEMBLY_MAX_SAMPLES, source ? source->counted : "stacks");
	return 0;
}

static struct etl_reader *reader_open(const struct etl_trace *trace,
				      const struct stack_source *source)
{
	if (source && !source->events)
		return etl_reader_open(trace, NULL);
	return etl_reader_open(
		trace,
		ETL_WANT(etl_stack_events, etl_stack_key_events, source ? source->events : NULL,
			 source && source->is_logged_by_runtime ? runtime_events : NULL));
}

int assembly_read(struct assembly *assembly, const struct assembly_request *request,
		  struct err *err)
{
	struct assembler *as = assembler_start(assembly, request, err);

	if (!as)
		return -1;

	struct etl_reader *reader = reader_open(request->trace, request->source);
	const struct etl_event *event;

	for (size_t count;
	     as->samples <= ASSEMBLY_MAX_SAMPLES && (count = etl_next_events(reader, &event));)
		while (count--)
			assembler_take(as, event++);

	int status = assembler_finish(as, err);

	return etl_reader_close(reader, err) < 0 ? -1 : status;
}

void assembly_release(struct assembly *assembly)
{
	for (size_t i = 0; i < assembly->threads.n; i++) {
		free(assembly->threads.v[i].samples.v);
		free(assembly->threads.v[i].runs.v);
	}
	free(assembly->threads.v);
	free(assembly->pieces.v);
	map_release(&assembly->stacks);
	map_release(&assembly->types);
	arena_release(&assembly->stand_ins);
	*assembly = (struct assembly){ 0 };
}
