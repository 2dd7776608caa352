/* From the series of one metric to its sidecar. */
#ifndef VIEW_CHART_SIDECAR_BUILD_H
#define VIEW_CHART_SIDECAR_BUILD_H

#include "view/chart/chart_input.h"
#include "view/chart/sidecar.h"

/* Sets *sidecar to a checked one, or to NULL if nothing of the metric was chosen. */
int sidecar_build(struct stage *st, const struct chart_input *input,
		  const struct metric_series *chart, json_t **sidecar, struct err *err);

/* The rest is shared by the build files. */

struct chosen_entity {
	const struct series *stat; /* a chosen one */
	bool in_total;
	size_t order; /* its place in the metric's `order`, or after them all */
};

struct sidecar_builder {
	const struct config *cfg;
	const struct chart_input *input;
	const struct metric_series *chart;
	const struct metric *metric;
	const char *baseline;
	enum sidecar_kind kind;
	enum rank_key plotted;
	const char *unit;
	size_t entity_count;
	VEC(struct chosen_entity) entities; /* as drawn */
	VEC(size_t) slots;		    /* of the scenarios, in input->scenarios */
	struct strlist left_out;	    /* labels of scenarios with nothing chosen */
};

/* Sets the subtitle, the axis label and the notes, from the sidecar's scenarios and entities. */
void build_captions(const struct sidecar_builder *build, json_t *sidecar);

#endif
