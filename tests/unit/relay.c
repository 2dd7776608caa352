/* Relays, and the budget of threads that they share with pools. */
#include "base/relay.h"

#include <stdatomic.h>

#include "base/os.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "support/check.h"

enum { JOBS = 500, SLOTS = 6, LAST_SERIAL = 321 };

struct sums {
	size_t of_slot[SLOTS];
	size_t so_far;
};

static bool square(void *context, struct relay_job job)
{
	((struct sums *)context)->of_slot[job.slot] = job.number * job.number;
	return true;
}

static bool add_up(void *context, struct relay_job job)
{
	struct sums *sums = context;

	sums->of_slot[job.slot] = sums->so_far += job.number;
	return job.number < LAST_SERIAL;
}

static void check_results(bool is_serial, unsigned threads)
{
	struct sums sums = { 0 };
	size_t n = 0;

	parallel_set_threads(threads);

	struct relay *relay = relay_new(3);

	CHECK_INT(relay_helpers(relay), threads < 4 ? threads - 1 : 3);
	relay_start(relay, (struct relay_plan){ JOBS, SLOTS, is_serial, &sums,
						is_serial ? add_up : square });
	for (unsigned slot; relay_take(relay, &slot); n++)
		CHECK_INT(sums.of_slot[slot], is_serial ? n * (n + 1) / 2 : n * n);
	CHECK_INT(n, is_serial ? LAST_SERIAL + 1 : JOBS);
	relay_free(relay);
}

static void test_results_come_in_order(void)
{
	for (unsigned threads = 1; threads <= 5; threads++) {
		check_results(false, threads);
		check_results(true, threads);
	}
}

static atomic_uint arrived, asked, borrowed;

static void meet(atomic_uint *count)
{
	for (++*count; *count < 3;)
		os_sleep_ms(1);
}

static void borrow_beside_the_others(void *context, size_t job)
{
	(void)context;
	meet(&arrived);
	borrowed += parallel_borrow(4);
	progress_tell((struct progress){ "working", (unsigned)job + 1 });
	meet(&asked);
}

static void hear(void *context, struct progress progress)
{
	*(unsigned *)context = 10 * *(unsigned *)context + progress.percent;
}

static void test_a_pool_leaves_only_spare_threads_and_passes_progress_on(void)
{
	for (unsigned threads = 3; threads <= 5; threads++) {
		unsigned heard = 0;

		arrived = asked = borrowed = 0;
		parallel_set_threads(threads);
		progress_listen((struct progress_listener){ hear, &heard });
		parallel_run(&(struct parallel){ .jobs = 3, .work = borrow_beside_the_others });
		progress_listen((struct progress_listener){ 0 });
		CHECK_INT(borrowed, threads - 3);
		CHECK_INT(heard, 123);
		parallel_give_back(borrowed);
	}
}

int main(void)
{
	RUN(test_results_come_in_order);
	RUN(test_a_pool_leaves_only_spare_threads_and_passes_progress_on);
	return check_end();
}
