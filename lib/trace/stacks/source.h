/* What a stack weighs. Each of_NAME.c is one source; all that follows, from finding the stacks to
 * the formats, serves any of them. */
#ifndef TRACE_STACKS_SOURCE_H
#define TRACE_STACKS_SOURCE_H

#include "format/etl/trace.h"

/* What a stack is charged for. The stack is found by the thread and the event's time. */
struct stack_event {
	uint32_t tid;
	double amount;	    /* in the source's unit */
	uint64_t address;   /* if it is sampled: the one frame that is known even without a stack */
	int64_t start, end; /* if it lasts: the time over which the amount is spread */
	bool is_nothing;    /* the event only went into the source's state */
};

struct stack_source {
	const char *title;    /* "CPU time" */
	const char *quantity; /* "time", as in "inclusive time" */
	const char *unit;     /* "ms"; it also ends the names of a record's fields */
	const char *counted;  /* "samples": what a weight counts; also a field's name */
	const char *absence;  /* what to say of a trace that has none, and how to record them */
	const char *stacks_advice; /* how to record their stacks, or NULL */
	int decimals;		   /* of an amount in a table */
	double folded_scale; /* folded stacks give the amount times this, or the count if it is 0 */
	bool is_sampled;     /* at even steps, so that a count tells how uncertain an amount is */
	bool lasts;	     /* so that only the part in the window counts */

	const struct etl_subscription *events;
	/* Both may be NULL. They make and free the state for one trace. */
	void *(*open)(const struct etl_trace *trace);
	void (*close)(void *state);
	/* False if the event is cut short. */
	bool (*take)(void *state, const struct etl_trace *trace, const struct etl_event *event,
		     struct stack_event *out);
};

extern const struct stack_source cpu_stack_source, wait_stack_source;

#endif
