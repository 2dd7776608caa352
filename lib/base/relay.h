/* Jobs that spare threads do ahead of one thread, which takes their results in order. The taker
 * does jobs itself rather than wait, so it gets the same results with any number of helpers, or
 * none. */
#ifndef BASE_RELAY_H
#define BASE_RELAY_H

#include <stdbool.h>
#include <stddef.h>

enum {
	RELAY_MAX_THREADS = 8,
	RELAY_SLOTS_FOR_A_THREAD = 4, /* so many keep it from waiting for the others */
	RELAY_MAX_SLOTS = RELAY_SLOTS_FOR_A_THREAD * RELAY_MAX_THREADS,
};

struct relay_job {
	size_t number;
	unsigned slot;	 /* for its result; nothing else uses it until the next job is taken */
	unsigned thread; /* that does it, for scratch memory; the taker is 0 */
};

struct relay_plan {
	size_t jobs;	/* at most */
	unsigned slots; /* the results that may exist at once, up to RELAY_MAX_SLOTS */
	bool is_serial; /* a job needs the one before it, and may be the last by returning false */
	void *context;
	bool (*work)(void *context, struct relay_job job);
};

/* Reserves as many helpers as there are spare threads (see parallel.h), up to the wanted number. */
struct relay *relay_new(size_t wanted_helpers);
unsigned relay_helpers(const struct relay *relay);
void relay_start(struct relay *relay, struct relay_plan plan);
/* Gives up the last result, and gives the slot of the next. False after the last job. */
bool relay_take(struct relay *relay, unsigned *slot);
void relay_free(struct relay *relay); /* waits for the jobs that are under way */

#endif
