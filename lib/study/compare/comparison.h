/* All that etw-diff finds, and the steps that work on the whole of it. */
#ifndef STUDY_COMPARE_COMPARISON_H
#define STUDY_COMPARE_COMPARISON_H

#include "stream/record/grid.h"
#include "study/compare/conditions.h"
#include "study/compare/diff.h"
#include "study/compare/gate.h"

struct comparison {
	VEC(struct change) changes; /* by trace type, metric and scenario; each total comes first */
	VEC(struct gate) gates;
	/* Every pair of trace type and scenario that is compared with a baseline. */
	VEC(struct where) pairs;
	/* The metrics of those pairs that have no change at all, each with the reason as its
	 * obstacle. */
	VEC(struct change) missed;
	struct grids grids;
	struct arena arena;
};

/* Pairs each stat and total with the baseline's, and judges them and the gates. The result borrows
 * from the set. */
struct comparison comparison_make(struct series_set *set, struct conditions *conditions,
				  struct stage *st, const struct diff_options *options);
/* The end of the changes that have the same trace type, metric and scenario as the one at start. */
size_t comparison_group_end(const struct comparison *all, size_t start);
const struct gate *comparison_find_gate(const struct comparison *all,
					const struct change *change); /* or NULL */
void comparison_judge_gates(struct comparison *all, struct stage *st,
			    const struct diff_options *options);
void comparison_print_tables(const struct comparison *all, struct stage *st, size_t top,
			     bool markdown);
/* errors are the messages of the data's problems. unverified has TRACE_TYPE/METRIC for each metric
 * that only synthetic traces have tested. */
void comparison_print_summary(const struct comparison *all, struct stage *st,
			      const struct strlist *errors, const struct map *unverified,
			      bool markdown);
/* top is the number of entities for each metric, beside the gated ones. */
void comparison_print_openmetrics(const struct comparison *all, struct stage *st,
				  const struct strlist *errors, size_t top);
void comparison_print_junit(const struct comparison *all, struct stage *st,
			    const struct strlist *errors);
void comparison_release(struct comparison *all);

#endif
