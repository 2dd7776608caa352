/* The few lines that a run ends with. */
#ifndef VIEW_REPORT_SUMMARY_H
#define VIEW_REPORT_SUMMARY_H

#include "view/report/findings.h"

void summary_add(struct strbuf *out, const struct findings *findings, const char *report_path);

#endif
