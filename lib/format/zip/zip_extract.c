/* The content of a zip archive's members. */
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/cursor.h"
#include "format/zip/zip.h"

enum {
	METHOD_STORED = 0,
	METHOD_DEFLATED = 8,
	METHOD_DEFLATE64 = 9,
	FLAG_ENCRYPTED = 1,
	PIECE_SIZE = 1 << 17
};

struct zip_extraction {
	const struct zip_member *member;
	const struct byte_source *source;
	struct zip_sink sink;
	int64_t at, end; /* of the stored bytes */
	uint64_t size;
	uLong crc;
	uint8_t in[PIECE_SIZE], out[PIECE_SIZE];
};

/* The number of stored bytes that it puts into in, 0 at their end, or -1. */
static int64_t piece_read(struct zip_extraction *x, struct err *err)
{
	size_t len = x->end - x->at < PIECE_SIZE ? (size_t)(x->end - x->at) : PIECE_SIZE;

	if (byte_source_read(x->source, x->at, x->in, len, err) < 0)
		return -1;
	x->at += (int64_t)len;
	return (int64_t)len;
}

static int piece_give(struct zip_extraction *x, const uint8_t *bytes, size_t len, struct err *err)
{
	x->size += len;
	if (x->size > x->member->size || x->size > ZIP_MAX_MEMBER_SIZE)
		return err_set(err, "it expands beyond its stated size, at offset %" PRId64, x->at);
	x->crc = crc32(x->crc, bytes, (uInt)len);
	return x->sink.take(x->sink.context, (struct span){ (const char *)bytes, len }, err);
}

static int extract_stored(struct zip_extraction *x, struct err *err)
{
	while (x->at < x->end) {
		int64_t len = piece_read(x, err);
		if (len < 0 || piece_give(x, x->in, (size_t)len, err) < 0)
			return -1;
	}
	return 0;
}

static int inflate_all(struct zip_extraction *x, z_stream *z, struct err *err)
{
	for (;;) {
		if (!z->avail_in) {
			int64_t len = piece_read(x, err);
			if (len < 0)
				return -1;
			z->next_in = x->in;
			z->avail_in = (uInt)len;
		}
		z->next_out = x->out;
		z->avail_out = PIECE_SIZE;

		int status = inflate(z, Z_NO_FLUSH);

		if (piece_give(x, x->out, PIECE_SIZE - z->avail_out, err) < 0)
			return -1;
		if (status == Z_STREAM_END)
			return 0;
		if (status != Z_OK)
			return err_set(err, "its compressed data %s at offset %" PRId64,
				       status == Z_BUF_ERROR ? "ends early" : "is damaged",
				       x->at - z->avail_in);
	}
}

static int extract_deflated(struct zip_extraction *x, struct err *err)
{
	z_stream z = { 0 };

	if (inflateInit2(&z, -MAX_WBITS) != Z_OK)
		return err_set(err, "zlib cannot start");

	int status = inflate_all(x, &z, err);

	inflateEnd(&z);
	return status;
}

static int data_find(struct zip_extraction *x, struct err *err)
{
	int64_t offset = (int64_t)(x->member->header_offset & INT64_MAX);
	uint8_t header[ZIP_LOCAL_HEADER_SIZE];

	if (byte_source_read(x->source, offset, header, sizeof(header), err) < 0)
		return -1;
	x->at = offset + ZIP_LOCAL_HEADER_SIZE + load_u16(header + ZIP_LOCAL_NAME_LENGTH_AT) +
		load_u16(header + ZIP_LOCAL_NAME_LENGTH_AT + 2);
	x->end = x->source->size;
	if (load_u32(header) != ZIP_LOCAL_SIGNATURE || x->at > x->end)
		return err_set(err, "its header at offset %" PRId64 " is damaged", offset);
	if (x->member->stored_size < (uint64_t)(x->end - x->at))
		x->end = x->at + (int64_t)x->member->stored_size;
	return 0;
}

static int extract(struct zip_extraction *x, struct err *err)
{
	const struct zip_member *member = x->member;
	bool is_described = member->size != ZIP_SIZE_UNKNOWN;

	if (member->flags & FLAG_ENCRYPTED)
		return err_set(err, "it is encrypted; unzip it first");
	if (member->method == METHOD_DEFLATE64)
		return err_set(
			err,
			"it is packed with Deflate64, as Windows Explorer packs large files; unzip it first, with Explorer or 7-Zip");
	if (member->method != METHOD_STORED && member->method != METHOD_DEFLATED)
		return err_set(err, "it is packed with zip method %u; unzip it first",
			       member->method);
	if (is_described && member->size > ZIP_MAX_MEMBER_SIZE)
		return err_set(err, "it claims %" PRIu64 " bytes; the limit is %" PRIu64,
			       member->size, ZIP_MAX_MEMBER_SIZE);
	if (data_find(x, err) < 0)
		return -1;
	if ((member->method == METHOD_STORED ? extract_stored(x, err) : extract_deflated(x, err)) <
	    0)
		return -1;
	if (is_described && (x->size != member->size || x->crc != member->crc))
		return err_set(err,
			       "its data, which ends at offset %" PRId64 ", fails the checksum",
			       x->end);
	return 0;
}

int zip_extract(const struct zip *zip, const struct zip_member *member, struct zip_sink sink,
		struct err *err)
{
	struct zip_extraction *x = mem_alloc(1, sizeof(*x));

	x->member = member;
	x->source = zip->source;
	x->sink = sink;

	int status = extract(x, err);

	free(x);
	return status < 0 ? err_prefix(err, "zip member %s", member->name) : 0;
}

struct zip_buffer {
	struct strbuf *content;
	size_t room;
};

static int buffer_take(void *context, struct span piece, struct err *err)
{
	struct zip_buffer *buffer = context;

	if (piece.len > buffer->room)
		return err_set(err, "it is larger than the limit");
	buffer->room -= piece.len;
	strbuf_add(buffer->content, piece.p, piece.len);
	return 0;
}

int zip_read(const struct zip *zip, const struct zip_member *member, size_t limit,
	     struct strbuf *content, struct err *err)
{
	struct zip_buffer buffer = { content, limit };

	if (member->size != ZIP_SIZE_UNKNOWN && member->size > limit)
		return err_set(err, "zip member %s has %" PRIu64 " bytes; the limit is %zu",
			       member->name, member->size, limit);
	return zip_extract(zip, member, (struct zip_sink){ buffer_take, &buffer }, err);
}
