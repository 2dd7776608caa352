/* Process names that RAMMap cut short, and the whole names that a run's other tables have. */
#ifndef STUDY_SERVICES_TRUNCATED_NAMES_H
#define STUDY_SERVICES_TRUNCATED_NAMES_H

#include "base/map.h"

/* The kernel keeps 14 or 15 characters of a process's name. */
#define TRUNCATED_NAME_MIN 14
#define TRUNCATED_NAME_MAX 15

/* All zero is empty. */
struct truncated_names {
	struct map keys, names;
	VEC(const char *) whole; /* by key; NULL where two names compete */
	struct strbuf key;
};

bool name_may_be_truncated(const char *name);
/* Notes the name of a process in a table that has whole names. */
void truncated_names_learn(struct truncated_names *names, size_t run, int64_t pid,
			   const char *name);
/* Call it for every cut name before the first truncated_names_restore(). */
void truncated_names_match(struct truncated_names *names, size_t run, int64_t pid, const char *cut);
/* The name of the run's process of that PID. A process that is in no other table of its run takes
 * the name that its cut name stands for everywhere else, so that it stays one entity. Else cut. */
const char *truncated_names_restore(struct truncated_names *names, size_t run, int64_t pid,
				    const char *cut);
void truncated_names_release(struct truncated_names *names);

#endif
