#include "study/reduce/fold.h"

#include <stdlib.h>

#include "base/search.h"
#include "study/reduce/raw_csv.h"
#include "study/services/service_name.h"

#define SEEN_ONCE "(seen once)"
#define OTHER "(other)"

enum { LARGE_STUDY_RUNS = 100, MOST_ONCE_SEEN = 1000, MANY_ENTITIES = 10000 };

static size_t count_runs(const struct sample_store *store)
{
	struct intmap runs = { 0 };

	for (size_t t = 0; t < store->tables.n; t++)
		for (size_t c = 0; c < store->tables.v[t].cells.n; c++)
			intmap_add(&runs, store->tables.v[t].cells.v[c].run);

	size_t count = runs.n;

	intmap_release(&runs);
	return count;
}

/* How a list of gates is read depends on the names that were measured, so those are given as
 * etw-diff will see them. */
static struct gate_specs parse_gates(const struct strlist *lists, const struct sample_store *store,
				     struct arena *arena)
{
	struct grids names = { 0 };

	for (size_t t = 0; t < store->tables.n; t++) {
		const struct sample_table *table = &store->tables.v[t];
		struct grid *grid = VEC_PUSH(names.all);

		*grid = (struct grid){ table->trace_type, .metric = table->metric };
		for (size_t e = 0; e < table->entities.n; e++)
			VEC_PUSH(grid->rows)->entity = table->entities.v[e];
	}

	struct gate_specs gates = gate_specs_parse(lists, &names, arena);

	grids_release(&names);
	return gates;
}

void fold_rules_init(struct fold_rules *rules, const struct sample_store *store, struct stage *st,
		     const struct agg_options *options)
{
	const struct strlist *lists[] = { &options->gates, &stage_config(st)->fail_on };

	*rules = (struct fold_rules){ options, .folds_once_seen =
						       options->fold && options->max_entities < 0 &&
						       count_runs(store) >= LARGE_STUDY_RUNS };
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		for (size_t s = 0; s < lists[i]->n; s++)
			strlist_add(&rules->specs, lists[i]->v[s]);
	if (rules->specs.n && (rules->folds_once_seen || options->max_entities > 0))
		rules->gates = parse_gates(&rules->specs, store, &rules->arena);
}

void fold_rules_release(struct fold_rules *rules)
{
	free(rules->gates.all.v);
	strlist_release(&rules->specs);
	arena_release(&rules->arena);
}

bool fold_may_apply(const struct fold_rules *rules, const struct sample_table *table)
{
	long most = rules->folds_once_seen ? MOST_ONCE_SEEN : rules->options->max_entities;

	return most > 0 && table->entities.n > (size_t)most;
}

static bool is_host(const char *entity)
{
	return entity_is_service_host(entity) || !str_compare_nocase(entity, SERVICE_HOST);
}

static bool is_gated(const struct fold_rules *rules, const struct sample_table *table,
		     const char *entity)
{
	for (size_t i = 0; i < rules->gates.all.n; i++) {
		const struct gate *gate = &rules->gates.all.v[i];

		if (!gate->entity || strcmp(gate->metric, table->metric) != 0 ||
		    (gate->trace_type && str_compare_nocase(gate->trace_type, table->trace_type)))
			continue;
		if (str_compare_nocase(gate->entity, SERVICE_HOST_ALL)
			    ? !str_compare_nocase(gate->entity, entity)
			    : is_host(entity))
			return true;
	}
	return false;
}

/* Entities that their metric lists, such as boot phases or free memory, are not of one kind. */
static bool is_listed(const struct metric *metric, const char *entity)
{
	return strlist_find_nocase(&metric->order, entity) >= 0 ||
	       strlist_matches(&metric->total_without, entity) ||
	       strlist_matches(&metric->neutral, entity);
}

static int compare_sizes(const void *left, const void *right)
{
	const struct entity_size *a = *(const struct entity_size *const *)left,
				 *b = *(const struct entity_size *const *)right;

	return a->mean != b->mean ? ORDER_OF(b->mean, a->mean) : ORDER_OF(a, b);
}

/* Of equal ones, the first by name stay. */
static void mark_all_but_largest(struct fold *fold, const struct sample_table *table,
				 const struct entity_size *sizes, size_t kept)
{
	const struct entity_size **order = mem_alloc(table->entities.n, sizeof *order);
	size_t n = 0;

	for (size_t e = 0; e < table->entities.n; e++)
		if (table->entities.v[e] && str_compare_nocase(table->entities.v[e], fold->name))
			order[n++] = &sizes[e];
	mem_sort(order, n, sizeof *order, compare_sizes);
	for (size_t i = kept; i < n; i++)
		fold->has[order[i] - sizes] = true;
	free(order);
}

static void mark_once_seen(struct fold *fold, const struct sample_table *table,
			   const struct entity_size *sizes)
{
	size_t count = 0;

	for (size_t e = 0; e < table->entities.n; e++)
		count += sizes[e].runs == 1;
	for (size_t e = 0; count > MOST_ONCE_SEEN && e < table->entities.n; e++)
		fold->has[e] = sizes[e].runs == 1;
}

struct fold fold_choose(const struct fold_rules *rules, const struct sample_table *table,
			const struct metric *metric, const struct entity_size *sizes)
{
	struct fold fold = { rules->folds_once_seen ? SEEN_ONCE : OTHER,
			     .has = mem_alloc(table->entities.n, sizeof *fold.has) };

	if (rules->folds_once_seen)
		mark_once_seen(&fold, table, sizes);
	else
		mark_all_but_largest(&fold, table, sizes, (size_t)rules->options->max_entities);
	for (size_t e = 0; e < table->entities.n; e++) {
		const char *entity = table->entities.v[e];

		fold.has[e] = fold.has[e] && entity && !is_listed(metric, entity) &&
			      !is_gated(rules, table, entity);
		fold.count += fold.has[e];
		fold.has_hosts |= fold.has[e] && is_host(entity);
	}
	/* An entity that already has the name joins the others, or two stats would have it. */
	for (size_t e = 0; fold.count && e < table->entities.n; e++) {
		if (fold.has[e] || !table->entities.v[e] ||
		    str_compare_nocase(table->entities.v[e], fold.name))
			continue;
		fold.has[e] = true;
		fold.count++;
	}
	return fold;
}

static void announce(const struct fold *fold, const struct fold_rules *rules,
		     const struct sample_table *table, struct stage *st)
{
	struct issue issue = { SEVERITY_INFO, "folded", .where.trace_type = table->trace_type,
			       .metric = table->metric };
	char *text = str_format(
		"%s/%s: %s holds %s %s %s%s", table->trace_type, table->metric, fold->name,
		words_figure((double)fold->count).text, words_plural(fold->count, "name", "names"),
		rules->folds_once_seen ? "that occur in one run only" : "beyond --max-entities",
		rules->options->raw ? "; every sample stays in " RAW_FILE : "");

	stage_issue(st, &issue, "%s", text);
	if (rules->folds_once_seen)
		stage_note(st, "%s; --max-entities 0 keeps them apart", text);
	free(text);
}

void fold_report(const struct fold *fold, const struct fold_rules *rules,
		 const struct sample_table *table, struct stage *st)
{
	size_t left = table->entities.n - fold->count;

	if (fold->count)
		announce(fold, rules, table, st);
	if (left > MANY_ENTITIES && rules->options->max_entities < 0)
		stage_note(
			st,
			"%s/%s has %s entities, which takes time and memory; --max-entities 1000 keeps the largest and adds up the rest as " OTHER,
			table->trace_type, table->metric, words_figure((double)left).text);
}
