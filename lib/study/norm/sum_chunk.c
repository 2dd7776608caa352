#include "study/norm/sum_chunk.h"

#include <stdlib.h>

#include "base/code_name.h"
#include "study/norm/row_role.h"

enum { NAME_COLUMNS_PER_MEASURE = 2 };

static void note(struct occurrences *occurrences, const struct row *row)
{
	occurrences_add(occurrences, (struct occurrences){ 1, row->offset });
}

static void drop_everywhere(struct sum_chunk *chunk, const struct row *row, enum drop reason)
{
	for (size_t i = 0; i < chunk->request->count; i++)
		note(&chunk->accumulators[i].drops[reason], row);
}

static void stop(struct sum_chunk *chunk, const struct row *row, enum chunk_outcome outcome)
{
	if (chunk->outcome != CHUNK_DONE)
		return;
	chunk->stopped_at = row->offset;
	chunk->outcome = outcome;
}

static inline const struct name_cell *current_name(const struct name_column *names)
{
	return &names->seen.v[names->current];
}

static inline bool process_is(const struct measure_accumulator *acc, enum name_kind kind)
{
	return acc->process && current_name(acc->process)->kind == kind;
}

static enum drop reason_of_name(const struct name_cell *cell, const struct metric *metric)
{
	if (cell->kind == NAME_BLANK)
		return DROP_NO_ENTITY;
	if (cell->kind == NAME_TOTAL)
		return DROP_TOTAL;
	return strlist_matches(&metric->exclude, cell->name) ? DROP_BY_RULE : DROP_NONE;
}

static void name_sums_extend(struct name_sums *sums, const struct name_column *names,
			     const struct metric *metric)
{
	while (sums->n <= names->current) {
		enum drop reason = reason_of_name(&names->seen.v[sums->n], metric);
		VEC_PUSH(*sums)->drop = reason;
	}
}

static inline struct name_sum *name_sum_of(struct name_sums *sums, const struct name_column *names,
					   const struct metric *metric)
{
	if (sums->n <= names->current)
		name_sums_extend(sums, names, metric);
	return &sums->v[names->current];
}

/* In a table that is grouped by another column, WPA leaves this one blank or counts its values. */
static enum drop reason_unchosen(const struct name_cell *cell, const struct metric *metric)
{
	bool is_count = metric->block->built_in && number_is_any(span_of(cell->name));

	return cell->kind == NAME_BLANK || is_count ? DROP_UNSORTED : DROP_BY_RULE;
}

/* The sum for the current row, or NULL after noting why there is none. */
static inline struct name_sum *find_sum(struct measure_accumulator *acc, const struct row *row)
{
	const struct metric *metric = acc->measure->metric;
	struct name_sum *sum =
		acc->entity ? name_sum_of(&acc->kept, acc->entity, metric) : acc->kept.v;
	enum drop reason;

	if (sum->drop != DROP_NONE)
		reason = sum->drop;
	else if (process_is(acc, NAME_TOTAL) || (!acc->entity && name_is_total(row_cell(row, 0))))
		reason = DROP_TOTAL;
	else if (!acc->entity && row_is_blank(row))
		return NULL;
	else if (acc->only && !strlist_matches(&metric->only_values, current_name(acc->only)->name))
		reason = reason_unchosen(current_name(acc->only), metric);
	else
		return sum;
	if (reason != DROP_NO_ENTITY || !row_is_blank(row))
		note(&acc->drops[reason], row);
	return NULL;
}

static void show_row(const struct sum_chunk *chunk, const struct measure_accumulator *acc,
		     const struct row *row, struct fixed_point amount)
{
	const struct sum_request *request = chunk->request;
	struct entity_sum figure = { .pid = NAME_NO_PID, .amount = amount, .rows = 1 };

	if (acc->entity) {
		figure.entity = current_name(acc->entity)->name;
		figure.pid = current_name(acc->entity)->pid;
	}
	request->on_row(request->context, (size_t)(acc - chunk->accumulators), &figure, row);
}

static inline void accumulate_row(struct sum_chunk *chunk, struct measure_accumulator *acc,
				  const struct row *row)
{
	static const enum drop drops[] = {
		[NUMBER_BLANK] = DROP_BLANK,	     [NUMBER_NEGATIVE] = DROP_NEGATIVE,
		[NUMBER_ENDLESS] = DROP_ENDLESS,     [NUMBER_TEXT] = DROP_TEXT,
		[NUMBER_MALFORMED] = DROP_MALFORMED,
	};
	const struct value_column *value = acc->value;
	struct name_sum *sum = find_sum(acc, row);

	if (!sum)
		return;
	if (value && value->kind != NUMBER_OK) {
		if (value->kind == NUMBER_NEEDS_MARK)
			stop(chunk, row, CHUNK_NEEDS_MARK);
		else if (value->kind == NUMBER_BLANK && row_cell(row, value->column).len &&
			 !process_is(acc, NAME_IGNORED))
			note(&acc->drops[DROP_NOT_AVAILABLE], row);
		else
			note(&acc->drops[drops[value->kind]], row);
		return;
	}

	struct fixed_point amount =
		value ? value->number.amount : (struct fixed_point){ .whole = 1 };
	if (process_is(acc, NAME_IGNORED)) {
		sum = name_sum_of(&acc->ignored, acc->process, acc->measure->metric);
		acc->drops[DROP_IGNORED].count++;
	} else if (chunk->request->on_row) {
		show_row(chunk, acc, row, amount);
	}
	sum->rows++;
	fixed_point_reduce(&sum->amount, amount, acc->keeps_max);
}

/* False if the row turns out to be a header. */
static inline bool read_values(struct sum_chunk *chunk, const struct row *row)
{
	const struct sheet *sheet = chunk->request->sheet;
	bool has_text = false;

	for (size_t i = 0; i < chunk->value_column_count; i++) {
		struct value_column *value = &chunk->value_columns[i];
		value->kind =
			column_read(&sheet->columns.v[value->column], row_cell(row, value->column),
				    sheet->mark, &value->number);
		has_text |= value->kind == NUMBER_TEXT || value->kind == NUMBER_MALFORMED;
	}
	if (!has_text)
		return true;

	enum row_role role = row_role_of_unusual(sheet, row, &chunk->err);
	if (role == ROW_BROKEN)
		stop(chunk, row, CHUNK_FAILED);
	return role != ROW_BROKEN && role != ROW_FILLER;
}

static const struct name_column *name_column_for(struct sum_chunk *chunk, size_t column,
						 const struct name_column *owners)
{
	const struct sum_request *request = chunk->request;

	if (column == COLUMN_NONE)
		return NULL;
	for (size_t i = 0; i < chunk->name_column_count; i++)
		if (chunk->name_columns[i].column == column &&
		    chunk->name_columns[i].owners == owners)
			return &chunk->name_columns[i];

	struct name_column *names = &chunk->name_columns[chunk->name_column_count++];
	name_column_init(names, request->sheet, column, request->ignored);
	names->owners = owners;
	return names;
}

/* The column that the ignore list looks at. */
static size_t process_column(const struct sheet *sheet, const struct measure *measure)
{
	if (measure->entity != COLUMN_NONE && column_is_process(&sheet->columns.v[measure->entity]))
		return measure->entity;
	return sheet_process_column(sheet);
}

static void open_names(struct sum_chunk *chunk, struct measure_accumulator *acc)
{
	const struct measure *measure = acc->measure;

	acc->process = name_column_for(chunk, process_column(chunk->request->sheet, measure), NULL);
	acc->entity =
		name_column_for(chunk, measure->entity,
				metric_is_of_code(measure->metric->key) ? acc->process : NULL);
	acc->only = name_column_for(
		chunk, measure->metric->only_values.n ? measure->only : COLUMN_NONE, NULL);
	if (!acc->entity)
		VEC_PUSH(acc->kept)->drop = DROP_NONE;
}

static void close_names(struct sum_chunk *chunk)
{
	while (chunk->name_column_count)
		name_column_release(&chunk->name_columns[--chunk->name_column_count]);
}

/* A full column's names may be those of rows that do not count, or matter to one measure alone. So
 * the columns start afresh, and only a measure that itself has too many figures gives up. */
static void forget_names(struct sum_chunk *chunk)
{
	struct measure_accumulator *end = chunk->accumulators + chunk->request->count;

	for (struct measure_accumulator *acc = chunk->accumulators; acc < end; acc++) {
		name_sums_settle(&acc->kept, acc->entity, acc->measure->metric->reduce);
		name_sums_settle(&acc->ignored, acc->process, acc->measure->metric->reduce);
		acc->has_too_many |= acc->kept.settled.n > SUM_MAX_ENTITIES ||
				     acc->ignored.settled.n > SUM_MAX_ENTITIES;
	}
	close_names(chunk);
	for (struct measure_accumulator *acc = chunk->accumulators; acc < end; acc++) {
		if (acc->has_too_many) {
			name_sums_release(&acc->kept);
			name_sums_release(&acc->ignored);
		} else {
			open_names(chunk, acc);
		}
	}
}

static void count_row(struct sum_chunk *chunk, const struct row *row)
{
	bool is_full = false;

	if (!read_values(chunk, row))
		return;
	for (size_t i = 0; i < chunk->name_column_count; i++)
		is_full |= name_column_read(&chunk->name_columns[i], row) >= SUM_MAX_ENTITIES;
	for (size_t i = 0; i < chunk->request->count; i++)
		if (!chunk->accumulators[i].has_too_many)
			accumulate_row(chunk, &chunk->accumulators[i], row);
	if (is_full)
		forget_names(chunk);
}

static void settle_row(void *context, const struct row *row, enum subtotal_verdict verdict)
{
	struct sum_chunk *chunk = context;

	if (chunk->subtotals.needs_mark)
		stop(chunk, row, CHUNK_NEEDS_MARK);
	if (chunk->outcome != CHUNK_DONE)
		return;
	note(&chunk->verdicts[verdict], row);
	if (verdict == SUBTOTAL_YES)
		drop_everywhere(chunk, row, DROP_SUBTOTAL);
	else
		count_row(chunk, row);
}

/* Is it data? If not, the chunk may have failed. */
static bool admit_unusual(struct sum_chunk *chunk, const struct row *row, enum row_role role)
{
	const struct sheet *sheet = chunk->request->sheet;

	if (role == ROW_NOTE)
		drop_everywhere(chunk, row, DROP_NOTE);
	if (role == ROW_SHORT && row->count <= chunk->last_read) {
		err_format(&chunk->err,
			   "the row has %zu cells and the header %zu; the file is damaged",
			   row->count, sheet->columns.n);
		role = ROW_BROKEN;
	}
	if (role == ROW_DATA && chunk->ends_in_figure &&
	    row_check_cut_off(sheet, row, &chunk->err) < 0)
		role = ROW_BROKEN;
	if (role == ROW_SHORT)
		note(&chunk->short_rows, row);
	if (role == ROW_BROKEN)
		stop(chunk, row, CHUNK_FAILED);
	return role == ROW_DATA || role == ROW_SHORT;
}

/* False if the row is the next chunk's. */
static inline bool take_row(struct sum_chunk *chunk, const struct row *row)
{
	struct subtotals *subtotals = &chunk->subtotals;
	enum row_role role = row_role_of(chunk->request->sheet, row, &chunk->err);

	if (subtotals->open && row_is_blank(row))
		return true;
	if (subtotals->open && (role == ROW_DATA || role == ROW_SHORT))
		subtotals_close(subtotals, row);
	if (row->offset >= chunk->end && !subtotals->open)
		return false;
	if (chunk->outcome != CHUNK_DONE)
		return false;
	if ((role != ROW_DATA || row->unfinished) && !admit_unusual(chunk, row, role))
		return true;
	if (subtotals_concern(subtotals, row))
		subtotals_add(subtotals, row);
	else
		count_row(chunk, row);
	return true;
}

static void read_rows(struct sum_chunk *chunk, int64_t start)
{
	const struct sheet *sheet = chunk->request->sheet;
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, start);
	struct row row;
	int status = rows_next(rows, &row, &chunk->err);

	chunk->first_row = row.offset;
	while (status > 0 && take_row(chunk, &row) && chunk->outcome == CHUNK_DONE)
		status = rows_next(rows, &row, &chunk->err);
	chunk->next_row = row.offset;
	if (status < 0)
		stop(chunk, &row, CHUNK_FAILED);
	subtotals_close(&chunk->subtotals, NULL);
	rows_close(rows);
}

static const struct value_column *value_column_for(struct sum_chunk *chunk, size_t column)
{
	if (column == COLUMN_NONE)
		return NULL;
	for (size_t i = 0; i < chunk->value_column_count; i++)
		if (chunk->value_columns[i].column == column)
			return &chunk->value_columns[i];
	chunk->value_columns[chunk->value_column_count].column = column;
	return &chunk->value_columns[chunk->value_column_count++];
}

static void note_read(struct sum_chunk *chunk, size_t column)
{
	if (column != COLUMN_NONE && column > chunk->last_read)
		chunk->last_read = column;
}

static void open_accumulators(struct sum_chunk *chunk)
{
	const struct sum_request *request = chunk->request;

	chunk->name_columns = mem_alloc(NAME_COLUMNS_PER_MEASURE * request->count + 1,
					sizeof(*chunk->name_columns));
	chunk->value_columns = mem_alloc(request->count, sizeof(*chunk->value_columns));
	chunk->accumulators = mem_alloc(request->count, sizeof(*chunk->accumulators));
	for (size_t i = 0; i < request->count; i++) {
		const struct measure *measure = request->measures[i];
		struct measure_accumulator *acc = &chunk->accumulators[i];
		acc->measure = measure;
		open_names(chunk, acc);
		acc->value = value_column_for(chunk, measure->value);
		acc->keeps_max = measure->metric->reduce == REDUCE_MAX;
		note_read(chunk, measure->value);
		note_read(chunk, measure->entity);
		note_read(chunk, measure->only);
		chunk->ends_in_figure |= measure->value == request->sheet->columns.n - 1;
	}
}

struct sum_chunk *sum_chunk_read(const struct sum_request *request, int64_t start, int64_t end)
{
	struct sum_chunk *chunk = mem_alloc(1, sizeof(*chunk));

	chunk->request = request;
	chunk->end = end;
	subtotals_init(&chunk->subtotals, request->sheet, request->binding);
	chunk->subtotals.settle = settle_row;
	chunk->subtotals.context = chunk;
	open_accumulators(chunk);
	read_rows(chunk, start);
	return chunk;
}

void sum_chunk_free(struct sum_chunk *chunk)
{
	close_names(chunk);
	for (size_t i = 0; i < chunk->request->count; i++) {
		name_sums_release(&chunk->accumulators[i].kept);
		name_sums_release(&chunk->accumulators[i].ignored);
	}
	subtotals_release(&chunk->subtotals);
	free(chunk->name_columns);
	free(chunk->value_columns);
	free(chunk->accumulators);
	free(chunk);
}
