/* Asks the pass for sampled CPU time by module and function. The trace must have all its images. */
#ifndef TRACE_ANALYSIS_CPU_CODE_H
#define TRACE_ANALYSIS_CPU_CODE_H

#include "trace/symbols/dotnet_methods.h"
#include "trace/symbols/symbols.h"

struct code_request {
	struct symbols *symbols; /* NULL: modules only */
	/* Optional. It hears the events that stacks of CPU time and of allocations are made from.
	 */
	void (*take_stack_event)(void *context, const struct etl_event *event);
	void *context;

	/* The pass fills in the rest. The lists say what was sampled with and without the means to
	 * name it: `MODULE!*` for a PDB file, and `PROCESS: *` for .NET's list of methods. */
	struct strlist named, unnamed;
	double sample_ms; /* the longest time that a sample stands for; 0 without tables */
	struct dotnet_methods *methods; /* if the pass has read them; the caller frees them */
};

#endif
