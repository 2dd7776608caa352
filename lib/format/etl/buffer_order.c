/* After the scan: the order of a trace's buffers, and the times that follow from it. */
#include <inttypes.h>

#include "format/etl/container.h"

/* A longer wait for the first event means a session that slept, or a ring that wrapped. */
enum { MAX_QUIET_START_S = 5 };

static int buffer_compare(const void *left, const void *right)
{
	const struct etl_buffer *a = left, *b = right;

	if (a->cpu != b->cpu)
		return ORDER_OF(a->cpu, b->cpu);
	if (a->file != b->file)
		return ORDER_OF(a->file, b->file);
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

		if (!i || buffer[-1].cpu != buffer->cpu || buffer[-1].file != buffer->file)
			largest = 0;
		else if (buffer[-1].last_time > buffer->first_time)
			etl_add_damage(trace, &trace->files.v[buffer->file], false,
				       "the buffers at offsets %" PRId64 " and %" PRId64
				       " overlap in time",
				       buffer[-1].offset, buffer->offset);
		else if (buffer[-1].offset > buffer->offset)
			trace->files.v[buffer->file].is_out_of_order = true;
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
	for (size_t i = 0; i < trace->buffers.n; i++) {
		const struct etl_buffer *buffer = &trace->buffers.v[i];

		if (buffer->first_time < earliest)
			earliest = buffer->first_time;
		if (buffer->last_time > info->end)
			info->end = buffer->last_time;
	}
	info->start = info->origin;
	if (first_activity >= earliest && first_activity <= info->end &&
	    (first_activity < info->origin ||
	     first_activity - info->origin > MAX_QUIET_START_S * info->frequency))
		info->start = first_activity;
}

static bool has_wrapped(const struct etl_file *file)
{
	int64_t ring_size = file->header.ring_size;

	return ring_size >= 0 &&
	       (file->is_out_of_order ||
		(ring_size && file->source.size + file->header.buffer_size > ring_size));
}

int etl_order_buffers(struct etl_trace *trace, struct err *err)
{
	if (buffers_order(trace, err) < 0)
		return -1;
	for (const struct etl_file *file = trace->files.v; file < trace->files.v + trace->files.n;
	     file++) {
		trace->info.kernel_wrapped |= has_wrapped(file) && file->has_kernel;
		trace->info.user_wrapped |=
			has_wrapped(file) && (!file->has_kernel || trace->files.n == 1);
	}
	info_find_times(trace);
	return 0;
}
