/* Placing a chart. Every part gets a band of its own, and the picture grows if they need more room
 * than the style gives, so that nothing is covered or cut off:
 *
 *	title, subtitle
 *	unit                      legend     legend.h
 *	value axis | marks                   axes.h, marks.h
 *	           | names
 *	notes
 *	svchost table                        svchost_table.h
 */
#ifndef VIEW_CHART_IMAGE_LAYOUT_H
#define VIEW_CHART_IMAGE_LAYOUT_H

#include "view/chart/image/scene.h"

/* Fills an empty scene from a checked sidecar. */
void layout_chart(struct scene *scene, const json_t *sidecar);

#endif
