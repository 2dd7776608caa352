/* The report's flame graphs from one trace, kept for as long as nothing that decides them changes.
 */
#ifndef TRACE_STACKS_TRACE_FLAMES_H
#define TRACE_STACKS_TRACE_FLAMES_H

#include "base/map.h"
#include "trace/stacks/study_flames.h"

/* One run's trace, and what to draw from it. */
struct flame_job {
	struct where where;
	const char *path;
	struct strlist entities;
	bool takes_busiest; /* there is no ranking to follow, so the trace's own samples choose */
};

/* Writes the files below the output folder, then their records and issues, except records whose
 * svg is in announced. False if the trace has no samples, which it leaves the caller to report. */
bool trace_flames_make(struct stage *st, const struct flame_job *job,
		       const struct study_flames_options *options, const struct map *announced);

#endif
