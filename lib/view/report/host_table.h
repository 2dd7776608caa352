/* The table of all svchost groups, of which a chart shows only those that it draws. */
#ifndef VIEW_REPORT_HOST_TABLE_H
#define VIEW_REPORT_HOST_TABLE_H

#include "view/report/findings.h"

/* Folded away. It adds nothing if the trace type has no groups. */
void host_table_add(struct strbuf *out, const struct type_findings *type);

#endif
