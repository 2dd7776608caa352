#include "stream/config/config_inherit.h"

/* The built-in metric whose rules suit any percentage of processors, disks or the like. */
#define PERCENT_METRIC "cpu_util"

/* These describe the built-in metric's column, which need not be the user's. */
static const char *const column_keys[] = { "unit", "transform", "count_rows" };
/* These make a mean of the entities, none of which is to blame for it. */
static const char *const mean_keys[] = { "combine", "shares", "missing", "culprits" };

static const json_t *metric_in(const json_t *block, const char *key)
{
	return json_object_get(json_object_get(block, "metrics"), key);
}

const json_t *inherit_block_of(const struct config *cfg, const char *key)
{
	const char *name;
	json_t *block;

	json_object_foreach (json_object_get(cfg->defaults, "blocks"), name, block)
		if (key && metric_in(block, key))
			return block;
	return NULL;
}

static json_t *rules_of(const json_t *ours, const json_t *own)
{
	json_t *rules = ours ? json_copy((json_t *)ours) : json_object();

	for (size_t i = 0; i < COUNT_OF(column_keys); i++)
		json_object_del(rules, column_keys[i]);
	if (json_is_array(own))
		json_object_del(rules, "aliases");
	if (json_object_get(own, "only_column"))
		json_object_del(rules, "only_values");
	if (json_object_get(own, "reduce"))
		json_object_del(rules, "title"); /* which may say "Peak" */
	if (json_object_get(own, "title") &&
	    !json_equal(json_object_get(own, "title"), json_object_get(ours, "title")))
		json_object_del(rules, "total_title");
	return rules;
}

static bool has_percent_sign(const json_t *texts)
{
	bool found = json_is_string(texts) && strchr(json_string_value(texts), '%');

	for (size_t i = 0; i < json_array_size(texts); i++)
		found |= has_percent_sign(json_array_get(texts, i));
	return found;
}

/* The percentages of processes are parts of one whole, so they add up. */
static bool is_by_process(const struct metric *metric)
{
	const struct strlist *columns = &metric->entity_columns;

	return metric->entity_given && columns->n &&
	       (str_glob("*process", columns->v[0]) || str_glob("*process?name", columns->v[0]));
}

json_t *inherit_rules(const struct config *cfg, const struct metric *metric, const json_t *own)
{
	json_t *rules = rules_of(metric_in(inherit_block_of(cfg, metric->key), metric->key), own);
	const json_t *percent = metric_in(inherit_block_of(cfg, PERCENT_METRIC), PERCENT_METRIC);
	const json_t *own_combine = json_object_get(own, "combine");
	bool is_percent = has_percent_sign(own) || has_percent_sign(json_object_get(own, "unit")) ||
			  has_percent_sign(json_object_get(own, "aliases"));
	bool is_mean = json_equal(json_object_get(rules, "combine"),
				  json_object_get(percent, "combine")) ||
		       (metric->block->merge_entities && is_percent && !own_combine);

	for (size_t i = 0; is_mean && i < COUNT_OF(mean_keys); i++) {
		if (is_by_process(metric) ||
		    (own_combine && !json_equal(own_combine, json_object_get(percent, "combine"))))
			json_object_del(rules, mean_keys[i]);
		else
			json_object_set(rules, mean_keys[i],
					json_object_get(percent, mean_keys[i]));
	}
	return rules;
}

bool inherit_is_copy(const json_t *users, const json_t *ours)
{
	json_t *completed = json_deep_copy(users), *own;
	const char *key;

	json_object_foreach (json_object_get(completed, "metrics"), key, own) {
		json_t *rules = rules_of(metric_in(ours, key), own);
		json_object_update_missing(own, rules);
		json_decref(rules);
	}

	bool is_copy = json_equal(completed, ours);
	json_decref(completed);
	return is_copy;
}
