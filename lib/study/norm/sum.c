/* A large table is cut into parts at line ends, one for each thread. Such a cut may fall inside a
 * quoted cell or between a subtotal and its rows. Then the part before reads past it, and the part
 * after is read again from there. */
#include "study/norm/sum.h"

#include <stdlib.h>

#include "base/os.h"
#include "base/parallel.h"
#include "study/norm/decimal_mark.h"
#include "study/norm/sum_chunk.h"

enum { MIN_PART_BYTES = 2 << 20, MAX_PARTS = 16 };

struct split {
	const struct layout *layout;
	int64_t cuts[MAX_PARTS + 1];
	struct part *parts[MAX_PARTS];
	size_t count;
};

static void add_witness(struct layout *layout, size_t column)
{
	for (size_t i = 0; i < layout->witnesses.n; i++)
		if (layout->witnesses.v[i] == column)
			return;
	*VEC_PUSH(layout->witnesses) = column;
}

static void find_keys(struct layout *layout)
{
	const struct sheet *sheet = layout->request->sheet;
	const struct binding *binding = layout->request->binding;

	layout->first_key = !strcmp(sheet->columns.v[0].name, "line#");
	while (layout->keys_end <= sheet->last_named && !sheet->columns.v[layout->keys_end].unit)
		layout->keys_end++;
	for (size_t i = 0; i < binding->measures.n; i++) {
		const struct measure *measure = &binding->measures.v[i];
		if (measure->value == COLUMN_NONE)
			continue;
		add_witness(layout, measure->value);
		if (measure->value < layout->keys_end)
			layout->keys_end = measure->value;
	}
	for (size_t i = layout->keys_end; !layout->witnesses.n && i < sheet->columns.n; i++)
		if (sheet->columns.v[i].unit)
			add_witness(layout, i);
}

static void note_read(struct layout *layout, size_t column)
{
	if (column != COLUMN_NONE && column > layout->last_read)
		layout->last_read = column;
}

static struct layout layout_of(const struct sum_request *request)
{
	const struct sheet *sheet = request->sheet;
	struct layout layout = { .request = request };

	find_keys(&layout);
	for (size_t i = 0; i < request->count; i++) {
		note_read(&layout, request->measures[i]->value);
		note_read(&layout, request->measures[i]->entity);
		note_read(&layout, request->measures[i]->only);
		layout.ends_in_figure |= request->measures[i]->value == sheet->columns.n - 1;
	}
	return layout;
}

static size_t count_parts(const struct sum_request *request)
{
	int64_t bytes = request->sheet->content.size - request->sheet->body;
	int64_t count = bytes / (request->min_part ? request->min_part : MIN_PART_BYTES);

	if (count <= 1 || request->on_row)
		return 1;

	unsigned threads = request->threads ? request->threads : os_cpu_count();
	if (count > threads)
		count = threads;
	return count < MAX_PARTS ? (size_t)count : MAX_PARTS;
}

static void read_part(void *context, size_t i)
{
	struct split *split = context;

	split->parts[i] = part_read(split->layout, split->cuts[i], split->cuts[i + 1]);
}

/* Gives the first part that did not get to its end, or NULL. */
static const struct part *split_read(struct split *split)
{
	const struct sheet *sheet = split->layout->request->sheet;

	split->count = count_parts(split->layout->request);
	split->cuts[0] = sheet->body;
	for (size_t i = 1; i <= split->count; i++) {
		int64_t share = (sheet->content.size - sheet->body) / (int64_t)split->count;
		split->cuts[i] = i == split->count
					 ? sheet->content.size
					 : content_next_line(&sheet->content,
							     sheet->body + share * (int64_t)i);
	}
	parallel_run(&(struct parallel){ .jobs = split->count,
					 .workers = (unsigned)split->count,
					 .context = split,
					 .work = read_part });

	for (size_t i = 0; i < split->count; i++) {
		if (i && split->parts[i]->first_row != split->parts[i - 1]->next_row) {
			part_free(split->parts[i]);
			split->cuts[i] = split->parts[i - 1]->next_row;
			read_part(split, i);
		}
		if (split->parts[i]->outcome != PART_DONE)
			return split->parts[i];
	}
	return NULL;
}

static void split_release(struct split *split)
{
	while (split->count)
		part_free(split->parts[--split->count]);
}

static size_t find_undecided_cell(const struct layout *layout, int64_t offset)
{
	const struct sheet *sheet = layout->request->sheet;
	struct rows *rows = rows_open(&sheet->content, &sheet->dialect, offset);
	struct row row;
	struct err ignored;
	struct number number;
	size_t i = layout->witnesses.n - 1;

	if (rows_next(rows, &row, &ignored) > 0)
		while (i && number_read(row_cell(&row, layout->witnesses.v[i]), 0, &number) !=
				    NUMBER_NEEDS_MARK)
			i--;
	rows_close(rows);
	return layout->witnesses.v[i];
}

static int decide_mark(const struct layout *layout, int64_t needed_at, struct err *err)
{
	struct sheet *sheet = layout->request->sheet;
	bool *measured = mem_alloc(sheet->columns.n, sizeof(*measured));

	for (size_t i = 0; i < layout->witnesses.n; i++)
		measured[layout->witnesses.v[i]] = true;
	int status = decimal_decide(sheet, measured, layout->request->given_mark, err);
	free(measured);
	if (status < 0 || sheet->mark)
		return status;

	char *quote = sheet_quote(sheet, needed_at, find_undecided_cell(layout, needed_at));
	err_format(
		err,
		"%s has two readings, and the table does not show its decimal mark; give --decimal . or --decimal ,",
		quote);
	free(quote);
	return -1;
}

static void gather(struct figures *figures, const struct tallies *tallies,
		   const struct namer *namer, struct arena *arena)
{
	for (size_t i = 0; i < tallies->n; i++) {
		if (!tallies->v[i].rows)
			continue;
		const struct label *label = namer ? &namer->labels.seen.v[i] : NULL;
		*VEC_PUSH(*figures) = (struct figure){
			.entity = label ? arena_strdup(arena, label->name) : NULL,
			.pid = label ? label->pid : LABEL_NO_PID,
			.amount = tallies->v[i].amount,
			.rows = tallies->v[i].rows,
		};
	}
}

static int compare_figures(const void *left, const void *right)
{
	const struct figure *a = left;
	const struct figure *b = right;
	int order = a->entity && b->entity ? strcmp(a->entity, b->entity) : 0;

	return order ? order : (a->pid > b->pid) - (a->pid < b->pid);
}

static void merge_equals(struct figures *figures, enum reducer reduce)
{
	size_t kept = 0;

	VEC_SORT(*figures, compare_figures);
	for (size_t i = 0; i < figures->n; i++) {
		const struct figure *figure = &figures->v[i];
		if (!kept || compare_figures(&figures->v[kept - 1], figure) != 0) {
			figures->v[kept++] = *figure;
			continue;
		}
		struct figure *same = &figures->v[kept - 1];
		same->rows += figure->rows;
		amount_reduce(&same->amount, figure->amount, reduce == REDUCE_MAX);
	}
	figures->n = kept;
}

static int fail_too_many(struct err *err)
{
	return err_set(err, "a column has more than %d different names; group the table by another",
		       SUM_MAX_ENTITIES);
}

static int check_figures(const struct figures *figures, struct err *err)
{
	for (size_t i = 0; i < figures->n; i++)
		if (amount_overflowed(figures->v[i].amount))
			return err_set(err, "a sum is larger than 1.8e19, which no trace can give");
	return figures->n > SUM_MAX_ENTITIES ? fail_too_many(err) : 0;
}

static void join_doubts(const struct split *split, struct sums *sums)
{
	struct occurrences verdicts[SUBTOTAL_VERDICTS] = { 0 };

	for (size_t p = 0; p < split->count; p++) {
		occurrences_add(&sums->short_rows, split->parts[p]->short_rows);
		for (size_t i = 0; i < SUBTOTAL_VERDICTS; i++)
			occurrences_add(&verdicts[i], split->parts[p]->verdicts[i]);
	}
	sums->doubtful_subtotals = verdicts[SUBTOTAL_IN_SOME_COLUMNS];
	/* In a table without subtotals, a blank key is just that. */
	if (verdicts[SUBTOTAL_YES].count)
		occurrences_add(&sums->doubtful_subtotals, verdicts[SUBTOTAL_IN_NO_COLUMN]);
}

static int join_parts(const struct split *split, struct sums *sums, struct err *err)
{
	const struct sum_request *request = split->layout->request;

	sums->n = request->count;
	sums->v = mem_alloc(sums->n, sizeof(*sums->v));
	join_doubts(split, sums);
	for (size_t m = 0; m < sums->n; m++) {
		struct sum *sum = &sums->v[m];
		for (size_t p = 0; p < split->count; p++) {
			const struct account *account = &split->parts[p]->accounts[m];
			gather(&sum->kept, &account->kept, account->entity, &sums->arena);
			gather(&sum->ignored, &account->ignored, account->process, &sums->arena);
			for (size_t reason = 0; reason < DROP_REASONS; reason++)
				occurrences_add(&sum->drops[reason], account->drops[reason]);
		}
		merge_equals(&sum->kept, request->measures[m]->metric->reduce);
		merge_equals(&sum->ignored, request->measures[m]->metric->reduce);
		if (check_figures(&sum->kept, err) < 0 || check_figures(&sum->ignored, err) < 0)
			return -1;
	}
	return 0;
}

static int read_and_join(struct split *split, struct sums *sums, struct err *err)
{
	const struct part *stopped = split_read(split);

	if (stopped && stopped->outcome == PART_NEEDS_MARK) {
		if (decide_mark(split->layout, stopped->stopped_at, err) < 0)
			return -1;
		split_release(split);
		stopped = split_read(split);
	}
	if (!stopped)
		return join_parts(split, sums, err);
	if (stopped->outcome == PART_TOO_MANY)
		return fail_too_many(err);
	*err = stopped->err;
	return sheet_fail_at(split->layout->request->sheet, stopped->stopped_at, err);
}

int sums_read(const struct sum_request *request, struct sums *sums, struct err *err)
{
	struct layout layout = layout_of(request);
	struct split split = { .layout = &layout };
	int status = read_and_join(&split, sums, err);

	split_release(&split);
	free(layout.witnesses.v);
	return status;
}

void sums_release(struct sums *sums)
{
	for (size_t i = 0; i < sums->n; i++) {
		free(sums->v[i].kept.v);
		free(sums->v[i].ignored.v);
	}
	free(sums->v);
	arena_release(&sums->arena);
	*sums = (struct sums){ 0 };
}

double sum_value(const struct sum *sum, const struct measure *measure, const struct figure *figure)
{
	double value = amount_value(figure->amount) * measure->times / measure->per;

	if (measure->metric->reduce == REDUCE_MEAN)
		value /= (double)figure->rows;
	return measure->is_share ? value * (double)sum->kept.n : value;
}

double sum_ignored(const struct sum *sum, const struct measure *measure)
{
	enum reducer combine = measure->metric->combine;
	double result = 0;

	for (size_t i = 0; i < sum->ignored.n; i++) {
		double value = sum_value(sum, measure, &sum->ignored.v[i]);
		if (combine != REDUCE_MAX)
			result += value;
		else if (value > result)
			result = value;
	}
	return combine == REDUCE_MEAN && sum->ignored.n ? result / (double)sum->ignored.n : result;
}
