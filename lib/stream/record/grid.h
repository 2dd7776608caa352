/* A stream's stats and totals, arranged by trace type and metric, then by entity and scenario. */
#ifndef STREAM_RECORD_GRID_H
#define STREAM_RECORD_GRID_H

#include "stream/record/series.h"

struct grid_row {
	const char *entity;   /* the first of its spellings; NULL if the metric has no entities */
	struct series **stat; /* by scenario; NULL where there is none */
};

struct grid {
	const char *trace_type, *metric;
	VEC(struct grid_row) rows; /* by name, without case */
	struct series **total;	   /* by scenario */
};

struct grids {
	struct strlist scenarios; /* all that measured anything, in order */
	VEC(struct grid) all;	  /* in order */
	struct arena arena;
};

void grids_build(struct grids *grids, struct series_set *set, struct stage *st);
/* The baseline's number among the scenarios. -1 after a usage error that lists them; `why` says
 * what needs a baseline. */
long grids_find_baseline(const struct grids *grids, struct stage *st, const char *why);
void grids_release(struct grids *grids);

#endif
