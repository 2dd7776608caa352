#include "tool.h"
#include "trace/dump/dump.h"

int main(int argc, char **argv)
{
	struct dump_options o = {
		.top = -1, .min_cpu_pct = -1, .min_share = -1, .pid = -1, .tid = -1, .limit = -1
	};
	const struct opt opts[] = {
		OPT_FLAG(0, "info", &o.info, "the machine and what was recorded (the default)"),
		OPT_FLAG(0, "processes", &o.processes, "the processes, busiest first"),
		OPT_FLAG(0, "tree", &o.tree, "the processes below their parents"),
		OPT_FLAG(0, "events", &o.events, "the events, with their fields"),
		OPT_FLAG(0, "stats", &o.stats, "how many events there are of each name"),
		OPT_FLAG(0, "spans", &o.spans,
			 "hangs, collections, requests and all else that lasts"),
		OPT_FLAG(0, "threads", &o.threads,
			 "how long each thread ran, was ready and waited"),
		OPT_FLAG(0, "waits", &o.waits, "the longest waits, and who ended them"),
		OPT_LIST(0, "kind", &o.kinds, "GLOB",
			 "only spans of this kind, such as hang or gc"),
		OPT_COUNT(0, "pid", &o.pid, "PID", "only this process, in any mode"),
		OPT_COUNT(0, "tid", &o.tid, "TID", "only this thread"),
		OPT_COUNT(0, "top", &o.top, "N",
			  "only the first N; alone, the N busiest processes"),
		OPT_NUMBER(0, "min-cpu", &o.min_cpu_pct, "PCT",
			   "only processes that used PCT% of the machine"),
		OPT_NUMBER(0, "min-share", &o.min_share, "PCT",
			   "only processes with PCT% of the CPU time used"),
		OPT_STR(0, "sort", &o.sort, "KEY",
			"processes by cpu, start, or end (the last first)"),
		OPT_LIST(0, "provider", &o.providers, "GLOB", "only events of this provider"),
		OPT_LIST(0, "name", &o.names, "GLOB", "only events or spans of this name"),
		OPT_LIST(0, "manifest", &o.manifests, "FILE",
			 "decode a provider by its XML manifest"),
		OPT_COUNT(0, "limit", &o.limit, "N", "stop after N events"),
		OPT_FLAG(0, "merge", &o.merge, "the traces are one recording"),
		ETL_LIMITS_OPTIONS(o.limits),
		OPT_END
	};
	const struct stage_spec spec = {
		.name = "etw-dump",
		.operands = "TRACE",
		.summary = "Look inside one Windows event trace.",
		.examples = "etw-dump trace.etl\n"
			    "etw-dump --processes --top 10 trace.etl\n"
			    "etw-dump --stats --top 20 trace.etl\n"
			    "etw-dump --spans --kind request --top 10 trace.etl\n"
			    "etw-dump --waits --tid 5984 --range 3.5 4.6 trace.etl\n"
			    "etw-dump --events --name 'DiskIO/*' --range 2s 3s trace.etl\n",
		.opts = opts,
		.flags = STAGE_FILE_OPERANDS | STAGE_NO_RECORDS_IN,
		.view = { "run", "duration_s", NULL }, /* each mode sets its own */
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		dump_run(st, &o);
	strlist_release(&o.providers);
	strlist_release(&o.names);
	strlist_release(&o.kinds);
	strlist_release(&o.manifests);
	return stage_end(st);
}
