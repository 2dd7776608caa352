/* The native engine: one trace to WPA-style tables. Calls share nothing, so any thread may make
 * them. */
#ifndef TRACE_ANALYSIS_NATIVE_H
#define TRACE_ANALYSIS_NATIVE_H

#include "format/etl/window.h"

struct native_table {
	const char *name; /* of its file, with .csv */
	struct strbuf csv;
	size_t rows; /* none means that nothing happened: only recorded tables are made */
};

/* For an issue record. The message does not name the trace.
 *   info, with a metric: not_recorded, unverified_table, approximation
 *   warnings: events_lost, trace_cut_off, trace_damaged, self_check */
struct native_note {
	bool is_warning;
	const char *kind;
	const char *metric; /* or NULL */
	const char *message;
	int64_t offset; /* in the trace, or -1 */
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
	VEC(struct native_note) notes;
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
/* Only the run facts and the notes on loss and damage, without reading events. */
void native_describe(const struct etl_trace *trace, struct native_result *result);
void native_release(struct native_result *result);

/* Whether some trace could give that built-in metric. */
bool native_has_metric(const char *key);

#endif
