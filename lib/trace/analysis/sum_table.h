/* A table of sums and peaks over the window, whose columns are data. It is written as wpaexporter
 * would write it, but with plain numbers. */
#ifndef TRACE_ANALYSIS_SUM_TABLE_H
#define TRACE_ANALYSIS_SUM_TABLE_H

#include "trace/analysis/pass.h"

/* Times have WPA's decimals, by which readers tell the decimal mark. */
enum sum_unit {
	SUM_WHOLE,
	SUM_TICKS_AS_MS,
	SUM_TICKS_AS_US,
	SUM_TWO_DECIMALS,
	SUM_SIX_DECIMALS,
};

struct sum_column {
	const char *header;
	enum sum_unit unit;
	bool keeps_peak; /* the largest amount, not their sum */
};

/* Rows are numbered from 0, and those with nothing but zeros are left out. */
struct sum_layout {
	const char *name;	 /* of its file */
	const char *key_headers; /* of the cells before the figures; "" for none */
	/* Appends those cells. Without it, a row's number is its owner. */
	void (*add_key)(void *context, size_t row, struct strbuf *csv);
	const struct metric_info *metrics; /* what it holds; may be NULL */
	const struct sum_column *columns;
	size_t column_count;
	bool keeps_zero_rows;
};

#define SUM_COLUMNS(array) .columns = (array), .column_count = COUNT_OF(array)

/* It lives in the pass's arena. */
struct sum_table {
	struct pass *pass;
	const struct sum_layout *layout;
	void *context;			   /* for add_key */
	const struct sum_column *left_out; /* one that the trace did not record, or NULL */
	struct etl_window window;
	double *cells;
	size_t rows, width, capacity;
};

struct sum_table *sum_table_new(struct pass *pass, const struct sum_layout *layout, void *context);
void sum_table_finish(void *state); /* adds the table to the result */
void sum_table_grow(struct sum_table *table, size_t rows);

/* A row's cells by column, until another row is asked for. NaN is written as an empty cell. */
static inline double *sum_table_row(struct sum_table *table, size_t row)
{
	if (row >= table->rows)
		sum_table_grow(table, row + 1);
	return table->cells + row * table->width;
}

/* An amount at one moment, which counts if that is in the window. */
static inline void sum_table_add(struct sum_table *table, size_t row, unsigned column, int64_t time,
				 double amount)
{
	if (!etl_window_has(&table->window, time))
		return;

	double *cell = &sum_table_row(table, row)[column];

	if (!table->layout->columns[column].keeps_peak)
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
