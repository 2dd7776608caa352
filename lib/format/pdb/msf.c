#include "format/pdb/msf.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	MIN_BLOCK_SIZE = 512,
	MAX_BLOCK_SIZE = 65536,
	BLOCK_SIZE_AT = 32,
	DIRECTORY_SIZE_AT = 44,
	DIRECTORY_MAP_AT = 52,
};

#define DELETED_STREAM UINT32_MAX /* as a size */

static const char msf_magic[] = "Microsoft C/C++ MSF 7.00\r\n\032DS\0\0";
static const char portable_magic[] = "BSJB";

static int msf_append(const struct msf *msf, uint64_t offset, size_t len, struct strbuf *out,
		      struct err *err)
{
	strbuf_reserve(out, len);
	if (byte_source_read(&msf->source, (int64_t)offset, out->p + out->len, len, err) < 0)
		return -1;
	out->len += len;
	out->p[out->len] = 0;
	return 0;
}

static uint32_t msf_blocks_for(const struct msf *msf, uint32_t size)
{
	return size / msf->block_size + (size % msf->block_size != 0);
}

/* Neighbouring blocks are read together. */
static int msf_gather(const struct msf *msf, const uint8_t *blocks, uint32_t len,
		      struct strbuf *content, struct err *err)
{
	strbuf_truncate(content, 0);
	while (content->len < len) {
		uint64_t first = load_u32(blocks), run = 0, left = len - content->len;

		do {
			run++;
			blocks += sizeof(uint32_t);
		} while (run * msf->block_size < left && load_u32(blocks) == first + run);
		if (run * msf->block_size < left)
			left = run * msf->block_size;
		if (msf_append(msf, first * msf->block_size, (size_t)left, content, err) < 0)
			return -1;
	}
	return 0;
}

static int msf_check_magic(struct span start, struct err *err)
{
	if (start.len >= strlen(portable_magic) &&
	    !memcmp(start.p, portable_magic, strlen(portable_magic)))
		return err_set(err, "a portable .NET PDB file, which has no native functions");
	if (start.len < MIN_BLOCK_SIZE || memcmp(start.p, msf_magic, sizeof msf_magic) != 0)
		return err_set(err, "not a PDB file");
	return 0;
}

/* The header lists the blocks of a map, which lists the blocks of the directory. */
static int msf_read_directory(struct msf *msf, const uint8_t *header, struct err *err)
{
	uint32_t block_size = load_u32(header + BLOCK_SIZE_AT);
	uint32_t size = load_u32(header + DIRECTORY_SIZE_AT);

	if (block_size < MIN_BLOCK_SIZE || block_size > MAX_BLOCK_SIZE ||
	    (block_size & (block_size - 1)))
		return err_set(err, "offset %d: %" PRIu32 " is no block size", BLOCK_SIZE_AT,
			       block_size);
	msf->block_size = block_size;

	uint32_t map_size = msf_blocks_for(msf, size) * (uint32_t)sizeof(uint32_t);
	size_t map_list_size = msf_blocks_for(msf, map_size) * sizeof(uint32_t);
	if (size > MSF_MAX_DIRECTORY_SIZE || map_list_size > MIN_BLOCK_SIZE - DIRECTORY_MAP_AT)
		return err_set(err, "offset %d: a directory of %" PRIu32 " bytes is past the limit",
			       DIRECTORY_SIZE_AT, size);
	if (size > msf->source.size)
		return err_set(err, "the directory is larger than the file");

	struct strbuf map = { 0 };
	int status = msf_gather(msf, header + DIRECTORY_MAP_AT, map_size, &map, err);
	if (status == 0)
		status = msf_gather(msf, (const uint8_t *)map.p, size, &msf->directory, err);
	strbuf_release(&map);
	return status;
}

static int msf_list_streams(struct msf *msf, struct err *err)
{
	struct cursor c = cur_over(strbuf_str(&msf->directory), msf->directory.len);
	uint32_t count = cur_u32(&c);
	uint64_t blocks_used = 0;

	if (c.overrun || count > c.left / sizeof(uint32_t))
		return err_set(err, "the directory is too short for its streams");
	const uint8_t *sizes = cur_take(&c, count * sizeof(uint32_t));
	for (uint32_t i = 0; i < count; i++) {
		struct msf_stream *stream = VEC_PUSH(msf->streams);
		uint32_t size = load_u32(sizes + i * sizeof(uint32_t));

		stream->size = size == DELETED_STREAM ? 0 : size;
		stream->blocks = cur_take(&c, msf_blocks_for(msf, stream->size) * sizeof(uint32_t));
		blocks_used += msf_blocks_for(msf, stream->size);
	}
	if (c.overrun)
		return err_set(err, "the directory is too short for its streams");
	/* Otherwise a small file could name one block over and over. */
	if (blocks_used > (uint64_t)msf->source.size / msf->block_size)
		return err_set(err,
			       "the streams are larger than the file: it is cut off or damaged");
	return 0;
}

int msf_open(struct msf *msf, struct err *err)
{
	struct strbuf header = { 0 };
	size_t len = msf->source.size < MIN_BLOCK_SIZE ? (size_t)msf->source.size : MIN_BLOCK_SIZE;
	bool failed = (len && msf_append(msf, 0, len, &header, err) < 0) ||
		      msf_check_magic(strbuf_span(&header), err) < 0 ||
		      msf_read_directory(msf, (const uint8_t *)header.p, err) < 0 ||
		      msf_list_streams(msf, err) < 0;

	strbuf_release(&header);
	return failed ? -1 : 0;
}

void msf_release(struct msf *msf)
{
	strbuf_release(&msf->directory);
	free(msf->streams.v);
}

int msf_read(const struct msf *msf, uint32_t stream, uint32_t len, struct strbuf *content,
	     struct err *err)
{
	if (stream >= msf->streams.n)
		return err_set(err, "stream %" PRIu32 " is missing", stream);
	if (len > msf->streams.v[stream].size)
		len = msf->streams.v[stream].size;
	if (len > MSF_MAX_READ_SIZE)
		return err_set(err, "stream %" PRIu32 " is past the limit of %u MiB", stream,
			       MSF_MAX_READ_SIZE >> 20);
	return msf_gather(msf, msf->streams.v[stream].blocks, len, content, err);
}
