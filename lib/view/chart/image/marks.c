#include "view/chart/image/marks.h"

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

static double marker_size(const struct figure *fig)
{
	return figure_style(fig, "marker_size") * (fig->kind == KIND_RANKED ? 1 : LARGE_MARKER);
}

/* From the middle of a marker to its furthest corner, rim included. */
static double marker_reach(const struct figure *fig)
{
	return (marker_size(fig) + 2 * figure_style(fig, "marker_border_width")) * 0.75;
}

double marks_least_slot(const struct figure *fig)
{
	double group = LEAST_PITCH * (double)fig->scenarios.n / GROUP_SHARE;

	if (fig->by_scenario)
		group = 2 * FIGURE_GAP;
	return fig->has_markers ? fmax(group, 2 * marker_reach(fig)) : group;
}

double marks_headroom(const struct figure *fig)
{
	double room = fig->has_markers ? marker_reach(fig) : 0;

	if (fig->kind != KIND_RANKED && fig->kind != KIND_BALLS_ONLY)
		room += label_line_height(&fig->pens.value.font) + FIGURE_GAP / 2;
	return fmax(room, figure_style(fig, "tick_label_size") * 0.7) + FIGURE_GAP / 2;
}

/* All the rims come first, then the fills and then the holes. */
void marks_draw_markers(struct scene *scene, const struct figure *fig, const struct point *at,
			size_t count, const struct figure_item *scenario, double size)
{
	enum marker_shape shape = scenario->marker.shape;
	double rim = figure_style(fig, "marker_border_width");

	for (size_t i = 0; rim > 0 && i < count; i++)
		scene_marker(scene, at[i], shape, size + 2 * rim,
			     figure_color(fig, "marker_border_color"));
	for (size_t i = 0; i < count; i++)
		scene_marker(scene, at[i], shape, size, scenario->rgb);
	for (size_t i = 0; scenario->marker.open && i < count; i++)
		scene_marker(scene, at[i], shape, size * OPEN_MARKER_HOLE, fig->background);
}

static void whisker_draw(const struct axes *axes, double x, const struct plotted_cell *cell,
			 double cap, uint32_t rgb)
{
	if (!(cell->high > cell->low))
		return;

	double top = axes_y(axes, cell->high), bottom = axes_y(axes, cell->low);

	scene_line(axes->scene, x, top, x, bottom, WHISKER_WIDTH, rgb);
	scene_line(axes->scene, x - cap, top, x + cap, top, WHISKER_WIDTH, rgb);
	scene_line(axes->scene, x - cap, bottom, x + cap, bottom, WHISKER_WIDTH, rgb);
}

static uint32_t whisker_rgb(const struct axes *axes, const struct figure_item *scenario)
{
	if (axes->fig->has_markers)
		return rgb_mix(scenario->rgb, axes->fig->background, WHISKER_STRENGTH);
	return figure_color(axes->fig, "title_color");
}

/* The distance between the marks of neighbouring scenarios. */
static double pitch(const struct axes *axes)
{
	double count = (double)axes->fig->scenarios.n;
	double share = axes_slot(axes) * GROUP_SHARE / count;

	if (!axes->fig->has_markers)
		return fmin(share, WIDEST_BAR);
	return fmin(fmin(share, marker_size(axes->fig)),
		    (axes_slot(axes) - 2 * marker_reach(axes->fig)) / fmax(1, count - 1));
}

/* y is NaN at a gap. */
static struct point cell_point(const struct axes *axes, size_t entity, size_t scenario)
{
	double shift = (double)scenario - (double)(axes->fig->scenarios.n - 1) / 2;

	return (struct point){ axes_x(axes, entity) + shift * pitch(axes),
			       axes_y(axes, axes->fig->entities.v[entity].cells[scenario].value) };
}

static void whiskers_draw(const struct axes *axes)
{
	for (size_t s = 0; s < axes->fig->scenarios.n; s++)
		for (size_t e = 0; e < axes->fig->entities.n; e++)
			whisker_draw(axes, cell_point(axes, e, s).x,
				     &axes->fig->entities.v[e].cells[s],
				     fmin(WHISKER_CAP, pitch(axes) * 0.35),
				     whisker_rgb(axes, &axes->fig->scenarios.v[s]));
}

/* Markers and lines get finer where many scenarios share a slot. */
static double crowding(const struct axes *axes)
{
	if (axes->fig->scenarios.n <= FEW_SCENARIOS)
		return 1;
	return fmax(CROWDED_MARKER, fmin(1, MOST_PITCHES * pitch(axes) / marker_size(axes->fig)));
}

/* Tinted bands tie the markers to their name, where they are many or no line guides the eye. */
void marks_draw_bands(const struct axes *axes)
{
	bool crowded = axes->fig->has_markers && axes->fig->scenarios.n > FEW_SCENARIOS;
	double half = axes_slot(axes) / 2;

	for (size_t e = 1; (crowded || axes->fig->kind == KIND_BALLS_ONLY) && e < axes->name_count;
	     e += 2)
		scene_rect(axes->scene, axes_x(axes, e) - half, axes->top, axes_x(axes, e) + half,
			   axes->bottom, axes->fig->stripe);
}

static void lines_draw(const struct axes *axes, size_t scenario)
{
	for (size_t e = 1; e < axes->fig->entities.n; e++) {
		struct point from = cell_point(axes, e - 1, scenario),
			     to = cell_point(axes, e, scenario);

		if (!isnan(from.y) && !isnan(to.y))
			scene_line(axes->scene, from.x, from.y, to.x, to.y,
				   figure_style(axes->fig, "line_width") * crowding(axes),
				   axes->fig->scenarios.v[scenario].rgb);
	}
}

static void markers_draw(const struct axes *axes, size_t scenario)
{
	const struct figure *fig = axes->fig;
	struct point points[FIGURE_MAX_ENTITIES];
	size_t count = 0;

	for (size_t e = 0; e < fig->entities.n; e++)
		if (!isnan(fig->entities.v[e].cells[scenario].value))
			points[count++] = cell_point(axes, e, scenario);
	marks_draw_markers(axes->scene, fig, points, count, &fig->scenarios.v[scenario],
			   marker_size(fig) * crowding(axes));
}

static void scatter_draw(const struct axes *axes)
{
	whiskers_draw(axes);
	for (size_t s = 0; axes->fig->kind == KIND_RANKED && s < axes->fig->scenarios.n; s++)
		lines_draw(axes, s);
	for (size_t s = 0; s < axes->fig->scenarios.n; s++)
		markers_draw(axes, s);
}

/* From one height in pixels to another. */
static void bar_draw(const struct axes *axes, double x, double width, double from, double to,
		     const struct figure_item *item)
{
	scene_bar(axes->scene, (struct point){ x - width / 2, from },
		  (struct point){ x + width / 2, to }, item->rgb, item->hatch);
}

/* Even a zero gets a sliver, so that it differs from a gap. */
static void value_bar_draw(const struct axes *axes, double x, double width, double value,
			   const struct figure_item *item)
{
	double base = axes_y(axes, 0);
	double height = copysign(fmax(fabs(base - axes_y(axes, value)), LEAST_BAR), value);

	bar_draw(axes, x, width, base, base - height, item);
}

static bool value_fits(const struct axes *axes, const struct plotted_cell *cell, double width)
{
	return isnan(cell->value) || label_width(cell->text, &axes->fig->pens.value.font) <= width;
}

/* The middle of the figure that stands above a mark and its whisker. */
static double value_y(const struct axes *axes, const struct plotted_cell *cell)
{
	const struct figure *fig = axes->fig;
	double mark = fig->has_markers ? axes_y(axes, cell->value) - marker_reach(fig)
				       : axes_y(axes, fmax(cell->value, 0));

	return fmin(mark, axes_y(axes, cell->high)) - FIGURE_GAP / 4 -
	       label_line_height(&fig->pens.value.font) / 2;
}

static void value_draw(const struct axes *axes, double x, const struct plotted_cell *cell)
{
	scene_text(axes->scene, &axes->fig->pens.value, x, value_y(axes, cell), cell->text, NULL);
}

static void grouped_draw(const struct axes *axes)
{
	const struct figure *fig = axes->fig;
	double width = pitch(axes) - fmin(2, pitch(axes) / 6);
	bool figures_fit = true;

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		for (size_t e = 0; e < fig->entities.n; e++) {
			const struct plotted_cell *cell = &fig->entities.v[e].cells[s];

			if (!isnan(cell->value))
				value_bar_draw(axes, cell_point(axes, e, s).x, width, cell->value,
					       &fig->scenarios.v[s]);
			figures_fit = figures_fit && value_fits(axes, cell, pitch(axes));
		}
	}
	whiskers_draw(axes);
	for (size_t s = 0; figures_fit && s < fig->scenarios.n; s++)
		for (size_t e = 0; e < fig->entities.n; e++)
			value_draw(axes, cell_point(axes, e, s).x, &fig->entities.v[e].cells[s]);
}

static double single_bar_width(const struct axes *axes)
{
	return fmin(WIDEST_BAR, axes_slot(axes) * SINGLE_BAR_SHARE);
}

/* From the middle of a stack to the end of the line that marks its total. */
static double total_line_reach(const struct axes *axes)
{
	return single_bar_width(axes) / 2 + fmin(FIGURE_GAP, single_bar_width(axes) / 8);
}

static bool totals_fit(const struct axes *axes, double width)
{
	for (size_t s = 0; s < axes->fig->scenarios.n; s++)
		if (!value_fits(axes, &axes->fig->scenarios.v[s].total, width))
			return false;
	return true;
}

/* Beside its line, a stack's total cannot be taken for the figure of a layer. */
static void total_figures_draw(const struct axes *axes)
{
	double offset = total_line_reach(axes) + FIGURE_GAP / 2;
	bool beside =
		axes->fig->kind == KIND_STACKED && totals_fit(axes, axes_slot(axes) / 2 - offset);
	struct pen pen = axes->fig->pens.value;

	if (!totals_fit(axes, axes_slot(axes)))
		return;
	pen.align = ALIGN_LEFT;
	for (size_t s = 0; s < axes->fig->scenarios.n; s++) {
		const struct plotted_cell *total = &axes->fig->scenarios.v[s].total;
		double y = fmin(axes_y(axes, total->value), axes->bottom - pen.font.size / 2);

		if (beside)
			scene_text(axes->scene, &pen, axes_x(axes, s) + offset, y, total->text,
				   NULL);
		else
			value_draw(axes, axes_x(axes, s), total);
	}
}

/* In the middle of a segment, unless that is too small or the total is near. */
static void segment_value_draw(const struct axes *axes, size_t scenario, double width, double from,
			       const struct figure_item *entity)
{
	const struct plotted_cell *cell = &entity->cells[scenario];
	const struct plotted_cell *total = &axes->fig->scenarios.v[scenario].total;
	struct pen pen = axes->fig->pens.value;
	double line = label_line_height(&pen.font);
	double y = axes_y(axes, from + cell->value / 2);
	bool at_total = y > value_y(axes, total) - line &&
			y < axes_y(axes, fmin(total->low, total->value)) + line / 2;

	if (at_total || fabs(axes_y(axes, from) - axes_y(axes, from + cell->value)) < line ||
	    !value_fits(axes, cell, width))
		return;
	pen.role = "part";
	pen.font.bold = false;
	pen.rgb = rgb_luminance(entity->rgb) < DARK_FILL ? RGB_WHITE
							 : rgb_mix(RGB_BLACK, entity->rgb, 0.7);
	scene_text(axes->scene, &pen, axes_x(axes, scenario), y, cell->text, NULL);
}

static void stack_draw(const struct axes *axes, size_t scenario, double width)
{
	double total_y = axes_y(axes, axes->fig->scenarios.v[scenario].total.value);
	double x = axes_x(axes, scenario);
	double reach = total_line_reach(axes);
	double above = 0, below = 0;

	for (size_t e = 0; e < axes->fig->entities.n; e++) {
		const struct figure_item *entity = &axes->fig->entities.v[e];
		double value = entity->cells[scenario].value;
		double *end = value < 0 ? &below : &above;

		if (isnan(value))
			continue;
		bar_draw(axes, x, width, axes_y(axes, *end), axes_y(axes, *end + value), entity);
		segment_value_draw(axes, scenario, width, *end, entity);
		*end += value;
	}
	if (!isnan(total_y))
		scene_line(axes->scene, x - reach, total_y, x + reach, total_y, WHISKER_WIDTH,
			   figure_color(axes->fig, "title_color"));
}

/* One mark for each scenario. */
static void totals_draw(const struct axes *axes)
{
	const struct figure *fig = axes->fig;
	double width = single_bar_width(axes);

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		const struct figure_item *scenario = &fig->scenarios.v[s];
		struct point at = { axes_x(axes, s), axes_y(axes, scenario->total.value) };

		if (fig->kind == KIND_STACKED)
			stack_draw(axes, s, width);
		if (isnan(at.y))
			continue;
		if (fig->kind == KIND_MERGED)
			value_bar_draw(axes, at.x, width, scenario->total.value, scenario);
		whisker_draw(axes, at.x, &scenario->total, fmin(2 * WHISKER_CAP, width / 2),
			     whisker_rgb(axes, scenario));
		if (fig->kind == KIND_AGGREGATE)
			marks_draw_markers(axes->scene, fig, &at, 1, scenario, marker_size(fig));
	}
	total_figures_draw(axes);
}

void marks_draw(const struct axes *axes)
{
	if (axes->fig->by_scenario)
		totals_draw(axes);
	else if (axes->fig->kind == KIND_GROUPED)
		grouped_draw(axes);
	else
		scatter_draw(axes);
}
