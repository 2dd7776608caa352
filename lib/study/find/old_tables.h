/* Which of the tables that we exported earlier belong to the study. The rules are in
 * stream/cache/leftover.h, and these give it what the search has found. Call them in this order. */
#ifndef STUDY_FIND_OLD_TABLES_H
#define STUDY_FIND_OLD_TABLES_H

#include "study/find/file_search.h"
#include "study/find/find.h"

void old_tables_gather(struct file_search *all); /* before select_files() */
/* After it. Removes the tables that must not take a run number. */
void old_tables_survey(struct file_search *all);
/* After place_runs(). Takes the scenario from those that are left out, and says so. */
void old_tables_judge(struct file_search *all, const struct find_options *options);

#endif
