/* Which entities of a metric are added up under one name, so that a study's size stays in bounds.
 */
#ifndef STUDY_REDUCE_FOLD_H
#define STUDY_REDUCE_FOLD_H

#include "study/compare/gate.h"
#include "study/reduce/agg.h"
#include "study/reduce/sample_store.h"

/* What holds for every table of a study. */
struct fold_rules {
	const struct agg_options *options;
	bool folds_once_seen;
	struct strlist specs; /* of --fail-on and of the config */
	struct gate_specs gates;
	struct arena arena;
};

struct entity_size {
	double mean; /* in the scenario where it is largest */
	size_t runs; /* that have it */
};

/* All zero folds nothing. free(has) releases it. */
struct fold {
	const char *name;
	bool *has; /* by entity */
	size_t count;
	bool has_hosts; /* an svchost is among them */
};

/* The store must be sorted. */
void fold_rules_init(struct fold_rules *rules, const struct sample_store *store, struct stage *st,
		     const struct agg_options *options);
void fold_rules_release(struct fold_rules *rules);

/* Has the table so many entities that any could be folded? */
bool fold_may_apply(const struct fold_rules *rules, const struct sample_table *table);
/* Only if so. The sizes are by entity. */
struct fold fold_choose(const struct fold_rules *rules, const struct sample_table *table,
			const struct metric *metric, const struct entity_size *sizes);
/* Says what was folded, and suggests --max-entities if very many entities remain. */
void fold_report(const struct fold *fold, const struct fold_rules *rules,
		 const struct sample_table *table, struct stage *st);

#endif
