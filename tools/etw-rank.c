#include "study/rank/rank.h"
#include "tool.h"

int main(int argc, char **argv)
{
	struct rank_options options = { .top = -1 };
	bool keep = false;
	const struct opt opts[] = {
		OPT_STR(0, "by", &options.by, "KEY,...",
			"mean_value, median_value, peak_value, appear_count,\nprocess, delta or abs_delta"),
		OPT_STR(0, "mode", &options.mode, "MODE",
			"value_first, rank_first or baseline_rank"),
		OPT_COUNT('n', "top", &options.top, "N", "choose N entities; 0 for all"),
		OPT_FLAG(0, "no-peakify", &options.no_peakify,
			 "show them in the order of selection"),
		OPT_FLAG(0, "keep", &keep, "pass on the stats that are not chosen too"),
		OPT_LIST(0, "trace-type", &options.trace_types, "GLOB", "only these trace types"),
		OPT_LIST(0, "metric", &options.metrics, "GLOB", "only these metrics"),
		OPT_LIST(0, "scenario", &options.scenarios, "GLOB", "only these scenarios"),
		OPT_LIST(0, "entity", &options.entities, "GLOB", "only these entities"),
		OPT_LIST(0, "exclude", &options.excludes, "GLOB", "not these entities"),
		OPT_END
	};
	const struct stage_spec spec = {
		.name = "etw-rank",
		.operands = "[RECORDS...]",
		.summary = "Choose the top entities of each metric, and put them in order.",
		.examples =
			"wpacsv-norm table.csv | etw-agg | etw-rank --top 10\n"
			"etw-rank --by abs_delta --baseline Stock --metric cpu_time records.ndjson\n",
		.opts = opts,
		.flags = STAGE_BASELINE,
		.view = { "stat",
			  "trace_type,metric,position,rank,entity,scenario,value,unit,present,mean,median,peak,min,stddev",
			  "trace_type,metric,rank,scenario,value,min,peak,unit,entity" },
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (stage_ok(st))
		rank_run(st, &options, keep);
	strlist_release(&options.trace_types);
	strlist_release(&options.metrics);
	strlist_release(&options.scenarios);
	strlist_release(&options.entities);
	strlist_release(&options.excludes);
	return stage_end(st);
}
