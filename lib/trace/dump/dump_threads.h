/* What etw-dump --threads and --waits share. */
#ifndef TRACE_DUMP_DUMP_THREADS_H
#define TRACE_DUMP_DUMP_THREADS_H

#include "trace/analysis/wait_cause.h"
#include "trace/dump/dump.h"

/* Gives all the stretches of the trace. False after an error, which it has reported. */
bool dump_read_states(const struct dump *dump, void (*take)(void *, const struct thread_stretch *),
		      void *context);
/* Cuts it to the window, and says whether the options choose what is left. */
bool dump_takes_stretch(const struct dump *dump, struct thread_stretch *stretch);

/* Each adds pid, tid and process. */
void dump_put_thread(struct strbuf *line, const struct etl_thread *thread);
void dump_add_thread_cells(struct table *table, const struct etl_thread *thread);

#endif
