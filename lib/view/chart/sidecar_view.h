/* What a sidecar's top, log and hidden scenarios leave of it. The browser's makeChart() does the
 * same, and tests/data/chart_cases.json holds both to the same answers. */
#ifndef VIEW_CHART_SIDECAR_VIEW_H
#define VIEW_CHART_SIDECAR_VIEW_H

#include <jansson.h>

/* A new reference to a sidecar with only what is drawn, and captions that say so. Its log is true
 * only if the axis is logarithmic, and then a cell that has no place on it is null. It shares
 * parts with the checked sidecar that it is made from. */
json_t *sidecar_view(const json_t *sidecar);

#endif
