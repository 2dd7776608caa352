/* Runs that are copies of each other. Those of traces have the same trace_id and the same figures.
 * Tables and snapshots have no id, so their figures must be too fine to agree by chance. */
#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "study/compare/fairness.h"
#include "study/compare/likeness.h"

enum { FINE_FIGURES_NEEDED = 3, COPIES_NAMED = 6 };

/* All that one run's trace or tables gave, or all that its snapshots gave. */
struct fingerprint {
	struct where where;
	bool of_snapshots;
	const char *trace_id;
	uint64_t hash;	     /* a sum, so that the order of the records does not matter */
	size_t fine_figures; /* times and snapshots' sizes with a fraction */
};

struct fingerprints {
	VEC(struct fingerprint) all;
	struct map numbers;
};

static void add_series(struct fingerprints *prints, const struct series *s)
{
	bool of_snapshots = metric_is_of_snapshots(s->metric);
	bool may_be_fine = !s->is_total && (of_snapshots || (s->unit && str_starts(s->unit, "ms")));
	uint64_t name = hash_bytes(s->metric, strlen(s->metric), s->is_total);

	if (s->entity)
		name = hash_bytes(s->entity, strlen(s->entity), name);
	for (size_t i = 0; i < s->n; i++) {
		/* A 0 may only stand for an entity that another run of the scenario has. */
		if (s->values[i] == 0)
			continue;
		const uintptr_t key[] = { (uintptr_t)s->trace_type, (uintptr_t)s->scenario,
					  (uintptr_t)s->runs[i], of_snapshots };
		size_t number =
			map_add(&prints->numbers, (struct span){ (const char *)key, sizeof key });

		if (number == prints->all.n)
			*VEC_PUSH(prints->all) =
				(struct fingerprint){ { s->trace_type, s->scenario, s->runs[i] },
						      .of_snapshots = of_snapshots };
		prints->all.v[number].hash += hash_bytes(&s->values[i], sizeof *s->values, name);
		prints->all.v[number].fine_figures +=
			may_be_fine && s->values[i] != floor(s->values[i]);
	}
}

/* Drops those that prove nothing, such as the runs of a hand-made stream. */
static void keep_telling(struct fingerprints *prints, struct conditions *all)
{
	size_t kept = 0;

	for (size_t i = 0; i < prints->all.n; i++) {
		struct fingerprint print = prints->all.v[i];
		const struct run_conditions *run = conditions_of_run(all, &print.where);

		print.trace_id = print.of_snapshots ? NULL : run->trace_id;
		if (print.trace_id ||
		    (run->has_coverage && print.fine_figures >= FINE_FIGURES_NEEDED))
			prints->all.v[kept++] = print;
	}
	prints->all.n = kept;
}

static int compare_contents(const struct fingerprint *a, const struct fingerprint *b)
{
	int order = str_compare_natural(a->where.trace_type, b->where.trace_type);

	order = order ? order : ORDER_OF(a->hash, b->hash);
	return order ? order : strcmp(words_or(a->trace_id, ""), words_or(b->trace_id, ""));
}

static int compare_prints(const void *left, const void *right)
{
	const struct fingerprint *a = left, *b = right;
	int order = compare_contents(a, b);

	return order ? order : where_compare(&a->where, &b->where);
}

static void warn_of_copies(struct stage *st, const struct fingerprint *copies, size_t n)
{
	struct strbuf names = { 0 };

	for (size_t i = 0; i < n && i < COPIES_NAMED; i++)
		strbuf_addf(&names, "%s%s/%s",
			    !i		? ""
			    : i + 1 < n ? ", "
					: " and ",
			    copies[i].where.scenario, copies[i].where.run);
	if (n > COPIES_NAMED)
		strbuf_addf(&names, " and %zu more", n - COPIES_NAMED);
	stage_issue(
		st,
		&(struct issue){ SEVERITY_WARNING, "copied_runs",
				 .where.trace_type = copies->where.trace_type },
		"the %s runs %s %s; copies say nothing about noise, so a comparison that holds two of them gets no verdict",
		copies->where.trace_type, names.p,
		copies->trace_id       ? "are copies of one trace"
		: copies->of_snapshots ? "are copies of one snapshot, to the last digit"
				       : "are copies of one recording, to the last digit");
	strbuf_release(&names);
}

void copies_find(struct conditions *all, const struct series_set *set, struct stage *st)
{
	struct fingerprints prints = { 0 };

	for (size_t i = 0; i < set->all.n; i++)
		add_series(&prints, &set->all.v[i]);
	keep_telling(&prints, all);
	VEC_SORT(prints.all, compare_prints);

	const struct fingerprint *sorted = prints.all.v;
	for (size_t start = 0, end; start < prints.all.n; start = end) {
		for (end = start + 1;
		     end < prints.all.n && !compare_contents(&sorted[start], &sorted[end]);)
			end++;
		if (end - start == 1)
			continue;
		for (size_t i = start; i < end; i++)
			conditions_of_run(all, &sorted[i].where)
				->copy_group[sorted[i].of_snapshots] = end;
		warn_of_copies(st, sorted + start, end - start);
	}
	free(prints.all.v);
	map_release(&prints.numbers);
}
