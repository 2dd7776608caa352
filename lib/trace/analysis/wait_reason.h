/* Why a thread waits: the names of KWAIT_REASON in phnt, and what each usually means. */
#ifndef TRACE_ANALYSIS_WAIT_REASON_H
#define TRACE_ANALYSIS_WAIT_REASON_H

#include <stdbool.h>
#include <stdint.h>

/* Reasons from this one on, ETL_NO_WAIT_REASON among them, are all "Unknown". */
enum { WAIT_UNKNOWN = 43, WAIT_REASONS };

enum wait_group {
	WAIT_OTHER,
	WAIT_HANDLE,
	WAIT_MESSAGE,
	WAIT_QUEUE,
	WAIT_SLEEP,
	WAIT_SERVER,
	WAIT_CALL,
	WAIT_USER_LOCK,
	WAIT_KERNEL_LOCK,
	WAIT_KERNEL,
	WAIT_MEMORY,
	WAIT_SUSPENDED,
	WAIT_PROCESSOR,
};

struct wait_reason {
	const char *name;
	enum wait_group group;
};

extern const struct wait_reason wait_reasons[WAIT_REASONS];

static inline unsigned wait_reason_known(unsigned reason)
{
	return reason < WAIT_UNKNOWN ? reason : WAIT_UNKNOWN;
}

static inline bool wait_reason_is_lock(unsigned reason)
{
	return reason < WAIT_UNKNOWN && (wait_reasons[reason].group == WAIT_USER_LOCK ||
					 wait_reasons[reason].group == WAIT_KERNEL_LOCK);
}

/* Words that follow "waiting for", or NULL. */
const char *wait_reason_meaning(unsigned reason);

#endif
