/* Context switches, one a record or compact. */
#include "support/etl_writer_switch.h"

#include "base/search.h"
#include "support/etl_writer_state.h"

#define MAX_PACKET_BYTES 900
#define WAIT_REASON_USER_REQUEST 6

static void batch_flush(struct etlw *w, struct etlw_at at)
{
	struct etlw_cpu *cpu = &w->cpus[at.cpu];

	if (!cpu->packets.len)
		return;
	etlw_put(&w->payload, etlw_stamp(w, cpu->batch_start), 8);
	for (unsigned i = 0; i < ETLW_BATCH_THREADS; i++)
		etlw_put(&w->payload, i < cpu->tid_count ? cpu->tids[i] : 0, 4);
	etlw_put(&w->payload, 0, ETLW_BATCH_THREADS);
	strbuf_add(&w->payload, cpu->packets.p, cpu->packets.len);
	etlw_log(w, at, (struct etlw_record){ .hook = 0x0525, .version = 2 });
	strbuf_truncate(&cpu->packets, 0);
	cpu->tid_count = 0;
}

static unsigned batch_thread(struct etlw_cpu *cpu, uint32_t tid)
{
	for (unsigned i = 0; i < cpu->tid_count; i++) {
		if (cpu->tids[i] == tid)
			return i;
	}
	cpu->tids[cpu->tid_count] = tid;
	return cpu->tid_count++;
}

static void batch_add(struct etlw *w, const struct etlw_departure *departure)
{
	struct etlw_cpu *cpu = &w->cpus[departure->at.cpu];
	int64_t time = departure->at.time;
	uint64_t wait_reasons = w->options.os_build >= 22000 ? 43 : 40; /* as in current headers */
	uint64_t reason = departure->state == ETLW_WAITING ? departure->reason
							   : wait_reasons + departure->state;

	if (cpu->packets.len > MAX_PACKET_BYTES || cpu->tid_count == ETLW_BATCH_THREADS ||
	    (time - cpu->last_switch) >> 30)
		batch_flush(w, departure->at);
	if (!cpu->packets.len)
		cpu->batch_start = cpu->last_switch = time;

	uint64_t delta = time - cpu->last_switch;
	uint64_t index = departure->tid ? batch_thread(cpu, departure->tid) : 0;

	cpu->last_switch = time;
	if (!departure->tid)
		etlw_put(&cpu->packets, delta << 2 | (delta >> 14 != 0), delta >> 14 ? 4 : 2);
	else if (delta >> 17)
		etlw_put(&cpu->packets, 3 | delta << 2 | index << 32 | reason << 36, 8);
	else
		etlw_put(&cpu->packets, 2 | index << 2 | reason << 9 | delta << 15, 4);
}

static int departure_compare(const void *left, const void *right)
{
	const struct etlw_departure *a = left, *b = right;

	return a->at.time != b->at.time ? ORDER_OF(a->at.time, b->at.time)
					: ORDER_OF(a->serial, b->serial);
}

void etlw_batches_finish(struct etlw *w)
{
	VEC_SORT(w->departures, departure_compare);
	for (size_t i = 0; i < w->departures.n; i++)
		batch_add(w, &w->departures.v[i]);
	for (unsigned cpu = 0; cpu < w->options.cpus; cpu++)
		batch_flush(w, ETLW_AT(cpu, w->options.duration));
}

static void switch_log(struct etlw *w, struct etlw_departure departure, uint32_t new_tid)
{
	if (w->options.compact_switches && w->options.ordered) {
		batch_add(w, &departure);
	} else if (w->options.compact_switches) {
		departure.serial = w->departures.n;
		*VEC_PUSH(w->departures) = departure;
	} else {
		etlw_put(&w->payload, new_tid, 4);
		etlw_put(&w->payload, departure.tid, 4);
		etlw_put(&w->payload, 0x0808, 4); /* priorities */
		etlw_put(&w->payload, departure.reason, 2);
		etlw_put(&w->payload, departure.state, 10);
		etlw_log(w, departure.at, (struct etlw_record){ .hook = 0x0524, .version = 4 });
	}
}

void etlw_switch(struct etlw *w, struct etlw_at at, uint32_t old_tid, uint32_t new_tid,
		 unsigned old_state)
{
	switch_log(w,
		   (struct etlw_departure){ at, old_tid, old_state,
					    .reason = WAIT_REASON_USER_REQUEST },
		   new_tid);
}

void etlw_block(struct etlw *w, struct etlw_at at, uint32_t old_tid, uint32_t new_tid,
		unsigned reason)
{
	switch_log(w, (struct etlw_departure){ at, old_tid, ETLW_WAITING, .reason = reason },
		   new_tid);
}

void etlw_wake(struct etlw *w, struct etlw_at at, uint32_t tid, uint32_t running_tid, bool by_dpc)
{
	etlw_put(&w->payload, tid, 6);
	etlw_put(&w->payload, by_dpc, 2);
	etlw_log(w, at,
		 (struct etlw_record){ ETLW_SYSTEM, 0x0532, .version = 2, .tid = running_tid });
}
