/* How long each thread ran between any two of some moments that are chosen beforehand. It keeps a
 * running sum at the moments that a thread's runs pass, and not the runs. */
#ifndef TRACE_ANALYSIS_THREAD_LEDGER_H
#define TRACE_ANALYSIS_THREAD_LEDGER_H

#include "base/map.h"
#include "trace/analysis/thread_states.h"

/* All zero is empty. Add the moments, open it, add the runs, close it, and then ask. */
struct thread_ledger {
	VEC(int64_t) moments;
	VEC(struct thread_account) accounts;
	struct intmap numbers; /* of the accounts, by the model's index, until it is closed */
};

void thread_ledger_open(struct thread_ledger *ledger);
/* A thread's runs must come in order of time. */
void thread_ledger_add(struct thread_ledger *ledger, const struct etl_thread *thread, int64_t start,
		       int64_t end);
void thread_ledger_close(struct thread_ledger *ledger);
void thread_ledger_release(struct thread_ledger *ledger);

int64_t thread_ledger_ran(const struct thread_ledger *ledger, const struct etl_thread *thread,
			  int64_t start, int64_t end);

enum thread_scope { SCOPE_SAME_PROCESS, SCOPE_OTHER_PROCESSES, SCOPE_ALL };

/* The thread beside this one that ran longest, or NULL if none ran. */
const struct etl_thread *thread_ledger_busiest(const struct thread_ledger *ledger,
					       const struct etl_thread *beside,
					       enum thread_scope scope, int64_t start, int64_t end);

#endif
