/* Whether the runs of one comparison are alike. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/fairness.h"
#include "study/reduce/sample_store.h"

/* Firmware sets aside slightly different amounts from boot to boot. */
#define MEMORY_TOLERANCE 0.01

struct described_run {
	const struct where *where;
	const struct run_facts *facts;
	double value;
};

struct run_property {
	const char *kind, *name, *unit, *advice;
	size_t offset; /* of a double in struct run_facts */
	double tolerance;
};

static const struct run_property properties[] = {
	{ "unequal_length", "length", " s",
	  "; longer runs add up to more, so use --per-second or --range",
	  offsetof(struct run_facts, duration_s), LENGTH_TOLERANCE },
	{ "unequal_cpus", "processor count", "", "", offsetof(struct run_facts, cpus), 0 },
	{ "unequal_memory", "memory", " MiB", "", offsetof(struct run_facts, memory_mib),
	  MEMORY_TOLERANCE },
};

static void check_property(struct stage *st, struct described_run *runs, size_t n,
			   const struct run_property *property, bool per_second)
{
	const struct described_run *low = NULL, *high = NULL;

	for (struct described_run *run = runs; run < runs + n; run++) {
		memcpy(&run->value, (const char *)run->facts + property->offset, sizeof run->value);
		if (isnan(run->value))
			continue;
		if (!low || run->value < low->value)
			low = run;
		if (!high || run->value > high->value)
			high = run;
	}
	if (!low || !high || high->value - low->value <= low->value * property->tolerance)
		return;

	const char *type = runs->where->trace_type;
	bool harmless = property == &properties[0] && (per_second || !trace_type_is_timed(type));
	stage_issue(st,
		    &(struct issue){ harmless ? SEVERITY_INFO : SEVERITY_WARNING, property->kind,
				     .where = { type, NULL, NULL } },
		    "the %s runs differ in %s, from %.6g%s (%s/%s) to %.6g%s (%s/%s)%s", type,
		    property->name, low->value, property->unit, low->where->scenario,
		    low->where->run, high->value, property->unit, high->where->scenario,
		    high->where->run, harmless ? "" : property->advice);
}

static void check_engines(struct stage *st, const struct described_run *runs, size_t n)
{
	const struct described_run *first = NULL, *other = NULL;
	const char *type = runs->where->trace_type;
	struct issue issue = { SEVERITY_WARNING, "unequal_engines", .where.trace_type = type };

	for (const struct described_run *run = runs; !other && run < runs + n; run++) {
		if (run->facts->engine && !first)
			first = run;
		else if (run->facts->engine && run->facts->engine != first->facts->engine)
			other = run;
	}
	if (other)
		stage_issue(
			st, &issue,
			"the %s runs differ in engine: %s (%s/%s) and %s (%s/%s); export them all with one --engine",
			type, first->facts->engine, first->where->scenario, first->where->run,
			other->facts->engine, other->where->scenario, other->where->run);
}

static int compare_runs(const void *left, const void *right)
{
	const struct described_run *a = left, *b = right;

	return where_compare(a->where, b->where);
}

void sample_store_check_runs(const struct sample_store *store, struct stage *st, bool per_second)
{
	struct described_run *runs = mem_alloc(store->runs.all.n, sizeof *runs);
	size_t n = 0;

	for (size_t i = 0; i < store->runs.all.n; i++)
		if (store->facts.v[i].has_run_record)
			runs[n++] = (struct described_run){ &store->runs.all.v[i],
							    &store->facts.v[i], 0 };
	mem_sort(runs, n, sizeof *runs, compare_runs);
	for (size_t start = 0, end; start < n; start = end) {
		for (end = start + 1;
		     end < n && runs[end].where->trace_type == runs[start].where->trace_type;)
			end++;
		for (size_t p = 0; p < COUNT_OF(properties); p++)
			check_property(st, runs + start, end - start, &properties[p], per_second);
		check_engines(st, runs + start, end - start);
	}
	free(runs);
}
