/* What went wrong with a table and its sums, as issues of its run. */
#ifndef STUDY_NORM_TABLE_ISSUES_H
#define STUDY_NORM_TABLE_ISSUES_H

#include "study/norm/samples.h"
#include "study/norm/sum.h"

/* The message follows the table's path. metric may be NULL. */
void table_issue(const struct bound_table *table, const struct metric *metric,
		 enum severity severity, const char *kind, const char *fmt, ...) PRINTF_LIKE(5, 6);
void table_unreadable(const struct bound_table *table, const struct err *err); /* as an issue */

void table_report_rows(const struct bound_table *table, const struct sums *sums); /* odd ones */
/* Has the run measured it? If not, an issue says why. */
bool table_check_sum(const struct bound_table *table, const struct sum *sum);
/* For a sum whose figures have no levels. */
void table_report_summed_peaks(const struct bound_table *table, const struct sum *sum);

#endif
