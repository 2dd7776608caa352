#include "format/etl/header.h"

#include <inttypes.h>

#include "format/etl/record.h"
#include "format/etl/trace.h"

enum {
	BUFFER_STATE_AT = 44,
	SYSTEM_HEADER_SIZE = 32,
	TIME_ZONE_SIZE = 176,
	MODE_CIRCULAR = 0x2,
	MODE_COMPRESSED = 0x04000000,
	CLOCK_SYSTEM_TIME = 2,
	CLOCK_CYCLES = 3,
};

#define MIN_FREQUENCY 1000
#define MAX_FREQUENCY INT64_C(100000000000)
#define MAX_BOOT_DRIFT (2 * FILETIME_SECOND) /* setting the time moves the time of the boot */

const char *etl_foreign_archive(const struct byte_source *source)
{
	static const struct {
		const char *signature, *text;
	} kinds[] = {
		{ "7z\xBC\xAF\x27\x1C", "a 7z archive; unpack it with 7-Zip" },
		{ "\x1F\x8B\x08", "a gzip file; unpack it with gzip -d or 7-Zip" },
		{ "Rar!\x1A\x07", "a RAR archive; unpack it with 7-Zip" },
		{ "BZh", "a bzip2 file; unpack it with bzip2 -d or 7-Zip" },
		{ "MSCF", "a cabinet; unpack it with expand or 7-Zip" },
		{ "\xFD"
		  "7zXZ",
		  "an xz file; unpack it with xz -d or 7-Zip" },
		{ "\x28\xB5\x2F\xFD", "a Zstandard file; unpack it with zstd -d" },
		{ "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
		  "a compound file, as older versions of Visual Studio save a session; unpack it with VSDiagnostics expandDiagSession" },
	};
	char start[9] = { 0 };
	struct err ignored;

	if (source->size < 8 || byte_source_read(source, 0, start, 8, &ignored) < 0)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (str_starts(start, kinds[i].signature))
			return kinds[i].text;
	return NULL;
}

static int refuse(const struct byte_source *source, const char *cause, struct err *err)
{
	const char *archive = etl_foreign_archive(source);

	return archive ? err_set(err, "it is %s", archive)
		       : err_set(err, "not a Windows event trace (ETL): %s", cause);
}

/* The pointer size that a logfile header's record has, or 0 for any other bytes. */
static unsigned header_ptr_size(const uint8_t *record)
{
	const struct record_shape *shape = record_kernel_shape(record);

	if (!shape || shape->header != ETL_HEADER_SYSTEM || record[1] || load_u16(record + 6))
		return 0;
	return shape->ptr_size;
}

static void header_decode(struct cursor *c, struct etl_file_header *header)
{
	header->buffer_size = cur_u32(c);
	cur_skip(c, 4); /* versions of Windows and of the format */
	header->os_build = cur_u32(c);
	header->cpus = cur_u32(c);
	header->end_time = etl_ticks(cur_u64(c));
	cur_skip(c, 4); /* timer resolution */
	int64_t max_size = (int64_t)cur_u32(c) << 20;
	uint32_t mode = cur_u32(c);
	uint32_t written = cur_u32(c);
	cur_skip(c, 8); /* start buffers, pointer size */
	header->events_lost = cur_u32(c);
	uint32_t mhz = cur_u32(c);
	cur_skip(c, 2 * (size_t)header->ptr_size + TIME_ZONE_SIZE);
	header->boot_time = etl_ticks(cur_u64(c));
	header->frequency = etl_ticks(cur_u64(c));
	header->start_time = etl_ticks(cur_u64(c));
	header->clock = cur_u32(c);
	header->buffers_lost = cur_u32(c);

	if (header->clock == CLOCK_SYSTEM_TIME)
		header->frequency = FILETIME_SECOND;
	if (header->clock == CLOCK_CYCLES)
		header->frequency = (int64_t)mhz * 1000000;
	header->is_compressed = mode & MODE_COMPRESSED;
	header->ring_size = mode & MODE_CIRCULAR ? max_size : -1;
	header->buffers_written = mode & MODE_CIRCULAR ? 0 : written;
}

static int header_check(const struct etl_file_header *header, struct err *err)
{
	if (header->buffer_size <= BUFFER_HEADER_SIZE || header->buffer_size > ETL_MAX_BUFFER_SIZE)
		return err_set(err, "a buffer size of %" PRIu32 " bytes (the limit is %u)",
			       header->buffer_size, ETL_MAX_BUFFER_SIZE);
	if (!header->cpus || header->cpus > ETL_MAX_CPUS)
		return err_set(err, "%u processors (the limit is %u)", header->cpus, ETL_MAX_CPUS);
	if (header->frequency < MIN_FREQUENCY || header->frequency > MAX_FREQUENCY)
		return err_set(err, "a clock of %" PRId64 " ticks a second", header->frequency);
	return 0;
}

int etl_read_header(const struct byte_source *source, struct etl_file_header *header,
		    struct err *err)
{
	static expand_fn *const expanders[] = { [2] = expand_lznt1, expand_xpress, expand_huffman };
	uint8_t bytes[ETL_HEADER_BYTES] = { 0 };
	const uint8_t *record = bytes + BUFFER_HEADER_SIZE;
	size_t len = source->size < (int64_t)sizeof(bytes) ? (size_t)source->size : sizeof(bytes);

	if (byte_source_read(source, 0, bytes, len, err) < 0)
		return -1;
	if (len < BUFFER_HEADER_SIZE + RECORD_MIN_SIZE)
		return refuse(source, len ? "it is too short for one" : "it is empty", err);
	*header = (struct etl_file_header){ .ptr_size = header_ptr_size(record) };
	if (!header->ptr_size)
		return refuse(source, "there is no logfile header at offset 72", err);

	struct cursor c = cur_over(bytes, len);

	cur_skip(&c, BUFFER_HEADER_SIZE + SYSTEM_HEADER_SIZE);
	header_decode(&c, header);
	if (c.overrun)
		return err_set(err, "the trace is cut off at offset %zu, within its header", len);
	if (header_check(header, err) < 0)
		return err_prefix(err, "the trace's header at offset 72 is damaged");
	header->origin = etl_ticks(load_u64(record + 16));
	header->algorithm = load_u16(bytes + BUFFER_STATE_AT);
	if (header->algorithm < COUNT_OF(expanders))
		header->expand = expanders[header->algorithm];
	return 0;
}

bool etl_headers_share_clock(const struct etl_file_header *a, const struct etl_file_header *b)
{
	return a->os_build == b->os_build && a->cpus == b->cpus && a->clock == b->clock &&
	       a->frequency == b->frequency && a->boot_time - b->boot_time <= MAX_BOOT_DRIFT &&
	       b->boot_time - a->boot_time <= MAX_BOOT_DRIFT;
}
