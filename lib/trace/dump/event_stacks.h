/* The stack of any event: one that it carries, or one that the kernel logged apart from it. */
#ifndef TRACE_DUMP_EVENT_STACKS_H
#define TRACE_DUMP_EVENT_STACKS_H

#include "format/etl/fields.h"
#include "trace/stacks/assemble.h"

struct timed_stack {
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
/* Adds the event's frames, innermost first, as module+0xOFFSET or else as addresses. */
void event_stacks_list(const struct event_stacks *stacks, const struct etl_event *event,
		       struct etl_subject subject, struct strlist *frames);
void event_stacks_release(struct event_stacks *stacks);

#endif
