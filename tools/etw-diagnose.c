#include "tool.h"
#include "trace/diagnose/diagnose.h"

int main(int argc, char **argv)
{
	struct diagnose_options o = { 0 };
	const struct opt opts[] = {
		ETL_LIMITS_OPTIONS(o.limits),
		OPT_FLAG(0, "merge", &o.merge, "the operands are the files of one recording"),
		OPT_END,
	};
	const struct stage_spec spec = {
		.name = "etw-diagnose",
		.operands = "[TRACE]",
		.summary = "Say what is wrong in a trace, or in each run of a stream.",
		.examples = "etw-diagnose trace.etl\n"
			    "etw-diagnose --range 2s 10s --format json trace.etl\n"
			    "etw-find traces | etw-export | etw-diagnose --format table\n",
		.opts = opts,
		.flags = STAGE_FILE_OPERANDS,
		.view = { "diagnosis",
			  "trace_type,scenario,run,rank,pattern,entity,pid,tid,start_ms,end_ms,"
			  "inferred,unverified,message,evidence,next",
			  NULL },
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		diagnose_run(st, &o);
	return stage_end(st);
}
