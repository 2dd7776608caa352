/* etw-stacks --stage: flame graphs of a study's top processes, for the report. */
#ifndef STACKS_STUDY_FLAMES_H
#define STACKS_STUDY_FLAMES_H

#include "etl/window.h"
#include "record/stage.h"
#include "stacks/symbol_path.h"

#define STUDY_FLAMES_TOP 3u

struct study_flames_options {
	size_t top; /* processes of each trace type; 0 for all that are ranked */
	struct etl_limits limits;
	struct symbol_path *symbol_path; /* NULL switches PDB files off */
	bool force;
};

/* Passes the stream on, and adds `flame` records. */
void study_flames_run(struct stage *st, const struct study_flames_options *options);

#endif
