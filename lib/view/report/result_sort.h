/* The order of a result's stats and changes: the largest first, and equal ones by name. */
#ifndef VIEW_REPORT_RESULT_SORT_H
#define VIEW_REPORT_RESULT_SORT_H

#include "view/report/findings.h"

void result_sort(struct result *result);

#endif
