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

struct event_frame {
	const char *module; /* NULL if no image holds the address */
	uint64_t offset;    /* in the module, or else the address */
};

struct event_stacks {
	const struct etl_trace *trace;
	struct assembly assembly;
	VEC(struct timed_stack) by_time;
	size_t next; /* in by_time: the first that is not before the last event */
	VEC(struct event_frame) frames; /* of that event, innermost first */
};

/* Fills zeroed stacks. Release them also after a failure. Errors do not name the file. */
int event_stacks_read(struct event_stacks *stacks, const struct etl_trace *trace,
		      struct etl_window window, struct err *err);
/* Sets the frames to the event's. It is quickest when events come in time order. */
void event_stacks_find(struct event_stacks *stacks, const struct etl_event *event,
		       struct etl_subject subject);
void event_stacks_release(struct event_stacks *stacks);

#endif
