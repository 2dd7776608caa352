/* The last stage: report.html, chart_editor.html, _issues.csv, _records.ndjson and a summary. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "record/stage.h"

/* With update, the saved results of metrics that the input does not have are kept. */
void report_run(struct stage *st, bool update);

#endif
