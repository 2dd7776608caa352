/* etw-diagnose as a stage. It passes the stream on, and adds the findings of each run from the
 * timeline that was cached with its tables. */
#ifndef TRACE_DIAGNOSE_DIAGNOSE_STUDY_H
#define TRACE_DIAGNOSE_DIAGNOSE_STUDY_H

#include "stream/record/stage.h"

void diagnose_study(struct stage *st);

#endif
