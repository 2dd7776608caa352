/* The self-checks: does a snapshot agree with itself, read the way we read it? */
#ifndef FORMAT_RMP_CHECKS_H
#define FORMAT_RMP_CHECKS_H

#include "format/rmp/pages.h"

extern const char *const rmp_check_names[RMP_CHECKS];

/* The first failure of a check is the one that is kept. */
void rmp_check_fail(struct rmp_snapshot *snapshot, enum rmp_check check, const char *fmt, ...)
	PRINTF_LIKE(3, 4);

/* Runs the checks that the snapshot's sections allow, and fills in lists and uses from the records
 * where that is needed. Fails if the snapshot cannot be trusted. */
int rmp_checks_run(const struct rmp_pages *pages, struct err *err);

/* "self-check 4 (NAME) failed: WHAT IT FOUND". The caller frees it. */
char *rmp_describe_failure(const struct rmp_snapshot *snapshot, enum rmp_check check);

#endif
