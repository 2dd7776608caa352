/* Flame graphs, with the root at the top. Each frame is a nested <svg> placed in percent, which
 * clips its own label at any width. The picture is complete without its script. */
#include <math.h>
#include <stdlib.h>

#include "base/embed.h"
#include "base/escape.h"
#include "base/num.h"
#include "base/search.h"
#include "trace/stacks/flame_search.h"
#include "trace/stacks/formats.h"

EMBEDDED(flame_css);
EMBEDDED(flame_search_js);
EMBEDDED(flame_head_js);
EMBEDDED(flame_js);

enum { WIDTH = 1200, HEAD_HEIGHT = 92, ROW_HEIGHT = 17, FOOT_HEIGHT = 10, LEGEND_STEP = 104 };

#define SEARCH_BYTES_PER_BOX 200 /* about what a box takes, so the file doubles at most */
#define ALMOST_WHOLE 0.99999
#define MIN_LABELLED_SHARE 0.02 /* narrower frames get their label when zoomed into */

struct flame_color {
	double red, green, blue;
};

/* A frame's colour lies between the two of its kind, at a point that its module decides. */
struct flame_shade {
	const char *label;
	struct flame_color from, to;
};

static const struct flame_shade origin_shades[] = {
	[ORIGIN_USER] = { "user mode", { 253, 224, 130 }, { 247, 160, 104 } },
	[ORIGIN_KERNEL] = { "kernel", { 186, 219, 245 }, { 150, 170, 232 } },
	[ORIGIN_DOTNET] = { ".NET method", { 200, 234, 164 }, { 126, 204, 160 } },
	[ORIGIN_TYPE] = { "type", { 240, 212, 240 }, { 204, 176, 236 } },
};

static const struct flame_color process_color = { 213, 216, 221 };
static const struct flame_color same_color = { 232, 232, 232 };
static const struct flame_color more_color = { 244, 96, 78 };
static const struct flame_color less_color = { 84, 156, 230 };

struct flame_painter {
	const struct call_tree *tree;
	bool compares;
	double whole; /* the root's width */
	double cut;   /* only wider frames are drawn */
	bool has_omitted, has_origin[COUNT_OF(origin_shades)];
	unsigned depth; /* of the deepest box */
	struct strbuf boxes;
};

static double side_amount(const struct flame_painter *p, uint32_t node, enum profile_side side)
{
	return profile_amount(p->tree->profile, call_tree_total(p->tree, node), side);
}

static void color_add(struct strbuf *sb, struct flame_color from, struct flame_color to,
		      double part)
{
	strbuf_addf(sb, "#%02x%02x%02x", (unsigned)(from.red + (to.red - from.red) * part),
		    (unsigned)(from.green + (to.green - from.green) * part),
		    (unsigned)(from.blue + (to.blue - from.blue) * part));
}

/* From -1 for gone to 1 for new. The square root makes small changes easier to see. */
static void change_color_add(struct strbuf *sb, double change)
{
	color_add(sb, same_color, change > 0 ? more_color : less_color, sqrt(fabs(change)));
}

static void fill_add(struct flame_painter *p, uint32_t node)
{
	const struct profile_frame *frame = call_tree_frame(p->tree, node);

	if (p->compares) {
		double change = side_amount(p, node, SIDE_MAIN) - side_amount(p, node, SIDE_BASE);
		change_color_add(&p->boxes, change / flame_width(p->tree, node));
	} else if (!frame_is_code(frame) && frame->kind != FRAME_TYPE) {
		color_add(&p->boxes, process_color, process_color, 0);
	} else {
		const char *module = frame_is_code(frame)
					     ? p->tree->profile->modules.v[frame->module].name
					     : frame->name;
		const struct flame_shade *shade = &origin_shades[frame->origin];
		uint8_t point = (uint8_t)hash_bytes(module, strlen(module), 0);

		p->has_origin[frame->origin] = true;
		color_add(&p->boxes, shade->from, shade->to, point / (double)UINT8_MAX);
	}
}

static void amount_add(struct strbuf *sb, const struct flame_painter *p, const char *before,
		       double amount)
{
	strbuf_adds(sb, before);
	num_add_readable(sb, amount);
	strbuf_addc(sb, ' ');
	strbuf_adds(sb, p->tree->profile->source->unit);
}

static void change_add(struct strbuf *sb, const struct flame_painter *p, uint32_t node)
{
	double base = side_amount(p, node, SIDE_BASE), now = side_amount(p, node, SIDE_MAIN);

	amount_add(sb, p, now > base ? "+" : "", now - base);
	amount_add(sb, p, ", from ", base);
	amount_add(sb, p, " to ", now);
}

static void figures_add(struct flame_painter *p, uint32_t node)
{
	if (p->compares) {
		change_add(&p->boxes, p, node);
		return;
	}
	amount_add(&p->boxes, p, "", flame_width(p->tree, node));
	strbuf_addf(&p->boxes, " (%.2f%%)", 100 * flame_width(p->tree, node) / p->whole);
	amount_add(&p->boxes, p, ", exclusive ",
		   profile_self(p->tree->profile, node)[SIDE_MAIN].amount);
}

static void box_add(struct flame_painter *p, uint32_t node, double left, unsigned depth)
{
	const char *name = call_tree_frame(p->tree, node)->name;
	double share = flame_width(p->tree, node) / p->whole;
	struct strbuf *sb = &p->boxes;

	strbuf_addf(sb, "<svg x=\"%.5f%%\" y=\"%u\" width=\"%.5f%%\" height=\"%d\"><title>",
		    100 * left / p->whole, depth * ROW_HEIGHT, 100 * share, ROW_HEIGHT - 1);
	escape_xml(sb, name);
	strbuf_addc(sb, '\n');
	figures_add(p, node);
	strbuf_adds(sb, "</title><rect width=\"100%\" height=\"100%\" fill=\"");
	fill_add(p, node);
	strbuf_adds(sb, "\"/><text x=\"4\" y=\"12\">");
	if (share >= MIN_LABELLED_SHARE)
		escape_xml(sb, name);
	strbuf_adds(sb, "</text></svg>\n");
}

static void boxes_add(struct flame_painter *p, uint32_t node, double left, unsigned depth)
{
	const struct call_tree_node *nodes = p->tree->nodes;

	box_add(p, node, left, depth);
	p->depth = depth > p->depth ? depth : p->depth;
	for (uint32_t child = nodes[node].first_child; child; child = nodes[child].next_sibling) {
		if (flame_width(p->tree, child) > p->cut)
			boxes_add(p, child, left, depth + 1);
		else
			p->has_omitted = true;
		left += flame_width(p->tree, child);
	}
}

typedef VEC(double) width_list;

static void widths_list(const struct flame_painter *p, uint32_t node, width_list *widths)
{
	const struct call_tree_node *nodes = p->tree->nodes;

	for (uint32_t child = nodes[node].first_child; child; child = nodes[child].next_sibling) {
		if (flame_width(p->tree, child) <= p->cut)
			continue;
		*VEC_PUSH(*widths) = flame_width(p->tree, child);
		widths_list(p, child, widths);
	}
}

static int wider_first(const void *a, const void *b)
{
	return ORDER_OF(*(const double *)b, *(const double *)a);
}

/* The frames of the whole width are always drawn: they are one stack. */
static void cut_choose(struct flame_painter *p, const struct flame_options *options)
{
	width_list widths = { 0 };

	p->cut = p->whole * options->min_share;
	widths_list(p, options->root, &widths);
	VEC_SORT(widths, wider_first);
	if (widths.n > options->max_boxes)
		p->cut = fmin(widths.v[options->max_boxes], p->whole * ALMOST_WHOLE);
	free(widths.v);
}

static void legend_begin(struct strbuf *svg, unsigned place)
{
	strbuf_addf(svg, "<rect class=\"key\" x=\"%u\" y=\"50\" width=\"12\" height=\"12\" fill=\"",
		    place * LEGEND_STEP);
}

static void legend_end(struct strbuf *svg, unsigned place, const char *label)
{
	strbuf_addf(svg, "\"/><text class=\"quiet\" x=\"%u\" dx=\"17\" y=\"60\">%s</text>\n",
		    place * LEGEND_STEP, label);
}

static void legend_add(struct strbuf *svg, const struct flame_painter *p)
{
	static const struct {
		const char *label;
		double change;
	} changes[] = {
		{ "gone", -1 },		{ "halved", -1 / 3.0 }, { "unchanged", 0 },
		{ "doubled", 1 / 3.0 }, { "new", 1 },
	};

	for (unsigned i = 0; p->compares && i < COUNT_OF(changes); i++) {
		legend_begin(svg, i);
		change_color_add(svg, changes[i].change);
		legend_end(svg, i, changes[i].label);
	}
	for (unsigned i = 0, place = 0; i < COUNT_OF(origin_shades); i++) {
		if (!p->has_origin[i])
			continue;
		legend_begin(svg, place);
		color_add(svg, origin_shades[i].from, origin_shades[i].to, 0.5);
		legend_end(svg, place++, origin_shades[i].label);
	}
}

static void subtitle_add(struct strbuf *svg, const struct flame_painter *p,
			 const struct flame_options *options)
{
	const struct stack_source *source = p->tree->profile->source;

	if (options->note) {
		escape_xml(svg, options->note);
		strbuf_adds(svg, " \xC2\xB7 ");
	}
	if (p->compares) {
		change_add(svg, p, options->root);
		strbuf_addf(svg, ". Widths add up the %s of both sides.", source->quantity);
	} else if (source->is_count) {
		num_add_readable(svg, p->whole);
		strbuf_addc(svg, ' ');
		escape_xml(svg, stack_source_title(source, p->whole));
		strbuf_addc(svg, '.');
	} else {
		amount_add(svg, p, "", p->whole);
		strbuf_addf(svg, " of %s in ", source->title);
		num_add_readable(svg,
				 (double)call_tree_total(p->tree, options->root)[SIDE_MAIN].count);
		strbuf_addf(svg, " %s.", source->counted);
	}
	if (p->has_omitted) {
		amount_add(svg, p, " Frames of up to ", p->cut);
		strbuf_adds(svg, " are not drawn.");
	}
}

static void extent_add(struct strbuf *svg, const struct profile_extent *side)
{
	if (side->traces > 1)
		strbuf_addf(svg, "%.3f s in %u traces", side->seconds, side->traces);
	else
		strbuf_addf(svg, "%.3f s to %.3f s", side->start_s, side->start_s + side->seconds);
}

/* A heap is of one moment, and so has no time range. */
static void heading_add(struct strbuf *svg, const struct flame_painter *p, const char *title)
{
	const struct profile_extent *sides = p->tree->profile->sides;

	escape_xml(svg, title);
	if (!(sides[SIDE_MAIN].seconds > 0))
		return;
	strbuf_adds(svg, " \xC2\xB7 ");
	extent_add(svg, &sides[SIDE_MAIN]);
	if (p->compares) {
		strbuf_adds(svg, " against ");
		extent_add(svg, &sides[SIDE_BASE]);
	}
}

static void page_add(struct strbuf *svg, const struct flame_painter *p,
		     const struct flame_options *options)
{
	strbuf_addf(
		svg,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\">\n"
		"<style>\n%s</style>\n<rect id=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		"<svg id=\"head\" x=\"1%%\" width=\"98%%\">\n<text class=\"heading\" y=\"22\">",
		WIDTH, HEAD_HEIGHT + (p->depth + 1) * ROW_HEIGHT + FOOT_HEIGHT,
		embedded_flame_css.p);
	heading_add(svg, p, options->title);
	strbuf_adds(svg, "</text>\n<text class=\"quiet\" y=\"40\">");
	subtitle_add(svg, p, options);
	strbuf_adds(svg, "</text>\n");
	legend_add(svg, p);
	strbuf_addf(svg, "</svg>\n<svg id=\"frames\" x=\"1%%\" y=\"%d\" width=\"98%%\">\n",
		    HEAD_HEIGHT);
	strbuf_add(svg, p->boxes.p, p->boxes.len);
	strbuf_adds(svg, "</svg>\n");
	if (p->whole > 0)
		flame_search_add(svg, p->tree, options->root, p->cut,
				 options->max_boxes * SEARCH_BYTES_PER_BOX);
	strbuf_addf(svg, "<script><![CDATA[\n%s%s%s]]></script>\n</svg>\n",
		    embedded_flame_search_js.p, embedded_flame_head_js.p, embedded_flame_js.p);
}

void flame_add(struct strbuf *svg, const struct call_tree *tree,
	       const struct flame_options *options)
{
	struct flame_painter p = { .tree = tree, .compares = profile_compares(tree->profile) };

	p.whole = flame_width(tree, options->root);
	if (p.whole > 0) {
		cut_choose(&p, options);
		boxes_add(&p, options->root, 0, 0);
	}
	page_add(svg, &p, options);
	strbuf_release(&p.boxes);
}
