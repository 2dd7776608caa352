/* From the series of one metric to its sidecar. */
#ifndef VIEW_CHART_SIDECAR_BUILD_H
#define VIEW_CHART_SIDECAR_BUILD_H

#include "view/chart/chart_input.h"

/* Sets *sidecar to a checked one, or to NULL if nothing of the metric was chosen. */
int sidecar_build(struct stage *st, const struct chart_input *input,
		  const struct metric_series *chart, json_t **sidecar, struct err *err);

#endif
