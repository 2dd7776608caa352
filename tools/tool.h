/* How every program starts. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <stdlib.h>

#include "stream/record/stage.h"

static void tool_give_up(const char *cause)
{
	stage_report_exhausted(cause);
	_Exit(STATUS_ERROR);
}

static inline struct stage *tool_begin(const struct stage_spec *spec, int argc, char **argv)
{
	mem_on_exhausted(tool_give_up);
	return stage_begin(spec, argc, argv);
}

#endif
