/* The native engine: one trace to WPA-style tables. Calls share nothing, so any thread may make
 * them. */
#ifndef TRACE_ANALYSIS_NATIVE_H
#define TRACE_ANALYSIS_NATIVE_H

#include "format/etl/window.h"

/* Only recorded tables are made, so one without rows means that nothing happened. */
struct native_table {
	const char *name; /* of its file, with .csv */
	struct strbuf csv;
};

/* For the run record. */
struct native_run {
	double duration_s; /* of the window */
	unsigned os_build, cpus;
	uint32_t memory_mib; /* 0 if the trace does not say */
	uint64_t events, events_lost, buffers_lost;
};

/* It owns all that it points to. Release it after a failure too. */
struct native_result {
	struct native_run run;
	VEC(struct native_table) tables;
	/* They do not name the trace.
	 *   info, with a metric: not_recorded, unverified_table, approximation
	 *   warnings: events_lost, trace_cut_off, trace_damaged, self_check */
	struct issues issues;
	struct strlist recorded; /* the metrics that the tables hold */
	/* CPU time in the window by etl_process.index: from context switches, else from samples,
	 * else NULL. */
	double *process_cpu_ms;
	bool cpu_is_sampled;
	struct arena arena;
};

/* Opens a trace and writes each table, whole or not at all, into dir. Errors name the file. */
int native_export(const char *path, const struct etl_limits *limits, const char *dir,
		  struct native_result *result, struct err *err);
/* The same in memory, for an open trace. Errors do not name the file. */
int native_analyse(const struct etl_trace *trace, const struct etl_limits *limits,
		   struct native_result *result, struct err *err);
/* Only the run facts and the warnings of loss and damage, without reading events. */
void native_describe(const struct etl_trace *trace, struct native_result *result);
void native_release(struct native_result *result);

/* Whether some trace could give that built-in metric. */
bool native_has_metric(const char *key);
/* The names and revisions of the analyses, for the cache. The caller frees it. */
char *native_revision(void);

#endif
