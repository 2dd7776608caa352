#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/num.h"
#include "base/os.h"
#include "base/progress.h"

enum { MAX_WORKERS = 256, MAX_THREADS_ASKED = 1024 };

static atomic_uint thread_limit;     /* 0 until it is needed */
static atomic_uint busy_threads = 1; /* the first is the program's own */

void parallel_set_threads(unsigned count)
{
	thread_limit = count;
}

int parallel_read_environment(struct err *err)
{
	char *text = os_getenv("ETW_THREADS");
	int64_t count = 0;
	int status = 0;

	if (text &&
	    (!num_parse_int(span_of(text), &count) || count < 0 || count > MAX_THREADS_ASKED))
		status = err_set(err, "ETW_THREADS is '%s', but must be a number from 0 to %d",
				 text, MAX_THREADS_ASKED);
	else
		parallel_set_threads((unsigned)count);
	free(text);
	return status;
}

unsigned parallel_threads(void)
{
	if (!thread_limit)
		thread_limit = os_cpu_count();
	return thread_limit;
}

unsigned parallel_borrow(unsigned wanted)
{
	unsigned limit = wanted ? parallel_threads() : 0, busy = busy_threads, granted;

	do {
		unsigned spare = limit > busy ? limit - busy : 0;

		granted = wanted < spare ? wanted : spare;
	} while (granted && !atomic_compare_exchange_weak(&busy_threads, &busy, busy + granted));
	return granted;
}

void parallel_give_back(unsigned count)
{
	busy_threads -= count;
}

struct job_state {
	struct pool *pool;
	struct progress progress;
	bool has_news, is_done;
};

struct pool {
	const struct parallel *plan;
	struct os_monitor *monitor; /* guards the rest */
	size_t next;
	struct job_state *jobs;
};

static void progress_note(void *context, struct progress progress)
{
	struct job_state *job = context;

	os_monitor_enter(job->pool->monitor);
	job->progress = progress;
	job->has_news = true;
	os_monitor_wake_all(job->pool->monitor);
	os_monitor_leave(job->pool->monitor);
}

static void work_until_empty(void *arg)
{
	struct pool *pool = arg;

	os_monitor_enter(pool->monitor);
	while (pool->next < pool->plan->jobs) {
		size_t job = pool->next++;

		pool->jobs[job].pool = pool;
		os_monitor_leave(pool->monitor);
		progress_listen((struct progress_listener){ progress_note, &pool->jobs[job] });
		pool->plan->work(pool->plan->context, job);
		os_monitor_enter(pool->monitor);
		pool->jobs[job].is_done = true;
		os_monitor_wake_all(pool->monitor);
	}
	os_monitor_leave(pool->monitor);
	busy_threads--;
}

/* Passes the job's progress on meanwhile. */
static void wait_for(struct pool *pool, struct job_state *job)
{
	os_monitor_enter(pool->monitor);
	while (!job->is_done || job->has_news) {
		struct progress progress = job->progress;

		if (!job->has_news) {
			os_monitor_wait(pool->monitor);
			continue;
		}
		job->has_news = false;
		os_monitor_leave(pool->monitor);
		progress_tell(progress);
		os_monitor_enter(pool->monitor);
	}
	os_monitor_leave(pool->monitor);
}

/* All count as busy before the first starts, or it would borrow the places of the others. The
 * caller only waits, and so does not count until parallel_run() returns. */
static size_t workers_start(struct pool *pool, struct os_thread **threads, size_t wanted)
{
	size_t started = 0;

	busy_threads += (unsigned)wanted - 1;
	while (started < wanted && (threads[started] = os_thread_start(work_until_empty, pool)))
		started++;
	busy_threads -= (unsigned)(wanted - started) - !started;
	return started;
}

void parallel_run(const struct parallel *plan)
{
	struct pool pool = { plan, os_monitor_new(), 0,
			     mem_alloc(plan->jobs, sizeof(struct job_state)) };
	struct os_thread *threads[MAX_WORKERS];
	size_t wanted = plan->workers ? plan->workers : parallel_threads();

	if (wanted > plan->jobs)
		wanted = plan->jobs;
	if (wanted > MAX_WORKERS)
		wanted = MAX_WORKERS;

	size_t started = wanted > 1 ? workers_start(&pool, threads, wanted) : 0;

	for (size_t job = 0; job < plan->jobs; job++) {
		if (started)
			wait_for(&pool, &pool.jobs[job]);
		else
			plan->work(plan->context, job);
		if (plan->finish)
			plan->finish(plan->context, job);
	}
	busy_threads += started > 0;
	while (started)
		os_thread_join(threads[--started]);
	os_monitor_free(pool.monitor);
	free(pool.jobs);
}
