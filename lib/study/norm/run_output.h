/* The records and issues of one run. A run is read on any thread, so they are collected for the
 * stage to write later. */
#ifndef STUDY_NORM_RUN_OUTPUT_H
#define STUDY_NORM_RUN_OUTPUT_H

#include "stream/config/config.h"
#include "stream/record/stage.h"

struct run_output {
	struct where where;    /* without a run for ETWView's shared svchost/ folder */
	struct stage *direct;  /* if set, records go there at once */
	struct strbuf records; /* lines */
	struct strbuf line;
	struct issues issues;
	VEC(const char *) measured; /* keys of metrics */
};

void run_output_begin(struct run_output *out, const char *type); /* a record in line, with where */
void run_output_end(struct run_output *out);
/* The message follows the table's path. metric may be NULL. */
void run_output_issue(struct run_output *out, const char *path, const struct metric *metric,
		      enum severity severity, const char *kind, const char *fmt, ...)
	PRINTF_LIKE(6, 7);
void run_output_flush(struct run_output *out, struct stage *st); /* and releases it */

#endif
