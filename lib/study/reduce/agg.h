/* etw-agg: from samples to one value per run, and summaries across the runs. */
#ifndef STUDY_REDUCE_AGG_H
#define STUDY_REDUCE_AGG_H

#include "stream/record/stage.h"

struct agg_options {
	const char *missing;  /* "zero", "skip", or NULL for each metric's own rule */
	long max_entities;    /* -1 if it is not given */
	struct strlist gates; /* as for etw-diff; their entities are never folded */
	bool fold;	      /* the names that one run of a large study has */
	bool per_second, raw, update, validate;
};

void agg_run(struct stage *st, const struct agg_options *options);

#endif
