/* The lines and the cells of the terminal's summary, in which users' text stays printable. */
#ifndef VIEW_REPORT_SUMMARY_TEXT_H
#define VIEW_REPORT_SUMMARY_TEXT_H

#include "base/table.h"
#include "view/report/findings.h"

#define INDENT "  "

void line_add(struct strbuf *out, const char *fmt, ...) PRINTF_LIKE(2, 3);
void name_add(struct strbuf *out, const char *name);	   /* shortened */
void cell_add_name(struct table *table, const char *name); /* likewise */
void cell_add_figure(struct table *table, struct words figure, const char *unit);
/* The title of its total, and its trace type if there are several. above is the topic of the row
 * before, or NULL: what that says is not repeated, and a further metric of its resource is
 * indented. */
void cell_add_topic(struct table *table, const struct topic *topic, const struct topic *above);
/* Releases the table. An empty one has no title. */
void table_add_titled(struct strbuf *out, const char *title, struct table *table);

#endif
