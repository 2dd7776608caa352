/* From the samples of one trace type and metric to its stats and totals. */
#ifndef STUDY_REDUCE_REDUCTION_H
#define STUDY_REDUCE_REDUCTION_H

#include "study/reduce/fold.h"

/* Writes them, in that unit. With per_second, each figure is divided by its run's length. */
void reduction_write(struct stage *st, struct sample_store *store, const struct sample_table *table,
		     const struct fold_rules *rules, const char *unit, bool per_second);

#endif
