/* What a thread did for some time, and who kept it. The trace is read again for each link of the
 * longest chain, and only around the times that are asked about. */
#ifndef TRACE_ANALYSIS_WAIT_CAUSE_H
#define TRACE_ANALYSIS_WAIT_CAUSE_H

#include "trace/analysis/thread_states.h"

#define WAIT_MAX_LINKS 8

struct wait_cause {
	/* What is asked. The times lie in the trace. */
	const struct etl_thread *thread;
	int64_t start, end;

	int64_t ticks[THREAD_STATES];
	enum thread_state state; /* the one with the most */
	unsigned reason;	 /* the one with the most waiting, or WAIT_UNKNOWN */
	/* If it was mostly waiting: who ended its longest wait, who ended the longest wait of that
	 * one meanwhile, and so on, up to a DPC or a thread that was mostly not waiting. */
	struct waker chain[WAIT_MAX_LINKS];
	size_t links;
	bool waited_for_disk; /* mostly, to judge by when its own I/O ended */
	/* The thread that had the time, or NULL: itself if it ran, the busiest if it was ready, and
	 * otherwise the last of the chain. */
	const struct etl_thread *blamed;
	int64_t blamed_ticks; /* that it ran */
	bool is_inferred;     /* the cause is only likely, as no ready event shows it */
};

/* Fills in the rest of each, which starts as zero. Errors do not name the file. */
int wait_causes_find(const struct etl_trace *trace, struct wait_cause *causes, size_t count,
		     struct err *err);

/* Adds the fields chain, inferred and cause to a record. */
void wait_cause_put(struct strbuf *line, const struct wait_cause *cause);
void json_put_ms(struct strbuf *json, const char *key, double ms); /* to a ns; NaN is null */
/* Adds the members pid, tid and process to a JSON object that is still empty. */
void thread_add_members(struct strbuf *json, uint32_t tid, const struct etl_thread *thread);

#endif
