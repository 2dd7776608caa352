/* What is in a trace whose metrics say little: its events and its spans, by name. */
#ifndef VIEW_REPORT_CONTENTS_H
#define VIEW_REPORT_CONTENTS_H

#include "view/report/findings.h"

#define NOTE_EVENTS_OUTSIDE "events_outside"
#define NOTE_SPANS_LEFT_OUT "spans_left_out"

/* Passes over any record but an `event_count` or a `span_count` of a run. */
void contents_take(struct findings *findings, struct stage *st, struct record *rec);
void contents_sort(struct findings *findings);

/* Only the report of one run shows them. */
static inline bool contents_are_shown(const struct findings *findings)
{
	return findings->event_counts.n && findings_are_of_one_run(findings);
}

/* Is it the metric that counts the same events? */
bool contents_repeat(const struct topic *topic);
char *contents_sentence(const struct findings *findings); /* the caller frees it */

#endif
