/* The builds of one trace type in their order, and a figure's value in each. */
#ifndef STUDY_TREND_HISTORY_H
#define STUDY_TREND_HISTORY_H

#include "stream/record/grid.h"
#include "study/compare/conditions.h"

#define HISTORY_MAX_BUILDS 50000 /* a month of one run a minute */

struct build {
	const char *name;
	const char *run, *rig; /* of its first run; the rig may be NULL */
	const char *time;      /* the start of its first run, or NULL */
	size_t scenario;       /* its number in the grids */
	size_t place_by_name;  /* which decides between equal times */
};

/* Set the first four; the rest starts as zero. */
struct history {
	const struct series_set *set;
	const struct grids *grids;
	struct conditions *conditions;
	bool by_time;

	VEC(struct build) builds;
	/* Ordered by time, the runs of a single scenario are the builds. Those of different rigs
	 * that overlap in time are one. */
	bool of_runs;
	struct map names; /* of the scenarios or runs, in their order */
	size_t *build_of; /* for each of those */
	struct arena arena;
};

/* One total or entity over the builds. A value is NaN where it was not measured. */
struct figures {
	double *values;	 /* each build's median, as the average rig would measure it */
	struct map rigs; /* "" for runs without one */
	double *by_rig;	 /* a row for each rig, brought to the same level */
};

/* Takes the grids of one trace type. False after an error. */
bool history_order(struct history *h, const struct grid *grids, size_t count, struct stage *st);
void history_release(struct history *h);

/* For each scenario, the series with the most runs, or NULL. The caller frees the list. */
const struct series **history_fullest(const struct history *h, const struct grid *grid);
/* The cells are by scenario. Where one is missing and that means 0, the fullest has the runs. */
struct figures history_figures(const struct history *h, struct series *const *cells,
			       const struct series *const *fullest);
/* No rig has measured both before this one of the n builds and from it on, so that a step there
 * cannot be told from the change of machines. */
bool figures_change_rigs_at(const struct figures *figures, size_t n, size_t build);
void figures_release(struct figures *figures);

#endif
