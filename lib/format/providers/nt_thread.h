/* The kernel logger's threads and context switches. Layouts: the MOF classes Thread_TypeGroup1,
 * CSwitch and ReadyThread, and ntwmi.h in phnt for compact switches. */
#ifndef FORMAT_PROVIDERS_NT_THREAD_H
#define FORMAT_PROVIDERS_NT_THREAD_H

#include "format/providers/nt_process.h"

struct etl_thread_event {
	enum etl_moment moment;
	bool is_renaming; /* it only gives a name, and its moment means nothing */
	uint32_t pid, tid;
	struct span wide_name;
};

extern const struct etl_subscription etl_thread_events[];
bool etl_decode_thread(const struct etl_event *event, struct etl_thread_event *out);

enum etl_thread_state {
	ETL_STATE_READY = 1,
	ETL_STATE_RUNNING = 2,
	ETL_STATE_STANDBY = 3,
	ETL_STATE_WAITING = 5, /* 6, 8 and 9 are kinds of waiting too */
	ETL_STATE_DEFERRED_READY = 7,
};

static inline bool etl_state_is_runnable(unsigned state)
{
	return (state >= ETL_STATE_READY && state <= ETL_STATE_STANDBY) ||
	       state == ETL_STATE_DEFERRED_READY;
}

static inline bool etl_state_is_waiting(unsigned state)
{
	return state >= ETL_STATE_WAITING && state != ETL_STATE_DEFERRED_READY;
}

enum { ETL_HOOK_SWITCH = 0x0524, ETL_NO_WAIT_REASON = 0xFF };
enum { ETL_SWITCH_SIZE = 24, ETL_SWITCH_REASON_AT = 12, ETL_SWITCH_STATE_AT = 14 };
enum { ETL_READY_FLAGS_AT = 6 };

struct etl_switch {
	uint32_t new_tid; /* ETL_NO_ID for a processor's last compact switch */
	uint32_t old_tid;
	uint8_t old_state, old_wait_reason; /* the reason can be stale, unless the thread waits */
};

/* A reader unpacks compact switches into the first of these. */
extern const struct etl_subscription etl_switch_events[], etl_compact_switch_events[],
	etl_ready_events[];
extern const struct etl_subscription etl_scheduling_events[]; /* switches and ready events */

static inline bool etl_decode_switch(const struct etl_event *event, struct etl_switch *out)
{
	if (event->size < ETL_SWITCH_SIZE)
		return false;
	out->new_tid = load_u32(event->payload);
	out->old_tid = load_u32(event->payload + 4);
	out->old_state = event->payload[ETL_SWITCH_STATE_AT];
	out->old_wait_reason = event->payload[ETL_SWITCH_REASON_AT];
	return true;
}

static inline bool etl_decode_ready(const struct etl_event *event, uint32_t *tid)
{
	struct cursor c = etl_payload(event);
	*tid = cur_u32(&c);
	return !c.overrun;
}

/* Did a DPC wake it? The thread that logged the event was then only interrupted. */
static inline bool etl_ready_is_from_dpc(const struct etl_event *event)
{
	return event->size > ETL_READY_FLAGS_AT && event->payload[ETL_READY_FLAGS_AT] & 1;
}

/* Many switches of one processor in one record. All zero is used up. */
struct etl_compact_switches {
	struct cursor packets;
	const uint8_t *tids;
	int64_t time;
	unsigned wait_reasons;
};

/* A packet names only the thread that leaves. */
struct etl_departure {
	int64_t time;
	uint32_t tid;
	uint8_t state, wait_reason;
};

void etl_compact_switches_open(struct etl_compact_switches *batch, const struct etl_event *event,
			       unsigned os_build);
bool etl_compact_switches_next(struct etl_compact_switches *batch, struct etl_departure *departure);

#endif
