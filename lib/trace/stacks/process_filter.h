/* Which processes of a trace to look at, and what to call them. */
#ifndef TRACE_STACKS_PROCESS_FILTER_H
#define TRACE_STACKS_PROCESS_FILTER_H

#include "format/etl/model.h"

#define CHOICE_MAX_SERVICES 1000u /* of one host; further ones are ignored */

/* With no names and no pids it is every process but Idle. All zero is such a choice. */
struct choice {
	struct strlist names; /* globs of files, services or entities */
	VEC(uint32_t) pids;
	bool idle;
	struct strlist found; /* those of the names, and of the pids as text, that have matched */
};

/* Each adds from a list with commas, as the user typed it. */
void choice_add_names(struct choice *choice, const char *list);
int choice_add_pids(struct choice *choice, const char *list, struct err *err);
void choice_release(struct choice *choice);

bool choice_takes(struct choice *choice, const struct etl_thread *thread); /* which may be NULL */
void choice_list_unmatched(const struct choice *choice, struct strlist *unmatched);

/* Of the process of a thread, which may be NULL. */
const char *process_name_of(const struct etl_thread *thread);
/* As rankings have it: its name, but `svchost (A, B)` for a service host. The caller frees it. */
char *process_entity_of(const struct etl_thread *thread);

#endif
