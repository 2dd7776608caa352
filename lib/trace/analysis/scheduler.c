#include "trace/analysis/scheduler.h"

#include <stdlib.h>

#include "format/providers/nt_thread.h"
#include "trace/analysis/wait_reason.h"

#define RECENT_THREADS 16384
#define TIMER_TICK_MS 15

static const struct track_layout lock_switches = { "lock_switches", TRACK_COUNT,
						   .kind = TRACK_SUM };

static bool begin(struct subject *s)
{
	struct pass *pass = s->pass;
	struct scheduler *scheduler = pass->scheduler = s->state;
	size_t count = pass->model->threads.n;

	*scheduler = (struct scheduler){
		.pass = pass,
		.processors =
			arena_alloc(&pass->arena, pass->info->cpus, sizeof(*scheduler->processors)),
		.threads = arena_alloc(&pass->arena, count + 1, sizeof(*scheduler->threads)),
		.recent = arena_alloc(&pass->arena, RECENT_THREADS, sizeof(*scheduler->recent)),
		.idle_owner = (uint32_t)pass_owner_of_pid(pass, 0, pass->info->start),
	};
	if (pass->result)
		scheduler->lock_switches = track_feed_new(pass, &lock_switches);
	for (size_t i = 0; i < count; i++) {
		const struct etl_thread *thread = &pass->model->threads.v[i];

		scheduler->threads[i] = (struct scheduled_thread){
			.tid = thread->tid,
			.owner = (uint32_t)pass_owner_of_thread(pass, thread),
			.switched_at = NOT_YET,
			.ready_at = NOT_YET,
			.wait_reason = ETL_NO_WAIT_REASON,
			.is_inferred = thread->is_inferred,
			.is_reused = i + 1 < count && thread[1].tid == thread->tid,
		};
	}
	/* The cache starts with the first thread, which must not answer before its time. */
	if (count)
		scheduler->recent[scheduler->threads[0].tid / 4 % RECENT_THREADS] = (uint32_t)count;
	return true;
}

/* Most events need this, so it remembers the model's answers. Thread ids are multiples of 4. */
static inline struct scheduled_thread *thread_find(struct scheduler *scheduler, uint32_t tid,
						   int64_t time)
{
	uint32_t *recent = &scheduler->recent[tid / 4 % RECENT_THREADS];
	struct scheduled_thread *known = &scheduler->threads[*recent];

	if (tid == IDLE_TID)
		return NULL;
	if (known->tid == tid &&
	    (!known->is_reused || time < scheduler->pass->model->threads.v[*recent + 1].from))
		return known;

	const struct etl_thread *thread = etl_thread_at(scheduler->pass->model, tid, time);

	if (!thread)
		return NULL;
	*recent = (uint32_t)thread->index;
	return &scheduler->threads[*recent];
}

/* Switches and ready events begin with a thread's id. For other events this guesses wrong, which
 * costs less than telling them apart. */
void scheduler_foresee(const struct scheduler *scheduler, const struct etl_event *events,
		       size_t count)
{
	for (const struct etl_event *event = events; event < events + count; event++) {
		uint32_t tid = event->size >= sizeof(tid) ? load_u32(event->payload) : IDLE_TID;

		PREFETCH(&scheduler->threads[scheduler->recent[tid / 4 % RECENT_THREADS]]);
	}
}

const struct scheduled_thread *scheduler_thread(struct scheduler *scheduler, uint32_t tid,
						int64_t time)
{
	return thread_find(scheduler, tid, time);
}

static uint32_t thread_owner(struct scheduler *scheduler, const struct scheduled_thread *thread,
			     uint32_t tid)
{
	if (thread)
		return thread->owner;
	return tid == IDLE_TID ? scheduler->idle_owner
			       : (uint32_t)pass_owner_of_thread(scheduler->pass, NULL);
}

uint32_t scheduler_owner_of_tid(struct scheduler *scheduler, uint32_t tid, int64_t time)
{
	return thread_owner(scheduler, thread_find(scheduler, tid, time), tid);
}

/* A thread that was preempted is ready at once. So is one that another processor woke while it was
 * still on its way out. */
static void thread_leave(struct scheduled_thread *thread, const struct etl_switch *change,
			 int64_t time)
{
	unsigned state = change->old_state;
	bool is_ready = etl_state_is_runnable(state) ||
			thread->ready_at > (thread->is_running ? thread->switched_at : NOT_YET);

	thread->switched_at = time;
	thread->is_running = false;
	thread->ready_at = is_ready ? time : NOT_YET;
	thread->wait_reason =
		etl_state_is_waiting(state) ? change->old_wait_reason : ETL_NO_WAIT_REASON;
}

static inline struct wait_interval thread_enter(struct scheduled_thread *thread, uint32_t tid,
						uint32_t owner, int64_t time)
{
	struct wait_interval wait = { NOT_YET, NOT_YET, time, tid, owner, ETL_NO_WAIT_REASON };

	if (thread) {
		wait.start = thread->is_running ? NOT_YET : thread->switched_at;
		wait.ready = thread->ready_at;
		wait.reason = thread->wait_reason;
		thread->ready_at = NOT_YET;
		thread->wait_reason = ETL_NO_WAIT_REASON;
		thread->switched_at = time;
		thread->is_running = true;
	}
	return wait;
}

static bool has_record(const struct scheduled_thread *thread)
{
	return thread && !thread->is_inferred;
}

/* Idle workers wait on condition variables for the same reasons, until a timer ends that. */
static void lock_switch_add(struct scheduler *scheduler, const struct scheduled_thread *thread,
			    struct wait_interval wait)
{
	bool timed_out = wait.ready != NOT_YET
				 ? thread->was_woken_by_dpc
				 : etl_span_ms(scheduler->pass->info,
					       (double)(wait.end - wait.start)) >= TIMER_TICK_MS;

	if (scheduler->lock_switches && !timed_out)
		track_feed_add(scheduler->lock_switches, wait.owner, wait.end, 1);
}

void scheduler_take_switch(struct subject *s, const struct etl_event *event)
{
	struct scheduler *scheduler = s->state;
	const struct etl_info *info = scheduler->pass->info;
	int64_t time = event->time;
	struct etl_switch change;

	if (!etl_decode_switch(event, &change) || event->cpu >= info->cpus || time > info->end ||
	    time < scheduler->processors[event->cpu].run.start) {
		scheduler->misfits++;
		return;
	}

	struct processor *processor = &scheduler->processors[event->cpu];
	struct scheduled_thread *leaving = processor->thread;

	if (processor->has_switched && change.old_tid == processor->run.tid) {
		processor->run.end = time;
	} else {
		scheduler->broken_links += processor->has_switched;
		leaving = thread_find(scheduler, change.old_tid, time);
		if (!scheduler->switches)
			scheduler->first_switch = time;
		if (!processor->has_switched) {
			processor->has_switched = true;
			processor->first_switch = time;
			processor->first_tid = change.old_tid;
		}
	}
	scheduler->switches++;
	scheduler->last_switch = time;
	if (leaving)
		thread_leave(leaving, &change, time);
	processor->thread = thread_find(scheduler, change.new_tid, time);

	if (!has_record(processor->thread)) {
		scheduler->to_strangers += change.new_tid != IDLE_TID;
		scheduler->among_strangers += !has_record(leaving);
	}

	uint32_t owner = thread_owner(scheduler, processor->thread, change.new_tid);
	struct wait_interval wait = thread_enter(processor->thread, change.new_tid, owner, time);

	if (wait_reason_is_lock(wait.reason))
		lock_switch_add(scheduler, processor->thread, wait);
	for (size_t i = 0; i < scheduler->listeners.n; i++) {
		struct subject *to = scheduler->listeners.v[i];

		to->analysis->take_intervals(to, &processor->run, &wait);
	}
	processor->run = (struct run_interval){ time, time, change.new_tid, owner, event->cpu };
}

void scheduler_take_ready(struct subject *s, const struct etl_event *event)
{
	uint32_t tid;
	struct scheduled_thread *thread =
		etl_decode_ready(event, &tid) ? thread_find(s->state, tid, event->time) : NULL;

	/* A thread whose stack must first be paged in is readied twice, and the first counts. */
	if (thread && (thread->ready_at == NOT_YET || thread->is_running)) {
		thread->ready_at = event->time;
		thread->was_woken_by_dpc = etl_ready_is_from_dpc(event);
	}
}

static void finish(struct subject *s)
{
	struct scheduler *scheduler = s->state;

	if (scheduler->lock_switches && scheduler_span(scheduler))
		track_feed_finish(scheduler->lock_switches);
	free(scheduler->listeners.v);
}

const struct analysis scheduler_analysis = {
	.name = "scheduler",
	.revision = 4,
	.state_size = sizeof(struct scheduler),
	.begin = begin,
	.listeners = { { etl_switch_events, scheduler_take_switch },
		       { etl_ready_events, scheduler_take_ready } },
	.finish = finish,
};

void lone_scheduler_begin(struct lone_scheduler *lone, const struct etl_trace *trace,
			  const struct analysis *listener, void *state)
{
	lone->pass = (struct pass){ trace, etl_info(trace), .model = etl_model(trace) };
	lone->subject = (struct subject){ &scheduler_analysis, &lone->pass, .state = &lone->is };
	lone->listener = (struct subject){ listener, &lone->pass, .state = state };
	begin(&lone->subject);
	*VEC_PUSH(lone->is.listeners) = &lone->listener;
}

void lone_scheduler_release(struct lone_scheduler *lone)
{
	finish(&lone->subject);
	pass_release(&lone->pass);
}
