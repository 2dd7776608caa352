#include "study/reduce/agg.h"
#include "tool.h"

int main(int argc, char **argv)
{
	struct agg_options options = { 0 };
	const struct opt opts[] = { OPT_STR(0, "missing", &options.missing, "zero|skip",
					    "what an entity counts as in a run that lacks it"),
				    OPT_FLAG(0, "per-second", &options.per_second,
					     "divide summed metrics by each run's length"),
				    OPT_FLAG(0, "raw", &options.raw,
					     "write every sample to _raw_all.csv"),
				    OPT_FLAG(0, "update", &options.update,
					     "with --raw, keep the rows of other metrics"),
				    OPT_FLAG(0, "validate", &options.validate,
					     "compare with _raw_all.csv and write _validate.log"),
				    OPT_END };
	const struct stage_spec spec = {
		.name = "etw-agg",
		.operands = "[RECORDS...]",
		.summary =
			"Reduce samples to one value per entity and run, and summarise across the runs.",
		.examples = "wpacsv-norm table.csv | etw-agg | etw-rank\n"
			    "etw-find export | wpacsv-norm | svc-resolve | etw-agg --raw -d out\n",
		.opts = opts,
		.flags = STAGE_DIR,
		.view = { "stat",
			  "trace_type,metric,entity,scenario,unit,present,mean,median,peak,min,stddev,runs,values",
			  "trace_type,metric,scenario,mean,min,peak,stddev,unit,present,entity" },
	};
	struct stage *st = tool_begin(&spec, argc, argv);

	if (!stage_ok(st))
		return stage_end(st);
	if (options.missing && !str_equal(options.missing, "zero") &&
	    !str_equal(options.missing, "skip"))
		stage_usage(st, "--missing is zero or skip, not '%s'", options.missing);
	else if (options.raw && options.validate)
		stage_usage(
			st,
			"--raw would replace the file that --validate compares with; give one of them");
	else if (options.update && !options.raw)
		stage_usage(st, "--update goes with --raw");
	else
		agg_run(st, &options);
	return stage_end(st);
}
