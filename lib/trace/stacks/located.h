/* A trace's samples, with each address replaced by the spot in the code that it meant then. That is
 * all that a profile needs of the trace, and it does not depend on any PDB file. */
#ifndef TRACE_STACKS_LOCATED_H
#define TRACE_STACKS_LOCATED_H

#include "trace/stacks/assemble.h"
#include "trace/symbols/dotnet_methods.h"

enum spot_kind {
	SPOT_IMAGE,
	SPOT_METHOD, /* of .NET */
	SPOT_STRAY,  /* outside every image, such as what a script engine has compiled */
	SPOT_KINDS
};

struct located_spot {
	uint64_t offset; /* in its image; a stray's address */
	uint32_t holder; /* the number of its image or method */
	uint16_t kind;
	bool is_return; /* so the code that ran is just before it */
	bool is_kernel;
};

struct located_process {
	struct etl_process is; /* only its id, name, command line and services */
	bool is_unknown;       /* not even its id is known */
	bool is_left_out;      /* its samples are not wanted */
};

struct located_thread {
	uint32_t tid, process;
	const char *name;
	VEC(uint32_t) samples; /* by time: the number of each one's stack */
	assembled_run_list runs;
	uint64_t with[STACK_TRAITS]; /* how many of the samples */
};

/* All zero is empty. It borrows nothing. */
struct located_stacks {
	VEC(struct located_process) processes;
	VEC(struct located_thread) threads; /* those with samples */
	VEC(uint32_t) frames;		    /* the spots of each stack in turn, outermost first */
	VEC(size_t) stack_ends;		    /* in the frames */
	VEC(struct located_spot) spots;
	VEC(struct etl_image) images; /* one for each build: only its name, size and PDB file */
	VEC(struct dotnet_method) methods;
	VEC(const char *) types;
	uint64_t malformed, taken; /* as in an assembly */
	double start_s, seconds;   /* of the window */
	struct arena arena;
};

/* Fills zeroed stacks from an assembly and the request that made it, and takes its samples. */
void located_fill(struct located_stacks *located, struct assembly *assembly,
		  const struct assembly_request *request, const struct dotnet_methods *methods);
void located_release(struct located_stacks *located);

/* A thread of the process, in room, as process_filter.h takes it. NULL if the process is unknown.
 */
static inline const struct etl_thread *located_owner(const struct located_process *process,
						     struct etl_thread *room)
{
	*room = (struct etl_thread){ .pid = process->is.pid, .process = &process->is };
	return process->is_unknown ? NULL : room;
}

static inline size_t located_stack_start(const struct located_stacks *located, size_t stack)
{
	return stack ? located->stack_ends.v[stack - 1] : 0;
}

#endif
