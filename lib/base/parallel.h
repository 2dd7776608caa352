/* Independent jobs on several threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

struct parallel {
	size_t jobs;
	unsigned workers; /* 0: one for each processor */
	void *context;
	void (*work)(void *context, size_t job); /* on any thread */
	/* Optional. On the caller's thread and in job order, so that what it writes does not depend
	 * on the number of threads. */
	void (*finish)(void *context, size_t job);
};

void parallel_run(const struct parallel *plan);

#endif
