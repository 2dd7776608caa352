#include "view/chart/image/legend.h"

#include "view/chart/image/marks.h"

#define COLUMN_GAP 18.0
#define SWATCH_EMS 0.95
#define LINE_SAMPLE_EMS 2.0

static double sample_width(const struct figure *fig)
{
	return figure_style(fig, "legend_font_size") *
	       (fig->kind == KIND_RANKED ? LINE_SAMPLE_EMS : SWATCH_EMS);
}

static double row_height(const struct figure *fig)
{
	return label_line_height(&fig->pens.legend.font) + FIGURE_GAP / 4;
}

/* Between the frame and the entries. */
static double inset(const struct figure *fig)
{
	double frame = figure_style(fig, "legend_border_width");

	return frame > 0 ? frame + FIGURE_GAP : 0;
}

static double column_width(const struct legend *legend, size_t column)
{
	const struct figure *fig = legend->fig;
	double width = 0;

	for (size_t i = column; i < legend->texts.n; i += legend->columns)
		width = fmax(width, label_width(legend->texts.v[i], &fig->pens.legend.font));
	return sample_width(fig) + FIGURE_GAP + width;
}

static size_t rows_needed(const struct legend *legend, size_t columns)
{
	return (legend->texts.n + columns - 1) / columns;
}

static void columns_set(struct legend *legend, size_t columns)
{
	const struct figure *fig = legend->fig;

	legend->columns = columns;
	legend->width = 2 * inset(fig) - COLUMN_GAP;
	for (size_t column = 0; column < columns; column++)
		legend->width += column_width(legend, column) + COLUMN_GAP;
	legend->height = 2 * inset(fig) + (double)rows_needed(legend, columns) * row_height(fig);
}

void legend_init(struct legend *legend, const struct figure *fig)
{
	bool stacked = fig->kind == KIND_STACKED;
	bool with_totals = !stacked && field_flag(fig->style, "show_value_in_legend");
	size_t count = stacked ? fig->entities.n : fig->scenarios.n;
	const char *unit = str_equal(fig->unit, "count") ? "" : fig->unit;

	*legend = (struct legend){ .fig = fig,
				   .items = stacked ? fig->entities.v : fig->scenarios.v };
	/* Scenarios along the x axis are named there. */
	if (!count || (!stacked && !with_totals && fig->by_scenario))
		return;
	for (size_t i = 0; i < count; i++) {
		const struct figure_item *item = &legend->items[i];

		if (with_totals && !isnan(item->total.value))
			strlist_take(&legend->texts,
				     str_format("%s (%s%s%s)", item->label, item->total.text,
						*unit && !str_equal(unit, "%") ? " " : "", unit));
		else
			strlist_add(&legend->texts, item->label);
	}
	columns_set(legend, 1);
}

void legend_spread(struct legend *legend, double width)
{
	for (size_t rows = 1; rows <= legend->texts.n; rows++) {
		columns_set(legend, rows_needed(legend, rows));
		if (legend->width <= width)
			return;
	}
}

static void sample_draw(struct scene *scene, const struct figure *fig,
			const struct figure_item *item, struct point at)
{
	double swatch = figure_style(fig, "legend_font_size") * SWATCH_EMS;
	double half = sample_width(fig) / 2;

	if (fig->kind == KIND_RANKED) {
		scene_line(scene, at.x - half, at.y, at.x + half, at.y,
			   fmin(figure_style(fig, "line_width"), swatch / 2), item->rgb);
		marks_draw_markers(scene, fig, &at, 1, item,
				   fmin(figure_style(fig, "marker_size"), swatch));
	} else if (fig->has_markers) {
		marks_draw_markers(scene, fig, &at, 1, item, swatch);
	} else {
		scene_bar(scene, (struct point){ at.x - half, at.y - half },
			  (struct point){ at.x + half, at.y + half }, item->rgb, item->hatch);
	}
}

static void frame_draw(const struct legend *legend, struct scene *scene, double left, double top)
{
	double right = left + legend->width, bottom = top + legend->height;
	double width = figure_style(legend->fig, "legend_border_width");
	uint32_t rgb = figure_color(legend->fig, "legend_border_color");

	scene_line(scene, left, top, right, top, width, rgb);
	scene_line(scene, right, top, right, bottom, width, rgb);
	scene_line(scene, right, bottom, left, bottom, width, rgb);
	scene_line(scene, left, bottom, left, top, width, rgb);
}

void legend_draw(const struct legend *legend, struct scene *scene, double left, double top)
{
	const struct figure *fig = legend->fig;
	struct point at = { 0, top + inset(fig) - row_height(fig) / 2 };

	if (!legend->texts.n)
		return;
	frame_draw(legend, scene, left, top);
	for (size_t i = 0; i < legend->texts.n; i++) {
		size_t column = i % legend->columns;

		if (!column)
			at = (struct point){ left + inset(fig) + sample_width(fig) / 2,
					     at.y + row_height(fig) };
		sample_draw(scene, fig, &legend->items[i], at);
		scene_text(scene, &fig->pens.legend, at.x + sample_width(fig) / 2 + FIGURE_GAP,
			   at.y, legend->texts.v[i], legend->items[i].full);
		at.x += column_width(legend, column) + COLUMN_GAP;
	}
}

void legend_release(struct legend *legend)
{
	strlist_release(&legend->texts);
}
