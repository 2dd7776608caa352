/* Turns context switches, compact or not, into intervals: who ran, and who waited and why.
 * thread_states.h completes them with who woke a thread, and with those that are open at an end. */
#ifndef TRACE_ANALYSIS_SCHEDULER_H
#define TRACE_ANALYSIS_SCHEDULER_H

#include "trace/analysis/analysis.h"

#define IDLE_TID 0

/* The time that the leaving thread had. After a missing switch nobody knows, and it is empty. */
struct run_interval {
	int64_t start, end;
	uint32_t tid, owner;
	unsigned cpu;
};

/* The entering thread waited from start to ready, when it was first woken, and could have run from
 * then to end. Either of the first two is NOT_YET if the trace does not show it, and both are for
 * idle and unknown threads. */
struct wait_interval {
	int64_t start, ready, end;
	uint32_t tid, owner; /* a processor's last compact switch has ETL_NO_ID */
	unsigned reason;     /* a KWAIT_REASON, or ETL_NO_WAIT_REASON unless it left to wait */
};

/* Most events reach for one at random, so its size, 32 bytes, shows in the time of a pass. */
struct scheduled_thread {
	uint32_t tid, owner;
	int64_t switched_at, ready_at; /* when it last entered or left; either may be NOT_YET */
	uint8_t wait_reason;
	bool is_running, is_inferred, was_woken_by_dpc;
	bool is_reused; /* its id passes on to the model's next thread */
};

struct processor {
	struct run_interval run;	 /* the one in progress, which starts at the last switch */
	struct scheduled_thread *thread; /* NULL for idle and unknown threads */
	int64_t first_switch;
	uint32_t first_tid; /* who ran before that */
	bool has_switched;
};

struct scheduler {
	struct pass *pass;
	VEC(struct subject *) listeners;
	struct processor *processors;
	struct scheduled_thread *threads; /* by the model's index */
	uint32_t *recent;		  /* the thread last found, by a hash of its id */
	struct track_feed
		*lock_switches; /* those that end a wait on a lock; NULL without a result */
	uint32_t idle_owner;
	uint64_t switches, broken_links, misfits;
	/* Switches to a thread without a record, and those with only such threads or Idle. */
	uint64_t to_strangers, among_strangers;
	int64_t first_switch, last_switch;
};

extern const struct analysis scheduler_analysis; /* it begins first, and sets pass->scheduler */
void scheduler_take_switch(struct subject *s, const struct etl_event *event);
void scheduler_take_ready(struct subject *s, const struct etl_event *event);
/* Only for speed: asks the processor to load the threads that these coming events will need. */
void scheduler_foresee(const struct scheduler *scheduler, const struct etl_event *events,
		       size_t count);

/* A scheduler outside the one pass, with one listener. Its user reads the events and gives them to
 * the subject. It must not move. */
struct lone_scheduler {
	struct scheduler is;
	struct pass pass; /* without a window or a result */
	struct subject subject, listener;
};

void lone_scheduler_begin(struct lone_scheduler *lone, const struct etl_trace *trace,
			  const struct analysis *listener, void *state);
void lone_scheduler_release(struct lone_scheduler *lone);

/* NULL for the idle thread and for one that the trace does not describe. */
const struct scheduled_thread *scheduler_thread(struct scheduler *scheduler, uint32_t tid,
						int64_t time);
/* As pass_owner_of_tid(), but quicker for events that come by the million, and it knows Idle. */
uint32_t scheduler_owner_of_tid(struct scheduler *scheduler, uint32_t tid, int64_t time);

/* Was the trace trimmed to some processes? It then has only the switches of their threads, and the
 * time between two of those may have gone to any number of others. */
static inline bool scheduler_is_filtered(const struct scheduler *scheduler)
{
	return scheduler->broken_links && scheduler->to_strangers && !scheduler->among_strangers;
}

/* The ticks of the window in which switches were recorded. Rundowns make a trace longer. */
static inline int64_t scheduler_span(const struct scheduler *scheduler)
{
	return window_overlap(scheduler->pass->window, scheduler->first_switch,
			      scheduler->last_switch);
}

#endif
