/* The layouts are in docs/traces.md. */
#include "format/etl/kernel.h"

enum {
	OPCODE_END = 2,
	OPCODE_OPENING = 3,
	OPCODE_CLOSING = 4,
	OPCODE_DEFUNCT = 0x27,
	OPCODE_SEND = 10, /* 16 more for IPv6 */
	SID_REVISION = 1,
	SID_FIXED_SIZE = 8,
	SID_MAX_PARTS = 15,
	PAGE_BYTES = 4096,
	KERNEL_PRIORITIES = 8,
};

static enum etl_moment moment_of(const struct etl_event *event)
{
	switch (event->opcode) {
	case OPCODE_END:
		return ETL_ENDS;
	case OPCODE_OPENING:
		return ETL_EXISTS_AT_OPENING;
	case OPCODE_CLOSING:
	case OPCODE_DEFUNCT:
		return ETL_EXISTS_AT_CLOSING;
	default:
		return ETL_STARTS;
	}
}

/* The user is two pointers and a SID, or only a zero u32. */
static void skip_user(struct cursor *c, unsigned ptr_size)
{
	size_t at = 2 * (size_t)ptr_size;
	bool has_sid = c->left >= at + SID_FIXED_SIZE && c->p[at] == SID_REVISION &&
		       c->p[at + 1] <= SID_MAX_PARTS;

	cur_skip(c, has_sid ? at + SID_FIXED_SIZE + 4 * (size_t)c->p[at + 1] : 4);
}

bool etl_decode_process(const struct etl_event *event, struct etl_process_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = moment_of(event);
	out->defunct = event->opcode == OPCODE_DEFUNCT;
	out->key = cur_ptr(&c, event->ptr_size);
	out->pid = cur_u32(&c);
	out->ppid = cur_u32(&c);
	cur_skip(&c, 8); /* session, exit status */
	if (event->version >= 3)
		cur_skip(&c, event->ptr_size); /* page directory */
	if (event->version >= 4)
		cur_skip(&c, 4); /* flags */
	skip_user(&c, event->ptr_size);
	out->name = etl_take_narrow(&c);
	out->wide_command_line = etl_take_wide(&c);
	return !c.overrun;
}

bool etl_decode_thread(const struct etl_event *event, struct etl_thread_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = moment_of(event);
	out->pid = cur_u32(&c);
	out->tid = cur_u32(&c);

	bool has_ids = !c.overrun;

	cur_skip(&c, 7 * (size_t)event->ptr_size); /* stacks, affinity, start address, TEB */
	cur_skip(&c, 8);			   /* service tag, priorities, flags */
	out->wide_name = etl_take_wide(&c);
	return has_ids;
}

bool etl_decode_image(const struct etl_event *event, struct etl_image_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = moment_of(event);
	out->base = cur_ptr(&c, event->ptr_size);
	out->size = cur_ptr(&c, event->ptr_size);
	out->pid = cur_u32(&c);
	if (event->version >= 2)
		cur_skip(&c, 28u + event->ptr_size); /* checksum to reserved fields */
	out->path = c;
	return !c.overrun;
}

bool etl_decode_disk(const struct etl_event *event, struct etl_disk_io *out)
{
	struct cursor c = etl_payload(event);

	*out = (struct etl_disk_io){ .type = (enum etl_disk_type)event->opcode };
	out->disk = cur_u32(&c);
	cur_skip(&c, 4); /* flags */
	if (out->type == ETL_DISK_FLUSH) {
		out->duration = etl_ticks(cur_u64(&c));
		cur_skip(&c, event->ptr_size); /* IRP */
	} else {
		out->bytes = cur_u32(&c);
		cur_skip(&c, 12); /* reserved, offset */
		out->file_key = cur_ptr(&c, event->ptr_size);
		cur_skip(&c, event->ptr_size); /* IRP */
		out->duration = etl_ticks(cur_u64(&c));
	}
	out->tid = event->version >= 3 ? cur_u32(&c) : event->tid;
	return !c.overrun;
}

bool etl_decode_hard_fault(const struct etl_event *event, struct etl_hard_fault *out)
{
	struct cursor c = etl_payload(event);

	out->start = etl_ticks(cur_u64(&c));
	cur_skip(&c, 8 + 2 * (size_t)event->ptr_size); /* offset, address, file */
	out->tid = cur_u32(&c);
	out->bytes = cur_u32(&c);
	return !c.overrun;
}

bool etl_decode_network(const struct etl_event *event, struct etl_packet *out)
{
	struct cursor c = etl_payload(event);

	out->is_sent = event->opcode % 16 == OPCODE_SEND;
	out->pid = cur_u32(&c);
	out->bytes = cur_u32(&c);
	return !c.overrun;
}

static uint64_t take_pages(struct cursor *c, unsigned ptr_size)
{
	return cur_ptr(c, ptr_size) * PAGE_BYTES;
}

bool etl_decode_memory(const struct etl_event *event, struct etl_memory *out)
{
	struct cursor c = etl_payload(event);
	unsigned width = event->ptr_size;
	size_t priorities = event->hook == ETL_NO_HOOK ? cur_u8(&c) : KERNEL_PRIORITIES;

	/* Five page lists, two more for each priority, and modified pages for the page file. */
	cur_skip(&c, (5 + 2 * priorities + 1) * width);
	out->paged_pool = take_pages(&c, width);
	out->nonpaged_pool = take_pages(&c, width);
	cur_skip(&c, width); /* MDL */
	out->commit = take_pages(&c, width);
	return !c.overrun;
}

bool etl_decode_process_counters(const struct etl_event *event, struct etl_process_memory *out)
{
	struct cursor c = etl_payload(event);

	out->pid = cur_u32(&c);
	cur_skip(&c, 12 + 6 * (size_t)event->ptr_size); /* counts, five peaks, virtual size */
	out->working_set = cur_ptr(&c, event->ptr_size);
	out->commit = cur_ptr(&c, event->ptr_size);
	return !c.overrun;
}

bool etl_decode_working_sets(const struct etl_event *event, struct etl_working_sets *out)
{
	out->entries = etl_payload(event);
	out->ptr_size = event->ptr_size;

	/* Entries have grown between versions, so their size is taken from the event's. */
	size_t count = cur_u32(&out->entries);

	if (!count || out->entries.left % count)
		return false;
	out->stride = out->entries.left / count;
	return out->stride >= 4 + 2 * (size_t)event->ptr_size;
}

bool etl_working_sets_next(struct etl_working_sets *sets, struct etl_process_memory *out)
{
	const uint8_t *entry = cur_take(&sets->entries, sets->stride);

	if (!entry)
		return false;

	struct cursor c = cur_over(entry, sets->stride);

	out->pid = cur_u32(&c);
	out->working_set = take_pages(&c, sets->ptr_size);
	out->commit = take_pages(&c, sets->ptr_size);
	return true;
}
