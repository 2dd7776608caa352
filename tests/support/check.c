#include "support/check.h"

#include <inttypes.h>

static int cases, failed_cases, failures;
static const char *skipped;

void check_that(bool passed, const char *file, int line, const char *what)
{
	if (!passed && failures++ < 20)
		printf("# %s:%d: failed: %s\n", file, line, what);
}

void check_int(int64_t got, int64_t wanted, const char *file, int line, const char *what)
{
	if (got != wanted && failures++ < 20)
		printf("# %s:%d: %s is %" PRId64 ", not %" PRId64 "\n", file, line, what, got,
		       wanted);
}

void check_near(double got, double wanted, double tolerance, const char *file, int line,
		const char *what)
{
	if (!(fabs(got - wanted) <= tolerance) && failures++ < 20)
		printf("# %s:%d: %s is %.17g, not %.17g\n", file, line, what, got, wanted);
}

void check_str(const char *got, const char *wanted, const char *file, int line, const char *what)
{
	if (!str_equal(got, wanted) && failures++ < 20)
		printf("# %s:%d: %s is '%s', not '%s'\n", file, line, what, got ? got : "(null)",
		       wanted ? wanted : "(null)");
}

void check_skip(const char *reason)
{
	skipped = reason;
}

/* Prints one line of the Test Anything Protocol, as bats does. */
void check_run(void (*test)(void), const char *name)
{
	failures = 0;
	skipped = NULL;
	test();
	failed_cases += failures > 0;
	printf("%s %d %s%s%s\n", failures ? "not ok" : "ok", ++cases, name,
	       skipped ? " # skip " : "", skipped ? skipped : "");
	fflush(stdout);
}

int check_end(void)
{
	printf("1..%d\n", cases);
	return failed_cases > 0;
}
