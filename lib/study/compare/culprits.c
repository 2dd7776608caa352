#include "study/compare/culprits.h"

#include <math.h>
#include <stdlib.h>

#include "base/code_name.h"

enum { CULPRITS_OF_A_TOTAL = 2, TURNS = 3 };
#define LEAST_PART_OF_PROCESS 0.25 /* for code, of its process's change */

/* The changes of one trace type, metric and scenario. */
struct group {
	const struct change *total, *const *entities, *const *end;
	const struct metric *rules;
	double least;	 /* the smallest change that is news behind a total that is not worse */
	size_t suspects; /* the entities whose interval leaves room for that */
};

struct search {
	VEC(struct group) groups;
	struct culprits found;
};

bool culprit_is_possible(const struct metric *rules, const struct change *entity)
{
	return rules->has_culprits && rules->combine != REDUCE_MEAN && !entity->combined &&
	       !entity->is_folded && strlist_find_nocase(&rules->total_without, entity->entity) < 0;
}

static bool is_part(const struct group *g, const struct change *c)
{
	return !c->obstacle && culprit_is_possible(g->rules, c);
}

static bool is_worse(const struct group *g)
{
	return g->total && change_is_worse(g->total);
}

static struct group group_of(const struct change *const *first, const struct change *const *end,
			     const struct config *cfg)
{
	struct group g = { (*first)->entity ? NULL : *first, first + !(*first)->entity, end,
			   .rules = config_metric(cfg, (*first)->metric) };

	for (const struct change *const *at = g.entities; at < end; at++) {
		const struct change *c = *at;

		g.least += c->combined ? 0 : CULPRIT_PART_OF_TOTAL * fmax(c->base.mean, 0);
	}
	if (g.total)
		g.least = CULPRIT_PART_OF_TOTAL * fabs(g.total->base.mean);
	if (is_worse(&g))
		return g;
	for (const struct change *const *at = g.entities; at < end; at++) {
		const struct change *c = *at;

		g.suspects += is_part(&g, c) && fmax(fabs(c->ci_low), fabs(c->ci_high)) >= g.least;
	}
	return g;
}

static const struct change *worst_code(const struct search *s, const struct change *process,
				       const char *metric)
{
	const struct change *worst = NULL;

	for (const struct group *g = s->groups.v; g < s->groups.v + s->groups.n; g++) {
		const struct change *last = g->end[-1];

		if (last->trace_type != process->trace_type ||
		    last->scenario != process->scenario || strcmp(last->metric, metric) != 0)
			continue;
		for (const struct change *const *at = g->entities; at < g->end; at++) {
			const struct change *c = *at;

			if (change_is_worse(c) &&
			    c->delta >= LEAST_PART_OF_PROCESS * process->delta &&
			    (!worst || c->delta > worst->delta) &&
			    code_name_has_process(c->entity, process->entity) &&
			    !span_is(code_name_of(c->entity).function, CODE_NO_FUNCTION))
				worst = c;
		}
	}
	return worst;
}

static void blame(struct search *s, const struct group *g, const struct change *entity)
{
	struct culprit culprit = { entity, .total = is_worse(g) ? g->total : NULL };

	if (!strcmp(entity->metric, "cpu_time") || !strcmp(entity->metric, "cpu_sampled")) {
		culprit.code = worst_code(s, entity, CODE_FUNCTION_METRIC);
		if (!culprit.code)
			culprit.code = worst_code(s, entity, CODE_MODULE_METRIC);
	}
	*VEC_PUSH(s->found.all) = culprit;
	intmap_add(&s->found.blamed, (uintptr_t)entity);
	if (culprit.code)
		intmap_add(&s->found.blamed, (uintptr_t)culprit.code);
}

/* Has other code of that process been blamed in its scenario? A function without a name says no
 * more than its module. */
static bool code_is_told(const struct search *s, const struct change *code)
{
	struct code_name name = code_name_of(code->entity);
	char *process = mem_strndup(name.process.p, name.process.len);
	bool is_told = span_is(name.function, CODE_NO_FUNCTION);

	for (size_t i = 0; i < s->found.all.n && !is_told; i++) {
		const struct change *told = culprit_code(&s->found.all.v[i]);

		is_told = told && told->trace_type == code->trace_type &&
			  told->scenario == code->scenario &&
			  code_name_has_process(told->entity, process);
	}
	free(process);
	return is_told;
}

/* The entity that got worse by most, and by at least so much, of those not yet blamed. */
static const struct change *largest(const struct search *s, const struct group *g, double least,
				    double largest_p, bool must_be_firm)
{
	const struct change *worst = NULL;

	for (const struct change *const *at = g->entities; at < g->end; at++) {
		const struct change *c = *at;

		if (change_is_worse(c) && is_part(g, c) && c->p <= largest_p &&
		    (!must_be_firm || change_is_firm(c)) && fabs(c->delta) >= least &&
		    (!worst || fabs(c->delta) > fabs(worst->delta)) &&
		    !culprits_have(&s->found, c) &&
		    !(metric_is_of_code(c->metric) && code_is_told(s, c)))
			worst = c;
	}
	return worst;
}

/* A total that holds up among all totals vouches for its entities. Behind the other totals, the 5%
 * are shared among the groups that have suspects, and within each among those. */
static void search_group(struct search *s, const struct group *g, double total_q, size_t shares)
{
	for (int i = 0; i < CULPRITS_OF_A_TOTAL; i++) {
		const struct change *next = NULL;

		if (is_worse(g))
			next = largest(s, g, CULPRIT_PART_OF_CHANGE * fabs(g->total->delta), 1,
				       total_q > SIGNIFICANCE);
		else if (g->suspects)
			next = largest(s, g, g->least,
				       SIGNIFICANCE / (double)shares / (double)g->suspects, true);
		if (!next)
			return;
		blame(s, g, next);
	}
}

/* Code is blamed alone only where its process is not, and a function before a module. */
static int turn_of(const char *metric)
{
	return !metric_is_of_code(metric) ? 0 : str_equal(metric, CODE_FUNCTION_METRIC) ? 1 : 2;
}

struct culprits culprits_find_among(const struct change *const *changes, size_t count,
				    const struct config *cfg)
{
	struct search s = { 0 };
	size_t shares = 0;

	for (size_t start = 0, end = 0; start < count; start = end) {
		while (end < count && changes_share_group(changes[start], changes[end]))
			end++;
		*VEC_PUSH(s.groups) = group_of(changes + start, changes + end, cfg);
	}
	double *q = mem_alloc(s.groups.n, sizeof *q);

	for (size_t i = 0; i < s.groups.n; i++) {
		const struct change *total = s.groups.v[i].total;

		q[i] = total && !total->obstacle ? total->p : NAN;
		shares += s.groups.v[i].suspects > 0;
	}
	adjust_benjamini_hochberg(q, s.groups.n);
	for (int turn = 0; turn < TURNS; turn++)
		for (size_t i = 0; i < s.groups.n; i++)
			if (turn_of(s.groups.v[i].end[-1]->metric) == turn)
				search_group(&s, &s.groups.v[i], q[i], shares);
	free(q);
	free(s.groups.v);
	return s.found;
}

struct culprits culprits_find(const struct comparison *all, const struct config *cfg)
{
	const struct change **changes = mem_alloc(all->changes.n, sizeof *changes);

	for (size_t i = 0; i < all->changes.n; i++)
		changes[i] = &all->changes.v[i];

	struct culprits found = culprits_find_among(changes, all->changes.n, cfg);

	free(changes);
	return found;
}

const struct change *culprit_code(const struct culprit *culprit)
{
	return metric_is_of_code(culprit->entity->metric) ? culprit->entity : culprit->code;
}

bool culprits_have(const struct culprits *culprits, const struct change *change)
{
	return intmap_find(&culprits->blamed, (uintptr_t)change) != MAP_NONE;
}

void culprits_release(struct culprits *culprits)
{
	free(culprits->all.v);
	intmap_release(&culprits->blamed);
}
