/* Choosing and ordering the entities of each chart. */
#ifndef STUDY_RANK_RANK_H
#define STUDY_RANK_RANK_H

#include "stream/record/grid.h"

/* All zero, with top at -1, ranks as the config says. */
struct rank_options {
	const char *by, *mode;
	long top;
	bool no_peakify;
	struct strlist trace_types, metrics, scenarios, entities, excludes; /* globs */
};

/* Sets rank, position, plotted and value in the chosen stats, and clears them in the others.
 * Returns -1 after stage_fatal(). */
int rank_choose(struct stage *st, struct series_set *set, const struct rank_options *options);

/* Warns of each pattern that matches nothing, or else if they leave nothing together. */
void rank_check_patterns(struct stage *st, const struct grids *grids,
			 const struct rank_options *options, bool any_chosen);

/* etw-rank: reads the stream, chooses, and writes it again. */
void rank_run(struct stage *st, const struct rank_options *options, bool keep);

#endif
