/* Events in time order: one stream of records for each processor of each file, merged by a
 * tournament. */
#include "format/etl/merge.h"

#include <stdlib.h>

#include "format/etl/record.h"
#include "format/providers/nt_thread.h"

#define ENDED INT64_MAX	     /* as a time: later than any that etl_ticks() gives */
#define NO_STREAM UINT64_MAX /* as a node of the tournament */

enum { SWITCH_VERSION = 2, SHORT_RECORD = 48, MAX_RECORD = UINT16_MAX + 1 };
_Static_assert(SHORT_RECORD <= EXPAND_SLACK, "a short record is read past its end");

/* The batch was last in the cache of the processor that read it. Compilers give this instruction
 * only for named processors, though all of this kind accept it. */
#if defined(__GNUC__) && defined(__x86_64__)
#define PREFETCH_TO_WRITE(address) __asm__("prefetchw %0" : : "m"(*(address)))
#else
#define PREFETCH_TO_WRITE(address) PREFETCH(address)
#endif

/* Compact switches are logged after their time, so these have streams of their own, which read
 * ahead. */
struct unpacker {
	struct etl_compact_switches batch;
	struct etl_departure now, next; /* who leaves next is who enters now */
};

/* One part of one buffer, among the buffers of a stream. */
struct part_cursor {
	const struct etl_buffer *buffer, *end;
	size_t number; /* in the buffer */
};

/* Moves on to a wanted part and gives it, or NULL. */
static const struct buffer_part *part_find(const struct etl_trace *trace, struct part_cursor *c,
					   const struct type_choice *wanted)
{
	for (; c->buffer < c->end; c->buffer++, c->number = 0) {
		for (; c->buffer->first_part + c->number < c->buffer->end_part; c->number++) {
			const struct buffer_part *part =
				&trace->parts.v[c->buffer->first_part + c->number];

			if (type_sets_meet(&part->types, &wanted->set) &&
			    part->last_time >= wanted->start && part->first_time <= wanted->end)
				return part;
		}
	}
	return NULL;
}

struct record_stream {
	struct part_cursor next;
	const struct type_choice *wanted;
	struct etl_room room;
	const uint8_t *records; /* of the part */
	size_t at, len, next_at;
	uint16_t cpu;
	struct record_frame frame;	 /* of the record at `at` */
	struct unpacker *unpacker;	 /* or NULL */
	const struct etl_file *repeater; /* its file, if that repeats another's events */
};

struct etl_merge {
	const struct etl_trace *trace;
	struct type_choice wanted, compact;
	VEC(struct record_stream) streams;
	uint64_t *tree; /* node 1 is the winner; node n is the lesser of 2n and 2n + 1 */
	size_t leaves;
	unsigned stream_bits;
	int64_t earliest; /* of the times that the tree can tell apart */
	uint64_t range;
	uint64_t loaded, to_load; /* bytes of records */
	struct etl_room scratch;
	bool failed;
	struct err err;
};

/* The records of a part, or NULL. */
static const uint8_t *records_load(struct etl_merge *merge, struct etl_buffer buffer,
				   const struct buffer_part *part, struct etl_room *room)
{
	if (buffer.kept)
		return buffer.kept;
	if (!buffer.is_compressed) {
		buffer.offset += part->start;
		buffer.stored_size = part->size;
	}

	int64_t len = etl_buffer_load(merge->trace, &buffer, room, &merge->scratch, &merge->err);

	if (len >= part->size)
		return room->p;
	if (len >= 0)
		err_format(&merge->err, "the file changed while it was being read");
	return NULL;
}

NOT_INLINED static bool stream_load(struct etl_merge *merge, struct record_stream *s)
{
	const struct buffer_part *part = part_find(merge->trace, &s->next, s->wanted);

	if (!part || merge->failed)
		return false;
	s->next.number++;
	s->records = records_load(merge, *s->next.buffer, part, &s->room);
	merge->failed = !s->records;
	if (merge->failed)
		return false;
	merge->loaded += part->size;
	s->len = part->size;
	s->next_at = 0;
	s->frame.time = part->first_time;
	return true;
}

/* Moves to the next wanted record, and returns its time. */
static inline int64_t stream_step(struct etl_merge *merge, struct record_stream *s)
{
	do {
		size_t at = s->next_at;

		while (at < s->len && etl_record_frame(&merge->trace->types, s->records + at,
						       s->len - at, &s->frame)) {
			size_t next_at = at + etl_record_stride(&s->frame);

			if (s->wanted->has[s->frame.type] &&
			    (!s->repeater ||
			     !etl_file_repeats(s->repeater, s->frame.type, s->frame.time))) {
				/* Too many streams take turns for a processor to foresee it. */
				PREFETCH(s->records + next_at + EXPAND_SLACK - 8);
				s->at = at;
				s->next_at = next_at;
				return s->frame.time;
			}
			at = next_at;
		}
		s->len = 0;
	} while (stream_load(merge, s));
	return ENDED;
}

static int64_t unpacker_step(struct etl_merge *merge, struct record_stream *s)
{
	struct unpacker *u = s->unpacker;

	u->now = u->next;
	while (!etl_compact_switches_next(&u->batch, &u->next)) {
		struct etl_event event;

		if (stream_step(merge, s) == ENDED) {
			u->next = (struct etl_departure){ .time = ENDED, .tid = ETL_NO_ID };
			break;
		}
		etl_record_decode(&merge->trace->types, s->records + s->at, &s->frame, &event);
		etl_compact_switches_open(&u->batch, &event, merge->trace->info.os_build);
	}
	return u->now.time;
}

/* Writes the record that the kernel would have logged. */
static struct batch_entry unpacker_give(const struct etl_trace *trace,
					const struct record_stream *s, uint8_t *record)
{
	const struct unpacker *u = s->unpacker;
	uint8_t *payload = record + record_commonest.size;
	uint16_t size = record_commonest.size + ETL_SWITCH_SIZE;

	memset(record, 0, size);
	record[0] = SWITCH_VERSION;
	record[2] = trace->info.ptr_size == 8 ? RECORD_PERFINFO_64 : RECORD_PERFINFO_32;
	record[3] = RECORD_MARKER;
	record[6] = ETL_BYTE(ETL_HOOK_SWITCH, 0);
	record[7] = ETL_BYTE(ETL_HOOK_SWITCH, 1);
	for (unsigned i = 0; i < sizeof(uint32_t); i++) {
		payload[i] = ETL_BYTE(u->next.tid, i);
		payload[sizeof(uint32_t) + i] = ETL_BYTE(u->now.tid, i);
	}
	payload[ETL_SWITCH_REASON_AT] = u->now.wait_reason;
	payload[ETL_SWITCH_STATE_AT] = u->now.state;
	return (struct batch_entry){ u->now.time, trace->types.of_hook[ETL_HOOK_SWITCH], size,
				     s->cpu };
}

static struct batch_entry stream_give(const struct record_stream *s, uint8_t *record)
{
	/* Most are short. A fixed size needs no branch, and both ends have room to spare. */
	memcpy(record, s->records + s->at, SHORT_RECORD);
	if (s->frame.size > SHORT_RECORD)
		memcpy(record, s->records + s->at, s->frame.size);
	return (struct batch_entry){ s->frame.time, s->frame.type, (uint16_t)s->frame.size,
				     s->cpu };
}

/* Moves a stream on, and gives the next winner. A node is a
 * time with the stream's number below it, so that one comparison without a branch decides, and of
 * equal times the first stream wins. That leaves 50 bits or more around the trace's origin, and
 * only damage lies beyond. */
static inline uint64_t tournament_advance(struct etl_merge *merge, size_t stream)
{
	struct record_stream *s = &merge->streams.v[stream];
	int64_t time = s->unpacker ? unpacker_step(merge, s) : stream_step(merge, s);
	uint64_t *tree = merge->tree, least = (uint64_t)time - (uint64_t)merge->earliest;

	if (least <= merge->range)
		least = least << merge->stream_bits | stream;
	else if (time == ENDED)
		least = NO_STREAM;
	else
		least = (time < merge->earliest ? 0 : merge->range << merge->stream_bits) | stream;
	for (size_t node = merge->leaves + stream; node > 1; node /= 2) {
		tree[node] = least;
		least = tree[node ^ 1] < least ? tree[node ^ 1] : least;
	}
	return tree[1] = least;
}

static void tournament_start(struct etl_merge *merge)
{
	while ((merge->leaves = (size_t)1 << merge->stream_bits) < merge->streams.n)
		merge->stream_bits++;

	int64_t reach = (INT64_C(1) << 61 >> merge->stream_bits) - 1;

	merge->earliest = merge->trace->info.origin - reach;
	merge->range = 2 * (uint64_t)reach;
	merge->tree = mem_alloc(2 * merge->leaves, sizeof(*merge->tree));
	for (size_t node = 0; node < 2 * merge->leaves; node++)
		merge->tree[node] = NO_STREAM;
	for (size_t stream = 0; stream < merge->streams.n; stream++) {
		if (merge->streams.v[stream].unpacker)
			unpacker_step(merge, &merge->streams.v[stream]);
		tournament_advance(merge, stream);
	}
}

/* Unless none of the buffers holds what is wanted. */
static void stream_add(struct etl_merge *merge, const struct etl_buffer *first,
		       const struct etl_buffer *end, const struct type_choice *wanted)
{
	struct part_cursor c = { first, end, 0 };

	if (!part_find(merge->trace, &c, wanted))
		return;

	struct record_stream *s = VEC_PUSH(merge->streams);

	*s = (struct record_stream){ .next = c, .wanted = wanted, .cpu = first->cpu };
	if (merge->trace->files.v[first->file].repeated)
		s->repeater = &merge->trace->files.v[first->file];
	if (wanted == &merge->compact)
		s->unpacker = mem_alloc(1, sizeof(*s->unpacker));
	for (const struct buffer_part *part; (part = part_find(merge->trace, &c, wanted));
	     c.number++)
		merge->to_load += part->size;
}

static void streams_add(struct etl_merge *merge)
{
	const struct etl_buffer *buffers = merge->trace->buffers.v;
	size_t count = merge->trace->buffers.n;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && buffers[end].cpu == buffers[first].cpu &&
		       buffers[end].file == buffers[first].file)
			end++;
		stream_add(merge, buffers + first, buffers + end, &merge->wanted);
		if (merge->compact.has)
			stream_add(merge, buffers + first, buffers + end, &merge->compact);
	}
}

struct etl_merge *etl_merge_new(const struct etl_trace *trace, struct type_choice wanted,
				struct type_choice compact_switches)
{
	struct etl_merge *merge = mem_alloc(1, sizeof(*merge));

	merge->trace = trace;
	merge->wanted = wanted;
	merge->compact = compact_switches;
	streams_add(merge);
	return merge;
}

uint64_t etl_merge_size(const struct etl_merge *merge)
{
	return merge->to_load;
}

FLATTEN static size_t events_merge(struct etl_merge *merge, uint8_t *bytes, size_t size)
{
	size_t mask = merge->leaves - 1, at = 0;
	uint64_t winner = merge->tree[1];

	while (at < size && winner != NO_STREAM && !merge->failed) {
		const struct record_stream *s = &merge->streams.v[(size_t)winner & mask];
		uint8_t *record = bytes + at + sizeof(struct batch_entry);
		struct batch_entry entry = s->unpacker ? unpacker_give(merge->trace, s, record)
						       : stream_give(s, record);

		PREFETCH_TO_WRITE(bytes + at + BATCH_PREFETCH);
		memcpy(bytes + at, &entry, sizeof(entry));
		at += sizeof(entry) +
		      etl_record_stride(&(struct record_frame){ .size = entry.size });
		winner = tournament_advance(merge, (size_t)winner & mask);
	}
	return at;
}

bool etl_merge_fill(struct etl_merge *merge, struct event_batch *batch, size_t size)
{
	if (!batch->bytes)
		batch->bytes = mem_resize(NULL, size + MAX_RECORD + 2 * BATCH_PREFETCH, 1);
	if (!merge->tree)
		tournament_start(merge);
	batch->size = events_merge(merge, batch->bytes, size);
	batch->loaded = merge->loaded;
	batch->failure = merge->failed ? &merge->err : NULL;
	return merge->tree[1] != NO_STREAM && !merge->failed;
}

void etl_merge_free(struct etl_merge *merge)
{
	for (size_t i = 0; i < merge->streams.n; i++) {
		etl_room_release(merge->trace, &merge->streams.v[i].room);
		free(merge->streams.v[i].unpacker);
	}
	free(merge->streams.v);
	free(merge->wanted.has);
	free(merge->compact.has);
	free(merge->tree);
	etl_room_release(merge->trace, &merge->scratch);
	free(merge);
}
