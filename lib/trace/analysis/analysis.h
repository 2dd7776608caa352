/* An analysis: one subject, with its own state, that joins the one pass over a trace. Each is a
 * file of this folder and an entry of the list in native.c. */
#ifndef TRACE_ANALYSIS_ANALYSIS_H
#define TRACE_ANALYSIS_ANALYSIS_H

#include "trace/analysis/scheduler.h"
#include "trace/analysis/sum_table.h"

/* Any number may want the same event. They get all of the trace in time order, whatever the window.
 */
struct listener {
	const struct etl_subscription *events;
	void (*take)(void *state, const struct etl_event *event);
};

struct analysis {
	const char *name;
	unsigned revision; /* raise it when its tables change, so that cached ones are made again */
	const struct metric_info *metrics; /* this and the next end in { 0 } */
	const struct listener *listeners;  /* or NULL */
	/* Either may be NULL. */
	void (*take_run)(void *state, const struct run_interval *run);
	void (*take_wait)(void *state, const struct wait_interval *wait);
	/* NULL if the trace has nothing for it, and then it hears no more. */
	void *(*begin)(struct pass *pass);
	/* Writes its tables, and frees what is not the pass's. Also after a failure. */
	void (*finish)(void *state);
};

/* Reads the trace once for a list that ends in NULL, whose analyses finish in that order. Errors do
 * not name the file. */
int analyses_run(const struct analysis *const *analyses, const struct etl_trace *trace,
		 struct etl_window window, struct native_result *result, struct err *err);

#endif
