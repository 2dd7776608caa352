/* etw-diagnose: the findings of one trace, or of each run of a stream. */
#ifndef TRACE_DIAGNOSE_DIAGNOSE_H
#define TRACE_DIAGNOSE_DIAGNOSE_H

#include "format/etl/window.h"
#include "stream/record/stage.h"

struct diagnose_options {
	struct etl_limits limits;
	bool merge;
};

void diagnose_run(struct stage *st, const struct diagnose_options *options);

#endif
