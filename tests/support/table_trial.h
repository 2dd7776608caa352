/* Reads a table in memory in a chosen way, and describes all that came of it. */
#ifndef TESTS_TABLE_TRIAL_H
#define TESTS_TABLE_TRIAL_H

#include "study/norm/rows.h"

/* Every row's offset and cells, then any error. */
char *trial_cells(struct span bytes, struct dialect dialect);
/* With the built-in blocks: a line "metric entity pid sum rows" for each figure, the sum exact and
 * in the column's unit; then, after a line "--", what was dropped or went wrong. */
char *trial_sums(struct span bytes, enum scan_method method, unsigned threads);

#endif
