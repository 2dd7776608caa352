/* One measure's sums by the names of a column, while a table is read. */
#ifndef STUDY_NORM_NAME_SUMS_H
#define STUDY_NORM_NAME_SUMS_H

#include "study/norm/sum.h"

struct name_sum {
	struct fixed_point amount;
	int64_t rows;
	enum drop drop; /* why no row of this name counts, or DROP_NONE */
};

/* All zero is empty. */
struct name_sums {
	struct name_sum *v; /* by the index of the name in its column */
	size_t n, cap;
	struct entity_sums settled; /* those of names that the column has forgotten */
	struct arena arena;	    /* holds those names */
};

/* Appends all its figures, with copies of their names. Without a column it has just one. */
void name_sums_gather(const struct name_sums *sums, const struct name_column *names,
		      struct entity_sums *figures, struct arena *arena);
/* Moves its figures to settled, so that the column can start afresh. */
void name_sums_settle(struct name_sums *sums, const struct name_column *names, enum reducer reduce);
void name_sums_release(struct name_sums *sums);

int entity_sum_compare(const void *left, const void *right); /* by name, then by PID */
/* Sorts them, and makes one figure of those that are equal. */
void entity_sums_merge(struct entity_sums *figures, enum reducer reduce);

#endif
