/* Which processes of a trace to look at, and what to call them. */
#ifndef TRACE_STACKS_PROCESS_FILTER_H
#define TRACE_STACKS_PROCESS_FILTER_H

#include "format/etl/model.h"

#define PROCESS_MAX_SERVICES 1000u /* of one host; further ones are ignored */

/* With no names and no pids it is every process but Idle. All zero is such a filter. */
struct process_filter {
	struct strlist names; /* globs of files, services or entities */
	struct strlist pids;  /* as "pid 123" */
	struct strlist tids;  /* as "thread 123"; any narrow the rest */
	bool idle;
	struct strlist found; /* those of the names and ids that have matched */
};

/* Each adds from a list with commas, as the user typed it. */
void process_filter_add_names(struct process_filter *filter, const char *list);
int process_filter_add_pids(struct process_filter *filter, const char *list, struct err *err);
int process_filter_add_tids(struct process_filter *filter, const char *list, struct err *err);
void process_filter_release(struct process_filter *filter);

bool process_filter_takes(struct process_filter *filter,
			  const struct etl_thread *thread); /* which may be NULL */
/* These look only at the tids. The second also notes the match. */
bool process_filter_has_tid(const struct process_filter *filter, uint32_t tid);
bool process_filter_takes_tid(struct process_filter *filter, uint32_t tid);
void process_filter_list_unmatched(const struct process_filter *filter, struct strlist *unmatched);

/* Of the process of a thread, which may be NULL. */
const char *process_name_of(const struct etl_thread *thread);
/* As rankings have it: its name, but `svchost (A, B)` for a service host. The caller frees it. */
char *process_entity_of(const struct etl_thread *thread);

#endif
