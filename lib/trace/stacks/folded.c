#include <math.h>

#include "base/num.h"
#include "trace/stacks/formats.h"

struct folded_writer {
	const struct call_tree *tree;
	struct text_sink sink;
	struct strbuf line;
};

static void count_add(struct folded_writer *f, const struct weight *self, enum profile_side side)
{
	const struct profile *profile = f->tree->profile;
	double scale = profile_mixes_intervals(profile) ? 1 / profile->least_amount
							: profile->source->folded_scale;
	double count = scale > 0 ? round(self[side].amount * scale) : (double)self[side].count;

	strbuf_addc(&f->line, ' ');
	num_add(&f->line, profile_per_trace(profile, count, side));
}

static bool stack_write(struct folded_writer *f, const struct weight *self)
{
	size_t len = f->line.len;

	if (profile_compares(f->tree->profile))
		count_add(f, self, SIDE_BASE);
	count_add(f, self, SIDE_MAIN);
	strbuf_addc(&f->line, '\n');

	bool go_on = f->sink.write(f->sink.context, strbuf_span(&f->line));
	strbuf_truncate(&f->line, len);
	return go_on;
}

static bool children_write(struct folded_writer *f, uint32_t parent)
{
	const struct call_tree_node *nodes = f->tree->nodes;
	size_t len = f->line.len;

	for (uint32_t node = nodes[parent].first_child; node; node = nodes[node].next_sibling) {
		const struct weight *self = profile_self(f->tree->profile, node);

		strbuf_truncate(&f->line, len);
		if (parent != PROFILE_ROOT)
			strbuf_addc(&f->line, ';');
		strbuf_adds(&f->line, call_tree_frame(f->tree, node)->name);
		if ((self[SIDE_MAIN].count || self[SIDE_BASE].count) && !stack_write(f, self))
			return false;
		if (!children_write(f, node))
			return false;
	}
	return true;
}

void folded_write(const struct call_tree *tree, struct text_sink sink)
{
	struct folded_writer f = { .tree = tree, .sink = sink };

	(void)children_write(&f, PROFILE_ROOT);
	strbuf_release(&f.line);
}
