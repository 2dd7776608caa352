/* The value axis, the grid, and the names along the x axis. */
#include "view/chart/image/layout.h"

#define MOST_STEPS 8
#define STEP_SLACK 1e-9 /* for rounding errors */
#define LEAST_PLOT_HEIGHT 120.0
#define LEAST_RANGE 1e-100
#define SLANT (-45.0) /* of names that do not fit level */
#define MOST_LEVEL_LINES 3
#define LEAST_LEVEL_EMS 5.0
#define FITTING_ROUNDS 20

static void range_add(struct layout *lay, const struct figure_cell *cell)
{
	lay->low = fmin(lay->low, cell->low);
	lay->high = fmax(lay->high, cell->high);
}

static void range_add_stack(struct layout *lay, size_t scenario)
{
	struct figure_cell stack = { 0 };

	for (size_t e = 0; e < lay->fig.entities.n; e++) {
		stack.low += fmin(0, lay->fig.entities.v[e].cells[scenario].value);
		stack.high += fmax(0, lay->fig.entities.v[e].cells[scenario].value);
	}
	range_add(lay, &stack);
}

static double step_choose(double range)
{
	static const double rounds[] = { 1, 2, 5, 10 };
	double power = pow(10, floor(log10(range / MOST_STEPS)));
	size_t i = 0;

	while (i + 1 < COUNT_OF(rounds) && rounds[i] * power * MOST_STEPS < range)
		i++;
	return rounds[i] * power;
}

/* The axis always includes zero, so that a small difference looks small. It may end half a step
 * above its last figure. */
void axes_choose_scale(struct layout *lay)
{
	const struct figure *fig = &lay->fig;

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		if (figure_is_by_scenario(fig))
			range_add(lay, &fig->scenarios.v[s].total);
		if (fig->kind == KIND_STACKED)
			range_add_stack(lay, s);
		else
			for (size_t e = 0; e < fig->entities.n; e++)
				range_add(lay, &fig->entities.v[e].cells[s]);
	}
	if (lay->high - lay->low < LEAST_RANGE)
		lay->high = 1;
	lay->step = step_choose(lay->high - lay->low);
	lay->low = floor(lay->low / lay->step + STEP_SLACK) * lay->step;
	lay->high = ceil(lay->high / lay->step * 2 - STEP_SLACK) * lay->step / 2;
}

static long step_count(const struct layout *lay)
{
	return (long)((lay->high - lay->low) / lay->step + STEP_SLACK);
}

static double step_value(const struct layout *lay, long i)
{
	return (double)(lround(lay->low / lay->step) + i) * lay->step;
}

static struct pen tick_pen(const struct layout *lay)
{
	struct pen pen = layout_pen(lay, "tick", "tick_label_font_family", "tick_label_size",
				    "subtitle_color");

	pen.align = ALIGN_RIGHT;
	return pen;
}

static struct pen axis_label_pen(const struct layout *lay)
{
	struct pen pen = layout_pen(lay, "axis-label", "axis_label_font_family", "axis_label_size",
				    "subtitle_color");

	pen.align = ALIGN_CENTER;
	pen.angle = -90;
	return pen;
}

static struct pen name_pen(const struct layout *lay)
{
	struct pen pen = layout_pen(lay, figure_is_by_scenario(&lay->fig) ? "scenario" : "entity",
				    "tick_label_font_family", "tick_label_size", "ui_text_color");

	pen.font.bold = field_flag(lay->fig.style, "labels_bold");
	pen.angle = lay->name_angle;
	if (pen.angle == 0)
		pen.align = ALIGN_CENTER;
	else
		pen.align = pen.angle < 0 ? ALIGN_RIGHT : ALIGN_LEFT;
	return pen;
}

static const struct figure_item *name_item(const struct layout *lay, size_t place)
{
	return figure_is_by_scenario(&lay->fig) ? &lay->fig.scenarios.v[place]
						: &lay->fig.entities.v[place];
}

double axes_left_width(struct layout *lay)
{
	struct pen tick = tick_pen(lay), label = axis_label_pen(lay);
	double width = 0;

	for (long i = 0; i <= step_count(lay); i++)
		width = fmax(width,
			     label_width(layout_figure(lay, step_value(lay, i)), &tick.font));
	if (*lay->fig.axis_label)
		width += label_line_height(&label.font) + LAYOUT_GAP;
	return width + LAYOUT_GAP + layout_number(lay, "tick_length");
}

double axes_least_height(const struct layout *lay)
{
	struct pen tick = tick_pen(lay), label = axis_label_pen(lay);

	return fmax(fmax(LEAST_PLOT_HEIGHT, label_width(lay->fig.axis_label, &label.font)),
		    (double)(step_count(lay) + 1) * label_line_height(&tick.font));
}

double axes_slot(const struct layout *lay)
{
	return (lay->plot.right - lay->plot.left) / fmax(1, (double)lay->name_count);
}

double axes_x(const struct layout *lay, size_t place)
{
	return lay->plot.left + ((double)place + 0.5) * axes_slot(lay);
}

double axes_y(const struct layout *lay, double value)
{
	return lay->plot.bottom -
	       (value - lay->low) / (lay->high - lay->low) * (lay->plot.bottom - lay->plot.top);
}

/* Returns false if a word had to be broken. */
static bool name_wrap(const struct layout *lay, size_t place, struct strlist *lines)
{
	struct pen pen = name_pen(lay);

	return label_wrap(name_item(lay, place)->label, &pen.font, axes_slot(lay) - LAYOUT_GAP,
			  lines);
}

static bool names_fit_level(const struct layout *lay)
{
	bool fit = true;

	for (size_t i = 0; fit && i < lay->name_count; i++) {
		struct strlist lines = { 0 };

		fit = name_wrap(lay, i, &lines) && lines.n <= MOST_LEVEL_LINES;
		strlist_release(&lines);
	}
	return fit;
}

static double names_widest(const struct layout *lay)
{
	struct pen pen = name_pen(lay);
	double widest = 0;

	for (size_t i = 0; i < lay->name_count; i++)
		widest = fmax(widest, label_width(name_item(lay, i)->label, &pen.font));
	return widest;
}

/* Slanted names clear each other if they are a line apart, or end to end. */
static double names_least_slot(const struct layout *lay)
{
	struct pen pen = name_pen(lay);
	double radians = fabs(lay->name_angle) * SCENE_RADIANS;

	if (lay->name_angle == 0)
		return fmin(names_widest(lay), LEAST_LEVEL_EMS * pen.font.size) + LAYOUT_GAP;
	return fmin(label_line_height(&pen.font) / sin(radians),
		    (names_widest(lay) + LAYOUT_GAP) / cos(radians));
}

/* How far slanted names reach beyond the side of the plot that they lean to. */
static double names_overhang(const struct layout *lay)
{
	struct pen pen = name_pen(lay);
	double overhang = 0;

	for (size_t i = 0; i < lay->name_count; i++) {
		double reach = label_width(name_item(lay, i)->label, &pen.font) *
				       cos(lay->name_angle * SCENE_RADIANS) +
			       pen.font.size / 2;
		double x = axes_x(lay, i);

		overhang = fmax(overhang, reach - (lay->name_angle < 0 ? x - lay->plot.left
								       : lay->plot.right - x));
	}
	return overhang;
}

void axes_fit_names(struct layout *lay)
{
	struct box *plot = &lay->plot;
	double count = (double)lay->name_count;
	double edge = lay->padding / 2;

	lay->name_angle = layout_number(lay, "tick_angle");
	if (isnan(lay->name_angle)) {
		lay->name_angle = 0;
		lay->name_angle = names_fit_level(lay) ? 0 : SLANT;
	}

	double least = count * fmax(marks_least_slot(lay), names_least_slot(lay));

	plot->right = fmax(plot->right, plot->left + least);
	if (lay->name_angle == 0)
		return;
	/* Making room narrows the slots, which lets the names reach a little further again. */
	least = fmax(least, (plot->right - plot->left) / 2);
	for (int round = 0; round < FITTING_ROUNDS; round++) {
		double room = names_overhang(lay) + edge;

		if (lay->name_angle < 0)
			plot->left = fmax(plot->left, room);
		else
			plot->right = fmin(plot->right, lay->scene->width - room);
		plot->right = fmax(plot->right, plot->left + least);
	}
	if (lay->name_angle > 0)
		lay->scene->width =
			fmax(lay->scene->width, plot->right + names_overhang(lay) + edge);
}

/* From the axis to the names, clear of the lowest figure and of markers at zero. */
static double names_distance(const struct layout *lay)
{
	return fmax(layout_number(lay, "tick_length") + LAYOUT_GAP,
		    fmax(layout_number(lay, "tick_label_size") * 0.7,
			 layout_number(lay, "marker_size")));
}

double axes_names_height(const struct layout *lay)
{
	struct pen pen = name_pen(lay);
	double line = label_line_height(&pen.font);
	double radians = fabs(lay->name_angle) * SCENE_RADIANS;
	size_t most_lines = 0;

	if (lay->name_angle != 0)
		return names_distance(lay) + names_widest(lay) * sin(radians) + line * cos(radians);
	for (size_t i = 0; i < lay->name_count; i++) {
		struct strlist lines = { 0 };

		name_wrap(lay, i, &lines);
		most_lines = lines.n > most_lines ? lines.n : most_lines;
		strlist_release(&lines);
	}
	return names_distance(lay) + (double)most_lines * line;
}

static void names_draw(struct layout *lay)
{
	struct pen pen = name_pen(lay);
	double top = lay->plot.bottom + names_distance(lay);
	double middle = top + label_line_height(&pen.font) / 2 * cos(pen.angle * SCENE_RADIANS);

	for (size_t i = 0; i < lay->name_count; i++) {
		const struct figure_item *item = name_item(lay, i);
		struct strlist lines = { 0 };

		if (pen.angle == 0) {
			name_wrap(lay, i, &lines);
			scene_lines(lay->scene, &pen, axes_x(lay, i), top, &lines, item->full);
		} else {
			scene_text(lay->scene, &pen, axes_x(lay, i), middle, item->label,
				   item->full);
		}
		strlist_release(&lines);
	}
}

static void rule_draw(struct layout *lay, double y, double width, uint32_t rgb)
{
	scene_line(lay->scene, (struct point){ lay->plot.left, y },
		   (struct point){ lay->plot.right, y }, width, rgb);
}

/* What lies behind the marks. */
void axes_draw_grid(struct layout *lay)
{
	double width = layout_number(lay, "axis_line_width");
	double tick = layout_number(lay, "tick_length");
	uint32_t rgb = layout_paint(lay, "axis_line_color");
	const struct box *plot = &lay->plot;

	for (long i = 0; i <= step_count(lay); i++)
		rule_draw(lay, axes_y(lay, step_value(lay, i)),
			  layout_number(lay, "grid_line_width"), layout_paint(lay, "grid_color"));
	if (field_flag(lay->fig.style, "zero_line") && (lay->low < 0 || width == 0))
		rule_draw(lay, axes_y(lay, 0), fmax(width, 1), rgb);
	rule_draw(lay, plot->bottom, width, rgb);
	for (long i = 0; tick > 0 && i <= step_count(lay); i++) {
		double y = axes_y(lay, step_value(lay, i));

		scene_line(lay->scene, (struct point){ plot->left - tick, y },
			   (struct point){ plot->left, y }, width, rgb);
	}
	for (size_t i = 0; tick > 0 && i < lay->name_count; i++) {
		double x = axes_x(lay, i);

		scene_line(lay->scene, (struct point){ x, plot->bottom },
			   (struct point){ x, plot->bottom + tick }, width, rgb);
	}
}

void axes_draw_labels(struct layout *lay)
{
	struct pen tick = tick_pen(lay), label = axis_label_pen(lay);
	double right = lay->plot.left - layout_number(lay, "tick_length") - LAYOUT_GAP;

	for (long i = 0; i <= step_count(lay); i++)
		scene_text(lay->scene, &tick, right, axes_y(lay, step_value(lay, i)),
			   layout_figure(lay, step_value(lay, i)), NULL);
	scene_text(lay->scene, &label,
		   lay->plot.left - axes_left_width(lay) + label_line_height(&label.font) / 2,
		   (lay->plot.top + lay->plot.bottom) / 2, lay->fig.axis_label, NULL);
	names_draw(lay);
}
