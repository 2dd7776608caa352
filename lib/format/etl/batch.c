#include "format/etl/batch.h"

#include "format/etl/kernel.h"

enum { TABLE_THREADS = 16, STATE_RUNNING = 2 };
enum { PACKET_IDLE_SHORT, PACKET_IDLE, PACKET_LITE, PACKET_FULL };

/* One field holds either a wait reason or, after those, a state, and Windows keeps adding reasons.
 * A thread that leaves without waiting is ready or never runs again, so its exact state does not
 * matter, and a build with one reason more than this says is still read right. */
static unsigned wait_reasons_of(unsigned os_build)
{
	if (os_build >= 22000)
		return 42;
	if (os_build >= 19041)
		return 40;
	return os_build >= 9200 ? 39 : 37;
}

void etl_batch_open(struct etl_batch *batch, const struct etl_event *event, unsigned os_build)
{
	batch->packets = etl_payload(event);
	batch->time = etl_ticks(cur_u64(&batch->packets));
	batch->tids = cur_take(&batch->packets, TABLE_THREADS * sizeof(uint32_t));
	cur_skip(&batch->packets, TABLE_THREADS); /* base priorities */
	batch->wait_reasons = wait_reasons_of(os_build);
}

static void departure_name(const struct etl_batch *batch, uint32_t index, uint32_t reason,
			   struct etl_departure *departure)
{
	departure->tid = load_u32(batch->tids + sizeof(uint32_t) * (index % TABLE_THREADS));
	reason &= 0x3F;
	departure->state = reason <= batch->wait_reasons ? ETL_STATE_WAITING : ETL_STATE_READY;
}

bool etl_batch_next(struct etl_batch *batch, struct etl_departure *departure)
{
	struct cursor *c = &batch->packets;

	if (!c->left)
		return false;

	unsigned kind = c->p[0] & 3;
	uint32_t word = kind == PACKET_IDLE_SHORT ? cur_u16(c) : cur_u32(c);
	uint32_t delta = word >> 2;

	departure->tid = 0;
	departure->state = STATE_RUNNING;
	if (kind == PACKET_LITE) {
		delta = word >> 15;
		departure_name(batch, word >> 2, word >> 9, departure);
	} else if (kind == PACKET_FULL) {
		word = cur_u32(c);
		departure_name(batch, word, word >> 4, departure);
	}
	batch->time = etl_ticks((uint64_t)batch->time + delta);
	departure->time = batch->time;
	return !c->overrun;
}
