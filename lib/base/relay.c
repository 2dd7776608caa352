#include "base/relay.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/os.h"
#include "base/parallel.h"

struct helper {
	struct relay *relay;
	struct os_thread *thread; /* NULL if it could not start */
};

struct relay {
	struct relay_plan plan;
	struct helper helpers[RELAY_MAX_THREADS - 1];
	unsigned helper_count;
	struct os_monitor *monitor; /* guards the rest, and plan.jobs */
	size_t begun, taken, freed; /* counts of jobs */
	bool is_done[RELAY_MAX_SLOTS];
	unsigned under_way;
	bool taker_waits;
};

static bool can_begin(const struct relay *relay)
{
	return relay->begun < relay->plan.jobs && relay->begun - relay->freed < relay->plan.slots &&
	       !(relay->plan.is_serial && relay->under_way);
}

/* Leaves the monitor meanwhile. */
static void job_do(struct relay *relay, unsigned thread)
{
	struct relay_job job = { relay->begun, (unsigned)(relay->begun % relay->plan.slots),
				 thread };

	relay->begun++;
	relay->under_way++;
	os_monitor_leave(relay->monitor);

	bool has_more = relay->plan.work(relay->plan.context, job);

	os_monitor_enter(relay->monitor);
	relay->under_way--;
	relay->is_done[job.slot] = true;
	if (!has_more && relay->plan.jobs > relay->begun)
		relay->plan.jobs = relay->begun;
	if (relay->taker_waits || (relay->plan.is_serial && !thread))
		os_monitor_wake_all(relay->monitor);
}

static void help(void *arg)
{
	struct helper *helper = arg;
	struct relay *relay = helper->relay;

	os_monitor_enter(relay->monitor);
	while (relay->begun < relay->plan.jobs) {
		if (can_begin(relay))
			job_do(relay, (unsigned)(helper - relay->helpers) + 1);
		else
			os_monitor_wait(relay->monitor);
	}
	os_monitor_leave(relay->monitor);
}

struct relay *relay_new(size_t wanted_helpers)
{
	struct relay *relay = mem_alloc(1, sizeof(*relay));
	size_t most = COUNT_OF(relay->helpers);

	relay->helper_count =
		parallel_borrow((unsigned)(wanted_helpers < most ? wanted_helpers : most));
	relay->monitor = os_monitor_new();
	return relay;
}

unsigned relay_helpers(const struct relay *relay)
{
	return relay->helper_count;
}

void relay_start(struct relay *relay, struct relay_plan plan)
{
	relay->plan = plan;
	for (struct helper *h = relay->helpers; h < relay->helpers + relay->helper_count; h++) {
		h->relay = relay;
		h->thread = os_thread_start(help, h);
	}
}

bool relay_take(struct relay *relay, unsigned *slot)
{
	*slot = (unsigned)(relay->taken % relay->plan.slots);
	os_monitor_enter(relay->monitor);
	relay->freed = relay->taken;
	/* Waking a thread takes long, so helpers that are ahead rest until half the slots are free.
	 */
	if (relay->begun - relay->freed <= relay->plan.slots / 2)
		os_monitor_wake_all(relay->monitor);
	while (relay->taken < relay->plan.jobs && !relay->is_done[*slot]) {
		relay->taker_waits = !can_begin(relay);
		if (relay->taker_waits)
			os_monitor_wait(relay->monitor);
		else
			job_do(relay, 0);
	}

	bool has_result = relay->is_done[*slot];

	relay->taker_waits = relay->is_done[*slot] = false;
	relay->taken += has_result;
	os_monitor_leave(relay->monitor);
	return has_result;
}

void relay_free(struct relay *relay)
{
	os_monitor_enter(relay->monitor);
	relay->plan.jobs = 0;
	os_monitor_wake_all(relay->monitor);
	os_monitor_leave(relay->monitor);
	for (unsigned i = 0; i < relay->helper_count; i++)
		if (relay->helpers[i].thread)
			os_thread_join(relay->helpers[i].thread);
	parallel_give_back(relay->helper_count);
	os_monitor_free(relay->monitor);
	free(relay);
}
