#include "trace/diagnose/diagnosis.h"

#include <stdlib.h>

#include "base/search.h"
#include "trace/diagnose/exam.h"

#define DECLARE(name) extern const struct pattern name##_pattern;
#define ADDRESS(name) &name##_pattern,

PATTERNS(DECLARE)
const struct pattern *const patterns[PATTERN_COUNT] = { PATTERNS(ADDRESS) };

static void diagnosis_release(struct diagnosis *diagnosis)
{
	json_decref(diagnosis->evidence);
	strbuf_release(&diagnosis->message);
	strbuf_release(&diagnosis->next);
}

static int compare_costs(const void *left, const void *right)
{
	const struct diagnosis *a = left, *b = right;

	return a->cost_ms != b->cost_ms ? ORDER_OF(b->cost_ms, a->cost_ms)
					: ORDER_OF(a->serial, b->serial);
}

/* Of the findings from first on, keeps the worst few. */
static void keep_worst(struct diagnoses *found, size_t first, size_t limit,
		       struct pattern_outcome *outcome)
{
	outcome->found = found->all.n - first;
	if (outcome->found <= limit)
		return;
	outcome->left_out = outcome->found - limit;
	mem_sort(found->all.v + first, outcome->found, sizeof(*found->all.v), compare_costs);
	while (found->all.n > first + limit)
		diagnosis_release(&found->all.v[--found->all.n]);
}

void diagnoses_find(struct diagnoses *found, const struct timeline *timeline,
		    const struct config *cfg, const struct strlist *files)
{
	struct exam exam = { timeline, cfg, &cfg->diagnose, files, .found = found };

	*found = (struct diagnoses){ 0 };
	for (size_t p = 0; p < PATTERN_COUNT; p++) {
		size_t first = found->all.n;

		exam.pattern = patterns[p];
		found->of[p].unchecked = patterns[p]->check(&exam);
		keep_worst(found, first, (size_t)cfg->diagnose.max_findings, &found->of[p]);
	}
	VEC_SORT(found->all, compare_costs);
}

void diagnoses_release(struct diagnoses *found)
{
	for (size_t i = 0; i < found->all.n; i++)
		diagnosis_release(&found->all.v[i]);
	free(found->all.v);
}
