#include "trace/stacks/flame_search.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/search.h"

enum {
	LINE_BYTES = 14, /* of a usual line, without a name */
	FINEST_CUT_DIVISOR = 256,
	TOTALS_DIVISOR = 4, /* of the bytes */
};

struct search_lister {
	const struct call_tree *tree;
	double drawn_cut, listed_cut;
	size_t bytes, max_bytes;
	bool *is_on_stack;     /* by frame */
	uint32_t *name_number; /* by frame, from 1 */
	uint32_t name_count;
	struct strbuf *calls, *names; /* NULL while only the bytes are counted */
};

static void thin_name_list(struct search_lister *l, uint32_t frame)
{
	const char *name = l->tree->profile->frames.v[frame].name;

	l->bytes += LINE_BYTES;
	if (l->name_number[frame])
		return;
	l->name_number[frame] = ++l->name_count;
	l->bytes += strlen(name);
	if (l->names) {
		escape_xml(l->names, name);
		strbuf_addc(l->names, '\n');
	}
}

static void call_add(struct search_lister *l, unsigned depth, double width, uint32_t name_number)
{
	num_add_int(l->calls, depth);
	strbuf_addf(l->calls, " %.6g", width);
	if (name_number) {
		strbuf_addc(l->calls, ' ');
		num_add_int(l->calls, name_number - 1);
	}
	strbuf_addc(l->calls, '\n');
}

/* A thin frame that is on the stack already needs no line: its stacks are found further up. */
static void calls_list(struct search_lister *l, uint32_t node, unsigned depth)
{
	const struct call_tree_node *nodes = l->tree->nodes;
	uint32_t frame = l->tree->profile->nodes.v[node].frame;
	double width = flame_width(l->tree, node);
	bool is_drawn = !depth || width > l->drawn_cut, was_on_stack = l->is_on_stack[frame];
	bool has_line = is_drawn || !was_on_stack;

	if (has_line && !is_drawn)
		thin_name_list(l, frame);
	if (has_line && l->calls)
		call_add(l, depth, width, is_drawn ? 0 : l->name_number[frame]);
	l->is_on_stack[frame] = true;
	for (uint32_t child = nodes[node].first_child; child && l->bytes <= l->max_bytes;
	     child = nodes[child].next_sibling)
		if (flame_width(l->tree, child) > l->listed_cut)
			calls_list(l, child, depth + has_line);
	l->is_on_stack[frame] = was_on_stack;
}

static bool calls_fit(struct search_lister *l, uint32_t root)
{
	memset(l->name_number, 0, l->tree->profile->frames.n * sizeof *l->name_number);
	l->bytes = l->name_count = 0;
	calls_list(l, root, 0);
	return l->bytes <= l->max_bytes;
}

struct search_total {
	const char *text;
	double width;
	unsigned on_stack;
};

/* The totals are those of the frames, followed by those of the modules. */
static void totals_charge(struct search_total *totals, const struct call_tree *tree, uint32_t node)
{
	const struct profile *profile = tree->profile;
	const struct profile_frame *frame = call_tree_frame(tree, node);
	struct search_total *own[2] = { &totals[profile->nodes.v[node].frame] };
	size_t count = 1;

	/* A bare address has a module, which its name does not show. */
	if (frame_is_code(frame) && str_starts(frame->name, profile->modules.v[frame->module].name))
		own[count++] = &totals[profile->frames.n + frame->module];
	for (size_t i = 0; i < count; i++)
		if (!own[i]->on_stack++)
			own[i]->width += flame_width(tree, node);
	for (uint32_t child = tree->nodes[node].first_child; child;
	     child = tree->nodes[child].next_sibling)
		totals_charge(totals, tree, child);
	for (size_t i = 0; i < count; i++)
		own[i]->on_stack--;
}

static int total_compare(const void *left, const void *right)
{
	const struct search_total *a = left, *b = right;

	return a->width != b->width ? ORDER_OF(b->width, a->width) : strcmp(a->text, b->text);
}

static void totals_add(struct strbuf *svg, const struct call_tree *tree, uint32_t root,
		       size_t max_bytes)
{
	const struct profile *profile = tree->profile;
	size_t count = profile->frames.n + profile->modules.n, end = svg->len + max_bytes;
	struct search_total *totals = mem_alloc(count, sizeof *totals);

	for (size_t i = 0; i < count; i++)
		totals[i].text = i < profile->frames.n
					 ? profile->frames.v[i].name
					 : profile->modules.v[i - profile->frames.n].name;
	totals_charge(totals, tree, root);
	mem_sort(totals, count, sizeof *totals, total_compare);
	strbuf_adds(svg, "<metadata id=\"totals\">");
	for (size_t i = 0; i < count && totals[i].width > 0 && svg->len < end; i++) {
		strbuf_addf(svg, "%.6g ", totals[i].width);
		escape_xml(svg, totals[i].text);
		strbuf_addc(svg, '\n');
	}
	strbuf_adds(svg, "</metadata>\n");
	free(totals);
}

void flame_search_add(struct strbuf *svg, const struct call_tree *tree, uint32_t root, double cut,
		      size_t max_bytes)
{
	struct strbuf names = { 0 };
	struct search_lister l = {
		.tree = tree,
		.drawn_cut = cut,
		.max_bytes = max_bytes,
		.is_on_stack = mem_alloc(tree->profile->frames.n, sizeof *l.is_on_stack),
		.name_number = mem_alloc(tree->profile->frames.n, sizeof *l.name_number),
	};

	/* At the cut itself nothing is listed but what is drawn, which always fits. */
	if (!calls_fit(&l, root)) {
		totals_add(svg, tree, root, max_bytes / TOTALS_DIVISOR);
		l.max_bytes -= max_bytes / TOTALS_DIVISOR;
		l.listed_cut = cut / FINEST_CUT_DIVISOR;
		while (!calls_fit(&l, root))
			l.listed_cut *= 2;
	}
	l.calls = svg;
	l.names = &names;
	strbuf_adds(svg, "<metadata id=\"calls\">");
	calls_fit(&l, root);
	strbuf_addf(svg, "</metadata>\n<metadata id=\"names\">%s</metadata>\n", strbuf_str(&names));
	strbuf_release(&names);
	free(l.is_on_stack);
	free(l.name_number);
}
