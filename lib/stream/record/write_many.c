#include "stream/record/write_many.h"

#include <stdlib.h>

#include "base/relay.h"

enum { BATCH_RECORDS = 256 };

struct record_batch {
	struct strbuf text;
	size_t ends[BATCH_RECORDS], count;
};

struct record_batches {
	size_t count;
	record_formatter *format;
	const void *context;
	struct record_batch *slots;
};

static bool format_batch(void *context, struct relay_job job)
{
	const struct record_batches *all = context;
	struct record_batch *batch = &all->slots[job.slot];
	size_t first = job.number * BATCH_RECORDS;
	struct strbuf line = { 0 };

	strbuf_truncate(&batch->text, 0);
	batch->count = all->count - first < BATCH_RECORDS ? all->count - first : BATCH_RECORDS;
	for (size_t i = 0; i < batch->count; i++) {
		strbuf_truncate(&line, 0);
		all->format(all->context, first + i, &line);
		strbuf_add(&batch->text, line.p, line.len);
		batch->ends[i] = batch->text.len;
	}
	strbuf_release(&line);
	return true;
}

static void write_batch(struct stage *st, const struct record_batch *batch)
{
	for (size_t i = 0, start = 0; i < batch->count; start = batch->ends[i++])
		if (batch->ends[i] > start)
			stage_write(st,
				    (struct span){ batch->text.p + start, batch->ends[i] - start });
}

void stage_write_many(struct stage *st, size_t count, record_formatter *format, const void *context)
{
	size_t jobs = (count + BATCH_RECORDS - 1) / BATCH_RECORDS;
	struct relay *relay = relay_new(jobs / RELAY_SLOTS_FOR_A_THREAD);
	unsigned slots = 1 + relay_helpers(relay) * RELAY_SLOTS_FOR_A_THREAD;
	struct record_batches all = { count, format, context, mem_alloc(slots, sizeof *all.slots) };

	relay_start(relay, (struct relay_plan){ jobs, slots, false, &all, format_batch });
	for (unsigned slot; relay_take(relay, &slot);)
		write_batch(st, &all.slots[slot]);
	relay_free(relay);
	for (unsigned slot = 0; slot < slots; slot++)
		strbuf_release(&all.slots[slot].text);
	free(all.slots);
}
