#include "view/chart/image/axes.h"

#include "base/num.h"

#define MOST_STEPS 8
#define STEP_SLACK 1e-9 /* for rounding errors */
#define LEAST_PLOT_HEIGHT 120.0
#define LEAST_RANGE 1e-100
#define SLANT (-45.0) /* of names that do not fit level */
#define MOST_LEVEL_LINES 3
#define LEAST_LEVEL_EMS 5.0
#define FITTING_ROUNDS 20

/* Widens the axis to a value, which may be NaN. */
static void range_add(struct axes *axes, double value)
{
	if (axes->log)
		value = value > 0 ? log10(value) : NAN;
	axes->low = fmin(axes->low, value);
	axes->high = fmax(axes->high, value);
	axes->has_fractions |= value > floor(value);
}

static void range_add_cell(struct axes *axes, const struct plotted_cell *cell)
{
	range_add(axes, cell->value);
	range_add(axes, cell->low);
	range_add(axes, cell->high);
}

static void range_add_stack(struct axes *axes, size_t scenario)
{
	double below = 0, above = 0;

	for (size_t e = 0; e < axes->fig->entities.n; e++) {
		below += fmin(0, axes->fig->entities.v[e].cells[scenario].value);
		above += fmax(0, axes->fig->entities.v[e].cells[scenario].value);
	}
	range_add(axes, below);
	range_add(axes, above);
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

static void range_find(struct axes *axes)
{
	const struct figure *fig = axes->fig;

	for (size_t s = 0; s < fig->scenarios.n; s++) {
		if (fig->by_scenario)
			range_add_cell(axes, &fig->scenarios.v[s].total);
		if (fig->kind == KIND_STACKED)
			range_add_stack(axes, s);
		else
			for (size_t e = 0; e < fig->entities.n; e++)
				range_add_cell(axes, &fig->entities.v[e].cells[s]);
	}
}

/* The axis always includes zero, so that a small difference looks small. It may end half a step
 * above its last figure. Whole numbers get whole steps. */
static void linear_scale_choose(struct axes *axes)
{
	range_find(axes);
	if (axes->high - axes->low < LEAST_RANGE)
		axes->high = 1;
	axes->step = fmax(step_choose(axes->high - axes->low), axes->has_fractions ? 0 : 1);
	axes->low = floor(axes->low / axes->step + STEP_SLACK) * axes->step;
	axes->high = ceil(axes->high / axes->step * 2 - STEP_SLACK) * axes->step / 2;
}

/* Whole powers of ten, from one below the least value, so that every bar has a height. */
static void log_scale_choose(struct axes *axes)
{
	axes->low = INFINITY;
	axes->high = -INFINITY;
	range_find(axes);
	axes->low = ceil(axes->low) - 1;

	double span = ceil(axes->high) - axes->low;

	axes->step = ceil(span / (2 * MOST_STEPS));
	axes->high = axes->low + ceil(span / axes->step) * axes->step;
}

static double tick_value(const struct axes *axes, size_t i)
{
	if (axes->log)
		return pow(10, axes->low + (double)i * axes->step);
	return (double)(lround(axes->low / axes->step) + (long)i) * axes->step;
}

void axes_init(struct axes *axes, const struct figure *fig, struct scene *scene, bool log)
{
	*axes = (struct axes){ .fig = fig,
			       .scene = scene,
			       .log = log,
			       .names = fig->by_scenario ? fig->scenarios.v : fig->entities.v,
			       .name_count = fig->by_scenario ? fig->scenarios.n : fig->entities.n,
			       .name_pen = fig->pens.name };
	if (log)
		log_scale_choose(axes);
	else
		linear_scale_choose(axes);
	for (size_t i = 0; (double)i <= (axes->high - axes->low) / axes->step + STEP_SLACK; i++) {
		struct strbuf text = { 0 };

		num_add_readable(&text, tick_value(axes, i));
		strlist_take(&axes->ticks, strbuf_detach(&text));
	}
}

void axes_release(struct axes *axes)
{
	strlist_release(&axes->ticks);
}

double axes_left_width(const struct axes *axes)
{
	const struct figure *fig = axes->fig;
	double width = label_widest(&axes->ticks, &fig->pens.tick.font);

	if (*fig->axis_label)
		width += label_line_height(&fig->pens.axis_label.font) + FIGURE_GAP;
	return width + FIGURE_GAP + figure_style(fig, "tick_length");
}

double axes_least_height(const struct axes *axes)
{
	const struct figure *fig = axes->fig;
	double label = label_width(fig->axis_label, &fig->pens.axis_label.font);
	double ticks = (double)axes->ticks.n * label_line_height(&fig->pens.tick.font);

	return fmax(LEAST_PLOT_HEIGHT, fmax(label, ticks));
}

double axes_slot(const struct axes *axes)
{
	return (axes->right - axes->left) / fmax(1, (double)axes->name_count);
}

double axes_x(const struct axes *axes, size_t place)
{
	return axes->left + ((double)place + 0.5) * axes_slot(axes);
}

double axes_y(const struct axes *axes, double value)
{
	if (axes->log)
		value = value <= 0 ? axes->low : log10(value);
	return axes->bottom -
	       (value - axes->low) / (axes->high - axes->low) * (axes->bottom - axes->top);
}

/* Returns false if a word had to be broken. */
static bool name_wrap(const struct axes *axes, size_t place, struct strlist *lines)
{
	return label_wrap(axes->names[place].label, &axes->name_pen.font,
			  axes_slot(axes) - FIGURE_GAP, lines);
}

/* The most lines that a level name takes. *whole says that no word had to be broken. */
static size_t names_most_lines(const struct axes *axes, bool *whole)
{
	size_t most = 0;

	*whole = true;
	for (size_t i = 0; i < axes->name_count; i++) {
		struct strlist lines = { 0 };

		*whole &= name_wrap(axes, i, &lines);
		most = lines.n > most ? lines.n : most;
		strlist_release(&lines);
	}
	return most;
}

static double names_widest(const struct axes *axes)
{
	double widest = 0;

	for (size_t i = 0; i < axes->name_count; i++)
		widest = fmax(widest, label_width(axes->names[i].label, &axes->name_pen.font));
	return widest;
}

/* Slanted names clear each other if they are a line apart, or end to end. */
static double names_least_slot(const struct axes *axes)
{
	double radians = fabs(axes->name_pen.angle) * SCENE_RADIANS;

	if (axes->name_pen.angle == 0)
		return fmin(names_widest(axes), LEAST_LEVEL_EMS * axes->name_pen.font.size) +
		       FIGURE_GAP;
	return fmin(label_line_height(&axes->name_pen.font) / sin(radians),
		    (names_widest(axes) + FIGURE_GAP) / cos(radians));
}

/* How far slanted names reach beyond the side of the plot that they lean to. */
static double names_overhang(const struct axes *axes)
{
	const struct pen *pen = &axes->name_pen;
	double overhang = 0;

	for (size_t i = 0; i < axes->name_count; i++) {
		double width = label_width(axes->names[i].label, &pen->font), x = axes_x(axes, i);
		double reach = width * cos(pen->angle * SCENE_RADIANS) + pen->font.size / 2;

		overhang =
			fmax(overhang, reach - (pen->angle < 0 ? x - axes->left : axes->right - x));
	}
	return overhang;
}

void axes_fit_names(struct axes *axes, double least_slot)
{
	double angle = figure_style(axes->fig, "tick_angle");
	double count = (double)axes->name_count;
	double edge = axes->fig->padding / 2;
	bool whole;

	if (isnan(angle))
		angle = names_most_lines(axes, &whole) <= MOST_LEVEL_LINES && whole ? 0 : SLANT;
	axes->name_pen.angle = angle;
	if (angle != 0)
		axes->name_pen.align = angle < 0 ? ALIGN_RIGHT : ALIGN_LEFT;

	double least = count * fmax(least_slot, names_least_slot(axes));

	axes->right = fmax(axes->right, axes->left + least);
	if (angle == 0)
		return;
	/* Making room narrows the slots, which lets the names reach a little further again. */
	least = fmax(least, (axes->right - axes->left) / 2);
	for (int round = 0; round < FITTING_ROUNDS; round++) {
		double room = names_overhang(axes) + edge;

		if (angle < 0)
			axes->left = fmax(axes->left, room);
		else
			axes->right = fmin(axes->right, axes->scene->width - room);
		axes->right = fmax(axes->right, axes->left + least);
	}
	if (angle > 0)
		axes->scene->width =
			fmax(axes->scene->width, axes->right + names_overhang(axes) + edge);
}

/* From the axis to the names, clear of the lowest figure and of markers at zero. */
static double names_distance(const struct axes *axes)
{
	return fmax(figure_style(axes->fig, "tick_length") + FIGURE_GAP,
		    fmax(figure_style(axes->fig, "tick_label_size") * 0.7,
			 figure_style(axes->fig, "marker_size")));
}

double axes_names_height(const struct axes *axes)
{
	double line = label_line_height(&axes->name_pen.font);
	double radians = fabs(axes->name_pen.angle) * SCENE_RADIANS;
	bool whole;

	if (axes->name_pen.angle == 0)
		return names_distance(axes) + (double)names_most_lines(axes, &whole) * line;
	return names_distance(axes) + names_widest(axes) * sin(radians) + line * cos(radians);
}

static void names_draw(const struct axes *axes)
{
	const struct pen *pen = &axes->name_pen;
	double top = axes->bottom + names_distance(axes);
	double middle = top + label_line_height(&pen->font) / 2 * cos(pen->angle * SCENE_RADIANS);

	for (size_t i = 0; i < axes->name_count; i++) {
		const struct figure_item *item = &axes->names[i];
		double x = axes_x(axes, i);
		struct strlist lines = { 0 };

		if (pen->angle == 0) {
			name_wrap(axes, i, &lines);
			scene_lines(axes->scene, pen, x, top, &lines, item->full);
		} else {
			scene_text(axes->scene, pen, x, middle, item->label, item->full);
		}
		strlist_release(&lines);
	}
}

static void rule_draw(const struct axes *axes, double y, double width, uint32_t rgb)
{
	scene_line(axes->scene, axes->left, y, axes->right, y, width, rgb);
}

void axes_draw_grid(const struct axes *axes)
{
	double width = figure_style(axes->fig, "axis_line_width");
	double tick = figure_style(axes->fig, "tick_length");
	uint32_t rgb = figure_color(axes->fig, "axis_line_color");

	for (size_t i = 0; i < axes->ticks.n; i++)
		rule_draw(axes, axes_y(axes, tick_value(axes, i)),
			  figure_style(axes->fig, "grid_line_width"),
			  figure_color(axes->fig, "grid_color"));
	if (!axes->log && field_flag(axes->fig->style, "zero_line") &&
	    (axes->low < 0 || width == 0))
		rule_draw(axes, axes_y(axes, 0), fmax(width, 1), rgb);
	rule_draw(axes, axes->bottom, width, rgb);
	for (size_t i = 0; tick > 0 && i < axes->ticks.n; i++) {
		double y = axes_y(axes, tick_value(axes, i));

		scene_line(axes->scene, axes->left - tick, y, axes->left, y, width, rgb);
	}
	for (size_t i = 0; tick > 0 && i < axes->name_count; i++) {
		double x = axes_x(axes, i);

		scene_line(axes->scene, x, axes->bottom, x, axes->bottom + tick, width, rgb);
	}
}

void axes_draw_labels(const struct axes *axes)
{
	const struct figure *fig = axes->fig;
	const struct pen *label = &fig->pens.axis_label;
	double right = axes->left - figure_style(fig, "tick_length") - FIGURE_GAP;

	for (size_t i = 0; i < axes->ticks.n; i++)
		scene_text(axes->scene, &fig->pens.tick, right, axes_y(axes, tick_value(axes, i)),
			   axes->ticks.v[i], NULL);
	scene_text(axes->scene, label,
		   axes->left - axes_left_width(axes) + label_line_height(&label->font) / 2,
		   (axes->top + axes->bottom) / 2, fig->axis_label, NULL);
	names_draw(axes);
}
