#include "view/report/roster.h"

#include <stdlib.h>

static size_t names_add(struct map *names, const char *name)
{
	struct strbuf folded = { 0 };

	strbuf_add_folded(&folded, span_of(name));
	size_t number = map_add(names, strbuf_span(&folded));

	strbuf_release(&folded);
	return number;
}

static bool entity_is_process(const struct topic *topic, const char *entity)
{
	if (entity_is_service_host(entity) || !str_compare_nocase(entity, "svchost.exe"))
		return false;
	return topic_lists_processes(topic) ||
	       (!topic->rules->key && str_ends_nocase(entity, ".exe"));
}

enum { SIDE_BASELINE, SIDE_SCENARIO };

struct sighting {
	const char *name;
	const struct series *best; /* the stat that saw it in most runs, or NULL */
	bool on[2];
	bool compared; /* by etw-diff, so both sides measured a metric that has it */
};

struct sightings {
	struct map names;
	VEC(struct sighting) all;
};

static struct sighting *sightings_get(struct sightings *seen, const char *name)
{
	size_t number = names_add(&seen->names, name);

	if (number == seen->all.n)
		VEC_PUSH(seen->all)->name = name;
	return &seen->all.v[number];
}

static void sightings_take(struct sightings *seen, const struct topic *topic,
			   const struct result *result, int side)
{
	for (size_t i = 0; i < result->stats.n; i++) {
		const struct series *stat = result->stats.v[i];

		if (!entity_is_process(topic, stat->entity))
			continue;
		struct sighting *process = sightings_get(seen, stat->entity);

		process->on[side] = true;
		if (!process->best || stat->present > process->best->present)
			process->best = stat;
	}
	/* etw-rank may have removed the stats, but never the changes. */
	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		if (!entity_is_process(topic, change->entity))
			continue;
		struct sighting *process = sightings_get(seen, change->entity);

		process->compared = true;
		process->on[SIDE_BASELINE] |= change->presence != PRESENCE_NEW;
		process->on[SIDE_SCENARIO] |= change->presence != PRESENCE_GONE;
	}
}

/* A process that merely did no disk I/O is not gone: it must be missing from every metric. */
static void roster_add_processes(struct roster *roster, const struct section *section,
				 size_t scenario)
{
	struct sightings seen = { 0 };

	for (size_t t = 0; t < section->topic_count; t++) {
		const struct topic *topic = &section->topics[t];

		sightings_take(&seen, topic, &topic->results[section->baseline], SIDE_BASELINE);
		sightings_take(&seen, topic, &topic->results[scenario], SIDE_SCENARIO);
	}
	for (size_t i = 0; i < seen.all.n; i++) {
		const struct sighting *process = &seen.all.v[i];
		enum roster_kind kind = process->on[SIDE_SCENARIO] ? ROSTER_NEW : ROSTER_GONE;

		if (!process->compared || process->on[SIDE_BASELINE] == process->on[SIDE_SCENARIO])
			continue;
		*VEC_PUSH(roster->of[kind]) = (struct roster_entry){
			.name = process->name,
			.present = process->best ? process->best->present : 0,
			.runs = process->best ? process->best->n : 0,
		};
	}
	map_release(&seen.names);
	free(seen.all.v);
}

struct service {
	const char *name;
	bool runs_on[2];
	bool same_group; /* one of its groups is on both sides */
};

struct services {
	struct map names;
	VEC(struct service) all;
};

static void services_take(struct services *services, const json_t *group, const char *const *sides)
{
	const json_t *presence = json_object_get(group, "presence");
	const json_t *item;
	bool exact[2];
	size_t i;

	for (size_t side = 0; side < COUNT_OF(exact); side++) {
		const char *state = json_string_value(json_object_get(presence, sides[side]));

		if (!state || str_equal(state, "unknown"))
			return;
		exact[side] = str_equal(state, "exact");
	}
	json_array_foreach (json_object_get(group, "services"), i, item) {
		if (!json_is_string(item))
			continue;
		size_t number = names_add(&services->names, json_string_value(item));

		if (number == services->all.n)
			VEC_PUSH(services->all)->name = json_string_value(item);
		struct service *service = &services->all.v[number];

		service->runs_on[SIDE_BASELINE] |= exact[SIDE_BASELINE];
		service->runs_on[SIDE_SCENARIO] |= exact[SIDE_SCENARIO];
		service->same_group |= exact[SIDE_BASELINE] && exact[SIDE_SCENARIO];
	}
}

static void roster_add_services(struct roster *roster, const struct findings *findings,
				const struct section *section, size_t scenario)
{
	const char *const sides[] = { section->scenarios.v[section->baseline],
				      section->scenarios.v[scenario] };
	struct services services = { 0 };
	const json_t *group;
	size_t g;

	json_array_foreach (findings->groups, g, group)
		if (str_equal(json_string_value(json_object_get(group, "trace_type")),
			      section->trace_type))
			services_take(&services, group, sides);
	for (size_t i = 0; i < services.all.n; i++) {
		const struct service *service = &services.all.v[i];
		enum roster_kind kind = ROSTER_GONE;

		if (service->runs_on[SIDE_SCENARIO])
			kind = service->runs_on[SIDE_BASELINE] ? ROSTER_REGROUPED : ROSTER_NEW;
		if (!service->same_group &&
		    (kind != ROSTER_GONE || service->runs_on[SIDE_BASELINE]))
			*VEC_PUSH(roster->of[kind]) =
				(struct roster_entry){ .name = service->name, .is_service = true };
	}
	map_release(&services.names);
	free(services.all.v);
}

static int entry_compare(const void *left, const void *right)
{
	const struct roster_entry *a = left;
	const struct roster_entry *b = right;

	if (a->is_service != b->is_service)
		return a->is_service - b->is_service;
	return str_compare_natural(a->name, b->name);
}

void roster_make(struct roster *roster, const struct findings *findings,
		 const struct section *section, size_t scenario)
{
	roster_add_processes(roster, section, scenario);
	roster_add_services(roster, findings, section, scenario);
	for (size_t kind = 0; kind < ROSTER_KINDS; kind++)
		VEC_SORT(roster->of[kind], entry_compare);
}

void roster_release(struct roster *roster)
{
	for (size_t kind = 0; kind < ROSTER_KINDS; kind++)
		free(roster->of[kind].v);
}
