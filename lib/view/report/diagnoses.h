/* What etw-diagnose found, for the page and the terminal summary. */
#ifndef VIEW_REPORT_DIAGNOSES_H
#define VIEW_REPORT_DIAGNOSES_H

#include "stream/record/stage.h"

#define NOTE_NOT_CHECKED "not_checked"
#define NOTE_FINDINGS_LEFT_OUT "findings_left_out"

struct findings;

struct report_diagnosis {
	struct where where;
	const char *pattern, *message;
	const char *entity, *next; /* or NULL */
	double start_ms, end_ms, rank;
	bool is_inferred, is_unverified;
	json_t *record;
	size_t scenario_place;
};

/* In how many runs of a scenario a pattern was found, of those that could be checked for it. */
struct pattern_count {
	struct where where;
	const char *pattern;
	size_t found, checked;
	size_t scenario_place;
};

/* All zero is empty. Both lists are by trace type and then scenario, in the report's order. */
struct report_diagnoses {
	VEC(struct report_diagnosis) all; /* of a run, the worst first */
	VEC(struct pattern_count) counts;
	/* The patterns that some run shows; those that were checked for in vain; and the rest. */
	struct strlist found, absent, unchecked;
};

/* Passes over any record but a `diagnosis` or a `diagnosis_count`. */
void diagnoses_take(struct findings *findings, struct stage *st, struct record *rec);
void diagnoses_arrange(struct findings *findings);
void report_diagnoses_release(struct report_diagnoses *diagnoses);

const char *pattern_title(const char *pattern); /* such as "Lock contention" */
bool pattern_is_unverified(const struct report_diagnoses *diagnoses, const char *pattern);
/* Such as "app.exe stopped responding." The caller frees it, and the next one's. */
char *diagnosis_sentence(const struct report_diagnosis *diagnosis);
/* The titles for a sentence: "hangs, paging or packet loss". */
char *patterns_listed(const struct strlist *patterns);
/* The worst diagnosis, if the report is of one trace; else NULL. */
const struct report_diagnosis *diagnoses_leader(const struct findings *findings);

#endif
