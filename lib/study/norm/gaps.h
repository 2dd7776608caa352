/* What a study's figures lack without any table being at fault: traces and snapshots that never
 * became tables, and tables that only some runs have. */
#ifndef STUDY_NORM_GAPS_H
#define STUDY_NORM_GAPS_H

#include "stream/record/run_index.h"
#include "study/norm/norm.h"
#include "study/norm/run_output.h"

/* All zero is empty. */
struct gaps {
	struct run_index index;
	VEC(struct run_gaps) runs;
	struct map metrics, paths;
	struct intmap measured, explained; /* of runs and metrics */
};

void gaps_take(struct gaps *gaps, struct record *rec);		    /* any record of the input */
void gaps_add_run(struct gaps *gaps, const struct run_output *out); /* once its tables are read */
void gaps_report(struct gaps *gaps, struct stage *st, const struct norm_options *options);
void gaps_release(struct gaps *gaps);

#endif
