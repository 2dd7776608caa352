/* A problem or a remark that does not stop the work: what becomes an `issue` record. Code that has
 * no stage, or runs on another thread, collects them in a list. */
#ifndef BASE_ISSUE_H
#define BASE_ISSUE_H

#include "base/mem.h"
#include "base/str.h"

enum severity { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

extern const char *const severity_names[]; /* ends in NULL */

/* The run that something belongs to. */
struct where {
	const char *trace_type, *scenario, *run;
};

struct issue {
	enum severity severity;
	const char *kind;
	struct where where; /* this and the next three may be NULL */
	const char *block, *metric, *csv_path;
	const char *message; /* set by the functions that take a format */
};

/* All zero is empty. It owns copies of all the texts. */
struct issues {
	VEC(struct issue) all;
	struct arena arena;
};

void issues_add(struct issues *list, const struct issue *issue, const char *fmt, ...)
	PRINTF_LIKE(3, 4);
#define issues_warn(list, kind_, ...)                                                              \
	issues_add(list, &(struct issue){ .severity = SEVERITY_WARNING, .kind = (kind_) },         \
		   __VA_ARGS__)
void issues_release(struct issues *list);

#endif
