/* Handing out events, while a spare thread loads and orders those that follow. */
#include <stdlib.h>

#include "base/progress.h"
#include "base/relay.h"
#include "format/etl/merge.h"
#include "format/etl/record.h"
#include "format/providers/nt_thread.h"

enum {
	HANDFUL = 16, /* the bytes of the next events arrive while listeners work on these */
	/* Even one thread merges in batches. Mixed with the listeners' work, each turn of the merge
	 * would wait for a branch that the processor has guessed wrong. */
	BATCH_SIZE_ALONE = 8 << 10,
	BATCH_SIZE_AHEAD = 128 << 10,
	BATCHES_AHEAD = 8,
	BYTES_WORTH_HELP = 1 << 20, /* fewer are read before a thread has started */
};

struct etl_reader {
	const struct etl_trace *trace;
	struct etl_merge *merge;
	struct relay *relay;
	size_t batch_size;
	struct event_batch batches[BATCHES_AHEAD];
	struct etl_event handful[HANDFUL];
	size_t in_hand, given;
	struct event_batch taken; /* a copy of the one that the handful is from */
	size_t taken_at;
	struct progress_meter meter;
};

static bool batch_fill(void *context, struct relay_job job)
{
	struct etl_reader *reader = context;

	return etl_merge_fill(reader->merge, &reader->batches[job.slot], reader->batch_size);
}

static struct etl_reader *reader_start(const struct etl_trace *trace, struct etl_merge *merge)
{
	struct etl_reader *reader = mem_alloc(1, sizeof(*reader));
	struct relay_plan plan = { SIZE_MAX, 1, true, reader, batch_fill };

	reader->trace = trace;
	reader->merge = merge;
	reader->meter = (struct progress_meter){ .step = "reading events",
						 .total_bytes = etl_merge_size(merge) };
	reader->relay = relay_new(etl_splits_finely || etl_merge_size(merge) >= BYTES_WORTH_HELP);
	reader->batch_size = BATCH_SIZE_ALONE;
	if (relay_helpers(reader->relay)) {
		reader->batch_size = etl_splits_finely ? 1 : BATCH_SIZE_AHEAD;
		plan.slots = BATCHES_AHEAD;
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

FLATTEN size_t etl_next_events(struct etl_reader *reader, const struct etl_event **events)
{
	const struct type_index *types = &reader->trace->types;
	size_t count = 0;
	unsigned slot;

	if (reader->taken_at == reader->taken.size && relay_take(reader->relay, &slot)) {
		reader->taken = reader->batches[slot];
		reader->taken_at = 0;
		progress_advance(&reader->meter, reader->taken.loaded);
	}

	const uint8_t *bytes = reader->taken.bytes;
	size_t at = reader->taken_at, size = reader->taken.size;

	for (; count < HANDFUL && at < size; count++) {
		struct batch_entry entry;

		memcpy(&entry, bytes + at, sizeof(entry));
		at += sizeof(entry);
		PREFETCH(bytes + at + BATCH_PREFETCH);

		struct record_frame frame = { entry.time, entry.size, entry.type };

		etl_record_decode(types, bytes + at, &frame, &reader->handful[count]);
		reader->handful[count].cpu = entry.cpu;
		at += etl_record_stride(&frame);
	}
	reader->taken_at = at;
	reader->given = 0;
	*events = reader->handful;
	return reader->in_hand = count;
}

const struct etl_event *etl_next(struct etl_reader *reader)
{
	const struct etl_event *events = reader->handful;
	bool has_more = reader->given < reader->in_hand || etl_next_events(reader, &events);

	return has_more ? &events[reader->given++] : NULL;
}

int etl_reader_close(struct etl_reader *reader, struct err *err)
{
	int status = reader->taken.failure ? err_set(err, "%s", reader->taken.failure->text) : 0;

	relay_free(reader->relay);
	progress_end(&reader->meter);
	for (size_t i = 0; i < BATCHES_AHEAD; i++)
		free(reader->batches[i].bytes);
	etl_merge_free(reader->merge);
	free(reader);
	return status;
}
