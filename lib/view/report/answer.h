/* What matters most in the findings. The page and the terminal summary both start from here. */
#ifndef VIEW_REPORT_ANSWER_H
#define VIEW_REPORT_ANSWER_H

#include "view/report/findings.h"

/* One sentence, such as "Tuned is better than Stock on 4 of 6 main metrics, and worse on 1." */
char *answer_headline(const struct findings *findings);
/* What to say beside it of the totals that could get no verdict, or NULL. The caller frees both. */
char *answer_caveat(const struct findings *findings);
/* Of the findings' setback, and of their trail. Each is NULL or for the caller to
 * free. */
char *answer_setback_sentence(const struct findings *findings);
char *answer_code_sentence(const struct findings *findings);
/* These name the main metrics that got worse, and the totals that highlights_others() gives. Each
 * is NULL or for the caller to free. */
char *answer_worse_mains_sentence(const struct findings *findings);
char *answer_others_sentence(const struct findings *findings);
/* That the latest build is worse, or that there are too few for a trend; or NULL. The caller frees
 * it. */
char *answer_trend_remark(const struct findings *findings);
struct words answer_run_counts(const struct findings *findings); /* "5 runs each", or empty */

/* Does an earlier metric of its trace type come from the same table? */
bool answer_is_echo(const struct topic *topic);
/* CPU time says more than the utilisation or the context switches that follow from it, and an
 * unverified figure should not lead. */
bool answer_is_secondary(const struct topic *topic);
/* Can the change be named as a part of its total's? */
bool answer_is_mover(const struct topic *topic, const struct change *change);
/* Behind a worse total, its culprit. Else the entity that moved furthest in the direction of the
 * total, by the same standard: it has a tenth of the change, and a verdict if the total has one.
 * NULL if there is none, or if both it and the total may have moved by chance. */
const struct change *answer_top_mover(const struct result *result);
/* Sets the results' culprits and the findings' setback and trail, once the results are in place. */
void answer_find_culprits(struct findings *findings);
/* The largest single entity that is in the total and not the cost of recording, or NULL. A mean,
 * such as that of the processors, has none. */
const struct series *answer_top_consumer(const struct result *result);
/* The same, but NULL if it is no large part, or where the entities are only parts of a whole, as
 * page lists are. */
const struct series *answer_top_culprit(const struct result *result);
/* Is it a single entity of the total, and does it matter beside that? */
bool answer_is_large_part(const struct result *result, const struct series *stat);
/* How many other consumers are just as large. If second is not NULL, it gets the first of them. */
size_t answer_count_ties(const struct result *result, const struct series *top,
			 const struct series **second);
/* Is the cost of recording larger than that one? */
bool answer_recorder_leads(const struct result *result, const struct series *top);
/* The entity's part of the total, from 0 to 1; NaN if it is no part of one. */
double answer_share(const struct result *result, const struct series *stat);
double answer_total(const struct result *result);	 /* its mean, or NaN */
const char *answer_absence(const struct result *result); /* why it has no figure */

#endif
