#include "base/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/os.h"

enum { MAX_WORKERS = 256 };

static atomic_uint thread_limit;     /* 0 until it is needed */
static atomic_uint busy_threads = 1; /* the first is the program's own */

void parallel_set_threads(unsigned count)
{
	thread_limit = count;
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

struct pool {
	const struct parallel *plan;
	struct os_monitor *monitor; /* guards next and done */
	size_t next;
	bool *done;
};

static void work_until_empty(void *arg)
{
	struct pool *pool = arg;

	os_monitor_enter(pool->monitor);
	while (pool->next < pool->plan->jobs) {
		size_t job = pool->next++;
		os_monitor_leave(pool->monitor);
		pool->plan->work(pool->plan->context, job);
		os_monitor_enter(pool->monitor);
		pool->done[job] = true;
		os_monitor_wake_all(pool->monitor);
	}
	os_monitor_leave(pool->monitor);
	busy_threads--;
}

static void wait_for(struct pool *pool, size_t job)
{
	os_monitor_enter(pool->monitor);
	while (!pool->done[job])
		os_monitor_wait(pool->monitor);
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
	struct pool pool = { plan, os_monitor_new(), 0, mem_alloc(plan->jobs, sizeof(bool)) };
	struct os_thread *threads[MAX_WORKERS];
	size_t wanted = plan->workers ? plan->workers : parallel_threads();

	if (wanted > plan->jobs)
		wanted = plan->jobs;
	if (wanted > MAX_WORKERS)
		wanted = MAX_WORKERS;

	size_t started = wanted > 1 ? workers_start(&pool, threads, wanted) : 0;

	for (size_t job = 0; job < plan->jobs; job++) {
		if (started)
			wait_for(&pool, job);
		else
			plan->work(plan->context, job);
		if (plan->finish)
			plan->finish(plan->context, job);
	}
	busy_threads += started > 0;
	while (started)
		os_thread_join(threads[--started]);
	os_monitor_free(pool.monitor);
	free(pool.done);
}
