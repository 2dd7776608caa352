#include "tool.h"
#include "trace/stacks/command.h"

int main(int argc, char **argv)
{
	struct stacks_options o = { .top = -1 };
	const struct opt opts[] = {
		OPT_LIST('p', "process", &o.processes, "NAME,...",
			 "only these processes or services"),
		OPT_LIST(0, "pid", &o.pids, "N,...", "only the processes with these ids"),
		OPT_FLAG(0, "idle", &o.idle, "include Idle"),
		ETL_LIMITS_OPTIONS(o.limits),
		OPT_LIST(0, "diff", &o.bases, "BASE_TRACE", "show what changed since this trace"),
		OPT_STR(0, "by", &o.by, "UNIT", "function (the default) or module"),
		OPT_FLAG(0, "no-offsets", &o.no_offsets,
			 "show all of a module's unnamed code as module!?"),
		OPT_STR(0, "sort", &o.sort, "TIME", "order a table by exclusive or inclusive time"),
		OPT_COUNT('n', "top", &o.top, "N",
			  "rows of a table (25), or processes for --stage (3)"),
		OPT_LIST(0, "symbols", &o.symbols, "PATH",
			 "where PDB files are, in place of _NT_SYMBOL_PATH"),
		OPT_FLAG(0, "no-symbols", &o.no_symbols, "read no PDB file"),
		OPT_FLAG(0, "stage", &o.as_stage,
			 "read records, and add flame graphs for the report"),
		OPT_FLAG(0, "force", &o.force,
			 "with --stage, read the traces even if nothing changed"),
		OPT_END,
	};
	const struct stage_spec spec = {
		.name = "etw-stacks",
		.operands = "TRACE...",
		.summary = "Show which functions used the CPU, from the samples in a trace.",
		.examples =
			"etw-stacks --process explorer trace.etl\n"
			"etw-stacks --process Dnscache -o flame.svg trace.etl\n"
			"etw-stacks --format speedscope -d profiles trace.etl\n"
			"etw-stacks --symbols ./pdbs --diff base.etl --format table trace.etl\n",
		.opts = opts,
		.flags = STAGE_FILE_OPERANDS | STAGE_OWN_OUTPUT | STAGE_DIR,
		.formats = "folded,speedscope,svg,table",
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		stacks_run(st, &o);
	stacks_options_release(&o);
	return stage_end(st);
}
