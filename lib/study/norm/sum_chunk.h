/* One thread's stretch of a table. For sum.c only. */
#ifndef STUDY_NORM_SUM_CHUNK_H
#define STUDY_NORM_SUM_CHUNK_H

#include "study/norm/name_sums.h"
#include "study/norm/subtotal.h"

/* A column of figures, and what the current row has there. */
struct value_column {
	size_t column;
	enum number_kind kind;
	struct number number;
};

/* One measure's sums so far. A pointer is NULL where the measure has no such column. */
struct measure_accumulator {
	const struct measure *measure;
	const struct name_column *entity, *only, *process;
	const struct value_column *value;
	bool keeps_max;
	bool has_too_many;		/* entities, so it takes no more rows */
	struct name_sums kept, ignored; /* by entity; by process */
	struct occurrences drops[DROP_REASONS];
};

enum chunk_outcome { CHUNK_DONE, CHUNK_FAILED, CHUNK_NEEDS_MARK };

struct sum_chunk {
	const struct sum_request *request;
	size_t last_read;    /* the last column that any measure reads */
	bool ends_in_figure; /* the table's last column is a measure's value */
	int64_t end; /* it reads the rows that begin before this, and any subtotal's last rows */
	int64_t first_row, next_row; /* offsets: where it really began, and where it left off */
	enum chunk_outcome outcome;
	int64_t stopped_at;
	struct err err;

	struct name_column *name_columns;
	struct value_column *value_columns;
	struct measure_accumulator *accumulators;
	size_t name_column_count, value_column_count;
	struct subtotals subtotals;
	struct occurrences short_rows, verdicts[SUBTOTAL_VERDICTS];
};

/* Call it on the thread that will read: what threads allocate shares no cache line. */
struct sum_chunk *sum_chunk_read(const struct sum_request *request, int64_t start, int64_t end);
void sum_chunk_free(struct sum_chunk *chunk);

static inline void occurrences_add(struct occurrences *to, struct occurrences more)
{
	if (more.count && (!to->count || more.first < to->first))
		to->first = more.first;
	to->count += more.count;
}

#endif
