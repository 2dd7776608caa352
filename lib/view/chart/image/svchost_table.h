/* The svchost table: each host's services, and a dot for each scenario that has that group. */
#ifndef VIEW_CHART_IMAGE_SVCHOST_TABLE_H
#define VIEW_CHART_IMAGE_SVCHOST_TABLE_H

#include "view/chart/image/figure.h"

double svchost_table_least_width(const struct figure *fig);
/* Across the scene. Returns the bottom. */
double svchost_table_draw(struct scene *scene, const struct figure *fig, double top);

#endif
