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
	struct bound_table *table;
	struct sums sums;
	struct strbuf *heads; /* for each measure: how its samples begin; empty if it has none */
};

void table_issue(const struct bound_table *table, const struct metric *metric,
		 enum severity severity, const char *kind, const char *fmt, ...)
{
	struct issue issue = { .severity = severity,
			       .kind = kind,
			       .where = table->out->where,
			       .block = metric ? metric->block->name : NULL,
			       .metric = metric ? metric->key : NULL,
			       .csv_path = table->file->path };
	struct strbuf message = { 0 };

	STRBUF_ADD_VARARGS(&message, fmt);
	issues_add(&table->out->issues, &issue, "%s: %s", issue.csv_path, message.p);
	strbuf_release(&message);
}

void table_unreadable(const struct bound_table *table, const struct err *err)
{
	table_issue(table, NULL, SEVERITY_ERROR, "csv_read_error", "%s", err->text);
}

static void write_sample(void *context, size_t index, const struct entity_sum *figure)
{
	struct sample_writer *writer = context;
	const struct sum *sum = &writer->sums.v[index];
	struct strbuf *line = &writer->table->out->line;

	if (!writer->heads[index].len)
		return;
	line->len = 0;
	strbuf_add(line, writer->heads[index].p, writer->heads[index].len);
	record_put_str(line, "entity", figure->entity);
	if (figure->pid == NAME_NO_PID)
		record_put_str(line, "pid", NULL);
	else
		record_put_int(line, "pid", figure->pid);
	record_put_num(line, "value", sum_value(sum, figure));
	record_put_str(line, "unit", sum->measure->conversion.unit);
	record_put_int(line, "rows", figure->rows);
	run_output_end(writer->table->out);
}

static void put_ignored_by(struct strbuf *line, const struct sum *sum)
{
	const struct entity_sum *figures = sum->ignored.v;
	json_t *amounts = json_object();

	for (size_t start = 0, end = 0; start < sum->ignored.n; start = end) {
		while (end < sum->ignored.n && !strcmp(figures[end].entity, figures[start].entity))
			end++;
		json_object_set_new(amounts, figures[start].entity,
				    json_figure(sum_combined(sum, figures + start, end - start)));
	}
	record_put_json(line, "ignored_by", amounts);
	json_decref(amounts);
}

static void write_coverage(const struct norm_job *job, const struct bound_table *table,
			   const struct sum *sum)
{
	struct run_output *out = table->out;
	int64_t rows = 0;

	for (size_t i = 0; i < sum->kept.n; i++)
		rows += sum->kept.v[i].rows;
	run_output_begin(out, "coverage");
	record_put_str(&out->line, "metric", sum->measure->metric->key);
	record_put_str(&out->line, "csv_path", table->file->path);
	record_put_int(&out->line, "rows", rows);
	record_put_num(&out->line, "ignored", sum_combined(sum, sum->ignored.v, sum->ignored.n));
	if (sum->ignored.n)
		put_ignored_by(&out->line, sum);
	if (sum->has_processes)
		record_put_list(&out->line, "ignore_list", &job->cfg->ignore_processes);
	record_put_str(&out->line, "unit", sum->measure->conversion.unit);
	run_output_end(out);
	strlist_add(&out->measured, sum->measure->metric->key);
}

/* Gives the number of rows that were dropped for a reason before end. */
static int64_t count_drops(const struct sum *sum, enum drop end)
{
	int64_t count = 0;

	for (enum drop reason = DROP_TEXT; reason < end; reason++)
		count += sum->drops[reason].count;
	return count;
}

static char *describe_drops(const struct sheet *sheet, const struct sum *sum)
{
	struct strbuf text = { 0 };

	for (enum drop reason = DROP_TEXT; reason < DROP_REASONS; reason++) {
		const struct occurrences *drops = &sum->drops[reason];
		if (!drops->count)
			continue;
		strbuf_addf(&text, "%s%lld ", text.len ? ", " : "", (long long)drops->count);
		if (reason == DROP_UNSORTED)
			strbuf_addf(&text, "of unknown %s",
				    sheet->columns.v[sum->measure->only].header);
		else if (reason == DROP_NO_ENTITY)
			strbuf_addf(&text, "with a blank %s",
				    sheet->columns.v[sum->measure->entity].header);
		else
			strbuf_adds(&text, drop_phrases[reason]);
		if (reason > DROP_NEGATIVE)
			continue;
		char *quote = sheet_quote(sheet, drops->first, sum->measure->value);
		strbuf_addf(&text, " (%s)", quote);
		free(quote);
	}
	return strbuf_detach(&text);
}

/* What the config drops on purpose is counted, but is no reason to speak. Nor is our own TOTAL. */
static void report_drops(const struct bound_table *table, const struct sum *sum)
{
	if (!count_drops(sum, table->file->engine ? DROP_TOTAL : DROP_IGNORED))
		return;

	char *reasons = describe_drops(&table->sheet, sum);
	int64_t count = count_drops(sum, DROP_REASONS);
	table_issue(table, sum->measure->metric,
		    count_drops(sum, DROP_BLANK) ? SEVERITY_WARNING : SEVERITY_INFO,
		    "rows_filtered", "%s leaves out %lld %s: %s", sum->measure->metric->key,
		    (long long)count, count == 1 ? "row" : "rows", reasons);
	free(reasons);
}

static void report_unfiltered(const struct bound_table *table, const struct sum *sum)
{
	const struct metric *metric = sum->measure->metric;

	if (metric->only_column && sum->measure->only == COLUMN_NONE && sum->kept.n)
		table_issue(
			table, metric, SEVERITY_WARNING, "missing_columns",
			"%s counts every row and may be too high, since the table has no %s to choose by; export it with that column",
			metric->key, metric->only_column);
}

static void report_malformed(const struct bound_table *table, const struct sum *sum)
{
	const struct sheet *sheet = &table->sheet;
	char *quote = sheet_quote(sheet, sum->drops[DROP_MALFORMED].first, sum->measure->value);
	const char *format = sheet->mark == ',' ? " with this table's decimal comma"
			     : sheet->mark	? " with this table's decimal point"
						: "";

	table_issue(table, sum->measure->metric, SEVERITY_ERROR, "csv_read_error",
		    "%s is not a %snumber%s, so %s is not read; correct or clear the cell", quote,
		    sheet->columns.v[sum->measure->value].whole ? "whole " : "", format,
		    sum->measure->metric->key);
	free(quote);
}

static void report_empty(const struct bound_table *table, const struct sum *sum)
{
	char *reasons = describe_drops(&table->sheet, sum);

	table_issue(table, sum->measure->metric, SEVERITY_WARNING, "empty_after_cleaning",
		    "this run has not measured %s: %s%s", sum->measure->metric->key,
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
static bool is_grouped_otherwise(const struct bound_table *table, const struct sum *sum)
{
	const struct measure *measure = sum->measure;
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
static bool check_sum(const struct bound_table *table, const struct sum *sum)
{
	const struct measure *measure = sum->measure;
	int64_t on_purpose = sum->drops[DROP_IGNORED].count + sum->drops[DROP_BY_RULE].count;
	int64_t unusable = count_drops(sum, DROP_NO_ENTITY);

	if (sum->drops[DROP_MALFORMED].count) {
		report_malformed(table, sum);
		return false;
	}
	if (is_grouped_otherwise(table, sum)) {
		table_issue(table, measure->metric,
			    serves_other_entities(table, measure) ? SEVERITY_INFO
								  : SEVERITY_WARNING,
			    "empty_after_cleaning",
			    "this run has not measured %s: the table is not grouped by %s",
			    measure->metric->key, table->sheet.columns.v[measure->entity].header);
		return false;
	}
	if (!sum->kept.n && (unusable || (!on_purpose && !table->file->recorded))) {
		report_empty(table, sum);
		return false;
	}
	report_drops(table, sum);
	report_unfiltered(table, sum);
	return true;
}

static void report_table(const struct bound_table *table, const struct sums *sums)
{
	const struct table_text *text = &table->sheet.text;
	const struct occurrences *doubtful = &sums->doubtful_subtotals;
	const struct occurrences *short_rows = &sums->short_rows;

	if (short_rows->count)
		table_issue(
			table, NULL, SEVERITY_WARNING, "short_rows",
			"line %lld: the row has fewer cells than the header (%lld in all); the last cells are taken as blank",
			table_text_line(text, short_rows->first), (long long)short_rows->count);
	if (doubtful->count)
		table_issue(
			table, NULL, SEVERITY_WARNING, "doubtful_subtotal",
			"line %lld: the row stands like a subtotal but is not the sum of those below, so it is counted (%lld in all); export the table with no group expanded",
			table_text_line(text, doubtful->first), (long long)doubtful->count);
}

static void drop_unknown_units(struct bound_table *table)
{
	size_t kept = 0;

	for (size_t i = 0; i < table->chosen.n; i++) {
		const struct measure *measure = table->chosen.v[i];
		const struct metric *metric = measure->metric;
		if (!measure->conversion.impossible)
			table->chosen.v[kept++] = measure;
		else
			table_issue(
				table, metric, SEVERITY_ERROR, "unknown_unit",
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
	const struct sum *sum = &writer->sums.v[index];
	struct strbuf *head = &writer->heads[index];

	record_begin(head, "sample");
	record_put_where(head, &writer->table->out->where);
	record_put_str(head, "block", sum->measure->metric->block->name);
	record_put_str(head, "metric", sum->measure->metric->key);
	write_coverage(writer->job, writer->table, sum);
	for (size_t i = 0; i < sum->kept.n && !writer->job->options->rows; i++)
		write_sample(writer, index, &sum->kept.v[i]);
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
	report_table(writer->table, &writer->sums);
	for (size_t i = 0; i < request.count; i++)
		if (check_sum(writer->table, &writer->sums.v[i]))
			write_measure(writer, i);
	return job->options->rows ? write_rows(writer, request, err) : 0;
}

void samples_write(const struct norm_job *job, struct bound_table *table)
{
	struct sample_writer writer = { .job = job, .table = table };
	struct err err;

	drop_unknown_units(table);
	writer.heads = mem_alloc(table->chosen.n, sizeof(*writer.heads));
	if (table->chosen.n && write_measures(&writer, &err) < 0)
		table_unreadable(table, &err);
	for (size_t i = 0; i < table->chosen.n; i++)
		strbuf_release(&writer.heads[i]);
	free(writer.heads);
	sums_release(&writer.sums);
}
