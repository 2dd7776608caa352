/* How many events a trace has of each provider and name. */
#ifndef TRACE_ANALYSIS_EVENT_COUNTS_H
#define TRACE_ANALYSIS_EVENT_COUNTS_H

#include "format/etl/decoder.h"
#include "format/etl/window.h"

#define EVENT_MAX_NAMES 1000000u

struct event_count {
	const char *provider, *name;
	uint64_t count;
};

/* Set the first five; the rest starts as zero. */
struct event_tally {
	struct etl_decoder *decoder;
	struct etl_window window;
	/* May be NULL. Unless it reads events, one without a payload may stand for all its type. */
	bool (*keeps)(void *context, const struct etl_identity *, const struct etl_event *);
	void *context;
	bool reads_events;

	VEC(struct event_count) rows; /* the commonest first, and none is zero */
	bool is_over_limit;	      /* the names were too many, so it failed and has no rows */
	struct map keys;
	struct strbuf key;
};

/* Errors do not name the file. Release the tally after a failure too. */
int event_tally_fill(struct event_tally *tally, const struct etl_trace *trace, struct err *err);
void event_tally_release(struct event_tally *tally);

#endif
