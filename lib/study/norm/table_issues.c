#include "study/norm/table_issues.h"

#include <stdlib.h>

static const char *const drop_phrases[DROP_REASONS] = {
	[DROP_TEXT] = "with text for a number",
	[DROP_NOT_AVAILABLE] = "whose value is not available",
	[DROP_NEGATIVE] = "negative",
	[DROP_BLANK] = "without a value",
	[DROP_ENDLESS] = "never ended",
	[DROP_SUBTOTAL] = "subtotal",
	[DROP_NOTE] = "of remarks",
	[DROP_TOTAL] = "total",
	[DROP_IGNORED] = "of ignored processes",
	[DROP_BY_RULE] = "that the metric excludes",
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

	if (metric->only_column && metric->only_values.n && sum->measure->only == COLUMN_NONE &&
	    sum->kept.n)
		table_issue(
			table, metric, SEVERITY_WARNING, "missing_columns",
			"%s counts every row and may be too high, since the table has no %s to choose by; export it with that column",
			metric->key, metric->only_column);
}

/* The config cannot see a percentage whose sign is only in the table's header. */
static void report_summed_percentages(const struct bound_table *table, const struct sum *sum)
{
	const struct measure *measure = sum->measure;
	const struct metric *metric = measure->metric;

	if (metric->block->merge_entities && !metric->combine_given && sum->kept.n > 1 &&
	    str_equal(measure->conversion.unit, "%") &&
	    !column_is_process(&table->sheet.columns.v[measure->entity]))
		table_issue(
			table, metric, SEVERITY_WARNING, "summed_percentages",
			"the percentages of %s are added up; give the metric `unit: \"%%\"` for their mean, or `combine: sum`",
			metric->key);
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

static void report_excess(const struct bound_table *table, const struct sum *sum)
{
	const struct metric *metric = sum->measure->metric;

	if (sum->excess == EXCESS_OF_NAMES)
		table_issue(
			table, metric, SEVERITY_ERROR, "csv_read_error",
			"%s is left out: it has more than %d different names; export a shorter range, or leave it out of trace_metrics",
			metric->key, SUM_MAX_ENTITIES);
	else
		table_issue(table, metric, SEVERITY_ERROR, "csv_read_error",
			    "%s is left out: a sum is larger than 1.8e19, which no trace can give",
			    metric->key);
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

bool table_check_sum(const struct bound_table *table, const struct sum *sum)
{
	const struct measure *measure = sum->measure;
	int64_t on_purpose = sum->drops[DROP_IGNORED].count + sum->drops[DROP_BY_RULE].count;
	int64_t unusable = count_drops(sum, DROP_NO_ENTITY);

	if (sum->excess) {
		report_excess(table, sum);
		return false;
	}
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
	report_summed_percentages(table, sum);
	return true;
}

void table_report_rows(const struct bound_table *table, const struct sums *sums)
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

void table_report_summed_peaks(const struct bound_table *table, const struct sum *sum)
{
	const struct metric *metric = sum->measure->metric;
	bool is_summed = false;

	for (size_t i = 1; metric_sums_peaks(metric) && i < sum->kept.n; i++)
		is_summed |= metric->total != TOTAL_NONE ||
			     !str_compare_nocase(sum->kept.v[i].entity, sum->kept.v[i - 1].entity);
	if (is_summed)
		table_issue(
			table, metric, SEVERITY_INFO, "approximation",
			"a figure of several processes is a sum of peaks, which need not have come at one moment; that takes a table with a row and a %s for each snapshot, read without --rows",
			metric->time_columns.v[0]);
}
