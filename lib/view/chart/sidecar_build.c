#include "view/chart/sidecar_build.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "base/words.h"
#include "stream/record/write.h"
#include "view/chart/apply_style.h"
#include "view/chart/builds.h"
#include "view/chart/captions.h"
#include "view/chart/sidecar.h"

struct chosen_entity {
	const struct series *stat; /* a chosen one */
	bool in_total;
	size_t order; /* its place in the metric's `order`, or after them all */
};

struct sidecar_builder {
	const struct config *cfg;
	const struct chart_input *input;
	const struct metric_series *chart;
	const struct metric *metric;
	const char *baseline;
	enum sidecar_kind kind;
	enum rank_key plotted;
	const char *unit;
	size_t entity_count;
	VEC(struct chosen_entity) entities; /* as drawn */
	VEC(size_t) slots;		    /* of the scenarios, in input->scenarios */
	struct strlist left_out;	    /* labels of scenarios with nothing chosen */
};

static const char *build_scenario(const struct sidecar_builder *build, size_t i)
{
	return build->input->scenarios.v[build->slots.v[i]];
}

/* Returns false if nothing is chosen. */
static bool entities_collect(struct sidecar_builder *build)
{
	const struct series *lead = NULL;
	struct map all = { 0 }, chosen = { 0 };

	for (size_t i = 0; i < build->chart->series.n; i++) {
		const struct series *s = build->chart->series.v[i];

		if (s->rank && !lead)
			lead = s;
		if (!s->entity)
			continue;
		map_add_folded(&all, s->entity);
		if (s->rank && map_add_folded(&chosen, s->entity) == build->entities.n)
			VEC_PUSH(build->entities)->stat = s;
	}
	build->entity_count = all.n;
	build->plotted = lead ? lead->plotted : RANK_MEAN;
	build->unit = lead && lead->unit ? lead->unit : "";
	map_release(&chosen);
	map_release(&all);
	return lead != NULL;
}

static enum sidecar_kind kind_choose(const struct sidecar_builder *build)
{
	const struct block *block = build->metric->block;

	if (!build->entities.n)
		return block->chart_type == CHART_BAR_SUMMARY ? KIND_MERGED : KIND_AGGREGATE;
	if (block->merge_entities)
		return KIND_MERGED;
	if (block->stacked)
		return KIND_STACKED;
	if (block->chart_type == CHART_BAR_SUMMARY)
		return KIND_GROUPED;
	return block->chart_type == CHART_BALLS_ONLY ? KIND_BALLS_ONLY : KIND_RANKED;
}

static int entity_compare(const void *left, const void *right)
{
	const struct chosen_entity *a = left, *b = right;

	if (a->order != b->order)
		return ORDER_OF(a->order, b->order);
	if (a->stat->position != b->stat->position)
		return ORDER_OF(a->stat->position, b->stat->position);
	return str_compare_natural(a->stat->entity, b->stat->entity);
}

static void entities_order(struct sidecar_builder *build)
{
	const struct strlist *order = &build->metric->order;
	struct chosen_entity *v = build->entities.v;
	size_t n = build->entities.n;

	for (size_t i = 0; i < n; i++) {
		long place = strlist_find_nocase(order, v[i].stat->entity);

		v[i].in_total =
			strlist_find_nocase(&build->metric->total_without, v[i].stat->entity) < 0;
		v[i].order = place < 0 ? order->n : (size_t)place;
		/* In a stack, the total is the height of the layers that count. */
		if (build->kind == KIND_STACKED && !v[i].in_total)
			v[i].order += order->n + 1;
	}
	VEC_SORT(build->entities, entity_compare);
	if (build->metric->block->autorange_reversed || build->kind == KIND_STACKED)
		return;
	for (size_t i = 0; i < n / 2; i++) {
		struct chosen_entity first = v[i];

		v[i] = v[n - 1 - i];
		v[n - 1 - i] = first;
	}
}

/* A scenario whose stats a filter has taken out is not drawn: its gaps would say "never seen". One
 * that has measured nothing but zero, or nothing at all, is. */
static void scenarios_collect(struct sidecar_builder *build)
{
	const struct metric_series *chart = build->chart;
	struct map chosen = { 0 }, with_values = { 0 };

	for (size_t i = 0; i < chart->series.n; i++) {
		const struct series *s = chart->series.v[i];

		if (s->rank)
			map_add(&chosen, span_of(s->scenario));
		if (s->peak != 0 || s->min != 0)
			map_add(&with_values, span_of(s->scenario));
	}
	for (size_t slot = 0; slot < build->input->scenarios.n; slot++) {
		const char *name = build->input->scenarios.v[slot];

		if (!chart_input_has_scenario(build->input, chart->trace_type, name))
			continue;
		if (map_find(&chosen, span_of(name)) != MAP_NONE ||
		    map_find(&with_values, span_of(name)) == MAP_NONE)
			*VEC_PUSH(build->slots) = slot;
		else
			strlist_add(&build->left_out, config_scenario_label(build->cfg, name));
	}
	map_release(&with_values);
	map_release(&chosen);
}

static json_t *cell_build(const struct sidecar_builder *build, const struct series *s)
{
	if (!s)
		return json_null();

	json_t *runs = json_array(), *values = json_array();

	for (size_t i = 0; i < s->n; i++) {
		json_array_append_new(runs, json_text(s->runs[i]));
		json_array_append_new(values, json_figure(s->values[i]));
	}
	return json_pack("{sosososI}", "value", json_figure(series_summary(s, build->plotted)),
			 "runs", runs, "values", values, "present", (json_int_t)s->present);
}

/* Numbers a scenario's runs, and gives each the sum or the greatest of its entities. */
static void runs_combine(const struct sidecar_builder *build, const char *scenario,
			 struct map *runs, double *values, size_t *counts)
{
	for (size_t e = 0; e < build->chart->series.n; e++) {
		const struct series *s = build->chart->series.v[e];

		if (!s->entity || !str_equal(s->scenario, scenario))
			continue;
		for (size_t i = 0; i < s->n; i++) {
			size_t run = map_add(runs, span_of(s->runs[i]));

			if (counts[run]++ && build->metric->combine == REDUCE_MAX)
				values[run] = fmax(values[run], s->values[i]);
			else
				values[run] += s->values[i];
		}
	}
}

/* For merged bars of a metric that has no totals: the scenario's entities combined in each run. */
static json_t *merged_cell_build(const struct sidecar_builder *build, const char *scenario)
{
	struct arena arena = { 0 };
	struct map runs = { 0 };
	size_t most = 1;

	for (size_t e = 0; e < build->chart->series.n; e++)
		if (str_equal(build->chart->series.v[e]->scenario, scenario))
			most += build->chart->series.v[e]->n;

	size_t *counts = arena_alloc(&arena, most, sizeof(*counts));
	struct series merged = { .runs = arena_alloc(&arena, most, sizeof(*merged.runs)),
				 .values = arena_alloc(&arena, most, sizeof(*merged.values)) };

	runs_combine(build, scenario, &runs, merged.values, counts);
	merged.n = merged.present = runs.n;
	for (size_t run = 0; run < runs.n; run++) {
		merged.runs[run] = runs.keys[run].p;
		if (build->metric->combine == REDUCE_MEAN)
			merged.values[run] /= (double)counts[run];
	}
	if (merged.n)
		series_summarise(&merged);

	json_t *cell = cell_build(build, merged.n ? &merged : NULL);

	map_release(&runs);
	arena_release(&arena);
	return cell;
}

static json_t *total_build(const struct sidecar_builder *build, const char *scenario)
{
	const struct series *total = series_find_total(&build->input->set, build->chart->trace_type,
						       build->chart->metric, scenario);

	if (!total && build->kind == KIND_MERGED && build->metric->total != TOTAL_COMPLETE)
		return merged_cell_build(build, scenario);
	return cell_build(build, total);
}

static json_t *scenarios_build(const struct sidecar_builder *build)
{
	json_t *list = json_array();

	for (size_t i = 0; i < build->slots.n; i++) {
		const char *name = build_scenario(build, i);

		/* The nulls keep the places of what sidecar_apply_style() sets. */
		json_array_append_new(
			list,
			json_pack("{sososnsnsnsnsIsbsbso}", "name", json_text(name), "label",
				  json_text(config_scenario_label(build->cfg, name)), "short",
				  "color", "dark_color", "marker", "slot",
				  (json_int_t)build->slots.v[i], "baseline",
				  str_equal(name, build->baseline), "measured",
				  series_measured(&build->input->set, build->chart->trace_type,
						  build->chart->metric, name),
				  "total", total_build(build, name)));
	}
	return list;
}

static json_t *entity_build(const struct sidecar_builder *build, const struct chosen_entity *entity)
{
	const char *name = entity->stat->entity;
	bool hidden = str_equal(build->chart->metric, "ram_list") &&
		      strlist_find_nocase(&build->cfg->rammap.hidden_lists, name) >= 0;
	json_t *cells = json_array();

	for (size_t i = 0; i < build->slots.n; i++) {
		const struct series *stat =
			series_find(&build->input->set, build->chart->trace_type,
				    build->chart->metric, name, build_scenario(build, i));

		json_array_append_new(cells, cell_build(build, stat));
	}
	return json_pack("{sosnsIsbsbsbsnsnso}", "name", json_text(name), "short", "rank",
			 (json_int_t)entity->stat->rank, "recorder",
			 config_is_recorder(build->cfg, build->chart->metric, name), "hidden",
			 hidden, "in_total", entity->in_total, "color", "dark_color", "cells",
			 cells);
}

static json_t *host_build(const struct sidecar_builder *build, const char *entity,
			  const json_t *group)
{
	const json_t *states = json_object_get(group, "presence");
	json_t *services = json_array(), *presence = json_array(), *service;
	size_t i;

	json_array_foreach (json_object_get(group, "services"), i, service)
		if (json_is_string(service))
			json_array_append(services, service);
	for (i = 0; i < build->slots.n; i++) {
		int dot =
			name_index(sidecar_dot_names, field_text(states, build_scenario(build, i)));

		json_array_append_new(presence,
				      json_string(sidecar_dot_names[dot < 0 ? DOT_UNKNOWN : dot]));
	}
	return json_pack("{sosnsoso}", "entity", json_text(entity), "short", "services", services,
			 "presence", presence);
}

static json_t *sidecar_assemble(const struct sidecar_builder *build)
{
	const struct block *block = build->metric->block;
	json_t *sidecar =
		json_pack("{sssisososs}", "format", SIDECAR_FORMAT, "version", SIDECAR_VERSION,
			  "trace_type", json_text(build->chart->trace_type), "metric",
			  json_text(build->chart->metric), "kind", sidecar_kind_names[build->kind]);
	json_t *entities = json_array(), *hosts = json_array();

	for (size_t i = 0; build->kind != KIND_MERGED && i < build->entities.n; i++) {
		const char *name = build->entities.v[i].stat->entity;
		const json_t *group =
			series_find_group(&build->input->set, build->chart->trace_type, name);

		json_array_append_new(entities, entity_build(build, &build->entities.v[i]));
		if (json_array_size(json_object_get(group, "services")))
			json_array_append_new(hosts, host_build(build, name, group));
	}
	json_object_set_new(sidecar, "title",
			    json_text(config_metric_title(build->cfg, build->chart->metric)));
	json_object_set_new(sidecar, "subtitle", json_null());
	json_object_set_new(sidecar, "axis_label", json_null());
	json_object_set_new(sidecar, "unit", json_text(build->unit));
	json_object_set_new(sidecar, "data_note", json_text(words_or(build->cfg->data_note, "")));
	json_object_set_new(sidecar, "notes", json_array());
	json_object_set_new(sidecar, "plotted", json_string(rank_key_names[build->plotted]));
	json_object_set_new(sidecar, "entity_label",
			    json_text(words_or(block->entity_label, "entities")));
	json_object_set_new(sidecar, "entity_count", json_integer((json_int_t)build->entity_count));
	json_object_set_new(sidecar, "top", json_null());
	json_object_set_new(sidecar, "log", json_false());
	json_object_set_new(sidecar, "scenarios", scenarios_build(build));
	json_object_set_new(sidecar, "entities", entities);
	json_object_set_new(sidecar, "svchost", hosts);
	json_object_set_new(sidecar, "margins",
			    json_pack("{sosososo}", "left", json_figure(block->left), "right",
				      json_figure(block->right), "bottom",
				      json_figure(block->bottom), "legend_y",
				      json_figure(block->legend_y)));
	return sidecar;
}

/* One axis cannot show two units. */
static int units_check(const struct sidecar_builder *build, struct err *err)
{
	for (size_t i = 0; i < build->chart->series.n; i++) {
		const struct series *s = build->chart->series.v[i];

		if (s->unit && *build->unit && !str_equal(s->unit, build->unit))
			return err_set(
				err,
				"its figures are in both '%s' and '%s'; aggregate all runs alike",
				build->unit, s->unit);
	}
	return 0;
}

int sidecar_build(struct stage *st, const struct chart_input *input,
		  const struct metric_series *chart, json_t **sidecar, struct err *err)
{
	struct sidecar_builder build = { .cfg = stage_config(st),
					 .input = input,
					 .chart = chart,
					 .baseline = builds_baseline(&input->set, st,
								     chart->trace_type) };
	int result = 0;

	*sidecar = NULL;
	build.metric = config_metric(build.cfg, chart->metric);
	if (entities_collect(&build) && (result = units_check(&build, err)) == 0) {
		build.kind = kind_choose(&build);
		entities_order(&build);
		scenarios_collect(&build);
		*sidecar = sidecar_assemble(&build);
		sidecar_apply_style(*sidecar, st->settings.style);
		if (!st->settings.style_named)
			sidecar_set_base_style(*sidecar, st->settings.style);
		captions_set(*sidecar, build.metric, build.entities.n, &build.left_out);
		result = sidecar_check(*sidecar, err);
	}
	if (result < 0) {
		json_decref(*sidecar);
		*sidecar = NULL;
	}
	strlist_release(&build.left_out);
	free(build.slots.v);
	free(build.entities.v);
	return result;
}
