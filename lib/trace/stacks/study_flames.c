#include "trace/stacks/study_flames.h"

#include <math.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/search.h"
#include "stream/record/outdir.h"
#include "stream/record/run_index.h"
#include "stream/record/series.h"
#include "trace/stacks/source.h"
#include "trace/stacks/trace_flames.h"

/* The first that a trace type has a ranking of decides. */
static const char *const cpu_metrics[] = { "cpu_time", "cpu_sampled" };

#define ALLOCATION_METRIC "alloc_size"

struct studied_run {
	const char *origin; /* as in a flame_job */
	const char *tables; /* as well */
	bool has_trace;
};

struct flame_study {
	struct cache_batch batch; /* a job for each trace; by trace type, scenario and run */
	const struct study_flames_options *options;
	struct series_set set;
	struct run_index index;
	VEC(struct studied_run) runs; /* by the index's numbers */
	struct where unsampled;	      /* of the last trace that was said to have no samples */
};

static void run_take(struct flame_study *study, struct record *rec)
{
	size_t number = run_index_of(&study->index, rec);

	if (number == study->runs.n)
		(void)VEC_PUSH(study->runs);
	if (record_is(rec, "file") && str_equal(record_str(rec, "engine"), "native") &&
	    record_str(rec, "path"))
		study->runs.v[number].tables =
			cache_batch_keep(&study->batch, path_dir(record_str(rec, "path")));
	else if (record_is(rec, "file"))
		study->runs.v[number].has_trace |= str_equal(record_str(rec, "kind"), "etl");
	else if (record_str(rec, "trace_id"))
		study->runs.v[number].origin = cache_batch_keep(
			&study->batch,
			str_format("%s %.3f %.3f", record_str(rec, "trace_id"),
				   record_num(rec, "start_ms"), record_num(rec, "end_ms")));
}

static void stream_read(struct flame_study *study)
{
	struct stage *st = study->batch.stage;

	for (struct record *rec; (rec = stage_read(st));) {
		stage_pass(st, rec);
		if (record_is(rec, "run") ||
		    (record_is(rec, "file") && !record_flag(rec, "shared")))
			run_take(study, rec);
		if (record_is(rec, "stat") && record_has(rec, "rank"))
			series_set_take(&study->set, st, rec);
		else if (record_is(rec, "flame") || record_is(rec, "alloc_flame"))
			map_intern(&study->batch.announced, record_str(rec, "svg"));
		else
			cache_batch_take(&study->batch, rec);
	}
}

static int job_compare(const void *left, const void *right)
{
	const struct cache_job *a = left, *b = right;
	int order = where_compare(&a->where, &b->where);

	return order ? order : strcmp(a->request.source, b->request.source);
}

/* The batch has one copy of each name, and so has the index. */
static bool scenario_is_same(const struct where *a, const struct where *b)
{
	return a->trace_type == b->trace_type && a->scenario == b->scenario;
}

static int ranked_compare(const void *left, const void *right)
{
	const struct series *a = left, *b = right;

	return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : strcmp(a->entity, b->entity);
}

/* What it costs to record is left out. */
static void entities_choose(const struct flame_study *study, const char *trace_type,
			    const char *metric, struct strlist *entities)
{
	VEC(struct series) ranked = { 0 };
	size_t top = study->options->top;

	for (size_t i = 0; i < study->set.all.n; i++) {
		const struct series *s = &study->set.all.v[i];

		if (s->entity && !strcmp(s->trace_type, trace_type) && !strcmp(s->metric, metric) &&
		    !config_is_recorder(stage_config(study->batch.stage), metric, s->entity))
			*VEC_PUSH(ranked) = *s;
	}
	VEC_SORT(ranked, ranked_compare);
	for (size_t i = 0; i < ranked.n && (!top || entities->n < top); i++)
		if (strlist_find_nocase(entities, ranked.v[i].entity) < 0)
			strlist_add(entities, ranked.v[i].entity);
	free(ranked.v);
}

/* Of the runs that have a trace and the entity, the one nearest to the figure on the chart. */
static struct flame_job *typical_job(const struct cache_job *jobs, size_t count,
				     const struct series *s)
{
	struct flame_job *best = NULL;
	double best_distance = INFINITY;

	for (size_t i = 0; i < count; i++) {
		for (size_t run = 0; run < s->n; run++) {
			double distance = fabs(s->values[run] - s->value);

			if (s->values[run] > 0 && distance < best_distance &&
			    !strcmp(s->runs[run], jobs[i].where.run)) {
				best = jobs[i].data;
				best_distance = distance;
			}
		}
	}
	return best;
}

static bool job_has_work(const struct flame_job *job)
{
	return job->entities.n || job->takes_busiest || job->takes_allocations;
}

/* The typical run of the process that allocates most. Without a ranking of that, it is a run that
 * is read anyway, so that a study without .NET costs no more. */
static struct flame_job *allocation_job(const struct flame_study *study,
					const struct cache_job *jobs, size_t count)
{
	const struct where *where = &jobs[0].where;
	struct strlist entities = { 0 };
	struct flame_job *job = NULL, *read_anyway = NULL;

	for (size_t i = count; i-- > 0;)
		if (job_has_work(jobs[i].data))
			read_anyway = jobs[i].data;
	entities_choose(study, where->trace_type, ALLOCATION_METRIC, &entities);
	for (size_t i = 0; i < entities.n && !job; i++) {
		const struct series *s =
			series_find(&study->set, where->trace_type, ALLOCATION_METRIC,
				    entities.v[i], where->scenario);

		job = s ? typical_job(jobs, count, s) : NULL;
	}
	strlist_release(&entities);
	return job ? job : read_anyway;
}

/* The jobs are those of one trace type and scenario. */
static void scenario_plan(const struct flame_study *study, const struct cache_job *jobs,
			  size_t count)
{
	const struct where *where = &jobs[0].where;
	struct strlist entities = { 0 };
	const char *metric = NULL;

	for (size_t i = 0; i < COUNT_OF(cpu_metrics) && !entities.n; i++) {
		metric = cpu_metrics[i];
		entities_choose(study, where->trace_type, metric, &entities);
	}
	((struct flame_job *)jobs[0].data)->takes_busiest = !entities.n;
	for (size_t i = 0; i < entities.n; i++) {
		const struct series *s = series_find(&study->set, where->trace_type, metric,
						     entities.v[i], where->scenario);
		struct flame_job *job = s ? typical_job(jobs, count, s) : NULL;

		if (job)
			strlist_add(&job->entities, entities.v[i]);
	}
	strlist_release(&entities);

	struct flame_job *allocating = allocation_job(study, jobs, count);
	if (allocating)
		allocating->takes_allocations = true;
}

/* Leaves only the jobs that have something to draw. */
static void study_plan(struct flame_study *study)
{
	struct cache_job *jobs = study->batch.jobs.v;
	size_t count = study->batch.jobs.n, kept = 0;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && scenario_is_same(&jobs[first].where, &jobs[end].where))
			end++;
		scenario_plan(study, &jobs[first], end - first);
	}
	for (size_t i = 0; i < count; i++)
		if (job_has_work(jobs[i].data))
			jobs[kept++] = jobs[i];
	study->batch.jobs.n = kept;
}

/* A lack of samples is told once for each scenario. */
static void job_announce(struct cache_job *job)
{
	struct flame_study *study = job->batch->context;
	struct issue issue = { SEVERITY_INFO, "no_samples", .where = job->where };

	if (trace_flames_announce(job) || scenario_is_same(&job->where, &study->unsampled))
		return;
	stage_issue(study->batch.stage, &issue, "no flame graphs from %s: %s", job->request.source,
		    cpu_stack_source.absence);
	study->unsampled = job->where;
}

static void job_prepare(struct flame_study *study, struct cache_job *job, struct flame_job *wanted)
{
	struct cache_batch *batch = &study->batch;
	size_t number = run_index_add(&study->index, &job->where);

	wanted->config = stage_config(batch->stage);
	wanted->options = study->options;
	wanted->folder = cache_batch_run_dir(batch, "stacks", &job->where);
	wanted->origin = number < study->runs.n ? study->runs.v[number].origin : NULL;
	wanted->tables = number < study->runs.n ? study->runs.v[number].tables : NULL;
	job->request.dir =
		cache_batch_keep(batch, path_join(stage_dir(batch->stage), wanted->folder));
	job->data = wanted;
}

static bool scenario_has_trace(const struct flame_study *study, const struct where *where)
{
	for (size_t i = 0; i < study->runs.n; i++)
		if (study->runs.v[i].has_trace && scenario_is_same(&study->index.all.v[i], where))
			return true;
	return false;
}

/* Announces what was drawn of the scenarios whose traces are gone. False if that is nothing. */
static bool study_recall(struct flame_study *study)
{
	bool has_any = false;

	for (size_t i = 0; i < study->runs.n; i++) {
		struct cache_job job = { &study->batch, study->index.all.v[i],
					 .request = study->batch.request };
		struct flame_job wanted = { 0 };

		if (study->runs.v[i].has_trace || !study->runs.v[i].origin)
			continue;
		job_prepare(study, &job, &wanted);
		if (trace_flames_recall(&job) && !scenario_has_trace(study, &job.where))
			has_any |= trace_flames_announce(&job);
		cache_job_release(&job);
	}
	return has_any;
}

static void study_draw(struct flame_study *study)
{
	struct cache_batch *batch = &study->batch;
	size_t count = batch->jobs.n;
	struct flame_job *wanted = mem_alloc(count, sizeof *wanted);

	VEC_SORT(batch->jobs, job_compare);
	for (size_t i = 0; i < count; i++)
		job_prepare(study, &batch->jobs.v[i], &wanted[i]);
	study_plan(study);
	cache_batch_run(batch);
	for (size_t i = 0; i < count; i++)
		strlist_release(&wanted[i].entities);
	free(wanted);
}

static void study_add(struct flame_study *study)
{
	struct stage *st = study->batch.stage;
	bool one_trace = study->options->one_trace;
	struct err err;

	if (one_trace && (study->runs.n != 1 || !study->runs.v->origin)) {
		if (study_flames_names_symbols(study->options))
			stage_warn(
				st, "no_effect",
				"--symbols has no effect without --stacks, since the input is not one trace");
		return;
	}

	bool has_recalled = study_recall(study);

	if (study->batch.jobs.n && outdir_mark(stage_dir(st), &err) < 0)
		stage_error(st, "write_error", "%s", err.text);
	else if (study->batch.jobs.n)
		study_draw(study);
	else if (study->set.all.n && !has_recalled && !one_trace)
		stage_warn(st, "no_flame",
			   "there are no flame graphs: they need traces, and the input has none");
}

void study_flames_run(struct stage *st, const struct study_flames_options *options)
{
	struct flame_study study = { .options = options };

	study.batch = (struct cache_batch){
		.stage = st,
		.kind = "etl",
		.failure_kind = "no_flame",
		.request = { .slot = "flames", .engine = "stacks", .force = options->force },
		.workers = 1,
		.fetch = trace_flames_fetch,
		.announce = job_announce,
		.context = &study,
	};
	stream_read(&study);
	if (stage_ok(st) && !st->input_broken)
		study_add(&study);
	run_index_release(&study.index);
	free(study.runs.v);
	cache_batch_release(&study.batch);
	series_set_release(&study.set);
}
