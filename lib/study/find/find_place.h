/* Giving each file that was found its trace type, scenario and run. */
#ifndef STUDY_FIND_FIND_PLACE_H
#define STUDY_FIND_FIND_PLACE_H

#include "study/find/file_search.h"
#include "study/find/find.h"

/* These search, and set the run only where a folder names it. */
void place_operands(struct file_search *all, const struct find_options *options);
void place_by_config(struct file_search *all);

/* Applies the flags and the config's choices, and takes each path once. This and select_runs() keep
 * only the files that have a place. */
void select_files(struct file_search *all, const struct find_options *options);

/* Sets the other runs, and leaves out what would count twice. The files come sorted by trace type
 * and scenario, and leave in any order. */
void place_runs(struct file_search *all);
void select_runs(struct file_search *all, const struct find_options *options); /* by run_names */

#endif
