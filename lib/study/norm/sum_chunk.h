/* One thread's stretch of a table. For sum.c only. */
#ifndef STUDY_NORM_SUM_CHUNK_H
#define STUDY_NORM_SUM_CHUNK_H

#include "study/norm/subtotal.h"
#include "study/norm/sum.h"

/* What all parts of a table share. */
struct layout {
	const struct sum_request *request;
	VEC(size_t) witnesses;
	size_t first_key, keys_end;
	size_t last_read;    /* the last column that any measure reads */
	bool ends_in_figure; /* the table's last column is a measure's value */
};

enum tally_fate { TALLY_KEPT, TALLY_NO_ENTITY, TALLY_TOTAL, TALLY_EXCLUDED };

struct tally {
	struct amount amount;
	int64_t rows;
	enum tally_fate fate;
};

struct tallies {
	struct tally *v; /* by the index of the label */
	size_t n, cap;
};

/* A column of names, and which of them the current row has. */
struct namer {
	struct labels labels;
	size_t current;
};

/* A column of figures, and what the current row has there. */
struct gauge {
	size_t column;
	enum number_kind kind;
	struct number number;
};

/* One measure's account. Its pointers are NULL where the measure has no such column. */
struct account {
	const struct measure *measure;
	const struct namer *entity, *only, *process;
	const struct gauge *gauge;
	bool keeps_max;
	struct tallies kept, ignored; /* by entity; by process */
	struct occurrences drops[DROP_REASONS];
};

enum part_outcome { PART_DONE, PART_FAILED, PART_NEEDS_MARK, PART_TOO_MANY };

struct part {
	const struct layout *layout;
	int64_t start, end; /* it reads the rows that begin in here, and any subtotal's last rows */
	int64_t first_row, next_row; /* offsets: where it really began, and where it left off */
	enum part_outcome outcome;
	int64_t stopped_at;
	struct err err;

	struct namer *namers;
	struct gauge *gauges;
	struct account *accounts;
	size_t namer_count, gauge_count;
	struct subtotals subtotals;
	struct occurrences short_rows, verdicts[SUBTOTAL_VERDICTS];
};

/* Call it on the thread that will read: what threads allocate shares no cache line. */
struct part *part_read(const struct layout *layout, int64_t start, int64_t end);
void part_free(struct part *part);

static inline void occurrences_add(struct occurrences *to, struct occurrences more)
{
	if (more.count && (!to->count || more.first < to->first))
		to->first = more.first;
	to->count += more.count;
}

#endif
