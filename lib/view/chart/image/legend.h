/* The legend: the scenarios, or the layers of stacked bars, in a grid. */
#ifndef VIEW_CHART_IMAGE_LEGEND_H
#define VIEW_CHART_IMAGE_LEGEND_H

#include "view/chart/image/figure.h"

struct legend {
	const struct figure *fig;
	const struct figure_item *items;
	struct strlist texts;
	size_t columns;
	double width, height; /* 0 without entries */
};

void legend_init(struct legend *legend, const struct figure *fig); /* in one column */
void legend_spread(struct legend *legend, double width); /* as few rows as fit, filled evenly */
void legend_draw(const struct legend *legend, struct scene *scene, double left, double top);
void legend_release(struct legend *legend);

#endif
