/* Gates: from --fail-on to passed or failed. */
#include <math.h>
#include <stdlib.h>

#include "stream/record/write.h"
#include "study/compare/comparison.h"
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
		.state = GATE_UNDECIDED,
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

static enum gate_state decide(const struct change *c, double adjusted_p, bool strict,
			      struct strbuf *reason)
{
	bool passed = true;

	strbuf_addf(reason, "%s: %s (95%% interval %s) against %s", verdict_names[c->verdict],
		    change_amount(c, c->delta).text, change_interval(c).text, c->baseline);
	if (strict) {
		passed = (c->better == BETTER_LOWER ? c->ci_high : -c->ci_low) <= c->threshold;
		strbuf_addf(reason, "; a worsening beyond the threshold is %sruled out",
			    passed ? "" : "not ");
	} else if (change_is_worse(c)) {
		passed = adjusted_p > SIGNIFICANCE;
		strbuf_addf(reason, "; p is %.2g after Holm's correction%s", adjusted_p,
			    passed ? ", which may be chance" : "");
	}
	if (c->runs_needed)
		strbuf_addf(reason, "; about %zu runs a side would settle it", c->runs_needed);
	return passed ? GATE_PASSED : GATE_FAILED;
}

void comparison_judge_gates(struct comparison *all, const struct grids *grids, struct stage *st,
			    const struct diff_options *options)
{
	for (size_t i = 0; i < options->gates.n; i++)
		add_gates(all, grids, options->gates.v[i]);

	double *p = mem_alloc(all->gates.n, sizeof *p);
	for (size_t i = 0; i < all->gates.n; i++)
		p[i] = obstacle_to(&all->gates.v[i]) ? NAN : all->gates.v[i].change->p;
	adjust_holm(p, all->gates.n);
	for (size_t i = 0; i < all->gates.n; i++) {
		struct gate *gate = &all->gates.v[i];
		struct issue issue = { SEVERITY_ERROR, "gate_error",
				       .where = { gate->trace_type, gate->scenario, NULL } };
		struct strbuf reason = { 0 };

		if (obstacle_to(gate))
			strbuf_addf(&reason, GATE_CANNOT_JUDGE ": %s", obstacle_to(gate));
		else
			gate->state = decide(gate->change, p[i], options->strict, &reason);
		gate->reason = arena_strdup(&all->arena, reason.p);
		strbuf_release(&reason);
		if (gate->state == GATE_UNDECIDED)
			stage_issue(st, &issue, "--fail-on %s%s%s: %s", gate->spec,
				    gate->scenario ? " in " : "", words_or(gate->scenario, ""),
				    gate->reason);
		else if (gate->state == GATE_FAILED)
			st->gate_failed = true;
	}
	free(p);
}

void gate_format(struct strbuf *line, const struct gate *gate)
{
	record_begin(line, "gate");
	record_put_str(line, "spec", gate->spec);
	record_put_str(line, "trace_type", gate->trace_type);
	record_put_str(line, "scenario", gate->scenario);
	record_put_str(line, "metric", gate->metric);
	record_put_str(line, "entity", gate->entity);
	record_put_bool(line, "passed", gate->state == GATE_PASSED);
	record_put_bool(line, "judged", gate->state != GATE_UNDECIDED);
	record_put_str(line, "reason", gate->reason);
	record_end(line);
}

struct gate gate_read(struct record *rec, struct map *strings)
{
	bool judged = !record_has(rec, "judged") || record_flag(rec, "judged");

	return (struct gate){
		.spec = words_or(map_intern(strings, record_str(rec, "spec")), ""),
		.reason = words_or(map_intern(strings, record_str(rec, "reason")), ""),
		.trace_type = map_intern(strings, record_str(rec, "trace_type")),
		.scenario = map_intern(strings, record_str(rec, "scenario")),
		.metric = map_intern(strings, record_str(rec, "metric")),
		.entity = map_intern(strings, record_str(rec, "entity")),
		.state = !judged		      ? GATE_UNDECIDED
			 : record_flag(rec, "passed") ? GATE_PASSED
						      : GATE_FAILED,
	};
}
