#include "trace/analysis/thread_states.h"

#include <stdlib.h>

#include "format/providers/nt_disk_io.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_thread.h"
#include "trace/analysis/scheduler.h"

#define MAX_WOKEN_BY_DPC 4096 /* further waits go without its driver */
#define IO_SLACK_MS 1	      /* from the end of an I/O to that of a wait for it */

const char *const thread_state_names[THREAD_STATES] = { "running", "ready", "waiting", "unknown" };

struct thread_life {
	int64_t told_until, io_ended;
	bool was_seen; /* in a switch */
};

struct processor_view {
	uint32_t earlier_tid; /* who entered last before the request's start */
	bool is_known, has_switched;
	VEC(struct thread_stretch) woken; /* by a DPC, which is logged when it ends */
};

struct states_reader {
	const struct states_request *request;
	const struct etl_info *info;
	const struct etl_model *model;
	struct lone_scheduler scheduler;
	struct thread_life *lives; /* by the model's index */
	struct processor_view *processors;
	unsigned known_processors;
	int64_t begin;		    /* of the lives that began earlier */
	struct etl_window recorded; /* the time in which a switch would have been seen */
	const struct etl_event *event;
};

bool thread_states_are_recorded(const struct etl_info *info)
{
	return etl_count(info, etl_switch_events) || etl_count(info, etl_compact_switch_events);
}

bool wakers_are_recorded(const struct etl_info *info)
{
	return etl_count(info, etl_ready_events);
}

static int64_t later(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static const struct etl_thread *thread_of(const struct states_reader *r,
					  const struct scheduled_thread *scheduled)
{
	if (!scheduled || scheduled->is_inferred)
		return NULL;
	return &r->model->threads.v[scheduled - r->scheduler.is.threads];
}

static const struct etl_thread *thread_at(struct states_reader *r, uint32_t tid)
{
	return thread_of(r, scheduler_thread(&r->scheduler.is, tid, r->event->time));
}

static int64_t birth_of(const struct states_reader *r, const struct etl_thread *thread)
{
	return later(later(thread->start, thread->from), r->begin);
}

/* Fits a stretch to those before it, and tells any gap as unknown. False if nothing is left. */
static bool stretch_place(struct states_reader *r, struct thread_stretch *stretch)
{
	struct thread_life *life = &r->lives[stretch->thread->index];
	int64_t from = life->told_until;

	if (from == NOT_YET)
		from = earlier(birth_of(r, stretch->thread), stretch->start);
	stretch->start = later(earlier(stretch->start, stretch->end), from);
	if (from < stretch->start)
		r->request->take(r->request->context,
				 &(struct thread_stretch){ stretch->thread, THREAD_UNKNOWN, from,
							   .end = stretch->start });
	life->told_until = later(stretch->start, stretch->end);
	return stretch->start < stretch->end;
}

static void stretch_tell(struct states_reader *r, struct thread_stretch stretch)
{
	if (stretch_place(r, &stretch))
		r->request->take(r->request->context, &stretch);
}

/* A stretch that reaches back to the thread's birth, or as far as switches were recorded. */
static struct thread_stretch first_stretch(const struct states_reader *r,
					   const struct etl_thread *thread, enum thread_state state,
					   int64_t end)
{
	int64_t start = later(birth_of(r, thread), r->recorded.start);

	return (struct thread_stretch){ thread, state, start, end,
					.open_start = thread->start < start };
}

static struct thread_stretch wait_of(const struct states_reader *r, const struct etl_thread *thread,
				     int64_t left_at, unsigned reason, int64_t end)
{
	struct thread_stretch wait =
		left_at == NOT_YET
			? first_stretch(r, thread, THREAD_WAITING, end)
			: (struct thread_stretch){ thread, THREAD_WAITING, left_at, .end = end };
	int64_t io_ended = r->lives[thread->index].io_ended;

	wait.reason = wait_reason_known(reason);
	wait.ends_with_own_disk_io = io_ended > wait.start &&
				     etl_span_ms(r->info, (double)(end - io_ended)) <= IO_SLACK_MS;
	return wait;
}

/* dpc is the one that has just ended there, or NULL. */
static void woken_tell(struct states_reader *r, struct processor_view *processor,
		       const struct etl_interrupt *dpc)
{
	for (size_t i = 0; i < processor->woken.n; i++) {
		struct thread_stretch *wait = &processor->woken.v[i];
		const struct etl_image *driver =
			dpc && dpc->start <= wait->end
				? etl_image_at(r->model, 0, dpc->routine, wait->end)
				: NULL;

		if (driver && *driver->name)
			wait->waker.driver = driver->name;
		r->request->take(r->request->context, wait);
	}
	processor->woken.n = 0;
}

static void processor_know(struct states_reader *r, struct processor_view *processor)
{
	r->known_processors += !processor->is_known;
	processor->is_known = true;
}

/* The time before a processor's first switch is the leaving thread's, unless a ring lost some. */
static void thread_left(struct states_reader *r, const struct etl_thread *thread,
			const struct run_interval *run, bool is_first_switch)
{
	int64_t time = r->event->time;
	struct thread_stretch ran = { thread, THREAD_RUNNING, time, .end = time };

	if (!is_first_switch && run->tid == thread->tid)
		ran.start = run->start;
	else if (is_first_switch && !r->lives[thread->index].was_seen &&
		 (r->model->has_opening_rundown || r->processors[r->event->cpu].is_known))
		ran = first_stretch(r, thread, THREAD_RUNNING, time);
	ran.cpu = r->event->cpu;
	stretch_tell(r, ran);
	r->lives[thread->index].was_seen = true;
}

static void thread_entered(struct states_reader *r, const struct etl_thread *thread,
			   const struct wait_interval *wait)
{
	if (wait->ready != NOT_YET)
		stretch_tell(r, (struct thread_stretch){ thread, THREAD_READY, wait->ready,
							 .end = wait->end });
	else if (wait->start != NOT_YET || !r->lives[thread->index].was_seen)
		stretch_tell(r, wait_of(r, thread, wait->start, wait->reason, wait->end));
	r->lives[thread->index].was_seen = true;
}

static void take_intervals(struct subject *s, const struct run_interval *run,
			   const struct wait_interval *wait)
{
	struct states_reader *r = s->state;
	struct processor_view *processor = &r->processors[r->event->cpu];
	const struct etl_thread *thread;
	struct etl_switch change;

	r->recorded.start = earlier(r->recorded.start, wait->end);
	woken_tell(r, processor, NULL);
	if (etl_decode_switch(r->event, &change) && (thread = thread_at(r, change.old_tid)))
		thread_left(r, thread, run, !processor->has_switched);
	if ((thread = thread_at(r, wait->tid)))
		thread_entered(r, thread, wait);
	processor->has_switched = true;
	processor_know(r, processor);
}

static void take_switch(struct states_reader *r, const struct etl_event *event)
{
	struct etl_switch change;

	if (event->time >= r->request->start) {
		scheduler_take_switch(&r->scheduler.subject, event);
	} else if (etl_decode_switch(event, &change)) {
		r->processors[event->cpu].earlier_tid = change.new_tid;
		processor_know(r, &r->processors[event->cpu]);
	}
}

/* Idle wakes nobody, except through a DPC. */
static struct waker waker_of(struct states_reader *r, const struct etl_event *event)
{
	const struct processor *processor = &r->scheduler.is.processors[event->cpu];
	uint32_t tid = event->tid;

	if (tid == ETL_NO_ID && processor->has_switched)
		tid = processor->run.tid;
	if (tid == IDLE_TID || etl_ready_is_from_dpc(event))
		return (struct waker){ .driver = "DPC" };
	if (tid == ETL_NO_ID)
		return (struct waker){ 0 };
	return (struct waker){ tid, .thread = etl_thread_at(r->model, tid, event->time) };
}

static void wait_end(struct states_reader *r, const struct scheduled_thread *scheduled)
{
	struct processor_view *processor = &r->processors[r->event->cpu];
	struct thread_stretch wait = wait_of(r, thread_of(r, scheduled), scheduled->switched_at,
					     scheduled->wait_reason, r->event->time);

	wait.waker = waker_of(r, r->event);
	if (!stretch_place(r, &wait))
		return;
	if (wait.waker.driver && processor->woken.n < MAX_WOKEN_BY_DPC)
		*VEC_PUSH(processor->woken) = wait;
	else
		r->request->take(r->request->context, &wait);
}

static void take_ready(struct states_reader *r, const struct etl_event *event)
{
	uint32_t tid;

	if (event->time < r->request->start || !etl_decode_ready(event, &tid))
		return;

	const struct scheduled_thread *thread =
		scheduler_thread(&r->scheduler.is, tid, event->time);

	if (thread_of(r, thread) && !thread->is_running && thread->ready_at == NOT_YET)
		wait_end(r, thread);
	scheduler_take_ready(&r->scheduler.subject, event);
}

static void take_interrupt(struct states_reader *r, const struct etl_event *event)
{
	struct etl_interrupt interrupt;

	if (etl_decode_interrupt(event, &interrupt) && !interrupt.is_isr)
		woken_tell(r, &r->processors[event->cpu], &interrupt);
}

static void take_io(struct states_reader *r, const struct etl_event *event)
{
	const struct etl_thread *thread;
	struct etl_disk_io io;

	if (etl_decode_disk(event, &io) && (thread = thread_at(r, io.tid)))
		r->lives[thread->index].io_ended = event->time;
}

/* Says when the events stopped, or INT64_MAX at their end. Who runs on a processor that does not
 * switch in the time of interest shows only at its next switch. */
static int events_read(struct states_reader *r, int64_t *stopped_at, struct err *err)
{
	const struct states_request *request = r->request;
	const struct {
		const struct etl_subscription *events;
		void (*take)(struct states_reader *, const struct etl_event *);
	} kinds[] = {
		{ etl_switch_events, take_switch },
		{ etl_ready_events, take_ready },
		{ etl_disk_events, take_io },
		{ wakers_are_recorded(r->info) ? etl_interrupt_events : NULL, take_interrupt },
	};
	const struct etl_subscription *wanted[COUNT_OF(kinds) + 1] = { 0 };
	bool *types = arena_alloc(&r->scheduler.pass.arena, r->info->type_count, sizeof(*types));
	uint8_t *kind_of =
		arena_alloc(&r->scheduler.pass.arena, r->info->type_count, sizeof(*kind_of));

	for (size_t kind = 0, count = 0; kind < COUNT_OF(kinds); kind++) {
		if (!kinds[kind].events)
			continue;
		wanted[count++] = kinds[kind].events;
		for (size_t type = 0; type < r->info->type_count; type++) {
			if (etl_subscribes_to(kinds[kind].events, &r->info->types[type])) {
				types[type] = true;
				kind_of[type] = (uint8_t)kind;
			}
		}
	}

	/* Compact switches are unpacked only from the beginning. */
	struct etl_reader *reader =
		etl_count(r->info, etl_compact_switch_events)
			? etl_reader_open(request->trace, wanted)
			: etl_reader_open_part(request->trace, types, request->start, INT64_MAX);

	*stopped_at = INT64_MAX;
	while ((r->event = etl_next(reader))) {
		if (r->event->time > request->end && r->known_processors == r->info->cpus) {
			*stopped_at = r->event->time;
			break;
		}
		if (r->event->cpu < r->info->cpus)
			kinds[kind_of[r->event->type]].take(r, r->event);
	}
	return etl_reader_close(reader, err);
}

static int64_t death_of(const struct states_reader *r, const struct etl_thread *thread)
{
	bool is_reused = r->scheduler.is.threads[thread->index].is_reused;

	return earlier(thread->end, is_reused ? thread[1].from : ETL_AFTER);
}

static void last_stretch_tell(struct states_reader *r, struct thread_stretch stretch)
{
	int64_t death = death_of(r, stretch.thread);

	stretch.open_end = death > r->recorded.end;
	stretch.end = earlier(death, r->recorded.end);
	if (stretch.start < stretch.end)
		stretch_tell(r, stretch);
}

static void last_run_tell(struct states_reader *r, unsigned cpu)
{
	const struct processor *processor = &r->scheduler.is.processors[cpu];
	const struct etl_thread *thread =
		thread_of(r, processor->has_switched
				     ? processor->thread
				     : scheduler_thread(&r->scheduler.is,
							r->processors[cpu].earlier_tid, r->begin));

	if (!thread)
		return;

	struct thread_stretch run =
		processor->has_switched ? (struct thread_stretch){ thread, THREAD_RUNNING,
								   .start = processor->run.start }
					: first_stretch(r, thread, THREAD_RUNNING, 0);

	run.cpu = cpu;
	last_stretch_tell(r, run);
}

/* A thread that left neither to wait nor ready to go on has ended. */
static void life_close(struct states_reader *r, const struct scheduled_thread *scheduled,
		       int64_t end)
{
	const struct etl_thread *thread = thread_of(r, scheduled);

	if (!thread || thread->tid == IDLE_TID)
		return;
	if (scheduled->is_running) {
		/* Its run has been told, or its end was lost. */
	} else if (scheduled->ready_at != NOT_YET) {
		last_stretch_tell(r, (struct thread_stretch){ thread, THREAD_READY,
							      .start = scheduled->ready_at });
	} else if (scheduled->switched_at == NOT_YET ||
		   scheduled->wait_reason != ETL_NO_WAIT_REASON) {
		struct thread_stretch wait =
			wait_of(r, thread, scheduled->switched_at, scheduled->wait_reason, 0);

		wait.ends_with_own_disk_io = false;
		last_stretch_tell(r, wait);
	} else {
		return;
	}
	end = earlier(end, death_of(r, thread));
	if (birth_of(r, thread) < end)
		stretch_tell(r, (struct thread_stretch){ thread, THREAD_UNKNOWN, end, .end = end });
}

/* A ring's record begins at its first switch. Any ends with the kernel's measuring. */
static struct etl_window recorded_time(const struct states_reader *r)
{
	const struct etl_limits none = { 0 };
	int64_t first = etl_first_time(r->info, etl_switch_events);
	int64_t last = later(etl_last_time(r->info, etl_switch_events),
			     etl_last_time(r->info, etl_compact_switch_events));
	struct etl_window window;
	struct err ignored;

	if (etl_window_find(r->request->trace, &none, last, &window, &ignored) < 0)
		window.end = last;
	if (r->model->has_opening_rundown)
		first = r->begin;
	return (struct etl_window){ later(first, r->begin),
				    .end = earlier(later(window.end, last), r->info->end) };
}

int thread_states_read(const struct states_request *request, struct err *err)
{
	static const struct analysis listener = { "states", .take_intervals = take_intervals };
	const struct etl_info *info = etl_info(request->trace);
	const struct etl_model *model = etl_model(request->trace);
	struct states_reader r = { request, info, model,
				   .begin = later(info->start, request->start) };
	int64_t stopped_at;

	lone_scheduler_begin(&r.scheduler, request->trace, &listener, &r);
	r.lives = arena_alloc(&r.scheduler.pass.arena, model->threads.n, sizeof(*r.lives));
	r.processors = arena_alloc(&r.scheduler.pass.arena, info->cpus, sizeof(*r.processors));
	r.recorded = recorded_time(&r);
	for (size_t i = 0; i < model->threads.n; i++)
		r.lives[i] = (struct thread_life){ .told_until = NOT_YET, .io_ended = NOT_YET };

	int status = events_read(&r, &stopped_at, err);

	r.recorded.end = earlier(r.recorded.end, stopped_at);
	for (unsigned cpu = 0; cpu < info->cpus; cpu++) {
		woken_tell(&r, &r.processors[cpu], NULL);
		free(r.processors[cpu].woken.v);
		last_run_tell(&r, cpu);
	}
	for (size_t i = 0; i < model->threads.n; i++)
		life_close(&r, &r.scheduler.is.threads[i], earlier(info->end, stopped_at));
	lone_scheduler_release(&r.scheduler);
	return status;
}
