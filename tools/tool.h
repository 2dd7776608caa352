/* How every program starts. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <stdlib.h>

#include "stream/record/stage.h"

static void tool_out_of_memory(void)
{
	stage_report_exhausted();
	_Exit(STATUS_ERROR);
}

static inline struct stage *tool_begin(const struct stage_spec *spec, int argc, char **argv)
{
	mem_on_exhausted(tool_out_of_memory);
	return stage_begin(spec, argc, argv);
}

#endif
