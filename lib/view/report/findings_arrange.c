/* From flat lists of records to trace types, topics and results. */
#include <stdlib.h>

#include "base/code_name.h"
#include "study/services/service_groups.h"
#include "view/chart/builds.h"
#include "view/report/answer.h"
#include "view/report/highlights.h"
#include "view/report/result_sort.h"

/* Adds it if it is new. The first one over the limit takes all further ones. */
static struct type_findings *type_named(struct findings *f, const char *name)
{
	for (size_t i = 0; i < f->types.n; i++)
		if (i == FINDINGS_MAX_TRACE_TYPES || !strcmp(f->types.v[i].name, name))
			return &f->types.v[i];
	*VEC_PUSH(f->types) = (struct type_findings){ f, name, .baseline = -1 };
	return &f->types.v[f->types.n - 1];
}

/* The scenario may be NULL. */
static void add_names(struct findings *f, const char *trace_type, const char *metric,
		      const char *scenario)
{
	struct type_findings *type = type_named(f, trace_type);

	map_intern(&type->metric_places, metric);
	map_intern(&type->scenario_places, scenario);
}

static bool issue_is_note(const struct findings *findings, const struct issue *issue)
{
	return *issue->metric && *issue->where.trace_type &&
	       (str_equal(issue->kind, NOTE_NOT_RECORDED) ||
		str_equal(issue->kind, NOTE_UNVERIFIED) || str_equal(issue->kind, NOTE_STRAY) ||
		str_equal(issue->kind, NOTE_APPROXIMATION)) &&
	       config_wants(findings->config, issue->where.trace_type, issue->metric) &&
	       findings_show(findings, issue->where.trace_type, issue->where.scenario);
}

static const char *type_baseline(const struct findings *f, struct stage *st, const char *trace_type)
{
	for (size_t i = 0; i < f->changes.n; i++)
		if (str_equal(f->changes.v[i].trace_type, trace_type))
			return f->changes.v[i].baseline;
	return builds_baseline(&f->series, st, trace_type);
}

/* A trend has its topics even where the stream has no stats. */
static void choose_builds(struct findings *f, struct stage *st)
{
	const struct trend_set *history = &f->history;
	size_t kept = 0;

	for (size_t i = 0; i < history->lines.n; i++)
		add_names(f, history->lines.v[i].trace_type, history->lines.v[i].metric, NULL);
	for (size_t i = 0; i < history->shifts.n; i++)
		add_names(f, history->shifts.v[i].trace_type, history->shifts.v[i].metric, NULL);
	for (size_t i = 0; i < f->series.all.n; i++)
		type_named(f, f->series.all.v[i].trace_type);
	for (size_t i = 0; i < f->types.n; i++) {
		struct type_findings *type = &f->types.v[i];

		builds_choose(&type->few_builds, &f->series, history, st, type->name,
			      type_baseline(f, st, type->name));
		builds_list_pooled(&type->pooled_builds, &f->series, st, type->name);
	}
	for (size_t i = 0; i < f->changes.n; i++)
		if (findings_show(f, f->changes.v[i].trace_type, f->changes.v[i].scenario))
			f->changes.v[kept++] = f->changes.v[i];
	f->changes.n = kept;
}

static void collect_names(struct findings *f)
{
	for (size_t i = 0; i < f->series.all.n; i++) {
		const struct series *series = &f->series.all.v[i];

		if (findings_show(f, series->trace_type, series->scenario))
			add_names(f, series->trace_type, series->metric, series->scenario);
	}
	for (size_t i = 0; i < f->changes.n; i++) {
		const struct change *change = &f->changes.v[i];

		add_names(f, change->trace_type, change->metric, change->scenario);
		add_names(f, change->trace_type, change->metric, change->baseline);
	}
	for (size_t i = 0; i < f->charts.n; i++)
		add_names(f, f->charts.v[i].trace_type, f->charts.v[i].metric, NULL);
	for (size_t i = 0; i < f->issues.all.n; i++) {
		const struct issue *note = &f->issues.all.v[i];

		if (issue_is_note(f, note))
			add_names(f, note->where.trace_type, note->metric,
				  *note->where.scenario ? note->where.scenario : NULL);
	}
}

static void list_names(struct strlist *list, const struct map *names)
{
	for (size_t i = 0; i < names->n; i++)
		strlist_add(list, names->keys[i].p);
}

static void renumber_names(struct map *names, const struct strlist *order)
{
	map_release(names);
	for (size_t i = 0; i < order->n; i++)
		map_intern(names, order->v[i]);
}

static void topic_init(struct topic *topic, struct findings *f, struct type_findings *type,
		       const char *metric)
{
	*topic = (struct topic){
		.findings = f,
		.type = type,
		.metric = metric,
		.title = config_metric_title(f->config, metric),
		.unit = "",
		.delta_unit = "",
		.hidden = config_is_hidden(f->config, type->name, metric),
		.rules = config_metric(f->config, metric),
		.results = arena_alloc(&f->arena, type->scenarios.n, sizeof(struct result)),
	};
	topic->total_title = words_or(topic->rules->total_title, topic->title);
	for (size_t s = 0; s < type->scenarios.n; s++) {
		const char *scenario = type->scenarios.v[s];

		topic->results[s] = (struct result){
			.topic = topic,
			.scenario = scenario,
			.label = findings_label(f, scenario),
			.measured = series_measured(&f->series, type->name, metric, scenario),
			.total = series_find_total(&f->series, type->name, metric, scenario),
		};
	}
}

/* Builds keep the order of their history, which may be that of time. */
static void list_builds(struct strlist *list, const struct type_findings *type)
{
	for (size_t i = 0; i < type->few_builds.n; i++)
		if (map_find(&type->scenario_places, span_of(type->few_builds.v[i])) != MAP_NONE)
			strlist_add(list, type->few_builds.v[i]);
}

static void type_fill(struct type_findings *type, struct findings *f, const char *baseline)
{
	struct strlist metrics = { 0 };

	if (type->few_builds.n) {
		list_builds(&type->scenarios, type);
	} else {
		list_names(&type->scenarios, &type->scenario_places);
		config_sort_scenarios(f->config, baseline, &type->scenarios);
	}
	renumber_names(&type->scenario_places, &type->scenarios);
	list_names(&metrics, &type->metric_places);
	config_sort_metrics(f->config, type->name, &metrics);
	renumber_names(&type->metric_places, &metrics);
	type->topic_count = metrics.n;
	type->topics = arena_alloc(&f->arena, metrics.n, sizeof *type->topics);
	for (size_t i = 0; i < metrics.n; i++)
		topic_init(&type->topics[i], f, type, type->metric_places.keys[i].p);
	strlist_release(&metrics);
}

/* In the config's order, then in natural order. */
static int type_compare(const void *left, const void *right)
{
	const struct type_findings *a = left, *b = right;
	const struct config *config = a->findings->config;

	for (size_t i = 0; i < config->trace_types.n; i++) {
		const char *name = config->trace_types.v[i].name;

		if (str_equal(name, a->name) || str_equal(name, b->name))
			return str_equal(name, b->name) - str_equal(name, a->name);
	}
	return str_compare_natural(a->name, b->name);
}

static int check_limits(const struct findings *f, struct err *err)
{
	uint64_t pairs = 0;

	if (f->types.n > FINDINGS_MAX_TRACE_TYPES)
		return err_set(err,
			       "the records have more than %d trace types; choose some with "
			       "etw-rank --trace-type",
			       FINDINGS_MAX_TRACE_TYPES);
	for (size_t i = 0; i < f->types.n; i++)
		pairs += (uint64_t)f->types.v[i].metric_places.n * f->types.v[i].scenario_places.n;
	if (pairs > FINDINGS_MAX_PAIRS)
		return err_set(err,
			       "the records have more than %d pairs of a metric and a "
			       "scenario; report on fewer at a time",
			       FINDINGS_MAX_PAIRS);
	return 0;
}

static struct topic *topic_named(struct findings *f, const char *trace_type, const char *metric)
{
	const struct type_findings *type = type_named(f, trace_type);

	return &type->topics[map_find(&type->metric_places, span_of(metric))];
}

static struct result *result_of(const struct topic *topic, const char *scenario)
{
	return &topic->results[map_find(&topic->type->scenario_places, span_of(scenario))];
}

static void topic_set_unit(struct topic *topic, struct findings *findings, const char *unit)
{
	if (*topic->unit || !unit || !*unit || str_equal(unit, "count"))
		return;
	char *suffix = str_format("%s%s", str_equal(unit, "%") ? "" : " ", unit);

	topic->unit = map_intern(&findings->strings, suffix);
	topic->delta_unit = str_equal(unit, "%") ? " points" : topic->unit;
	free(suffix);
}

static void place_series(struct findings *f, const struct series *series)
{
	struct topic *topic = topic_named(f, series->trace_type, series->metric);
	struct result *result = result_of(topic, series->scenario);

	topic_set_unit(topic, f, series->unit);
	if (series->entity)
		*VEC_PUSH(result->stats) = series;
}

static int place_change(struct findings *f, const struct change *change, struct err *err)
{
	struct topic *topic = topic_named(f, change->trace_type, change->metric);
	struct result *result = result_of(topic, change->scenario);
	struct result *base = result_of(topic, change->baseline);

	if (topic->type->baseline < 0)
		topic->type->baseline = (long)(base - topic->results);
	if (base != &topic->results[topic->type->baseline] || base == result)
		return err_set(err, "the records compare one trace type with several baselines; "
				    "run etw-diff once, on all of them, and give --rammap "
				    "the --baseline or --trend of the full run");
	topic_set_unit(topic, f, change->unit);
	result->measured = true;
	base->measured = true;
	if (change->entity)
		*VEC_PUSH(result->changes) = change;
	else
		result->total_change = change;
	return 0;
}

static void place_chart(struct findings *f, const struct report_chart *chart)
{
	struct topic *topic = topic_named(f, chart->trace_type, chart->metric);

	if (topic->chart)
		return;
	topic->chart = chart;
	topic->measured = true;
	if (chart->sidecar && (chart->is_only_source || !topic->rules->key))
		topic->total_title = topic->title =
			json_string_value(json_object_get(chart->sidecar, "title"));
}

static bool result_has_run(const struct result *result, const char *run)
{
	const struct series *series = result->stats.n ? result->stats.v[0] : NULL;

	if (result->total)
		series = result->total;
	for (size_t i = 0; series && i < series->n; i++)
		if (str_equal(series->runs[i], run))
			return true;
	return false;
}

static void place_note(struct findings *f, struct issue note)
{
	struct topic *topic = topic_named(f, note.where.trace_type, note.metric);

	/* The user's own table may have what the trace lacks. */
	if (str_equal(note.kind, NOTE_NOT_RECORDED) && *note.where.scenario &&
	    result_has_run(result_of(topic, note.where.scenario), note.where.run))
		return;
	note.message = issue_brief(&note, &f->strings);
	*VEC_PUSH(topic->notes) = note;
}

static void type_finish(struct type_findings *type, struct findings *f)
{
	for (size_t s = 0; s < type->scenarios.n; s++) {
		for (size_t t = 0; t < type->topic_count; t++) {
			struct result *result = &type->topics[t].results[s];

			if (!result->measured)
				continue;
			type->topics[t].measured = true;
			result_sort(result);
			if (metric_is_of_code(type->topics[t].metric))
				*VEC_PUSH(f->code) = result;
			if (topic_is_detail(&type->topics[t]))
				continue;
			*VEC_PUSH(f->results) = result;
			outcome_tally_add(&f->tally, result->total_change);
		}
	}
}

static void make_topics(struct findings *f, const char *baseline)
{
	struct map scenarios = { 0 };
	unsigned id = 0;

	VEC_SORT(f->types, type_compare);
	for (size_t i = 0; i < f->types.n; i++) {
		struct type_findings *type = &f->types.v[i];

		type_fill(type, f, baseline);
		for (size_t t = 0; t < type->topic_count; t++)
			type->topics[t].id = ++id;
		for (size_t s = 0; s < type->scenarios.n; s++)
			map_intern(&scenarios, type->scenarios.v[s]);
	}
	list_names(&f->scenarios, &scenarios);
	if (f->types.n != 1)
		config_sort_scenarios(f->config, baseline, &f->scenarios);
	f->scores = arena_alloc(&f->arena, f->scenarios.n, sizeof *f->scores);
	map_release(&scenarios);
}

static void place_history(struct findings *f)
{
	for (size_t i = 0; i < f->history.lines.n; i++) {
		const struct trend_line *line = &f->history.lines.v[i];

		topic_set_unit(topic_named(f, line->trace_type, line->metric), f, line->unit);
	}
	for (size_t i = 0; i < f->history.shifts.n; i++) {
		const struct trend_shift *shift = &f->history.shifts.v[i];

		topic_set_unit(topic_named(f, shift->trace_type, shift->metric), f, shift->unit);
	}
}

static int place_records(struct findings *f, struct err *err)
{
	for (size_t i = 0; i < f->series.all.n; i++)
		if (findings_show(f, f->series.all.v[i].trace_type, f->series.all.v[i].scenario))
			place_series(f, &f->series.all.v[i]);
	place_history(f);
	for (size_t i = 0; i < f->changes.n; i++)
		if (place_change(f, &f->changes.v[i], err) < 0)
			return -1;
	for (size_t i = 0; i < f->charts.n; i++)
		place_chart(f, &f->charts.v[i]);
	for (size_t i = 0; i < f->types.n; i++)
		type_finish(&f->types.v[i], f);
	for (size_t i = 0; i < f->issues.all.n; i++)
		if (issue_is_note(f, &f->issues.all.v[i]))
			place_note(f, f->issues.all.v[i]);
	highlights_mark(f);
	answer_find_culprits(f);
	return 0;
}

int findings_arrange(struct findings *findings, struct stage *st, struct err *err)
{
	groups_join(&findings->series, st);
	findings_sort_lists(findings);
	choose_builds(findings, st);
	collect_names(findings);
	if (check_limits(findings, err) < 0)
		return -1;
	make_topics(findings, stage_baseline(st));
	diagnoses_arrange(findings);
	return place_records(findings, err);
}
