/* From flat lists of records to trace types, topics and results. */
#include <math.h>
#include <stdlib.h>

#include "stream/record/run_index.h"
#include "view/report/findings.h"

/* The names that occur within one trace type. Once it is filled, a name's number is its place. */
struct name_places {
	struct map metrics, scenarios;
	struct type_findings *type;
};

struct arranger {
	struct findings *findings;
	const char *baseline;
	bool has_other_baseline;
	struct map trace_types;
	struct name_places indexes[FINDINGS_MAX_TRACE_TYPES + 1]; /* the last takes any excess */
};

static struct name_places *arranger_index(struct arranger *arranger, const char *trace_type)
{
	size_t number = map_add(&arranger->trace_types, span_of(trace_type));

	return &arranger->indexes[number < FINDINGS_MAX_TRACE_TYPES ? number
								    : FINDINGS_MAX_TRACE_TYPES];
}

/* The scenario may be NULL. */
static void arranger_note(struct arranger *arranger, const char *trace_type, const char *metric,
			  const char *scenario)
{
	struct name_places *index = arranger_index(arranger, trace_type);

	map_intern(&index->metrics, metric);
	map_intern(&index->scenarios, scenario);
}

static bool issue_is_note(const struct findings *findings, const struct issue *issue)
{
	return *issue->metric && *issue->where.trace_type &&
	       (str_equal(issue->kind, NOTE_NOT_RECORDED) ||
		str_equal(issue->kind, NOTE_UNVERIFIED) ||
		str_equal(issue->kind, NOTE_APPROXIMATION)) &&
	       config_wants(findings->config, issue->where.trace_type, issue->metric);
}

static void arranger_note_all(struct arranger *arranger)
{
	const struct findings *f = arranger->findings;

	for (size_t i = 0; i < f->series.all.n; i++) {
		const struct series *series = &f->series.all.v[i];

		arranger_note(arranger, series->trace_type, series->metric, series->scenario);
	}
	for (size_t i = 0; i < f->changes.n; i++) {
		const struct change *change = &f->changes.v[i];

		arranger_note(arranger, change->trace_type, change->metric, change->scenario);
		arranger_note(arranger, change->trace_type, change->metric, change->baseline);
	}
	for (size_t i = 0; i < f->charts.n; i++)
		arranger_note(arranger, f->charts.v[i].trace_type, f->charts.v[i].metric, NULL);
	for (size_t i = 0; i < f->issues.all.n; i++) {
		const struct issue *note = &f->issues.all.v[i];

		if (issue_is_note(f, note))
			arranger_note(arranger, note->where.trace_type, note->metric,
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

static void topic_init(struct topic *topic, struct findings *findings, struct type_findings *type,
		       const char *metric)
{
	metric = map_intern(&findings->strings, metric);
	*topic = (struct topic){
		.findings = findings,
		.type = type,
		.metric = metric,
		.title = config_metric_title(findings->config, metric),
		.unit = "",
		.delta_unit = "",
		.hidden = config_is_hidden(findings->config, type->name, metric),
		.rules = config_metric(findings->config, metric),
		.results = arena_alloc(&findings->arena, type->scenarios.n, sizeof(struct result)),
	};
	for (size_t s = 0; s < type->scenarios.n; s++) {
		const char *scenario = type->scenarios.v[s];

		topic->results[s] = (struct result){
			.topic = topic,
			.scenario = scenario,
			.label = findings_label(findings, scenario),
			.measured =
				series_measured(&findings->series, type->name, metric, scenario),
			.total = series_find_total(&findings->series, type->name, metric, scenario),
		};
	}
}

static void type_fill(struct arranger *arranger, struct type_findings *type)
{
	struct findings *findings = arranger->findings;
	struct name_places *index = arranger_index(arranger, type->name);
	struct strlist metrics = { 0 };

	index->type = type;
	list_names(&type->scenarios, &index->scenarios);
	config_sort_scenarios(findings->config, arranger->baseline, &type->scenarios);
	renumber_names(&index->scenarios, &type->scenarios);
	list_names(&metrics, &index->metrics);
	config_sort_metrics(findings->config, type->name, &metrics);
	renumber_names(&index->metrics, &metrics);
	type->topic_count = metrics.n;
	type->topics = arena_alloc(&findings->arena, metrics.n, sizeof *type->topics);
	for (size_t i = 0; i < metrics.n; i++)
		topic_init(&type->topics[i], findings, type, metrics.v[i]);
	strlist_release(&metrics);
}

/* In the config's order, then in natural order. */
static void arranger_make_types(struct arranger *arranger)
{
	struct findings *f = arranger->findings;
	struct strlist found = { 0 }, order = { 0 };

	list_names(&found, &arranger->trace_types);
	strlist_sort(&found, str_compare_natural);
	for (size_t i = 0; i < f->config->trace_types.n; i++)
		if (strlist_find(&found, f->config->trace_types.v[i].name) >= 0)
			strlist_add_once(&order, f->config->trace_types.v[i].name);
	for (size_t i = 0; i < found.n; i++)
		strlist_add_once(&order, found.v[i]);
	for (size_t i = 0; i < order.n; i++)
		*VEC_PUSH(f->types) = (struct type_findings){ map_intern(&f->strings, order.v[i]),
							      .baseline = -1 };
	for (size_t i = 0; i < f->types.n; i++)
		type_fill(arranger, &f->types.v[i]);
	strlist_release(&found);
	strlist_release(&order);
}

static int arranger_check_limits(const struct arranger *arranger, struct err *err)
{
	uint64_t pairs = 0;

	if (arranger->trace_types.n > FINDINGS_MAX_TRACE_TYPES)
		return err_set(err,
			       "the records have more than %d trace types; choose some with "
			       "etw-rank --trace-type",
			       FINDINGS_MAX_TRACE_TYPES);
	for (size_t i = 0; i < arranger->trace_types.n; i++)
		pairs +=
			(uint64_t)arranger->indexes[i].metrics.n * arranger->indexes[i].scenarios.n;
	if (pairs > FINDINGS_MAX_PAIRS)
		return err_set(err,
			       "the records have more than %d pairs of a metric and a "
			       "scenario; report on fewer at a time",
			       FINDINGS_MAX_PAIRS);
	return 0;
}

static struct topic *index_topic(const struct name_places *index, const char *metric)
{
	return &index->type->topics[map_find(&index->metrics, span_of(metric))];
}

static struct result *index_result(const struct name_places *index, const struct topic *topic,
				   const char *scenario)
{
	return &topic->results[map_find(&index->scenarios, span_of(scenario))];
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

static void arranger_place_series(struct arranger *arranger, const struct series *series)
{
	const struct name_places *index = arranger_index(arranger, series->trace_type);
	struct topic *topic = index_topic(index, series->metric);
	struct result *result = index_result(index, topic, series->scenario);

	topic_set_unit(topic, arranger->findings, series->unit);
	if (series->entity)
		*VEC_PUSH(result->stats) = series;
}

static void arranger_place_change(struct arranger *arranger, const struct change *change)
{
	const struct name_places *index = arranger_index(arranger, change->trace_type);
	struct topic *topic = index_topic(index, change->metric);
	struct result *result = index_result(index, topic, change->scenario);
	struct result *base = index_result(index, topic, change->baseline);

	if (index->type->baseline < 0)
		index->type->baseline = (long)(base - topic->results);
	if (base != &topic->results[index->type->baseline] || base == result) {
		arranger->has_other_baseline = true;
		return;
	}
	topic_set_unit(topic, arranger->findings, change->unit);
	result->measured = true;
	base->measured = true;
	if (change->entity)
		*VEC_PUSH(result->changes) = change;
	else
		result->total_change = change;
}

static void arranger_place_chart(struct arranger *arranger, const struct report_chart *chart)
{
	struct topic *topic =
		index_topic(arranger_index(arranger, chart->trace_type), chart->metric);

	if (topic->chart)
		return;
	topic->chart = chart;
	topic->measured = true;
	if (chart->sidecar && (chart->is_only_source || !topic->rules->key))
		topic->title = json_string_value(json_object_get(chart->sidecar, "title"));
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

static void arranger_place_note(struct arranger *arranger, const struct issue *note)
{
	const struct name_places *index = arranger_index(arranger, note->where.trace_type);
	struct topic *topic = index_topic(index, note->metric);

	/* The user's own table may have what the trace lacks. */
	if (str_equal(note->kind, NOTE_NOT_RECORDED) && *note->where.scenario &&
	    result_has_run(index_result(index, topic, note->where.scenario), note->where.run))
		return;
	*VEC_PUSH(topic->notes) = *note;
	topic->notes.v[topic->notes.n - 1].message =
		issue_brief(note, &arranger->findings->strings);
}

static int figures_compare(double a, double b)
{
	return (a < b) - (a > b);
}

static int stat_compare(const void *left, const void *right)
{
	const struct series *a = *(const struct series *const *)left;
	const struct series *b = *(const struct series *const *)right;
	int order = figures_compare(a->mean, b->mean);

	return order ? order : str_compare_natural(a->entity, b->entity);
}

static int change_compare(const void *left, const void *right)
{
	const struct change *a = *(const struct change *const *)left;
	const struct change *b = *(const struct change *const *)right;
	int order = figures_compare(fmax(fabs(a->delta), 0), fmax(fabs(b->delta), 0));

	return order ? order : str_compare_natural(a->entity, b->entity);
}

static void type_finish(struct type_findings *type, struct findings *findings)
{
	for (size_t s = 0; s < type->scenarios.n; s++) {
		for (size_t t = 0; t < type->topic_count; t++) {
			struct result *result = &type->topics[t].results[s];

			if (!result->measured)
				continue;
			type->topics[t].measured = true;
			VEC_SORT(result->stats, stat_compare);
			VEC_SORT(result->changes, change_compare);
			*VEC_PUSH(findings->results) = result;
		}
	}
}

static void arranger_place_all(struct arranger *arranger)
{
	struct findings *f = arranger->findings;
	struct map scenarios = { 0 };
	unsigned id = 0;

	for (size_t i = 0; i < f->series.all.n; i++)
		arranger_place_series(arranger, &f->series.all.v[i]);
	for (size_t i = 0; i < f->changes.n; i++)
		arranger_place_change(arranger, &f->changes.v[i]);
	for (size_t i = 0; i < f->charts.n; i++)
		arranger_place_chart(arranger, &f->charts.v[i]);
	for (size_t i = 0; i < f->types.n; i++) {
		struct type_findings *type = &f->types.v[i];

		type_finish(type, f);
		for (size_t t = 0; t < type->topic_count; t++)
			type->topics[t].id = ++id;
		for (size_t s = 0; s < type->scenarios.n; s++)
			map_intern(&scenarios, type->scenarios.v[s]);
	}
	for (size_t i = 0; i < f->issues.all.n; i++)
		if (issue_is_note(f, &f->issues.all.v[i]))
			arranger_place_note(arranger, &f->issues.all.v[i]);
	list_names(&f->scenarios, &scenarios);
	config_sort_scenarios(f->config, arranger->baseline, &f->scenarios);
	map_release(&scenarios);
}

static int run_compare(const void *left, const void *right)
{
	return where_compare(&((const struct run_summary *)left)->where,
			     &((const struct run_summary *)right)->where);
}

static int flame_compare(const void *left, const void *right)
{
	const struct report_flame *a = left;
	const struct report_flame *b = right;
	int order = where_compare(&a->where, &b->where);

	if (!order)
		order = figures_compare(fmax(a->samples, 0), fmax(b->samples, 0));
	return order ? order : strcmp(a->svg_name, b->svg_name);
}

static int gate_compare(const void *left, const void *right)
{
	const struct gate *a = left;
	const struct gate *b = right;

	if (a->state != b->state)
		return (int)a->state - (int)b->state;
	return where_compare(&(struct where){ a->trace_type, a->scenario, a->spec },
			     &(struct where){ b->trace_type, b->scenario, b->spec });
}

int findings_arrange(struct findings *findings, struct stage *st, struct err *err)
{
	struct arranger arranger = { .findings = findings, .baseline = stage_baseline(st) };

	issues_sort(&findings->issues);
	VEC_SORT(findings->runs, run_compare);
	VEC_SORT(findings->flames, flame_compare);
	VEC_SORT(findings->gates, gate_compare);
	for (size_t i = 0; i < findings->runs.n; i++)
		strlist_sort(&findings->runs.v[i].sources, str_compare_natural);
	arranger_note_all(&arranger);
	int status = arranger_check_limits(&arranger, err);

	if (status == 0) {
		arranger_make_types(&arranger);
		arranger_place_all(&arranger);
	}
	if (arranger.has_other_baseline)
		status = err_set(err, "the records compare one trace type with several baselines; "
				      "run etw-diff once, on all of them");
	map_release(&arranger.trace_types);
	for (size_t i = 0; i < COUNT_OF(arranger.indexes); i++) {
		map_release(&arranger.indexes[i].metrics);
		map_release(&arranger.indexes[i].scenarios);
	}
	return status;
}
