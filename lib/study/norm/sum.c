/* A large table is cut into chunks at line ends, one for each thread. Such a cut may fall inside a
 * quoted cell or between a subtotal and its rows. Then the chunk before reads past it, and the
 * chunk after is read again from there. */
#include "study/norm/sum.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "study/norm/decimal_mark.h"
#include "study/norm/sum_chunk.h"

enum { MIN_CHUNK_BYTES = 2 << 20, MAX_CHUNKS = 16 };

struct table_split {
	const struct sum_request *request;
	int64_t cuts[MAX_CHUNKS + 1];
	struct sum_chunk *chunks[MAX_CHUNKS];
	size_t count;
};

static size_t count_chunks(const struct sum_request *request)
{
	int64_t bytes = request->sheet->text.bytes.size - request->sheet->body;
	int64_t count = bytes / (request->min_chunk ? request->min_chunk : MIN_CHUNK_BYTES);

	if (count <= 1 || request->on_row)
		return 1;

	unsigned threads = request->threads ? request->threads : parallel_threads();
	if (count > threads)
		count = threads;
	return count < MAX_CHUNKS ? (size_t)count : MAX_CHUNKS;
}

static void read_chunk(void *context, size_t i)
{
	struct table_split *split = context;

	split->chunks[i] = sum_chunk_read(split->request, split->cuts[i], split->cuts[i + 1]);
}

/* Gives the first chunk that did not get to its end, or NULL. */
static const struct sum_chunk *split_read(struct table_split *split)
{
	const struct sheet *sheet = split->request->sheet;

	split->count = count_chunks(split->request);
	int64_t share = (sheet->text.bytes.size - sheet->body) / (int64_t)split->count;
	split->cuts[0] = sheet->body;
	for (size_t i = 1; i < split->count; i++)
		split->cuts[i] =
			table_text_next_line(&sheet->text, sheet->body + share * (int64_t)i);
	split->cuts[split->count] = sheet->text.bytes.size;
	parallel_run(&(struct parallel){ .jobs = split->count,
					 .workers = (unsigned)split->count,
					 .context = split,
					 .work = read_chunk });

	for (size_t i = 0; i < split->count; i++) {
		if (i && split->chunks[i]->first_row != split->chunks[i - 1]->next_row) {
			sum_chunk_free(split->chunks[i]);
			split->cuts[i] = split->chunks[i - 1]->next_row;
			read_chunk(split, i);
		}
		if (split->chunks[i]->outcome != CHUNK_DONE)
			return split->chunks[i];
	}
	return NULL;
}

static void split_release(struct table_split *split)
{
	while (split->count)
		sum_chunk_free(split->chunks[--split->count]);
}

static size_t find_undecided_cell(const struct subtotals *subtotals, int64_t offset)
{
	const struct sheet *sheet = subtotals->sheet;
	struct rows *rows = rows_open(&sheet->text.bytes, &sheet->dialect, offset);
	struct row row;
	struct err ignored;
	struct number number;
	size_t i = subtotals->compared.n - 1;

	if (rows_next(rows, &row, &ignored) > 0)
		while (i && number_read(row_cell(&row, subtotals->compared.v[i]), 0, &number) !=
				    NUMBER_NEEDS_MARK)
			i--;
	rows_close(rows);
	return subtotals->compared.v[i];
}

static int decide_mark(const struct sum_chunk *stopped, struct err *err)
{
	struct sheet *sheet = stopped->request->sheet;
	int64_t needed_at = stopped->stopped_at;
	int status = decimal_mark_decide(sheet, stopped->subtotals.is_compared,
					 stopped->request->given_mark, err);

	if (status < 0 || sheet->mark)
		return status;

	char *quote =
		sheet_quote(sheet, needed_at, find_undecided_cell(&stopped->subtotals, needed_at));
	err_format(
		err,
		"%s has two readings, and the table does not show its decimal mark; give --decimal . or --decimal ,",
		quote);
	free(quote);
	return -1;
}

static bool has_overflowed(const struct entity_sums *figures)
{
	for (size_t i = 0; i < figures->n; i++)
		if (fixed_point_overflowed(figures->v[i].amount))
			return true;
	return false;
}

static void check_limits(struct sum *sum)
{
	if (sum->kept.n > SUM_MAX_ENTITIES || sum->ignored.n > SUM_MAX_ENTITIES)
		sum->excess = EXCESS_OF_NAMES;
	if (!sum->excess && (has_overflowed(&sum->kept) || has_overflowed(&sum->ignored)))
		sum->excess = EXCESS_OF_AMOUNT;
	if (sum->excess)
		sum->kept.n = sum->ignored.n = 0;
}

static void join_doubts(const struct table_split *split, struct sums *sums)
{
	struct occurrences verdicts[SUBTOTAL_VERDICTS] = { 0 };

	for (size_t p = 0; p < split->count; p++) {
		occurrences_add(&sums->short_rows, split->chunks[p]->short_rows);
		for (size_t i = 0; i < SUBTOTAL_VERDICTS; i++)
			occurrences_add(&verdicts[i], split->chunks[p]->verdicts[i]);
	}
	sums->doubtful_subtotals = verdicts[SUBTOTAL_IN_SOME_COLUMNS];
	/* In a table without subtotals, a blank key is just that. */
	if (verdicts[SUBTOTAL_YES].count)
		occurrences_add(&sums->doubtful_subtotals, verdicts[SUBTOTAL_IN_NO_COLUMN]);
}

static void join_chunks(const struct table_split *split, struct sums *sums)
{
	const struct sum_request *request = split->request;

	sums->n = request->count;
	sums->v = mem_alloc(sums->n, sizeof(*sums->v));
	join_doubts(split, sums);
	for (size_t m = 0; m < sums->n; m++) {
		struct sum *sum = &sums->v[m];
		sum->measure = request->measures[m];
		for (size_t p = 0; p < split->count; p++)
			if (split->chunks[p]->accumulators[m].has_too_many)
				sum->excess = EXCESS_OF_NAMES;
		for (size_t p = 0; p < split->count && !sum->excess; p++) {
			const struct measure_accumulator *acc = &split->chunks[p]->accumulators[m];
			sum->has_processes = acc->process != NULL;
			name_sums_gather(&acc->kept, acc->entity, &sum->kept, &sums->arena);
			name_sums_gather(&acc->ignored, acc->process, &sum->ignored, &sums->arena);
			for (size_t reason = 0; reason < DROP_REASONS; reason++)
				occurrences_add(&sum->drops[reason], acc->drops[reason]);
		}
		entity_sums_merge(&sum->kept, sum->measure->metric->reduce);
		entity_sums_merge(&sum->ignored, sum->measure->metric->reduce);
		check_limits(sum);
	}
}

static int read_and_join(struct table_split *split, struct sums *sums, struct err *err)
{
	const struct sum_chunk *stopped = split_read(split);

	if (stopped && stopped->outcome == CHUNK_NEEDS_MARK) {
		if (decide_mark(stopped, err) < 0)
			return -1;
		split_release(split);
		stopped = split_read(split);
	}
	if (!stopped) {
		join_chunks(split, sums);
		return 0;
	}
	*err = stopped->err;
	return sheet_fail_at(split->request->sheet, stopped->stopped_at, err);
}

int sums_read(const struct sum_request *request, struct sums *sums, struct err *err)
{
	struct table_split split = { .request = request };
	int status = read_and_join(&split, sums, err);

	split_release(&split);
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

const struct entity_sum *sum_find(const struct sum *sum, const struct entity_sum *like)
{
	return sum->kept.n
		       ? bsearch(like, sum->kept.v, sum->kept.n, sizeof *like, entity_sum_compare)
		       : NULL;
}

double sum_value(const struct sum *sum, const struct entity_sum *figure)
{
	const struct measure *measure = sum->measure;
	double value = fixed_point_value(figure->amount) * measure->conversion.times /
		       measure->conversion.per;

	if (measure->metric->reduce == REDUCE_MEAN)
		value /= (double)figure->rows;
	return measure->is_share ? value * (double)sum->kept.n : value;
}

double sum_combined(const struct sum *sum, const struct entity_sum *figures, size_t count)
{
	enum reducer combine = sum->measure->metric->combine;
	double result = 0;

	for (size_t i = 0; i < count; i++) {
		double value = sum_value(sum, &figures[i]);
		if (combine != REDUCE_MAX)
			result += value;
		else if (value > result)
			result = value;
	}
	return combine == REDUCE_MEAN && count ? result / (double)count : result;
}
