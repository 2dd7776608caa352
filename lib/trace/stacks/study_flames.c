#include "trace/stacks/study_flames.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "stream/record/outdir.h"
#include "stream/record/run_index.h"
#include "stream/record/series.h"
#include "trace/stacks/collect.h"
#include "trace/stacks/trace_flames.h"

/* The first that a trace type has a ranking of decides. */
static const char *const cpu_metrics[] = { "cpu_time", "cpu_sampled" };

struct plan {
	struct stage *st;
	const struct study_flames_options *options;
	struct series_set set;
	VEC(struct flame_job) jobs; /* one for each trace; by trace type, scenario and run */
	struct map announced;	    /* flame graphs that the stream has already */
	struct map strings;
};

/* The jobs of one trace type and scenario. */
struct scenario_jobs {
	struct flame_job *v;
	size_t n;
};

static void trace_take(struct plan *plan, struct record *rec)
{
	struct where where = record_where(rec);
	const char *path = record_str(rec, "path");

	if (!path) {
		stage_bad_record(plan->st, "a file needs a path");
		return;
	}
	*VEC_PUSH(plan->jobs) = (struct flame_job){
		.where = { map_intern(&plan->strings, where.trace_type),
			   map_intern(&plan->strings, where.scenario),
			   map_intern(&plan->strings, where.run) },
		.path = map_intern(&plan->strings, path),
	};
}

static void stream_read(struct plan *plan)
{
	for (struct record *rec; (rec = stage_read(plan->st));) {
		stage_pass(plan->st, rec);
		if (record_is(rec, "stat") && record_has(rec, "rank"))
			series_set_take(&plan->set, plan->st, rec);
		else if (record_is(rec, "file") && str_equal(record_str(rec, "kind"), "etl"))
			trace_take(plan, rec);
		else if (record_is(rec, "flame"))
			map_intern(&plan->announced, record_str(rec, "svg"));
	}
}

static int job_compare(const void *left, const void *right)
{
	const struct flame_job *a = left, *b = right;
	int order = where_compare(&a->where, &b->where);

	return order ? order : strcmp(a->path, b->path);
}

struct ranked_entity {
	long rank;
	const char *name;
};

static int ranked_compare(const void *left, const void *right)
{
	const struct ranked_entity *a = left, *b = right;

	return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : strcmp(a->name, b->name);
}

/* What it costs to record is left out. */
static void entities_choose(const struct plan *plan, const char *trace_type, const char *metric,
			    struct strlist *entities)
{
	VEC(struct ranked_entity) ranked = { 0 };
	size_t top = plan->options->top;

	for (size_t i = 0; i < plan->set.all.n; i++) {
		const struct series *s = &plan->set.all.v[i];

		if (s->entity && !strcmp(s->trace_type, trace_type) && !strcmp(s->metric, metric) &&
		    !config_is_recorder(stage_config(plan->st), metric, s->entity))
			*VEC_PUSH(ranked) = (struct ranked_entity){ s->rank, s->entity };
	}
	VEC_SORT(ranked, ranked_compare);
	for (size_t i = 0; i < ranked.n && (!top || entities->n < top); i++)
		if (strlist_find_nocase(entities, ranked.v[i].name) < 0)
			strlist_add(entities, ranked.v[i].name);
	free(ranked.v);
}

/* Of the runs that have a trace and the entity, the one nearest to the figure on the chart. */
static struct flame_job *typical_job(struct scenario_jobs jobs, const struct series *s)
{
	struct flame_job *best = NULL;
	double best_distance = INFINITY;

	for (size_t i = 0; i < jobs.n; i++) {
		for (size_t run = 0; run < s->n; run++) {
			double distance = fabs(s->values[run] - s->value);

			if (s->values[run] > 0 && distance < best_distance &&
			    !strcmp(s->runs[run], jobs.v[i].where.run)) {
				best = &jobs.v[i];
				best_distance = distance;
			}
		}
	}
	return best;
}

static void scenario_plan(const struct plan *plan, struct scenario_jobs jobs)
{
	const struct where *where = &jobs.v[0].where;
	struct strlist entities = { 0 };
	const char *metric = NULL;

	for (size_t i = 0; i < COUNT_OF(cpu_metrics) && !entities.n; i++) {
		metric = cpu_metrics[i];
		entities_choose(plan, where->trace_type, metric, &entities);
	}
	jobs.v[0].takes_busiest = !entities.n;
	for (size_t i = 0; i < entities.n; i++) {
		const struct series *s = series_find(&plan->set, where->trace_type, metric,
						     entities.v[i], where->scenario);
		struct flame_job *job = s ? typical_job(jobs, s) : NULL;

		if (job)
			strlist_add(&job->entities, entities.v[i]);
	}
	strlist_release(&entities);
}

static void scenario_draw(const struct plan *plan, struct scenario_jobs jobs)
{
	bool told = false;

	for (size_t i = 0; i < jobs.n && stage_ok(plan->st); i++) {
		const struct flame_job *job = &jobs.v[i];
		struct issue issue = { .severity = SEVERITY_INFO,
				       .kind = "no_samples",
				       .where = job->where };

		if (!job->entities.n && !job->takes_busiest)
			continue;
		stage_progress(plan->st, (size_t)(job - plan->jobs.v), plan->jobs.n, job->path);
		if (trace_flames_make(plan->st, job, plan->options, &plan->announced) || told)
			continue;
		stage_issue(plan->st, &issue, "no flame graphs from %s: " COLLECT_NO_SAMPLES,
			    job->path);
		told = true;
	}
}

static struct scenario_jobs scenario_at(const struct plan *plan, size_t first)
{
	struct scenario_jobs jobs = { &plan->jobs.v[first], 1 };

	while (first + jobs.n < plan->jobs.n &&
	       jobs.v[jobs.n].where.trace_type == jobs.v[0].where.trace_type &&
	       jobs.v[jobs.n].where.scenario == jobs.v[0].where.scenario)
		jobs.n++;
	return jobs;
}

static void study_draw(struct plan *plan)
{
	struct err err;

	if (outdir_mark(stage_dir(plan->st), &err) < 0) {
		stage_error(plan->st, "write_error", "%s", err.text);
		return;
	}
	VEC_SORT(plan->jobs, job_compare);
	for (size_t first = 0; first < plan->jobs.n;) {
		struct scenario_jobs jobs = scenario_at(plan, first);

		scenario_plan(plan, jobs);
		scenario_draw(plan, jobs);
		first += jobs.n;
	}
}

void study_flames_run(struct stage *st, const struct study_flames_options *options)
{
	struct plan plan = { .st = st, .options = options };

	stream_read(&plan);
	if (stage_ok(st) && !stage_input_broken(st) && plan.jobs.n)
		study_draw(&plan);
	for (size_t i = 0; i < plan.jobs.n; i++)
		strlist_release(&plan.jobs.v[i].entities);
	free(plan.jobs.v);
	series_set_release(&plan.set);
	map_release(&plan.announced);
	map_release(&plan.strings);
}
