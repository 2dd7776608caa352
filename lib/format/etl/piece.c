#include "format/etl/piece.h"

#include <stdlib.h>

#include "format/providers/nt_stack_walk.h"

enum {
	SAVED_OFFSET_AT = 4,
	CPU_AT = 40,
	FILLED_AT = 48,
	FLAGS_AT = 52,
	TYPE_AT = 54,
	FLAGS_LOSS = 0x06,
	FLAG_WIDE_CPU = 0x20,
	FLAG_COMPRESSED = 0x40,
	LAST_BUFFER_TYPE = 7,
	SEARCH_SIZE = 1 << 20,
	MAX_PIECE_LOAD = 8 << 20,   /* expanded bytes, after which a piece ends */
	PLAIN_PART_SIZE = 64 << 10, /* at most; any record fits */
	MAX_OWN_TYPES = 1 << 14,
};

/* What a reader does with one type of event, and has seen of it in this part of a buffer. */
struct type_role {
	int64_t first_time, last_time;
	uint32_t count;
	uint32_t tally;
	bool has_fact, is_stack;
	struct etl_stretch taken;
};

/* The trace's types are numbered in file order, so each reader has numbers of its own. */
struct piece_reader {
	const struct piece_source *source;
	struct type_index types;
	VEC(struct type_role) roles; /* by type */
	struct etl_room records, scratch;
	struct sighting last_sighted; /* in this buffer */
};

/* The size that a plausible buffer header claims in the file, or 0. */
static uint32_t buffer_parse(const struct etl_file *file, const uint8_t *p,
			     struct etl_buffer *buffer)
{
	uint32_t total = load_u32(p), filled = load_u32(p + FILLED_AT);
	uint32_t largest = file->header.buffer_size;
	unsigned flags = load_u16(p + FLAGS_AT);

	buffer->is_compressed = flags & FLAG_COMPRESSED;
	buffer->cpu = flags & FLAG_WIDE_CPU ? load_u16(p + CPU_AT) : p[CPU_AT];
	if (total < BUFFER_HEADER_SIZE || filled < BUFFER_HEADER_SIZE ||
	    load_u16(p + TYPE_AT) > LAST_BUFFER_TYPE || buffer->cpu >= ETL_MAX_CPUS)
		return 0;
	/* Compression makes a few buffers larger. */
	if (buffer->is_compressed ? filled > largest || total > 2 * largest
				  : filled > total || total > largest)
		return 0;
	buffer->size = filled - BUFFER_HEADER_SIZE;
	buffer->stored_size = buffer->is_compressed ? total - BUFFER_HEADER_SIZE : buffer->size;
	return total;
}

/* Stricter than buffer_parse(), since it is tried on any bytes. */
static bool looks_like_buffer(const struct etl_file *file, const uint8_t *p)
{
	struct etl_buffer buffer;

	if (!file->header.is_compressed)
		return load_u32(p) == file->header.buffer_size && buffer_parse(file, p, &buffer);
	return load_u32(p + SAVED_OFFSET_AT) == load_u32(p + FILLED_AT) &&
	       buffer_parse(file, p, &buffer) && buffer.is_compressed;
}

/* The offset of the first buffer from one offset on and before another, else the latter; -1 on
 * failure. */
static int64_t buffer_search(struct piece_reader *reader, int64_t from, int64_t limit,
			     struct err *err)
{
	const struct etl_file *file = reader->source->file;

	/* Small steps at first keep a file of many small faults from being read many times. */
	for (size_t step = 2 * BUFFER_HEADER_SIZE;
	     from < limit && file->source.size - from >= BUFFER_HEADER_SIZE;) {
		int64_t left = file->source.size - from;
		size_t len = left < (int64_t)step ? (size_t)left : step;

		etl_room_reserve(reader->source->trace, &reader->scratch, len);
		if (byte_source_read(&file->source, from, reader->scratch.p, len, err) < 0)
			return -1;
		for (size_t at = 0; at + BUFFER_HEADER_SIZE <= len && from < limit; at++, from++) {
			if (looks_like_buffer(file, reader->scratch.p + at))
				return from;
		}
		if (step < SEARCH_SIZE)
			step *= 2;
	}
	return limit;
}

NOT_INLINED static uint32_t type_add(struct piece_reader *reader, struct etl_type_key key)
{
	const struct piece_source *source = reader->source;
	uint32_t type = type_index_add(&reader->types, &key);
	size_t earlier = map_find(source->earlier_types, type_key_bytes(&key));

	if (type == reader->roles.n)
		*VEC_PUSH(reader->roles) = (struct type_role){
			.first_time = INT64_MAX,
			.has_fact = etl_has_wanted_fact(&reader->types.all.v[type], source->images),
			.is_stack = etl_subscribes_to(etl_stack_events, &reader->types.all.v[type]),
			.taken = earlier == MAP_NONE ? ETL_NEVER : source->file->taken.v[earlier],
		};
	return type;
}

static void types_forget(struct piece_reader *reader)
{
	type_index_release(&reader->types);
	memset(&reader->types, 0, sizeof(reader->types));
	reader->roles.n = 0;
	type_add(reader, TYPE_UNSEEN_KEY);
}

struct piece_reader *piece_reader_new(const struct piece_source *source)
{
	struct piece_reader *reader = mem_alloc(1, sizeof(*reader));

	reader->source = source;
	type_add(reader, TYPE_UNSEEN_KEY);
	return reader;
}

void piece_reader_free(struct piece_reader *reader)
{
	if (!reader)
		return;
	type_index_release(&reader->types);
	free(reader->roles.v);
	etl_room_release(reader->source->trace, &reader->records);
	etl_room_release(reader->source->trace, &reader->scratch);
	free(reader);
}

/* The earliest record of its type in the part, so far. */
NOT_INLINED static void first_record_note(struct piece_reader *reader, struct file_piece *piece,
					  const uint8_t *p, struct record_frame frame)
{
	struct type_role *role = &reader->roles.v[frame.type];
	struct etl_event event;

	if (!role->count) {
		role->tally = (uint32_t)piece->tallies.n;
		VEC_PUSH(piece->tallies)->type = frame.type;
	}
	etl_record_decode(&reader->types, p, &frame, &event);
	role->first_time = frame.time;
	piece->tallies.v[role->tally].first_pid = event.pid;
}

NOT_INLINED static void facts_grow(struct file_piece *piece, size_t size)
{
	piece->facts.size = 2 * size;
	piece->facts.p = mem_resize(piece->facts.p, piece->facts.size, 1);
}

static void fact_add(struct file_piece *piece, struct record_frame frame, const void *bytes,
		     size_t size)
{
	size_t at = piece->facts_size;

	piece->facts_size += sizeof(frame) + (size + 7) / 8 * 8;
	if (piece->facts_size > piece->facts.size)
		facts_grow(piece, piece->facts_size);
	memcpy(piece->facts.p + at, &frame, sizeof(frame));
	memcpy(piece->facts.p + at + sizeof(frame), bytes, size);
}

/* A thread's stacks mostly come in a row. */
static void stack_note(struct piece_reader *reader, struct file_piece *piece, const uint8_t *p,
		       struct record_frame frame)
{
	struct sighting *last = &reader->last_sighted;
	struct etl_event event;
	struct etl_stack stack;

	etl_record_decode(&reader->types, p, &frame, &event);
	if (!etl_decode_stack(&event, &stack) || !stack.tid ||
	    (stack.tid == last->tid && stack.pid == last->pid))
		return;
	*last = (struct sighting){ stack.time, stack.pid, stack.tid };
	fact_add(piece, (struct record_frame){ 0 }, last, sizeof(*last));
}

static void record_note(struct piece_reader *reader, struct file_piece *piece, const uint8_t *p,
			struct record_frame frame)
{
	struct type_role *role = &reader->roles.v[frame.type];

	if (frame.time < role->first_time)
		first_record_note(reader, piece, p, frame);
	role->count++;
	role->last_time = frame.time > role->last_time ? frame.time : role->last_time;
	if (role->is_stack)
		stack_note(reader, piece, p, frame);
	else if (role->has_fact)
		fact_add(piece, (struct record_frame){ frame.time, frame.size, role->tally }, p,
			 frame.size);
}

static void tallies_finish(struct piece_reader *reader, struct file_piece *piece, size_t first)
{
	for (size_t i = first; i < piece->tallies.n; i++) {
		struct type_tally *tally = &piece->tallies.v[i];
		struct type_role *role = &reader->roles.v[tally->type];

		tally->key = reader->types.all.v[tally->type].key;
		tally->first_time = role->first_time;
		tally->last_time = role->last_time;
		tally->count = role->count;
		role->first_time = INT64_MAX;
		role->last_time = role->count = 0;
	}
}

/* Goes through the whole records in len bytes after the buffer's good ones, and says whether there
 * were any. */
FLATTEN static bool part_walk(struct piece_reader *reader, struct file_piece *piece,
			      struct piece_step *step, const uint8_t *records, size_t len)
{
	const struct type_index *types = &reader->types;
	struct etl_buffer *buffer = &step->buffer;
	int64_t previous = buffer->last_time;
	struct record_frame frame = { .time = buffer->good_size
						      ? previous
						      : reader->source->file->header.origin };
	uint64_t digest = 0;
	bool is_ordered = true, has_taken = reader->source->file->taken.n;
	size_t at = 0, first_tally = piece->tallies.n;

	if (!etl_record_frame(types, records, len, &frame))
		return false;

	struct buffer_part part = { frame.time, .start = buffer->good_size };

	while (at < len && etl_record_frame(types, records + at, len - at, &frame)) {
		if (frame.type == TYPE_UNSEEN)
			frame.type = type_add(reader, etl_record_type_key(records + at));
		is_ordered &= frame.time >= previous;
		previous = frame.time;
		digest += (uint64_t)frame.time +
			  load_u64(records + at + frame.size - RECORD_MIN_SIZE);
		if (has_taken && etl_stretch_has(reader->roles.v[frame.type].taken, frame.time))
			step->repeated++;
		else
			record_note(reader, piece, records + at, frame);
		at += etl_record_stride(&frame);
	}
	tallies_finish(reader, piece, first_tally);
	step->digest += digest;
	step->runs_backwards |= !is_ordered;
	buffer->first_time = part.start ? buffer->first_time : part.first_time;
	buffer->last_time = part.last_time = previous;
	buffer->good_size += part.size = (uint32_t)(at < len ? at : len);
	*VEC_PUSH(piece->parts) = (struct piece_part){ part, piece->tallies.n };
	return true;
}

/* Goes through the bytes that were loaded, up to the first that make no record. */
static void buffer_walk(struct piece_reader *reader, struct file_piece *piece,
			struct piece_step *step, const uint8_t *records)
{
	size_t most = step->buffer.is_compressed ? SIZE_MAX : PLAIN_PART_SIZE, left;

	reader->last_sighted.tid = 0;
	do
		left = step->loaded - step->buffer.good_size;
	while (part_walk(reader, piece, step, records + step->buffer.good_size,
			 left < most ? left : most));
}

static int buffer_read(struct piece_reader *reader, struct file_piece *piece,
		       struct piece_step *step)
{
	const struct piece_source *source = reader->source;
	struct etl_buffer *buffer = &step->buffer;
	int64_t left = source->file->source.size - buffer->offset - BUFFER_HEADER_SIZE;
	struct etl_room kept = { 0 };

	step->is_cut_off = buffer->stored_size > left;
	if (step->is_cut_off)
		buffer->stored_size = (uint32_t)left;
	if (buffer->is_compressed)
		kept = etl_room_keep(source->trace, buffer->size);

	struct etl_room *room = kept.p ? &kept : &reader->records;
	int64_t len = etl_buffer_load(source->trace, buffer, room, &reader->scratch, &piece->err);

	if (len < 0)
		return -1;
	buffer->kept = kept.p;
	step->loaded = (uint32_t)len;
	if (step->is_cut_off || len == buffer->size)
		buffer_walk(reader, piece, step, room->p);
	return 0;
}

static int step_read(struct piece_reader *reader, struct file_piece *piece, struct piece_step *step)
{
	static const uint8_t blank[BUFFER_HEADER_SIZE];
	const struct etl_file *file = reader->source->file;
	int64_t offset = step->buffer.offset;
	uint8_t header[BUFFER_HEADER_SIZE];

	if (byte_source_read(&file->source, offset, header, sizeof(header), &piece->err) < 0)
		return -1;

	uint32_t total = buffer_parse(file, header, &step->buffer);
	uint32_t saved = load_u32(header + SAVED_OFFSET_AT);
	bool lacks_algorithm = total && step->buffer.is_compressed && !file->header.expand;

	if (lacks_algorithm && file->header.is_compressed)
		return err_set(
			&piece->err,
			"it is compressed with algorithm %u; only LZNT1 (2), XPRESS (3) and XPRESS Huffman (4) can be read. Record it without compression",
			file->header.algorithm);
	if (!total || lacks_algorithm) {
		step->is_gap = true;
		step->is_blank = !memcmp(header, blank, sizeof(blank));
		step->next = buffer_search(reader, offset + 1, file->source.size, &piece->err);
		return step->next < 0 ? -1 : 0;
	}
	step->next = offset + total;
	step->is_lossy = load_u16(header + FLAGS_AT) & FLAGS_LOSS;
	step->has_two_lengths = offset && saved && saved != load_u32(header + FILLED_AT);
	return buffer_read(reader, piece, step);
}

void piece_read(struct piece_reader *reader, struct file_piece *piece, int64_t start, int64_t limit)
{
	const struct etl_file *file = reader->source->file;
	uint8_t number = (uint8_t)(file - reader->source->trace->files.v);

	if (reader->roles.n > MAX_OWN_TYPES)
		types_forget(reader);
	piece->start = piece->end = start;
	piece->steps.n = piece->parts.n = piece->tallies.n = piece->facts_size = 0;
	piece->failed = false;
	for (size_t loaded = 0; piece->end < limit && loaded < MAX_PIECE_LOAD;) {
		struct piece_step step = { .buffer = { .offset = piece->end, .file = number } };

		if (file->source.size - piece->end < BUFFER_HEADER_SIZE) {
			piece->end += BUFFER_HEADER_SIZE;
			return;
		}
		piece->failed = step_read(reader, piece, &step) < 0;
		if (piece->failed)
			return;
		step.parts_end = piece->parts.n;
		step.facts_end = piece->facts_size;
		*VEC_PUSH(piece->steps) = step;
		piece->end = step.next;
		loaded += step.loaded;
	}
}

void piece_read_guessing(struct piece_reader *reader, struct file_piece *piece, int64_t from,
			 int64_t limit)
{
	int64_t start = from ? buffer_search(reader, from, limit, &piece->err) : 0;

	piece_read(reader, piece, start < 0 ? limit : start, limit);
}

void piece_release(struct file_piece *piece)
{
	free(piece->steps.v);
	free(piece->parts.v);
	free(piece->tallies.v);
	free(piece->facts.p);
}
