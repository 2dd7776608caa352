#include "study/norm/table_text.h"

#include <stdlib.h>

#include "base/os.h"
#include "base/text.h"
#include "stream/cache/table_file.h"

#define MAX_IN_MEMORY ((size_t)4 << 20)
#define MAX_COPIED_GIB 64

enum { SNIFF_BYTES = 512, PIECE_BYTES = 16384 };

/* A NUL follows the head. */
static int check_text(struct span head, struct err *err)
{
	size_t first_line = strcspn(head.p, "\r\n");

	if (str_starts(head.p, "PK\3\4") || str_starts(head.p, "\xD0\xCF\x11\xE0"))
		return err_set(err, "this is a workbook or an archive; save the table as CSV");
	if (first_line < head.len && !head.p[first_line])
		return err_set(err, "this is not a text file; export the table as CSV");
	return 0;
}

/* Writes what is in memory and all that the reader still has. */
static int spool_fill(struct table_text *text, struct text_reader *reader, struct err *err)
{
	int64_t len = (int64_t)text->memory.len;

	for (; len > 0; len = text_read(reader, text->memory.p, MAX_IN_MEMORY, err)) {
		struct span piece = { text->memory.p, (size_t)len };

		text->bytes.size += len;
		if (text->bytes.size >> 30 >= MAX_COPIED_GIB)
			return err_set(err, "a pipe or a UTF-16 table may hold at most %d GiB",
				       MAX_COPIED_GIB);
		if (tempfile_add(&text->spool, piece, err) < 0)
			return -1;
	}
	return (int)len;
}

static int copy_text(struct table_text *text, struct text_reader *reader, struct err *err)
{
	char piece[PIECE_BYTES];
	int64_t len = 1;

	while (text->memory.len < MAX_IN_MEMORY &&
	       (len = text_read(reader, piece, sizeof(piece), err)) > 0)
		strbuf_add(&text->memory, piece, (size_t)len);
	text->bytes = byte_source_of(strbuf_span(&text->memory));
	text->copied = true;
	if (len < 0 || check_text(strbuf_span(&text->memory), err) < 0)
		return -1;
	if (!len)
		return 0;
	if (tempfile_open(&text->spool, err) < 0)
		return -1;
	text->bytes = (struct byte_source){ .file = text->spool.file };

	int status = spool_fill(text, reader, err);
	strbuf_release(&text->memory);
	return status;
}

static int open_copy(struct table_text *text, struct text_reader *reader, struct err *err)
{
	int status = reader ? copy_text(text, reader, err) : -1;

	text_close(reader);
	if (status < 0)
		table_text_close(text);
	return status;
}

/* 1 if the file can be read as it is, 0 if it may be UTF-16. */
static int check_plain(const struct table_text *text, struct err *err)
{
	char head[SNIFF_BYTES + 1] = "";

	int64_t len = text->bytes.file ? os_file_read(text->bytes.file, 0, head, SNIFF_BYTES) : -1;
	if (len < 0)
		return err_sys(err, "cannot read it");
	if (memchr(head, 0, (size_t)len) || (unsigned char)head[0] >= 0xFE)
		return 0;
	return check_text((struct span){ head, (size_t)len }, err) < 0 ? -1 : 1;
}

static int open_rest(struct table_text *text, const char *path, int plain, struct err *err)
{
	if (plain > 0)
		return 0;
	table_text_close(text);
	return plain < 0 ? -1 : open_copy(text, text_open(path, err), err);
}

static int table_text_open(struct table_text *text, const char *path, struct err *err)
{
	struct os_stat info;

	*text = (struct table_text){ 0 };
	if (os_stat(path, &info) < 0)
		return err_sys(err, "cannot read it");
	if (info.is_dir)
		return err_set(err, "this is a folder; use etw-find FOLDER | wpacsv-norm");
	if (info.is_regular)
		text->bytes.file = os_file_open(path, &text->bytes.size);
	return open_rest(text, path, info.is_regular ? check_plain(text, err) : 0, err);
}

int table_text_open_exported(struct table_text *text, const char *path, const char *hash,
			     struct err *err)
{
	if (!hash)
		return table_text_open(text, path, err);
	*text = (struct table_text){ 0 };

	char *place = cache_table_open(path, hash, &text->bytes, err);
	int status = place ? open_rest(text, place, check_plain(text, err), err) : -1;
	free(place);
	return status;
}

int table_text_open_memory(struct table_text *text, struct span bytes, struct err *err)
{
	*text = (struct table_text){ 0 };
	return open_copy(text, text_open_memory(bytes), err);
}

void table_text_close(struct table_text *text)
{
	if (text->bytes.file != text->spool.file)
		byte_source_close(&text->bytes);
	tempfile_release(&text->spool);
	strbuf_release(&text->memory);
	*text = (struct table_text){ 0 };
}

size_t table_text_read(const struct table_text *text, int64_t offset, char *bytes, size_t len)
{
	struct err ignored;

	if (text->bytes.size - offset < (int64_t)len)
		len = (size_t)(text->bytes.size - offset);
	return byte_source_read(&text->bytes, offset, bytes, len, &ignored) < 0 ? 0 : len;
}

long long table_text_line(const struct table_text *text, int64_t offset)
{
	char piece[PIECE_BYTES];
	char before = 0;
	long long line = 1;
	size_t len;

	for (int64_t at = 0;
	     at < offset && (len = table_text_read(text, at, piece, PIECE_BYTES));) {
		for (size_t i = 0; i < len && at < offset; i++, at++) {
			line += piece[i] == '\r' || (piece[i] == '\n' && before != '\r');
			before = piece[i];
		}
	}
	return line;
}

int64_t table_text_next_line(const struct table_text *text, int64_t offset)
{
	char piece[PIECE_BYTES];
	size_t len;

	for (; (len = table_text_read(text, offset, piece, PIECE_BYTES)); offset += (int64_t)len)
		for (size_t i = 0; i < len; i++)
			if (piece[i] == '\n' || piece[i] == '\r')
				return offset + (int64_t)i + 1;
	return text->bytes.size;
}
