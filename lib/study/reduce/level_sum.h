/* The largest sum at one moment, of samples that have `times_ms` and `levels`. */
#ifndef STUDY_REDUCE_LEVEL_SUM_H
#define STUDY_REDUCE_LEVEL_SUM_H

#include "stream/record/record.h"

#define LEVELS_NONE 0

struct timed_amount {
	double time_ms, amount;
};

/* All zero is empty. */
struct level_store {
	VEC(struct timed_amount) steps;
	VEC(size_t) ends; /* of each sample's steps */
};

/* A number for the sample's levels. LEVELS_NONE if it has none, or if value is not their peak, as
 * after somebody changed it. */
uint32_t level_store_take(struct level_store *store, const struct record *sample, double value);
void level_store_release(struct level_store *store);

/* All zero is empty. */
struct level_sum {
	VEC(struct timed_amount) changes;
	bool is_incomplete;
};

void level_sum_add(struct level_sum *sum, const struct level_store *store, uint32_t levels);
/* Its peak, or `otherwise` unless every sample had levels. It is empty afterwards. */
double level_sum_finish(struct level_sum *sum, double otherwise);

#endif
