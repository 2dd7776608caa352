#include "view/report/findings.h"

#include <stdlib.h>

#include "base/code_name.h"
#include "base/path.h"
#include "stream/config/main_metrics.h"
#include "view/report/asset.h"
#include "view/report/ignored.h"
#include "view/report/rigs.h"

const char *findings_text(struct findings *findings, struct record *rec, const char *key)
{
	return map_intern(&findings->strings, record_str(rec, key));
}

struct where findings_where(struct findings *findings, struct record *rec)
{
	struct where where = record_where(rec);

	return (struct where){ map_intern(&findings->strings, where.trace_type),
			       map_intern(&findings->strings, where.scenario),
			       map_intern(&findings->strings, where.run) };
}

static struct run_summary *findings_run(struct findings *findings, struct record *rec)
{
	size_t i = run_index_of(&findings->run_index, rec);

	if (i == findings->runs.n)
		VEC_PUSH(findings->runs)->where = findings->run_index.all.v[i];
	return &findings->runs.v[i];
}

static void take_file(struct findings *findings, struct record *rec)
{
	const char *path = record_str(rec, "path");

	if (!path || record_flag(rec, "shared"))
		return;
	struct run_summary *run = findings_run(findings, rec);

	if (!str_equal(record_str(rec, "kind"), "csv"))
		strlist_add_once(&run->sources, path_name(path));
	else if (!record_has(rec, "engine"))
		run->tables++;

	struct span rest = record_raw(rec, "parts"), item;
	bool has_parts = rest.len && rest.p[0] == '[';

	while (has_parts && record_next_item(&rest, &item))
		if (record_text(rec, item))
			strlist_add_once(&run->parts, path_name(record_text(rec, item)));
}

static void take_run(struct findings *findings, struct record *rec)
{
	struct run_summary *run = findings_run(findings, rec);

	json_decref(run->facts);
	run->facts = record_json(rec);
}

static void take_coverage(struct findings *findings, struct record *rec)
{
	findings_run(findings, rec);
	ignored_take(findings, rec);
}

static void take_change(struct findings *findings, struct stage *st, struct record *rec)
{
	struct change change;

	if (!change_read(&change, rec, &findings->series)) {
		stage_bad_record(st, "a change needs metric and baseline");
		return;
	}
	report_rigs_read(findings, &change, rec);
	*VEC_PUSH(findings->changes) = change;
}

static void take_gate(struct findings *findings, struct record *rec)
{
	struct gate gate = gate_read(rec, &findings->strings);

	gate.reason = words_without_heading(gate.reason, GATE_CANNOT_JUDGE);
	gate.trace_type = words_or(gate.trace_type, "");
	gate.scenario = words_or(gate.scenario, "");
	*VEC_PUSH(findings->gates) = gate;
	findings->gate_counts[gate.state]++;
}

static const char *chart_choose_image(struct record *rec, bool *has_png)
{
	struct span images = record_raw(rec, "images");
	const char *chosen = NULL;
	struct span item;

	if (!images.len || images.p[0] != '[')
		return NULL;
	while (record_next_item(&images, &item)) {
		const char *name = record_text(rec, item);

		*has_png |= name && str_ends_nocase(name, ".png");
		if (name && asset_image_type(name) && (!chosen || str_ends_nocase(name, ".svg")))
			chosen = name;
	}
	return chosen;
}

static void take_chart(struct findings *findings, struct stage *st, struct record *rec)
{
	struct report_chart chart = {
		.trace_type = findings_where(findings, rec).trace_type,
		.metric = findings_text(findings, rec, "metric"),
		.sidecar_name = findings_text(findings, rec, "sidecar"),
	};

	chart.image_name = map_intern(&findings->strings, chart_choose_image(rec, &chart.has_png));
	if (chart.metric && chart.sidecar_name)
		*VEC_PUSH(findings->charts) = chart;
	else
		stage_bad_record(st, "a chart needs metric and sidecar");
}

static void take_flame(struct findings *findings, struct stage *st, struct record *rec)
{
	bool is_alloc = record_is(rec, "alloc_flame");
	struct report_flame flame = {
		.where = findings_where(findings, rec),
		.entity = findings_text(findings, rec, "entity"),
		.svg_name = findings_text(findings, rec, "svg"),
		.pid = record_num(rec, "pid"),
		.samples = record_num(rec, is_alloc ? "bytes" : "samples"),
	};

	if (!flame.entity || !flame.svg_name) {
		stage_bad_record(st, "a flame needs entity and svg");
		return;
	}
	flame.record = record_json(rec);
	if (is_alloc)
		*VEC_PUSH(findings->alloc_flames) = flame;
	else
		*VEC_PUSH(findings->flames) = flame;
}

void findings_take(struct findings *findings, struct stage *st, struct record *rec)
{
	if (series_set_take(&findings->series, st, rec))
		return;
	timeline_set_take(&findings->timelines, st, rec);
	trend_set_take(&findings->history, st, rec);
	if (record_is(rec, "change"))
		take_change(findings, st, rec);
	else if (record_is(rec, "file"))
		take_file(findings, rec);
	else if (record_is(rec, "run"))
		take_run(findings, rec);
	else if (record_is(rec, "coverage"))
		take_coverage(findings, rec);
	else if (record_is(rec, "gate"))
		take_gate(findings, rec);
	else if (record_is(rec, "chart"))
		take_chart(findings, st, rec);
	else if (record_is(rec, "flame") || record_is(rec, "alloc_flame"))
		take_flame(findings, st, rec);
	else if (record_is(rec, "sample"))
		findings->has_samples = true;
}

static void type_release(struct type_findings *type)
{
	for (size_t t = 0; t < type->topic_count; t++) {
		struct topic *topic = &type->topics[t];

		for (size_t s = 0; s < type->scenarios.n; s++) {
			free(topic->results[s].stats.v);
			free(topic->results[s].changes.v);
		}
		free(topic->notes.v);
	}
	strlist_release(&type->scenarios);
	strlist_release(&type->few_builds);
	strlist_release(&type->pooled_builds);
	map_release(&type->metric_places);
	map_release(&type->scenario_places);
}

static void flames_release(struct report_flame *flames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		strbuf_release(&flames[i].svg);
		json_decref(flames[i].record);
	}
	free(flames);
}

void findings_release(struct findings *findings)
{
	for (size_t i = 0; i < findings->types.n; i++)
		type_release(&findings->types.v[i]);
	for (size_t i = 0; i < findings->charts.n; i++) {
		json_decref(findings->charts.v[i].sidecar);
		strbuf_release(&findings->charts.v[i].image);
	}
	flames_release(findings->flames.v, findings->flames.n);
	flames_release(findings->alloc_flames.v, findings->alloc_flames.n);
	for (size_t i = 0; i < findings->runs.n; i++) {
		json_decref(findings->runs.v[i].facts);
		strlist_release(&findings->runs.v[i].sources);
		strlist_release(&findings->runs.v[i].parts);
	}
	free(findings->types.v);
	free(findings->topics.v);
	free(findings->results.v);
	free(findings->code.v);
	trend_set_release(&findings->history);
	free(findings->changes.v);
	free(findings->charts.v);
	free(findings->gates.v);
	timeline_set_release(&findings->timelines);
	free(findings->event_counts.v);
	free(findings->span_counts.v);
	free(findings->runs.v);
	free(findings->ignored.v);
	map_release(&findings->ignored_numbers);
	json_decref(findings->labels);
	strlist_release(&findings->scenarios);
	series_set_release(&findings->series);
	issues_release(&findings->issues);
	map_release(&findings->strings);
	run_index_release(&findings->run_index);
	arena_release(&findings->arena);
}

static const struct type_findings *type_find(const struct findings *findings, const char *name)
{
	for (size_t i = 0; i < findings->types.n; i++)
		if (str_equal(findings->types.v[i].name, name))
			return &findings->types.v[i];
	return NULL;
}

bool findings_show(const struct findings *findings, const char *trace_type, const char *scenario)
{
	const struct type_findings *type = type_find(findings, trace_type);

	return !type || !type->few_builds.n || !scenario || !*scenario ||
	       strlist_find(&type->few_builds, scenario) >= 0;
}

const struct topic *findings_topic(const struct findings *findings, const char *trace_type,
				   const char *metric)
{
	const struct type_findings *type = type_find(findings, trace_type);
	size_t place = type ? map_find(&type->metric_places, span_of(metric)) : MAP_NONE;

	return place == MAP_NONE ? NULL : &type->topics[place];
}

size_t findings_scenario_place(const struct findings *findings, const struct where *where)
{
	size_t place = 0;

	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];

		if (str_equal(type->name, where->trace_type)) {
			size_t found = map_find(&type->scenario_places, span_of(where->scenario));

			return place + (found == MAP_NONE ? type->scenarios.n : found);
		}
		place += type->scenarios.n + 1;
	}
	return place;
}

const char *findings_label(const struct findings *findings, const char *scenario)
{
	const char *label = config_scenario_label(findings->config, scenario);
	const char *drawn = json_string_value(json_object_get(findings->labels, scenario));

	return drawn && str_equal(label, scenario) ? drawn : label;
}

/* Its table's name, without a variant in brackets such as "(Sampled)". */
static struct span topic_subject(const struct topic *topic)
{
	const struct block *block = topic->rules->key ? topic->rules->block : NULL;

	if (!block || !block->filename_aliases.n)
		return span_of(block ? block->name : topic->metric);
	return (struct span){ block->filename_aliases.v[0],
			      strcspn(block->filename_aliases.v[0], "(") };
}

bool topics_share_subject(const struct topic *a, const struct topic *b)
{
	struct span first = topic_subject(a);
	struct span second = topic_subject(b);

	return first.len == second.len && !memcmp(first.p, second.p, first.len);
}

bool topics_share_resource(const struct topic *a, const struct topic *b)
{
	return a == b || (a->is_main && b->is_main && metrics_share_resource(a->rules, b->rules));
}

bool topic_adds_up(const struct topic *topic)
{
	return topic->rules->combine == REDUCE_SUM && topic->rules->total != TOTAL_NONE;
}

bool topic_is_detail(const struct topic *topic)
{
	return metric_is_of_code(topic->metric) || str_equal(topic->metric, "gc_by_generation") ||
	       str_equal(topic->metric, "alloc_by_type");
}

bool topic_lists_processes(const struct topic *topic)
{
	return topic->rules->block && str_equal(topic->rules->block->entity_label, "processes");
}

bool topic_counts(const struct topic *topic, const char *entity)
{
	return strlist_find_nocase(&topic->rules->total_without, entity) < 0;
}

bool topic_is_recorder(const struct topic *topic, const char *entity)
{
	return config_is_recorder(topic->findings->config, topic->metric, entity);
}

const struct issue *topic_note(const struct topic *topic, const char *kind)
{
	for (size_t i = 0; i < topic->notes.n; i++)
		if (str_equal(topic->notes.v[i].kind, kind))
			return &topic->notes.v[i];
	return NULL;
}

const char *topic_doubt(const struct topic *topic)
{
	if (topic_note(topic, NOTE_UNVERIFIED))
		return UNVERIFIED_TAG;
	return topic_note(topic, NOTE_APPROXIMATION) ? " (approximate)" : "";
}
