/* The cards under the headline: one for each resource, with who is behind its figure. */
#ifndef VIEW_REPORT_SECTIONS_TILES_H
#define VIEW_REPORT_SECTIONS_TILES_H

#include "view/report/findings.h"

void tiles_add(struct strbuf *out, const struct findings *findings);

#endif
