#include "view/chart/image/layout.h"

#include <stdlib.h>

#include "base/num.h"

#define TOP_PADDING 22.0
#define BOTTOM_PADDING 22.0
#define SIDE_PADDING 40.0
#define LEAST_PLOT_WIDTH 200.0
#define LEAST_PLOT_SHARE 0.55 /* of chart_height */
#define LEAST_TEXT_EMS 12.0   /* a narrower title would run down the page */

enum legend_side { LEGEND_ABOVE, LEGEND_BESIDE, LEGEND_BELOW };

/* The legend and where it goes. */
struct key_place {
	struct legend legend;
	enum legend_side side;
	double y; /* 0 at the bottom of the plot and 1 at its top, as in Plotly */
};

double layout_number(const struct layout *lay, const char *key)
{
	return field_number(lay->fig.style, key);
}

uint32_t layout_paint(const struct layout *lay, const char *key)
{
	return rgb_of_css(field_text(lay->fig.style, key), lay->fig.background);
}

struct pen layout_pen(const struct layout *lay, const char *role, const char *family_key,
		      const char *size_key, const char *color_key)
{
	return (struct pen){
		.role = role,
		.font = { field_text(lay->fig.style, family_key), layout_number(lay, size_key),
			  false },
		.rgb = layout_paint(lay, color_key),
	};
}

const char *layout_figure(struct layout *lay, double value)
{
	struct strbuf text = { 0 };

	num_add_readable(&text, value);

	const char *kept = arena_strdup(&lay->scene->arena, strbuf_str(&text));

	strbuf_release(&text);
	return kept;
}

static struct pen unit_pen(const struct layout *lay)
{
	return layout_pen(lay, "unit", "unit_font_family", "unit_font_size", "unit_font_color");
}

/* Across the page. Returns its height. */
static double paragraph_draw(struct layout *lay, const struct pen *pen, double top,
			     const char *text)
{
	struct strlist lines = { 0 };

	label_wrap(text, &pen->font, lay->scene->width - 2 * lay->padding, &lines);

	double height = scene_lines(lay->scene, pen, lay->padding, top, &lines, NULL);

	strlist_release(&lines);
	return height;
}

static double header_draw(struct layout *lay)
{
	struct pen title =
		layout_pen(lay, "title", "title_font_family", "title_size", "title_color");
	struct pen subtitle = layout_pen(lay, "subtitle", "subtitle_font_family", "subtitle_size",
					 "subtitle_color");
	double y = TOP_PADDING;

	title.font.bold = true;
	y += paragraph_draw(lay, &title, y, lay->fig.title) + LAYOUT_GAP / 2;
	y += paragraph_draw(lay, &subtitle, y, lay->fig.subtitle);
	return y + 1.5 * LAYOUT_GAP;
}

static double notes_draw(struct layout *lay, double y)
{
	struct pen pen =
		layout_pen(lay, "note", "ui_font_family", "body_font_size", "subtitle_color");

	if (lay->fig.notes.n)
		y += 1.5 * LAYOUT_GAP;
	for (size_t i = 0; i < lay->fig.notes.n; i++)
		y += paragraph_draw(lay, &pen, y, lay->fig.notes.v[i]);
	return y;
}

static void key_place_init(struct key_place *key, struct layout *lay)
{
	legend_init(&key->legend, lay);
	key->y = (isnan(lay->fig.legend_y) ? 1 : lay->fig.legend_y) +
		 layout_number(lay, "legend_y_offset");
	if (!key->legend.texts.n)
		key->y = 1;
	if (key->y >= 1)
		key->side = LEGEND_ABOVE;
	else
		key->side = key->y < 0 ? LEGEND_BELOW : LEGEND_BESIDE;
}

/* Sets the width of the scene, and the plot's left and right. fmax() passes over a NaN. */
static void width_settle(struct layout *lay, struct key_place *key)
{
	struct pen unit = unit_pen(lay);
	double widest = fmax(fmax(hosts_least_width(lay), key->legend.width),
			     fmax(LEAST_TEXT_EMS * layout_number(lay, "title_size"),
				  label_width(lay->fig.unit, &unit.font)));
	double width = fmax(layout_number(lay, "chart_width"), widest + 2 * lay->padding);
	double beside = key->side == LEGEND_BESIDE ? key->legend.width + 2 * LAYOUT_GAP : 0;
	double right = fmax(lay->fig.right, lay->padding + beside);

	lay->plot.left = fmax(lay->fig.left, lay->padding + axes_left_width(lay));
	lay->plot.right = fmax(width - right, lay->plot.left + LEAST_PLOT_WIDTH);
	lay->scene->width = lay->plot.right + right;
	axes_fit_names(lay);
	lay->scene->width = ceil(fmax(lay->scene->width, lay->plot.right + right) - 1e-6);
	if (key->side != LEGEND_BESIDE)
		legend_spread(&key->legend, lay, lay->scene->width - 2 * lay->padding);
}

/* The band between the header and the plot, with the unit and perhaps the legend. */
static double band_height(const struct layout *lay, const struct key_place *key)
{
	struct pen unit = unit_pen(lay);
	double unit_height = label_line_height(&unit.font);
	double unit_right =
		fmax(lay->plot.left, lay->padding + label_width(lay->fig.unit, &unit.font));

	if (key->side != LEGEND_ABOVE)
		return unit_height;
	if (unit_right + 2 * LAYOUT_GAP + key->legend.width + lay->padding <= lay->scene->width)
		return fmax(unit_height, key->legend.height);
	return unit_height + LAYOUT_GAP + key->legend.height;
}

/* Long names and a long legend add to the picture rather than flatten the plot. Margins that the
 * user set are taken from it as asked. */
static double plot_least_height(const struct layout *lay)
{
	bool automatic = isnan(layout_number(lay, "top_margin")) && isnan(lay->fig.bottom);

	return fmax(axes_least_height(lay),
		    automatic ? layout_number(lay, "chart_height") * LEAST_PLOT_SHARE : 0);
}

/* Sets the plot's top and bottom, draws the legend, and returns the bottom of the chart proper. */
static double height_settle(struct layout *lay, const struct key_place *key, double top)
{
	const struct legend *legend = &key->legend;
	double band = band_height(lay, key) + marks_headroom(lay);
	double names = axes_names_height(lay);
	double under = key->side == LEGEND_BELOW ? LAYOUT_GAP + legend->height : 0;
	double lift = fmax(key->y - 1, 0), drop = fmax(-key->y, 0); /* in plot heights */
	double least_top = fmax(layout_number(lay, "top_margin"), top + band);
	double least_below = fmax(lay->fig.bottom, names + under + BOTTOM_PADDING);
	double height =
		(layout_number(lay, "chart_height") - least_top - least_below) / (1 + lift + drop);

	height = fmax(height, plot_least_height(lay));
	if (key->side == LEGEND_BESIDE)
		height = fmax(height, legend->height);
	lay->plot.top = least_top + lift * height;
	lay->plot.bottom = lay->plot.top + height;

	double left = lay->scene->width - lay->padding - legend->width;

	if (key->side == LEGEND_ABOVE)
		legend_draw(legend, lay, left, least_top - band);
	else if (key->side == LEGEND_BELOW)
		legend_draw(legend, lay, left,
			    lay->plot.bottom + names + LAYOUT_GAP + drop * height);
	else
		legend_draw(legend, lay, left,
			    lay->plot.top + (1 - key->y) * (height - legend->height));
	return lay->plot.bottom + drop * height + least_below - BOTTOM_PADDING;
}

/* Above the figures of the value axis. */
static void unit_draw(struct layout *lay)
{
	struct pen pen = unit_pen(lay);
	double right = lay->plot.left - layout_number(lay, "tick_length") - LAYOUT_GAP;
	double y = lay->plot.top - marks_headroom(lay) - label_line_height(&pen.font) / 2;

	pen.align = ALIGN_RIGHT;
	scene_text(lay->scene, &pen,
		   fmax(right, lay->padding + label_width(lay->fig.unit, &pen.font)), y,
		   lay->fig.unit, NULL);
}

void layout_chart(struct scene *scene, const json_t *sidecar)
{
	struct layout lay = { .scene = scene };
	struct key_place key;

	figure_init(&lay.fig, sidecar);
	scene->title = arena_strdup(&scene->arena, lay.fig.title);
	scene->background = lay.fig.background;
	scene->transparent = lay.fig.transparent;
	lay.padding = fmin(SIDE_PADDING, layout_number(&lay, "chart_width") / 32);
	lay.name_count = figure_is_by_scenario(&lay.fig) ? lay.fig.scenarios.n : lay.fig.entities.n;
	axes_choose_scale(&lay);
	key_place_init(&key, &lay);
	width_settle(&lay, &key);

	double y = height_settle(&lay, &key, header_draw(&lay));

	unit_draw(&lay);
	marks_draw_bands(&lay);
	axes_draw_grid(&lay);
	marks_draw(&lay);
	axes_draw_labels(&lay);
	y = hosts_draw(&lay, notes_draw(&lay, y));
	scene->height = ceil(y + BOTTOM_PADDING - 1e-6);
	legend_release(&key.legend);
	figure_release(&lay.fig);
}
