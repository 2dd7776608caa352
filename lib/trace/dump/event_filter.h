/* Which events --provider, --name and --pid let through. */
#ifndef TRACE_DUMP_EVENT_FILTER_H
#define TRACE_DUMP_EVENT_FILTER_H

#include "format/etl/decoder.h"

/* Set the first four; the rest starts as zero. */
struct event_filter {
	struct etl_decoder *decoder;
	const struct strlist *providers, *names; /* globs; an empty list takes all */
	long pid;				 /* or -1 */

	struct intmap judged; /* numbers the kinds of event whose names were compared */
	VEC(bool) is_named;
};

/* The first parameter is the filter. Only with a pid does it read the payload. */
bool event_filter_keeps(void *context, const struct etl_identity *identity,
			const struct etl_event *event);
void event_filter_release(struct event_filter *filter);

#endif
