#include "trace/analysis/sum_table.h"

#include <inttypes.h>
#include <math.h>

struct sum_table *sum_table_new(struct pass *pass, const struct sum_layout *layout, void *context)
{
	struct sum_table *table = arena_alloc(&pass->arena, 1, sizeof(*table));

	*table = (struct sum_table){ pass, layout, context, .window = pass->window,
				     .width = layout->column_count };
	return table;
}

void sum_table_grow(struct sum_table *table, size_t rows)
{
	size_t row_size = table->width * sizeof(*table->cells);

	if (rows > table->capacity) {
		double *cells = arena_alloc(&table->pass->arena, 2 * rows, row_size);

		if (table->rows)
			memcpy(cells, table->cells, table->rows * row_size);
		table->cells = cells;
		table->capacity = 2 * rows;
	}
	table->rows = rows;
}

static void figure_add(struct strbuf *csv, const struct etl_info *info, enum sum_unit unit,
		       double value)
{
	if (unit == SUM_TICKS_AS_MS)
		strbuf_addf(csv, "%.6f", etl_span_ms(info, value));
	else if (unit == SUM_TICKS_AS_US)
		strbuf_addf(csv, "%.3f", etl_span_ms(info, value) * 1000);
	else if (unit != SUM_WHOLE)
		strbuf_addf(csv, "%.*f", unit == SUM_TWO_DECIMALS ? 2 : 6, value);
	else if (fabs(value) < 0x1p63) /* which is much quicker to print */
		strbuf_addf(csv, "%" PRId64, (int64_t)value);
	else
		strbuf_addf(csv, "%.0f", value);
}

/* The figures of a row, or without cells the headers. */
static void line_finish(const struct sum_table *table, const double *cells, struct strbuf *csv)
{
	bool needs_comma = *table->layout->key_headers;

	for (size_t i = 0; i < table->width; i++) {
		const struct sum_column *column = &table->layout->columns[i];

		if (column == table->left_out)
			continue;
		strbuf_adds(csv, needs_comma ? "," : "");
		needs_comma = true;
		if (!cells)
			strbuf_adds(csv, column->header);
		else if (!isnan(cells[i]))
			figure_add(csv, table->pass->info, column->unit, cells[i]);
	}
	strbuf_addc(csv, '\n');
}

void sum_table_finish(void *state)
{
	struct sum_table *table = state;
	const struct sum_layout *layout = table->layout;
	struct strbuf *csv = pass_add_table(table->pass, layout->name);

	strbuf_adds(csv, layout->key_headers);
	line_finish(table, NULL, csv);
	for (size_t row = 0; row < table->rows; row++) {
		const double *cells = sum_table_row(table, row);
		bool is_shown = layout->keeps_zero_rows;

		for (size_t i = 0; i < table->width; i++)
			is_shown |= cells[i] != 0;
		if (!is_shown)
			continue;
		if (layout->add_key)
			layout->add_key(table->context, row, csv);
		else if (*layout->key_headers)
			pass_add_owner_cell(table->pass, row, csv);
		line_finish(table, cells, csv);
	}
	if (layout->metrics)
		pass_recorded(table->pass, layout->metrics);
}
