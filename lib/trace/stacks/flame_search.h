/* What a flame graph's search reads, so that it also counts the frames that are not drawn. */
#ifndef TRACE_STACKS_FLAME_SEARCH_H
#define TRACE_STACKS_FLAME_SEARCH_H

#include "trace/stacks/call_tree.h"

/* In a comparison both sides count, so that code which is gone still shows. */
static inline double flame_width(const struct call_tree *tree, uint32_t node)
{
	return profile_amount(tree->profile, call_tree_total(tree, node), SIDE_MAIN) +
	       profile_amount(tree->profile, call_tree_total(tree, node), SIDE_BASE);
}

/* Adds <metadata> elements of lines, for the graph of root whose frames wider than cut are drawn:
 *	calls	DEPTH WIDTH for a drawn frame and DEPTH WIDTH NAME for another, in drawing order
 *	names	what NAME numbers, from 0
 *	totals	WIDTH TEXT: how much of the graph has that frame or module on its stack
 * The frames that are not drawn take about max_bytes at most. If they need more, the thinnest are
 * left out, and only then are there totals, which give the search a lower bound. */
void flame_search_add(struct strbuf *svg, const struct call_tree *tree, uint32_t root, double cut,
		      size_t max_bytes);

#endif
