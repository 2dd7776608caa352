/* From a checked config and the built-in one to a struct config. Its strings point into the two
 * JSON trees, and its lists are copies. */
#include <math.h>
#include <stdlib.h>

#include "base/embed.h"
#include "base/path.h"
#include "stream/config/config_keys.h"

#define HIDDEN_SUFFIX "_Hidden"
#define HIDDEN_LISTS_KEY "RamMap" HIDDEN_SUFFIX

EMBEDDED(cfg_default_yaml);

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return value ? json_number_value(value) : NAN;
}

static bool flag_of(const json_t *object, const char *key, bool fallback)
{
	const json_t *value = json_object_get(object, key);

	return value ? json_is_true(value) : fallback;
}

static int choice_of(const json_t *object, const char *key, const char *const *names, int fallback)
{
	int index = name_index(names, text_of(object, key));

	return index < 0 ? fallback : index;
}

static void add_items(struct strlist *list, const json_t *array)
{
	for (size_t i = 0; i < json_array_size(array); i++)
		strlist_add_once(list, json_string_value(json_array_get(array, i)));
}

static const json_t *member_of(const json_t *root, const char *section, const char *key)
{
	return json_object_get(section ? json_object_get(root, section) : root, key);
}

/* The user's value, else ours. The section may be NULL. */
static const json_t *setting(const struct config *cfg, const char *section, const char *key)
{
	const json_t *value = member_of(cfg->source, section, key);

	return value ? value : member_of(cfg->defaults, section, key);
}

static void add_entity_columns(const struct config *cfg, struct metric *metric, const char *name)
{
	const json_t *users = member_of(cfg->source, "entity_column_sets", name);
	const json_t *ours = member_of(cfg->defaults, "entity_column_sets", name);

	add_items(&metric->entity_columns, users);
	if (!users || metric->block->built_in)
		add_items(&metric->entity_columns, ours);
	/* A column may have the name of a set. */
	bool is_header = users || ours ? metric->entity_given && !metric->block->built_in
				       : str_compare_nocase(name, "none") != 0 &&
						 str_compare_nocase(name, "false") != 0;
	if (is_header && strlist_find_nocase(&metric->entity_columns, name) < 0)
		strlist_add(&metric->entity_columns, name);
}

static void read_metric(const struct config *cfg, struct metric *m, const json_t *block,
			const json_t *json)
{
	const json_t *entity = json_object_get(json, "entity");

	m->title = text_of(json, "title") ? text_of(json, "title") : m->key;
	add_items(&m->aliases, json_is_array(json) ? json : json_object_get(json, "aliases"));
	if (!m->aliases.n && m->key)
		strlist_add(&m->aliases, m->key);
	m->transform =
		(enum transform)choice_of(json, "transform", transform_names, TRANSFORM_GLOBAL);
	m->unit = text_of(json, "unit");

	if (!entity)
		entity = json_object_get(block, "entity");
	m->entity_given = entity != NULL;
	if (!entity)
		add_entity_columns(cfg, m, "list");
	for (size_t i = 0; i < json_array_size(entity); i++)
		add_entity_columns(cfg, m, json_string_value(json_array_get(entity, i)));

	m->reduce = (enum reducer)choice_of(json, "reduce", reducer_names, REDUCE_SUM);
	m->combine = (enum reducer)choice_of(json, "combine", reducer_names, REDUCE_SUM);
	const char *missing = text_of(json, "missing");
	m->zero_filled = missing ? !strcmp(missing, "zero") : m->combine == REDUCE_SUM;
	m->better = (enum better)choice_of(json, "better", better_names, BETTER_LOWER);
	m->total = (enum total_rule)choice_of(json, "total", total_rule_names, TOTAL_ALWAYS);
	m->count_rows = flag_of(json, "count_rows", false);
	m->only_column = text_of(json, "only_column");
	add_items(&m->only_values, json_object_get(json, "only_values"));
	add_items(&m->exclude, json_object_get(json, "exclude"));
	add_items(&m->order, json_object_get(json, "order"));
	add_items(&m->total_without, json_object_get(json, "total_without"));
	add_items(&m->neutral, json_object_get(json, "neutral"));
	add_items(&m->recorder, json_object_get(json, "recorder"));
	add_items(&m->shares, json_object_get(json, "shares"));
}

static void release_metric(struct metric *m)
{
	struct strlist *lists[] = { &m->aliases, &m->entity_columns, &m->only_values,
				    &m->exclude, &m->order,	     &m->total_without,
				    &m->neutral, &m->recorder,	     &m->shares };

	for (size_t i = 0; i < COUNT_OF(lists); i++)
		strlist_release(lists[i]);
}

static struct block *block_new(const struct config *cfg, const char *name, const json_t *json)
{
	struct block *block = mem_alloc(1, sizeof *block);
	struct strlist keys = { 0 };
	double top_n = number_of(json, "top_n");

	block->name = name;
	add_items(&block->filename_aliases, json_object_get(json, "csv_filename_aliases"));
	add_items(&block->match_headers, json_object_get(json, "match_headers"));
	block->match_name_only = flag_of(json, "match_name_only", false);
	block->chart_type =
		(enum chart_type)choice_of(json, "chart_type", chart_type_names, CHART_RANKED);
	add_items(&keys, json_object_get(json, "hybrid_metrics"));
	for (size_t i = 0; i < keys.n; i++)
		block->hybrid_metrics[block->hybrid_count++] =
			(enum rank_key)name_index(rank_key_names, keys.v[i]);
	strlist_release(&keys);
	block->top_n = isnan(top_n) ? cfg->global_top_n : (long)top_n;
	block->subtitle_text = text_of(json, "subtitle_text");
	block->entity_label = text_of(json, "entity_label");
	block->autorange_reversed = flag_of(json, "autorange_reversed", true);
	block->peakification = flag_of(json, "peakification", true);
	block->merge_entities = flag_of(json, "merge_entities", false);
	block->stacked = flag_of(json, "stacked", false);
	block->legend_y = number_of(json, "legend_y");
	block->bottom = number_of(json, "bottom");
	block->left = number_of(json, "left");
	block->right = number_of(json, "right");
	return block;
}

static void block_add_metric(const struct config *cfg, struct block *block, const json_t *json,
			     const char *key)
{
	struct metric *metric = VEC_PUSH(block->metrics);

	metric->block = block;
	metric->key = key;
	read_metric(cfg, metric, json, key ? member_of(json, "metrics", key) : NULL);
}

static void block_free(struct block *block)
{
	for (size_t i = 0; i < block->metrics.n; i++)
		release_metric(&block->metrics.v[i]);
	free(block->metrics.v);
	strlist_release(&block->filename_aliases);
	strlist_release(&block->match_headers);
	free(block);
}

static void read_blocks(struct config *cfg, const json_t *root, bool built_in)
{
	const char *name, *key;
	json_t *json, *unused;

	json_object_foreach (json_object_get(root, "blocks"), name, json) {
		/* A block that was copied from cfg_default.yaml unchanged is still ours. */
		const json_t *users = member_of(cfg->source, "blocks", name);
		bool is_ours =
			!users || json_equal(users, member_of(cfg->defaults, "blocks", name));
		if (is_ours != built_in)
			continue;
		struct block *block = block_new(cfg, name, json);
		block->built_in = built_in;
		json_object_foreach (json_object_get(json, "metrics"), key, unused)
			if (!built_in || !config_metric(cfg, key)->key)
				block_add_metric(cfg, block, json, key);
		if (block->metrics.n)
			*VEC_PUSH(cfg->blocks) = block;
		else
			block_free(block);
	}
}

/* Trace types match in any case. */
static const char *trace_path_of(const struct config *cfg, const char *type)
{
	const char *name;
	json_t *path;

	json_object_foreach (json_object_get(cfg->source, "trace_path"), name, path)
		if (!str_compare_nocase(name, type))
			return json_string_value(path);
	return NULL;
}

static struct trace_type *add_trace_type(struct config *cfg, const char *name, size_t len)
{
	char *copy = mem_strndup(name, len);
	const struct trace_type *known = config_trace_type(cfg, copy);

	if (known) {
		free(copy);
		return &cfg->trace_types.v[known - cfg->trace_types.v];
	}
	struct trace_type *type = VEC_PUSH(cfg->trace_types);
	type->name = copy;
	type->hidden = true;
	type->trace_path = trace_path_of(cfg, copy);
	return type;
}

/* Without trace_metrics, the keys of trace_path name the trace types. */
static void read_trace_types(struct config *cfg)
{
	const char *name;
	json_t *metrics;

	json_object_foreach (json_object_get(cfg->source, "trace_metrics"), name, metrics) {
		if (!str_compare_nocase(name, HIDDEN_LISTS_KEY))
			continue;
		bool hidden = str_ends_nocase(name, HIDDEN_SUFFIX);
		struct trace_type *type = add_trace_type(
			cfg, name, strlen(name) - (hidden ? strlen(HIDDEN_SUFFIX) : 0));
		type->hidden &= hidden;
		add_items(&type->metrics, metrics);
		if (hidden)
			add_items(&type->hidden_metrics, metrics);
	}
	if (cfg->trace_types.n)
		return;
	json_object_foreach (json_object_get(cfg->source, "trace_path"), name, metrics)
		add_trace_type(cfg, name, strlen(name))->hidden = false;
}

static void read_study(struct config *cfg)
{
	json_t *scenarios = json_object_get(cfg->source, "scenarios"), *label;
	const char *name;

	add_items(&cfg->scenarios, scenarios);
	json_object_foreach (scenarios, name, label)
		strlist_add(&cfg->scenarios, name);
	add_items(&cfg->run_names, json_object_get(cfg->source, "run_names"));
	cfg->trace_path = text_of(cfg->source, "trace_path");
	cfg->base_dir = text_of(cfg->source, "base_dir");
	cfg->output_dir = json_string_value(setting(cfg, NULL, "output_dir"));
	cfg->baseline_scenario = text_of(cfg->source, "baseline_scenario");
	cfg->data_note = text_of(cfg->source, "data_note");
	cfg->hybrid_tiebreaker = (enum rank_mode)choice_of(cfg->source, "hybrid_tiebreaker",
							   rank_mode_names, MODE_VALUE_FIRST);
	cfg->export_images = json_is_true(setting(cfg, NULL, "export_images"));
	cfg->global_top_n = (long)json_number_value(setting(cfg, NULL, "global_top_n"));
	add_items(&cfg->ignore_processes, setting(cfg, NULL, "ignore_processes"));
	add_items(&cfg->recorder_processes, setting(cfg, NULL, "recorder_processes"));
	add_items(&cfg->global_transforms, setting(cfg, NULL, "global_transforms"));
	cfg->min_numeric_frac = json_number_value(setting(cfg, NULL, "min_numeric_frac"));
	cfg->min_usable_rows = (long)json_number_value(setting(cfg, NULL, "min_usable_rows"));
	cfg->identifier_uniqueness_threshold =
		json_number_value(setting(cfg, NULL, "identifier_uniqueness_threshold"));
}

static void read_sections(struct config *cfg)
{
	const json_t *hidden = setting(cfg, "rammap", "hidden_lists");

	cfg->wpa_exporter.enabled = json_is_true(setting(cfg, "wpa_exporter", "enabled"));
	cfg->wpa_exporter.forcepath = json_string_value(setting(cfg, "wpa_exporter", "forcepath"));
	cfg->wpa_exporter.workers =
		(long)json_number_value(setting(cfg, "wpa_exporter", "workers"));
	cfg->wpa_exporter.optimize_profile =
		json_is_true(setting(cfg, "wpa_exporter", "optimize_profile"));
	cfg->wpa_exporter.time_limit_s =
		json_number_value(setting(cfg, "wpa_exporter", "time_limit_s"));
	cfg->rammap.enabled = !cfg->path || json_is_true(setting(cfg, "rammap", "enabled"));
	cfg->rammap.path = json_string_value(setting(cfg, "rammap", "path"));
	if (!hidden)
		hidden = setting(cfg, "trace_metrics", HIDDEN_LISTS_KEY);
	add_items(&cfg->rammap.hidden_lists,
		  hidden ? hidden : setting(cfg, NULL, HIDDEN_LISTS_KEY));
	cfg->svchost.enabled = json_is_true(setting(cfg, "svchost", "enabled"));
	cfg->svchost.profile_path = json_string_value(setting(cfg, "svchost", "profile_path"));
}

struct config *config_new(const json_t *source, struct err *err)
{
	struct config *cfg = mem_alloc(1, sizeof *cfg);
	const char *path = text_of(source, CONFIG_PATH_KEY);

	cfg->defaults = schema_parse_yaml(config_keys, embedded_cfg_default_yaml,
					  "cfg_default.yaml", NULL, err);
	cfg->source = cfg->defaults ? schema_check_json(config_keys, source, err) : NULL;
	if (!cfg->source) {
		config_free(cfg);
		return NULL;
	}
	if (path) {
		cfg->path = mem_strdup(path);
		cfg->dir = path_dir(path);
	}
	read_study(cfg);
	read_sections(cfg);
	read_trace_types(cfg);
	cfg->fallback = block_new(cfg, NULL, NULL);
	block_add_metric(cfg, cfg->fallback, NULL, NULL);
	read_blocks(cfg, cfg->source, false);
	read_blocks(cfg, cfg->defaults, true);
	return cfg;
}

void config_free(struct config *cfg)
{
	if (!cfg)
		return;

	struct strlist *lists[] = { &cfg->scenarios,	     &cfg->run_names,
				    &cfg->ignore_processes,  &cfg->recorder_processes,
				    &cfg->global_transforms, &cfg->rammap.hidden_lists };
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		strlist_release(lists[i]);
	for (size_t i = 0; i < cfg->trace_types.n; i++) {
		free((char *)cfg->trace_types.v[i].name);
		strlist_release(&cfg->trace_types.v[i].metrics);
		strlist_release(&cfg->trace_types.v[i].hidden_metrics);
	}
	for (size_t i = 0; i < cfg->blocks.n; i++)
		block_free(cfg->blocks.v[i]);
	if (cfg->fallback)
		block_free(cfg->fallback);
	free(cfg->trace_types.v);
	free(cfg->blocks.v);
	free((char *)cfg->path);
	free((char *)cfg->dir);
	json_decref(cfg->source);
	json_decref(cfg->defaults);
	free(cfg);
}
