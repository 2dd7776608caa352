/* A table of sums and peaks over the window, whose columns are data. It is written as wpaexporter
 * would write it, but with plain numbers. */
#ifndef TRACE_ANALYSIS_SUM_TABLE_H
#define TRACE_ANALYSIS_SUM_TABLE_H

#include "trace/analysis/pass.h"

struct subject;

enum { SUM_MAX_COLUMNS = 8 };

/* Times have WPA's decimals, by which readers tell the decimal mark. */
enum {
	SUM_WHOLE,
	SUM_TICKS_AS_MS,
	SUM_TICKS_AS_US,
	SUM_TWO_DECIMALS,
	SUM_SIX_DECIMALS,
	SUM_PEAK = 0x10, /* beside any of those: the largest amount, not their sum */
};

struct sum_column {
	const char *header;
	unsigned kind;
};

/* Rows are numbered from 0, and those with nothing but zeros are left out. */
struct sum_layout {
	const char *name;	 /* of its file */
	const char *key_headers; /* of the cells before the figures, or NULL */
	/* Appends those cells. Without it, a row's number is its owner. */
	void (*add_key)(const struct subject *subject, size_t row, struct strbuf *csv);
	struct sum_column columns[SUM_MAX_COLUMNS];
	struct metric_info metrics;
	/* A table without rows is written, and means zero, only if the trace has such events or
	 * the kernel was told by that mask to record them. */
	struct {
		const struct etl_subscription *events;
		uint32_t mask;
	} recorded_by;
	bool is_numbered; /* a row's key is its number, and none is left out */
};

/* Free its cells. */
struct sum_table {
	const struct sum_layout *layout;
	struct pass *pass;
	const struct subject *subject;
	struct etl_window window;
	const struct metric_info *metrics; /* the layout's, unless the analysis knows better */
	const struct sum_column *left_out; /* one that the trace did not record, or NULL */
	double (*cells)[SUM_MAX_COLUMNS];
	size_t rows, capacity;
};

/* Adds it to the result, if it was recorded. */
void sum_table_finish(const struct sum_table *table);
void sum_table_grow(struct sum_table *table, size_t rows);

/* A row's cells by column, until another row is asked for. NaN is written as an empty cell. */
static inline double *sum_table_row(struct sum_table *table, size_t row)
{
	if (row >= table->rows)
		sum_table_grow(table, row + 1);
	return table->cells[row];
}

/* An amount at one moment, which counts if that is in the window. */
static inline void sum_table_add(struct sum_table *table, size_t row, unsigned column, int64_t time,
				 double amount)
{
	if (!etl_window_has(&table->window, time))
		return;

	double *cell = &sum_table_row(table, row)[column];

	if (!(table->layout->columns[column].kind & SUM_PEAK))
		*cell += amount;
	else if (amount > *cell)
		*cell = amount;
}

/* Adds up the ticks of a stretch of time, as far as it lies in the window. */
static inline void sum_table_add_time(struct sum_table *table, size_t row, unsigned column,
				      int64_t start, int64_t end)
{
	sum_table_row(table, row)[column] += (double)window_overlap(table->window, start, end);
}

#endif
