#include "trace/stacks/call_tree.h"

#include <stdlib.h>

#include "base/search.h"

struct ranked_frame {
	const char *name;
	uint32_t frame;
};

static int frame_compare(const void *left, const void *right)
{
	const struct ranked_frame *a = left, *b = right;
	int by_name = strcmp(a->name, b->name);

	return by_name ? by_name : ORDER_OF(a->frame, b->frame);
}

/* Each node goes to the front of its parent's children, so the last name goes first. Until then,
 * next_sibling links the nodes of one frame. */
static void children_link(struct call_tree *tree)
{
	const struct profile *profile = tree->profile;
	struct ranked_frame *ranked = mem_alloc(profile->frames.n, sizeof *ranked);
	uint32_t *first_of_frame = mem_alloc(profile->frames.n, sizeof *first_of_frame);
	size_t count = 0;

	for (uint32_t node = 1; node < profile->nodes.n; node++) {
		const struct profile_node *own = &profile->nodes.v[node];

		if (tree->nodes[own->parent].total == tree->nodes[node].total) {
			tree->nodes[own->parent].first_child = node; /* and it has no other */
			continue;
		}
		if (!first_of_frame[own->frame])
			ranked[count++] = (struct ranked_frame){ profile->frames.v[own->frame].name,
								 own->frame };
		tree->nodes[node].next_sibling = first_of_frame[own->frame];
		first_of_frame[own->frame] = node;
	}
	mem_sort(ranked, count, sizeof *ranked, frame_compare);
	while (count--) {
		for (uint32_t node = first_of_frame[ranked[count].frame], next; node; node = next) {
			struct call_tree_node *parent = &tree->nodes[profile->nodes.v[node].parent];

			next = tree->nodes[node].next_sibling;
			tree->nodes[node].next_sibling = parent->first_child;
			parent->first_child = node;
		}
	}
	free(ranked);
	free(first_of_frame);
}

/* A node borrows the total of its first child, until more is added to it. */
static void total_add(struct call_tree *tree, size_t node, bool *has_own, struct side_weights more)
{
	uint32_t *total = &tree->nodes[node].total;

	if (!has_own[node]) {
		struct side_weights borrowed = tree->totals.v[*total];

		*total = (uint32_t)tree->totals.n;
		*VEC_PUSH(tree->totals) = borrowed;
		has_own[node] = true;
	}
	for (int side = 0; side < SIDE_COUNT; side++)
		weight_add(&tree->totals.v[*total].of[side], more.of[side]);
}

void call_tree_build(struct call_tree *tree, const struct profile *profile)
{
	bool *has_own = mem_alloc(profile->nodes.n, sizeof *has_own);

	*tree = (struct call_tree){ profile,
				    .nodes = mem_alloc(profile->nodes.n, sizeof *tree->nodes) };
	(void)VEC_PUSH(tree->totals);
	for (size_t i = profile->nodes.n; i-- > 1;) {
		const struct profile_node *node = &profile->nodes.v[i];

		if (node->self || !tree->nodes[i].total)
			total_add(tree, i, has_own, profile->weights.v[node->self]);
		if (tree->nodes[node->parent].total)
			total_add(tree, node->parent, has_own,
				  tree->totals.v[tree->nodes[i].total]);
		else
			tree->nodes[node->parent].total = tree->nodes[i].total;
	}
	free(has_own);
	children_link(tree);
}

void call_tree_release(struct call_tree *tree)
{
	free(tree->nodes);
	free(tree->totals.v);
}

#define NO_GROUP UINT32_MAX

/* Costs are charged by group, which a node's frame and its caller's decide. */
struct cost_walk {
	const struct call_tree *tree;
	enum cost_group by;
	const bool *focus; /* with it, the relation decides in place of by */
	enum frame_relation relation;
	struct frame_cost *costs;
	uint32_t *on_stack; /* by group */
};

static uint32_t group_of(const struct cost_walk *t, uint32_t number)
{
	const struct profile_node *nodes = t->tree->profile->nodes.v;
	const struct profile_frame *frame = call_tree_frame(t->tree, number);
	uint32_t callee = nodes[number].frame;

	if (!t->focus && t->by == COST_OF_MODULES)
		return frame_is_code(frame) ? frame->module : NO_GROUP;
	if (!t->focus)
		return frame_is_code(frame) || frame->kind == FRAME_TYPE ? callee : NO_GROUP;

	uint32_t caller = nodes[nodes[number].parent].frame;

	if (t->relation == RELATION_CALLER)
		return t->focus[callee] && !t->focus[caller] ? caller : NO_GROUP;
	return t->focus[caller] && !t->focus[callee] ? callee : NO_GROUP;
}

static void totals_charge(struct cost_walk *t, uint32_t number)
{
	const struct call_tree_node *nodes = t->tree->nodes;
	uint32_t group = group_of(t, number);

	if (group != NO_GROUP && !t->on_stack[group]++)
		for (int side = 0; side < SIDE_COUNT; side++)
			weight_add(&t->costs[group].total[side],
				   call_tree_total(t->tree, number)[side]);
	for (uint32_t child = nodes[number].first_child; child; child = nodes[child].next_sibling)
		totals_charge(t, child);
	if (group != NO_GROUP)
		t->on_stack[group]--;
}

static struct frame_cost *totals_make(struct cost_walk *t, size_t groups)
{
	t->costs = mem_alloc(groups, sizeof *t->costs);
	t->on_stack = mem_alloc(groups, sizeof *t->on_stack);
	totals_charge(t, PROFILE_ROOT);
	free(t->on_stack);
	return t->costs;
}

static void self_charge(struct frame_cost *costs, uint32_t group, const struct weight *self)
{
	for (int side = 0; group != NO_GROUP && side < SIDE_COUNT; side++)
		weight_add(&costs[group].self[side], self[side]);
}

struct frame_cost *call_tree_costs(const struct call_tree *tree, enum cost_group by)
{
	const struct profile *profile = tree->profile;
	struct cost_walk t = { tree, .by = by };
	struct frame_cost *costs =
		totals_make(&t, by == COST_OF_FRAMES ? profile->frames.n : profile->modules.n);

	for (uint32_t i = 0; i < profile->nodes.n; i++) {
		if (!profile->nodes.v[i].self)
			continue;
		self_charge(costs, group_of(&t, i), profile_self(profile, i));
		if (call_tree_frame(tree, i)->kind == FRAME_TYPE)
			self_charge(costs, group_of(&t, profile->nodes.v[i].parent),
				    profile_self(profile, i));
	}
	return costs;
}

struct frame_cost *call_tree_neighbours(const struct call_tree *tree, const bool *focus,
					enum frame_relation relation)
{
	struct cost_walk t = { tree, .focus = focus, .relation = relation };

	return totals_make(&t, tree->profile->frames.n);
}
