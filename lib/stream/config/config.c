/* From a checked config and the built-in one to a struct config. Its strings point into the two
 * JSON trees, and its lists are copies. */
#include <math.h>
#include <stdlib.h>

#include "base/embed.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/config/config_inherit.h"
#include "stream/config/config_keys.h"

#define HIDDEN_SUFFIX "_Hidden"
#define HIDDEN_LISTS_KEY "RamMap" HIDDEN_SUFFIX

EMBEDDED(cfg_default_yaml);

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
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

/* Fills the members that the keys name, with the user's value or else ours. A member that neither
 * has a value for stays as it is. */
static void store_keys(const struct key *key, const json_t *users, const json_t *ours, void *owner)
{
	for (; key->kind != KEY_END; key++) {
		const json_t *value = json_object_get(users, key->name);
		const json_t *fallback = json_object_get(ours, key->name);
		void *member = (char *)owner + key->offset;

		if (key->kind == KEY_MAP)
			store_keys(key->members, value, fallback, owner);
		value = value ? value : fallback;
		if (!key->offset || !value)
			continue;
		if (key->kind == KEY_BOOL)
			*(bool *)member = json_is_true(value);
		else if (key->kind == KEY_INT)
			*(long *)member = (long)json_number_value(value);
		else if (key->kind == KEY_NUMBER)
			*(double *)member = json_number_value(value);
		else if (key->kind != KEY_TEXT)
			add_items(member, value);
		else if (key->choices)
			*(unsigned *)member =
				(unsigned)name_index(key->choices, json_string_value(value));
		else
			*(const char **)member = json_string_value(value);
	}
}

static void release_lists(const struct key *key, void *owner)
{
	for (; key->kind != KEY_END; key++) {
		if (key->kind == KEY_MAP)
			release_lists(key->members, owner);
		else if (key->offset && (key->kind == KEY_LIST || key->kind == KEY_CSV_LIST))
			strlist_release((void *)((char *)owner + key->offset));
	}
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

static void add_entity_sets(const struct config *cfg, struct metric *metric, const json_t *names)
{
	for (size_t i = 0; i < json_array_size(names); i++)
		add_entity_columns(cfg, metric, json_string_value(json_array_get(names, i)));
}

/* Which processor did the work explains nothing. */
static bool is_by_processor(const struct metric *metric)
{
	const struct strlist *columns = &metric->entity_columns;

	return columns->n && (!str_compare_nocase(columns->v[0], "Processor") ||
			      !str_compare_nocase(columns->v[0], "CPU"));
}

static void add_metric(struct config *cfg, struct block *block, const json_t *block_json,
		       const char *key)
{
	struct metric *m = VEC_PUSH(block->metrics);
	const json_t *json = key ? member_of(block_json, "metrics", key) : NULL;
	const json_t *entity = json_object_get(json, "entity");

	m->block = block;
	m->key = m->title = key;
	m->total = TOTAL_ALWAYS;
	m->place = cfg->metric_count++;
	m->main_for = inherit_block_of(cfg, key) ? RESOURCE_NONE : RESOURCE_OWN;
	m->main_rank = 1;
	if (!entity)
		entity = json_object_get(block_json, "entity");
	m->entity_given = entity != NULL;
	add_entity_sets(cfg, m,
			entity ? entity : json_object_get(inherit_block_of(cfg, key), "entity"));

	json_t *rules = block->built_in ? NULL : inherit_rules(cfg, m, json);
	const char *missing = words_or(text_of(json, "missing"), text_of(rules, "missing"));

	add_items(&m->aliases, json); /* a list stands for its aliases */
	if (key && !m->aliases.n && !json_array_size(json_object_get(json, "aliases")))
		strlist_add(&m->aliases, key);
	store_keys(metric_keys, json, rules, m);
	m->zero_filled = missing ? !strcmp(missing, "zero") : m->combine == REDUCE_SUM;
	m->combine_given = json_object_get(json, "combine") || json_object_get(rules, "combine");
	if (!entity)
		add_entity_columns(cfg, m, json_object_get(rules, "shares") ? "processor" : "list");
	if (!json_object_get(json, "culprits") && !json_object_get(rules, "culprits"))
		m->has_culprits = !is_by_processor(m);
	json_decref(rules);
}

static struct block *block_new(const struct config *cfg, const char *name, const json_t *json)
{
	struct block *block = mem_alloc(1, sizeof *block);

	block->name = name;
	block->top_n = cfg->global_top_n;
	block->autorange_reversed = block->peakification = true;
	block->legend_y = block->bottom = block->left = block->right = NAN;
	store_keys(block_keys, json, NULL, block);
	return block;
}

static void block_free(struct block *block)
{
	for (size_t i = 0; i < block->metrics.n; i++) {
		release_lists(metric_keys, &block->metrics.v[i]);
		strlist_release(&block->metrics.v[i].entity_columns);
	}
	free(block->metrics.v);
	release_lists(block_keys, block);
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
			!users || inherit_is_copy(users, member_of(cfg->defaults, "blocks", name));
		if (is_ours != built_in)
			continue;
		struct block *block = block_new(cfg, name, json);
		block->built_in = built_in;
		json_object_foreach (json_object_get(json, "metrics"), key, unused)
			if (!built_in || !config_metric(cfg, key)->key)
				add_metric(cfg, block, json, key);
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

static void read_scenarios(struct config *cfg)
{
	json_t *scenarios = json_object_get(cfg->source, "scenarios"), *label;
	const char *name;

	add_items(&cfg->scenarios, scenarios);
	json_object_foreach (scenarios, name, label)
		strlist_add(&cfg->scenarios, name);
	/* ETWView's manual gives Python's None as the default, which YAML reads as a text. */
	name = cfg->baseline_scenario;
	if (str_equal(name, "None") && strlist_find(&cfg->scenarios, name) < 0 &&
	    !member_of(cfg->source, "scenario_labels", name))
		cfg->baseline_scenario = NULL;
}

static void read_rammap(struct config *cfg)
{
	const json_t *hidden = member_of(cfg->source, "trace_metrics", HIDDEN_LISTS_KEY);

	cfg->rammap.enabled |= !cfg->path;
	if (!member_of(cfg->source, "rammap", "hidden_lists"))
		add_items(&cfg->rammap.hidden_lists,
			  hidden ? hidden : json_object_get(cfg->source, HIDDEN_LISTS_KEY));
}

struct config *config_new(const json_t *source, struct err *err)
{
	struct config *cfg = mem_alloc(1, sizeof *cfg);
	const char *path = text_of(source, CONFIG_PATH_KEY);

	cfg->defaults = schema_parse_built_in(config_keys, embedded_cfg_default_yaml,
					      "cfg_default.yaml", err);
	cfg->source = cfg->defaults ? schema_check_json(config_keys, source, err) : NULL;
	if (!cfg->source) {
		config_free(cfg);
		return NULL;
	}
	if (path) {
		cfg->path = mem_strdup(path);
		cfg->dir = path_dir(path);
	}
	cfg->threshold = 5;
	store_keys(config_keys, cfg->source, cfg->defaults, cfg);
	read_scenarios(cfg);
	cfg->trace_path = text_of(cfg->source, "trace_path");
	read_rammap(cfg);
	read_trace_types(cfg);
	cfg->fallback = block_new(cfg, NULL, NULL);
	add_metric(cfg, cfg->fallback, NULL, NULL);
	read_blocks(cfg, cfg->source, false);
	read_blocks(cfg, cfg->defaults, true);
	return cfg;
}

void config_free(struct config *cfg)
{
	if (!cfg)
		return;
	release_lists(config_keys, cfg);
	strlist_release(&cfg->scenarios);
	strlist_release(&cfg->order);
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
