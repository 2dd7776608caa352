/* Events in time order: one stream of records for each processor of each file, merged by a
 * tournament. */
#include <stdlib.h>

#include "format/etl/container.h"
#include "format/etl/record.h"
#include "format/providers/nt_thread.h"

#define ENDED INT64_MAX	     /* as a time: later than any that etl_ticks() gives */
#define BLOCKED INT64_MIN    /* as a time: the stream may not load its next buffer yet */
#define NO_STREAM UINT64_MAX /* as a node of the tournament */

/* A batch is logged after its switches, so these have streams of their own, which read ahead. */
struct unpacker {
	struct etl_compact_switches batch;
	struct etl_departure now, next; /* who leaves next is who enters now */
};

/* The types that a stream gives. */
struct type_choice {
	bool *has; /* by type */
	struct type_set set;
	int64_t start, end;
};

static bool buffer_is_wanted(const struct etl_buffer *buffer, const struct type_choice *wanted)
{
	return type_sets_meet(&buffer->types, &wanted->set) && buffer->last_time >= wanted->start &&
	       buffer->first_time <= wanted->end;
}

struct record_stream {
	const struct etl_buffer *buffer, *next_buffer, *end_buffer;
	const struct type_choice *wanted;
	struct etl_room room;
	size_t at, len, next_at;
	struct record_frame frame;	 /* of the record at `at` */
	struct unpacker *unpacker;	 /* or NULL */
	const struct etl_file *repeater; /* its file, if that repeats another's events */
};

/* Events are merged a few dozen at a time. Mixed with the listeners' work, each turn of the
 * tournament would wait for a branch that the processor has guessed wrong. */
enum { QUEUE_SIZE = 64 };

struct etl_reader {
	const struct etl_trace *trace;
	struct type_choice wanted, batches;
	VEC(struct record_stream) streams;
	uint64_t *tree; /* node 1 is the winner; node n is the lesser of 2n and 2n + 1 */
	size_t leaves;
	unsigned stream_bits;
	int64_t earliest; /* of the times that the tree can tell apart */
	uint64_t range;
	bool has_given; /* the winner's event, so that its stream must move on first */
	struct etl_event queue[QUEUE_SIZE];
	uint8_t switch_payloads[QUEUE_SIZE][ETL_SWITCH_SIZE];
	size_t queued, given;
	struct etl_room scratch;
	bool failed;
	struct err err;
};

static bool stream_load(struct etl_reader *reader, struct record_stream *s)
{
	while (s->next_buffer < s->end_buffer && !buffer_is_wanted(s->next_buffer, s->wanted))
		s->next_buffer++;
	if (s->next_buffer == s->end_buffer || reader->failed)
		return false;
	s->buffer = s->next_buffer++;

	int64_t len =
		etl_buffer_load(reader->trace, s->buffer, &s->room, &reader->scratch, &reader->err);
	if (len < s->buffer->good_size) {
		if (len >= 0)
			err_format(&reader->err, "the file changed while it was being read");
		reader->failed = true;
		return false;
	}
	s->len = s->buffer->good_size;
	s->next_at = 0;
	s->frame.time = s->buffer->first_time;
	return true;
}

/* Moves to the next wanted record, and returns its time. */
static inline int64_t stream_step(struct etl_reader *reader, struct record_stream *s)
{
	do {
		size_t at = s->next_at;

		while (at < s->len && etl_record_frame(&reader->trace->types, s->room.p + at,
						       s->len - at, &s->frame)) {
			size_t next_at = at + etl_record_stride(&s->frame);

			if (s->wanted->has[s->frame.type] &&
			    (!s->repeater ||
			     !etl_file_repeats(s->repeater, s->frame.type, s->frame.time))) {
				/* Too many streams take turns for a processor to foresee it. */
				PREFETCH(s->room.p + next_at + EXPAND_SLACK - 8);
				s->at = at;
				s->next_at = next_at;
				return s->frame.time;
			}
			at = next_at;
		}
		s->len = 0;
		if (reader->queued && !s->unpacker) /* their payloads may lie in this buffer */
			return BLOCKED;
	} while (stream_load(reader, s));
	return ENDED;
}

static int64_t unpacker_step(struct etl_reader *reader, struct record_stream *s)
{
	struct unpacker *u = s->unpacker;

	u->now = u->next;
	while (!etl_compact_switches_next(&u->batch, &u->next)) {
		struct etl_event event;

		if (stream_step(reader, s) == ENDED) {
			u->next = (struct etl_departure){ .time = ENDED, .tid = ETL_NO_ID };
			break;
		}
		etl_record_decode(&reader->trace->types, s->room.p + s->at, &s->frame, &event);
		etl_compact_switches_open(&u->batch, &event, reader->trace->info.os_build);
	}
	return u->now.time;
}

static void unpacker_give(struct etl_reader *reader, const struct unpacker *u)
{
	uint8_t *payload = reader->switch_payloads[reader->queued];

	for (unsigned i = 0; i < sizeof(uint32_t); i++) {
		payload[i] = ETL_BYTE(u->next.tid, i);
		payload[sizeof(uint32_t) + i] = ETL_BYTE(u->now.tid, i);
	}
	payload[ETL_SWITCH_REASON_AT] = u->now.wait_reason;
	payload[ETL_SWITCH_STATE_AT] = u->now.state;
	reader->queue[reader->queued] = (struct etl_event){
		.time = u->now.time,
		.payload = payload,
		.size = ETL_SWITCH_SIZE,
		.pid = ETL_NO_ID,
		.tid = ETL_NO_ID,
		.type = reader->trace->types.of_hook[ETL_HOOK_SWITCH],
		.header = ETL_HEADER_PERFINFO,
		.hook = ETL_HOOK_SWITCH,
		.version = 2,
		.opcode = ETL_HOOK_SWITCH & 0xFF,
		.ptr_size = (uint8_t)reader->trace->info.ptr_size,
	};
}

/* Moves a stream on, and gives the next winner, or NO_STREAM also if it is blocked. A node is a
 * time with the stream's number below it, so that one comparison without a branch decides, and of
 * equal times the first stream wins. That leaves 50 bits or more around the trace's origin, and
 * only damage lies beyond. */
static inline uint64_t tournament_advance(struct etl_reader *reader, size_t stream)
{
	struct record_stream *s = &reader->streams.v[stream];
	int64_t time = s->unpacker ? unpacker_step(reader, s) : stream_step(reader, s);
	uint64_t *tree = reader->tree, least = (uint64_t)time - (uint64_t)reader->earliest;

	if (least <= reader->range)
		least = least << reader->stream_bits | stream;
	else if (time == BLOCKED)
		return NO_STREAM;
	else if (time == ENDED)
		least = NO_STREAM;
	else
		least = (time < reader->earliest ? 0 : reader->range << reader->stream_bits) |
			stream;
	for (size_t node = reader->leaves + stream; node > 1; node /= 2) {
		tree[node] = least;
		least = tree[node ^ 1] < least ? tree[node ^ 1] : least;
	}
	return tree[1] = least;
}

static void tournament_start(struct etl_reader *reader)
{
	while ((reader->leaves = (size_t)1 << reader->stream_bits) < reader->streams.n)
		reader->stream_bits++;

	int64_t reach = (INT64_C(1) << 61 >> reader->stream_bits) - 1;

	reader->earliest = reader->trace->info.origin - reach;
	reader->range = 2 * (uint64_t)reach;
	reader->tree = mem_alloc(2 * reader->leaves, sizeof(*reader->tree));
	for (size_t node = 0; node < 2 * reader->leaves; node++)
		reader->tree[node] = NO_STREAM;
	for (size_t stream = 0; stream < reader->streams.n; stream++)
		tournament_advance(reader, stream);
}

/* Unless none of the buffers holds what is wanted. */
static void stream_add(struct etl_reader *reader, const struct etl_buffer *first,
		       const struct etl_buffer *end, const struct type_choice *wanted)
{
	while (first < end && !buffer_is_wanted(first, wanted))
		first++;
	if (first == end)
		return;

	struct record_stream *s = VEC_PUSH(reader->streams);

	*s = (struct record_stream){ .next_buffer = first, .end_buffer = end, .wanted = wanted };
	if (reader->trace->files.v[first->file].repeated)
		s->repeater = &reader->trace->files.v[first->file];
	if (wanted == &reader->batches) {
		s->unpacker = mem_alloc(1, sizeof(*s->unpacker));
		unpacker_step(reader, s);
	}
}

static void streams_add(struct etl_reader *reader, bool unpacks)
{
	const struct etl_buffer *buffers = reader->trace->buffers.v;
	size_t count = reader->trace->buffers.n;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && buffers[end].cpu == buffers[first].cpu &&
		       buffers[end].file == buffers[first].file)
			end++;
		stream_add(reader, buffers + first, buffers + end, &reader->wanted);
		if (unpacks)
			stream_add(reader, buffers + first, buffers + end, &reader->batches);
	}
}

static struct type_choice types_choose(const struct etl_info *info,
				       const struct etl_subscription *const *wanted)
{
	struct type_choice choice = { mem_alloc(info->type_count, sizeof(bool)), .start = INT64_MIN,
				      .end = INT64_MAX };

	for (uint32_t type = TYPE_UNSEEN + 1; type < info->type_count; type++) {
		choice.has[type] = !wanted || etl_any_subscribes_to(wanted, &info->types[type]);
		if (choice.has[type])
			type_set_add(&choice.set, type);
	}
	return choice;
}

struct etl_reader *etl_reader_open(const struct etl_trace *trace,
				   const struct etl_subscription *const *wanted)
{
	struct etl_reader *reader = mem_alloc(1, sizeof(*reader));

	reader->trace = trace;
	reader->wanted = types_choose(&trace->info, wanted);
	reader->batches = types_choose(&trace->info, ETL_WANT(etl_compact_switch_events));
	streams_add(reader, wanted && reader->wanted.has[trace->types.of_hook[ETL_HOOK_SWITCH]]);
	tournament_start(reader);
	return reader;
}

struct etl_reader *etl_reader_open_part(const struct etl_trace *trace, const bool *types,
					int64_t start, int64_t end)
{
	struct etl_reader *reader = mem_alloc(1, sizeof(*reader));

	reader->trace = trace;
	reader->wanted = (struct type_choice){ mem_alloc(trace->info.type_count, sizeof(bool)),
					       .start = start, .end = end };
	for (uint32_t type = TYPE_UNSEEN + 1; type < trace->info.type_count; type++)
		if ((reader->wanted.has[type] = types[type]))
			type_set_add(&reader->wanted.set, type);
	streams_add(reader, false);
	tournament_start(reader);
	return reader;
}

FLATTEN size_t etl_next_events(struct etl_reader *reader, const struct etl_event **events)
{
	size_t mask = reader->leaves - 1;
	uint64_t winner = reader->tree[1];

	for (reader->queued = reader->given = 0; reader->queued < QUEUE_SIZE; reader->queued++) {
		if (reader->has_given && winner != NO_STREAM)
			winner = tournament_advance(reader, (size_t)winner & mask);
		if (winner == NO_STREAM || reader->failed)
			break;
		reader->has_given = true;

		const struct record_stream *s = &reader->streams.v[(size_t)winner & mask];
		struct etl_event *event = &reader->queue[reader->queued];

		if (s->unpacker)
			unpacker_give(reader, s->unpacker);
		else
			etl_record_decode(&reader->trace->types, s->room.p + s->at, &s->frame,
					  event);
		event->cpu = s->buffer->cpu;
	}
	*events = reader->queue;
	return reader->queued;
}

const struct etl_event *etl_next(struct etl_reader *reader)
{
	const struct etl_event *events = reader->queue;
	bool has_more = reader->given < reader->queued || etl_next_events(reader, &events);

	return has_more ? &events[reader->given++] : NULL;
}

int etl_reader_close(struct etl_reader *reader, struct err *err)
{
	int status = reader->failed ? err_set(err, "%s", reader->err.text) : 0;

	for (size_t i = 0; i < reader->streams.n; i++) {
		etl_room_release(reader->trace, &reader->streams.v[i].room);
		free(reader->streams.v[i].unpacker);
	}
	free(reader->streams.v);
	free(reader->wanted.has);
	free(reader->batches.has);
	free(reader->tree);
	etl_room_release(reader->trace, &reader->scratch);
	free(reader);
	return status;
}
