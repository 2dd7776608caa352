/* Saying which files were seen and are not used, and why. */
#ifndef STUDY_FIND_LEFT_OUT_H
#define STUDY_FIND_LEFT_OUT_H

#include "study/find/file_search.h"

/* These take all->files as the files that are used, sorted by their place. */

/* What was asked to be left out gets a remark, and what looks like a mistake a warning. */
void report_left_out(struct file_search *all);
/* Runs that the config lists or a folder stands for, and that have no files. */
void report_missing_runs(struct file_search *all);
/* Folders that became scenarios, although they look like runs. */
void report_doubtful_scenarios(struct file_search *all);

#endif
