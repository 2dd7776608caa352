#include "study/compare/host_sum.h"

#include <stdlib.h>

#include "base/num.h"
#include "study/services/service_name.h"

struct run_sum {
	double value;
	const char *run, *rig;
};

struct run_sums {
	struct intmap runs;
	VEC(struct run_sum) all;
};

static void add_to_sums(struct run_sums *sums, const struct series *s, bool counts)
{
	for (size_t i = 0; i < s->n; i++) {
		size_t run = intmap_add(&sums->runs, (uintptr_t)s->runs[i]);
		struct run_sum *sum = run < sums->all.n ? &sums->all.v[run] : VEC_PUSH(sums->all);

		sum->value = num_rounded(sum->value + (counts ? s->values[i] : 0));
		sum->run = s->runs[i];
		sum->rig = s->rigs ? s->rigs[i] : NULL;
	}
}

static struct series *series_of(struct arena *arena, const struct run_sums *sums,
				const struct series *fullest)
{
	struct series *all = arena_alloc(arena, 1, sizeof *all);

	*all = (struct series){ fullest->trace_type, fullest->metric,  fullest->scenario,
				fullest->unit,	     SERVICE_HOST_ALL, .n = sums->all.n };
	all->values = arena_alloc(arena, all->n, sizeof *all->values);
	all->runs = arena_alloc(arena, all->n, sizeof *all->runs);
	all->rigs = fullest->rigs ? arena_alloc(arena, all->n, sizeof *all->rigs) : NULL;
	for (size_t i = 0; i < all->n; i++) {
		all->values[i] = sums->all.v[i].value;
		all->runs[i] = sums->all.v[i].run;
		if (all->rigs)
			all->rigs[i] = sums->all.v[i].rig;
	}
	series_summarise(all);
	return all;
}

bool hosts_are_folded(const struct grid *grid, size_t scenario)
{
	for (size_t r = 0; r < grid->rows.n; r++)
		if (grid->rows.v[r].stat[scenario] && grid->rows.v[r].stat[scenario]->folds_hosts)
			return true;
	return false;
}

struct series *host_sum(struct arena *arena, const struct grid *grid, size_t scenario)
{
	const struct series *fullest = grid_fullest(grid, scenario);
	struct run_sums sums = { 0 };

	if (!fullest || hosts_are_folded(grid, scenario))
		return NULL;
	if (fullest->zero_filled)
		add_to_sums(&sums, fullest, false);
	for (size_t r = 0; r < grid->rows.n; r++) {
		const struct series *s = grid->rows.v[r].stat[scenario];
		if (s && s->entity &&
		    (entity_is_service_host(s->entity) ||
		     !str_compare_nocase(s->entity, SERVICE_HOST)))
			add_to_sums(&sums, s, true);
	}

	struct series *all = sums.all.n ? series_of(arena, &sums, fullest) : NULL;
	intmap_release(&sums.runs);
	free(sums.all.v);
	return all;
}
