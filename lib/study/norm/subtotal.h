/* Finds the subtotal rows that WPA writes, unmarked, above the rows of an expanded group.
 *
 * A row whose last keys are blank is held back until the rows that repeat its other keys have gone
 * by. It was a subtotal if some of them filled in more keys and its figures are the sums of theirs.
 */
#ifndef STUDY_NORM_SUBTOTAL_H
#define STUDY_NORM_SUBTOTAL_H

#include "study/norm/catalog.h"

enum { SUBTOTAL_MAX_LEVELS = 64 };

enum subtotal_verdict {
	SUBTOTAL_NO,
	SUBTOTAL_YES,
	/* These head several rows like a subtotal, but are counted: */
	SUBTOTAL_IN_SOME_COLUMNS, /* the others may be averages */
	SUBTOTAL_IN_NO_COLUMN,
	SUBTOTAL_VERDICTS
};

struct subtotals {
	/* Set these two after subtotals_init(). settle gets every row that is added, once, but not
	 * always in order. */
	void (*settle)(void *context, const struct row *row, enum subtotal_verdict verdict);
	void *context;

	const struct sheet *sheet;
	size_t first_key, keys_end;
	VEC(size_t) compared;	   /* the columns whose sums tell a subtotal */
	bool *is_compared;	   /* the same, by column */
	bool needs_mark;	   /* a figure could not be read without the decimal mark */
	VEC(struct held_row) held; /* outermost first; those past open are spare */
	size_t open;
	struct column_sum *scratch;
	struct arena arena;
};

void subtotals_init(struct subtotals *subtotals, const struct sheet *sheet,
		    const struct binding *binding);

/* If not, the row is no subtotal and belongs to none, and need not be added. */
static inline bool subtotals_concern(const struct subtotals *subtotals, const struct row *row)
{
	return subtotals->open || (subtotals->keys_end > subtotals->first_key + 1 &&
				   !row_cell(row, subtotals->keys_end - 1).len);
}

/* Settles the held rows that this one does not belong under; all of them, if row is NULL. */
void subtotals_close(struct subtotals *subtotals, const struct row *row);
void subtotals_add(struct subtotals *subtotals, const struct row *row); /* after closing */
void subtotals_release(struct subtotals *subtotals);

#endif
