/* report.html and chart_editor.html. The report's text and tables are all written here, so it reads
 * without JavaScript; web/ adds the interactive charts, sorting and filtering. */
#ifndef VIEW_REPORT_PAGE_H
#define VIEW_REPORT_PAGE_H

#include "view/report/findings.h"

void page_add(struct strbuf *out, const struct findings *findings);
void page_add_editor(struct strbuf *out);

#endif
