/* Patterns that narrow the choice, and match nothing. */
#include <stdlib.h>

#include "study/rank/rank.h"

struct pattern_check {
	struct stage *st;
	const char *kind;
	bool warned;
};

static void check_names(struct pattern_check *check, const char *option,
			const struct strlist *patterns, const char *what,
			const struct strlist *names)
{
	for (size_t i = 0; i < patterns->n; i++) {
		bool matches = false;

		for (size_t n = 0; n < names->n && !matches; n++)
			matches = str_glob(patterns->v[i], names->v[n]);
		if (matches)
			continue;
		char *valid = strlist_join(names, ", ");

		stage_warn(check->st, check->kind, "no stat matches %s '%s'; the %s are: %s",
			   option, patterns->v[i], what, valid);
		check->warned = true;
		free(valid);
	}
}

static bool has_entity(const struct grids *grids, const char *pattern)
{
	for (const struct grid *grid = grids->all.v; grid < grids->all.v + grids->all.n; grid++)
		for (size_t i = 0; i < grid->rows.n; i++)
			if (str_glob(pattern, grid->rows.v[i].entity ? grid->rows.v[i].entity : ""))
				return true;
	return false;
}

static void check_entities(struct pattern_check *check, const char *option,
			   const struct strlist *patterns, const struct grids *grids)
{
	for (size_t i = 0; i < patterns->n; i++) {
		if (has_entity(grids, patterns->v[i]))
			continue;
		stage_warn(check->st, check->kind,
			   "no stat matches %s '%s'; names must match whole, so try a * pattern",
			   option, patterns->v[i]);
		check->warned = true;
	}
}

void rank_check_patterns(struct stage *st, const struct grids *grids,
			 const struct rank_options *options, bool any_chosen)
{
	struct pattern_check check = { st, any_chosen ? "no_effect" : "nothing_chosen", false };
	struct strlist types = { 0 }, metrics = { 0 };

	for (size_t i = 0; options->trace_types.n + options->metrics.n && i < grids->all.n; i++) {
		strlist_add_once(&types, grids->all.v[i].trace_type);
		strlist_add_once(&metrics, grids->all.v[i].metric);
	}
	check_names(&check, "--trace-type", &options->trace_types, "trace types", &types);
	check_names(&check, "--metric", &options->metrics, "metrics", &metrics);
	check_names(&check, "--scenario", &options->scenarios, "scenarios", &grids->scenarios);
	check_entities(&check, "--entity", &options->entities, grids);
	check_entities(&check, "--exclude", &options->excludes, grids);
	if (!any_chosen && !check.warned)
		stage_warn(
			st, check.kind,
			"no stat matches --trace-type, --metric, --scenario, --entity and --exclude together");
	strlist_release(&types);
	strlist_release(&metrics);
}
