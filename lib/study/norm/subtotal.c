#include "study/norm/subtotal.h"

#include <math.h>
#include <stdlib.h>

#define RELATIVE_SLACK 1e-12 /* for adding in floating point */

/* One column over some rows. */
struct column_sum {
	double sum, max;
	double slack; /* how far rounding for display may have moved the sum */
	bool has_figure;
};

struct held_row {
	struct row row; /* points into text and ends */
	struct strbuf text;
	uint32_t *ends;
	size_t depth; /* the column after its last filled key */
	size_t rows_under;
	bool has_deeper;
	bool unlike_first; /* of the rows under it, in a figure that is not compared */
	struct column_sum *own, *under;
};

static void add_compared(struct subtotals *subtotals, size_t column)
{
	if (!subtotals->is_compared[column])
		*VEC_PUSH(subtotals->compared) = column;
	subtotals->is_compared[column] = true;
}

static struct column_sum *new_sums(struct subtotals *subtotals)
{
	return arena_alloc(&subtotals->arena, subtotals->compared.n, sizeof(struct column_sum));
}

void subtotals_init(struct subtotals *subtotals, const struct sheet *sheet,
		    const struct binding *binding)
{
	size_t keys_end = 0;

	*subtotals = (struct subtotals){ .sheet = sheet };
	subtotals->is_compared = arena_alloc(&subtotals->arena, sheet->columns.n, sizeof(bool));
	while (keys_end <= sheet->last_named && !sheet->columns.v[keys_end].unit)
		keys_end++;
	for (size_t i = 0; i < binding->measures.n; i++) {
		size_t value = binding->measures.v[i].value;
		if (value != COLUMN_NONE)
			add_compared(subtotals, value);
		if (value < keys_end)
			keys_end = value;
	}
	for (size_t i = keys_end; !subtotals->compared.n && i < sheet->columns.n; i++)
		if (sheet->columns.v[i].unit)
			add_compared(subtotals, i);
	subtotals->first_key = !strcmp(sheet->columns.v[0].name, "line#");
	subtotals->keys_end = sheet->is_flat ? 0 : keys_end;
	subtotals->scratch = new_sums(subtotals);
}

static void read_compared(struct subtotals *subtotals, const struct row *row,
			  struct column_sum *sums)
{
	const struct sheet *sheet = subtotals->sheet;

	for (size_t i = 0; i < subtotals->compared.n; i++) {
		size_t column = subtotals->compared.v[i];
		struct number number;
		enum number_kind kind = column_read(&sheet->columns.v[column],
						    row_cell(row, column), sheet->mark, &number);
		subtotals->needs_mark |= kind == NUMBER_NEEDS_MARK;
		sums[i] = (struct column_sum){ .has_figure = kind == NUMBER_OK };
		if (kind != NUMBER_OK)
			continue;
		sums[i].sum = fixed_point_value(number.amount);
		sums[i].max = sums[i].sum;
		sums[i].slack = number.decimals ? pow(10, -number.decimals) / 2 : 0;
	}
}

static struct column_sum sum_of(struct column_sum a, struct column_sum b)
{
	return (struct column_sum){ a.sum + b.sum, a.max > b.max ? a.max : b.max, a.slack + b.slack,
				    a.has_figure || b.has_figure };
}

static void add_sums(const struct subtotals *subtotals, struct column_sum *to,
		     const struct column_sum *more)
{
	for (size_t i = 0; i < subtotals->compared.n; i++)
		to[i] = sum_of(to[i], more[i]);
}

/* A column that WPA aggregates by Max speaks neither for a subtotal nor against it. */
static enum subtotal_verdict compare_sums(const struct subtotals *subtotals,
					  const struct column_sum *own,
					  const struct column_sum *under)
{
	bool confirmed = false;
	bool contradicted = false;
	bool all_zero = subtotals->compared.n > 0;

	for (size_t i = 0; i < subtotals->compared.n; i++) {
		double slack = own[i].slack + under[i].slack + own[i].sum * RELATIVE_SLACK;
		if (fabs(own[i].sum - under[i].sum) <= slack)
			confirmed |= own[i].sum > 0;
		else if (own[i].has_figure && own[i].sum != under[i].max)
			contradicted = true;
		all_zero &= own[i].sum == 0;
	}
	if (contradicted)
		return confirmed ? SUBTOTAL_IN_SOME_COLUMNS : SUBTOTAL_IN_NO_COLUMN;
	return confirmed || all_zero ? SUBTOTAL_YES : SUBTOTAL_NO;
}

/* A group whose key is blank looks like its parent. If the parent's figures need this row as well
 * as those after it, it is one of them. */
static bool completes_twin(struct subtotals *subtotals, const struct held_row *held)
{
	const struct held_row *twin = subtotals->open ? held - 1 : NULL;

	if (!twin || twin->depth != held->depth)
		return false;
	for (size_t i = 0; i < subtotals->compared.n; i++)
		subtotals->scratch[i] =
			sum_of(twin->under[i], sum_of(held->own[i], held->under[i]));
	return compare_sums(subtotals, twin->own, subtotals->scratch) == SUBTOTAL_YES;
}

static void close_innermost(struct subtotals *subtotals)
{
	struct held_row *held = &subtotals->held.v[--subtotals->open];
	enum subtotal_verdict verdict = SUBTOTAL_NO;
	/* Equal counts alone, such as 1 and 1, do not make a row the subtotal of one other. */
	bool is_refuted = held->rows_under == 1 && held->unlike_first;

	if (held->has_deeper && !is_refuted && !completes_twin(subtotals, held))
		verdict = compare_sums(subtotals, held->own, held->under);
	if (verdict != SUBTOTAL_YES && held->rows_under < 2)
		verdict = SUBTOTAL_NO;
	if (subtotals->open) {
		struct held_row *parent = held - 1;
		add_sums(subtotals, parent->under, held->under);
		if (verdict != SUBTOTAL_YES)
			add_sums(subtotals, parent->under, held->own);
		parent->rows_under += held->rows_under + 1;
		parent->has_deeper |= held->has_deeper || held->depth > parent->depth;
	}
	subtotals->settle(subtotals->context, &held->row, verdict);
}

static size_t depth_of(const struct subtotals *subtotals, const struct row *row)
{
	size_t depth = subtotals->keys_end;

	while (depth > subtotals->first_key && !row_cell(row, depth - 1).len)
		depth--;
	return depth;
}

static bool same_cell(const struct row *a, const struct row *b, size_t column)
{
	struct span left = row_cell(a, column);
	struct span right = row_cell(b, column);

	return left.len == right.len && !memcmp(left.p, right.p, left.len);
}

static bool other_figures_differ(const struct subtotals *subtotals, const struct row *parent,
				 const struct row *row)
{
	for (size_t i = subtotals->keys_end; i < subtotals->sheet->columns.n; i++)
		if (subtotals->sheet->columns.v[i].unit && row_cell(parent, i).len &&
		    !same_cell(parent, row, i) && !subtotals->is_compared[i])
			return true;
	return false;
}

static bool belongs_under(const struct subtotals *subtotals, const struct row *row,
			  const struct held_row *held)
{
	size_t depth = depth_of(subtotals, row);
	bool is_twin = held > subtotals->held.v && held[-1].depth == held->depth;

	/* No more than two alike are held, so that a long run of them takes no memory. */
	if (depth < held->depth || (depth == held->depth && is_twin))
		return false;
	for (size_t i = subtotals->first_key; i < held->depth; i++)
		if (!same_cell(row, &held->row, i))
			return false;
	return true;
}

void subtotals_close(struct subtotals *subtotals, const struct row *row)
{
	while (subtotals->open &&
	       !(row && belongs_under(subtotals, row, &subtotals->held.v[subtotals->open - 1])))
		close_innermost(subtotals);
}

static void hold(struct subtotals *subtotals, const struct row *row, size_t depth)
{
	size_t columns = subtotals->sheet->columns.n;

	if (subtotals->open == subtotals->held.n) {
		struct held_row *spare = VEC_PUSH(subtotals->held);
		spare->ends = arena_alloc(&subtotals->arena, columns, sizeof(*spare->ends));
		spare->own = new_sums(subtotals);
		spare->under = new_sums(subtotals);
	}

	struct held_row *held = &subtotals->held.v[subtotals->open++];
	size_t count = row->count < columns ? row->count : columns;
	held->text.len = 0;
	strbuf_add(&held->text, row->text, row->ends[count - 1] + 1);
	row_pad_text(&held->text);
	memcpy(held->ends, row->ends, count * sizeof(*held->ends));
	held->row = (struct row){ held->text.p, held->ends, count, row->offset, row->unfinished };
	held->depth = depth;
	held->rows_under = 0;
	held->has_deeper = false;
	held->unlike_first = false;
	read_compared(subtotals, row, held->own);
	memset(held->under, 0, subtotals->compared.n * sizeof(*held->under));
}

void subtotals_add(struct subtotals *subtotals, const struct row *row)
{
	size_t depth = depth_of(subtotals, row);
	struct held_row *parent = subtotals->open ? &subtotals->held.v[subtotals->open - 1] : NULL;

	if (parent && !parent->rows_under)
		parent->unlike_first = other_figures_differ(subtotals, &parent->row, row);
	if (depth > subtotals->first_key && depth < subtotals->keys_end &&
	    subtotals->open < SUBTOTAL_MAX_LEVELS) {
		hold(subtotals, row, depth);
		return;
	}
	if (parent) {
		read_compared(subtotals, row, subtotals->scratch);
		add_sums(subtotals, parent->under, subtotals->scratch);
		parent->rows_under++;
		parent->has_deeper = true;
	}
	subtotals->settle(subtotals->context, row, SUBTOTAL_NO);
}

void subtotals_release(struct subtotals *subtotals)
{
	for (size_t i = 0; i < subtotals->held.n; i++)
		strbuf_release(&subtotals->held.v[i].text);
	free(subtotals->held.v);
	free(subtotals->compared.v);
	arena_release(&subtotals->arena);
}
