/* Stepping through the records of a buffer. Private to format/etl. */
#ifndef FORMAT_ETL_RECORD_H
#define FORMAT_ETL_RECORD_H

#include "format/etl/type_index.h"

enum {
	RECORD_MIN_SIZE = 8,
	RECORD_TYPES = 32,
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

/* False unless a whole, well-formed record begins the left bytes at p. */
static inline bool etl_record_frame(const struct type_index *types, const uint8_t *p, size_t left,
				    struct record_frame *frame)
{
	if (left < RECORD_MIN_SIZE)
		return false;

	const struct record_shape *shape = record_kernel_shape(p);
	if (!shape)
		return etl_record_frame_any(types, p, left, frame);
	frame->size = load_u16(p + 4);
	if (frame->size < record_kernel_header_size(p, shape) || frame->size > left)
		return false;
	frame->time = etl_ticks(load_u64(p + shape->time_at));
	frame->type = types->of_hook[load_u16(p + 6)];
	return true;
}

static inline size_t etl_record_stride(const struct record_frame *frame)
{
	return (frame->size + 7u) & ~(size_t)7;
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
	if (p[3] != RECORD_MARKER || etl_record_shapes[p[2]].header > ETL_HEADER_PERFINFO) {
		etl_record_decode_any(types, p, frame->size, event);
		return;
	}

	const struct record_shape *shape = &etl_record_shapes[p[2]];

	event->header = (enum etl_header)shape->header;
	event->ptr_size = shape->ptr_size;
	event->version = p[0];
	event->hook = load_u16(p + 6);
	event->opcode = p[6];
	event->payload = p + record_kernel_header_size(p, shape);
	event->size = frame->size - (uint32_t)(event->payload - p);
	if (shape->header != ETL_HEADER_PERFINFO) {
		event->tid = load_u32(p + 8);
		event->pid = load_u32(p + 12);
	}
}

#endif
