/* The kernel logger's stacks. Layouts: the MOF class StackWalk_Event, and TraceEvent for keys. */
#ifndef FORMAT_PROVIDERS_NT_STACK_WALK_H
#define FORMAT_PROVIDERS_NT_STACK_WALK_H

#include "format/providers/provider.h"

/* A piece of the stack of the event that the thread logged at that time. */
struct etl_stack {
	int64_t time;
	uint32_t pid, tid;
	enum { ETL_STACK_FRAMES, ETL_STACK_KERNEL_KEY, ETL_STACK_USER_KEY } form;
	struct cursor words; /* pointers: the frames, innermost first, or the key */
};

/* What a key has stood for until now. */
struct etl_stack_key {
	uint64_t key;
	struct cursor frames;
};

extern const struct etl_subscription etl_stack_events[], etl_stack_key_events[];
bool etl_decode_stack(const struct etl_event *event, struct etl_stack *out);
bool etl_decode_stack_key(const struct etl_event *event, struct etl_stack_key *out);

#endif
