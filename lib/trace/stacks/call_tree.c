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

/* Each node goes to the front of its parent's children, so the last name goes first. */
static void children_link(struct call_tree *tree)
{
	const struct profile *profile = tree->profile;
	struct ranked_frame *ranked = mem_alloc(profile->frames.n, sizeof *ranked);
	uint32_t *first_of_frame = mem_alloc(profile->frames.n, sizeof *first_of_frame);
	uint32_t *next_of_frame = mem_alloc(profile->nodes.n, sizeof *next_of_frame);

	for (uint32_t node = 1; node < profile->nodes.n; node++) {
		next_of_frame[node] = first_of_frame[profile->nodes.v[node].frame];
		first_of_frame[profile->nodes.v[node].frame] = node;
	}
	for (uint32_t i = 0; i < profile->frames.n; i++)
		ranked[i] = (struct ranked_frame){ profile->frames.v[i].name, i };
	mem_sort(ranked, profile->frames.n, sizeof *ranked, frame_compare);
	for (size_t i = profile->frames.n; i-- > 0;) {
		for (uint32_t node = first_of_frame[ranked[i].frame]; node;
		     node = next_of_frame[node]) {
			struct call_tree_node *parent = &tree->nodes[profile->nodes.v[node].parent];
			tree->nodes[node].next_sibling = parent->first_child;
			parent->first_child = node;
		}
	}
	free(ranked);
	free(first_of_frame);
	free(next_of_frame);
}

void call_tree_build(struct call_tree *tree, const struct profile *profile)
{
	tree->profile = profile;
	tree->nodes = mem_alloc(profile->nodes.n, sizeof *tree->nodes);
	for (size_t i = profile->nodes.n; i-- > 1;) {
		const struct profile_node *node = &profile->nodes.v[i];

		for (int side = 0; side < SIDE_COUNT; side++) {
			struct weight *total = &tree->nodes[i].total[side];
			weight_add(total, node->self[side]);
			weight_add(&tree->nodes[node->parent].total[side], *total);
		}
	}
	children_link(tree);
}

void call_tree_release(struct call_tree *tree)
{
	free(tree->nodes);
}

struct cost_walk {
	const struct call_tree *tree;
	enum cost_group by;
	struct frame_cost *costs;
	uint32_t *on_stack; /* by group */
};

static void node_charge(struct cost_walk *t, uint32_t number)
{
	const struct call_tree_node *nodes = t->tree->nodes;
	const struct profile_node *node = &t->tree->profile->nodes.v[number];
	const struct profile_frame *frame = call_tree_frame(t->tree, number);
	uint32_t group = t->by == COST_OF_FRAMES ? node->frame : frame->module;
	bool is_code = frame_is_code(frame);

	for (int side = 0; is_code && side < SIDE_COUNT; side++) {
		weight_add(&t->costs[group].self[side], node->self[side]);
		if (!t->on_stack[group])
			weight_add(&t->costs[group].total[side], nodes[number].total[side]);
	}
	if (is_code)
		t->on_stack[group]++;
	for (uint32_t child = nodes[number].first_child; child; child = nodes[child].next_sibling)
		node_charge(t, child);
	if (is_code)
		t->on_stack[group]--;
}

struct frame_cost *call_tree_costs(const struct call_tree *tree, enum cost_group by)
{
	size_t count = by == COST_OF_FRAMES ? tree->profile->frames.n : tree->profile->modules.n;
	struct cost_walk t = { tree, by, mem_alloc(count, sizeof *t.costs),
			       mem_alloc(count, sizeof *t.on_stack) };

	node_charge(&t, PROFILE_ROOT);
	free(t.on_stack);
	return t.costs;
}
