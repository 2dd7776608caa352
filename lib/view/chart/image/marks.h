/* What stands for the values: markers, lines, bars, whiskers and figures. */
#ifndef VIEW_CHART_IMAGE_MARKS_H
#define VIEW_CHART_IMAGE_MARKS_H

#include "view/chart/image/axes.h"

double marks_least_slot(const struct figure *fig);
double marks_headroom(const struct figure *fig); /* what they need above the highest value */
void marks_draw_bands(const struct axes *axes);
void marks_draw(const struct axes *axes);
void marks_draw_markers(struct scene *scene, const struct figure *fig, const struct point *at,
			size_t count, const struct figure_item *scenario, double size);

#endif
