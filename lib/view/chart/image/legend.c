/* The legend: the scenarios, or the layers of stacked bars. */
#include "view/chart/image/layout.h"

#define COLUMN_GAP 18.0
#define SWATCH_EMS 0.95
#define LINE_SAMPLE_EMS 2.0

static struct pen legend_pen(const struct layout *lay)
{
	return layout_pen(lay, "legend", "legend_font_family", "legend_font_size", "ui_text_color");
}

static double sample_width(const struct layout *lay)
{
	return layout_number(lay, "legend_font_size") *
	       (lay->fig.kind == KIND_RANKED ? LINE_SAMPLE_EMS : SWATCH_EMS);
}

static double row_height(const struct layout *lay)
{
	struct pen pen = legend_pen(lay);

	return label_line_height(&pen.font) + LAYOUT_GAP / 4;
}

/* Between the frame and the entries. */
static double inset(const struct layout *lay)
{
	double frame = layout_number(lay, "legend_border_width");

	return frame > 0 ? frame + LAYOUT_GAP : 0;
}

static double column_width(const struct legend *legend, const struct layout *lay, size_t column)
{
	struct pen pen = legend_pen(lay);
	double width = 0;

	for (size_t i = column; i < legend->texts.n; i += legend->columns)
		width = fmax(width, label_width(legend->texts.v[i], &pen.font));
	return sample_width(lay) + LAYOUT_GAP + width;
}

static size_t rows_needed(const struct legend *legend, size_t columns)
{
	return (legend->texts.n + columns - 1) / columns;
}

static void columns_set(struct legend *legend, const struct layout *lay, size_t columns)
{
	legend->columns = columns;
	legend->width = 2 * inset(lay) - COLUMN_GAP;
	for (size_t column = 0; column < columns; column++)
		legend->width += column_width(legend, lay, column) + COLUMN_GAP;
	legend->height = 2 * inset(lay) + (double)rows_needed(legend, columns) * row_height(lay);
}

void legend_init(struct legend *legend, struct layout *lay)
{
	const struct figure *fig = &lay->fig;
	bool stacked = fig->kind == KIND_STACKED;
	bool with_totals = !stacked && field_flag(fig->style, "show_value_in_legend");
	size_t count = stacked ? fig->entities.n : fig->scenarios.n;

	*legend = (struct legend){ .items = stacked ? fig->entities.v : fig->scenarios.v };
	/* Scenarios along the x axis are named there. */
	if (!count || (!stacked && !with_totals && figure_is_by_scenario(fig)))
		return;
	for (size_t i = 0; i < count; i++) {
		const struct figure_item *item = &legend->items[i];

		if (with_totals && !isnan(item->total.value))
			strlist_take(&legend->texts,
				     str_format("%s (%s%s%s)", item->label,
						layout_figure(lay, item->total.value),
						*fig->unit ? " " : "", fig->unit));
		else
			strlist_add(&legend->texts, item->label);
	}
	columns_set(legend, lay, 1);
}

/* As few rows as fit, filled evenly. */
void legend_spread(struct legend *legend, const struct layout *lay, double width)
{
	for (size_t rows = 1; rows <= legend->texts.n; rows++) {
		columns_set(legend, lay, rows_needed(legend, rows));
		if (legend->width <= width)
			return;
	}
}

static void sample_draw(struct layout *lay, const struct figure_item *item, struct point at)
{
	double swatch = layout_number(lay, "legend_font_size") * SWATCH_EMS;
	double half = sample_width(lay) / 2;

	if (lay->fig.kind == KIND_RANKED) {
		scene_line(lay->scene, (struct point){ at.x - half, at.y },
			   (struct point){ at.x + half, at.y },
			   fmin(layout_number(lay, "line_width"), swatch / 2), item->rgb);
		marks_draw_marker(lay, at, item, fmin(layout_number(lay, "marker_size"), swatch));
	} else if (lay->fig.kind == KIND_BALLS_ONLY || lay->fig.kind == KIND_AGGREGATE) {
		marks_draw_marker(lay, at, item, swatch);
	} else {
		scene_rect(lay->scene, (struct point){ at.x - half, at.y - half },
			   (struct point){ at.x + half, at.y + half }, item->rgb);
	}
}

static void frame_draw(const struct legend *legend, struct layout *lay, double left, double top)
{
	double right = left + legend->width, bottom = top + legend->height;
	struct point corners[] = {
		{ left, top }, { right, top }, { right, bottom }, { left, bottom }
	};

	for (size_t i = 0; i < COUNT_OF(corners); i++)
		scene_line(lay->scene, corners[i], corners[(i + 1) % COUNT_OF(corners)],
			   layout_number(lay, "legend_border_width"),
			   layout_paint(lay, "legend_border_color"));
}

void legend_draw(const struct legend *legend, struct layout *lay, double left, double top)
{
	struct pen pen = legend_pen(lay);
	struct point at = { 0, top + inset(lay) - row_height(lay) / 2 };

	if (!legend->texts.n)
		return;
	frame_draw(legend, lay, left, top);
	for (size_t i = 0; i < legend->texts.n; i++) {
		size_t column = i % legend->columns;

		if (!column)
			at = (struct point){ left + inset(lay) + sample_width(lay) / 2,
					     at.y + row_height(lay) };
		sample_draw(lay, &legend->items[i], at);
		scene_text(lay->scene, &pen, at.x + sample_width(lay) / 2 + LAYOUT_GAP, at.y,
			   legend->texts.v[i], legend->items[i].full);
		at.x += column_width(legend, lay, column) + COLUMN_GAP;
	}
}

void legend_release(struct legend *legend)
{
	strlist_release(&legend->texts);
}
