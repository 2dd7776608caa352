/* The value axis, the grid, and the names along the x axis: where a value and a name go. */
#ifndef VIEW_CHART_IMAGE_AXES_H
#define VIEW_CHART_IMAGE_AXES_H

#include "view/chart/image/figure.h"

struct axes {
	const struct figure *fig;
	struct scene *scene;
	double left, top, right, bottom; /* of the plot; the caller sets them */
	double low, high, step;		 /* of the value axis */
	bool log;			 /* then those three are powers of ten */
	bool has_fractions;		 /* among the values on it */
	struct strlist ticks;		 /* its figures, from low upwards */
	const struct figure_item *names;
	size_t name_count;
	struct pen name_pen;
};

/* A logarithmic axis needs a positive value. */
void axes_init(struct axes *axes, const struct figure *fig, struct scene *scene, bool log);
void axes_release(struct axes *axes);

double axes_left_width(const struct axes *axes);
double axes_least_height(const struct axes *axes);
/* Settles the names' angle, and moves left, right and the scene's width so that they fit. */
void axes_fit_names(struct axes *axes, double least_slot);
double axes_names_height(const struct axes *axes);

double axes_slot(const struct axes *axes); /* the width of one place */
double axes_x(const struct axes *axes, size_t place);
double axes_y(const struct axes *axes,
	      double value); /* on a logarithmic axis, zero is the bottom */

void axes_draw_grid(const struct axes *axes); /* what lies behind the marks */
void axes_draw_labels(const struct axes *axes);

#endif
