/* What a stack weighs. Each of_NAME.c is one source; all that follows, from finding the stacks to
 * the formats, serves any of them. */
#ifndef TRACE_STACKS_SOURCE_H
#define TRACE_STACKS_SOURCE_H

#include "format/etl/trace.h"

struct weight {
	uint64_t count;
	double amount; /* in the source's unit */
};

/* What a stack is charged for. The kernel's stack is found by the thread and the time. */
struct stack_event {
	uint32_t tid;
	int64_t time;	  /* those of one thread come in order */
	int64_t duration; /* of a wait that ended then; a window takes its share of the amount */
	/* With a count of 0 it only brings the frames of the earlier event of that thread and time.
	 */
	struct weight weight;
	bool has_address;
	uint64_t address;     /* the one frame that is known even without a stack */
	struct cursor frames; /* a stack that came in the record: pointers, innermost first */
	const char *label;    /* a last frame, such as an allocated type, or NULL; it is copied */
};

enum stack_take { STACK_IGNORED, STACK_TAKEN, STACK_MALFORMED };

struct stack_source {
	const char *name;
	const char *title;    /* "CPU time" */
	const char *quantity; /* "time", as in "inclusive time" */
	const char *unit;     /* "ms"; it also ends the names of a record's fields */
	const char *counted;  /* "samples": what a weight counts; also a field's name */
	const char *absence;  /* what to say of a trace that has none, and how to record them */
	int decimals;	      /* of an amount in a table */
	double folded_scale; /* folded stacks give the amount times this, or the count if it is 0 */
	bool is_sampled;     /* at even steps, so that a count tells how uncertain an amount is */

	const struct etl_subscription *events; /* NULL for all */
	size_t state_size;		       /* each trace starts with that many zero bytes */
	/* Sees every event, inside the window or not. out is zero but for the event's time. */
	enum stack_take (*take)(void *state, const struct etl_trace *trace,
				const struct etl_event *event, struct stack_event *out);
	void (*release)(void *state); /* optional: what the state points to */
};

#define STACK_SOURCE_DEFAULT "cpu"

extern const struct stack_source cpu_stack_source;

const struct stack_source *stack_source_find(const char *name); /* or NULL */

static inline bool stack_source_is_recorded(const struct stack_source *source,
					    const struct etl_trace *trace)
{
	return !source->events || etl_count(etl_info(trace), source->events);
}

#endif
