#include "trace/timeline/typical_runs.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "trace/timeline/timeline_source.h"

struct measured_run {
	const struct timeline_source *source;
	double cpu_ms;
};

static bool is_same_scenario(const struct where *a, const struct where *b)
{
	return !strcmp(a->trace_type, b->trace_type) && !strcmp(a->scenario, b->scenario);
}

static int compare_sources(const void *a, const void *b)
{
	return where_compare(&((const struct timeline_source *)a)->where,
			     &((const struct timeline_source *)b)->where);
}

static int compare_runs(const void *left, const void *right)
{
	const struct measured_run *a = left, *b = right;

	return a->cpu_ms != b->cpu_ms ? ORDER_OF(a->cpu_ms, b->cpu_ms)
				      : ORDER_OF(a->source, b->source);
}

static double cpu_ms_of(const struct timeline *timeline)
{
	const struct track *cpu = track_list_find(&timeline->tracks, "cpu_time", NULL);

	if (!cpu)
		cpu = track_list_find(&timeline->tracks, "cpu_sampled", NULL);
	return cpu ? fmax(0, track_reduce(cpu, 0, cpu->n)) : 0;
}

static bool has_tracks_of(const struct timeline_set *set, const struct where *scenario)
{
	for (size_t i = 0; i < set->all.n; i++)
		if (set->all.v[i].tracks.all.n && is_same_scenario(&set->all.v[i].where, scenario))
			return true;
	return false;
}

/* One notice for each reason, so that a study of many runs gets few. */
static void lacks_report(struct stage *st, const struct timeline_source *runs, size_t count)
{
	struct issue issue = { SEVERITY_INFO, "no_timeline", .where = runs->where };
	struct strlist reasons = { 0 };

	for (size_t i = 0; i < count; i++)
		if (timeline_source_lack(&runs[i]))
			strlist_add_once(&reasons, timeline_source_lack(&runs[i]));
	for (size_t r = 0; r < reasons.n; r++) {
		size_t lacking = 0;

		for (size_t i = 0; i < count; i++)
			if (str_equal(timeline_source_lack(&runs[i]), reasons.v[r]))
				issue.where.run = lacking++ ? NULL : runs[i].where.run;
		if (lacking == 1)
			stage_issue(st, &issue, "%s/%s has no timeline, since %s",
				    issue.where.scenario, issue.where.run, reasons.v[r]);
		else
			stage_issue(st, &issue, "%zu runs of %s have no timeline: for each, %s",
				    lacking, issue.where.scenario, reasons.v[r]);
	}
	strlist_release(&reasons);
}

static bool load(struct stage *st, struct timeline *timeline, const struct timeline_source *source,
		 bool is_missed)
{
	struct err err;

	if (timeline_load(timeline, source, &err) == 0)
		return true;
	if (is_missed)
		stage_issue(
			st,
			&(struct issue){ SEVERITY_WARNING, "no_timeline", .where = source->where },
			"%s", err.text);
	return false;
}

/* It takes the place of what the stream had of its run, and of the scenario's other tracks. */
static void set_put(struct timeline_set *set, struct timeline *timeline)
{
	size_t number = run_index_add(&set->index, &timeline->where);

	if (number == set->all.n)
		(void)VEC_PUSH(set->all);
	for (size_t i = 0; i < set->all.n; i++)
		if (i == number || (set->all.v[i].tracks.all.n &&
				    is_same_scenario(&set->index.all.v[i], &timeline->where)))
			timeline_release(&set->all.v[i]);
	set->all.v[number] = *timeline;
	set->all.v[number].where = set->index.all.v[number];
}

static void scenario_add(struct stage *st, struct timeline_set *set,
			 const struct timeline_source *runs, size_t count)
{
	bool is_missed = !has_tracks_of(set, &runs->where);
	VEC(struct measured_run) measured = { 0 };
	struct timeline timeline = { 0 };

	if (is_missed)
		lacks_report(st, runs, count);
	for (size_t i = 0; i < count; i++) {
		if (!timeline_source_lack(&runs[i]) && load(st, &timeline, &runs[i], is_missed) &&
		    !timeline_is_empty(&timeline))
			*VEC_PUSH(measured) =
				(struct measured_run){ &runs[i], cpu_ms_of(&timeline) };
		timeline_release(&timeline);
	}
	VEC_SORT(measured, compare_runs);
	if (measured.n && load(st, &timeline, measured.v[(measured.n - 1) / 2].source, is_missed))
		set_put(set, &timeline);
	else
		timeline_release(&timeline);
	free(measured.v);
}

void typical_runs_read(struct stage *st, struct timeline_set *set)
{
	struct timeline_sources sources = { 0 };

	for (struct record *rec; (rec = stage_read(st));) {
		timeline_sources_take(&sources, rec);
		timeline_set_take(set, st, rec);
		if (!record_is(rec, "track") && !record_is(rec, "span"))
			stage_pass(st, rec);
	}
	VEC_SORT(sources.all, compare_sources);

	const struct timeline_source *runs = sources.all.v;
	bool has_traces = false; /* a study of ready-made tables misses nothing */

	for (size_t i = 0; i < sources.all.n; i++)
		has_traces |= runs[i].trace || runs[i].engine;
	for (size_t first = 0, end = 0; has_traces && first < sources.all.n; first = end) {
		while (end < sources.all.n &&
		       is_same_scenario(&runs[first].where, &runs[end].where))
			end++;
		scenario_add(st, set, &runs[first], end - first);
	}
	timeline_sources_release(&sources);
}
