/* A finished profile, arranged for walking from the root, with inclusive weights. */
#ifndef TRACE_STACKS_CALL_TREE_H
#define TRACE_STACKS_CALL_TREE_H

#include "trace/stacks/profile.h"

struct tree_node {
	uint32_t first_child, next_sibling; /* in byte order of their names; 0 for none */
	struct weight total[SIDE_COUNT];
};

struct tree {
	const struct profile *profile;
	struct tree_node *nodes; /* parallel to the profile's */
};

void tree_build(struct tree *tree, const struct profile *profile);
void tree_release(struct tree *tree);

static inline const struct profile_frame *tree_frame(const struct tree *tree, uint32_t node)
{
	return &tree->profile->frames.v[tree->profile->nodes.v[node].frame];
}

struct tally {
	struct weight self[SIDE_COUNT];
	struct weight total[SIDE_COUNT]; /* a stack counts once, however often it holds the group */
};

enum tally_group {
	TALLY_FRAMES,
	TALLY_MODULES,
	TALLY_UNNAMED, /* modules, counting only their frames without a function */
};

/* One tally for each frame or module of the profile. The caller frees them. */
struct tally *tree_tally(const struct tree *tree, enum tally_group by);

#endif
