/* The kernel logger's events about its session. Layouts: the MOF class EventTrace_Header, and
 * TraceEvent. */
#ifndef FORMAT_PROVIDERS_NT_EVENT_TRACE_H
#define FORMAT_PROVIDERS_NT_EVENT_TRACE_H

#include "format/providers/provider.h"

extern const struct etl_subscription etl_session_events[], etl_mask_events[];
/* The kernel's two rundowns of processes, threads and images; the second has file names too. */
extern const struct etl_subscription etl_opening_events[], etl_closing_events[];

/* Bits of the first group mask, which says what the kernel was told to record. */
enum { ETL_MASK_DISK = 0x100, ETL_MASK_HARD_FAULTS = 0x2000, ETL_MASK_NETWORK = 0x10000 };

static inline uint32_t etl_decode_mask(const struct etl_event *event)
{
	return event->size < sizeof(uint32_t) ? 0 : load_u32(event->payload);
}

#endif
