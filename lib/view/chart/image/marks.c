/* What stands for the values: markers, lines, bars, whiskers and figures. */
#include "view/chart/image/layout.h"

#define LARGE_MARKER 1.75 /* times marker_size */
#define OPEN_MARKER_HOLE 0.55
#define WHISKER_WIDTH 1.2
#define WHISKER_STRENGTH 0.6
#define WHISKER_CAP 3.0	 /* to each side */
#define GROUP_SHARE 0.76 /* of a slot, for the marks of all scenarios */
#define SINGLE_BAR_SHARE 0.62
#define WIDEST_BAR 140.0
#define LEAST_BAR 1.5
#define LEAST_PITCH 4.0
#define CROWDED_MARKER 0.7 /* the least share of its size that a marker keeps */
#define MOST_PITCHES 1.5   /* a wider marker would hide its neighbours */
#define FEW_SCENARIOS 4
#define DARK_FILL 0.3 /* the luminance below which a figure on a bar is white */

static double marker_size(const struct layout *lay)
{
	return layout_number(lay, "marker_size") *
	       (lay->fig.kind == KIND_RANKED ? 1 : LARGE_MARKER);
}

/* From the middle of a marker to its furthest corner, rim included. */
static double marker_reach(const struct layout *lay)
{
	return (marker_size(lay) + 2 * layout_number(lay, "marker_border_width")) * 0.75;
}

static bool has_markers(const struct layout *lay)
{
	return lay->fig.kind == KIND_RANKED || lay->fig.kind == KIND_BALLS_ONLY ||
	       lay->fig.kind == KIND_AGGREGATE;
}

static struct pen figure_pen(const struct layout *lay)
{
	struct pen pen =
		layout_pen(lay, "value", "body_font_family", "body_font_size", "ui_text_color");

	pen.align = ALIGN_CENTER;
	pen.font.bold = figure_is_by_scenario(&lay->fig);
	return pen;
}

double marks_least_slot(const struct layout *lay)
{
	double group = LEAST_PITCH * (double)lay->fig.scenarios.n / GROUP_SHARE;

	if (figure_is_by_scenario(&lay->fig))
		group = 2 * LAYOUT_GAP;
	return has_markers(lay) ? fmax(group, 2 * marker_reach(lay)) : group;
}

double marks_headroom(const struct layout *lay)
{
	struct pen pen = figure_pen(lay);
	double room = has_markers(lay) ? marker_reach(lay) : 0;

	if (lay->fig.kind != KIND_RANKED && lay->fig.kind != KIND_BALLS_ONLY)
		room += label_line_height(&pen.font) + LAYOUT_GAP / 2;
	return fmax(room, layout_number(lay, "tick_label_size") * 0.7) + LAYOUT_GAP / 2;
}

/* The layers of a marker, from the back. All the markers of a scenario get one before the next. */
enum layer { LAYER_RIM, LAYER_FILL, LAYER_HOLE, LAYER_COUNT };

static void marker_layer_draw(struct layout *lay, struct point at,
			      const struct figure_item *scenario, double size, enum layer layer)
{
	enum marker_shape shape = scenario->marker.shape;
	double rim = layout_number(lay, "marker_border_width");

	if (layer == LAYER_RIM && rim > 0)
		scene_marker(lay->scene, at, shape, size + 2 * rim,
			     layout_paint(lay, "marker_border_color"));
	else if (layer == LAYER_FILL)
		scene_marker(lay->scene, at, shape, size, scenario->rgb);
	else if (layer == LAYER_HOLE && scenario->marker.open)
		scene_marker(lay->scene, at, shape, size * OPEN_MARKER_HOLE, lay->fig.background);
}

void marks_draw_marker(struct layout *lay, struct point at, const struct figure_item *scenario,
		       double size)
{
	for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
		marker_layer_draw(lay, at, scenario, size, layer);
}

static void whisker_draw(struct layout *lay, double x, const struct figure_cell *cell, double cap,
			 uint32_t rgb)
{
	if (!(cell->high > cell->low))
		return;

	double top = axes_y(lay, cell->high), bottom = axes_y(lay, cell->low);

	scene_line(lay->scene, (struct point){ x, top }, (struct point){ x, bottom }, WHISKER_WIDTH,
		   rgb);
	scene_line(lay->scene, (struct point){ x - cap, top }, (struct point){ x + cap, top },
		   WHISKER_WIDTH, rgb);
	scene_line(lay->scene, (struct point){ x - cap, bottom }, (struct point){ x + cap, bottom },
		   WHISKER_WIDTH, rgb);
}

static uint32_t whisker_rgb(const struct layout *lay, const struct figure_item *scenario)
{
	if (has_markers(lay))
		return rgb_mix(scenario->rgb, lay->fig.background, WHISKER_STRENGTH);
	return layout_paint(lay, "title_color");
}

/* The distance between the marks of neighbouring scenarios. */
static double pitch(const struct layout *lay)
{
	double count = (double)lay->fig.scenarios.n;
	double share = axes_slot(lay) * GROUP_SHARE / count;

	if (!has_markers(lay))
		return fmin(share, WIDEST_BAR);
	return fmin(fmin(share, marker_size(lay)),
		    (axes_slot(lay) - 2 * marker_reach(lay)) / fmax(1, count - 1));
}

/* y is NaN at a gap. */
static struct point cell_point(const struct layout *lay, size_t entity, size_t scenario)
{
	double shift = (double)scenario - (double)(lay->fig.scenarios.n - 1) / 2;

	return (struct point){ axes_x(lay, entity) + shift * pitch(lay),
			       axes_y(lay, lay->fig.entities.v[entity].cells[scenario].value) };
}

static void whiskers_draw(struct layout *lay)
{
	for (size_t s = 0; s < lay->fig.scenarios.n; s++)
		for (size_t e = 0; e < lay->fig.entities.n; e++)
			whisker_draw(lay, cell_point(lay, e, s).x, &lay->fig.entities.v[e].cells[s],
				     fmin(WHISKER_CAP, pitch(lay) * 0.35),
				     whisker_rgb(lay, &lay->fig.scenarios.v[s]));
}

/* Markers and lines get finer where many scenarios share a slot. */
static double crowding(const struct layout *lay)
{
	if (lay->fig.scenarios.n <= FEW_SCENARIOS)
		return 1;
	return fmax(CROWDED_MARKER, fmin(1, MOST_PITCHES * pitch(lay) / marker_size(lay)));
}

/* Tinted bands tie the markers to their name, where they are many or no line guides the eye. */
void marks_draw_bands(struct layout *lay)
{
	uint32_t rgb = rgb_mix(layout_paint(lay, "grid_color"), lay->fig.background, LAYOUT_STRIPE);
	bool crowded = has_markers(lay) && lay->fig.scenarios.n > FEW_SCENARIOS;
	double half = axes_slot(lay) / 2;

	for (size_t e = 1; (crowded || lay->fig.kind == KIND_BALLS_ONLY) && e < lay->name_count;
	     e += 2)
		scene_rect(lay->scene, (struct point){ axes_x(lay, e) - half, lay->plot.top },
			   (struct point){ axes_x(lay, e) + half, lay->plot.bottom }, rgb);
}

static void lines_draw(struct layout *lay, size_t scenario)
{
	for (size_t e = 1; e < lay->fig.entities.n; e++) {
		struct point from = cell_point(lay, e - 1, scenario),
			     to = cell_point(lay, e, scenario);

		if (!isnan(from.y) && !isnan(to.y))
			scene_line(lay->scene, from, to,
				   layout_number(lay, "line_width") * crowding(lay),
				   lay->fig.scenarios.v[scenario].rgb);
	}
}

static void markers_draw(struct layout *lay, size_t scenario)
{
	for (enum layer layer = 0; layer < LAYER_COUNT; layer++) {
		for (size_t e = 0; e < lay->fig.entities.n; e++) {
			struct point at = cell_point(lay, e, scenario);

			if (!isnan(at.y))
				marker_layer_draw(lay, at, &lay->fig.scenarios.v[scenario],
						  marker_size(lay) * crowding(lay), layer);
		}
	}
}

static void scatter_draw(struct layout *lay)
{
	whiskers_draw(lay);
	for (size_t s = 0; lay->fig.kind == KIND_RANKED && s < lay->fig.scenarios.n; s++)
		lines_draw(lay, s);
	for (size_t s = 0; s < lay->fig.scenarios.n; s++)
		markers_draw(lay, s);
}

static void bar_draw(struct layout *lay, double x, double width, double from, double to,
		     uint32_t rgb)
{
	scene_rect(lay->scene, (struct point){ x - width / 2, axes_y(lay, from) },
		   (struct point){ x + width / 2, axes_y(lay, to) }, rgb);
}

/* Even a zero gets a sliver, so that it differs from a gap. */
static void value_bar_draw(struct layout *lay, double x, double width, double value, uint32_t rgb)
{
	double least = LEAST_BAR * (lay->high - lay->low) / (lay->plot.bottom - lay->plot.top);

	bar_draw(lay, x, width, 0, copysign(fmax(fabs(value), least), value), rgb);
}

static bool figure_fits(struct layout *lay, double value, double width)
{
	struct pen pen = figure_pen(lay);

	return isnan(value) || label_width(layout_figure(lay, value), &pen.font) <= width;
}

/* The middle of the figure that stands above a mark and its whisker. */
static double figure_y(const struct layout *lay, const struct figure_cell *cell)
{
	struct pen pen = figure_pen(lay);
	double top = axes_y(lay, has_markers(lay) ? cell->high : fmax(cell->high, 0));

	if (has_markers(lay))
		top = fmin(top, axes_y(lay, cell->value) - marker_reach(lay));
	return top - LAYOUT_GAP / 4 - label_line_height(&pen.font) / 2;
}

static void figure_draw(struct layout *lay, double x, const struct figure_cell *cell)
{
	struct pen pen = figure_pen(lay);

	if (!isnan(cell->value))
		scene_text(lay->scene, &pen, x, figure_y(lay, cell),
			   layout_figure(lay, cell->value), NULL);
}

static void grouped_draw(struct layout *lay)
{
	const struct figure *fig = &lay->fig;
	double width = pitch(lay) - fmin(2, pitch(lay) / 6);
	bool figures_fit = true;

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		for (size_t e = 0; e < fig->entities.n; e++) {
			double value = fig->entities.v[e].cells[s].value;

			if (!isnan(value))
				value_bar_draw(lay, cell_point(lay, e, s).x, width, value,
					       fig->scenarios.v[s].rgb);
			figures_fit = figures_fit && figure_fits(lay, value, pitch(lay));
		}
	}
	whiskers_draw(lay);
	for (size_t s = 0; figures_fit && s < fig->scenarios.n; s++)
		for (size_t e = 0; e < fig->entities.n; e++)
			figure_draw(lay, cell_point(lay, e, s).x, &fig->entities.v[e].cells[s]);
}

static double single_bar_width(const struct layout *lay)
{
	return fmin(WIDEST_BAR, axes_slot(lay) * SINGLE_BAR_SHARE);
}

/* From the middle of a stack to the end of the line that marks its total. */
static double total_line_reach(const struct layout *lay)
{
	return single_bar_width(lay) / 2 + fmin(LAYOUT_GAP, single_bar_width(lay) / 8);
}

static bool totals_fit(struct layout *lay, double width)
{
	for (size_t s = 0; s < lay->fig.scenarios.n; s++)
		if (!figure_fits(lay, lay->fig.scenarios.v[s].total.value, width))
			return false;
	return true;
}

/* Beside its line, a stack's total cannot be taken for the figure of a layer. */
static void total_figures_draw(struct layout *lay)
{
	double offset = total_line_reach(lay) + LAYOUT_GAP / 2;
	bool beside = lay->fig.kind == KIND_STACKED && totals_fit(lay, axes_slot(lay) / 2 - offset);
	struct pen pen = figure_pen(lay);

	if (!totals_fit(lay, axes_slot(lay)))
		return;
	pen.align = ALIGN_LEFT;
	for (size_t s = 0; s < lay->fig.scenarios.n; s++) {
		const struct figure_cell *total = &lay->fig.scenarios.v[s].total;
		double y = fmin(axes_y(lay, total->value), lay->plot.bottom - pen.font.size / 2);

		if (beside && !isnan(total->value))
			scene_text(lay->scene, &pen, axes_x(lay, s) + offset, y,
				   layout_figure(lay, total->value), NULL);
		else
			figure_draw(lay, axes_x(lay, s), total);
	}
}

/* In the middle of a segment, unless that is too small or the total is near. */
static void segment_figure_draw(struct layout *lay, size_t scenario, double width, double from,
				const struct figure_item *entity)
{
	double value = entity->cells[scenario].value;
	const struct figure_cell *total = &lay->fig.scenarios.v[scenario].total;
	struct pen pen = figure_pen(lay);
	double line = label_line_height(&pen.font);
	double y = axes_y(lay, from + value / 2);
	bool at_total = y > figure_y(lay, total) - line && y < axes_y(lay, total->low) + line / 2;

	if (at_total || fabs(axes_y(lay, from) - axes_y(lay, from + value)) < line ||
	    !figure_fits(lay, value, width))
		return;
	pen.role = "part";
	pen.font.bold = false;
	pen.rgb = rgb_luminance(entity->rgb) < DARK_FILL ? RGB_WHITE
							 : rgb_mix(RGB_BLACK, entity->rgb, 0.7);
	scene_text(lay->scene, &pen, axes_x(lay, scenario), y, layout_figure(lay, value), NULL);
}

static void stack_draw(struct layout *lay, size_t scenario, double width)
{
	double total_y = axes_y(lay, lay->fig.scenarios.v[scenario].total.value);
	double x = axes_x(lay, scenario);
	double reach = total_line_reach(lay);
	double above = 0, below = 0;

	for (size_t e = 0; e < lay->fig.entities.n; e++) {
		const struct figure_item *entity = &lay->fig.entities.v[e];
		double value = entity->cells[scenario].value;
		double *end = value < 0 ? &below : &above;

		if (isnan(value))
			continue;
		bar_draw(lay, x, width, *end, *end + value, entity->rgb);
		segment_figure_draw(lay, scenario, width, *end, entity);
		*end += value;
	}
	if (!isnan(total_y))
		scene_line(lay->scene, (struct point){ x - reach, total_y },
			   (struct point){ x + reach, total_y }, WHISKER_WIDTH,
			   layout_paint(lay, "title_color"));
}

/* One mark for each scenario. */
static void totals_draw(struct layout *lay)
{
	const struct figure *fig = &lay->fig;
	double width = single_bar_width(lay);

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		const struct figure_item *scenario = &fig->scenarios.v[s];
		struct point at = { axes_x(lay, s), axes_y(lay, scenario->total.value) };

		if (fig->kind == KIND_STACKED)
			stack_draw(lay, s, width);
		if (isnan(at.y))
			continue;
		if (fig->kind == KIND_MERGED)
			value_bar_draw(lay, at.x, width, scenario->total.value, scenario->rgb);
		whisker_draw(lay, at.x, &scenario->total, fmin(2 * WHISKER_CAP, width / 2),
			     whisker_rgb(lay, scenario));
		if (fig->kind == KIND_AGGREGATE)
			marks_draw_marker(lay, at, scenario, marker_size(lay));
	}
	total_figures_draw(lay);
}

void marks_draw(struct layout *lay)
{
	if (figure_is_by_scenario(&lay->fig))
		totals_draw(lay);
	else if (lay->fig.kind == KIND_GROUPED)
		grouped_draw(lay);
	else
		scatter_draw(lay);
}
