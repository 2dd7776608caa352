/* Each trace's check of its own context switches, whose layout a later Windows could change. */
#ifndef TRACE_ANALYSIS_SCHEDULER_CHECK_H
#define TRACE_ANALYSIS_SCHEDULER_CHECK_H

#include "trace/analysis/scheduler.h"

/* The two measures of CPU time in the window, without Idle. */
struct cpu_totals {
	double precise_ms, sampled_ms, samples;
	bool has_samples;     /* anywhere in the trace */
	int64_t first_sample; /* 0 without any */
};

void scheduler_check(const struct scheduler *scheduler, const struct cpu_totals *totals);

#endif
