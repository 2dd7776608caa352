#include "trace/analysis/sum_table.h"

#include <math.h>
#include <stdlib.h>

#include "base/code_name.h"
#include "base/escape.h"
#include "base/num.h"

void sum_table_init(struct sum_table *table, const struct sum_layout *layout, struct pass *pass,
		    const struct subject *subject)
{
	*table =
		(struct sum_table){ layout, pass, subject, &layout->metrics, .step = pass->window };
	for (size_t i = 0; i < SUM_MAX_COLUMNS; i++) {
		table->has_peaks |= (layout->columns[i].kind & SUM_PEAK) != 0;
		if (!layout->tracks[i].metric)
			continue;
		table->feeds[i] = track_feed_new(pass, &layout->tracks[i]);
		table->step = pass->steps.current_time;
	}
}

void sum_table_release(struct sum_table *table)
{
	free(table->cells);
	free(table->open.v);
	free(table->open_places);
}

void sum_table_grow(struct sum_table *table, size_t rows)
{
	if (rows > table->capacity) {
		table->capacity = 2 * rows;
		table->cells = mem_resize(table->cells, table->capacity, sizeof(*table->cells));
		table->open_places = mem_resize(table->open_places, table->capacity,
						sizeof(*table->open_places));
	}
	memset(table->cells + table->rows, 0, (rows - table->rows) * sizeof(*table->cells));
	memset(table->open_places + table->rows, 0,
	       (rows - table->rows) * sizeof(*table->open_places));
	table->rows = rows;
}

static size_t key_of(const struct sum_table *table, size_t row)
{
	if (table->layout->track_key)
		return table->layout->track_key(table->subject, row);
	return table->layout->key_headers ? row : TRACK_MACHINE;
}

static bool is_peak(const struct sum_table *table, size_t column)
{
	return table->layout->columns[column].kind & SUM_PEAK;
}

void sum_table_settle(struct sum_table *table)
{
	for (size_t column = 0; column < SUM_MAX_COLUMNS; column++) {
		if (!table->feeds[column] || is_peak(table, column))
			continue;
		for (size_t i = 0; i < table->open.n; i++) {
			const struct open_row *open = &table->open.v[i];
			double gain = table->cells[open->row][column] - open->before[column];

			if (fabs(gain) > 0)
				track_feed_add(table->feeds[column], key_of(table, open->row),
					       table->step.start, gain);
		}
	}
	for (size_t i = 0; i < table->open.n; i++)
		table->open_places[table->open.v[i].row] = 0;
	table->open.n = 0;
}

/* Makes the step of a time in the window the current one, and opens the row in it. */
static struct open_row *row_open(struct sum_table *table, size_t row, int64_t time)
{
	const double *cells = sum_table_row(table, row);

	if (!etl_window_has(&table->step, time)) {
		sum_table_settle(table);
		track_steps_move(&table->pass->steps, time);
		table->step = table->pass->steps.current_time;
	}
	if (!table->open_places[row]) {
		struct open_row *open = VEC_PUSH(table->open);

		open->row = row;
		memcpy(open->before, cells, sizeof(open->before));
		for (size_t i = 0; table->has_peaks && i < SUM_MAX_COLUMNS; i++)
			if (is_peak(table, i))
				open->before[i] = -INFINITY;
		table->open_places[row] = (uint32_t)table->open.n;
	}
	return &table->open.v[table->open_places[row] - 1];
}

void sum_table_add_anew(struct sum_table *table, size_t row, unsigned column, int64_t time,
			double amount)
{
	if (!etl_window_has(&table->pass->window, time))
		return;

	struct open_row *open = row_open(table, row, time);
	double *cell = &table->cells[row][column];

	if (!is_peak(table, column)) {
		*cell += amount;
		return;
	}
	if (amount > *cell)
		*cell = amount;
	/* A level or a low needs every amount. */
	if (!table->feeds[column] || table->layout->tracks[column].kind == TRACK_PEAK)
		open->before[column] = fmax(open->before[column], amount);
	if (table->feeds[column])
		track_feed_add(table->feeds[column], key_of(table, row), time, amount);
}

void sum_table_add_time_anew(struct sum_table *table, size_t row, unsigned column, int64_t start,
			     int64_t end)
{
	const struct etl_window *window = &table->pass->window;
	double ticks = (double)window_overlap(*window, start, end);

	if (ticks == 0) {
		sum_table_row(table, row);
		return;
	}

	struct open_row *open = row_open(table, row, end < window->end ? end : window->end);

	table->cells[row][column] += ticks;
	/* A stretch that began in an earlier step is shared out at once. */
	if (start < table->step.start && table->feeds[column]) {
		open->before[column] += ticks;
		track_feed_add_time(table->feeds[column], key_of(table, row), start, end);
	}
}

static void figure_add(struct strbuf *csv, const struct etl_info *info, unsigned unit, double value)
{
	if (unit == SUM_TICKS_AS_MS)
		num_add_fixed(csv, etl_span_ms(info, value), 6);
	else if (unit == SUM_TICKS_AS_US)
		num_add_fixed(csv, etl_span_ms(info, value) * 1000, 3);
	else if (unit != SUM_WHOLE)
		num_add_fixed(csv, value, unit == SUM_TWO_DECIMALS ? 2 : 6);
	else if (fabs(value) < 0x1p63) /* which is much quicker to print */
		num_add_int(csv, (int64_t)value);
	else
		strbuf_addf(csv, "%.0f", value);
}

void sum_table_add_part_cells(const struct pass *pass, size_t owner, const char *part,
			      struct strbuf *csv)
{
	char *process = track_owner_name(pass, owner);
	char *entity = str_format("%s" CODE_SEPARATOR "%s", process, part);

	pass_add_owner_cell(pass, owner, csv);
	strbuf_addc(csv, ',');
	escape_csv(csv, entity);
	free(entity);
	free(process);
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

void sum_table_finish(struct sum_table *table)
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
	sum_table_settle(table);
	for (size_t i = 0; i < SUM_MAX_COLUMNS; i++)
		if (table->feeds[i] && &layout->columns[i] != table->left_out)
			track_feed_finish(table->feeds[i]);
}
