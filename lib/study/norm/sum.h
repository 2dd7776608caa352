/* From the rows of a table to one figure for each entity and PID. */
#ifndef STUDY_NORM_SUM_H
#define STUDY_NORM_SUM_H

#include "study/norm/catalog.h"
#include "study/norm/name_column.h"

#define SUM_MAX_ENTITIES 1000000 /* of one metric */

/* Why a row does not count. */
enum drop {
	DROP_MALFORMED, /* this spoils the whole sum */
	DROP_TEXT,
	DROP_NOT_AVAILABLE, /* n/a and the like, in place of a value */
	DROP_NEGATIVE,
	DROP_BLANK,
	DROP_ENDLESS,
	DROP_UNSORTED, /* `only_column` does not say whether the row counts */
	DROP_NO_ENTITY,
	DROP_SUBTOTAL,
	DROP_NOTE,
	DROP_TOTAL,
	DROP_IGNORED,
	DROP_BY_RULE, /* `exclude` or `only_values` */
	DROP_REASONS,
	DROP_NONE
};

struct occurrences {
	int64_t count;
	int64_t first; /* the offset of the row */
};

struct entity_sum {
	const char *entity; /* NULL if the table has none */
	int64_t pid;
	struct fixed_point amount; /* in the column's unit; for REDUCE_MAX, the largest */
	int64_t rows;
};

struct entity_sums {
	struct entity_sum *v;
	size_t n, cap;
};

/* The limit that a sum is past. It then has no figures, and the table's other sums stand. */
enum sum_excess { EXCESS_NONE, EXCESS_OF_NAMES, EXCESS_OF_AMOUNT };

struct sum {
	const struct measure *measure;
	struct entity_sums kept, ignored; /* by name, then by PID */
	struct occurrences drops[DROP_REASONS];
	bool has_processes; /* so the ignore list applies */
	enum sum_excess excess;
};

struct sum_request {
	struct sheet *sheet; /* its decimal mark is decided if that is needed */
	/* All that the table could yield. Subtotals are told by these, so that a figure does not
	 * depend on which others are asked for. */
	const struct binding *binding;
	const struct measure *const *measures; /* those that are asked for */
	size_t count;
	const struct strlist *ignored; /* processes */
	char given_mark;	       /* or 0 */
	unsigned threads;	       /* at most; 0: one for each processor */
	int64_t min_chunk; /* the fewest bytes that are worth a thread; 0 for the default */
	/* Optional: sees each row that counts, on the caller's thread. */
	void (*on_row)(void *context, size_t measure, const struct entity_sum *figure,
		       const struct row *row);
	void *context;
};

/* All zero is empty. */
struct sums {
	struct sum *v; /* one for each measure */
	size_t n;
	struct occurrences short_rows, doubtful_subtotals;
	struct arena arena;
};

/* Release sums also after a failure. Errors name the line, but not the file. */
int sums_read(const struct sum_request *request, struct sums *sums, struct err *err);
void sums_release(struct sums *sums);

/* The kept figure of that entity and PID, or NULL. */
const struct entity_sum *sum_find(const struct sum *sum, const struct entity_sum *like);
/* In the measure's unit. */
double sum_value(const struct sum *sum, const struct entity_sum *figure);
/* Several figures as one, by the metric's `combine`. */
double sum_combined(const struct sum *sum, const struct entity_sum *figures, size_t count);

#endif
