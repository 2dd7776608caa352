#include "study/reduce/agg.h"
#include "tool.h"

static void check_and_run(struct stage *st, const struct agg_options *options)
{
	if (options->missing && !str_equal(options->missing, "zero") &&
	    !str_equal(options->missing, "skip"))
		stage_usage(st, "--missing is zero or skip, not '%s'", options->missing);
	else if (options->raw && options->validate)
		stage_usage(
			st,
			"--raw would replace the file that --validate compares with; give one of them");
	else if (options->update && !options->raw)
		stage_usage(st, "--update goes with --raw");
	else if (options->gates.n && !options->fold && options->max_entities < 0)
		stage_usage(
			st,
			"--fail-on goes with --fold or --max-entities; etw-diff judges the gate");
	else
		agg_run(st, options);
}

int main(int argc, char **argv)
{
	struct agg_options options = { .max_entities = -1 };
	const struct opt opts[] = {
		OPT_STR(0, "missing", &options.missing, "zero|skip",
			"what an entity counts as in a run that lacks it"),
		OPT_FLAG(0, "per-second", &options.per_second,
			 "divide summed metrics by each run's length"),
		OPT_COUNT(0, "max-entities", &options.max_entities, "N",
			  "keep the N largest, add up the rest as (other); 0 for all"),
		OPT_FLAG(0, "fold", &options.fold,
			 "in a large study, add up names that only one run has"),
		OPT_LIST(0, "fail-on", &options.gates, "SPEC",
			 "never fold the entity of this gate of etw-diff"),
		OPT_FLAG(0, "raw", &options.raw, "write every sample to _raw_all.csv"),
		OPT_FLAG(0, "update", &options.update,
			 "with --raw, keep the rows of other metrics"),
		OPT_FLAG(0, "validate", &options.validate,
			 "compare with _raw_all.csv and write _validate.log"),
		OPT_END
	};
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

	if (stage_ok(st))
		check_and_run(st, &options);
	strlist_release(&options.gates);
	return stage_end(st);
}
