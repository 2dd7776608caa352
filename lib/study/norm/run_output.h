/* The records and issues of one run. A run is read on any thread, so they are collected for the
 * stage to write later. */
#ifndef STUDY_NORM_RUN_OUTPUT_H
#define STUDY_NORM_RUN_OUTPUT_H

#include "stream/record/spool.h"
#include "stream/record/stage.h"

struct run_output {
	struct where where;   /* without a run for ETWView's shared svchost/ folder */
	struct stage *direct; /* if set, records go there at once */
	struct spool records;
	bool has_lost_records; /* the failure tells why */
	struct err failure;
	struct strbuf line;
	struct issues issues;
	struct strlist measured; /* keys of metrics */
};

void run_output_begin(struct run_output *out, const char *type); /* a record in line, with where */
void run_output_end(struct run_output *out);
void run_output_flush(struct run_output *out, struct stage *st); /* and releases it */

#endif
