#include "study/norm/samples.h"

#include <stdlib.h>

#include "stream/record/write.h"
#include "study/norm/levels.h"
#include "study/norm/table_issues.h"
#include "study/services/host_id.h"

struct sample_writer {
	const struct norm_job *job;
	struct bound_table *table;
	struct sums sums;
	struct levels *levels; /* for each measure */
	struct strbuf *heads;  /* for each measure: how its samples begin; empty if it has none */
};

/* course may be NULL. */
static void write_sample(struct sample_writer *writer, size_t index,
			 const struct entity_sum *figure, const struct level_course *course)
{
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
		host_id_put(line, figure->pid);
	record_put_num(line, "value", course ? course->peak : sum_value(sum, figure));
	record_put_str(line, "unit", sum->measure->conversion.unit);
	record_put_int(line, "rows", figure->rows);
	if (course)
		levels_put(line, course);
	run_output_end(writer->table->out);
}

static void write_row(void *context, size_t index, const struct entity_sum *figure,
		      const struct row *row)
{
	(void)row;
	write_sample(context, index, figure, NULL);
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
	const struct level_course *courses = writer->levels[index].courses;
	struct strbuf *head = &writer->heads[index];

	record_begin(head, "sample");
	record_put_where(head, &writer->table->out->where);
	record_put_str(head, "block", sum->measure->metric->block->name);
	record_put_str(head, "metric", sum->measure->metric->key);
	write_coverage(writer->job, writer->table, sum);
	for (size_t i = 0; i < sum->kept.n && !writer->job->options->rows; i++)
		write_sample(writer, index, &sum->kept.v[i], courses ? &courses[i] : NULL);
	if (!courses)
		table_report_summed_peaks(writer->table, sum);
}

/* The first reading has shown that the table is sound, so no row of a bad one is written. */
static int write_rows(struct sample_writer *writer, struct sum_request request, struct err *err)
{
	struct sums again = { 0 };

	request.on_row = write_row;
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

	if (sums_read(&request, &writer->sums, err) < 0 ||
	    (!job->options->rows && levels_read(request, &writer->sums, writer->levels, err) < 0))
		return -1;
	table_report_rows(writer->table, &writer->sums);
	for (size_t i = 0; i < request.count; i++)
		if (table_check_sum(writer->table, &writer->sums.v[i]))
			write_measure(writer, i);
	return job->options->rows ? write_rows(writer, request, err) : 0;
}

void samples_write(const struct norm_job *job, struct bound_table *table)
{
	struct sample_writer writer = { .job = job, .table = table };
	struct err err;

	drop_unknown_units(table);
	writer.heads = mem_alloc(table->chosen.n, sizeof(*writer.heads));
	writer.levels = mem_alloc(table->chosen.n, sizeof(*writer.levels));
	if (table->chosen.n && write_measures(&writer, &err) < 0)
		table_unreadable(table, &err);
	for (size_t i = 0; i < table->chosen.n; i++) {
		strbuf_release(&writer.heads[i]);
		levels_release(&writer.levels[i]);
	}
	free(writer.levels);
	free(writer.heads);
	sums_release(&writer.sums);
}
