/* A `change` record, and what it means to a reader. */
#ifndef VIEW_REPORT_CHANGE_H
#define VIEW_REPORT_CHANGE_H

#include "base/map.h"
#include "base/words.h"
#include "stream/record/record.h"

/* An entity's verdict holds up among its many neighbours if q is at most this. */
#define CHANGE_MAX_Q 0.05

/* The verdict, joined with the metric's direction. */
enum outcome {
	OUTCOME_BETTER,
	OUTCOME_WORSE,
	OUTCOME_HIGHER, /* these two: neither better nor worse */
	OUTCOME_LOWER,
	OUTCOME_SAME,
	OUTCOME_INCONCLUSIVE,
	OUTCOME_UNTESTED, /* one run on a side */
	OUTCOME_UNEQUAL,  /* sums over traces of different lengths */
	OUTCOME_REGROUPED,
	OUTCOME_ONE_SIDED, /* no value on the other, so no delta */
	OUTCOME_COUNT
};

/* Figures that the record lacks are NaN. */
struct change {
	const char *trace_type, *metric, *scenario, *baseline, *unit;
	const char *entity; /* NULL for the total */
	const char *reason; /* why there is no verdict, or NULL */
	enum outcome outcome;
	bool is_new, is_gone;
	bool combined; /* overlaps other entities */
	double mean, baseline_mean, delta, delta_pct, ci_low, ci_high, p, q, runs_needed;
	double threshold_pct;
};

/* False if the record lacks its metric or its baseline. Texts are interned in strings. */
bool change_parse(struct change *change, struct record *rec, struct map *strings);

bool change_has_direction(const struct change *change); /* is it higher or lower? */
bool change_is_firm(const struct change *change);	/* and does that survive q? */
struct words change_percent(const struct change *change, const char *minus);

const char *outcome_word(enum outcome outcome);
const char *outcome_tone(enum outcome outcome); /* a class in report.css */

#endif
