#include "study/norm/samples.h"

#include <stdlib.h>

#include "stream/record/write.h"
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

struct sample_writer {
	const struct norm_job *job;
	struct run_output *out;
	struct bound_table *table;
	struct sums sums;
	struct strbuf *heads; /* for each measure: how its samples begin; empty if it has none */
};

static void write_sample(void *context, size_t index, const struct entity_sum *figure)
{
	struct sample_writer *writer = context;
	const struct measure *measure = writer->table->chosen.v[index];
	struct strbuf *line = &writer->out->line;

	if (!writer->heads[index].len)
		return;
	line->len = 0;
	strbuf_add(line, writer->heads[index].p, writer->heads[index].len);
	record_put_str(line, "entity", figure->entity);
	if (figure->pid == NAME_NO_PID)
		record_put_str(line, "pid", NULL);
	else
		record_put_int(line, "pid", figure->pid);
	record_put_num(line, "value", sum_value(&writer->sums.v[index], measure, figure));
	record_put_str(line, "unit", measure->unit);
	record_put_int(line, "rows", figure->rows);
	run_output_end(writer->out);
}

static int64_t rows_kept(const struct sum *sum)
{
	int64_t rows = 0;

	for (size_t i = 0; i < sum->kept.n; i++)
		rows += sum->kept.v[i].rows;
	return rows;
}

static void write_coverage(struct sample_writer *writer, size_t index)
{
	const struct measure *measure = writer->table->chosen.v[index];
	const struct sum *sum = &writer->sums.v[index];
	struct run_output *out = writer->out;

	run_output_begin(out, "coverage");
	record_put_str(&out->line, "metric", measure->metric->key);
	record_put_str(&out->line, "csv_path", writer->table->file->path);
	record_put_int(&out->line, "rows", rows_kept(sum));
	record_put_num(&out->line, "ignored", sum_ignored(sum, measure));
	record_put_str(&out->line, "unit", measure->unit);
	run_output_end(out);
	*VEC_PUSH(out->measured) = measure->metric->key;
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
static void report_drops(struct sample_writer *writer, const struct measure *measure,
			 const struct sum *sum)
{
	if (!count_drops(sum, writer->table->file->engine ? DROP_TOTAL : DROP_IGNORED))
		return;

	char *reasons = describe_drops(&writer->table->sheet, measure, sum);
	int64_t count = count_drops(sum, DROP_REASONS);
	run_output_issue(writer->out, writer->table->file->path, measure->metric,
			 count_drops(sum, DROP_BLANK) ? SEVERITY_WARNING : SEVERITY_INFO,
			 "rows_filtered", "%s leaves out %lld %s: %s", measure->metric->key,
			 (long long)count, count == 1 ? "row" : "rows", reasons);
	free(reasons);
}

static void report_unfiltered(struct sample_writer *writer, const struct measure *measure,
			      const struct sum *sum)
{
	const struct metric *metric = measure->metric;

	if (metric->only_column && measure->only == COLUMN_NONE && sum->kept.n)
		run_output_issue(
			writer->out, writer->table->file->path, metric, SEVERITY_WARNING,
			"missing_columns",
			"%s counts every row and may be too high, since the table has no %s to choose by; export it with that column",
			metric->key, metric->only_column);
}

static void report_malformed(struct sample_writer *writer, const struct measure *measure,
			     const struct occurrences *cells)
{
	const struct sheet *sheet = &writer->table->sheet;
	char *quote = sheet_quote(sheet, cells->first, measure->value);
	const char *format = sheet->mark == ',' ? " with this table's decimal comma"
			     : sheet->mark	? " with this table's decimal point"
						: "";

	run_output_issue(writer->out, writer->table->file->path, measure->metric, SEVERITY_ERROR,
			 "csv_read_error",
			 "%s is not a %snumber%s, so %s is not read; correct or clear the cell",
			 quote, sheet->columns.v[measure->value].whole ? "whole " : "", format,
			 measure->metric->key);
	free(quote);
}

static void report_empty(struct sample_writer *writer, const struct measure *measure,
			 const struct sum *sum)
{
	char *reasons = describe_drops(&writer->table->sheet, measure, sum);

	run_output_issue(writer->out, writer->table->file->path, measure->metric, SEVERITY_WARNING,
			 "empty_after_cleaning", "this run has not measured %s: %s%s",
			 measure->metric->key,
			 *reasons ? "no row is left after " : "the table has no rows", reasons);
	free(reasons);
}

static bool serves_other_entities(const struct bound_table *table, const struct measure *measure)
{
	for (size_t i = 0; i < table->binding.measures.n; i++)
		if (table->binding.measures.v[i].entity != measure->entity)
			return true;
	return false;
}

/* In a table that is grouped by another column, WPA leaves the entities blank or counts them. */
static bool is_grouped_otherwise(const struct bound_table *table, const struct measure *measure,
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
		numbers += sum->kept.v[i].pid == NAME_NO_PID &&
			   number_is_any(span_of(sum->kept.v[i].entity));
	return 2 * numbers > sum->kept.n;
}

/* Has the run measured it? If not, an issue says why. */
static bool check_sum(struct sample_writer *writer, size_t index)
{
	const struct measure *measure = writer->table->chosen.v[index];
	const struct sum *sum = &writer->sums.v[index];
	int64_t on_purpose = sum->drops[DROP_IGNORED].count + sum->drops[DROP_BY_RULE].count;
	int64_t unusable = count_drops(sum, DROP_NO_ENTITY);

	if (sum->drops[DROP_MALFORMED].count) {
		report_malformed(writer, measure, &sum->drops[DROP_MALFORMED]);
		return false;
	}
	if (is_grouped_otherwise(writer->table, measure, sum)) {
		run_output_issue(writer->out, writer->table->file->path, measure->metric,
				 serves_other_entities(writer->table, measure) ? SEVERITY_INFO
									       : SEVERITY_WARNING,
				 "empty_after_cleaning",
				 "this run has not measured %s: the table is not grouped by %s",
				 measure->metric->key,
				 writer->table->sheet.columns.v[measure->entity].header);
		return false;
	}
	if (!sum->kept.n && (unusable || (!on_purpose && !writer->table->file->recorded))) {
		report_empty(writer, measure, sum);
		return false;
	}
	report_drops(writer, measure, sum);
	report_unfiltered(writer, measure, sum);
	return true;
}

static void report_table(struct sample_writer *writer)
{
	const struct table_text *text = &writer->table->sheet.text;
	const struct occurrences *doubtful = &writer->sums.doubtful_subtotals;
	const struct occurrences *short_rows = &writer->sums.short_rows;

	if (short_rows->count)
		run_output_issue(
			writer->out, writer->table->file->path, NULL, SEVERITY_WARNING,
			"short_rows",
			"line %lld: the row has fewer cells than the header (%lld in all); the last cells are taken as blank",
			table_text_line(text, short_rows->first), (long long)short_rows->count);
	if (doubtful->count)
		run_output_issue(
			writer->out, writer->table->file->path, NULL, SEVERITY_WARNING,
			"doubtful_subtotal",
			"line %lld: the row stands like a subtotal but is not the sum of those below, so it is counted (%lld in all); export the table with no group expanded",
			table_text_line(text, doubtful->first), (long long)doubtful->count);
}

static void drop_unknown_units(struct run_output *out, struct bound_table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->chosen.n; i++) {
		const struct measure *measure = table->chosen.v[i];
		const struct metric *metric = measure->metric;
		if (!measure->unit_is_unknown)
			table->chosen.v[kept++] = measure;
		else
			run_output_issue(
				out, table->file->path, metric, SEVERITY_ERROR, "unknown_unit",
				"%s cannot be converted for %s; end the header with its true unit in brackets, such as (ms) or (B)",
				measure->value == COLUMN_NONE
					? "a count of rows"
					: table->sheet.columns.v[measure->value].header,
				metric->key);
	}
	table->chosen.n = kept;
}

static void write_measure(struct sample_writer *writer, size_t index)
{
	const struct metric *metric = writer->table->chosen.v[index]->metric;
	const struct entity_sums *kept = &writer->sums.v[index].kept;
	struct strbuf *head = &writer->heads[index];

	record_begin(head, "sample");
	record_put_where(head, &writer->out->where);
	record_put_str(head, "block", metric->block->name);
	record_put_str(head, "metric", metric->key);
	write_coverage(writer, index);
	for (size_t i = 0; i < kept->n && !writer->job->options->rows; i++)
		write_sample(writer, index, &kept->v[i]);
}

/* The first reading has shown that the table is sound, so no row of a bad one is written. */
static int write_rows(struct sample_writer *writer, struct sum_request request, struct err *err)
{
	struct sums again = { 0 };

	request.on_row = write_sample;
	request.context = writer;
	int status = sums_read(&request, &again, err);
	sums_release(&again);
	return status;
}

static int write_measures(struct sample_writer *writer, struct err *err)
{
	const struct norm_job *job = writer->job;
	struct sum_request request = {
		.sheet = &writer->table->sheet,
		.binding = &writer->table->binding,
		.measures = writer->table->chosen.v,
		.count = writer->table->chosen.n,
		.ignored = &job->cfg->ignore_processes,
		.given_mark = job->given_mark,
		.threads = (unsigned)job->options->jobs,
	};

	if (sums_read(&request, &writer->sums, err) < 0)
		return -1;
	report_table(writer);
	for (size_t i = 0; i < request.count; i++)
		if (check_sum(writer, i))
			write_measure(writer, i);
	return job->options->rows ? write_rows(writer, request, err) : 0;
}

void samples_write(const struct norm_job *job, struct bound_table *table, struct run_output *out)
{
	struct sample_writer writer = { .job = job, .out = out, .table = table };
	struct err err;

	drop_unknown_units(out, table);
	writer.heads = mem_alloc(table->chosen.n, sizeof(*writer.heads));
	if (table->chosen.n && write_measures(&writer, &err) < 0)
		run_output_issue(out, table->file->path, NULL, SEVERITY_ERROR, "csv_read_error",
				 "%s", err.text);
	for (size_t i = 0; i < table->chosen.n; i++)
		strbuf_release(&writer.heads[i]);
	free(writer.heads);
	sums_release(&writer.sums);
}
