/* The first pass, in file order: it lists the buffers, finds damage and feeds the model. */
#include <inttypes.h>
#include <stdlib.h>

#include "format/etl/container.h"
#include "format/etl/record.h"
#include "format/providers/nt_thread.h"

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
	/* A longer wait for the first event means a session that slept, or a ring that wrapped. */
	MAX_QUIET_START_S = 5,
};

/* Any file may expand to this much, whatever its size. */
#define EXPANSION_ALLOWANCE (UINT64_C(256) << 20)

/* What the scan does with one type of event, side by side for its loop. */
struct type_role {
	uint64_t count;
	int64_t first_time, last_time;
	fact_adder *add_fact; /* or NULL */
};

struct file_scan {
	struct etl_trace *trace;
	struct etl_facts facts;
	VEC(struct type_role) roles; /* by type */
	struct etl_room records, scratch;
	uint64_t claimed_size; /* of all buffers, damaged or not */
};

/* The size that a plausible buffer header claims in the file, or 0. */
static uint32_t buffer_parse(const struct file_scan *scan, const uint8_t *p,
			     struct etl_buffer *buffer)
{
	uint32_t total = load_u32(p), filled = load_u32(p + FILLED_AT);
	uint32_t largest = scan->trace->file_header.buffer_size;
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
static bool looks_like_buffer(const struct file_scan *scan, const uint8_t *p)
{
	struct etl_buffer buffer;

	if (!scan->trace->file_header.is_compressed)
		return load_u32(p) == scan->trace->file_header.buffer_size &&
		       buffer_parse(scan, p, &buffer);
	return load_u32(p + SAVED_OFFSET_AT) == load_u32(p + FILLED_AT) &&
	       buffer_parse(scan, p, &buffer) && buffer.is_compressed;
}

/* The offset of the next buffer after a bad header, else the size of the file; -1 on failure. */
static int64_t buffer_search(struct file_scan *scan, int64_t from, struct err *err)
{
	const struct byte_source *source = &scan->trace->source;

	/* Small steps at first keep a file of many small faults from being read many times. */
	for (size_t step = 2 * BUFFER_HEADER_SIZE; source->size - from >= BUFFER_HEADER_SIZE;) {
		size_t len =
			source->size - from < (int64_t)step ? (size_t)(source->size - from) : step;

		etl_room_reserve(&scan->scratch, len);
		if (byte_source_read(source, from, scan->scratch.p, len, err) < 0)
			return -1;
		for (size_t at = 0; at + BUFFER_HEADER_SIZE <= len; at++, from++) {
			if (looks_like_buffer(scan, scan->scratch.p + at))
				return from;
		}
		if (step < SEARCH_SIZE)
			step *= 2;
	}
	return source->size;
}

static uint32_t type_add(struct file_scan *scan, struct etl_type_key key)
{
	struct type_index *types = &scan->trace->types;
	uint32_t number = type_index_add(types, &key);

	while (scan->roles.n < types->all.n) {
		const struct etl_type *type = &types->all.v[scan->roles.n];

		*VEC_PUSH(scan->roles) =
			(struct type_role){ 0, INT64_MAX, INT64_MIN, etl_fact_adder(type) };
	}
	return number;
}

static void record_take(struct file_scan *scan, const uint8_t *p, struct record_frame frame)
{
	struct etl_event event;

	etl_record_decode(&scan->trace->types, p, &frame, &event);
	scan->roles.v[frame.type].add_fact(&scan->facts, &event);
}

static void first_record_take(struct file_scan *scan, const uint8_t *p, struct record_frame frame)
{
	struct etl_event event;

	etl_record_decode(&scan->trace->types, p, &frame, &event);
	scan->roles.v[frame.type].first_time = frame.time;
	scan->trace->types.all.v[frame.type].first_pid = event.pid;
}

/* Goes through the len bytes that were loaded, up to the first that make no record. */
FLATTEN static void buffer_walk(struct file_scan *scan, struct etl_buffer *buffer, size_t len)
{
	const struct type_index *types = &scan->trace->types;
	struct record_frame frame = { .time = scan->trace->info.origin };
	const uint8_t *records = scan->records.p;
	int64_t previous = 0;
	bool is_ordered = true;
	size_t at = 0;

	scan->facts.last_sighted = 0;
	if (etl_record_frame(types, records, len, &frame))
		buffer->first_time = frame.time;
	while (at < len && etl_record_frame(types, records + at, len - at, &frame)) {
		if (frame.type == TYPE_UNSEEN)
			frame.type = type_add(scan, etl_record_type_key(records + at));

		struct type_role *role = &scan->roles.v[frame.type];

		role->count++;
		type_set_add(&buffer->types, frame.type);
		is_ordered &= frame.time >= previous;
		previous = frame.time;
		role->last_time = frame.time > role->last_time ? frame.time : role->last_time;
		if (frame.time < role->first_time)
			first_record_take(scan, records + at, frame);
		if (role->add_fact)
			record_take(scan, records + at, frame);
		at += etl_record_stride(&frame);
	}
	buffer->last_time = previous;
	buffer->good_size = (uint32_t)(at < len ? at : len);
	if (!is_ordered)
		etl_add_damage(scan->trace, false,
			       "time runs backwards in the buffer at offset %" PRId64,
			       buffer->offset);
}

static int limits_check(struct file_scan *scan, const struct etl_buffer *buffer, struct err *err)
{
	const struct byte_source *file = &scan->trace->file;

	scan->claimed_size += buffer->size;
	if (scan->claimed_size > EXPANSION_ALLOWANCE &&
	    scan->claimed_size / ETL_MAX_EXPANSION > (uint64_t)file->size)
		return err_set(err,
			       "by offset %" PRId64
			       " it has expanded to over %d times its size, which is the limit",
			       buffer->offset, ETL_MAX_EXPANSION);
	if (scan->facts.count > ETL_MAX_MODEL_RECORDS)
		return err_set(
			err,
			"by offset %" PRId64
			" it has over %u records about processes, threads, images and files, which is the limit",
			buffer->offset, ETL_MAX_MODEL_RECORDS);
	if (scan->roles.n > ETL_MAX_TYPES)
		return err_set(err,
			       "by offset %" PRId64
			       " it has over %u types of event, which is the limit",
			       buffer->offset, ETL_MAX_TYPES);
	return 0;
}

static int buffer_scan(struct file_scan *scan, struct etl_buffer *buffer, struct err *err)
{
	struct etl_trace *trace = scan->trace;
	int64_t left = trace->source.size - buffer->offset - BUFFER_HEADER_SIZE;
	bool is_whole = buffer->stored_size <= left;

	if (limits_check(scan, buffer, err) < 0)
		return -1;
	if (!is_whole)
		buffer->stored_size = (uint32_t)left;

	int64_t len = etl_buffer_load(trace, buffer, &scan->records, &scan->scratch, err);
	if (len < 0)
		return -1;
	trace->info.buffers++;
	if (is_whole && len < buffer->size) {
		etl_add_damage(trace, false,
			       "the buffer at offset %" PRId64
			       " does not decompress, and is left out",
			       buffer->offset);
		return 0;
	}
	buffer_walk(scan, buffer, (size_t)len);
	if (is_whole && buffer->good_size < len)
		etl_add_damage(trace, false,
			       "the buffer at offset %" PRId64
			       " has a damaged record; its last %" PRId64 " bytes are left out",
			       buffer->offset, len - buffer->good_size);
	if (buffer->good_size)
		*VEC_PUSH(trace->buffers) = *buffer;
	return 0;
}

/* Where to go on after bytes that are no buffer header, or -1. */
static int64_t damage_skip(struct file_scan *scan, int64_t offset, const uint8_t *header,
			   struct err *err)
{
	static const uint8_t unused[BUFFER_HEADER_SIZE];
	struct etl_trace *trace = scan->trace;
	int64_t next = buffer_search(scan, offset + 1, err);

	if (next < 0)
		return -1;
	/* A file that was given its full size in advance ends in zeros. */
	if (next < trace->source.size || trace->info.buffers < trace->file_header.buffers_written ||
	    memcmp(header, unused, sizeof(unused)) != 0)
		etl_add_damage(trace, false,
			       "the buffer header at offset %" PRId64 " is damaged; %" PRId64
			       " bytes are left out",
			       offset, next - offset);
	return next;
}

static void header_inspect(struct etl_trace *trace, int64_t offset, const uint8_t *header)
{
	uint32_t saved = load_u32(header + SAVED_OFFSET_AT);

	trace->info.lossy_buffers += (load_u16(header + FLAGS_AT) & FLAGS_LOSS) != 0;
	if (offset && saved && saved != load_u32(header + FILLED_AT))
		etl_add_damage(trace, false,
			       "the buffer header at offset %" PRId64
			       " gives two different lengths",
			       offset);
}

/* The offset of the buffer after this one, which can be past the end of the file, or -1. */
static int64_t scan_step(struct file_scan *scan, int64_t offset, struct err *err)
{
	struct etl_trace *trace = scan->trace;
	struct etl_buffer buffer = { .offset = offset };
	uint8_t header[BUFFER_HEADER_SIZE];

	if (trace->source.size - offset < BUFFER_HEADER_SIZE)
		return offset + BUFFER_HEADER_SIZE;
	if (byte_source_read(&trace->source, offset, header, sizeof(header), err) < 0)
		return -1;

	uint32_t total = buffer_parse(scan, header, &buffer);
	if (total && buffer.is_compressed && !trace->expand) {
		if (trace->file_header.is_compressed)
			return err_set(
				err,
				"it is compressed with algorithm %u; only LZNT1 (2), XPRESS (3) and XPRESS Huffman (4) can be read. Record it without compression",
				trace->file_header.algorithm);
		total = 0;
	}
	if (!total)
		return damage_skip(scan, offset, header, err);
	header_inspect(trace, offset, header);
	return buffer_scan(scan, &buffer, err) < 0 ? -1 : offset + total;
}

static int scan_file(struct file_scan *scan, struct err *err)
{
	struct etl_trace *trace = scan->trace;
	uint32_t written = trace->file_header.buffers_written;
	int64_t offset = 0, size = trace->source.size;

	while (offset < size) {
		offset = scan_step(scan, offset, err);
		if (offset < 0)
			return -1;
	}
	if (offset > size)
		etl_add_damage(trace, true,
			       "the trace is cut off at offset %" PRId64 ", within a buffer", size);
	else if (trace->info.buffers < written && !trace->info.damages.all.n)
		etl_add_damage(trace, true,
			       "the trace is cut off at offset %" PRId64 ", after %" PRIu64
			       " of its %" PRIu32 " buffers",
			       size, trace->info.buffers, written);
	return 0;
}

static int buffer_compare(const void *left, const void *right)
{
	const struct etl_buffer *a = left, *b = right;

	if (a->cpu != b->cpu)
		return ORDER_OF(a->cpu, b->cpu);
	if (a->first_time != b->first_time)
		return ORDER_OF(a->first_time, b->first_time);
	return ORDER_OF(a->offset, b->offset);
}

/* File order would do, except in a circular file that has wrapped. */
static int buffers_order(struct etl_trace *trace, struct err *err)
{
	uint64_t memory = 0;
	uint32_t largest = 0;

	VEC_SORT(trace->buffers, buffer_compare);
	for (size_t i = 0; i < trace->buffers.n; i++) {
		const struct etl_buffer *buffer = &trace->buffers.v[i];

		if (!i || buffer[-1].cpu != buffer->cpu)
			largest = 0;
		else if (buffer[-1].last_time > buffer->first_time)
			etl_add_damage(trace, false,
				       "the buffers at offsets %" PRId64 " and %" PRId64
				       " overlap in time",
				       buffer[-1].offset, buffer->offset);
		else if (buffer[-1].offset > buffer->offset)
			trace->info.has_wrapped |= trace->file_header.is_circular;
		if (buffer->size > largest) {
			memory += buffer->size - largest;
			largest = buffer->size;
		}
	}
	if (memory > ETL_MAX_READER_MEMORY)
		return err_set(err,
			       "one buffer of each of its processors takes %" PRIu64
			       " MiB; the limit is %u MiB",
			       memory >> 20, ETL_MAX_READER_MEMORY >> 20);
	return 0;
}

static void info_find_times(struct etl_trace *trace)
{
	struct etl_info *info = &trace->info;
	int64_t earliest = info->origin, first_activity = INT64_MAX;

	for (size_t i = 0; i < info->type_count; i++)
		if (info->types[i].first_time < first_activity && !etl_is_timeless(&info->types[i]))
			first_activity = info->types[i].first_time;
	info->end = info->origin;
	info->id = (uint64_t)info->start_time;
	for (size_t i = 0; i < trace->buffers.n; i++) {
		const struct etl_buffer *buffer = &trace->buffers.v[i];

		if (buffer->first_time < earliest)
			earliest = buffer->first_time;
		if (buffer->last_time > info->end)
			info->end = buffer->last_time;
		info->id = hash_bytes(
			(int64_t[]){ buffer->first_time, buffer->last_time, buffer->good_size },
			3 * sizeof(int64_t), info->id);
	}
	info->start = info->origin;
	if (first_activity >= earliest && first_activity <= info->end &&
	    (first_activity < info->origin ||
	     first_activity - info->origin > MAX_QUIET_START_S * info->frequency))
		info->start = first_activity;
}

static void info_take_counts(struct etl_info *info, struct file_scan *scan)
{
	struct type_index *types = &scan->trace->types;

	/* Compact switches are given as this type, even if the trace has no record of it. */
	type_add(scan, (struct etl_type_key){ .form = ETL_FORM_HOOK, .id = ETL_HOOK_SWITCH });
	for (size_t i = 0; i < scan->roles.n; i++) {
		types->all.v[i].count = scan->roles.v[i].count;
		types->all.v[i].first_time = scan->roles.v[i].first_time;
		types->all.v[i].last_time = scan->roles.v[i].last_time;
		info->events += scan->roles.v[i].count;
	}
	info->types = types->all.v;
	info->type_count = types->all.n;
}

int etl_scan(struct etl_trace *trace, bool drivers_only, struct err *err)
{
	struct file_scan scan = { trace,
				  { &trace->info, &trace->model, .drivers_only = drivers_only },
				  .claimed_size = 0 };

	type_add(&scan, (struct etl_type_key){ .form = ETL_FORM_MESSAGE, .id = UINT32_MAX });

	int status = scan_file(&scan, err);

	free(scan.records.p);
	free(scan.scratch.p);
	if (!status)
		status = buffers_order(trace, err);
	if (!status) {
		info_take_counts(&trace->info, &scan);
		info_find_times(trace);
		etl_model_build(&scan.facts);
	}
	free(scan.roles.v);
	etl_facts_release(&scan.facts);
	return status;
}
