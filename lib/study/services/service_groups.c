#include "study/services/service_groups.h"

#include <stdlib.h>

#include "stream/record/write.h"
#include "study/services/service_name.h"

/* by_type is { trace type: { "groups": { folded name: { entity, services } },
 *                            "scenarios": { name: null without service data,
 *                                           else { folded group or service name: true } } } } */

static json_t *child(json_t *object, const char *key)
{
	if (!json_is_object(json_object_get(object, key)))
		json_object_set_new(object, key, json_object());
	return json_object_get(object, key);
}

static json_t *section(struct service_groups *groups, const char *trace_type, const char *name)
{
	if (!groups->by_type)
		groups->by_type = json_object();
	return child(child(groups->by_type, trace_type), name);
}

static const char *folded(struct strbuf *key, const char *name)
{
	strbuf_truncate(key, 0);
	strbuf_add_folded(key, span_of(name));
	return key->p;
}

void groups_add_scenario(struct service_groups *groups, const struct where *where)
{
	json_t *scenarios = section(groups, where->trace_type, "scenarios");

	if (!json_object_get(scenarios, where->scenario))
		json_object_set_new(scenarios, where->scenario, json_null());
}

void groups_add(struct service_groups *groups, const struct where *where, struct strlist *services)
{
	json_t *has = child(section(groups, where->trace_type, "scenarios"), where->scenario);
	struct strbuf key = { 0 };

	if (!services || !services->n)
		return;
	char *name = service_host_name(services);
	json_t *group = child(section(groups, where->trace_type, "groups"), folded(&key, name));
	const char *known = json_string_value(json_object_get(group, "entity"));
	json_object_set_new(has, key.p, json_true());
	for (size_t i = 0; i < services->n; i++)
		json_object_set_new(has, folded(&key, services->v[i]), json_true());
	if (!known || strcmp(name, known) < 0) {
		json_t *members = json_array();
		for (size_t i = 0; i < services->n; i++)
			json_array_append_new(members, json_text(services->v[i]));
		json_object_set_new(group, "entity", json_text(name));
		json_object_set_new(group, "services", members);
	}
	free(name);
	strbuf_release(&key);
}

bool groups_has_type(const struct service_groups *groups, const char *trace_type)
{
	return json_object_get(json_object_get(groups->by_type, trace_type), "groups") != NULL;
}

static const char *presence(const json_t *has, const char *group_key, const json_t *services)
{
	struct strbuf key = { 0 };
	bool member_found = false;

	if (!json_is_object(has))
		return "unknown";
	if (json_object_get(has, group_key))
		return "exact";
	for (size_t i = 0; i < json_array_size(services); i++)
		member_found |= json_object_get(has, folded(&key, json_string_value(json_array_get(
									  services, i)))) != NULL;
	strbuf_release(&key);
	return member_found ? "regrouped" : "absent";
}

static void list_keys(json_t *object, struct strlist *keys)
{
	const char *key;
	json_t *value;

	json_object_foreach (object, key, value)
		strlist_add(keys, key);
	strlist_sort(keys, str_compare_natural);
}

static void write_trace_type(struct stage *st, const char *trace_type, json_t *type)
{
	json_t *groups = json_object_get(type, "groups"), *has = json_object_get(type, "scenarios");
	struct strlist keys = { 0 }, scenarios = { 0 };

	list_keys(groups, &keys);
	list_keys(has, &scenarios);
	config_sort_scenarios(stage_config(st), stage_baseline(st), &scenarios);
	for (size_t g = 0; g < keys.n; g++) {
		json_t *group = json_object_get(groups, keys.v[g]), *states = json_object();
		json_t *services = json_object_get(group, "services");

		for (size_t s = 0; s < scenarios.n; s++)
			json_object_set_new(
				states, scenarios.v[s],
				json_string(presence(json_object_get(has, scenarios.v[s]),
						     keys.v[g], services)));
		stage_write_json(st,
				 json_pack("{ss ss sO sO so}", "type", "group", "trace_type",
					   trace_type, "entity", json_object_get(group, "entity"),
					   "services", services, "presence", states));
	}
	strlist_release(&keys);
	strlist_release(&scenarios);
}

void groups_write(const struct service_groups *groups, struct stage *st)
{
	struct strlist types = { 0 };

	list_keys(groups->by_type, &types);
	for (size_t i = 0; i < types.n; i++)
		write_trace_type(st, types.v[i], json_object_get(groups->by_type, types.v[i]));
	strlist_release(&types);
}

void groups_release(struct service_groups *groups)
{
	json_decref(groups->by_type);
}
