/* How every program starts. */
#ifndef TOOLS_TOOL_H
#define TOOLS_TOOL_H

#include <stdlib.h>

#include "base/parallel.h"
#include "stream/record/stage.h"

static void tool_give_up(const char *cause)
{
	stage_report_exhausted(cause);
	_Exit(STATUS_ERROR);
}

static inline struct stage *tool_begin(const struct stage_spec *spec, int argc, char **argv)
{
	struct err err;

	mem_on_exhausted(tool_give_up);

	struct stage *st = stage_begin(spec, argc, argv);

	if (stage_ok(st) && parallel_read_environment(&err) < 0)
		stage_usage(st, "%s", err.text);
	return st;
}

#endif
