/* A finished profile, arranged for walking from the root, with inclusive weights. */
#ifndef TRACE_STACKS_CALL_TREE_H
#define TRACE_STACKS_CALL_TREE_H

#include "trace/stacks/profile.h"

struct call_tree_node {
	uint32_t first_child, next_sibling; /* in byte order of their names; 0 for none */
	uint32_t total; /* a number in the tree's totals, shared by nodes with the same stacks */
};

struct call_tree {
	const struct profile *profile;
	struct call_tree_node *nodes; /* parallel to the profile's */
	VEC(struct side_weights) totals;
};

void call_tree_build(struct call_tree *tree, const struct profile *profile);
void call_tree_release(struct call_tree *tree);

static inline const struct profile_frame *call_tree_frame(const struct call_tree *tree,
							  uint32_t node)
{
	return &tree->profile->frames.v[tree->profile->nodes.v[node].frame];
}

/* Of the stacks that pass through a node, by side. */
static inline const struct weight *call_tree_total(const struct call_tree *tree, uint32_t node)
{
	return tree->totals.v[tree->nodes[node].total].of;
}

struct frame_cost {
	struct weight self[SIDE_COUNT];
	struct weight total[SIDE_COUNT]; /* a stack counts once, however often it holds the group */
};

enum cost_group { COST_OF_FRAMES, COST_OF_MODULES };

/* One cost for each frame or module of the profile. Types and code each add up to the whole; see
 * profile_owner(). The caller frees them. */
struct frame_cost *call_tree_costs(const struct call_tree *tree, enum cost_group by);

enum frame_relation { RELATION_FOCUS, RELATION_CALLER, RELATION_CALLEE };

/* One cost for each frame: of the stacks in which it calls one of the frames that are true, or is
 * called by one. Those frames are not each other's neighbours. The caller frees them. */
struct frame_cost *call_tree_neighbours(const struct call_tree *tree, const bool *focus,
					enum frame_relation relation);

#endif
