/* One table's sums as records, and what went wrong with them as problems. */
#include <stdlib.h>

#include "stream/record/write.h"
#include "study/norm/run.h"
#include "study/norm/sum.h"

static const char *const drop_phrases[DROP_REASONS] = {
	[DROP_TEXT] = "with text for a number",
	[DROP_NEGATIVE] = "negative",
	[DROP_BLANK] = "without a value",
	[DROP_ENDLESS] = "never ended",
	[DROP_SUBTOTAL] = "subtotal",
	[DROP_NOTE] = "of remarks",
	[DROP_TOTAL] = "total",
	[DROP_IGNORED] = "of ignored processes",
	[DROP_BY_RULE] = "that the metric excludes",
};

struct yield {
	struct run *run;
	struct run_table *table;
	struct sums sums;
	struct strbuf *heads; /* for each measure: how its samples begin; empty if it has none */
};

static void write_sample(void *context, size_t index, const struct figure *figure)
{
	struct yield *yield = context;
	const struct measure *measure = yield->table->chosen.v[index];
	struct strbuf *line = &yield->run->line;

	if (!yield->heads[index].len)
		return;
	line->len = 0;
	strbuf_add(line, yield->heads[index].p, yield->heads[index].len);
	record_put_str(line, "entity", figure->entity);
	if (figure->pid == LABEL_NO_PID)
		record_put_str(line, "pid", NULL);
	else
		record_put_int(line, "pid", figure->pid);
	record_put_num(line, "value", sum_value(&yield->sums.v[index], measure, figure));
	record_put_str(line, "unit", measure->unit);
	record_put_int(line, "rows", figure->rows);
	run_end_record(yield->run);
}

static int64_t rows_kept(const struct sum *sum)
{
	int64_t rows = 0;

	for (size_t i = 0; i < sum->kept.n; i++)
		rows += sum->kept.v[i].rows;
	return rows;
}

static void write_coverage(struct yield *yield, size_t index)
{
	const struct measure *measure = yield->table->chosen.v[index];
	const struct sum *sum = &yield->sums.v[index];
	struct run *run = yield->run;

	run_begin_record(run, "coverage");
	record_put_str(&run->line, "metric", measure->metric->key);
	record_put_str(&run->line, "csv_path", yield->table->file->path);
	record_put_int(&run->line, "rows", rows_kept(sum));
	record_put_num(&run->line, "ignored", sum_ignored(sum, measure));
	record_put_str(&run->line, "unit", measure->unit);
	run_end_record(run);
	*VEC_PUSH(run->yielded) = measure->metric->key;
}

/* Gives the number of rows that were dropped for a reason before end. */
static int64_t count_drops(const struct sum *sum, enum drop end)
{
	int64_t count = 0;

	for (enum drop reason = DROP_TEXT; reason < end; reason++)
		count += sum->drops[reason].count;
	return count;
}

static char *describe_drops(const struct sheet *sheet, const struct measure *measure,
			    const struct sum *sum)
{
	struct strbuf text = { 0 };

	for (enum drop reason = DROP_TEXT; reason < DROP_REASONS; reason++) {
		const struct occurrences *drops = &sum->drops[reason];
		if (!drops->count)
			continue;
		strbuf_addf(&text, "%s%lld ", text.len ? ", " : "", (long long)drops->count);
		if (reason == DROP_UNSORTED)
			strbuf_addf(&text, "of unknown %s", sheet->columns.v[measure->only].header);
		else if (reason == DROP_NO_ENTITY)
			strbuf_addf(&text, "with a blank %s",
				    sheet->columns.v[measure->entity].header);
		else
			strbuf_adds(&text, drop_phrases[reason]);
		if (reason > DROP_NEGATIVE)
			continue;
		char *quote = sheet_quote(sheet, drops->first, measure->value);
		strbuf_addf(&text, " (%s)", quote);
		free(quote);
	}
	return strbuf_detach(&text);
}

/* What the config drops on purpose is counted, but is no reason to speak. Nor is our own TOTAL. */
static void report_drops(struct yield *yield, const struct measure *measure, const struct sum *sum)
{
	if (!count_drops(sum, yield->table->file->engine ? DROP_TOTAL : DROP_IGNORED))
		return;

	char *reasons = describe_drops(&yield->table->sheet, measure, sum);
	int64_t count = count_drops(sum, DROP_REASONS);
	run_problem(yield->run, yield->table, measure->metric,
		    count_drops(sum, DROP_BLANK) ? SEVERITY_WARNING : SEVERITY_INFO,
		    "rows_filtered", "%s leaves out %lld %s: %s", measure->metric->key,
		    (long long)count, count == 1 ? "row" : "rows", reasons);
	free(reasons);
}

static void report_unfiltered(struct yield *yield, const struct measure *measure,
			      const struct sum *sum)
{
	const struct metric *metric = measure->metric;

	if (metric->only_column && measure->only == COLUMN_NONE && sum->kept.n)
		run_problem(
			yield->run, yield->table, metric, SEVERITY_WARNING, "missing_columns",
			"%s counts every row and may be too high, since the table has no %s to choose by; export it with that column",
			metric->key, metric->only_column);
}

static void report_malformed(struct yield *yield, const struct measure *measure,
			     const struct occurrences *cells)
{
	const struct sheet *sheet = &yield->table->sheet;
	char *quote = sheet_quote(sheet, cells->first, measure->value);
	const char *format = sheet->mark == ',' ? " with this table's decimal comma"
			     : sheet->mark	? " with this table's decimal point"
						: "";

	run_problem(yield->run, yield->table, measure->metric, SEVERITY_ERROR, "csv_read_error",
		    "%s is not a %snumber%s, so %s is not read; correct or clear the cell", quote,
		    sheet->columns.v[measure->value].whole ? "whole " : "", format,
		    measure->metric->key);
	free(quote);
}

static void report_empty(struct yield *yield, const struct measure *measure, const struct sum *sum)
{
	char *reasons = describe_drops(&yield->table->sheet, measure, sum);

	run_problem(yield->run, yield->table, measure->metric, SEVERITY_WARNING,
		    "empty_after_cleaning", "this run has not measured %s: %s%s",
		    measure->metric->key,
		    *reasons ? "no row is left after " : "the table has no rows", reasons);
	free(reasons);
}

static bool serves_other_entities(const struct run_table *table, const struct measure *measure)
{
	for (size_t i = 0; i < table->binding.measures.n; i++)
		if (table->binding.measures.v[i].entity != measure->entity)
			return true;
	return false;
}

/* In a table that is grouped by another column, WPA leaves the entities blank or counts them. */
static bool is_grouped_otherwise(const struct run_table *table, const struct measure *measure,
				 const struct sum *sum)
{
	size_t numbers = 0;

	if (!measure->metric->block->built_in || measure->entity == COLUMN_NONE ||
	    table->sheet.is_flat ||
	    column_numbers_entities(&table->sheet.columns.v[measure->entity]))
		return false;
	if (!sum->kept.n)
		return sum->drops[DROP_NO_ENTITY].count && serves_other_entities(table, measure) &&
		       measure->entity != sheet_process_column(&table->sheet);
	for (size_t i = 0; i < sum->kept.n; i++)
		numbers += sum->kept.v[i].pid == LABEL_NO_PID &&
			   number_is_any(span_of(sum->kept.v[i].entity));
	return 2 * numbers > sum->kept.n;
}

/* Has the run measured it? If not, a problem says why. */
static bool check_sum(struct yield *yield, size_t index)
{
	const struct measure *measure = yield->table->chosen.v[index];
	const struct sum *sum = &yield->sums.v[index];
	int64_t on_purpose = sum->drops[DROP_IGNORED].count + sum->drops[DROP_BY_RULE].count;
	int64_t unusable = count_drops(sum, DROP_NO_ENTITY);

	if (sum->drops[DROP_MALFORMED].count) {
		report_malformed(yield, measure, &sum->drops[DROP_MALFORMED]);
		return false;
	}
	if (is_grouped_otherwise(yield->table, measure, sum)) {
		run_problem(yield->run, yield->table, measure->metric,
			    serves_other_entities(yield->table, measure) ? SEVERITY_INFO
									 : SEVERITY_WARNING,
			    "empty_after_cleaning",
			    "this run has not measured %s: the table is not grouped by %s",
			    measure->metric->key,
			    yield->table->sheet.columns.v[measure->entity].header);
		return false;
	}
	if (!sum->kept.n && (unusable || (!on_purpose && !yield->table->file->recorded))) {
		report_empty(yield, measure, sum);
		return false;
	}
	report_drops(yield, measure, sum);
	report_unfiltered(yield, measure, sum);
	return true;
}

static void report_table(struct yield *yield)
{
	const struct content *content = &yield->table->sheet.content;
	const struct occurrences *doubtful = &yield->sums.doubtful_subtotals;
	const struct occurrences *short_rows = &yield->sums.short_rows;

	if (short_rows->count)
		run_problem(
			yield->run, yield->table, NULL, SEVERITY_WARNING, "short_rows",
			"line %lld: the row has fewer cells than the header (%lld in all); the last cells are taken as blank",
			content_line(content, short_rows->first), (long long)short_rows->count);
	if (doubtful->count)
		run_problem(
			yield->run, yield->table, NULL, SEVERITY_WARNING, "doubtful_subtotal",
			"line %lld: the row stands like a subtotal but is not the sum of those below, so it is counted (%lld in all); export the table with no group expanded",
			content_line(content, doubtful->first), (long long)doubtful->count);
}

static void drop_unknown_units(struct run *run, struct run_table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->chosen.n; i++) {
		const struct measure *measure = table->chosen.v[i];
		const struct metric *metric = measure->metric;
		if (!measure->unit_is_unknown)
			table->chosen.v[kept++] = measure;
		else
			run_problem(
				run, table, metric, SEVERITY_ERROR, "unknown_unit",
				"%s cannot be converted for %s; end the header with its true unit in brackets, such as (ms) or (B)",
				measure->value == COLUMN_NONE
					? "a count of rows"
					: table->sheet.columns.v[measure->value].header,
				metric->key);
	}
	table->chosen.n = kept;
}

static void write_measure(struct yield *yield, size_t index)
{
	const struct metric *metric = yield->table->chosen.v[index]->metric;
	const struct figures *kept = &yield->sums.v[index].kept;
	struct strbuf *head = &yield->heads[index];

	record_begin(head, "sample");
	record_put_where(head, &yield->run->where);
	record_put_str(head, "block", metric->block->name);
	record_put_str(head, "metric", metric->key);
	write_coverage(yield, index);
	for (size_t i = 0; i < kept->n && !yield->run->job->options->rows; i++)
		write_sample(yield, index, &kept->v[i]);
}

/* The first reading has shown that the table is sound, so no row of a bad one is written. */
static int write_rows(struct yield *yield, struct sum_request request, struct err *err)
{
	struct sums again = { 0 };

	request.on_row = write_sample;
	request.context = yield;
	int status = sums_read(&request, &again, err);
	sums_release(&again);
	return status;
}

static int yield_all(struct yield *yield, struct err *err)
{
	const struct norm_job *job = yield->run->job;
	struct sum_request request = {
		.sheet = &yield->table->sheet,
		.binding = &yield->table->binding,
		.measures = yield->table->chosen.v,
		.count = yield->table->chosen.n,
		.ignored = &job->cfg->ignore_processes,
		.given_mark = job->given_mark,
		.threads = (unsigned)job->options->jobs,
	};

	if (sums_read(&request, &yield->sums, err) < 0)
		return -1;
	report_table(yield);
	for (size_t i = 0; i < request.count; i++)
		if (check_sum(yield, i))
			write_measure(yield, i);
	return job->options->rows ? write_rows(yield, request, err) : 0;
}

void run_yield(struct run *run, struct run_table *table)
{
	struct yield yield = { .run = run, .table = table };
	struct err err;

	drop_unknown_units(run, table);
	yield.heads = mem_alloc(table->chosen.n, sizeof(*yield.heads));
	if (table->chosen.n && yield_all(&yield, &err) < 0)
		run_problem(run, table, NULL, SEVERITY_ERROR, "csv_read_error", "%s", err.text);
	for (size_t i = 0; i < table->chosen.n; i++)
		strbuf_release(&yield.heads[i]);
	free(yield.heads);
	sums_release(&yield.sums);
}
