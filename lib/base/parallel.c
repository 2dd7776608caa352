#include "base/parallel.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/os.h"

enum { MAX_WORKERS = 256 };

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
}

static void wait_for(struct pool *pool, size_t job)
{
	os_monitor_enter(pool->monitor);
	while (!pool->done[job])
		os_monitor_wait(pool->monitor);
	os_monitor_leave(pool->monitor);
}

void parallel_run(const struct parallel *plan)
{
	struct pool pool = { plan, os_monitor_new(), 0, mem_alloc(plan->jobs, sizeof(bool)) };
	struct os_thread *threads[MAX_WORKERS];
	size_t wanted = plan->workers ? plan->workers : os_cpu_count(), started = 0;

	if (wanted > plan->jobs)
		wanted = plan->jobs;
	for (; wanted > 1 && started < wanted && started < MAX_WORKERS; started++) {
		threads[started] = os_thread_start(work_until_empty, &pool);
		if (!threads[started])
			break;
	}
	for (size_t job = 0; job < plan->jobs; job++) {
		if (started)
			wait_for(&pool, job);
		else
			plan->work(plan->context, job);
		if (plan->finish)
			plan->finish(plan->context, job);
	}
	while (started)
		os_thread_join(threads[--started]);
	os_monitor_free(pool.monitor);
	free(pool.done);
}
