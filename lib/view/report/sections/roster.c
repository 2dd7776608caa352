/* The processes and services that are new, gone or regrouped. */
#include <stdlib.h>

#include "view/report/section.h"

#define NAMES_SHOWN 24

enum { SIDE_BASELINE, SIDE_SCENARIO, SIDES };

/* A process or a service, and the sides that have it. */
struct roster_entry {
	const char *name;
	const struct series *best; /* the stat that saw a process in most runs, or NULL */
	bool on[SIDES];
	bool compared; /* both sides have service data, or measured a metric that has the process */
	bool same_group; /* one of the service's groups is on both sides */
};

struct roster {
	struct map names;
	VEC(struct roster_entry) all;
};

static struct roster_entry *roster_get(struct roster *roster, const char *name)
{
	size_t number = map_add_folded(&roster->names, name);

	if (number == roster->all.n)
		VEC_PUSH(roster->all)->name = name;
	return &roster->all.v[number];
}

static bool entity_is_process(const struct topic *topic, const char *entity)
{
	return (topic_lists_processes(topic) ||
		(!topic->rules->key && str_ends_nocase(entity, ".exe"))) &&
	       !entity_is_service_host(entity) && str_compare_nocase(entity, "svchost.exe") != 0;
}

static void take_processes(struct roster *roster, const struct result *result, int side)
{
	if (result->topic->rules->key && !topic_lists_processes(result->topic))
		return;
	for (size_t i = 0; i < result->stats.n; i++) {
		const struct series *stat = result->stats.v[i];

		if (!entity_is_process(result->topic, stat->entity))
			continue;
		struct roster_entry *process = roster_get(roster, stat->entity);

		process->on[side] = true;
		if (!process->best || stat->present > process->best->present)
			process->best = stat;
	}
	/* etw-rank may have removed the stats, but never the changes. */
	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		if (!entity_is_process(result->topic, change->entity))
			continue;
		struct roster_entry *process = roster_get(roster, change->entity);

		process->compared |= !change->unlike;
		process->on[SIDE_BASELINE] |= change->presence != PRESENCE_NEW;
		process->on[SIDE_SCENARIO] |= change->presence != PRESENCE_GONE;
	}
}

static void take_services(struct roster *roster, const json_t *group, const char *const *sides)
{
	const json_t *presence = json_object_get(group, "presence");
	const json_t *item;
	bool exact[SIDES];
	size_t i;

	for (size_t side = 0; side < SIDES; side++) {
		const char *state = json_string_value(json_object_get(presence, sides[side]));

		if (!state || str_equal(state, "unknown"))
			return;
		exact[side] = str_equal(state, "exact");
	}
	json_array_foreach (json_object_get(group, "services"), i, item) {
		if (!json_is_string(item))
			continue;
		struct roster_entry *service = roster_get(roster, json_string_value(item));

		service->compared = true;
		service->on[SIDE_BASELINE] |= exact[SIDE_BASELINE];
		service->on[SIDE_SCENARIO] |= exact[SIDE_SCENARIO];
		service->same_group |= exact[SIDE_BASELINE] && exact[SIDE_SCENARIO];
	}
}

/* Only of a service does PRESENCE_REGROUPED mean anything. */
static enum presence entry_presence(const struct roster_entry *entry)
{
	if (entry->on[SIDE_BASELINE] != entry->on[SIDE_SCENARIO])
		return entry->on[SIDE_SCENARIO] ? PRESENCE_NEW : PRESENCE_GONE;
	return entry->on[SIDE_SCENARIO] && !entry->same_group ? PRESENCE_REGROUPED : PRESENCE_BOTH;
}

static int entry_compare(const void *left, const void *right)
{
	return str_compare_natural(((const struct roster_entry *)left)->name,
				   ((const struct roster_entry *)right)->name);
}

static void add_names(struct strbuf *out, const struct roster_entry *entries, size_t count)
{
	html_add(out, "<ul class=\"chips\">");
	for (const struct roster_entry *entry = entries; entry < entries + count; entry++) {
		const struct series *best = entry->best;

		html_add(out, "<li><bdi>%s</bdi>", entry->name);
		if (best && best->present && best->present < best->n)
			html_add(out, " <span class=\"quiet\">in %zu of %zu runs</span>",
				 best->present, best->n);
		html_add(out, "</li>");
	}
	html_add(out, "</ul>");
}

static void add_list(struct strbuf *out, const char *heading, const struct roster *roster,

		     enum presence wanted)
{
	VEC(struct roster_entry) list = { 0 };

	for (size_t i = 0; i < roster->all.n; i++)
		if (roster->all.v[i].compared && entry_presence(&roster->all.v[i]) == wanted)
			*VEC_PUSH(list) = roster->all.v[i];
	if (!list.n)
		return;
	VEC_SORT(list, entry_compare);
	html_add(out, "<dt>%s <span class=\"quiet\">%zu</span></dt><dd>", heading, list.n);
	add_names(out, list.v, list.n < NAMES_SHOWN ? list.n : NAMES_SHOWN);
	if (list.n > NAMES_SHOWN) {
		html_add(out, "<details class=\"more\"><summary>%zu more</summary>",
			 list.n - NAMES_SHOWN);
		add_names(out, list.v + NAMES_SHOWN, list.n - NAMES_SHOWN);
		html_add(out, "</details>");
	}
	html_add(out, "</dd>\n");
	free(list.v);
}

static void add_lists(struct strbuf *out, const struct type_findings *type, size_t scenario)
{
	const char *const sides[SIDES] = { type->scenarios.v[type->baseline],
					   type->scenarios.v[scenario] };
	struct roster processes = { 0 }, services = { 0 };
	const json_t *group;
	size_t g;

	/* A process that merely did no disk I/O is not gone: every metric must lack it. */
	for (size_t t = 0; t < type->topic_count; t++) {
		take_processes(&processes, &type->topics[t].results[type->baseline], SIDE_BASELINE);
		take_processes(&processes, &type->topics[t].results[scenario], SIDE_SCENARIO);
	}
	json_array_foreach (type->findings->series.groups, g, group)
		if (str_equal(json_string_value(json_object_get(group, "trace_type")), type->name))
			take_services(&services, group, sides);
	add_list(out, "Gone processes", &processes, PRESENCE_GONE);
	add_list(out, "Gone services", &services, PRESENCE_GONE);
	add_list(out, "New processes", &processes, PRESENCE_NEW);
	add_list(out, "New services", &services, PRESENCE_NEW);
	add_list(out, "Regrouped services", &services, PRESENCE_REGROUPED);
	map_release(&processes.names);
	map_release(&services.names);
	free(processes.all.v);
	free(services.all.v);
}

static void add_scenario(struct strbuf *out, const struct findings *findings, const char *scenario)
{
	struct strbuf cards = { 0 };

	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];
		long s = strlist_find(&type->scenarios, scenario);
		struct strbuf lists = { 0 };

		if (s >= 0 && type->baseline >= 0 && s != type->baseline)
			add_lists(&lists, type, (size_t)s);
		if (lists.len) {
			html_add(&cards, "<article class=\"card\"><header><h4>%s</h4></header>",
				 type->name);
			strbuf_addf(&cards, "<dl class=\"roster\">\n%s</dl></article>\n", lists.p);
		}
		strbuf_release(&lists);
	}
	if (cards.len)
		strbuf_addf(out, "<div class=\"cards\">\n%s</div>\n", cards.p);
	strbuf_release(&cards);
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	html_add(out, "<p class=\"intro\">Seen on one side only, in any metric. A regrouped "
		      "service still runs, but shares its svchost with other services "
		      "than before, which is no saving.</p>\n");
	if (!widget_by_scenario(out, findings, add_scenario))
		strbuf_truncate(out, 0);
}

const struct section roster_section = { "roster", "New and gone", add_section };
