/* Independent jobs on several threads, and how many threads a program may keep busy. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <stddef.h>

#include "base/err.h"

struct parallel {
	size_t jobs;
	unsigned workers; /* 0: parallel_threads() */
	void *context;
	void (*work)(void *context, size_t job); /* on any thread */
	/* Optional. On the caller's thread and in job order, so that what it writes does not depend
	 * on the number of threads. */
	void (*finish)(void *context, size_t job);
};

void parallel_run(const struct parallel *plan);

/* 0 is the default, one for each processor. Call it before any thread starts. */
void parallel_set_threads(unsigned count);
int parallel_read_environment(struct err *err); /* the same, with the count in ETW_THREADS */
unsigned parallel_threads(void);
/* Of those threads, up to the wanted number that neither work on jobs nor are borrowed already. */
unsigned parallel_borrow(unsigned wanted);
void parallel_give_back(unsigned count);

#endif
