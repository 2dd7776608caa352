/* Many scenarios go into several tables, so that each fits on a printed page. The tables are of
 * about equal width, and each has the baseline first. Builds keep their order instead. */
#ifndef VIEW_REPORT_COLUMNS_H
#define VIEW_REPORT_COLUMNS_H

#include "view/report/findings.h"

#define COLUMNS_MOST 6

/* The scenarios of one table. All zero is before the first. */
struct scenario_columns {
	size_t v[COLUMNS_MOST], n;
	size_t next;
};

/* Moves on to the next table, of 2 to COLUMNS_MOST scenarios at most. False after the last. */
bool columns_next(struct scenario_columns *columns, const struct type_findings *type, size_t most);

#endif
