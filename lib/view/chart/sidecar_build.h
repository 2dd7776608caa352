/* From the series of one metric to its sidecar. */
#ifndef VIEW_CHART_SIDECAR_BUILD_H
#define VIEW_CHART_SIDECAR_BUILD_H

#include "view/chart/chart_input.h"
#include "view/chart/sidecar.h"

/* Sets *sidecar to a checked one, or to NULL if nothing of the metric was chosen. */
int build_sidecar(struct stage *st, const struct source *src, const struct source_chart *chart,
		  json_t **sidecar, struct err *err);

/* The rest is shared by the build files. */

struct build_entity {
	const struct series *stat; /* a chosen one */
	bool in_total;
	size_t order; /* its place in the metric's `order`, or after them all */
};

struct build {
	const struct config *cfg;
	const struct source *src;
	const struct source_chart *chart;
	const struct metric *metric;
	const char *baseline;
	enum sidecar_kind kind;
	enum rank_key plotted;
	const char *unit;
	size_t entity_count;
	VEC(struct build_entity) entities; /* as drawn */
	VEC(size_t) slots;		   /* of the scenarios, in src->scenarios */
	struct strlist left_out;	   /* labels of scenarios with nothing chosen */
};

/* Sets the subtitle, the axis label and the notes, from the sidecar's scenarios and entities. */
void build_captions(const struct build *build, json_t *sidecar);

#endif
