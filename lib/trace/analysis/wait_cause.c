#include "trace/analysis/wait_cause.h"

#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "format/etl/fields.h"
#include "stream/record/write.h"
#include "trace/analysis/period_index.h"
#include "trace/analysis/thread_ledger.h"

/* A hang's start is known only to a tick of the timer, and its thread stopped about then. */
#define MARGIN_MS 100

/* One link of a cause's chain: a thread over some time. */
struct link_search {
	struct wait_cause *cause;
	const struct etl_thread *thread; /* NULL once the chain has ended */
	int64_t start, end;
	int64_t ticks[THREAD_STATES], by_reason[WAIT_REASONS], for_disk;
	struct thread_stretch longest_wait; /* cut to the time */
};

struct cause_search {
	const struct etl_trace *trace;
	struct link_search *links;
	size_t count;
	struct period_index index;
	struct etl_period *sought;    /* by thread: all its periods lie within this */
	struct thread_ledger *ledger; /* NULL unless it is being filled */
	struct etl_window part;	      /* that is being read */
};

static void link_take(void *item, void *context)
{
	struct link_search *link = item;
	struct thread_stretch stretch = *(const struct thread_stretch *)context;

	stretch_cut(&stretch, link->start, link->end);

	int64_t ticks = stretch.end - stretch.start;

	link->ticks[stretch.state] += ticks;
	if (stretch.state != THREAD_WAITING)
		return;
	link->by_reason[stretch.reason] += ticks;
	link->for_disk += stretch.ends_with_own_disk_io ? ticks : 0;
	if (ticks > link->longest_wait.end - link->longest_wait.start)
		link->longest_wait = stretch;
}

static void take_stretch(void *context, const struct thread_stretch *whole)
{
	struct cause_search *search = context;
	const struct etl_period *sought = &search->sought[whole->thread->index];
	struct thread_stretch stretch = *whole;

	if (!stretch_cut(&stretch, search->part.start, search->part.end))
		return;
	if (search->ledger && stretch.state == THREAD_RUNNING)
		thread_ledger_add(search->ledger, stretch.thread, stretch.start, stretch.end);
	if (stretch.end >= sought->from && stretch.start <= sought->until)
		period_index_visit(&search->index, stretch.thread->index, stretch.start,
				   stretch.end, link_take, &stretch);
}

/* Most stretches concern no link, which this tells far sooner than the index. */
static void sought_fill(struct cause_search *search)
{
	for (size_t i = 0; i < etl_model(search->trace)->threads.n; i++)
		search->sought[i] = (struct etl_period){ INT64_MAX, INT64_MIN };
	for (size_t i = 0; i < search->index.all.n; i++) {
		const struct period *period = &search->index.all.v[i];
		struct etl_period *sought = &search->sought[period->group];

		sought->from = period->start < sought->from ? period->start : sought->from;
		sought->until = period->end > sought->until ? period->end : sought->until;
	}
}

static int links_read(struct cause_search *search, int64_t margin, struct err *err)
{
	struct period_index *index = &search->index;
	int status = 0;

	index->all.n = index->parts.n = 0;
	for (struct link_search *link = search->links; link < search->links + search->count; link++)
		if (link->thread)
			*VEC_PUSH(index->all) = (struct period){ link->thread->index, link->start,
								 link->end, .item = link };
	period_index_build(index, etl_info(search->trace), margin);
	sought_fill(search);
	for (size_t i = 0; !status && i < index->parts.n; i++) {
		search->part = index->parts.v[i];
		status = thread_states_read(
			&(struct states_request){ search->trace, search->part.start,
						  search->part.end, take_stretch, search },
			err);
	}
	return status;
}

static size_t largest_of(const int64_t *ticks, size_t count)
{
	size_t largest = count - 1;

	for (size_t i = 0; i < count; i++)
		largest = ticks[i] > ticks[largest] ? i : largest;
	return largest;
}

static int first_links_read(struct cause_search *search, struct wait_cause *causes,
			    struct thread_ledger *ledger, int64_t margin, struct err *err)
{
	for (size_t i = 0; i < search->count; i++) {
		search->links[i] = (struct link_search){ &causes[i], causes[i].thread,
							 causes[i].start, .end = causes[i].end };
		*VEC_PUSH(ledger->moments) = causes[i].start;
		*VEC_PUSH(ledger->moments) = causes[i].end;
	}
	thread_ledger_open(ledger);
	search->ledger = ledger;

	int status = links_read(search, margin, err);

	search->ledger = NULL;
	thread_ledger_close(ledger);
	return status;
}

/* Did a thread stop so long before the time in question that the margin missed why? */
static bool needs_earlier_switches(const struct cause_search *search, int64_t margin)
{
	for (size_t i = 0; i < search->count; i++) {
		const struct link_search *link = &search->links[i];

		if (link->longest_wait.open_start &&
		    link->start - margin > etl_info(search->trace)->start)
			return true;
	}
	return false;
}

/* A thread that sleeps, or has nothing to do, waits for nobody in particular. */
static bool is_kept_by_another(unsigned reason)
{
	enum wait_group group = wait_reasons[reason].group;

	return group == WAIT_HANDLE || group == WAIT_MESSAGE || group == WAIT_CALL ||
	       wait_reason_is_lock(reason);
}

/* The likely cause of waiting is a thread that ran for at least half as long. */
static void cause_infer(struct wait_cause *cause, const struct thread_ledger *ledger)
{
	bool is_call = wait_reasons[cause->reason].group == WAIT_CALL;
	const struct etl_thread *busiest = thread_ledger_busiest(
		ledger, cause->thread, is_call ? SCOPE_OTHER_PROCESSES : SCOPE_SAME_PROCESS,
		cause->start, cause->end);

	if (!busiest || 2 * thread_ledger_ran(ledger, busiest, cause->start, cause->end) <
				cause->ticks[THREAD_WAITING])
		return;
	cause->chain[cause->links++] = (struct waker){ busiest->tid, .thread = busiest };
	cause->blamed = busiest;
	cause->is_inferred = true;
}

static void cause_begin(struct link_search *link, const struct thread_ledger *ledger)
{
	struct wait_cause *cause = link->cause;

	memcpy(cause->ticks, link->ticks, sizeof(cause->ticks));
	cause->state = (enum thread_state)largest_of(link->ticks, THREAD_STATES);
	cause->reason = (unsigned)largest_of(link->by_reason, WAIT_REASONS);
	if (cause->state == THREAD_RUNNING) {
		cause->blamed = cause->thread;
	} else if (cause->state == THREAD_READY) {
		cause->blamed = thread_ledger_busiest(ledger, cause->thread, SCOPE_ALL,
						      cause->start, cause->end);
		cause->is_inferred = cause->blamed != NULL;
	} else if (cause->state == THREAD_WAITING) {
		const struct thread_stretch *wait = &link->longest_wait;

		cause->waited_for_disk =
			!wait->waker.tid && 2 * link->for_disk > link->ticks[THREAD_WAITING];
		cause->is_inferred = cause->waited_for_disk && !wait->waker.driver;
		if (!waker_is_known(&wait->waker) && !cause->waited_for_disk && !wait->open_end &&
		    is_kept_by_another(cause->reason))
			cause_infer(cause, ledger);
	}
}

/* Says whether there is a further link to read. */
static bool link_follow(struct link_search *link)
{
	struct wait_cause *cause = link->cause;
	struct thread_stretch wait = link->longest_wait;
	bool is_waiting = cause->links
				  ? link->ticks[THREAD_WAITING] >
					    link->ticks[THREAD_RUNNING] + link->ticks[THREAD_READY]
				  : cause->state == THREAD_WAITING;

	*link = (struct link_search){ cause, NULL, wait.start, .end = wait.end };
	if (!is_waiting || !waker_is_known(&wait.waker))
		return false;
	cause->chain[cause->links++] = wait.waker;
	if (wait.waker.tid)
		cause->blamed = wait.waker.thread;
	if (cause->links < WAIT_MAX_LINKS)
		link->thread = wait.waker.thread;
	return link->thread != NULL;
}

static bool links_follow(struct cause_search *search)
{
	bool has_more = false;

	for (size_t i = 0; i < search->count; i++)
		has_more |= link_follow(&search->links[i]);
	return has_more;
}

int wait_causes_find(const struct etl_trace *trace, struct wait_cause *causes, size_t count,
		     struct err *err)
{
	const struct etl_info *info = etl_info(trace);
	struct cause_search search = { trace, mem_alloc(count, sizeof(*search.links)), count,
				       .sought = mem_alloc(etl_model(trace)->threads.n,
							   sizeof(*search.sought)) };
	struct thread_ledger ledger = { 0 };
	int64_t margin = info->frequency / (1000 / MARGIN_MS);
	int status = first_links_read(&search, causes, &ledger, margin, err);

	if (!status && needs_earlier_switches(&search, margin)) {
		thread_ledger_release(&ledger);
		ledger = (struct thread_ledger){ 0 };
		status = first_links_read(&search, causes, &ledger, info->end - info->start, err);
	}
	for (size_t i = 0; i < count; i++)
		cause_begin(&search.links[i], &ledger);
	while (!status && links_follow(&search))
		status = links_read(&search, margin, err);
	for (struct wait_cause *cause = causes; cause < causes + count; cause++)
		if (cause->blamed)
			cause->blamed_ticks =
				thread_ledger_ran(&ledger, cause->blamed, cause->start, cause->end);
	thread_ledger_release(&ledger);
	free(search.links);
	free(search.sought);
	free(search.index.all.v);
	free(search.index.parts.v);
	return status;
}

void json_put_ms(struct strbuf *json, const char *key, double ms)
{
	record_put_key(json, key);
	if (isnan(ms))
		strbuf_adds(json, "null");
	else
		etl_add_ms(json, ms);
}

void thread_add_members(struct strbuf *json, uint32_t tid, const struct etl_thread *thread)
{
	const char *process = thread && thread->process ? thread->process->name : "";

	if (thread)
		strbuf_addf(json, "\"pid\":%lu", (unsigned long)thread->pid);
	else
		strbuf_adds(json, "\"pid\":null");
	record_put_int(json, "tid", tid);
	record_put_str(json, "process", *process ? process : NULL);
}

void wait_cause_put(struct strbuf *line, const struct wait_cause *cause)
{
	record_put_key(line, "chain");
	strbuf_addc(line, '[');
	for (const struct waker *link = cause->chain; link < cause->chain + cause->links; link++) {
		strbuf_adds(line, link > cause->chain ? ",{" : "{");
		if (link->driver) {
			strbuf_adds(line, "\"driver\":");
			escape_json(line, span_of(link->driver));
		} else {
			thread_add_members(line, link->tid, link->thread);
		}
		strbuf_addc(line, '}');
	}
	strbuf_addc(line, ']');
	record_put_bool(line, "inferred", cause->is_inferred);
	record_put_str(line, "cause", cause->waited_for_disk ? "disk" : NULL);
}
