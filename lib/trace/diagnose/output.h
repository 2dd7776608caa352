/* Findings as records or as sentences, and what is said of each scenario's runs together. */
#ifndef TRACE_DIAGNOSE_OUTPUT_H
#define TRACE_DIAGNOSE_OUTPUT_H

#include "trace/diagnose/diagnosis.h"

struct lack_count {
	const char *why;
	size_t runs;
};

/* Of the runs of one scenario. All zero is empty. */
struct pattern_tally {
	struct where where; /* without a run; all NULL for a trace that is read alone */
	size_t runs;
	struct pattern_runs {
		size_t found, checked, left_out;
		VEC(struct lack_count) lacks;
	} of[PATTERN_COUNT + 1]; /* the last has the runs without a timeline */
};

void pattern_tally_add(struct pattern_tally *tally, const struct diagnoses *found);
void pattern_tally_add_lack(struct pattern_tally *tally, const char *why); /* borrows the clause */
void pattern_tally_release(struct pattern_tally *tally);

bool diagnose_output_is_text(const struct stage *st);
void diagnoses_write(const struct diagnoses *found, const struct where *where, struct stage *st);
void pattern_tally_write(const struct pattern_tally *tally, struct stage *st);

#endif
