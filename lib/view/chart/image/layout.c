#include "view/chart/image/layout.h"

#include "view/chart/image/legend.h"
#include "view/chart/image/marks.h"
#include "view/chart/image/palette.h"
#include "view/chart/image/svchost_table.h"
#include "view/chart/sidecar_view.h"

#define TOP_PADDING 22.0
#define BOTTOM_PADDING 22.0
#define LEAST_PLOT_WIDTH 200.0
#define LEAST_PLOT_SHARE 0.55 /* of chart_height */
#define LEAST_TEXT_EMS 12.0   /* a narrower title would run down the page */

enum legend_side { LEGEND_ABOVE, LEGEND_BESIDE, LEGEND_BELOW };

struct layout {
	struct scene *scene;
	const struct figure *fig;
	struct axes axes;
	struct legend legend;
	enum legend_side side;
	double legend_y; /* 0 at the bottom of the plot and 1 at its top, as in Plotly */
};

/* This and the next return the bottom of what they drew. */
static double header_draw(struct scene *scene, const struct figure *fig)
{
	double y = TOP_PADDING;

	y += scene_paragraph(scene, &fig->pens.title, fig->padding, y, fig->title) + FIGURE_GAP / 2;
	y += scene_paragraph(scene, &fig->pens.subtitle, fig->padding, y, fig->subtitle);
	return y + 1.5 * FIGURE_GAP;
}

static double notes_draw(struct scene *scene, const struct figure *fig, double y)
{
	if (fig->notes.n)
		y += 1.5 * FIGURE_GAP;
	for (size_t i = 0; i < fig->notes.n; i++)
		y += scene_paragraph(scene, &fig->pens.note, fig->padding, y, fig->notes.v[i]);
	return y;
}

static void legend_side_choose(struct layout *lay)
{
	double y = isnan(lay->fig->legend_y) ? 1 : lay->fig->legend_y;

	lay->legend_y = lay->legend.texts.n ? y + figure_style(lay->fig, "legend_y_offset") : 1;
	if (lay->legend_y >= 1)
		lay->side = LEGEND_ABOVE;
	else
		lay->side = lay->legend_y < 0 ? LEGEND_BELOW : LEGEND_BESIDE;
}

static double unit_width(const struct figure *fig)
{
	return label_width(fig->unit, &fig->pens.unit.font);
}

/* Sets the width of the scene, and the plot's left and right. fmax() passes over a NaN. */
static void width_settle(struct layout *lay)
{
	const struct figure *fig = lay->fig;
	struct axes *axes = &lay->axes;
	double widest = fmax(fmax(svchost_table_least_width(fig), lay->legend.width),
			     fmax(LEAST_TEXT_EMS * fig->pens.title.font.size, unit_width(fig)));
	double width = fmax(figure_style(fig, "chart_width"), widest + 2 * fig->padding);
	double beside = lay->side == LEGEND_BESIDE ? lay->legend.width + 2 * FIGURE_GAP : 0;
	double right = fmax(fig->right, fig->padding + beside);

	axes->left = fmax(fig->left, fig->padding + axes_left_width(axes));
	axes->right = fmax(width - right, axes->left + LEAST_PLOT_WIDTH);
	lay->scene->width = axes->right + right;
	axes_fit_names(axes, marks_least_slot(fig));
	lay->scene->width = ceil(fmax(lay->scene->width, axes->right + right) - 1e-6);
	if (lay->side != LEGEND_BESIDE)
		legend_spread(&lay->legend, lay->scene->width - 2 * fig->padding);
}

/* The band between the header and the plot, with the unit and perhaps the legend. */
static double band_height(const struct layout *lay)
{
	const struct figure *fig = lay->fig;
	double unit_height = label_line_height(&fig->pens.unit.font);
	double unit_right = fmax(lay->axes.left, fig->padding + unit_width(fig));

	if (lay->side != LEGEND_ABOVE)
		return unit_height;
	if (unit_right + 2 * FIGURE_GAP + lay->legend.width + fig->padding <= lay->scene->width)
		return fmax(unit_height, lay->legend.height);
	return unit_height + FIGURE_GAP + lay->legend.height;
}

/* Long names and a long legend add to the picture rather than flatten the plot. Margins that the
 * user set are taken from it as asked. */
static double plot_least_height(const struct layout *lay)
{
	bool automatic = isnan(figure_style(lay->fig, "top_margin")) && isnan(lay->fig->bottom);

	return fmax(axes_least_height(&lay->axes),
		    automatic ? figure_style(lay->fig, "chart_height") * LEAST_PLOT_SHARE : 0);
}

/* Sets the plot's top and bottom, draws the legend, and returns the bottom of the chart proper. */
static double height_settle(struct layout *lay, double top)
{
	const struct figure *fig = lay->fig;
	const struct legend *legend = &lay->legend;
	struct axes *axes = &lay->axes;
	double band = band_height(lay) + marks_headroom(fig);
	double names = axes_names_height(axes);
	double under = lay->side == LEGEND_BELOW ? FIGURE_GAP + legend->height : 0;
	double lift = fmax(lay->legend_y - 1, 0), drop = fmax(-lay->legend_y, 0); /* plot heights */
	double least_top = fmax(figure_style(fig, "top_margin"), top + band);
	double least_below = fmax(fig->bottom, names + under + BOTTOM_PADDING);
	double height =
		(figure_style(fig, "chart_height") - least_top - least_below) / (1 + lift + drop);
	double legend_top = least_top - band;

	height = fmax(height, plot_least_height(lay));
	if (lay->side == LEGEND_BESIDE)
		height = fmax(height, legend->height);
	axes->top = least_top + lift * height;
	axes->bottom = axes->top + height;
	if (lay->side == LEGEND_BELOW)
		legend_top = axes->bottom + names + FIGURE_GAP + drop * height;
	else if (lay->side == LEGEND_BESIDE)
		legend_top = axes->top + (1 - lay->legend_y) * (height - legend->height);
	legend_draw(legend, lay->scene, lay->scene->width - fig->padding - legend->width,
		    legend_top);
	return axes->bottom + drop * height + least_below - BOTTOM_PADDING;
}

/* Above the figures of the value axis. */
static void unit_draw(const struct layout *lay)
{
	const struct figure *fig = lay->fig;
	double right = lay->axes.left - figure_style(fig, "tick_length") - FIGURE_GAP;
	double y =
		lay->axes.top - marks_headroom(fig) - label_line_height(&fig->pens.unit.font) / 2;

	scene_text(lay->scene, &fig->pens.unit, fmax(right, fig->padding + unit_width(fig)), y,
		   fig->unit, NULL);
}

void layout_chart(struct scene *scene, const json_t *sidecar)
{
	/* In this order, so that hiding one scenario changes the look of no other. */
	json_t *distinct = palette_tell_apart(sidecar), *view = sidecar_view(distinct);
	struct figure fig;
	struct layout lay = { .scene = scene, .fig = &fig };

	figure_init(&fig, view);
	scene->title = arena_strdup(&scene->arena, fig.title);
	scene->background = fig.background;
	scene->transparent = fig.transparent;
	axes_init(&lay.axes, &fig, scene, field_flag(view, "log"));
	legend_init(&lay.legend, &fig);
	legend_side_choose(&lay);
	width_settle(&lay);

	double y = height_settle(&lay, header_draw(scene, &fig));

	unit_draw(&lay);
	marks_draw_bands(&lay.axes);
	axes_draw_grid(&lay.axes);
	marks_draw(&lay.axes);
	axes_draw_labels(&lay.axes);
	y = svchost_table_draw(scene, &fig, notes_draw(scene, &fig, y));
	scene->height = ceil(y + BOTTOM_PADDING - 1e-6);
	legend_release(&lay.legend);
	axes_release(&lay.axes);
	figure_release(&fig);
	json_decref(view);
	json_decref(distinct);
}
