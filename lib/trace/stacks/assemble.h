/* A source's events, as samples with stacks of addresses. Windows logs a stack apart from its
 * event, in up to two pieces, and a piece may be only a key whose addresses follow much later. An
 * event can also carry its stack, and the .NET runtime logs one after an event of its own. */
#ifndef TRACE_STACKS_ASSEMBLE_H
#define TRACE_STACKS_ASSEMBLE_H

#include "base/map.h"
#include "format/etl/model.h"
#include "format/etl/window.h"
#include "trace/stacks/source.h"

/* In frames, of which the innermost stay. Windows logs at most 256. */
#define ASSEMBLY_MAX_PIECE 512u
#define ASSEMBLY_MAX_DEPTH (2 * ASSEMBLY_MAX_PIECE + 1)
#define ASSEMBLY_MAX_SAMPLES 100000000u
#define STAND_IN_INDEX SIZE_MAX /* of a thread or a process that is not in the model */

struct assembled_sample {
	int64_t time;
	uint64_t address; /* without a source, the processor that logged the first piece */
	uint32_t kernel_piece, user_piece; /* numbers in the assembly's pieces, or 0 */
};

/* Samples in a row that weigh the same. Those of CPU time nearly all do, so this takes far less
 * memory than an amount in each. */
struct assembled_run {
	size_t count;
	double amount; /* of each */
	uint32_t type; /* a number in the assembly's types, plus 1; or 0 */
};

typedef VEC(struct assembled_run) assembled_run_list;

struct assembled_thread {
	uint32_t tid;
	const struct etl_thread *thread;      /* NULL if not even its process id is known */
	VEC(struct assembled_sample) samples; /* by time */
	assembled_run_list runs;	      /* which cover them, in order */
	size_t completed;		      /* the samples before this wait for no user piece */
	bool wanted;
	bool awaits_runtime_stack; /* its last sample is its last event of the .NET runtime */
};

struct assembly_request {
	const struct etl_trace *trace;
	const struct stack_source *source; /* NULL: each stack in the trace is a sample */
	struct etl_window window;
	bool (*wants)(void *context, const struct etl_thread *thread); /* which may be NULL */
	void *context;
	struct issues *warnings; /* for those of the source */
};

struct assembled_piece {
	uint32_t stack; /* a number in the assembly's stacks, plus 1; 0 if it never came */
	bool is_key, is_cut;
};

struct assembly {
	VEC(struct assembled_thread) threads; /* Idle has one for each processor */
	bool has_addresses;		      /* each sample has one of its own */
	uint64_t malformed;		      /* records that could not be used */
	uint64_t taken;			      /* the source's events, of any thread and time */
	struct map types;
	struct arena stand_ins; /* for the threads and processes that the model lacks */
	struct map stacks;	/* lists of little-endian u64 addresses, innermost first */
	VEC(struct assembled_piece) pieces;
	unsigned ptr_size;
};

/* Fills a zeroed assembly. Release it also after a failure. Errors do not name the file. */
int assembly_read(struct assembly *assembly, const struct assembly_request *request,
		  struct err *err);
void assembly_release(struct assembly *assembly);

/* The same in steps, for a caller that reads the trace anyway. The assembler borrows the request,
 * and is NULL after a failure. It passes over the events that it has no use for. */
struct assembler *assembler_start(struct assembly *assembly, const struct assembly_request *request,
				  struct err *err);
void assembler_take(struct assembler *as, const struct etl_event *event);
int assembler_finish(struct assembler *as, struct err *err); /* and frees it */

/* assembled_stack.c */

/* Stores at most ASSEMBLY_MAX_DEPTH addresses, innermost first, and gives their number. A sample's
 * own address, if it has one, is always the first. */
size_t assembly_stack(const struct assembly *assembly, const struct assembled_sample *sample,
		      uint64_t *addresses);

enum stack_trait {
	STACK_RECORDED, /* the sample has a piece */
	STACK_LOST,	/* it refers to a key that the trace never defines */
	STACK_STALE,	/* its innermost key is defined as another stack, and is left out */
	STACK_CUT,	/* a piece was deeper than the limit */
	STACK_TRAITS
};

/* A bit for each trait that holds. */
unsigned assembly_traits(const struct assembly *assembly, const struct assembled_sample *sample);

static inline bool period_has(struct etl_period period, int64_t time)
{
	return time >= period.from && time < period.until;
}

static inline bool address_is_kernel(uint64_t address, unsigned ptr_size)
{
	return address >> (8 * ptr_size - 1);
}

#endif
