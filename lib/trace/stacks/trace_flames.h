/* The report's flame graphs from one trace, kept until something that decides them changes. */
#ifndef TRACE_STACKS_TRACE_FLAMES_H
#define TRACE_STACKS_TRACE_FLAMES_H

#include "stream/cache/batch.h"
#include "trace/stacks/study_flames.h"

/* The data of a cache_job whose source is a trace: what to draw from it. */
struct flame_job {
	const struct config *config;
	const struct study_flames_options *options;
	const char *folder; /* the job's, relative to the output folder */
	/* The recording and its window, as its `run` record gives them; or NULL. */
	const char *origin;
	struct strlist entities;
	bool takes_busiest; /* there is no ranking to follow, so the trace's own samples choose */
};

/* As a cache_batch's fetch. Symbol servers are shared, so it runs on the stage's thread. */
void trace_flames_fetch(struct cache_job *job);
/* In its place, for a job whose trace is gone. False unless the cache has all the pictures that
 * were drawn from the job's origin. */
bool trace_flames_recall(struct cache_job *job);
/* Writes the records and issues, except records whose svg the batch has as announced. False if the
 * trace has no samples, which it leaves the caller to report. */
bool trace_flames_announce(const struct cache_job *job);

#endif
