/* The logfile header: the first record of the first buffer. */
#include <inttypes.h>

#include "format/etl/container.h"
#include "format/etl/record.h"

enum {
	BUFFER_STATE_AT = 44,
	SYSTEM_HEADER_SIZE = 32,
	FIXED_FIELDS_SIZE = 264, /* of the payload, without its two pointers */
	TIME_ZONE_SIZE = 176,
	MODE_CIRCULAR = 0x2,
	MODE_COMPRESSED = 0x04000000,
	CLOCK_SYSTEM_TIME = 2,
	CLOCK_CYCLES = 3,
};

#define MIN_FREQUENCY 1000
#define MAX_FREQUENCY INT64_C(100000000000)

static int refuse(const struct etl_trace *trace, const char *cause, struct err *err)
{
	return err_set(err, "%snot a Windows event trace (ETL): %s",
		       trace->archive.source ? "the .etl file in it is " : "", cause);
}

/* The pointer size that a logfile header's record has, or 0 for any other bytes. */
static unsigned header_ptr_size(const uint8_t *record)
{
	const struct record_shape *shape = record_kernel_shape(record);

	if (!shape || shape->header != ETL_HEADER_SYSTEM || record[1] || load_u16(record + 6))
		return 0;
	return shape->ptr_size;
}

static void header_decode(struct cursor *c, int64_t size, struct etl_info *info,
			  struct etl_file_header *file_header)
{
	file_header->buffer_size = cur_u32(c);
	cur_skip(c, 4); /* versions of Windows and of the format */
	info->os_build = cur_u32(c);
	info->cpus = cur_u32(c);
	cur_skip(c, 12); /* end time, timer resolution */
	int64_t max_size = (int64_t)cur_u32(c) << 20;
	uint32_t mode = cur_u32(c);
	uint32_t written = cur_u32(c);
	cur_skip(c, 8); /* start buffers, pointer size */
	info->events_lost = cur_u32(c);
	uint32_t mhz = cur_u32(c);
	cur_skip(c, 2 * (size_t)info->ptr_size + TIME_ZONE_SIZE);
	info->boot_time = etl_ticks(cur_u64(c));
	info->frequency = etl_ticks(cur_u64(c));
	info->start_time = etl_ticks(cur_u64(c));
	uint32_t clock = cur_u32(c);
	info->buffers_lost = cur_u32(c);

	if (clock == CLOCK_SYSTEM_TIME)
		info->frequency = 10000000;
	if (clock == CLOCK_CYCLES)
		info->frequency = (int64_t)mhz * 1000000;
	file_header->is_compressed = mode & MODE_COMPRESSED;
	file_header->is_circular = mode & MODE_CIRCULAR;
	file_header->buffers_written = file_header->is_circular ? 0 : written;
	info->has_wrapped =
		file_header->is_circular && max_size && size + file_header->buffer_size > max_size;
}

static int header_check(const struct etl_info *info, const struct etl_file_header *file_header,
			struct err *err)
{
	if (file_header->buffer_size <= BUFFER_HEADER_SIZE ||
	    file_header->buffer_size > ETL_MAX_BUFFER_SIZE)
		return err_set(err, "a buffer size of %" PRIu32 " bytes (the limit is %u)",
			       file_header->buffer_size, ETL_MAX_BUFFER_SIZE);
	if (!info->cpus || info->cpus > ETL_MAX_CPUS)
		return err_set(err, "%u processors (the limit is %u)", info->cpus, ETL_MAX_CPUS);
	if (info->frequency < MIN_FREQUENCY || info->frequency > MAX_FREQUENCY)
		return err_set(err, "a clock of %" PRId64 " ticks a second", info->frequency);
	return 0;
}

int etl_read_header(struct etl_trace *trace, struct err *err)
{
	static expand_fn *const expanders[] = { [2] = expand_lznt1, expand_xpress, expand_huffman };
	struct etl_file_header *file_header = &trace->file_header;
	uint8_t bytes[BUFFER_HEADER_SIZE + SYSTEM_HEADER_SIZE + FIXED_FIELDS_SIZE + 2 * 8] = { 0 };
	const uint8_t *record = bytes + BUFFER_HEADER_SIZE;
	struct etl_info *info = &trace->info;
	int64_t size = trace->source.size;
	size_t len = size < (int64_t)sizeof(bytes) ? (size_t)size : sizeof(bytes);

	if (byte_source_read(&trace->source, 0, bytes, len, err) < 0)
		return -1;
	if (len < BUFFER_HEADER_SIZE + RECORD_MIN_SIZE)
		return refuse(trace, len ? "it is too short for one" : "it is empty", err);
	info->ptr_size = header_ptr_size(record);
	if (!info->ptr_size)
		return refuse(trace, "there is no logfile header at offset 72", err);

	struct cursor c = cur_over(bytes, len);

	cur_skip(&c, BUFFER_HEADER_SIZE + SYSTEM_HEADER_SIZE);
	header_decode(&c, size, info, file_header);
	if (c.overrun)
		return err_set(err, "the trace is cut off at offset %zu, within its header", len);
	if (header_check(info, file_header, err) < 0)
		return err_prefix(err, "the trace's header at offset 72 is damaged");
	info->origin = etl_ticks(load_u64(record + 16));
	file_header->algorithm = load_u16(bytes + BUFFER_STATE_AT);
	if (file_header->algorithm < COUNT_OF(expanders))
		trace->expand = expanders[file_header->algorithm];
	return 0;
}
