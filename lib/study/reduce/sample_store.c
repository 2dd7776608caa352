#include "study/reduce/sample_store.h"

#include <math.h>
#include <stdlib.h>

#include "stream/record/series.h"
#include "study/services/service_name.h"

static struct run_facts *facts_at(struct sample_store *store, size_t run)
{
	while (store->facts.n <= run)
		*VEC_PUSH(store->facts) = (struct run_facts){ .duration_s = NAN };
	return &store->facts.v[run];
}

static size_t run_of(struct sample_store *store, struct record *rec)
{
	store->rigs.looks_back = true;
	return run_rigs_take(&store->rigs, &store->runs, rec);
}

static struct sample_table *table_for(struct sample_store *store, size_t run, const char *metric)
{
	const char *trace_type = store->runs.all.v[run].trace_type;

	strbuf_truncate(&store->key, 0);
	strbuf_add(&store->key, &trace_type, sizeof trace_type);
	strbuf_adds(&store->key, metric);

	size_t number = map_add(&store->table_numbers, strbuf_span(&store->key));
	if (number == store->tables.n)
		*VEC_PUSH(store->tables) =
			(struct sample_table){ trace_type,
					       .metric = map_intern(&store->strings, metric) };
	return &store->tables.v[number];
}

static uint32_t cell_for(struct sample_table *table, size_t run)
{
	size_t number = intmap_add(&table->cell_numbers, run);

	if (number == table->cells.n)
		*VEC_PUSH(table->cells) =
			(struct cell){ .run = run, .total = NAN, .total_of = NAN };
	return (uint32_t)number;
}

/* Of the spellings of a name, the first in byte order is shown. */
static uint32_t entity_for(struct sample_store *store, struct sample_table *table, const char *name)
{
	/* With its NUL, so that an empty name differs from none. */
	struct span text = { name ? name : "", name ? strlen(name) + 1 : 0 };
	size_t spelling = map_add_guessed(&table->spellings, text, table->last_spelling + 1);

	table->last_spelling = spelling;
	if (spelling < table->entity_of_spelling.n)
		return table->entity_of_spelling.v[spelling];

	strbuf_truncate(&store->key, 0);
	strbuf_add_folded(&store->key, text);
	size_t number = map_add(&table->folded_names, strbuf_span(&store->key));
	const char *kept = name ? table->spellings.keys[spelling].p : NULL;
	if (number == table->entities.n)
		*VEC_PUSH(table->entities) = kept;
	else if (kept && strcmp(kept, table->entities.v[number]) < 0)
		table->entities.v[number] = kept;
	*VEC_PUSH(table->entity_of_spelling) = (uint32_t)number;
	return (uint32_t)number;
}

/* A sample that leaves its unit out goes with any. A null says that its column had none. */
static void note_unit(struct sample_store *store, struct sample_table *table, struct record *rec)
{
	const char *unit = record_str(rec, "unit");

	table->has_unitless |= !unit && record_raw(rec, "unit").p;
	if (unit && *unit && !str_equal(unit, table->unit))
		*(table->unit ? &table->other_unit : &table->unit) =
			map_intern(&store->strings, unit);
	if (table->has_unitless && table->unit && !table->other_unit)
		table->other_unit = "no unit";
}

static void take_sample(struct sample_store *store, struct stage *st, struct record *rec)
{
	const char *metric = record_str(rec, "metric"), *entity = record_str(rec, "entity");
	const char *block = record_str(rec, "block");
	double value = record_num(rec, "value"), rows = record_num(rec, "rows");
	struct sample sample = { .value = value,
				 .pid = record_int(rec, "pid", SAMPLE_NO_PID),
				 .rows = rows >= 1 && rows <= UINT32_MAX ? (uint32_t)rows : 1 };

	if (!metric || (!entity && !span_is(record_raw(rec, "entity"), "null"))) {
		stage_bad_record(
			st, "a sample needs a \"metric\" and an \"entity\", which may be null");
		return;
	}
	if (!(fabs(value) <= SAMPLE_MAX_VALUE)) {
		stage_bad_record(
			st, "a sample's \"value\" must be a number, without quotes, of at most %g",
			SAMPLE_MAX_VALUE);
		return;
	}

	size_t run = run_of(store, rec);
	struct sample_table *table = table_for(store, run, metric);
	sample.cell = cell_for(table, run);
	sample.entity = entity_for(store, table, entity);
	sample.block = (uint32_t)map_add(&store->blocks, span_of(block ? block : ""));
	sample.levels = level_store_take(&table->levels, rec, value);
	*VEC_PUSH(table->samples) = sample;
	note_unit(store, table, rec);
	if (entity_is_service_host(entity))
		facts_at(store, run)->has_named_hosts = true;
	else if (entity && !str_compare_nocase(entity, SERVICE_HOST))
		table->cells.v[sample.cell].has_plain_svchost = true;
}

static void take_coverage(struct sample_store *store, struct stage *st, struct record *rec)
{
	const char *metric = record_str(rec, "metric");

	if (!metric) {
		stage_bad_record(st, "a coverage record needs a \"metric\"");
		return;
	}
	size_t run = run_of(store, rec);
	struct sample_table *table = table_for(store, run, metric);
	uint32_t number = cell_for(table, run);
	table->cells.v[number].coverages++;
	table->cells.v[number].total = record_num(rec, "total");
	table->cells.v[number].total_of = record_num(rec, "total_of");
	table->cells.v[number].csv_path = map_intern(&store->strings, record_str(rec, "csv_path"));
}

static void take_run(struct sample_store *store, struct record *rec)
{
	struct run_facts *facts = facts_at(store, run_of(store, rec));

	facts->duration_s = fmax(facts->duration_s, record_num(rec, "duration_s"));
}

/* Lasts until the store's key is used again. */
static struct span total_key(struct sample_store *store, struct where where, const char *metric)
{
	strbuf_truncate(&store->key, 0);
	strbuf_addf(&store->key, "%s%c%s%c%s", where.trace_type, 0, where.scenario, 0, metric);
	return strbuf_span(&store->key);
}

bool sample_store_has_total(struct sample_store *store, struct where where, const char *metric)
{
	return map_find(&store->totals, total_key(store, where, metric)) != MAP_NONE;
}

bool sample_store_take(struct sample_store *store, struct stage *st, struct record *rec)
{
	if (record_is(rec, "sample")) {
		take_sample(store, st, rec);
		return true;
	}
	if (record_is(rec, "coverage"))
		take_coverage(store, st, rec);
	else if (record_is(rec, "run"))
		take_run(store, rec);
	else if (record_is(rec, "total") && record_str(rec, "metric"))
		map_add(&store->totals,
			total_key(store, record_where(rec), record_str(rec, "metric")));
	else if (record_is(rec, "service") && !record_flag(rec, "shared") &&
		 !span_is(record_raw(rec, "services"), "[]"))
		facts_at(store, run_of(store, rec))->has_service_records = true;
	return false;
}

/* Something to sort: by rank, then by name in natural order. */
struct sort_key {
	long rank;
	const char *name;
	size_t number;
};

static int compare_sort_keys(const void *left, const void *right)
{
	const struct sort_key *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return str_compare_natural(a->name, b->name);
}

/* Sorts the items by their keys, which it frees, and gives each old number's new one. */
static uint32_t *reorder(void *items, size_t count, size_t size, struct sort_key *keys)
{
	uint32_t *new_number = mem_alloc(count, sizeof *new_number);
	char *copy = mem_strndup(items, count * size);

	mem_sort(keys, count, sizeof *keys, compare_sort_keys);
	for (size_t i = 0; i < count; i++) {
		new_number[keys[i].number] = (uint32_t)i;
		memcpy((char *)items + i * size, copy + keys[i].number * size, size);
	}
	free(copy);
	free(keys);
	return new_number;
}

static uint32_t *sort_entities(struct sample_table *table)
{
	struct sort_key *keys = mem_alloc(table->entities.n, sizeof *keys);

	for (size_t i = 0; i < table->entities.n; i++) {
		const char *name = table->entities.v[i];
		keys[i] = (struct sort_key){ name != NULL, name ? name : "", i };
	}
	return reorder(table->entities.v, table->entities.n, sizeof *table->entities.v, keys);
}

static uint32_t *sort_cells(struct sample_table *table, const struct map *scenario_order)
{
	struct sort_key *keys = mem_alloc(table->cells.n, sizeof *keys);

	for (size_t i = 0; i < table->cells.n; i++) {
		const struct where *where = &table->cells.v[i].where;
		keys[i] =
			(struct sort_key){ (long)map_find(scenario_order, span_of(where->scenario)),
					   where->run, i };
	}
	return reorder(table->cells.v, table->cells.n, sizeof *table->cells.v, keys);
}

static int compare_samples(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	if (a->cell != b->cell)
		return a->cell < b->cell ? -1 : 1;
	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	if (a->value != b->value)
		return a->value < b->value ? -1 : 1;
	return (a->rows > b->rows) - (a->rows < b->rows);
}

/* A counting sort by entity leaves only short stretches for qsort(). */
static void sort_samples(struct sample_table *table, const uint32_t *new_entity,
			 const uint32_t *new_cell)
{
	size_t *next = mem_alloc(table->entities.n + 1, sizeof *next);
	struct sample *sorted = mem_resize(NULL, table->samples.n, sizeof *sorted);

	for (size_t i = 0; i < table->samples.n; i++)
		next[new_entity[table->samples.v[i].entity] + 1]++;
	for (size_t e = 0; e < table->entities.n; e++)
		next[e + 1] += next[e];
	for (size_t i = 0; i < table->samples.n; i++) {
		struct sample sample = table->samples.v[i];
		sample.entity = new_entity[sample.entity];
		sample.cell = new_cell[sample.cell];
		sorted[next[sample.entity]++] = sample;
	}
	for (size_t e = 0, start = 0; e < table->entities.n; start = next[e++])
		mem_sort(sorted + start, next[e] - start, sizeof *sorted, compare_samples);
	free(table->samples.v);
	table->samples.v = sorted;
	free(next);
}

static void sort_tables(struct sample_store *store, const struct config *cfg)
{
	struct sample_table *tables = store->tables.v;
	struct sort_key *keys = mem_alloc(store->tables.n, sizeof *keys);
	struct strlist types = { 0 };
	long rank = 0;

	for (size_t i = 0; i < store->tables.n; i++)
		strlist_add_once(&types, tables[i].trace_type);
	strlist_sort(&types, str_compare_natural);
	for (size_t t = 0; t < types.n; t++) {
		struct strlist metrics = { 0 };
		for (size_t i = 0; i < store->tables.n; i++)
			if (!strcmp(tables[i].trace_type, types.v[t]))
				strlist_add(&metrics, tables[i].metric);
		config_sort_metrics(cfg, types.v[t], &metrics);
		for (size_t i = 0; i < store->tables.n; i++)
			if (!strcmp(tables[i].trace_type, types.v[t]))
				keys[i] = (struct sort_key){
					rank + strlist_find(&metrics, tables[i].metric), "", i
				};
		rank += (long)metrics.n;
		strlist_release(&metrics);
	}
	free(reorder(tables, store->tables.n, sizeof *tables, keys));
	strlist_release(&types);
}

void sample_store_sort(struct sample_store *store, struct stage *st)
{
	struct map seen = { 0 }, scenario_order = { 0 };
	struct strlist scenarios = { 0 };

	facts_at(store, store->runs.all.n);
	for (size_t i = 0; i < store->runs.all.n; i++)
		if (map_add(&seen, span_of(store->runs.all.v[i].scenario)) == scenarios.n)
			strlist_add(&scenarios, store->runs.all.v[i].scenario);
	config_sort_scenarios(stage_config(st), stage_baseline(st), &scenarios);
	for (size_t i = 0; i < scenarios.n; i++)
		map_add(&scenario_order, span_of(scenarios.v[i]));
	sort_tables(store, stage_config(st));
	for (size_t i = 0; i < store->tables.n; i++) {
		struct sample_table *table = &store->tables.v[i];

		for (size_t c = 0; c < table->cells.n; c++)
			table->cells.v[c].where = store->runs.all.v[table->cells.v[c].run];
		uint32_t *new_entity = sort_entities(table),
			 *new_cell = sort_cells(table, &scenario_order);
		sort_samples(table, new_entity, new_cell);
		free(new_entity);
		free(new_cell);
	}
	map_release(&seen);
	map_release(&scenario_order);
	strlist_release(&scenarios);
}

void sample_store_release(struct sample_store *store)
{
	for (size_t i = 0; i < store->tables.n; i++) {
		struct sample_table *table = &store->tables.v[i];
		free(table->samples.v);
		free(table->cells.v);
		level_store_release(&table->levels);
		free(table->entities.v);
		free(table->entity_of_spelling.v);
		intmap_release(&table->cell_numbers);
		map_release(&table->folded_names);
		map_release(&table->spellings);
	}
	free(store->tables.v);
	free(store->facts.v);
	free(store->rigs.all.v);
	run_index_release(&store->runs);
	map_release(&store->table_numbers);
	map_release(&store->blocks);
	map_release(&store->totals);
	map_release(&store->strings);
	strbuf_release(&store->key);
}
