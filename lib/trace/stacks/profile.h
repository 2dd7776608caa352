/* Named stacks, merged into one call tree: what every output is made from. The frames just below
 * the root are processes. A profile has two sides, so that it can hold a comparison. */
#ifndef TRACE_STACKS_PROFILE_H
#define TRACE_STACKS_PROFILE_H

#include "base/map.h"
#include "trace/stacks/source.h"

#define PROFILE_MAX_NODES 30000000u
#define PROFILE_MAX_NAME 2048u /* bytes; the rest is cut off */
#define PROFILE_ROOT 0u
#define PROFILE_NO_MODULE "unknown"
#define PROFILE_NO_STACK "(no stack)"

enum profile_side { SIDE_MAIN, SIDE_BASE, SIDE_COUNT };

struct weight {
	uint64_t count;
	double amount; /* in the source's unit */
};

struct profile_module {
	const char *name;
	const char *no_symbols; /* why it has no PDB file, or NULL */
	bool has_pdb[SIDE_COUNT];
	uint64_t build; /* a hash of the first that was seen */
	bool builds_differ;
	bool only_logs; /* it is the .NET runtime, or what that throws and logs through */
};

enum frame_kind {
	FRAME_PROCESS,
	FRAME_THREAD,	/* just below a process, if threads are told apart */
	FRAME_FUNCTION, /* module!function */
	FRAME_ADDRESS,	/* module+0xoffset, or a bare address */
	FRAME_MERGED,	/* module!?, or the whole module */
	FRAME_TYPE,	/* what was allocated or thrown, or an event's name; it ends a stack */
};

enum frame_origin { ORIGIN_USER, ORIGIN_KERNEL, ORIGIN_DOTNET, ORIGIN_TYPE };

struct profile_frame {
	const char *name; /* printable, and without semicolons */
	enum frame_kind kind;
	enum frame_origin origin;
	union {
		uint32_t module; /* of code */
		uint32_t tid;	 /* of a thread */
	};
	/* If it stands for one line of a function; the line is 0 otherwise. */
	uint32_t line, function; /* the frame of the whole function */
	const char *file;
};

static inline bool frame_is_code(const struct profile_frame *frame)
{
	return frame->kind != FRAME_PROCESS && frame->kind != FRAME_THREAD &&
	       frame->kind != FRAME_TYPE;
}

struct profile_node {
	uint32_t parent, frame; /* a parent comes before its children */
	uint32_t self;		/* a number in the profile's weights; 0 if no stack ends here */
};

struct side_weights {
	struct weight of[SIDE_COUNT];
};

struct profile_sample {
	uint32_t node;
	double amount;
};

struct profile_thread {
	uint32_t process; /* its frame */
	const char *process_name;
	int64_t pid; /* -1 if unknown */
	const char *name;
	enum profile_side side;
	VEC(struct profile_sample) samples; /* by time; only if the profile keeps them */
	struct weight weight;
};

struct profile_extent {
	unsigned traces;
	double seconds; /* of all of them */
	double start_s; /* of the last one's window, as --range counts */
};

struct profile {
	const struct stack_source *source;
	VEC(struct profile_module) modules;
	VEC(struct profile_frame) frames;
	VEC(struct profile_node) nodes;
	VEC(struct side_weights) weights; /* the first stays zero */
	VEC(struct profile_thread) threads;
	struct profile_extent sides[SIDE_COUNT];
	double least_amount, most_amount; /* of one event; 0 without any */
	bool keeps_samples, keeps_lines;
	size_t max_nodes;
	struct map module_index, frame_index, strings;
	struct intmap branch_index; /* of the nodes that do not directly follow their parent */
	VEC(uint32_t) branches;
};

void profile_init(struct profile *profile, const struct stack_source *source);
void profile_release(struct profile *profile);

/* Each gives a number, and adds what is new. Modules and processes match in any case. */
uint32_t profile_module(struct profile *profile, const char *name);
uint32_t profile_module_of_file(struct profile *profile, const char *file_name);
uint32_t profile_frame(struct profile *profile, struct profile_frame frame);
uint32_t profile_child(struct profile *profile, uint32_t parent, uint32_t frame);
void profile_charge(struct profile *profile, uint32_t node, enum profile_side side,
		    struct weight weight); /* for stacks that end in the node */

const char *profile_text(struct profile *profile, const char *text); /* a printable copy */

/* Of the stacks that end in a node, by side. */
static inline const struct weight *profile_self(const struct profile *profile, size_t node)
{
	return profile->weights.v[profile->nodes.v[node].self].of;
}

/* The frame whose exclusive amount a node adds to: for a type, the code that it comes from. */
static inline uint32_t profile_owner(const struct profile *profile, size_t number)
{
	const struct profile_node *node = &profile->nodes.v[number];

	return profile->frames.v[node->frame].kind == FRAME_TYPE
		       ? profile->nodes.v[node->parent].frame
		       : node->frame;
}

static inline void weight_add(struct weight *sum, struct weight more)
{
	sum->count += more.count;
	sum->amount += more.amount;
}

/* Counts of samples then do not stand for time. */
static inline bool profile_mixes_intervals(const struct profile *profile)
{
	return profile->source->is_sampled && profile->least_amount < profile->most_amount;
}

static inline bool profile_compares(const struct profile *profile)
{
	return profile->sides[SIDE_BASE].traces > 0;
}

/* In a comparison the sides can differ in their number of traces, so each counts by its mean. */
static inline double profile_per_trace(const struct profile *profile, double sum,
				       enum profile_side side)
{
	return sum / (profile_compares(profile) ? profile->sides[side].traces : 1);
}

static inline double profile_amount(const struct profile *profile, const struct weight *weights,
				    enum profile_side side)
{
	return profile_per_trace(profile, weights[side].amount, side);
}

static inline double profile_change(const struct profile *profile, const struct weight *weights)
{
	return profile_amount(profile, weights, SIDE_MAIN) -
	       profile_amount(profile, weights, SIDE_BASE);
}

/* reshape.c */

enum profile_merge {
	MERGE_TYPES,	    /* only processes and types stay */
	MERGE_MODULES,	    /* every frame becomes its module */
	MERGE_ADDRESSES,    /* frames without a function become module!? */
	MERGE_INCOMPARABLE, /* the same, where the two sides cannot be matched frame by frame */
};

/* Neighbours in a stack that become the same frame become one. */
void profile_merge(struct profile *profile, enum profile_merge merge);
/* Keeps the stacks that hold one of the frames that are true. */
void profile_keep_through(struct profile *profile, const bool *frames);
/* Gives all processes one frame of that name, so that the sides of a comparison meet. If each side
 * is one program, the base's own module takes the name of the other's. */
void profile_pair_processes(struct profile *profile, const char *name);

#endif
