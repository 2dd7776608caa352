#include "stream/record/series.h"

#include <stdlib.h>

#include "base/code_name.h"
#include "base/words.h"
#include "stream/record/series_record.h"

/* What the set remembers beside the series. */
enum series_fact {
	FACT_MEASURED = 'm',	   /* trace type, metric, scenario */
	FACT_HAS_ENTITIES = 'e',   /* trace type, metric */
	FACT_HAS_SERVICES = 's',   /* trace type, scenario */
	FACT_LACKS_SERVICES = 'u', /* trace type, scenario */
};

/* One trace type, metric and scenario that has series. */
struct series_place {
	uint32_t fold_id;
	bool has_entities;
};

bool entity_is_service_host(const char *entity)
{
	return entity && str_starts_nocase(entity, "svchost (");
}

static void make_key(struct strbuf *key, char kind, const char *trace_type, const char *metric,
		     const char *scenario)
{
	strbuf_truncate(key, 0);
	strbuf_addc(key, kind);
	strbuf_add(key, trace_type, strlen(trace_type) + 1);
	strbuf_add(key, metric, strlen(metric) + 1);
	strbuf_add(key, scenario, strlen(scenario) + 1);
}

static void note_fact(struct series_set *set, enum series_fact fact, const char *trace_type,
		      const char *metric, const char *scenario)
{
	make_key(&set->key, (char)fact, trace_type, metric, scenario);
	map_add(&set->facts, strbuf_span(&set->key));
	if (fact == FACT_MEASURED)
		map_add(&set->scenarios, span_of(scenario));
}

static bool has_fact(const struct series_set *set, enum series_fact fact, const char *trace_type,
		     const char *metric, const char *scenario)
{
	struct strbuf key = { 0 };

	make_key(&key, (char)fact, trace_type, metric, scenario);
	bool found = map_find(&set->facts, strbuf_span(&key)) != MAP_NONE;
	strbuf_release(&key);
	return found;
}

static size_t find_place(const struct series_set *set, struct strbuf *key, const char *trace_type,
			 const char *metric, const char *scenario)
{
	make_key(key, 0, trace_type, metric, scenario);
	return map_find(&set->places, strbuf_span(key));
}

static uint64_t index_key(size_t place, bool is_total, size_t entity_number)
{
	return (uint64_t)place << 33 | (uint64_t)is_total << 32 | entity_number;
}

static const struct series *find(const struct series_set *set, const struct series *wanted)
{
	struct strbuf key = { 0 };
	size_t place = find_place(set, &key, wanted->trace_type, wanted->metric, wanted->scenario);
	size_t entity = 0, number = MAP_NONE;

	if (wanted->entity) {
		strbuf_truncate(&key, 0);
		strbuf_add_folded(&key, span_of(wanted->entity));
		entity = map_find(&set->entities, strbuf_span(&key));
	}
	if (place != MAP_NONE && entity != MAP_NONE)
		number = intmap_find(&set->index, index_key(place, wanted->is_total,
							    wanted->entity ? entity + 1 : 0));
	strbuf_release(&key);
	return number == MAP_NONE ? NULL : &set->all.v[number];
}

const struct series *series_find(const struct series_set *set, const char *trace_type,
				 const char *metric, const char *entity, const char *scenario)
{
	return find(set, &(struct series){ trace_type, metric, scenario, .entity = entity });
}

const struct series *series_find_total(const struct series_set *set, const char *trace_type,
				       const char *metric, const char *scenario)
{
	const struct series *total =
		find(set, &(struct series){ trace_type, metric, scenario, .is_total = true });

	if (total || has_fact(set, FACT_HAS_ENTITIES, trace_type, metric, ""))
		return total;
	return series_find(set, trace_type, metric, NULL, scenario);
}

static char *group_key(const char *trace_type, const char *entity)
{
	struct strbuf key = { 0 };

	strbuf_addf(&key, "%s/", trace_type);
	strbuf_add_folded(&key, span_of(entity));
	return strbuf_detach(&key);
}

const json_t *series_find_group(const struct series_set *set, const char *trace_type,
				const char *entity)
{
	char *key = group_key(trace_type, entity);
	const json_t *group = json_object_get(set->groups_by_name, key);

	free(key);
	return group;
}

bool series_measured(const struct series_set *set, const char *trace_type, const char *metric,
		     const char *scenario)
{
	return has_fact(set, FACT_MEASURED, trace_type, metric, scenario);
}

uint32_t series_fold_id(const struct series_set *set, const char *trace_type, const char *metric,
			const char *scenario)
{
	struct strbuf key = { 0 };
	size_t place = find_place(set, &key, trace_type, metric, scenario);

	strbuf_release(&key);
	return place == MAP_NONE ? 0 : set->place_facts.v[place].fold_id;
}

/* An entity that one fold kept may be inside another. */
static bool may_be_folded(const struct series_set *set, const struct series *seen,
			  const char *scenario)
{
	uint32_t id = series_fold_id(set, seen->trace_type, seen->metric, scenario);

	return (id || seen->folded) &&
	       id != series_fold_id(set, seen->trace_type, seen->metric, seen->scenario);
}

bool series_absent_is_zero(const struct series_set *set, const struct series *seen,
			   const char *scenario)
{
	const char *type = seen->trace_type;

	if (!seen->zero_filled || !series_measured(set, type, seen->metric, scenario) ||
	    may_be_folded(set, seen, scenario))
		return false;

	const struct series *total = series_find_total(set, type, seen->metric, scenario);
	if (total && total->removed == REMOVED_SCENARIO)
		return false;
	/* With and without service data, the same processes go by different names. */
	if (entity_is_service_host(seen->entity))
		return (!has_fact(set, FACT_LACKS_SERVICES, type, "", scenario) ||
			has_fact(set, FACT_HAS_SERVICES, type, "", scenario)) &&
		       !series_find(set, type, seen->metric, "svchost.exe", scenario);
	if (code_name_has_process(seen->entity, "svchost.exe"))
		return !has_fact(set, FACT_HAS_SERVICES, type, "", scenario);
	return true;
}

static size_t add_place(struct series_set *set, const struct series *s)
{
	make_key(&set->key, 0, s->trace_type, s->metric, s->scenario);

	size_t place = map_add(&set->places, strbuf_span(&set->key));

	if (place == set->place_facts.n) {
		(void)VEC_PUSH(set->place_facts);
		note_fact(set, FACT_MEASURED, s->trace_type, s->metric, s->scenario);
	}
	return place;
}

bool series_set_add(struct series_set *set, const struct series *s)
{
	size_t number = add_place(set, s);
	struct series_place *place = &set->place_facts.v[number];
	uint32_t entity = series_set_entity(set, s->entity).number;

	if (intmap_add(&set->index, index_key(number, s->is_total, entity)) < set->all.n)
		return false;
	*VEC_PUSH(set->all) = *s;
	set->all.v[set->all.n - 1].entity_number = entity;
	if (s->folded)
		place->fold_id = s->fold_id;
	if (s->entity && !place->has_entities)
		note_fact(set, FACT_HAS_ENTITIES, s->trace_type, s->metric, "");
	place->has_entities |= s->entity != NULL;
	if (entity_is_service_host(s->entity))
		note_fact(set, FACT_HAS_SERVICES, s->trace_type, "", s->scenario);
	return true;
}

static bool has_rig(const struct series *s, const char *rig)
{
	for (size_t i = 0; i < s->n; i++)
		if (s->rigs[i] == rig)
			return true;
	return false;
}

/* Adds the other's runs on the rigs that the series lacks: with their values, or with zeros. */
static void add_rigs(struct series_set *set, struct series *s, const struct series *other,
		     bool zeros)
{
	const struct series own = *s;

	s->runs = arena_alloc(&set->arena, own.n + other->n, sizeof *s->runs);
	s->rigs = arena_alloc(&set->arena, own.n + other->n, sizeof *s->rigs);
	s->values = arena_alloc(&set->arena, own.n + other->n, sizeof *s->values);
	memcpy(s->runs, own.runs, own.n * sizeof *s->runs);
	memcpy(s->rigs, own.rigs, own.n * sizeof *s->rigs);
	memcpy(s->values, own.values, own.n * sizeof *s->values);
	for (size_t i = 0; i < other->n; i++) {
		if (has_rig(&own, other->rigs[i]))
			continue;
		s->runs[s->n] = other->runs[i];
		s->rigs[s->n] = other->rigs[i];
		s->values[s->n++] = zeros ? 0 : other->values[i];
	}
	series_summarise(s);
}

/* Results that different rigs saved apart are parts of one series. */
static bool join_rigs(struct series_set *set, const struct series *s)
{
	struct series *known = &set->all.v[find(set, s) - set->all.v];

	if (!s->rigs || !known->rigs || s->unit != known->unit || s->is_pooled ||
	    s->zero_filled != known->zero_filled)
		return false;
	for (size_t i = 0; i < s->n; i++)
		if (has_rig(known, s->rigs[i]))
			return false;
	add_rigs(set, known, s, false);
	known->present += s->present;
	known->removed = s->removed > known->removed ? s->removed : known->removed;
	if (s->folded) {
		known->folded = s->folded > known->folded ? s->folded : known->folded;
		known->fold_id = (known->fold_id + s->fold_id) % INT32_MAX + 1;
		known->folds_hosts |= s->folds_hosts;
		size_t place = add_place(set, s);

		set->place_facts.v[place].fold_id = known->fold_id;
	}
	set->has_joined_rigs = true;
	return true;
}

void series_set_fill_rigs(struct series_set *set)
{
	for (size_t i = 0; set->has_joined_rigs && i < set->all.n; i++) {
		struct series *s = &set->all.v[i];
		const struct series *total =
			series_find_total(set, s->trace_type, s->metric, s->scenario);

		if (s->rigs && total && total->rigs && total->n > s->n && !total->removed &&
		    !series_fold_id(set, s->trace_type, s->metric, s->scenario) &&
		    series_absent_is_zero(set, s, s->scenario))
			add_rigs(set, s, total, true);
	}
	set->has_joined_rigs = false;
}

static void take_series(struct series_set *set, struct stage *st, struct record *rec)
{
	const char *type = record_is(rec, "total") ? "total" : "stat";
	struct series s = { 0 };
	struct err err;

	if (series_read(set, &s, st, rec, &err) < 0) {
		stage_bad_record(st, "a %s %s", type, err.text);
		return;
	}
	if (!series_set_add(set, &s) && !join_rigs(set, &s)) {
		/* Fatal, since keeping either would let the order of the records decide. */
		stage_fatal(
			st, STATUS_ERROR, "duplicate_stat",
			"two %s records for %s/%s%s%s in scenario '%s'; join streams before etw-agg, not after it",
			type, s.trace_type, s.metric, s.entity ? ":" : "", s.entity ? s.entity : "",
			s.scenario);
	}
}

/* Takes the reference. */
static void add_group(struct series_set *set, json_t *group)
{
	const char *trace_type = json_string_value(json_object_get(group, "trace_type")), *scenario;
	char *key = group_key(trace_type,
			      words_or(json_string_value(json_object_get(group, "entity")), ""));
	json_t *state;

	if (!set->groups) {
		set->groups = mem_check(json_array());
		set->groups_by_name = mem_check(json_object());
	}
	json_array_append_new(set->groups, group);
	json_object_set(set->groups_by_name, key, group);
	json_object_foreach (json_object_get(group, "presence"), scenario, state) {
		bool unknown = str_equal(json_string_value(state), "unknown");
		note_fact(set, unknown ? FACT_LACKS_SERVICES : FACT_HAS_SERVICES, trace_type, "",
			  scenario);
	}
	free(key);
}

void series_set_replace_groups(struct series_set *set, json_t *groups)
{
	json_array_clear(set->groups);
	for (size_t i = 0; i < json_array_size(groups); i++)
		add_group(set, json_incref(json_array_get(groups, i)));
	json_decref(groups);
}

bool series_set_take(struct series_set *set, struct stage *st, struct record *rec)
{
	if (record_is(rec, "stat") || record_is(rec, "total")) {
		take_series(set, st, rec);
		return true;
	}
	if (record_is(rec, "group")) {
		json_t *group = record_json(rec);
		json_object_set_new(group, "trace_type", json_string(record_where(rec).trace_type));
		add_group(set, group);
	} else if (record_is(rec, "coverage") && record_str(rec, "metric")) {
		struct where where = record_where(rec);
		note_fact(set, FACT_MEASURED, where.trace_type, record_str(rec, "metric"),
			  where.scenario);
	}
	set->has_samples |= record_is(rec, "sample");
	return false;
}

void series_set_warn_of_samples(const struct series_set *set, struct stage *st)
{
	if (set->has_samples && !st->input_broken)
		stage_warn(
			st, "not_aggregated",
			"the input has samples, which are left out; pipe it through etw-agg first");
}

void series_set_release(struct series_set *set)
{
	free(set->all.v);
	json_decref(set->groups);
	json_decref(set->groups_by_name);
	map_release(&set->scenarios);
	intmap_release(&set->index);
	map_release(&set->entities);
	free(set->spellings.v);
	map_release(&set->facts);
	map_release(&set->places);
	free(set->place_facts.v);
	for (size_t i = 0; i < COUNT_OF(set->recent); i++)
		strbuf_release(&set->recent[i].text);
	map_release(&set->strings);
	strbuf_release(&set->key);
	arena_release(&set->arena);
	*set = (struct series_set){ 0 };
}
