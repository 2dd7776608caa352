/* The work of etw-dump: one trace, seen in one of four ways. */
#ifndef TRACE_DUMP_DUMP_H
#define TRACE_DUMP_DUMP_H

#include "stream/record/stage.h"
#include "trace/analysis/native.h"

/* Counts are -1 if they were not given, and min_cpu_pct is negative. */
struct dump_options {
	bool info, processes, tree, events;
	struct etl_limits limits;
	long top;
	double min_cpu_pct;
	struct strlist providers, names; /* globs */
	long pid, limit;
};

void dump_run(struct stage *st, const struct dump_options *options);

/* The rest is shared by dump*.c. */

struct dump {
	struct stage *stage;
	const struct dump_options *options;
	const char *path;
	const struct etl_trace *trace;
	struct etl_window window;     /* all of time, without --range and --marks */
	struct native_result summary; /* for events, only the warnings of loss and damage */
	bool as_text;		      /* the format is `table` */
};

void dump_processes(const struct dump *dump);
void dump_tree(const struct dump *dump);
void dump_events(const struct dump *dump);

#endif
