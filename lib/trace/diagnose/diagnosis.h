/* What is wrong in one run, as its timeline shows it. Each pattern is a file of this folder. */
#ifndef TRACE_DIAGNOSE_DIAGNOSIS_H
#define TRACE_DIAGNOSE_DIAGNOSIS_H

#include "stream/record/timeline.h"

/* Each is the file NAME.c, which defines NAME_pattern. */
#define PATTERNS(X)                                                                                \
	X(hang)                                                                                    \
	X(contention)                                                                              \
	X(paging)                                                                                  \
	X(periodic_cpu)                                                                            \
	X(memory_growth)                                                                           \
	X(slow_lookup)                                                                             \
	X(packet_loss)                                                                             \
	X(driver_latency)                                                                          \
	X(gc_pressure)
#define PATTERN_NUMBER(name) PATTERN_##name,

enum { PATTERNS(PATTERN_NUMBER) PATTERN_COUNT };

struct exam;

struct pattern {
	const char *name;
	/* Adds what it finds and gives NULL, or says why the run cannot be checked. */
	const char *(*check)(struct exam *exam);
	bool is_unverified; /* no real trace has shown it */
};

extern const struct pattern *const patterns[PATTERN_COUNT];

struct diagnosis {
	const struct pattern *pattern;
	const char *entity; /* borrowed from the timeline; NULL for the machine */
	int64_t pid, tid;   /* or -1 */
	double start_ms, end_ms;
	double cost_ms; /* roughly the time that it cost, which orders the findings */
	bool is_inferred;
	json_t *evidence;
	struct strbuf message, next; /* the second is empty if there is no trace to look at */
	size_t serial;		     /* in order of arrival */
};

struct diagnoses {
	VEC(struct diagnosis) all; /* the worst first */
	struct pattern_outcome {
		const char *unchecked; /* why, or NULL */
		size_t found, left_out;
	} of[PATTERN_COUNT];
};

/* files are those of the recording, for the commands that look closer; there may be none. */
void diagnoses_find(struct diagnoses *found, const struct timeline *timeline,
		    const struct config *cfg, const struct strlist *files);
void diagnoses_release(struct diagnoses *found);

#endif
