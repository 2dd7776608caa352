/* From flat lists of records to sections, topics and results. */
#include <math.h>
#include <stdlib.h>

#include "stream/record/run_index.h"
#include "view/report/findings.h"

/* Numbers the names that occur within each trace type. */
struct register_of_names {
	struct map index;   /* the trace type, a NUL and the name */
	VEC(size_t) places; /* by number: where the name stands in its section */
	struct strbuf key;
};

struct arranger {
	struct findings *findings;
	const char *baseline;
	bool has_other_baseline;
	struct map trace_types; /* numbered as the sections are, once they exist */
	struct register_of_names metrics, scenarios;
};

static size_t *register_place(struct register_of_names *names, const char *trace_type,
			      const char *name)
{
	strbuf_truncate(&names->key, 0);
	strbuf_add(&names->key, trace_type, strlen(trace_type) + 1);
	strbuf_adds(&names->key, name);
	size_t number = map_add(&names->index, strbuf_span(&names->key));

	return number < names->places.n ? &names->places.v[number] : VEC_PUSH(names->places);
}

static void register_list(const struct register_of_names *names, const char *trace_type,
			  struct strlist *list)
{
	for (size_t i = 0; i < names->index.n; i++)
		if (str_equal(names->index.keys[i].p, trace_type))
			strlist_add(list, names->index.keys[i].p + strlen(trace_type) + 1);
}

static void register_release(struct register_of_names *names)
{
	map_release(&names->index);
	free(names->places.v);
	strbuf_release(&names->key);
}

static void arranger_note(struct arranger *arranger, const char *trace_type, const char *metric,
			  const char *scenario)
{
	map_add(&arranger->trace_types, span_of(trace_type));
	if (metric)
		register_place(&arranger->metrics, trace_type, metric);
	if (scenario && *scenario)
		register_place(&arranger->scenarios, trace_type, scenario);
}

static bool problem_is_note(const struct findings *findings, const struct problem *problem)
{
	return *problem->metric && *problem->trace_type &&
	       (str_equal(problem->kind, NOTE_NOT_RECORDED) ||
		str_equal(problem->kind, NOTE_UNVERIFIED) ||
		str_equal(problem->kind, NOTE_APPROXIMATION)) &&
	       config_wants(findings->config, problem->trace_type, problem->metric);
}

static void arranger_note_all(struct arranger *arranger)
{
	const struct findings *f = arranger->findings;

	for (size_t i = 0; i < f->series.all.n; i++) {
		const struct series *series = &f->series.all.v[i];

		arranger_note(arranger, series->trace_type, series->metric, NULL);
		register_place(&arranger->scenarios, series->trace_type, series->scenario);
	}
	for (size_t i = 0; i < f->changes.n; i++) {
		const struct change *change = &f->changes.v[i];

		arranger_note(arranger, change->trace_type, change->metric, NULL);
		register_place(&arranger->scenarios, change->trace_type, change->scenario);
		register_place(&arranger->scenarios, change->trace_type, change->baseline);
	}
	for (size_t i = 0; i < f->charts.n; i++)
		arranger_note(arranger, f->charts.v[i].trace_type, f->charts.v[i].metric, NULL);
	for (size_t i = 0; i < f->problems.all.n; i++) {
		const struct problem *note = &f->problems.all.v[i];

		if (problem_is_note(f, note))
			arranger_note(arranger, note->trace_type, note->metric, note->scenario);
	}
}

/* The config's order, then natural order. */
static void arranger_sort_trace_types(struct arranger *arranger)
{
	const struct config *config = arranger->findings->config;
	struct map sorted = { 0 };
	struct strlist names = { 0 };

	for (size_t i = 0; i < config->trace_types.n; i++)
		if (map_find(&arranger->trace_types, span_of(config->trace_types.v[i].name)) !=
		    MAP_NONE)
			map_intern(&sorted, config->trace_types.v[i].name);
	for (size_t i = 0; i < arranger->trace_types.n; i++)
		strlist_add(&names, arranger->trace_types.keys[i].p);
	strlist_sort(&names, str_compare_natural);
	for (size_t i = 0; i < names.n; i++)
		map_intern(&sorted, names.v[i]);
	strlist_release(&names);
	map_release(&arranger->trace_types);
	arranger->trace_types = sorted;
}

static void topic_init(struct topic *topic, struct findings *findings, struct section *section,
		       const char *metric)
{
	const struct metric *rules = config_metric(findings->config, metric);

	const char *entity_label = rules->block ? rules->block->entity_label : NULL;

	metric = map_intern(&findings->strings, metric);
	*topic = (struct topic){
		.section = section,
		.metric = metric,
		.title = config_metric_title(findings->config, metric),
		.unit = "",
		.delta_unit = "",
		.hidden = config_is_hidden(findings->config, section->trace_type, metric),
		.entity_label = entity_label ? entity_label : "entities",
		.rules = rules,
		.results =
			arena_alloc(&findings->arena, section->scenarios.n, sizeof(struct result)),
	};
}

/* Gives false, and no topics, if the section would take more than the *room that is left. */
static bool section_fill(struct arranger *arranger, struct section *section, size_t *room)
{
	struct findings *findings = arranger->findings;
	struct strlist metrics = { 0 };

	register_list(&arranger->scenarios, section->trace_type, &section->scenarios);
	register_list(&arranger->metrics, section->trace_type, &metrics);
	uint64_t pairs = (uint64_t)metrics.n * section->scenarios.n;

	if (pairs > *room) {
		strlist_release(&metrics);
		return false;
	}
	*room -= (size_t)pairs;
	config_sort_scenarios(findings->config, arranger->baseline, &section->scenarios);
	config_sort_metrics(findings->config, section->trace_type, &metrics);
	for (size_t i = 0; i < section->scenarios.n; i++)
		*register_place(&arranger->scenarios, section->trace_type,
				section->scenarios.v[i]) = i;
	section->topic_count = metrics.n;
	section->topics = arena_alloc(&findings->arena, metrics.n, sizeof *section->topics);
	for (size_t i = 0; i < metrics.n; i++) {
		*register_place(&arranger->metrics, section->trace_type, metrics.v[i]) = i;
		topic_init(&section->topics[i], findings, section, metrics.v[i]);
	}
	strlist_release(&metrics);
	return true;
}

static int arranger_make_sections(struct arranger *arranger, struct err *err)
{
	struct findings *findings = arranger->findings;
	size_t room = FINDINGS_MAX_PAIRS;

	if (arranger->trace_types.n > FINDINGS_MAX_TRACE_TYPES)
		return err_set(err,
			       "the records have more than %d trace types; choose some with "
			       "etw-rank --trace-type",
			       FINDINGS_MAX_TRACE_TYPES);
	arranger_sort_trace_types(arranger);
	for (size_t i = 0; i < arranger->trace_types.n; i++)
		*VEC_PUSH(findings->sections) = (struct section){
			.trace_type =
				map_intern(&findings->strings, arranger->trace_types.keys[i].p),
			.baseline = -1,
		};
	for (size_t i = 0; i < findings->sections.n; i++)
		if (!section_fill(arranger, &findings->sections.v[i], &room))
			return err_set(err,
				       "the records have more than %d pairs of a metric and a "
				       "scenario; report on fewer at a time",
				       FINDINGS_MAX_PAIRS);
	return 0;
}

static struct section *arranger_section(struct arranger *arranger, const char *trace_type)
{
	return &arranger->findings->sections
			.v[map_find(&arranger->trace_types, span_of(trace_type))];
}

static struct topic *arranger_topic(struct arranger *arranger, const char *trace_type,
				    const char *metric)
{
	size_t place = *register_place(&arranger->metrics, trace_type, metric);

	return &arranger_section(arranger, trace_type)->topics[place];
}

static struct result *arranger_result(struct arranger *arranger, struct topic *topic,
				      const char *scenario)
{
	size_t place = *register_place(&arranger->scenarios, topic->section->trace_type, scenario);

	return &topic->results[place];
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
	struct topic *topic = arranger_topic(arranger, series->trace_type, series->metric);
	struct result *result = arranger_result(arranger, topic, series->scenario);

	topic_set_unit(topic, arranger->findings, series->unit);
	result->measured = true;
	if (series->entity)
		*VEC_PUSH(result->stats) = series;
}

static void arranger_place_change(struct arranger *arranger, const struct change *change)
{
	struct section *section = arranger_section(arranger, change->trace_type);
	struct topic *topic = arranger_topic(arranger, change->trace_type, change->metric);
	struct result *result = arranger_result(arranger, topic, change->scenario);
	struct result *base = arranger_result(arranger, topic, change->baseline);

	if (section->baseline < 0)
		section->baseline = (long)(base - topic->results);
	if (base != &topic->results[section->baseline] || base == result) {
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

static void arranger_place_chart(struct arranger *arranger, const struct chart *chart)
{
	struct topic *topic = arranger_topic(arranger, chart->trace_type, chart->metric);

	if (topic->chart)
		return;
	topic->chart = chart;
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

static void arranger_place_note(struct arranger *arranger, const struct problem *note)
{
	struct topic *topic = arranger_topic(arranger, note->trace_type, note->metric);

	/* The user's own table may have what the trace lacks. */
	if (str_equal(note->kind, NOTE_NOT_RECORDED) && *note->scenario &&
	    result_has_run(arranger_result(arranger, topic, note->scenario), note->run))
		return;
	*VEC_PUSH(topic->notes) = note;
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

static void topic_finish(struct topic *topic, const struct series_set *series)
{
	const struct section *section = topic->section;

	topic->measured = topic->chart != NULL;
	for (size_t s = 0; s < section->scenarios.n; s++) {
		struct result *result = &topic->results[s];

		result->total = series_find_total(series, section->trace_type, topic->metric,
						  section->scenarios.v[s]);
		result->measured |= series_measured(series, section->trace_type, topic->metric,
						    section->scenarios.v[s]);
		topic->measured |= result->measured;
		VEC_SORT(result->stats, stat_compare);
		VEC_SORT(result->changes, change_compare);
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
	for (size_t i = 0; i < f->sections.n; i++) {
		struct section *section = &f->sections.v[i];

		for (size_t t = 0; t < section->topic_count; t++) {
			section->topics[t].id = ++id;
			topic_finish(&section->topics[t], &f->series);
		}
		for (size_t s = 0; s < section->scenarios.n; s++)
			if (map_add(&scenarios, span_of(section->scenarios.v[s])) == f->scenarios.n)
				strlist_add(&f->scenarios, section->scenarios.v[s]);
	}
	for (size_t i = 0; i < f->problems.all.n; i++)
		if (problem_is_note(f, &f->problems.all.v[i]))
			arranger_place_note(arranger, &f->problems.all.v[i]);
	config_sort_scenarios(f->config, arranger->baseline, &f->scenarios);
	map_release(&scenarios);
}

static int run_compare(const void *left, const void *right)
{
	return where_compare(&((const struct run *)left)->where,
			     &((const struct run *)right)->where);
}

static int flame_compare(const void *left, const void *right)
{
	const struct flame *a = left;
	const struct flame *b = right;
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

	problems_sort(&findings->problems);
	VEC_SORT(findings->runs, run_compare);
	VEC_SORT(findings->flames, flame_compare);
	VEC_SORT(findings->gates, gate_compare);
	for (size_t i = 0; i < findings->runs.n; i++)
		strlist_sort(&findings->runs.v[i].sources, str_compare_natural);
	arranger_note_all(&arranger);
	int status = arranger_make_sections(&arranger, err);

	if (status == 0)
		arranger_place_all(&arranger);
	if (arranger.has_other_baseline)
		status = err_set(err, "the records compare one trace type with several baselines; "
				      "run etw-diff once, on all of them");
	map_release(&arranger.trace_types);
	register_release(&arranger.metrics);
	register_release(&arranger.scenarios);
	return status;
}
