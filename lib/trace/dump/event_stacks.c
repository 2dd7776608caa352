#include "trace/dump/event_stacks.h"

#include <stdlib.h>

#include "base/search.h"
#include "format/providers/kernel_trace_control.h"
#include "format/providers/nt_stack_walk.h"

enum { MATCH_ID_SIZE = 8 };

static bool wants_all(void *context, const struct etl_thread *thread)
{
	(void)context;
	(void)thread;
	return true;
}

static int stack_compare(const void *left, const void *right)
{
	const struct timed_stack *a = left, *b = right;

	return a->time != b->time ? ORDER_OF(a->time, b->time) : ORDER_OF(a->thread, b->thread);
}

int event_stacks_read(struct event_stacks *stacks, const struct etl_trace *trace,
		      struct etl_window window, struct err *err)
{
	struct assembly_request request = { .trace = trace, .window = window, .wants = wants_all };

	stacks->trace = trace;
	if (assembly_read(&stacks->assembly, &request, err) < 0)
		return -1;
	for (size_t i = 0; i < stacks->assembly.threads.n; i++) {
		const struct assembled_thread *thread = &stacks->assembly.threads.v[i];

		for (size_t k = 0; k < thread->samples.n; k++)
			*VEC_PUSH(stacks->by_time) =
				(struct timed_stack){ thread->samples.v[k].time, thread,
						      &thread->samples.v[k] };
	}
	VEC_SORT(stacks->by_time, stack_compare);
	return 0;
}

static bool stack_is_before(const void *item, const void *key)
{
	return ((const struct timed_stack *)item)->time < *(const int64_t *)key;
}

/* Idle threads share the id 0, and some kernel events do not name the thread that logged them, so
 * these are told apart by their processor. */
static bool stack_is_of(const struct timed_stack *stack, const struct etl_event *event,
			struct etl_subject subject)
{
	uint32_t tid = stack->thread->tid;
	bool is_its_thread = tid == event->tid || tid == subject.tid;

	if (tid && is_its_thread)
		return true;
	return (is_its_thread || event->tid == ETL_NO_ID) && stack->sample->address == event->cpu;
}

/* The pieces of stacks, and what merging adds, can share the time of the event that they describe.
 */
static bool describes_another(const struct etl_trace *trace, const struct etl_event *event)
{
	const struct etl_type *type = &etl_info(trace)->types[event->type];

	return etl_any_subscribes_to(ETL_WANT(etl_stack_events, etl_stack_key_events), type) ||
	       (event->provider && !memcmp(event->provider, merged_image_ids.guid, ETL_GUID_SIZE));
}

static const struct timed_stack *
stack_find(struct event_stacks *stacks, const struct etl_event *event, struct etl_subject subject)
{
	const struct timed_stack *all = stacks->by_time.v;
	size_t count = stacks->by_time.n;

	if (stacks->next && all[stacks->next - 1].time >= event->time)
		stacks->next = VEC_SEARCH(stacks->by_time, &event->time, stack_is_before);
	while (stacks->next < count && all[stacks->next].time < event->time)
		stacks->next++;
	for (size_t i = stacks->next; i < count && all[i].time == event->time; i++)
		if (stack_is_of(&all[i], event, subject))
			return describes_another(stacks->trace, event) ? NULL : &all[i];
	return NULL;
}

static void frame_add(struct event_stacks *stacks, uint32_t pid, int64_t time, uint64_t address)
{
	const struct etl_image *image = etl_image_at(etl_model(stacks->trace), pid, address, time);

	*VEC_PUSH(stacks->frames) =
		image ? (struct event_frame){ image->name, address - image->base }
		      : (struct event_frame){ NULL, address };
}

void event_stacks_find(struct event_stacks *stacks, const struct etl_event *event,
		       struct etl_subject subject)
{
	uint64_t addresses[ASSEMBLY_MAX_DEPTH];
	struct cursor item;
	bool is_wide = event->items && etl_event_item(event, ETL_ITEM_STACK_64, &item);

	stacks->frames.n = 0;
	if (is_wide || (event->items && etl_event_item(event, ETL_ITEM_STACK_32, &item))) {
		unsigned width = is_wide ? 8 : 4;

		for (cur_skip(&item, MATCH_ID_SIZE); item.left >= width;)
			frame_add(stacks, event->pid, event->time, cur_ptr(&item, width));
		return;
	}

	const struct timed_stack *stack = stack_find(stacks, event, subject);
	size_t count = stack ? assembly_stack(&stacks->assembly, stack->sample, addresses) : 0;

	for (size_t i = 0; i < count; i++)
		frame_add(stacks, stack->thread->thread ? stack->thread->thread->pid : event->pid,
			  event->time, addresses[i]);
}

void event_stacks_release(struct event_stacks *stacks)
{
	assembly_release(&stacks->assembly);
	free(stacks->by_time.v);
	free(stacks->frames.v);
}
