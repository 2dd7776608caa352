#include "trace/dump/event_stacks.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/radix.h"
#include "base/search.h"
#include "base/utf.h"
#include "format/providers/kernel_trace_control.h"
#include "format/providers/nt_stack_walk.h"

enum { MATCH_ID_SIZE = 8, RECENT_FRAME_BITS = 13, RECENT_FRAME_SIZE = 67 };

/* Few addresses make most frames, so each one's text is kept for as long as it holds. */
struct recent_frame {
	uint64_t address;
	struct etl_period period; /* empty until it is used */
	uint32_t pid;
	uint8_t len;
	char text[RECENT_FRAME_SIZE];
};

static bool wants_all(void *context, const struct etl_thread *thread)
{
	(void)context;
	(void)thread;
	return true;
}

static uint64_t stack_time_key(const void *stack)
{
	return radix_key_of_signed(((const struct timed_stack *)stack)->time);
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
	VEC_RADIX_SORT(stacks->by_time, stack_time_key);
	return 0;
}

void event_stacks_release(struct event_stacks *stacks)
{
	assembly_release(&stacks->assembly);
	free(stacks->by_time.v);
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
stack_find(struct stack_printer *printer, const struct etl_event *event, struct etl_subject subject)
{
	const struct timed_stack *all = printer->stacks->by_time.v;
	size_t count = printer->stacks->by_time.n;

	if (printer->next && all[printer->next - 1].time >= event->time)
		printer->next = VEC_SEARCH(printer->stacks->by_time, &event->time, stack_is_before);
	while (printer->next < count && all[printer->next].time < event->time)
		printer->next++;
	for (size_t i = printer->next; i < count && all[i].time == event->time; i++)
		if (stack_is_of(&all[i], event, subject))
			return describes_another(printer->stacks->trace, event) ? NULL : &all[i];
	return NULL;
}

/* Appends the frame's text, and keeps it if it fits. */
static void frame_spell(const struct stack_printer *printer, struct recent_frame *frame,
			int64_t time, struct strbuf *line)
{
	const struct etl_image *image =
		etl_image_during(etl_model(printer->stacks->trace), frame->pid, frame->address,
				 time, &frame->period);
	size_t start = line->len;

	if (printer->as_json) {
		escape_json(line, span_of(image ? image->name : ""));
		strbuf_truncate(line, line->len - 1); /* the closing quote follows the offset */
	} else if (image) {
		utf_add_printable(line, span_of(image->name));
	}
	strbuf_adds(line, image ? "+" : "");
	num_add_hex(line, frame->address - (image ? image->base : 0));
	strbuf_adds(line, printer->as_json ? "\"" : "");
	if (line->len - start > sizeof(frame->text)) {
		frame->period = (struct etl_period){ 0 };
		return;
	}
	frame->len = (uint8_t)(line->len - start);
	memcpy(frame->text, line->p + start, frame->len);
}

static struct recent_frame *frame_place(const struct stack_printer *printer, uint32_t pid,
					uint64_t address)
{
	uint64_t hash = (address ^ (uint64_t)pid << 40) * UINT64_C(0x9E3779B97F4A7C15);

	return &printer->recent[hash >> (64 - RECENT_FRAME_BITS)];
}

static void frame_add(struct stack_printer *printer, uint32_t pid, int64_t time, uint64_t address,
		      bool is_first, struct strbuf *line)
{
	struct recent_frame *frame = frame_place(printer, pid, address);

	if (printer->as_json)
		strbuf_addc(line, is_first ? '[' : ',');
	else if (!is_first)
		strbuf_adds(line, " < ");
	if (frame->address == address && frame->pid == pid && period_has(frame->period, time)) {
		strbuf_add(line, frame->text, frame->len);
		return;
	}
	*frame = (struct recent_frame){ address, ETL_ALWAYS, .pid = pid };
	frame_spell(printer, frame, time, line);
}

/* The addresses that the event itself carries, and their width; or 0. */
static unsigned carried_stack_find(const struct etl_event *event, struct cursor *addresses)
{
	bool is_wide = etl_event_item(event, ETL_ITEM_STACK_64, addresses);

	if (!is_wide && !etl_event_item(event, ETL_ITEM_STACK_32, addresses))
		return 0;
	cur_skip(addresses, MATCH_ID_SIZE);
	return is_wide ? 8 : 4;
}

void stack_printer_add(struct stack_printer *printer, const struct etl_event *event,
		       struct etl_subject subject, const char *label, struct strbuf *line)
{
	uint64_t addresses[ASSEMBLY_MAX_DEPTH];
	struct cursor carried;
	unsigned width = event->items ? carried_stack_find(event, &carried) : 0;
	const struct timed_stack *stack = width ? NULL : stack_find(printer, event, subject);
	uint32_t pid = stack && stack->thread->thread ? stack->thread->thread->pid : event->pid;
	size_t count = width ? carried.left / width : 0;

	if (stack)
		count = assembly_stack(&printer->stacks->assembly, stack->sample, addresses);
	if (!count)
		return;
	if (!printer->recent)
		printer->recent = mem_alloc(1 << RECENT_FRAME_BITS, sizeof(*printer->recent));
	for (size_t i = 0; stack && i < count; i++)
		PREFETCH(frame_place(printer, pid, addresses[i]));
	strbuf_adds(line, label);
	for (size_t i = 0; i < count; i++)
		frame_add(printer, pid, event->time,
			  width ? cur_ptr(&carried, width) : addresses[i], i == 0, line);
	if (printer->as_json)
		strbuf_addc(line, ']');
}

void stack_printer_release(struct stack_printer *printer)
{
	free(printer->recent);
}
