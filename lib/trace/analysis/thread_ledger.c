#include "trace/analysis/thread_ledger.h"

#include <stdlib.h>

#include "base/search.h"

struct balance {
	int64_t moment, ticks; /* that the thread had run by then */
};

struct thread_account {
	const struct etl_thread *thread;
	VEC(struct balance) balances;
};

static int moment_compare(const void *a, const void *b)
{
	return ORDER_OF(*(const int64_t *)a, *(const int64_t *)b);
}

/* For moments and for balances, which begin with one. */
static bool moment_has_come(const void *moment, const void *time)
{
	return moment_compare(moment, time) <= 0;
}

void thread_ledger_open(struct thread_ledger *ledger)
{
	VEC_SORT(ledger->moments, moment_compare);
}

void thread_ledger_add(struct thread_ledger *ledger, const struct etl_thread *thread, int64_t start,
		       int64_t end)
{
	size_t number = intmap_add(&ledger->numbers, thread->index);

	if (number == ledger->accounts.n)
		VEC_PUSH(ledger->accounts)->thread = thread;

	struct thread_account *account = &ledger->accounts.v[number];
	struct balance *last =
		account->balances.n ? &account->balances.v[account->balances.n - 1] : NULL;

	while (start < end) {
		if (!last || last->moment <= start) {
			size_t next = VEC_SEARCH(ledger->moments, &start, moment_has_come);
			int64_t ticks = last ? last->ticks : 0;

			if (next == ledger->moments.n)
				return;
			last = VEC_PUSH(account->balances);
			*last = (struct balance){ ledger->moments.v[next], ticks };
		}
		last->ticks += (end < last->moment ? end : last->moment) - start;
		start = last->moment;
	}
}

static int thread_compare(const struct etl_thread *a, const struct etl_thread *b)
{
	return a->pid != b->pid ? ORDER_OF(a->pid, b->pid) : ORDER_OF(a->index, b->index);
}

static int account_compare(const void *a, const void *b)
{
	return thread_compare(((const struct thread_account *)a)->thread,
			      ((const struct thread_account *)b)->thread);
}

void thread_ledger_close(struct thread_ledger *ledger)
{
	VEC_SORT(ledger->accounts, account_compare);
}

void thread_ledger_release(struct thread_ledger *ledger)
{
	for (size_t i = 0; i < ledger->accounts.n; i++)
		free(ledger->accounts.v[i].balances.v);
	free(ledger->accounts.v);
	free(ledger->moments.v);
	intmap_release(&ledger->numbers);
}

static int64_t balance_at(const struct thread_account *account, int64_t moment)
{
	size_t past = VEC_SEARCH(account->balances, &moment, moment_has_come);

	return past ? account->balances.v[past - 1].ticks : 0;
}

static bool account_is_before(const void *account, const void *thread)
{
	return thread_compare(((const struct thread_account *)account)->thread, thread) < 0;
}

int64_t thread_ledger_ran(const struct thread_ledger *ledger, const struct etl_thread *thread,
			  int64_t start, int64_t end)
{
	size_t at = VEC_SEARCH(ledger->accounts, thread, account_is_before);

	if (at == ledger->accounts.n || ledger->accounts.v[at].thread != thread)
		return 0;
	return balance_at(&ledger->accounts.v[at], end) -
	       balance_at(&ledger->accounts.v[at], start);
}

const struct etl_thread *thread_ledger_busiest(const struct thread_ledger *ledger,
					       const struct etl_thread *beside,
					       enum thread_scope scope, int64_t start, int64_t end)
{
	const struct etl_thread first = { .pid = scope == SCOPE_SAME_PROCESS ? beside->pid : 0 };
	const struct etl_thread *busiest = NULL;
	int64_t most = 0;

	for (size_t i = VEC_SEARCH(ledger->accounts, &first, account_is_before);
	     i < ledger->accounts.n; i++) {
		const struct thread_account *account = &ledger->accounts.v[i];
		bool is_same = account->thread->pid == beside->pid;

		if (scope == SCOPE_SAME_PROCESS && !is_same)
			break;
		if (account->thread == beside || (scope == SCOPE_OTHER_PROCESSES && is_same))
			continue;

		int64_t ticks = balance_at(account, end) - balance_at(account, start);

		if (ticks > most) {
			most = ticks;
			busiest = account->thread;
		}
	}
	return busiest;
}
