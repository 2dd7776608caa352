/* Payloads of the events that the model and the tables use. Each decoder takes an event of its
 * kind, accepts a longer payload than it knows, and is false for one that is too short. Spans point
 * into the event: "wide" ones are UTF-16LE. */
#ifndef FORMAT_ETL_KERNEL_H
#define FORMAT_ETL_KERNEL_H

#include "format/etl/event.h"

/* Bits of etl_info's enabled. */
enum {
	ETL_MASK_DISK = 0x100,
	ETL_MASK_HARD_FAULTS = 0x2000,
	ETL_MASK_NETWORK = 0x10000,
};

/* Why a process, thread, image or file name is logged. */
enum etl_moment { ETL_STARTS, ETL_ENDS, ETL_EXISTS_AT_OPENING, ETL_EXISTS_AT_CLOSING };

struct etl_process_event {
	enum etl_moment moment;
	bool defunct; /* it had exited before the rundown */
	uint64_t key;
	uint32_t pid, ppid;
	struct span name, wide_command_line;
};

struct etl_thread_event {
	enum etl_moment moment;
	uint32_t pid, tid;
	struct span wide_name;
};

struct etl_image_event {
	enum etl_moment moment;
	uint64_t base, size;
	uint32_t pid;
	struct cursor path; /* for etl_take_wide(): most images are passed over unread */
};

bool etl_decode_process(const struct etl_event *event, struct etl_process_event *out);
bool etl_decode_thread(const struct etl_event *event, struct etl_thread_event *out);
bool etl_decode_image(const struct etl_event *event, struct etl_image_event *out);

enum etl_thread_state {
	ETL_STATE_READY = 1,
	ETL_STATE_STANDBY = 3,
	ETL_STATE_WAITING = 5,
	ETL_STATE_DEFERRED_READY = 7,
};

enum { ETL_SWITCH_SIZE = 24, ETL_SWITCH_STATE_AT = 14 };

struct etl_switch {
	uint32_t new_tid; /* ETL_NO_ID for a processor's last compact switch */
	uint32_t old_tid;
	uint8_t old_state;
};

static inline bool etl_decode_switch(const struct etl_event *event, struct etl_switch *out)
{
	if (event->size < ETL_SWITCH_SIZE)
		return false;
	out->new_tid = load_u32(event->payload);
	out->old_tid = load_u32(event->payload + 4);
	out->old_state = event->payload[ETL_SWITCH_STATE_AT];
	return true;
}

static inline bool etl_decode_ready(const struct etl_event *event, uint32_t *tid)
{
	struct cursor c = etl_payload(event);
	*tid = cur_u32(&c);
	return !c.overrun;
}

struct etl_sample {
	uint64_t address;
	uint32_t tid;
	uint16_t count;
	uint8_t flags;
};

static inline bool etl_decode_sample(const struct etl_event *event, struct etl_sample *out)
{
	struct cursor c = etl_payload(event);
	out->address = cur_ptr(&c, event->ptr_size);
	out->tid = cur_u32(&c);
	out->count = cur_u16(&c);
	out->flags = cur_u8(&c);
	return !c.overrun;
}

/* ETL_DPC and ETL_ISR. It ended at the event's time. */
struct etl_interrupt {
	int64_t start;
	uint64_t routine;
};

static inline bool etl_decode_interrupt(const struct etl_event *event, struct etl_interrupt *out)
{
	struct cursor c = etl_payload(event);
	out->start = etl_ticks(cur_u64(&c));
	out->routine = cur_ptr(&c, event->ptr_size);
	return !c.overrun;
}

enum etl_disk_type {
	ETL_DISK_READ = 0x0A,
	ETL_DISK_WRITE = 0x0B,
	ETL_DISK_FLUSH = 0x0E
}; /* opcodes */

/* It completed at the event's time. A flush has no bytes and no file. */
struct etl_disk_io {
	enum etl_disk_type type;
	uint32_t disk, bytes;
	uint32_t tid; /* of the issuer, or ETL_NO_ID */
	uint64_t file_key;
	int64_t duration;
};

struct etl_hard_fault {
	int64_t start;
	uint32_t tid, bytes;
};

struct etl_packet {
	bool is_sent;
	uint32_t pid, bytes;
};

bool etl_decode_disk(const struct etl_event *event, struct etl_disk_io *out);
bool etl_decode_hard_fault(const struct etl_event *event, struct etl_hard_fault *out);
bool etl_decode_network(const struct etl_event *event, struct etl_packet *out);

/* Sizes of memory are bytes. */
struct etl_memory {
	uint64_t paged_pool, nonpaged_pool, commit;
};

struct etl_process_memory {
	uint32_t pid;
	uint64_t working_set, commit;
};

struct etl_working_sets {
	struct cursor entries;
	size_t stride;
	unsigned ptr_size;
};

bool etl_decode_memory(const struct etl_event *event, struct etl_memory *out);
bool etl_decode_process_counters(const struct etl_event *event, struct etl_process_memory *out);
bool etl_decode_working_sets(const struct etl_event *event, struct etl_working_sets *out);
bool etl_working_sets_next(struct etl_working_sets *sets, struct etl_process_memory *out);

#endif
