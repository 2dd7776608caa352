/* The stack of any event: one that it carries, or one that the kernel logged apart from it. */
#ifndef TRACE_DUMP_EVENT_STACKS_H
#define TRACE_DUMP_EVENT_STACKS_H

#include "format/etl/fields.h"
#include "trace/stacks/assemble.h"

struct timed_stack {
	int64_t time;
	const struct assembled_thread *thread;
	const struct assembled_sample *sample;
};

struct event_stacks {
	const struct etl_trace *trace;
	struct assembly assembly;
	VEC(struct timed_stack) by_time;
};

/* Fills zeroed stacks. Release them also after a failure. Errors do not name the file. */
int event_stacks_read(struct event_stacks *stacks, const struct etl_trace *trace,
		      struct etl_window window, struct err *err);
void event_stacks_release(struct event_stacks *stacks);

/* For one thread. Set the first two; the rest starts as zero. */
struct stack_printer {
	const struct event_stacks *stacks;
	bool as_json; /* frames are a JSON array, and else text with < between them */
	size_t next;  /* in by_time: the first that is not before the last event */
	struct recent_frame *recent;
};

/* If the event has a stack, appends the label and its frames, innermost first, as module+0xOFFSET
 * or else as addresses. It is quickest when events come in time order. */
void stack_printer_add(struct stack_printer *printer, const struct etl_event *event,
		       struct etl_subject subject, const char *label, struct strbuf *line);
void stack_printer_release(struct stack_printer *printer);

#endif
