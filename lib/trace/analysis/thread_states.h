/* Each thread's life, divided without gaps or overlaps into stretches of running, being ready and
 * waiting. It is the scheduler's intervals, read again apart from the export's pass, with who woke
 * the thread and with those that are open at either end. Only threads that have records count. */
#ifndef TRACE_ANALYSIS_THREAD_STATES_H
#define TRACE_ANALYSIS_THREAD_STATES_H

#include "format/etl/model.h"
#include "format/etl/window.h"
#include "trace/analysis/wait_reason.h"

/* The state is unknown where switches were lost, or were not being recorded. */
enum thread_state { THREAD_RUNNING, THREAD_READY, THREAD_WAITING, THREAD_UNKNOWN, THREAD_STATES };

extern const char *const thread_state_names[THREAD_STATES];

/* Who ended a wait: a thread, or a DPC. All zero if the trace does not say. */
struct waker {
	uint32_t tid;
	const struct etl_thread *thread; /* NULL if the trace does not describe it */
	const char *driver;		 /* its file, or "DPC" */
};

static inline bool waker_is_known(const struct waker *waker)
{
	return waker->tid || waker->driver;
}

/* A wait that no ready event ends includes the time for which the thread was then ready. */
struct thread_stretch {
	const struct etl_thread *thread;
	enum thread_state state;
	int64_t start, end;	    /* never equal */
	bool open_start, open_end;  /* what was read does not show that end of it */
	unsigned cpu;		    /* of a run */
	unsigned reason;	    /* of a wait: less than WAIT_REASONS */
	struct waker waker;	    /* of a wait */
	bool ends_with_own_disk_io; /* of a wait */
};

/* Says whether anything is left. */
static inline bool stretch_cut(struct thread_stretch *stretch, int64_t start, int64_t end)
{
	stretch->start = stretch->start > start ? stretch->start : start;
	stretch->end = stretch->end < end ? stretch->end : end;
	return stretch->start < stretch->end;
}

struct states_request {
	const struct etl_trace *trace;
	/* The time that is of interest. Stretches are not cut to it, and others come too. What
	 * began before its start is open, so INT64_MIN tells the most. */
	int64_t start, end;
	/* A thread's runs come in order of time. Other stretches can come late. */
	void (*take)(void *context, const struct thread_stretch *stretch);
	void *context;
};

bool thread_states_are_recorded(const struct etl_info *info);
bool wakers_are_recorded(const struct etl_info *info);
/* Errors do not name the file. */
int thread_states_read(const struct states_request *request, struct err *err);

#endif
