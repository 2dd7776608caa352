/* Exporting one trace through the cache, with either engine. */
#ifndef TRACE_EXPORT_JOB_H
#define TRACE_EXPORT_JOB_H

#include "format/etl/window.h"
#include "stream/cache/cache.h"
#include "trace/export/engine.h"

struct export_job {
	struct where where;
	const char *trace, *dir; /* absolute */
	const struct engine *engine;
	const struct etl_limits *limits;
	double time_limit_s;
	bool force;

	/* The outcome */
	struct cache_entry tables, services;
	char *failure, *services_failure; /* or NULL */
};

void export_job_run(struct export_job *job); /* on any thread */
/* Writes the outcome as records, and releases it. */
void export_job_announce(struct export_job *job, struct stage *st, const struct map *announced);

#endif
