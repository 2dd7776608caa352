#include "base/os.h"
#include "tool.h"
#include "trace/export/export.h"

int main(int argc, char **argv)
{
	struct export_options options = { .jobs = -1 };
	const struct opt opts[] = {
		OPT_STR('d', "dir", &options.dir, "DIR", "write the tables below DIR"),
		OPT_STR(0, "engine", &options.engine, "NAME", "native, wpa or auto (the default)"),
		OPT_FLAG(0, "merge", &options.merge, "the traces that are named are one recording"),
		ETL_LIMITS_OPTIONS(options.limits),
		OPT_LIST(0, "manifest", &options.manifests, "FILE",
			 "name a provider's events by its XML manifest"),
		OPT_FLAG(0, "stacks", &options.wants_functions,
			 "add up CPU time by function too; uses _NT_SYMBOL_PATH"),
		OPT_LIST(0, "symbols", &options.symbols, "PATH",
			 "the same, with the PDB files along this path"),
		OPT_COUNT('j', "workers", &options.jobs, "N",
			  "threads, and traces at once; 0 for one per processor"),
		OPT_FLAG(0, "force", &options.force, "export again, even if nothing has changed"),
		OPT_END
	};
	const struct stage_spec spec = {
		.name = "etw-export",
		.operands = "[TRACE...]",
		.summary = "Turn Windows event traces into CSV tables like those of WPA.",
		.examples = "etw-export trace.etl -d tables\n"
			    "etw-export --range 2s 10s trace.etl | wpacsv-norm\n"
			    "etw-find traces | etw-export | wpacsv-norm | etw-agg\n",
		.opts = opts,
		.flags = STAGE_FILE_OPERANDS,
		.view = { "file", "trace_type,scenario,run,kind,engine,path",
			  "scenario,run,engine,path" },
		.output_advice = "the tables go below the folder that -d names",
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	os_expect_large_heap();
	if (stage_ok(st))
		export_run(st, &options);
	strlist_release(&options.manifests);
	strlist_release(&options.symbols);
	return stage_end(st);
}
