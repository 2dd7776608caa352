/* Handing out events, while a spare thread loads and orders those that follow. */
#include <stdlib.h>

#include "base/relay.h"
#include "format/etl/merge.h"

enum {
	/* Events are handed out a few dozen at a time. Mixed with the listeners' work, each turn of
	 * the merge would wait for a branch that the processor has guessed wrong. */
	HANDFUL = 64,
	BATCHES_AHEAD = 8,
	BYTES_AHEAD = 32 << 20,	   /* of buffers, if they are so large */
	BYTES_WORTH_HELP = 1 << 20 /* fewer are read before a thread has started */
};

static const struct batch_size alone = { HANDFUL, 0 }, helped = { 2048, 128 << 10 },
			       finest = { 3, 0 };

struct etl_reader {
	const struct etl_trace *trace;
	struct etl_merge *merge;
	struct relay *relay;
	struct batch_size batch_size;
	struct event_batch batches[BATCHES_AHEAD];
	const struct etl_event *next, *end; /* what is left of the batch that was taken last */
	const struct err *failure;	    /* that batch's */
	const struct etl_event *handful;    /* what etl_next() has left */
	size_t in_hand;
};

static bool batch_fill(void *context, struct relay_job job)
{
	struct etl_reader *reader = context;

	return etl_merge_fill(reader->merge, &reader->batches[job.slot], reader->batch_size);
}

/* Each may hold on to a buffer. */
static unsigned batches_ahead(const struct etl_trace *trace)
{
	unsigned count = BATCHES_AHEAD;

	for (size_t i = 0; i < trace->files.n; i++)
		while (count > 2 && trace->files.v[i].header.buffer_size > BYTES_AHEAD / count)
			count--;
	return count;
}

static struct etl_reader *reader_start(const struct etl_trace *trace, struct etl_merge *merge)
{
	struct etl_reader *reader = mem_alloc(1, sizeof(*reader));
	struct relay_plan plan = { SIZE_MAX, 1, true, reader, batch_fill };

	reader->trace = trace;
	reader->merge = merge;
	reader->relay = relay_new(etl_splits_finely || etl_merge_size(merge) >= BYTES_WORTH_HELP);
	reader->batch_size = alone;
	if (relay_helpers(reader->relay)) {
		reader->batch_size = etl_splits_finely ? finest : helped;
		plan.slots = batches_ahead(trace);
	}
	relay_start(reader->relay, plan);
	return reader;
}

static struct type_choice choice_of_none(const struct etl_info *info, int64_t start, int64_t end)
{
	return (struct type_choice){ mem_alloc(info->type_count, sizeof(bool)), .start = start,
				     .end = end };
}

static void choice_add(struct type_choice *choice, uint32_t type)
{
	choice->has[type] = true;
	type_set_add(&choice->set, type);
}

static struct type_choice choice_of(const struct etl_info *info,
				    const struct etl_subscription *const *wanted)
{
	struct type_choice choice = choice_of_none(info, INT64_MIN, INT64_MAX);

	for (uint32_t type = TYPE_UNSEEN + 1; type < info->type_count; type++)
		if (!wanted || etl_any_subscribes_to(wanted, &info->types[type]))
			choice_add(&choice, type);
	return choice;
}

struct etl_reader *etl_reader_open(const struct etl_trace *trace,
				   const struct etl_subscription *const *wanted)
{
	struct type_choice choice = choice_of(&trace->info, wanted), compact = { 0 };

	if (wanted && choice.has[trace->types.of_hook[ETL_HOOK_SWITCH]])
		compact = choice_of(&trace->info, ETL_WANT(etl_compact_switch_events));
	return reader_start(trace, etl_merge_new(trace, choice, compact));
}

struct etl_reader *etl_reader_open_part(const struct etl_trace *trace, const bool *types,
					int64_t start, int64_t end)
{
	struct type_choice choice = choice_of_none(&trace->info, start, end);

	for (uint32_t type = TYPE_UNSEEN + 1; type < trace->info.type_count; type++)
		if (types[type])
			choice_add(&choice, type);
	return reader_start(trace, etl_merge_new(trace, choice, (struct type_choice){ 0 }));
}

static void batch_take(struct etl_reader *reader)
{
	unsigned slot;

	if (!relay_take(reader->relay, &slot))
		return;

	const struct event_batch *batch = &reader->batches[slot];

	reader->next = batch->events;
	reader->end = batch->events + batch->count;
	reader->failure = batch->failure;
}

static size_t handful_size(const struct etl_event *first, const struct etl_event *end)
{
	return first == end ? 0 : end - first < HANDFUL ? (size_t)(end - first) : HANDFUL;
}

size_t etl_next_events(struct etl_reader *reader, const struct etl_event **events)
{
	if (reader->next == reader->end)
		batch_take(reader);

	size_t count = handful_size(reader->next, reader->end);

	*events = reader->next;
	if (!count)
		return 0;
	reader->next += count;
	/* What another processor has written takes long to arrive. */
	for (size_t i = 0, ahead = handful_size(reader->next, reader->end); i < ahead; i++)
		PREFETCH(reader->next[i].payload);
	return count;
}

const struct etl_event *etl_next(struct etl_reader *reader)
{
	if (!reader->in_hand && !(reader->in_hand = etl_next_events(reader, &reader->handful)))
		return NULL;
	reader->in_hand--;
	return reader->handful++;
}

int etl_reader_close(struct etl_reader *reader, struct err *err)
{
	int status = reader->failure ? err_set(err, "%s", reader->failure->text) : 0;

	relay_free(reader->relay);
	for (size_t i = 0; i < BATCHES_AHEAD; i++)
		etl_batch_release(reader->trace, &reader->batches[i]);
	etl_merge_free(reader->merge);
	free(reader);
	return status;
}
