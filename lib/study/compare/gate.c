/* Gates: from --fail-on to passed or failed. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/change.h"
#include "study/compare/statistics.h"
#include "study/services/service_name.h"

static struct gate parse_spec(struct arena *arena, const char *spec)
{
	size_t before_entity = strcspn(spec, ":"), before_slash = strcspn(spec, "/:");
	bool has_type = before_slash < before_entity;
	size_t metric = has_type ? before_slash + 1 : 0;

	return (struct gate){
		.spec = spec,
		.trace_type = has_type ? arena_strndup(arena, spec, before_slash) : NULL,
		.metric = arena_strndup(arena, spec + metric, before_entity - metric),
		.entity = spec[before_entity] ? spec + before_entity + 1 : NULL,
	};
}

static const struct change *find_change(const struct comparison *all, const struct gate *gate)
{
	for (size_t i = 0; i < all->changes.n; i++) {
		const struct change *c = &all->changes.v[i];
		bool same_entity = c->entity && gate->entity
					   ? !str_compare_nocase(c->entity, gate->entity)
					   : c->entity == gate->entity;

		if (same_entity && !strcmp(c->metric, gate->metric) &&
		    !strcmp(c->trace_type, gate->trace_type) &&
		    !strcmp(c->scenario, gate->scenario))
			return c;
	}
	return NULL;
}

/* In any scenario, so that a side that lacks it makes the gate an error and does not remove it. */
static bool has_subject(const struct grids *grids, const struct gate *gate)
{
	for (const struct grid *grid = grids->all.v; grid < grids->all.v + grids->all.n; grid++) {
		if (strcmp(grid->metric, gate->metric) != 0 ||
		    strcmp(grid->trace_type, gate->trace_type) != 0)
			continue;
		bool found = !gate->entity;
		for (size_t i = 0; i < grid->rows.n && !found; i++) {
			const char *entity = grid->rows.v[i].entity;

			found = entity && (str_compare_nocase(gate->entity, SERVICE_HOST_ALL)
						   ? !str_compare_nocase(entity, gate->entity)
						   : entity_is_service_host(entity));
		}
		return found;
	}
	return false;
}

static bool has_gate_on(const struct comparison *all, const struct change *change)
{
	for (size_t i = 0; change && i < all->gates.n; i++)
		if (all->gates.v[i].change == change)
			return true;
	return false;
}

/* A gate for each scenario of each trace type that the spec names, or that has what it names. */
static void add_gates(struct comparison *all, const struct grids *grids, const char *spec)
{
	const struct gate wanted = parse_spec(&all->arena, spec);
	bool matched = false;

	for (size_t i = 0; i < all->pairs.n; i++) {
		struct gate gate = wanted;

		gate.trace_type = all->pairs.v[i].trace_type;
		if (wanted.trace_type ? str_compare_nocase(wanted.trace_type, gate.trace_type) != 0
				      : !has_subject(grids, &gate))
			continue;
		gate.scenario = all->pairs.v[i].scenario;
		gate.change = find_change(all, &gate);
		matched = true;
		if (!has_gate_on(all, gate.change))
			*VEC_PUSH(all->gates) = gate;
	}
	if (!matched)
		*VEC_PUSH(all->gates) = wanted;
}

static const char *obstacle_to(const struct gate *gate)
{
	if (!gate->scenario)
		return "nothing of that name was measured in both the baseline and another scenario";
	if (!gate->change)
		return gate->entity ? "this scenario or the baseline has no figure for it"
				    : "this scenario or the baseline has no total for it";
	if (gate->change->better == BETTER_NEITHER)
		return "neither direction of it is worse";
	return gate->change->obstacle;
}

static void add_figures(struct strbuf *reason, const struct change *c)
{
	strbuf_addf(reason, "%s: ", verdict_name(c->verdict));
	change_add_amount(reason, c, c->delta);
	strbuf_adds(reason, " (95% interval ");
	change_add_interval(reason, c);
	strbuf_addf(reason, ") against %s", c->baseline);
}

static void decide(struct gate *gate, double adjusted_p, bool strict, struct strbuf *reason)
{
	const struct change *c = gate->change;
	double worst = c->better == BETTER_LOWER ? c->ci_high : -c->ci_low;

	add_figures(reason, c);
	if (strict) {
		gate->passed = worst <= c->threshold;
		strbuf_addf(reason, "; a worsening beyond the threshold is %sruled out",
			    gate->passed ? "" : "not ");
	} else if (change_is_worse(c)) {
		gate->passed = adjusted_p > SIGNIFICANCE;
		strbuf_addf(reason, "; p is %.2g after Holm's correction%s", adjusted_p,
			    gate->passed ? ", which may be chance" : "");
	} else {
		gate->passed = true;
	}
	if (c->runs_needed)
		strbuf_addf(reason, "; about %zu runs a side would settle it", c->runs_needed);
}

void gates_judge(struct comparison *all, const struct grids *grids, struct stage *st,
		 const struct diff_options *options)
{
	for (size_t i = 0; i < options->gates.n; i++)
		add_gates(all, grids, options->gates.v[i]);

	double *p = mem_alloc(all->gates.n, sizeof *p);
	for (size_t i = 0; i < all->gates.n; i++) {
		struct gate *gate = &all->gates.v[i];
		gate->judged = !obstacle_to(gate);
		p[i] = gate->judged ? gate->change->p : NAN;
	}
	adjust_holm(p, all->gates.n);
	for (size_t i = 0; i < all->gates.n; i++) {
		struct gate *gate = &all->gates.v[i];
		struct strbuf reason = { 0 };

		if (gate->judged)
			decide(gate, p[i], options->strict, &reason);
		else
			strbuf_addf(&reason, "cannot judge: %s", obstacle_to(gate));
		gate->reason = arena_strdup(&all->arena, reason.p);
		strbuf_release(&reason);
		if (!gate->judged)
			stage_issue(st,
				    &(struct issue){
					    SEVERITY_ERROR, "gate_error",
					    .where = { gate->trace_type, gate->scenario, NULL } },
				    "--fail-on %s%s%s: %s", gate->spec,
				    gate->scenario ? " in " : "",
				    gate->scenario ? gate->scenario : "", gate->reason);
		else if (!gate->passed)
			stage_fail_gate(st);
	}
	free(p);
}
