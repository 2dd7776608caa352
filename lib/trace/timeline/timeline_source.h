/* Where a run's timeline comes from: the pass over a trace, or the file that its export left with
 * the tables. Both give the same tracks and spans. */
#ifndef TRACE_TIMELINE_TIMELINE_SOURCE_H
#define TRACE_TIMELINE_TIMELINE_SOURCE_H

#include "stream/cache/cache.h"
#include "stream/record/timeline.h"
#include "trace/analysis/native.h"

/* Fills a zeroed timeline from what native_analyse() or native_find_tracks() gave. */
void timeline_of_result(struct timeline *timeline, const struct etl_trace *trace,
			const struct native_result *result);
/* For a cache's producer. The file's hash goes into the `run` record, as `timeline`. */
int timeline_cache(const struct etl_trace *trace, const struct native_result *result, json_t *run,
		   const char *staging, struct cache_entry *entry, struct err *err);

/* What a stream says of one run. Each may be NULL. */
struct timeline_source {
	struct where where;
	const char *trace;  /* its path; the file may be gone */
	const char *engine; /* of its `run` record */
	const char *dir, *hash;
};

/* The runs of a stream that have a trace, a `run` record or a table. All zero is empty. */
struct timeline_sources {
	VEC(struct timeline_source) all; /* in order of arrival */
	struct run_index index;
	struct map texts;
};

void timeline_sources_take(struct timeline_sources *sources, struct record *rec); /* every one */
void timeline_sources_release(struct timeline_sources *sources);

/* Why the run has no timeline, as a clause such as "wpaexporter made its tables"; else NULL. */
const char *timeline_source_lack(const struct timeline_source *source);
/* Fills a zeroed timeline, which is to be released after a failure too. Errors name the file. */
int timeline_load(struct timeline *timeline, const struct timeline_source *source, struct err *err);

#endif
