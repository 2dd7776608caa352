/* An interval tree in a sorted array, whose root is the middle of it. */
#include "trace/analysis/period_index.h"

#include "base/search.h"

#define MAX_PARTS 16 /* each begins by reading a buffer of every processor */

static int order_of(uint64_t group, int64_t time, uint64_t other_group, int64_t other_time)
{
	return group != other_group ? ORDER_OF(group, other_group) : ORDER_OF(time, other_time);
}

static int compare_starts(const void *a, const void *b)
{
	return ORDER_OF(((const struct period *)a)->start, ((const struct period *)b)->start);
}

static int compare_groups(const void *a, const void *b)
{
	const struct period *x = a, *y = b;

	return order_of(x->group, x->start, y->group, y->start);
}

static const struct period *further(const struct period *a, const struct period *b)
{
	return b && order_of(b->group, b->end, a->group, a->end) > 0 ? b : a;
}

static const struct period *tree_build(struct period *all, size_t count)
{
	if (!count)
		return NULL;

	struct period *root = all + count / 2;

	root->furthest = further(further(root, tree_build(all, count / 2)),
				 tree_build(root + 1, (count - 1) / 2));
	return root->furthest;
}

void period_index_build(struct period_index *index, const struct etl_info *info, int64_t margin)
{
	int64_t least_gap = (info->end - info->start) / MAX_PARTS;
	struct etl_window *part = NULL;

	VEC_SORT(index->all, compare_starts);
	for (size_t i = 0; i < index->all.n; i++) {
		struct etl_window wider = { index->all.v[i].start - margin,
					    .end = index->all.v[i].end + margin };

		if (!part || wider.start - least_gap > part->end)
			*(part = VEC_PUSH(index->parts)) = wider;
		else if (wider.end > part->end)
			part->end = wider.end;
	}
	VEC_SORT(index->all, compare_groups);
	tree_build(index->all.v, index->all.n);
}

static void tree_visit(const struct period *all, size_t count, const struct period *wanted,
		       void (*visit)(void *, void *))
{
	if (!count)
		return;

	const struct period *root = all + count / 2;

	if (order_of(root->furthest->group, root->furthest->end, wanted->group, wanted->start) <= 0)
		return;
	tree_visit(all, count / 2, wanted, visit);
	if (order_of(root->group, root->start, wanted->group, wanted->end) >= 0)
		return;
	if (root->group == wanted->group && root->end > wanted->start)
		visit(root->item, wanted->item);
	tree_visit(root + 1, (count - 1) / 2, wanted, visit);
}

void period_index_visit(const struct period_index *index, uint64_t group, int64_t start,
			int64_t end, void (*visit)(void *item, void *context), void *context)
{
	tree_visit(index->all.v, index->all.n,
		   &(struct period){ group, start, end, .item = context }, visit);
}
