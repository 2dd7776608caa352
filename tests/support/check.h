/* Checks for the C unit tests. A test program runs its cases with RUN() and returns check_end(). */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "base/str.h"

void check_that(bool passed, const char *file, int line, const char *what);
void check_int(int64_t got, int64_t wanted, const char *file, int line, const char *what);
void check_near(double got, double wanted, double tolerance, const char *file, int line,
		const char *what);
void check_str(const char *got, const char *wanted, const char *file, int line, const char *what);
void check_run(void (*test)(void), const char *name);
void check_skip(const char *reason); /* the running case could not be tried */
int check_end(void);

#define CHECK(condition) check_that(condition, __FILE__, __LINE__, #condition)
#define CHECK_INT(got, wanted)                                                                     \
	check_int((int64_t)(got), (int64_t)(wanted), __FILE__, __LINE__, #got)
#define CHECK_NEAR(got, wanted, tolerance)                                                         \
	check_near(got, wanted, tolerance, __FILE__, __LINE__, #got)
#define CHECK_STR(got, wanted) check_str(got, wanted, __FILE__, __LINE__, #got)
#define RUN(test) check_run(test, #test)

#endif
