/* The `issue` records of a stream, for the page and for _issues.csv. */
#ifndef VIEW_REPORT_ISSUES_H
#define VIEW_REPORT_ISSUES_H

#include "base/map.h"
#include "stream/record/stage.h"

/* Texts that the record lacks are empty. The functions below count on that. */
void issues_take(struct issues *list, struct record *rec);
size_t issues_count(const struct issues *list, enum severity severity);
/* The first of that kind, or NULL. */
const struct issue *issues_find(const struct issues *list, const char *kind);
void issues_sort(struct issues *list); /* the gravest first, then by kind */
void issues_add_csv(const struct issues *list, struct strbuf *csv);
/* The message less its file's folder, if the run says as much. Then the runs' messages are alike,
 * and a shared page does not show the path. It is interned in strings. */
const char *issue_brief(const struct issue *issue, struct map *strings);

#endif
