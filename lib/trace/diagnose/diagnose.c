#include "trace/diagnose/diagnose.h"

#include "trace/diagnose/diagnose_study.h"
#include "trace/diagnose/output.h"
#include "trace/timeline/timeline_source.h"

static void result_diagnose(struct stage *st, const struct etl_trace *trace,
			    const struct native_result *result)
{
	struct timeline timeline = { 0 };
	struct pattern_tally tally = { 0 };
	struct diagnoses found;

	timeline_of_result(&timeline, trace, result);
	diagnoses_find(&found, &timeline, stage_config(st), &st->given.operands);
	pattern_tally_add(&tally, &found);
	diagnoses_write(&found, &tally.where, st);
	pattern_tally_write(&tally, st);
	pattern_tally_release(&tally);
	diagnoses_release(&found);
	timeline_release(&timeline);
}

static void trace_diagnose(struct stage *st, const struct etl_limits *limits)
{
	const char *path = st->given.operands.v[0];
	struct native_result result = { 0 };
	struct err err;
	struct etl_trace *trace = etl_open_parts(path, &st->given.operands, ETL_ALL_IMAGES, &err);

	if (!trace)
		stage_fatal(st, STATUS_ERROR, "bad_trace", "%s", err.text);
	else if (native_analyse(trace, limits, &result, &err) < 0)
		stage_fatal(st, STATUS_ERROR, "bad_trace", "%s: %s", path, err.text);
	else
		result_diagnose(st, trace, &result);
	for (size_t i = 0; i < result.issues.all.n; i++)
		if (result.issues.all.v[i].severity != SEVERITY_INFO)
			stage_issue(st, &result.issues.all.v[i], "%s: %s", path,
				    result.issues.all.v[i].message);
	native_release(&result);
	etl_close(trace);
}

void diagnose_run(struct stage *st, const struct diagnose_options *o)
{
	size_t traces = st->given.operands.n;
	struct err err;

	if (diagnose_output_is_text(st))
		st->out.rendering = RENDER_NOTHING;
	if (!traces && (o->merge || o->limits.whole || o->limits.range[0] || o->limits.marks[0]))
		stage_usage(st, "--range, --marks, --whole and --merge need a TRACE; in a pipe, "
				"the runs keep the window that etw-export gave them");
	else if (!traces)
		diagnose_study(st);
	else if (st->given.input)
		stage_usage(st, "give either a TRACE or --input, not both");
	else if (traces > 1 && !o->merge)
		stage_usage(st, "name one trace, or the files of one recording with --merge; for "
				"several runs: etw-find FOLDER | etw-export | etw-diagnose");
	else if (etl_limits_check(&o->limits, &err) < 0)
		stage_usage(st, "%s", err.text);
	else
		trace_diagnose(st, &o->limits);
}
