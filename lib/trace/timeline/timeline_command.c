#include "trace/timeline/timeline_command.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/words.h"
#include "stream/record/name_list.h"
#include "trace/analysis/advice.h"
#include "trace/analysis/track_feed.h"
#include "trace/stacks/process_filter.h"
#include "trace/timeline/perfetto.h"
#include "trace/timeline/timeline_source.h"
#include "trace/timeline/typical_runs.h"

#define LEAST_STEP_S 1e-6
#define LONGEST_STEP_S 1e9

struct timeline_command {
	struct stage *st;
	const struct timeline_options *options;
	timeline_viewer *show;
	double step_ms; /* or 0 */
	struct name_list metrics;
	struct strlist metrics_there;
	struct process_filter filter;
};

static bool has_filter(const struct timeline_command *c)
{
	return c->filter.names.n || c->filter.pids.n;
}

static int options_check(struct timeline_command *c, struct err *err)
{
	const struct timeline_options *o = c->options;
	size_t traces = c->st->given.operands.n;
	double seconds = 0;

	if (o->step && !(etl_parse_seconds(o->step, &seconds) && seconds >= LEAST_STEP_S &&
			 seconds <= LONGEST_STEP_S))
		return err_set(err,
			       "--step takes a time of at least 1us, such as 100ms or 2s, not '%s'",
			       o->step);
	c->step_ms = round(seconds * 1e9) / 1e6;
	c->metrics = name_list_of(NAMES_METRICS, &o->metrics);
	for (size_t i = 0; i < o->processes.n; i++)
		process_filter_add_names(&c->filter, o->processes.v[i]);
	for (size_t i = 0; i < o->pids.n; i++)
		if (process_filter_add_pids(&c->filter, o->pids.v[i], err) < 0)
			return -1;
	if (traces > 1 && !o->merge)
		return err_set(err,
			       "name one trace, or give --merge for the files of one recording");
	if (traces && c->st->in.paths.n)
		return err_set(err, "name a trace, or give records, but not both");
	if (!traces && (o->merge || o->pids.n))
		return err_set(err, "--merge and --pid need a trace");
	if (!traces && !strcmp(stage_format(c->st), "trace"))
		return err_set(err, "--format trace needs a trace");
	if (!traces && (o->limits.range[0] || o->limits.marks[0] || o->limits.whole))
		return err_set(
			err,
			"a stream's timelines have the window of its tables; give that option to etw-export, or name a trace");
	return etl_limits_check(&o->limits, err);
}

/* Records have only names and ids, so this knows fewer aliases than the filter of a pass. */
static bool filter_takes(struct process_filter *filter, const char *name, int64_t pid)
{
	struct etl_process process = { .name = name, .command_line = "" };

	return process_filter_takes(
		filter, &(struct etl_thread){ .pid = (uint32_t)pid, .process = &process });
}

/* Sums without a table serve etw-diagnose, and are given only to those who name them. */
static bool metric_is_wanted(struct timeline_command *c, const struct timeline *timeline,
			     const struct track *track)
{
	const char *metric = track->metric;
	bool has_table = !timeline->recorded.n || strlist_find(&timeline->recorded, metric) >= 0;

	strlist_add_once(&c->metrics_there, metric);
	if (c->metrics.all.n)
		return name_list_meet(&c->metrics, timeline->where.trace_type, metric);
	return has_table || track->reduce != TRACK_REDUCE_SUM;
}

/* The machine's tracks stay, and so do spans that are no process's. */
static void timeline_narrow(struct timeline_command *c, struct timeline *timeline,
			    bool filters_tracks)
{
	size_t tracks = 0, spans = 0;

	for (size_t i = 0; i < timeline->tracks.all.n; i++) {
		const struct track *track = &timeline->tracks.all.v[i];

		if (metric_is_wanted(c, timeline, track) &&
		    (!track->entity || !filters_tracks ||
		     filter_takes(&c->filter, track->entity, track->pid)))
			timeline->tracks.all.v[tracks++] = *track;
	}
	timeline->tracks.all.n = tracks;
	for (size_t i = 0; i < timeline->spans.n; i++) {
		const struct timeline_span *span = &timeline->spans.v[i];

		if (!has_filter(c) || span->pid < 0 ||
		    filter_takes(&c->filter, words_or(span->process, ""), span->pid))
			timeline->spans.v[spans++] = *span;
		else
			json_decref(span->record);
	}
	timeline->spans.n = spans;
}

static void unmatched_report(struct timeline_command *c)
{
	char *there = strlist_join(&c->metrics_there, ", ");
	struct strlist processes = { 0 };
	const struct name_pattern *metric;

	for (size_t at = 0; (metric = name_list_unmet(&c->metrics, &at));)
		stage_error(c->st, "no_timeline", "there is no track of %s%s%s", metric->text,
			    *there ? "; there are tracks of " : "", there);
	process_filter_list_unmatched(&c->filter, &processes);
	for (size_t i = 0; i < processes.n; i++)
		stage_error(c->st, "no_timeline", "there is no track of %s; %s", processes.v[i],
			    c->st->given.operands.n
				    ? "etw-dump --processes lists the processes of a trace"
				    : "only the largest are cached, so name the trace");
	strlist_release(&processes);
	free(there);
}

static bool writes_records(const struct timeline_command *c)
{
	return !strcmp(stage_format(c->st), "json");
}

static void timelines_put(struct timeline_command *c, const struct timeline *timelines,
			  size_t count, const char *title)
{
	if (!writes_records(c))
		c->show(c->st, timelines, count, title, c->metrics.all.n || has_filter(c));
	for (size_t i = 0; writes_records(c) && i < count; i++)
		timeline_write(&timelines[i], c->st);
}

static void warnings_report(struct stage *st, const struct issues *issues, const char *path)
{
	for (size_t i = 0; i < issues->all.n; i++)
		if (issues->all.v[i].severity != SEVERITY_INFO)
			stage_issue(st, &issues->all.v[i], "%s: %s", path,
				    issues->all.v[i].message);
}

static void trace_show(struct timeline_command *c, const struct etl_trace *trace, const char *path)
{
	struct track_request request = { c->step_ms, has_filter(c) ? &c->filter : NULL };
	struct timeline timeline = { 0 };
	struct native_result result;
	struct err err;

	if (native_find_tracks(trace, &c->options->limits, &request, &result, &err) < 0) {
		stage_fatal(c->st, STATUS_ERROR, "bad_trace", "%s: %s", path, err.text);
	} else {
		timeline_of_result(&timeline, trace, &result);
		warnings_report(c->st, &result.issues, path);
		if (timeline_is_empty(&timeline))
			stage_warn(c->st, "no_timeline",
				   "%s has no events that a timeline shows; " BY_GENERAL, path);
		timeline_narrow(c, &timeline, false);
		unmatched_report(c);
		if (strcmp(stage_format(c->st), "trace") != 0)
			timelines_put(c, &timeline, 1, path_name(path));
		else if (perfetto_write(c->st, trace, result.window, &timeline, request.processes,
					&err) < 0)
			stage_fatal(c->st, STATUS_ERROR, "bad_trace", "%s: %s", path, err.text);
	}
	timeline_release(&timeline);
	native_release(&result);
}

static void operand_show(struct timeline_command *c)
{
	const struct strlist *paths = &c->st->given.operands;
	struct err err;
	struct etl_trace *trace = etl_open_parts(paths->v[0], paths->n > 1 ? paths : NULL,
						 ETL_IMAGES_IF_SAMPLED, &err);

	if (trace)
		trace_show(c, trace, paths->v[0]);
	else
		stage_fatal(c->st, STATUS_ERROR, "bad_trace", "%s", err.text);
	etl_close(trace);
}

/* Cached steps can be joined, but not split. */
static void timeline_restep(struct timeline_command *c, struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->tracks.all.n && stage_ok(c->st); i++) {
		struct track *track = &timeline->tracks.all.v[i];
		double factor = round(c->step_ms / track->step_ms);

		if (fabs(factor * track->step_ms - c->step_ms) < 1e-9 * c->step_ms &&
		    factor < INT32_MAX)
			track_coarsen(track, (size_t)factor);
		else
			stage_usage(
				c->st,
				"--step must be a multiple of %g ms, the step of %s/%s; for any "
				"other, name the trace",
				track->step_ms, timeline->where.scenario,
				words_or(timeline->where.run, ""));
	}
}

static void stream_show(struct timeline_command *c)
{
	struct timeline_set set = { 0 };
	size_t count = 0;

	typical_runs_read(c->st, &set);
	for (size_t i = 0; i < set.all.n; i++) {
		if (timeline_is_empty(&set.all.v[i]))
			timeline_release(&set.all.v[i]);
		else
			set.all.v[count++] = set.all.v[i];
	}
	set.all.n = count;
	for (size_t i = 0; i < count; i++) {
		timeline_narrow(c, &set.all.v[i], has_filter(c));
		if (c->step_ms > 0)
			timeline_restep(c, &set.all.v[i]);
	}
	if (stage_ok(c->st) && !count && !writes_records(c))
		stage_fatal(c->st, STATUS_ERROR, "no_timeline",
			    "no run has a timeline; only etw-export's native engine makes them");
	if (stage_ok(c->st)) {
		unmatched_report(c);
		timelines_put(c, set.all.v, count, NULL);
	}
	timeline_set_release(&set);
}

static void format_choose(struct stage *st)
{
	const char *output = st->given.output;

	if (!st->given.format && output && str_ends_nocase(output, ".svg"))
		st->given.format = "svg";
	if (!st->given.format && output && str_ends_nocase(output, ".csv"))
		st->given.format = "csv";
	st->out.rendering = strcmp(stage_format(st), "json") ? RENDER_NOTHING : RENDER_JSON;
}

void timeline_run(struct stage *st, const struct timeline_options *options, timeline_viewer *show)
{
	struct timeline_command c = { .st = st, .options = options, .show = show };
	struct err err;

	format_choose(st);
	if (options_check(&c, &err) < 0)
		stage_usage(st, "%s", err.text);
	else if (st->given.operands.n)
		operand_show(&c);
	else
		stream_show(&c);
	name_list_release(&c.metrics);
	strlist_release(&c.metrics_there);
	process_filter_release(&c.filter);
}

void timeline_options_release(struct timeline_options *options)
{
	strlist_release(&options->metrics);
	strlist_release(&options->processes);
	strlist_release(&options->pids);
}
