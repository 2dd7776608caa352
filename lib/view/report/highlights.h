/* The totals that stand for a study: the main metric of each resource, and any other that a reader
 * must not miss. The page, its picture and the terminal all count and show these. */
#ifndef VIEW_REPORT_HIGHLIGHTS_H
#define VIEW_REPORT_HIGHLIGHTS_H

#include "view/report/findings.h"

#define HIGHLIGHTS_MOST 16

struct highlights {
	const struct result *v[HIGHLIGHTS_MOST];
	size_t n;
	size_t more; /* that found no room */
};

/* Marks the main results and topics, and fills in the findings' topics and scores. Call it once
 * the results are in place. */
void highlights_mark(struct findings *findings);
/* Main topics come before the others, and among themselves by resource. */
int topics_compare_main(const struct topic *a, const struct topic *b);

/* These have at most room results, by resource, with start-up time first. */

/* Of the main metrics that were compared, one result for each resource: the worst if any is worse,
 * and else the one that changed most. */
struct highlights highlights_by_resource(const struct findings *findings, size_t room);
/* The same for each resource and trace type. A scenario that is worse comes with the best one. */
struct highlights highlights_by_trace_type(const struct findings *findings, size_t room);
/* The other totals that have the outcome of highlights_other_news(), the largest first, but those
 * last that only repeat a main metric. */
struct highlights highlights_others(const struct findings *findings, size_t room);
/* Of one scenario: its main metrics, and where those are few, the totals that say most beside
 * them. Bytes sent and received can both be among them. */
struct highlights highlights_of_profile(const struct findings *findings, size_t room);
/* If there is one scenario, the first of its highlights that names a consumer; or NULL. */
const struct result *highlights_profile_lead(const struct findings *findings);

/* Other totals are news if they got worse, or if they got better while no main metric moved.
 * OUTCOME_SAME if there is no such total. */
enum outcome highlights_other_news(const struct score *score);
/* "main metrics", or "totals" where the score counts every total. */
const char *score_noun(const struct score *score, size_t count);

#endif
