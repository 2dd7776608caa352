/* The directory of a zip archive, after PKWARE's APPNOTE 4.3. */
#include "format/zip/zip.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/cursor.h"
#include "base/utf.h"

enum {
	ENTRY_SIGNATURE = 0x02014B50,
	END_SIGNATURE = 0x06054B50,
	END64_SIGNATURE = 0x06064B50,
	LOCATOR_SIGNATURE = 0x07064B50,
	END_SIZE = 22,
	END64_SIZE = 56,
	LOCATOR_SIZE = 20,
	MAX_FIELD_SIZE = 0xFFFF,
	EXTRA_ZIP64 = 1,
};

struct zip_directory {
	uint64_t count, size, offset;
};

bool zip_is_archive(const struct byte_source *source)
{
	uint8_t start[4];
	struct err ignored;

	if (byte_source_read(source, 0, start, sizeof(start), &ignored) < 0)
		return false;
	return load_u32(start) == ZIP_LOCAL_SIGNATURE || load_u32(start) == END_SIGNATURE;
}

static int directory_read_zip64(const struct byte_source *source, const uint8_t *locator,
				struct zip_directory *directory, struct err *err)
{
	int64_t offset = (int64_t)(load_u64(locator + 8) & INT64_MAX);
	uint8_t end[END64_SIZE];

	if (byte_source_read(source, offset, end, sizeof(end), err) < 0)
		return -1;
	if (load_u32(end) != END64_SIGNATURE)
		return err_set(err, "the zip directory at offset %" PRId64 " is damaged", offset);
	*directory = (struct zip_directory){ load_u64(end + 32), load_u64(end + 40),
					     load_u64(end + 48) };
	return 1;
}

/* 1 if the file's last bytes say where the directory is, 0 if they don't. */
static int directory_find_in(const struct byte_source *source, const uint8_t *tail, size_t len,
			     struct zip_directory *directory, struct err *err)
{
	for (size_t after = END_SIZE; after <= len; after++) {
		const uint8_t *end = tail + len - after;

		if (load_u32(end) != END_SIGNATURE || load_u16(end + 20) > after - END_SIZE)
			continue;
		if (len - after >= LOCATOR_SIZE &&
		    load_u32(end - LOCATOR_SIZE) == LOCATOR_SIGNATURE)
			return directory_read_zip64(source, end - LOCATOR_SIZE, directory, err);
		*directory = (struct zip_directory){ load_u16(end + 10), load_u32(end + 12),
						     load_u32(end + 16) };
		return 1;
	}
	return 0;
}

static int directory_find(const struct byte_source *source, struct zip_directory *directory,
			  struct err *err)
{
	size_t len = LOCATOR_SIZE + END_SIZE + MAX_FIELD_SIZE;

	if (source->size < (int64_t)len)
		len = (size_t)source->size;

	uint8_t *tail = mem_alloc(len, 1);
	int found = byte_source_read(source, source->size - (int64_t)len, tail, len, err);

	if (!found)
		found = directory_find_in(source, tail, len, directory, err);
	free(tail);
	return found;
}

static const char *name_keep(struct zip *zip, const uint8_t *bytes, size_t len)
{
	struct strbuf name = { 0 };

	utf_add_printable(&name, (struct span){ (const char *)bytes, len });
	for (size_t i = 0; i < name.len; i++) {
		if (name.p[i] == '\\')
			name.p[i] = '/';
	}

	const char *kept = arena_strdup(&zip->arena, strbuf_str(&name));

	strbuf_release(&name);
	return kept;
}

/* The zip64 field holds those values that did not fit, in this order. */
static void member_widen(struct zip_member *member, struct cursor extra)
{
	uint64_t *values[] = { &member->size, &member->stored_size, &member->header_offset };

	while (extra.left) {
		unsigned tag = cur_u16(&extra);
		size_t len = cur_u16(&extra);
		struct cursor field = cur_over(cur_take(&extra, len), len);

		if (extra.overrun || tag != EXTRA_ZIP64)
			continue;
		for (size_t i = 0; i < COUNT_OF(values); i++) {
			if (*values[i] == UINT32_MAX)
				*values[i] = cur_u64(&field);
		}
	}
}

static bool member_take(struct zip *zip, struct cursor *c)
{
	struct zip_member member;

	if (cur_u32(c) != ENTRY_SIGNATURE)
		return false;
	cur_skip(c, 4); /* versions */
	member.flags = cur_u16(c);
	member.method = cur_u16(c);
	cur_skip(c, 4); /* time, date */
	member.crc = cur_u32(c);
	member.stored_size = cur_u32(c);
	member.size = cur_u32(c);
	size_t name_len = cur_u16(c);
	size_t extra_len = cur_u16(c);
	size_t comment_len = cur_u16(c);
	cur_skip(c, 8); /* disk, attributes */
	member.header_offset = cur_u32(c);
	const uint8_t *name = cur_take(c, name_len);
	const uint8_t *extra = cur_take(c, extra_len);
	cur_skip(c, comment_len);
	if (c->overrun)
		return false;
	member.name = name_keep(zip, name, name_len);
	member_widen(&member, cur_over(extra, extra_len));
	*VEC_PUSH(zip->members) = member;
	return true;
}

static int directory_read(struct zip *zip, const struct zip_directory *directory, struct err *err)
{
	int64_t offset = (int64_t)(directory->offset & INT64_MAX);

	if (directory->count > ZIP_MAX_MEMBERS || directory->size > ZIP_MAX_DIRECTORY_SIZE)
		return err_set(err,
			       "the zip directory claims %" PRIu64 " members in %" PRIu64
			       " bytes; the limits are %u and %u",
			       directory->count, directory->size, ZIP_MAX_MEMBERS,
			       ZIP_MAX_DIRECTORY_SIZE);
	if (directory->size > (uint64_t)zip->source->size)
		return err_set(err, "the zip directory at offset %" PRId64 " is damaged", offset);

	size_t size = (size_t)directory->size;
	uint8_t *bytes = mem_alloc(size, 1);
	struct cursor c = cur_over(bytes, size);
	int status = byte_source_read(zip->source, offset, bytes, size, err);

	for (uint64_t i = 0; !status && i < directory->count; i++) {
		int64_t at = offset + (c.p - bytes);
		if (!member_take(zip, &c))
			status =
				err_set(err, "the zip directory is damaged at offset %" PRId64, at);
	}
	free(bytes);
	return status;
}

/* An archive that was cut off has lost its directory, but PerfView puts the trace first. */
static int first_member_read(struct zip *zip, struct err *err)
{
	uint8_t header[ZIP_LOCAL_HEADER_SIZE];

	if (byte_source_read(zip->source, 0, header, sizeof(header), err) < 0)
		return -1;

	size_t name_len = load_u16(header + ZIP_LOCAL_NAME_LENGTH_AT);
	uint8_t *name = mem_alloc(name_len, 1);
	int status = byte_source_read(zip->source, sizeof(header), name, name_len, err);

	if (!status)
		*VEC_PUSH(zip->members) = (struct zip_member){
			.name = name_keep(zip, name, name_len),
			.size = ZIP_SIZE_UNKNOWN,
			.stored_size = ZIP_SIZE_UNKNOWN,
			.flags = load_u16(header + 6),
			.method = load_u16(header + 8),
		};
	free(name);
	zip->cut_off = true;
	return status;
}

int zip_open(struct zip *zip, const struct byte_source *source, struct err *err)
{
	struct zip_directory directory = { 0 };
	int found = directory_find(source, &directory, err);

	*zip = (struct zip){ .source = source };
	if (found < 0)
		return -1;
	return found ? directory_read(zip, &directory, err) : first_member_read(zip, err);
}

void zip_release(struct zip *zip)
{
	free(zip->members.v);
	arena_release(&zip->arena);
}
