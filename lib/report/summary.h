/* The few lines that a run ends with. */
#ifndef REPORT_SUMMARY_H
#define REPORT_SUMMARY_H

#include "report/findings.h"

void summary_add(struct strbuf *out, const struct findings *findings, const char *report_path);

#endif
