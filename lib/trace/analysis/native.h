/* The native engine: one trace to WPA-style tables. Calls share nothing, so any thread may make
 * them. */
#ifndef TRACE_ANALYSIS_NATIVE_H
#define TRACE_ANALYSIS_NATIVE_H

#include "stream/record/track.h"
#include "trace/analysis/event_counts.h"
#include "trace/analysis/span.h"

/* Only recorded tables are made, so one without rows means that nothing happened. */
struct native_table {
	const char *name; /* of its file, with .csv */
	struct strbuf csv;
};

/* It owns all that it points to. Release it after a failure too. */
struct native_result {
	struct etl_window window; /* that the tables cover */
	VEC(struct native_table) tables;
	/* They do not name the trace.
	 *   info, with a metric: not_recorded, unverified_table, approximation
	 *   warnings: events_lost, trace_cut_off, trace_damaged, self_check */
	struct issues issues;
	struct strlist recorded; /* the metrics that the tables hold */
	/* CPU time in the window by etl_process.index: from context switches, else from samples,
	 * else NULL. NaN for a process that a trimmed trace left out. */
	double *process_cpu_ms;
	bool cpu_is_sampled;
	struct event_tally events; /* those in the window; none if spans are asked for */
	struct span_set spans;
	const struct track_request *track_request; /* or NULL */
	struct track_list tracks;
	struct code_request *code; /* or NULL; see cpu_code.h */
};

/* Errors do not name the file. The window points to the limits. */
int native_window(const struct etl_trace *trace, const struct etl_limits *limits,
		  struct etl_window *window, struct err *err);
int native_analyse(const struct etl_trace *trace, const struct etl_limits *limits,
		   struct native_result *result, struct err *err);
/* The same pass, with the spans that are asked for, also of kinds that the export leaves out. The
 * result borrows the request. */
int native_find_spans(const struct etl_trace *trace, const struct etl_limits *limits,
		      const struct span_request *request, struct native_result *result,
		      struct err *err);
/* The same pass, with other steps or processes in its tracks. */
int native_find_tracks(const struct etl_trace *trace, const struct etl_limits *limits,
		       const struct track_request *request, struct native_result *result,
		       struct err *err);
/* The same pass, with the tables of modules and perhaps functions. It fills in the request. */
int native_find_code(const struct etl_trace *trace, const struct etl_limits *limits,
		     struct code_request *request, struct native_result *result, struct err *err);
void native_release(struct native_result *result);

/* Adds the metrics whose first events in the window a ring has overwritten. */
void native_list_overwritten(const struct etl_trace *trace, struct etl_window window,
			     struct strlist *metrics);
/* Whether some trace could give that built-in metric. */
bool native_has_metric(const char *key);
/* Adds the keys of all of those; and what an analysis declares of one, or NULL. */
void native_list_metrics(struct strlist *keys);
const struct metric_info *native_find_metric(const char *key);
/* A stored notice that the metric was not recorded, with today's advice, for the caller to free.
 * NULL for any other text. */
char *native_renew_advice(const char *key, const char *notice);
/* Adds the file name and the header line of each table that some trace could give. */
void native_list_headers(struct strlist *names, struct strlist *headers);
/* The names and revisions of the analyses, for the cache. The caller frees it. */
char *native_revision(void);

#endif
