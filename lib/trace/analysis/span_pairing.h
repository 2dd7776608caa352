/* Spans that have started and wait for their ends, in bounded memory. */
#ifndef TRACE_ANALYSIS_SPAN_PAIRING_H
#define TRACE_ANALYSIS_SPAN_PAIRING_H

#include "trace/analysis/pass.h"

#define PAIRING_MAX_WAITING 50000 /* beyond it, the oldest is given up */
#define PAIRING_KEYS 3

struct pending_link {
	struct pending *older, *newer;
};

struct pending {
	struct trace_span span;	     /* its fields may be added to */
	struct strbuf name;	     /* serves for the span's */
	uint64_t keys[PAIRING_KEYS]; /* hashes, by any of which it can be found; 0 for none */
	struct pending_link links[PAIRING_KEYS + 1];
};

/* All zero but for the pass is empty. */
struct pairing {
	struct pass *pass;
	struct pending_chain *chains;
	struct pending *spare; /* a chain of those that have ended, to be used again */
	size_t waiting;
	uint64_t
		unpaired; /* spans in the pass's window that were added without a start or an end */
};

/* The span's name is not used: add to the result's. */
struct pending *pairing_start(struct pairing *pairing, const struct trace_span *span,
			      const uint64_t keys[PAIRING_KEYS]);

/* Among those that have the key in that place. NULL if there is none. */
struct pending *pairing_oldest(const struct pairing *pairing, unsigned place, uint64_t key);
/* One of the thread's own, if it is among the last few, wins. */
struct pending *pairing_newest(const struct pairing *pairing, unsigned place, uint64_t key,
			       uint32_t tid);

/* For events that pair by their activity id or their thread. The scope is a hash of what else a
 * start and its end must share. Any further key is 0. */
enum { PAIRING_BY_ACTIVITY, PAIRING_BY_THREAD };
void pairing_keys_of(const struct etl_event *event, uint64_t scope, uint64_t keys[PAIRING_KEYS]);
/* The innermost start of the end's activity, or else of its thread, unless both have an activity.
 */
struct pending *pairing_start_of(const struct pairing *pairing, const struct etl_event *end,
				 const uint64_t keys[PAIRING_KEYS]);

/* Adds it to the result and drops it. With ETL_AFTER, it stays open. */
void pairing_end(struct pairing *pairing, struct pending *pending, int64_t end);
void pairing_drop(struct pairing *pairing, struct pending *pending); /* it was no span */
/* Adds those that still wait as open spans, and frees all. */
void pairing_finish(struct pairing *pairing);

#endif
