/* Drawing the report's flame graphs from one trace. */
#ifndef TRACE_STACKS_FLAME_JOB_H
#define TRACE_STACKS_FLAME_JOB_H

#include "stream/cache/batch.h"
#include "trace/stacks/study_flames.h"

/* The data of a cache_job whose source is a trace: what to draw from it. */
struct flame_job {
	const struct config *config;
	const struct study_flames_options *options;
	const char *folder; /* the job's, relative to the output folder */
	/* The recording and its window, as its `run` record gives them; or NULL. */
	const char *origin;
	const char *tables; /* the folder that the trace was exported to, or NULL */
	struct strlist entities;
	bool takes_busiest; /* there is no ranking to follow, so the trace's own samples choose */
	bool takes_allocations; /* of the processes that allocate most, if they have stacks */
};

/* Writes the files into staging, and adds them and their records to the entry. It opens the trace
 * unless the stacks that were kept with its tables serve. */
int flames_draw(const struct cache_job *job, const char *staging, struct cache_entry *entry,
		bool *has_samples, struct err *err);

#endif
