/* Stepping through the records of a buffer. Private to format/etl. */
#ifndef FORMAT_ETL_RECORD_H
#define FORMAT_ETL_RECORD_H

#include "format/etl/type_index.h"

/* For the loops over all records. FLATTEN inlines all that a function calls, but the NOT_INLINED.
 */
#ifdef __GNUC__
#define FLATTEN __attribute__((flatten))
#define NOT_INLINED __attribute__((noinline))
#else
#define FLATTEN
#define NOT_INLINED
#endif

enum {
	RECORD_MIN_SIZE = 8,
	RECORD_TYPES = 32,
	RECORD_PERFINFO_32 = 16,
	RECORD_PERFINFO_64 = 17,
	RECORD_MARKER = 0xC0,
	RECORD_EVENT_HEADER_SIZE = 80,
	RECORD_COUNTERS_MASK = 0x07, /* in the high byte of a kernel header's version */
	RECORD_HAS_PEBS_INDEX = 0x80,
};

struct record_shape {
	uint8_t size; /* of the header; 0 for an unknown type */
	uint8_t header, ptr_size;
	uint8_t time_at;
};

extern const struct record_shape etl_record_shapes[RECORD_TYPES];

/* All that is needed to pass a record by. */
struct record_frame {
	int64_t time; /* stays as it was for a message without a time */
	uint32_t size;
	uint32_t type; /* or TYPE_UNSEEN */
};

struct etl_type_key etl_record_type_key(const uint8_t *p); /* of one that has a frame */

/* Most records have a kernel header. Those are handled here, and the rest in: */
bool etl_record_frame_any(const struct type_index *types, const uint8_t *p, size_t left,
			  struct record_frame *frame);
void etl_record_decode_any(const struct type_index *types, const uint8_t *p, uint32_t size,
			   struct etl_event *event);

static inline const struct record_shape *record_kernel_shape(const uint8_t *p)
{
	if (p[3] != RECORD_MARKER || p[2] >= RECORD_TYPES)
		return NULL;

	const struct record_shape *shape = &etl_record_shapes[p[2]];
	return shape->size && shape->header <= ETL_HEADER_PERFINFO ? shape : NULL;
}

/* With the counters that stand between it and the payload. */
static inline unsigned record_kernel_header_size(const uint8_t *p, const struct record_shape *shape)
{
	if (!p[1])
		return shape->size;
	return shape->size +
	       8u * ((p[1] & RECORD_COUNTERS_MASK) + (p[1] & RECORD_HAS_PEBS_INDEX ? 1u : 0u));
}

/* Switches, samples, stacks and interrupts of a 64-bit kernel, without counters: most of a large
 * trace. With the shape as a constant, such a record takes half the instructions. */
static inline bool record_is_commonest(const uint8_t *p)
{
	/* Compilers take a load_u32() apart here, for the sake of the other shapes. */
	static const union {
		uint8_t bytes[4];
		uint32_t word;
	} mask = { { 0, 0xFF, 0xFF, 0xFF } },
	  wanted = { { 0, 0, RECORD_PERFINFO_64, RECORD_MARKER } };
	uint32_t word;

	memcpy(&word, p, sizeof(word));
	return (word & mask.word) == wanted.word;
}

static const struct record_shape record_commonest = { 16, ETL_HEADER_PERFINFO, 8, 8 };

static inline bool record_frame_kernel(const struct type_index *types, const uint8_t *p,
				       size_t left, struct record_frame *frame,
				       unsigned header_size, unsigned time_at)
{
	frame->size = load_u16(p + 4);
	if (frame->size < header_size || frame->size > left)
		return false;
	frame->time = etl_ticks(load_u64(p + time_at));
	frame->type = types->of_hook[load_u16(p + 6)];
	return true;
}

/* False unless a whole, well-formed record begins the left bytes at p. */
static inline bool etl_record_frame(const struct type_index *types, const uint8_t *p, size_t left,
				    struct record_frame *frame)
{
	if (left < RECORD_MIN_SIZE)
		return false;
	if (record_is_commonest(p))
		return record_frame_kernel(types, p, left, frame, record_commonest.size,
					   record_commonest.time_at);

	const struct record_shape *shape = record_kernel_shape(p);

	if (shape)
		return record_frame_kernel(types, p, left, frame,
					   record_kernel_header_size(p, shape), shape->time_at);

	/* With a copy, the caller's frame can stay in registers. */
	struct record_frame any = { .time = frame->time };
	bool is_whole = etl_record_frame_any(types, p, left, &any);

	frame->time = any.time;
	frame->size = any.size;
	frame->type = any.type;
	return is_whole;
}

static inline size_t etl_record_stride(const struct record_frame *frame)
{
	return (frame->size + 7u) & ~(size_t)7;
}

static inline void record_decode_kernel(const uint8_t *p, const struct record_frame *frame,
					const struct record_shape *shape, unsigned header_size,
					struct etl_event *event)
{
	uint16_t hook = load_u16(p + 6), version = p[0];

	event->header = (enum etl_header)shape->header;
	event->ptr_size = shape->ptr_size;
	event->version = version;
	event->hook = hook;
	event->opcode = (uint8_t)hook;
	event->payload = p + header_size;
	event->size = frame->size - header_size;
	if (shape->header != ETL_HEADER_PERFINFO) {
		event->tid = load_u32(p + 8);
		event->pid = load_u32(p + 12);
	}
}

/* Fills all but the event's cpu. */
static inline void etl_record_decode(const struct type_index *types, const uint8_t *p,
				     const struct record_frame *frame, struct etl_event *event)
{
	event->time = frame->time;
	event->type = frame->type;
	event->provider = NULL;
	event->items = NULL;
	event->id = 0;
	event->pid = ETL_NO_ID;
	event->tid = ETL_NO_ID;
	if (record_is_commonest(p))
		record_decode_kernel(p, frame, &record_commonest, record_commonest.size, event);
	else if (record_kernel_shape(p))
		record_decode_kernel(p, frame, &etl_record_shapes[p[2]],
				     record_kernel_header_size(p, &etl_record_shapes[p[2]]), event);
	else
		etl_record_decode_any(types, p, frame->size, event);
}

#endif
