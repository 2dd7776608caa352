#include "study/norm/norm.h"

#include <stdlib.h>

#include "base/parallel.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/write.h"
#include "study/norm/discover.h"
#include "study/norm/run.h"

enum { MAX_LISTED_TABLES = 8, BATCH_RUNS = 64 };

struct norm {
	struct stage *st;
	struct norm_job job;
	VEC(struct run_tables) runs; /* in order of arrival */
	size_t batch;		     /* the first of those being read */
	struct map places;	     /* numbers the runs */
	struct map texts;
	struct map covered; /* what some run has measured, by coverage_key() */
	struct strbuf key;
};

static struct span key_of(struct norm *norm, const char *a, const char *b, const char *c)
{
	const char *parts[] = { a, b, c };

	norm->key.len = 0;
	for (size_t i = 0; i < COUNT_OF(parts) && parts[i]; i++)
		strbuf_add(&norm->key, parts[i], strlen(parts[i]) + 1);
	return strbuf_span(&norm->key);
}

/* The metric, a NUL and the trace type. Like config_trace_type(), this ignores case. */
static struct span coverage_key(struct norm *norm, const char *trace_type, const char *metric)
{
	key_of(norm, metric, NULL, NULL);
	strbuf_add_folded(&norm->key, span_of(trace_type));
	return strbuf_span(&norm->key);
}

static void add_table(struct norm *norm, struct where where, struct table_file file)
{
	size_t index =
		map_add(&norm->places, key_of(norm, where.trace_type, where.scenario, where.run));

	if (index == norm->runs.n)
		*VEC_PUSH(norm->runs) = (struct run_tables){
			.job = &norm->job,
			.out.where = { map_intern(&norm->texts, where.trace_type),
				       map_intern(&norm->texts, where.scenario),
				       map_intern(&norm->texts, where.run) },
		};
	file.path = map_intern(&norm->texts, file.path);
	file.engine = map_intern(&norm->texts, file.engine);
	*VEC_PUSH(norm->runs.v[index].files) = file;
}

static void take_file(struct norm *norm, struct record *rec)
{
	struct where where = record_where(rec);
	bool shared = record_flag(rec, "shared");
	struct table_file file = {
		.path = record_str(rec, "path"),
		.engine = record_str(rec, "engine"),
		.recorded = record_flag(rec, "recorded"),
		.services_only = shared || record_flag(rec, "services_only"),
	};
	const char *kind = record_str(rec, "kind");

	if (kind ? strcmp(kind, "csv") != 0 : file.path && !str_ends_nocase(file.path, ".csv"))
		return;
	if (shared)
		where.run = NULL;
	if (file.path)
		add_table(norm, where, file);
	else
		stage_bad_record(norm->st, "a file record needs a path");
}

static void take_stream(struct norm *norm)
{
	struct record *rec;

	while ((rec = stage_read(norm->st))) {
		if (record_is(rec, "file"))
			take_file(norm, rec);
		else if (record_is(rec, "coverage") && record_str(rec, "metric"))
			map_add(&norm->covered, coverage_key(norm, record_where(rec).trace_type,
							     record_str(rec, "metric")));
		stage_pass(norm->st, rec);
	}
}

static void take_operands(struct norm *norm)
{
	const struct strlist *operands = &norm->st->given.operands;
	struct where where = norm->job.options->where;
	struct strbuf line = { 0 };

	where.trace_type = words_or(where.trace_type, "General");
	where.scenario = words_or(where.scenario, "default");
	where.run = words_or(where.run, "Run1");
	for (size_t i = 0; i < operands->n; i++) {
		char *path = path_absolute(NULL, operands->v[i]);
		record_begin(&line, "file");
		record_put_where(&line, &where);
		record_put_str(&line, "kind", "csv");
		record_put_str(&line, "path", path);
		record_end(&line);
		stage_write(norm->st, strbuf_span(&line));
		add_table(norm, where, (struct table_file){ .path = path });
		free(path);
	}
	strbuf_release(&line);
}

static void read_run(void *context, size_t index)
{
	struct norm *norm = context;

	run_read(&norm->runs.v[norm->batch + index]);
}

static void write_run(void *context, size_t index)
{
	struct norm *norm = context;
	struct run_tables *run = &norm->runs.v[norm->batch + index];

	for (size_t i = 0; i < run->out.measured.n; i++)
		map_add(&norm->covered,
			coverage_key(norm, run->out.where.trace_type, run->out.measured.v[i]));
	run_output_flush(&run->out, norm->st);
	stage_progress(norm->st, norm->batch + index + 1, norm->runs.n, "runs read");
}

/* In batches, so that records do not pile up in memory while the next stage is slow. */
static void read_runs(struct norm *norm)
{
	const struct norm_options *options = norm->job.options;
	bool one_by_one = options->rows || norm->runs.n == 1;
	struct parallel plan = {
		.workers = one_by_one ? 1 : (unsigned)options->jobs,
		.context = norm,
		.work = read_run,
		.finish = write_run,
	};

	for (size_t i = 0; one_by_one && i < norm->runs.n; i++)
		norm->runs.v[i].out.direct = norm->st;
	for (; norm->batch < norm->runs.n && stage_ok(norm->st); norm->batch += plan.jobs) {
		size_t left = norm->runs.n - norm->batch;
		plan.jobs = left < BATCH_RUNS ? left : BATCH_RUNS;
		parallel_run(&plan);
	}
}

/* Of the runs of one trace type, or of all. The caller frees it. */
static char *list_headers(const struct norm *norm, const char *trace_type)
{
	struct strlist tables = { 0 };

	for (size_t r = 0; r < norm->runs.n; r++) {
		const struct run_tables *run = &norm->runs.v[r];
		if (trace_type && str_compare_nocase(run->out.where.trace_type, trace_type) != 0)
			continue;
		for (size_t i = 0; i < run->headers.n && tables.n <= MAX_LISTED_TABLES; i++)
			strlist_add_once(&tables, run->headers.v[i]);
	}
	if (tables.n > MAX_LISTED_TABLES) {
		free(tables.v[--tables.n]);
		strlist_add(&tables, "and more, which --discover lists");
	}
	char *list = tables.n ? strlist_join(&tables, "; ") : mem_strdup("none");
	strlist_release(&tables);
	return list;
}

static void report_unmet(struct norm *norm, const char *trace_type, const char *asked)
{
	const struct metric *metric = config_metric(norm->job.cfg, asked);
	char *headers = list_headers(norm, trace_type);
	char *aliases = strlist_join(&metric->aliases, " or ");
	struct issue issue = {
		.severity = SEVERITY_ERROR,
		.kind = "missing_columns",
		.where.trace_type = trace_type,
		.block = metric->block->name,
		.metric = asked,
	};

	stage_issue(norm->st, &issue, "no run%s%s yields %s%s%s. Tables and headers found: %s",
		    trace_type ? " of " : "", words_or(trace_type, ""), asked,
		    metric->key		   ? ", which needs the column "
		    : strpbrk(asked, "*?") ? ""
					   : ", which no block defines",
		    aliases, headers);
	free(headers);
	free(aliases);
}

static void check_globs(struct norm *norm)
{
	const struct strlist *globs = &norm->job.options->metrics;

	for (size_t g = 0; g < globs->n; g++) {
		bool met = false;
		for (size_t i = 0; i < norm->covered.n && !met; i++)
			met = str_glob(globs->v[g], norm->covered.keys[i].p);
		if (!met)
			report_unmet(norm, NULL, globs->v[g]);
	}
}

static bool has_tables_of(const struct norm *norm, const char *trace_type)
{
	for (size_t i = 0; i < norm->runs.n; i++)
		if (!str_compare_nocase(norm->runs.v[i].out.where.trace_type, trace_type))
			return true;
	return false;
}

/* Operands are of one trace type, so they are not held to the metrics of the others. */
static void check_trace_metrics(struct norm *norm)
{
	const struct config *cfg = norm->job.cfg;

	for (size_t t = 0; t < cfg->trace_types.n; t++) {
		const struct trace_type *type = &cfg->trace_types.v[t];
		if (norm->st->given.operands.n && !has_tables_of(norm, type->name))
			continue;
		for (size_t i = 0; i < type->metrics.n; i++) {
			const char *metric = type->metrics.v[i];
			if (!config_is_hidden(cfg, type->name, metric) &&
			    map_find(&norm->covered, coverage_key(norm, type->name, metric)) ==
				    MAP_NONE)
				report_unmet(norm, type->name, metric);
		}
	}
}

static struct metric *add_metric(struct block *block, char *key, const char *entity)
{
	struct metric *metric = VEC_PUSH(block->metrics);

	metric->block = block;
	metric->key = key;
	metric->entity_given = true;
	if (entity)
		strlist_add(&metric->entity_columns, entity);
	return metric;
}

/* The block that --entity and --value stand for. It claims every table. Without an entity, each
 * value is one figure. Without values, rows are counted. */
static struct block *ad_hoc_new(const char *entity, const struct strlist *values)
{
	struct block *block = mem_alloc(1, sizeof(*block));

	block->name = "ad_hoc";
	strlist_add(&block->filename_aliases, "*");
	for (size_t i = 0; i < values->n; i++)
		strlist_add(&add_metric(block, column_key(values->v[i]), entity)->aliases,
			    values->v[i]);
	if (!values->n)
		add_metric(block, mem_strdup("rows"), entity)->count_rows = true;
	return block;
}

static void ad_hoc_free(struct block *block)
{
	if (!block)
		return;
	for (size_t i = 0; i < block->metrics.n; i++) {
		free((char *)block->metrics.v[i].key);
		strlist_release(&block->metrics.v[i].aliases);
		strlist_release(&block->metrics.v[i].entity_columns);
	}
	free(block->metrics.v);
	strlist_release(&block->filename_aliases);
	free(block);
}

static void read_tables(struct norm *norm)
{
	const struct norm_options *options = norm->job.options;
	const struct config *cfg = norm->job.cfg;
	struct block *ad_hoc =
		norm->job.ad_hoc ? ad_hoc_new(options->entity, &options->values) : NULL;
	struct catalog *catalog = ad_hoc ? catalog_new(cfg, &ad_hoc, 1)
					 : catalog_new(cfg, cfg->blocks.v, cfg->blocks.n);

	norm->job.catalog = catalog;
	if (options->discover)
		discover_run(norm->st, norm->runs.v, norm->runs.n);
	else
		read_runs(norm);

	bool is_whole = stage_ok(norm->st) && !options->discover && !options->partial;
	if (is_whole && options->metrics.n)
		check_globs(norm);
	else if (is_whole && !ad_hoc)
		check_trace_metrics(norm);
	catalog_free(catalog);
	ad_hoc_free(ad_hoc);
}

static bool check_options(struct stage *st, const struct norm_options *options)
{
	const struct where *where = &options->where;

	if (options->decimal && strcmp(options->decimal, ".") != 0 &&
	    strcmp(options->decimal, ",") != 0)
		stage_usage(st, "--decimal takes . or , and not '%s'", options->decimal);
	else if ((where->trace_type || where->scenario || where->run) && !st->given.operands.n)
		stage_usage(
			st,
			"--trace-type, --scenario and --run are for tables named as operands; for a stream, give them to etw-find");
	else if (options->discover && (options->rows || options->entity || options->values.n))
		stage_usage(st, "--discover does not go with --rows, --entity or --value");
	return stage_ok(st);
}

static void norm_release(struct norm *norm)
{
	for (size_t i = 0; i < norm->runs.n; i++)
		run_release(&norm->runs.v[i]);
	free(norm->runs.v);
	map_release(&norm->places);
	map_release(&norm->texts);
	map_release(&norm->covered);
	strbuf_release(&norm->key);
}

void norm_run(struct stage *st, const struct norm_options *options)
{
	struct norm norm = {
		.st = st,
		.job.options = options,
		.job.ad_hoc = options->entity || options->values.n,
		.job.given_mark = *(words_or(options->decimal, "")),
	};

	if (options->discover)
		st->out.rendering = RENDER_NOTHING;
	if (!check_options(st, options))
		return;
	take_stream(&norm);
	take_operands(&norm);
	if (stage_ok(st) && norm.runs.n) {
		norm.job.cfg = stage_config(st);
		read_tables(&norm);
	} else if (stage_ok(st) && options->discover) {
		stage_error(st, "no_files",
			    "there is no table to look at; traces need etw-export first");
	}
	norm_release(&norm);
}
