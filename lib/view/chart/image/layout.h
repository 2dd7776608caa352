/* Placing a chart. Every part gets a band of its own, and the picture grows if they need more room
 * than the style gives, so that nothing is covered or cut off:
 *
 *	title, subtitle
 *	unit                      legend     layout_legend.c
 *	value axis | marks                   layout_axes.c, layout_marks.c
 *	           | names
 *	notes
 *	svchost table                        layout_hosts.c
 */
#ifndef VIEW_CHART_IMAGE_LAYOUT_H
#define VIEW_CHART_IMAGE_LAYOUT_H

#include <math.h>

#include "view/chart/image/figure.h"
#include "view/chart/image/scene.h"

/* Fills an empty scene from a checked sidecar. */
void layout_chart(struct scene *scene, const json_t *sidecar);

/* The rest is shared by the layout files. */

#define LAYOUT_GAP 8.0
#define LAYOUT_STRIPE 0.45 /* the strength of grid_color in tinted rows and bands */

struct box {
	double left, top, right, bottom;
};

struct layout {
	struct scene *scene;
	struct figure fig;
	double padding; /* at the left and right edges */
	struct box plot;
	double low, high, step; /* of the value axis */
	double name_angle;
	size_t name_count; /* places along the x axis */
};

double layout_number(const struct layout *lay, const char *key); /* of the style */
uint32_t layout_paint(const struct layout *lay, const char *key);
/* From the style keys of its font, size and colour. */
struct pen layout_pen(const struct layout *lay, const char *role, const char *family_key,
		      const char *size_key, const char *color_key);
const char *layout_figure(struct layout *lay, double value); /* lasts as long as the scene */

void axes_choose_scale(struct layout *lay);
double axes_left_width(struct layout *lay);
double axes_least_height(const struct layout *lay);
/* Settles the names' angle, and moves plot.left and plot.right so that they fit. */
void axes_fit_names(struct layout *lay);
double axes_names_height(const struct layout *lay);
double axes_slot(const struct layout *lay); /* the width of one place */
double axes_x(const struct layout *lay, size_t place);
double axes_y(const struct layout *lay, double value);
void axes_draw_grid(struct layout *lay);
void axes_draw_labels(struct layout *lay);

double marks_least_slot(const struct layout *lay);
double marks_headroom(const struct layout *lay); /* what they need above the highest value */
void marks_draw_bands(struct layout *lay);
void marks_draw(struct layout *lay);
void marks_draw_marker(struct layout *lay, struct point at, const struct figure_item *scenario,
		       double size);

/* The legend's entries in a grid. */
struct legend {
	struct strlist texts;
	const struct figure_item *items;
	size_t columns;
	double width, height; /* 0 without entries */
};

void legend_init(struct legend *legend, struct layout *lay); /* in one column */
void legend_spread(struct legend *legend, const struct layout *lay, double width);
void legend_draw(const struct legend *legend, struct layout *lay, double left, double top);
void legend_release(struct legend *legend);

double hosts_least_width(const struct layout *lay);
double hosts_draw(struct layout *lay, double top); /* returns the bottom */

#endif
