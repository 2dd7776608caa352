#include "study/services/resolve.h"
#include "tool.h"

int main(int argc, char **argv)
{
	const struct stage_spec spec = {
		.name = "svc-resolve",
		.operands = "[RECORDS...]",
		.summary =
			"Name each svchost.exe sample by the services that it hosted in its run.",
		.examples = "etw-find export | wpacsv-norm | svc-resolve | etw-agg\n",
		.view = { "sample", "trace_type,scenario,run,metric,entity,pid,value,unit", NULL },
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		resolve_run(st);
	return stage_end(st);
}
