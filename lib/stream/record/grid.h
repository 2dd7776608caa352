/* A stream's stats and totals, arranged by trace type and metric, then by entity and scenario. */
#ifndef STREAM_RECORD_GRID_H
#define STREAM_RECORD_GRID_H

#include "stream/record/series.h"

struct grid_row {
	const char *entity;   /* the first of its spellings; NULL if the metric has no entities */
	struct series **stat; /* by scenario; NULL where there is none */
	size_t entity_number; /* that of its series */
};

struct grid {
	const char *trace_type, *metric;
	VEC(struct grid_row) rows; /* by name, without case */
	struct series **total;	   /* by scenario */
};

struct grids {
	struct strlist scenarios; /* all that measured anything, in order */
	VEC(struct grid) all;	  /* in order */
	/* Set by grids_find_baseline(): with previous or last:N, only this scenario is compared. */
	bool only_newest;
	size_t newest;
	struct arena arena;
};

void grids_build(struct grids *grids, struct series_set *set, struct stage *st);
/* The baseline's number among the scenarios. -1 after a usage error that lists them; `why` says
 * what needs a baseline. A first build is its own previous one. */
long grids_find_baseline(struct grids *grids, struct stage *st, const char *why);
/* The scenario's series with the most runs: they are those that measured the metric. Or NULL. */
const struct series *grid_fullest(const struct grid *grid, size_t scenario);
/* Is it (other) or (seen once), and of different entities in different scenarios? That happens
 * where results were joined after etw-agg. */
bool grid_row_is_folded_apart(const struct grids *grids, const struct grid_row *row);
void grids_release(struct grids *grids);

#endif
