#include "study/norm/sum_chunk.h"

#include <stdlib.h>

#include "study/norm/row_role.h"

enum { NAMERS_PER_MEASURE = 2 };

static void note(struct occurrences *occurrences, const struct row *row)
{
	occurrences_add(occurrences, (struct occurrences){ 1, row->offset });
}

static void drop_everywhere(struct part *part, const struct row *row, enum drop reason)
{
	for (size_t i = 0; i < part->layout->request->count; i++)
		note(&part->accounts[i].drops[reason], row);
}

static void stop(struct part *part, const struct row *row, enum part_outcome outcome)
{
	if (part->outcome != PART_DONE)
		return;
	part->stopped_at = row->offset;
	part->outcome = outcome;
}

static inline const struct label *current_label(const struct namer *namer)
{
	return &namer->labels.seen.v[namer->current];
}

static inline bool process_is(const struct account *account, enum label_kind kind)
{
	return account->process && current_label(account->process)->kind == kind;
}

static enum tally_fate fate_of(const struct label *label, const struct metric *metric)
{
	if (label->kind == LABEL_BLANK)
		return TALLY_NO_ENTITY;
	if (label->kind == LABEL_TOTAL)
		return TALLY_TOTAL;
	return strlist_matches(&metric->exclude, label->name) ? TALLY_EXCLUDED : TALLY_KEPT;
}

static void tallies_extend(struct tallies *tallies, const struct namer *namer,
			   const struct metric *metric)
{
	while (tallies->n <= namer->current) {
		enum tally_fate fate = fate_of(&namer->labels.seen.v[tallies->n], metric);
		VEC_PUSH(*tallies)->fate = fate;
	}
}

static inline struct tally *tally_of(struct tallies *tallies, const struct namer *namer,
				     const struct metric *metric)
{
	if (tallies->n <= namer->current)
		tallies_extend(tallies, namer, metric);
	return &tallies->v[namer->current];
}

/* In a table that is grouped by another column, WPA leaves this one blank or counts its values. */
static enum drop reason_unchosen(const struct label *label, const struct metric *metric)
{
	bool is_count = metric->block->built_in && number_is_any(span_of(label->name));

	return label->kind == LABEL_BLANK || is_count ? DROP_UNSORTED : DROP_BY_RULE;
}

/* The tally for the current row, or NULL after noting why there is none. */
static inline struct tally *find_tally(struct account *account, const struct row *row)
{
	static const enum drop drops[] = { [TALLY_NO_ENTITY] = DROP_NO_ENTITY,
					   [TALLY_TOTAL] = DROP_TOTAL,
					   [TALLY_EXCLUDED] = DROP_BY_RULE };
	const struct metric *metric = account->measure->metric;
	struct tally *tally = account->entity ? tally_of(&account->kept, account->entity, metric)
					      : account->kept.v;
	enum drop reason;

	if (tally->fate != TALLY_KEPT)
		reason = drops[tally->fate];
	else if (process_is(account, LABEL_TOTAL) ||
		 (!account->entity && label_is_total(row_cell(row, 0))))
		reason = DROP_TOTAL;
	else if (!account->entity && row_is_blank(row))
		return NULL;
	else if (account->only &&
		 !strlist_matches(&metric->only_values, current_label(account->only)->name))
		reason = reason_unchosen(current_label(account->only), metric);
	else
		return tally;
	if (reason != DROP_NO_ENTITY || !row_is_blank(row))
		note(&account->drops[reason], row);
	return NULL;
}

static void show_row(const struct part *part, const struct account *account, struct amount amount)
{
	const struct sum_request *request = part->layout->request;
	struct figure figure = { .pid = LABEL_NO_PID, .amount = amount, .rows = 1 };

	if (account->entity) {
		figure.entity = current_label(account->entity)->name;
		figure.pid = current_label(account->entity)->pid;
	}
	request->on_row(request->context, (size_t)(account - part->accounts), &figure);
}

static inline void account_row(struct part *part, struct account *account, const struct row *row)
{
	static const enum drop drops[] = {
		[NUMBER_BLANK] = DROP_BLANK,	     [NUMBER_NEGATIVE] = DROP_NEGATIVE,
		[NUMBER_ENDLESS] = DROP_ENDLESS,     [NUMBER_TEXT] = DROP_TEXT,
		[NUMBER_MALFORMED] = DROP_MALFORMED,
	};
	const struct gauge *gauge = account->gauge;
	struct tally *tally = find_tally(account, row);

	if (!tally)
		return;
	if (gauge && gauge->kind != NUMBER_OK) {
		if (gauge->kind == NUMBER_NEEDS_MARK)
			stop(part, row, PART_NEEDS_MARK);
		else
			note(&account->drops[drops[gauge->kind]], row);
		return;
	}

	struct amount amount = gauge ? gauge->number.amount : (struct amount){ .whole = 1 };
	if (process_is(account, LABEL_IGNORED)) {
		tally = tally_of(&account->ignored, account->process, account->measure->metric);
		account->drops[DROP_IGNORED].count++;
	} else if (part->layout->request->on_row) {
		show_row(part, account, amount);
	}
	tally->rows++;
	amount_reduce(&tally->amount, amount, account->keeps_max);
}

/* False if the row turns out to be a header. */
static inline bool read_gauges(struct part *part, const struct row *row)
{
	const struct sheet *sheet = part->layout->request->sheet;
	bool has_text = false;

	for (size_t i = 0; i < part->gauge_count; i++) {
		struct gauge *gauge = &part->gauges[i];
		gauge->kind =
			column_read(&sheet->columns.v[gauge->column], row_cell(row, gauge->column),
				    sheet->mark, &gauge->number);
		has_text |= gauge->kind == NUMBER_TEXT || gauge->kind == NUMBER_MALFORMED;
	}
	if (!has_text)
		return true;

	enum row_role role = body_role_unusual(sheet, row, &part->err);
	if (role == ROW_BROKEN)
		stop(part, row, PART_FAILED);
	return role != ROW_BROKEN && role != ROW_FILLER;
}

static void count_row(struct part *part, const struct row *row)
{
	if (!read_gauges(part, row))
		return;
	for (size_t i = 0; i < part->namer_count; i++) {
		part->namers[i].current = labels_find(&part->namers[i].labels, row);
		if (part->namers[i].current >= SUM_MAX_ENTITIES) {
			stop(part, row, PART_TOO_MANY);
			return;
		}
	}
	for (size_t i = 0; i < part->layout->request->count; i++)
		account_row(part, &part->accounts[i], row);
}

static void settle_row(void *context, const struct row *row, enum subtotal_verdict verdict)
{
	struct part *part = context;

	if (part->subtotals.needs_mark)
		stop(part, row, PART_NEEDS_MARK);
	if (part->outcome != PART_DONE)
		return;
	note(&part->verdicts[verdict], row);
	if (verdict == SUBTOTAL_YES)
		drop_everywhere(part, row, DROP_SUBTOTAL);
	else
		count_row(part, row);
}

/* Is it data? If not, the part may have failed. */
static bool admit_unusual(struct part *part, const struct row *row, enum row_role role)
{
	const struct sheet *sheet = part->layout->request->sheet;

	if (role == ROW_NOTE)
		drop_everywhere(part, row, DROP_NOTE);
	if (role == ROW_SHORT && row->count <= part->layout->last_read) {
		err_format(&part->err,
			   "the row has %zu cells and the header %zu; the file is damaged",
			   row->count, sheet->columns.n);
		role = ROW_BROKEN;
	}
	if (role == ROW_DATA && part->layout->ends_in_figure &&
	    body_check_last_figure(sheet, row, &part->err) < 0)
		role = ROW_BROKEN;
	if (role == ROW_SHORT)
		note(&part->short_rows, row);
	if (role == ROW_BROKEN)
		stop(part, row, PART_FAILED);
	return role == ROW_DATA || role == ROW_SHORT;
}

/* False if the row is the next part's. */
static inline bool take_row(struct part *part, const struct row *row)
{
	struct subtotals *subtotals = &part->subtotals;
	enum row_role role = body_role(part->layout->request->sheet, row, &part->err);

	if (subtotals->open && row_is_blank(row))
		return true;
	if (subtotals->open && (role == ROW_DATA || role == ROW_SHORT))
		subtotals_close(subtotals, row);
	if (row->offset >= part->end && !subtotals->open)
		return false;
	if (part->outcome != PART_DONE)
		return false;
	if ((role != ROW_DATA || row->unfinished) && !admit_unusual(part, row, role))
		return true;
	if (subtotals_concern(subtotals, row))
		subtotals_add(subtotals, row);
	else
		count_row(part, row);
	return true;
}

static void read_rows(struct part *part)
{
	const struct sheet *sheet = part->layout->request->sheet;
	struct rows *rows = rows_open(&sheet->content, &sheet->dialect, part->start);
	struct row row;
	int status = rows_next(rows, &row, &part->err);

	part->first_row = row.offset;
	while (status > 0 && take_row(part, &row) && part->outcome == PART_DONE)
		status = rows_next(rows, &row, &part->err);
	part->next_row = row.offset;
	if (status < 0)
		stop(part, &row, PART_FAILED);
	subtotals_close(&part->subtotals, NULL);
	rows_close(rows);
}

static const struct namer *namer_for(struct part *part, size_t column)
{
	const struct sum_request *request = part->layout->request;

	if (column == COLUMN_NONE)
		return NULL;
	for (size_t i = 0; i < part->namer_count; i++)
		if (part->namers[i].labels.column == column)
			return &part->namers[i];

	struct namer *namer = &part->namers[part->namer_count++];
	labels_init(&namer->labels, request->sheet, column, request->ignored);
	return namer;
}

static const struct gauge *gauge_for(struct part *part, size_t column)
{
	if (column == COLUMN_NONE)
		return NULL;
	for (size_t i = 0; i < part->gauge_count; i++)
		if (part->gauges[i].column == column)
			return &part->gauges[i];
	part->gauges[part->gauge_count].column = column;
	return &part->gauges[part->gauge_count++];
}

/* The column that the ignore list looks at. */
static size_t process_column(const struct sheet *sheet, const struct measure *measure)
{
	if (measure->entity != COLUMN_NONE && column_is_process(&sheet->columns.v[measure->entity]))
		return measure->entity;
	return sheet_process_column(sheet);
}

static void open_accounts(struct part *part)
{
	const struct sum_request *request = part->layout->request;

	part->namers = mem_alloc(NAMERS_PER_MEASURE * request->count + 1, sizeof(*part->namers));
	part->gauges = mem_alloc(request->count, sizeof(*part->gauges));
	part->accounts = mem_alloc(request->count, sizeof(*part->accounts));
	for (size_t i = 0; i < request->count; i++) {
		const struct measure *measure = request->measures[i];
		struct account *account = &part->accounts[i];
		account->measure = measure;
		account->entity = namer_for(part, measure->entity);
		account->only = namer_for(part, measure->metric->only_values.n ? measure->only
									       : COLUMN_NONE);
		account->gauge = gauge_for(part, measure->value);
		account->keeps_max = measure->metric->reduce == REDUCE_MAX;
		account->process = namer_for(part, process_column(request->sheet, measure));
		if (!account->entity)
			VEC_PUSH(account->kept)->fate = TALLY_KEPT;
	}
}

struct part *part_read(const struct layout *layout, int64_t start, int64_t end)
{
	struct part *part = mem_alloc(1, sizeof(*part));

	part->layout = layout;
	part->start = start;
	part->end = end;
	part->subtotals = (struct subtotals){
		.sheet = layout->request->sheet,
		.first_key = layout->first_key,
		.keys_end = layout->request->sheet->is_flat ? 0 : layout->keys_end,
		.witnesses = layout->witnesses.v,
		.witness_count = layout->witnesses.n,
		.settle = settle_row,
		.context = part,
	};
	open_accounts(part);
	read_rows(part);
	return part;
}

void part_free(struct part *part)
{
	for (size_t i = 0; i < part->namer_count; i++)
		labels_release(&part->namers[i].labels);
	for (size_t i = 0; i < part->layout->request->count; i++) {
		free(part->accounts[i].kept.v);
		free(part->accounts[i].ignored.v);
	}
	subtotals_release(&part->subtotals);
	free(part->namers);
	free(part->gauges);
	free(part->accounts);
	free(part);
}
