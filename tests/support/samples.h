/* The real traces, for unit tests. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

/* Gives the folder of ETW_SAMPLES and each name in its etl/, or skips the running case. */
void samples_check_each(void (*check)(const char *samples, const char *name));

#endif
