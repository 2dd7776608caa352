/* How far a long step of work has come. Libraries keep a meter, and whoever listens on their thread
 * shows it. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdint.h>

struct progress {
	const char *step; /* a literal such as "scanning"; NULL once it has ended */
	unsigned percent;
};

struct progress_listener {
	void (*hear)(void *context, struct progress progress); /* or NULL */
	void *context;
};

void progress_listen(struct progress_listener listener); /* on this thread */
void progress_tell(struct progress progress);

/* Set the first two. A step of few bytes is over at once, and says nothing. */
struct progress_meter {
	const char *step;
	uint64_t total_bytes;
	unsigned percent; /* that it told last */
};

void progress_advance(struct progress_meter *meter, uint64_t bytes_done);
void progress_end(struct progress_meter *meter);

#endif
