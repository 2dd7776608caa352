/* Decides which table of a run serves which metric. */
#include "study/norm/run.h"

#include <stdlib.h>

#include "base/path.h"
#include "stream/record/write.h"
#include "study/norm/hosted_services.h"

/* A table that could serve a metric. */
struct offer {
	struct run_table *table;
	const struct measure *measure;
	size_t metric; /* the number of its key */
};

void run_begin_record(struct run *run, const char *type)
{
	record_begin(&run->line, type);
	record_put_where(&run->line, &run->where);
}

void run_end_record(struct run *run)
{
	record_end(&run->line);
	if (run->direct) {
		stage_write(run->direct, strbuf_span(&run->line));
		return;
	}
	strbuf_add(&run->records, run->line.p, run->line.len);
	strbuf_addc(&run->records, '\n');
}

void run_problem(struct run *run, const struct run_table *table, const struct metric *metric,
		 enum severity severity, const char *kind, const char *fmt, ...)
{
	struct strbuf message = { 0 };
	va_list args;

	strbuf_addf(&message, "%s: ", table->file->path);
	va_start(args, fmt);
	strbuf_vaddf(&message, fmt, args);
	va_end(args);
	*VEC_PUSH(run->problems) = (struct problem){
		.issue = { .severity = severity,
			   .kind = kind,
			   .where = run->where,
			   .block = metric ? metric->block->name : NULL,
			   .metric = metric ? metric->key : NULL,
			   .csv_path = table->file->path },
		.message = strbuf_detach(&message),
	};
}

int run_open_sheet(const struct norm_job *job, const struct table_file *file, struct sheet *sheet,
		   struct err *err)
{
	if (file->engine && strcmp(file->engine, "wpa") != 0) {
		sheet->mark = '.';
		sheet->is_flat = true;
	}
	if (content_open(&sheet->content, file->path, err) < 0)
		return -1;
	return sheet_find_header(sheet, catalog_headers(job->catalog), err);
}

static bool is_wanted(const struct run *run, const struct metric *metric)
{
	const struct norm_job *job = run->job;

	if (job->options->metrics.n)
		return strlist_matches(&job->options->metrics, metric->key);
	return job->ad_hoc || config_wants(job->cfg, run->where.trace_type, metric->key);
}

static bool is_named_processes(const struct run_table *table)
{
	char *stem = catalog_stem(table->file->path);
	bool named = str_starts(stem, "processes");

	free(stem);
	return named;
}

/* A CPU table may show command lines too, but it does not list every process. */
static bool lists_services(const struct run *run, const struct run_table *table)
{
	if (run->job->ad_hoc || !services_are_in(&table->sheet))
		return false;
	return table->file->services_only || !table->binding.claimed || is_named_processes(table) ||
	       sheet_column(&table->sheet, "hostedservices") != COLUMN_NONE;
}

static bool has_yielded(const struct run *run, const char *metric)
{
	for (size_t i = 0; i < run->yielded.n; i++)
		if (!strcmp(run->yielded.v[i], metric))
			return true;
	return false;
}

static void warn_of_missing(struct run *run, const struct run_table *table, const char *headers)
{
	const struct norm_job *job = run->job;
	const struct trace_type *type = config_trace_type(job->cfg, run->where.trace_type);
	bool is_useless = !table->binding.measures.n && !table->file->engine;

	for (size_t i = 0; i < table->binding.missing.n; i++) {
		const struct metric *metric = table->binding.missing.v[i];
		bool asked = type && strlist_find(&type->metrics, metric->key) >= 0;
		if (!is_wanted(run, metric) || (metric->block->built_in && !is_useless && !asked))
			continue;
		if (!is_useless && has_yielded(run, metric->key))
			continue;
		char *values = strlist_join(&metric->aliases, " or ");
		char *entities = strlist_join(&metric->entity_columns, " or ");
		bool needs_entity = metric->entity_given && metric->entity_columns.n;
		run_problem(run, table, metric, job->ad_hoc ? SEVERITY_ERROR : SEVERITY_WARNING,
			    "missing_columns", "%s needs the column %s%s%s; the headers are %s",
			    metric->key, values, needs_entity ? " beside " : "",
			    needs_entity ? entities : "", headers);
		free(values);
		free(entities);
		if (is_useless && metric->block->built_in)
			return;
	}
}

static void warn_if_unused(struct run *run, const struct run_table *table)
{
	if (!table->sheet.columns.n)
		return;

	char *headers = sheet_headers(&table->sheet);
	bool is_known = table->binding.claimed || table->binding.measures.n ||
			table->file->engine || table->file->services_only ||
			lists_services(run, table);
	warn_of_missing(run, table, headers);
	if (!is_known && !run->job->options->metrics.n)
		run_problem(
			run, table, NULL, SEVERITY_WARNING, "unknown_block",
			"no block reads this table, whose headers are %s; --discover suggests one",
			headers);
	strlist_take(&run->headers, str_format("%s (%s)", path_name(table->file->path), headers));
	free(headers);
}

/* A run may have more tables than a process may have open files. */
static void put_aside(struct run_table *table)
{
	if (!table->sheet.content.copied)
		content_close(&table->sheet.content);
}

static void survey(struct run *run, struct run_table *table)
{
	struct err err;

	if (run_open_sheet(run->job, table->file, &table->sheet, &err) < 0) {
		run_problem(run, table, NULL, SEVERITY_ERROR, "csv_read_error", "%s", err.text);
		sheet_release(&table->sheet);
	} else if (!table->file->services_only) {
		catalog_bind(run->job->catalog, &table->sheet, table->file->path, &table->binding);
	}
	table->size = table->sheet.content.size;
	put_aside(table);
}

static bool take_up(struct run *run, struct run_table *table)
{
	struct content *content = &table->sheet.content;
	struct err err;

	if (content->copied)
		return true;
	int status = content_open(content, table->file->path, &err);
	if (!status && content->size != table->size)
		status = err_set(&err, "the file changed while it was being read");
	if (status < 0)
		run_problem(run, table, NULL, SEVERITY_ERROR, "csv_read_error", "%s", err.text);
	return !status;
}

static bool has_measured(const struct offer *offer)
{
	return !offer->measure->unit_is_unknown &&
	       (offer->table->sheet.has_rows || offer->table->file->recorded);
}

/* The lower, the better. Tables are in order of name, so the first of equals wins. */
static int offer_rank(const struct offer *offer)
{
	return !has_measured(offer) << 2 | !offer->measure->by_name << 1 |
	       (offer->table->file->engine != NULL);
}

static void warn_of_duplicate(struct run *run, const struct offer *best, const struct offer *other)
{
	bool is_stranger = best->measure->by_name && !other->measure->by_name &&
			   (other->table->file->engine || other->table->binding.claimed);

	if (other->table == best->table || is_stranger || !has_measured(other))
		return;
	run_problem(run, other->table, other->measure->metric, SEVERITY_WARNING, "duplicate_table",
		    "%s comes from %s and not from this table, since they are in one run",
		    other->measure->metric->key, path_name(best->table->file->path));
}

static void choose_tables(struct run *run, struct run_table *tables)
{
	VEC(struct offer) offers = { 0 };
	struct map keys = { 0 };

	for (size_t t = 0; t < run->files.n; t++) {
		for (size_t m = 0; m < tables[t].binding.measures.n; m++) {
			const struct measure *measure = &tables[t].binding.measures.v[m];
			if (is_wanted(run, measure->metric))
				*VEC_PUSH(offers) =
					(struct offer){ &tables[t], measure,
							map_add(&keys,
								span_of(measure->metric->key)) };
		}
	}

	struct offer *best = mem_alloc(keys.n, sizeof(*best));
	for (size_t i = 0; i < offers.n; i++) {
		const struct offer *offer = &offers.v[i];
		if (!best[offer->metric].table ||
		    offer_rank(offer) < offer_rank(&best[offer->metric]))
			best[offer->metric] = *offer;
	}
	for (size_t i = 0; i < offers.n; i++) {
		const struct offer *offer = &offers.v[i];
		if (offer->measure == best[offer->metric].measure)
			*VEC_PUSH(offer->table->chosen) = offer->measure;
		else
			warn_of_duplicate(run, &best[offer->metric], offer);
	}
	free(offers.v);
	free(best);
	map_release(&keys);
}

static void write_services(struct run *run, struct hosts *hosts)
{
	hosts_sort(hosts);
	for (size_t i = 0; i < hosts->all.n; i++) {
		run_begin_record(run, "service");
		if (!run->where.run) {
			record_put_str(&run->line, "run", NULL);
			record_put_bool(&run->line, "shared", true);
		}
		record_put_int(&run->line, "pid", hosts->all.v[i].pid);
		record_put_str(&run->line, "process", hosts->all.v[i].process);
		record_put_list(&run->line, "services", &hosts->all.v[i].services);
		run_end_record(run);
	}
}

static void read_table(struct run *run, struct run_table *table, struct hosts *hosts)
{
	bool has_services = lists_services(run, table);
	struct err err;

	if ((table->chosen.n || has_services) && take_up(run, table)) {
		if (table->chosen.n)
			run_yield(run, table);
		if (has_services && services_read(&table->sheet, hosts, &err) < 0)
			run_problem(run, table, NULL, SEVERITY_ERROR, "csv_read_error", "%s",
				    err.text);
	}
	content_close(&table->sheet.content);
}

/* svc-resolve restores a snapshot's cut names from the run's other samples, which --metric may
 * leave out. */
static bool needs_whole_names(const struct run *run, const struct run_table *tables)
{
	for (size_t t = 0; run->job->options->metrics.n && t < run->files.n; t++)
		for (size_t m = 0; m < tables[t].chosen.n; m++)
			if (str_starts(tables[t].chosen.v[m]->metric->key, "ram_"))
				return true;
	return false;
}

static int compare_files(const void *left, const void *right)
{
	const struct table_file *a = left;
	const struct table_file *b = right;
	int order = str_compare_natural(path_name(a->path), path_name(b->path));

	return order ? order : strcmp(a->path, b->path);
}

static void sort_files(struct run *run)
{
	size_t kept = 0;

	VEC_SORT(run->files, compare_files);
	for (size_t i = 0; i < run->files.n; i++) {
		if (kept && !strcmp(run->files.v[kept - 1].path, run->files.v[i].path))
			run->files.v[kept - 1].recorded |= run->files.v[i].recorded;
		else
			run->files.v[kept++] = run->files.v[i];
	}
	run->files.n = kept;
}

void run_read(struct run *run)
{
	/* The PIDs that a shared table knows show which run it was taken from. */
	struct hosts hosts = { .with_unresolved = !run->where.run };

	sort_files(run);
	struct run_table *tables = mem_alloc(run->files.n, sizeof(*tables));
	for (size_t i = 0; i < run->files.n; i++) {
		tables[i].file = &run->files.v[i];
		survey(run, &tables[i]);
	}
	choose_tables(run, tables);
	hosts.with_long_names = needs_whole_names(run, tables);
	for (size_t i = 0; i < run->files.n; i++)
		read_table(run, &tables[i], &hosts);
	write_services(run, &hosts);
	for (size_t i = 0; i < run->files.n; i++) {
		warn_if_unused(run, &tables[i]);
		sheet_release(&tables[i].sheet);
		binding_release(&tables[i].binding);
		free(tables[i].chosen.v);
	}
	hosts_release(&hosts);
	free(tables);
}

void run_write(struct run *run, struct stage *st)
{
	for (const char *line = strbuf_str(&run->records); *line;) {
		const char *end = strchr(line, '\n');
		stage_write(st, (struct span){ line, (size_t)(end - line) });
		line = end + 1;
	}
	for (size_t i = 0; i < run->problems.n; i++) {
		stage_issue(st, &run->problems.v[i].issue, "%s", run->problems.v[i].message);
		free(run->problems.v[i].message);
	}
	run->problems.n = 0;
	strbuf_release(&run->records);
	strbuf_release(&run->line);
}

void run_release(struct run *run)
{
	free(run->files.v);
	free(run->problems.v);
	free(run->yielded.v);
	strlist_release(&run->headers);
}
