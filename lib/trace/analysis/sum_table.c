#include "trace/analysis/sum_table.h"

#include <inttypes.h>
#include <math.h>

void sum_table_grow(struct sum_table *table, size_t rows)
{
	if (rows > table->capacity) {
		table->capacity = 2 * rows;
		table->cells = mem_resize(table->cells, table->capacity, sizeof(*table->cells));
	}
	memset(table->cells + table->rows, 0, (rows - table->rows) * sizeof(*table->cells));
	table->rows = rows;
}

static void figure_add(struct strbuf *csv, const struct etl_info *info, unsigned unit, double value)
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
	bool needs_comma = table->layout->key_headers;

	for (size_t i = 0; i < SUM_MAX_COLUMNS; i++) {
		const struct sum_column *column = &table->layout->columns[i];

		if (!column->header || column == table->left_out)
			continue;
		strbuf_adds(csv, needs_comma ? "," : "");
		needs_comma = true;
		if (!cells)
			strbuf_adds(csv, column->header);
		else if (!isnan(cells[i]))
			figure_add(csv, table->pass->info, column->kind % SUM_PEAK, cells[i]);
	}
	strbuf_addc(csv, '\n');
}

/* With its bit set, having no event means that nothing happened, unless some were lost. */
static bool is_recorded(const struct sum_layout *layout, const struct etl_info *info)
{
	return (layout->recorded_by.events && etl_count(info, layout->recorded_by.events)) ||
	       (layout->recorded_by.mask & info->enabled && !info->damages.all.n);
}

void sum_table_finish(const struct sum_table *table)
{
	const struct sum_layout *layout = table->layout;

	if (!table->rows && !is_recorded(layout, table->pass->info))
		return;

	struct strbuf *csv = pass_add_table(table->pass, layout->name);

	strbuf_adds(csv, layout->key_headers ? layout->key_headers : "");
	line_finish(table, NULL, csv);
	for (size_t row = 0; row < table->rows; row++) {
		bool is_shown = layout->is_numbered;

		for (size_t i = 0; i < SUM_MAX_COLUMNS; i++)
			is_shown |= table->cells[row][i] != 0;
		if (!is_shown)
			continue;
		if (layout->is_numbered)
			strbuf_addf(csv, "%zu", row);
		else if (layout->add_key)
			layout->add_key(table->subject, row, csv);
		else if (layout->key_headers)
			pass_add_owner_cell(table->pass, row, csv);
		line_finish(table, table->cells[row], csv);
	}
	pass_recorded(table->pass, table->metrics);
}
