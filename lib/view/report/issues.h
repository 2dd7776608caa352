/* The `issue` records of a stream. */
#ifndef VIEW_REPORT_ISSUES_H
#define VIEW_REPORT_ISSUES_H

#include "base/map.h"
#include "stream/record/stage.h"

/* Texts that the record lacks are empty. */
struct problem {
	enum severity severity;
	const char *kind, *message, *scenario, *trace_type, *run, *block, *csv_path, *metric;
	/* The message less its file's folder, if the run says as much. Then the runs' messages are
	 * alike, and a shared page does not show the path. */
	const char *brief;
};

/* All zero is empty. */
struct problems {
	VEC(struct problem) all;
	size_t count[SEVERITY_ERROR + 1];
	struct map strings, seen;
};

void problems_take(struct problems *problems, struct record *rec); /* repeats count once */
void problems_sort(struct problems *problems); /* the gravest first, then by kind */
void problems_add_csv(const struct problems *problems, struct strbuf *csv);
void problems_release(struct problems *problems);

#endif
