#include "study/norm/table_text.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/os.h"
#include "base/text.h"

#define MAX_IN_MEMORY ((size_t)4 << 20)
#define MAX_COPIED_GIB 64

enum { SNIFF_BYTES = 512, PIECE_BYTES = 16384 };

static int check_text(struct span head, struct err *err)
{
	if (head.len >= 4 &&
	    (!memcmp(head.p, "PK\3\4", 4) || !memcmp(head.p, "\xD0\xCF\x11\xE0", 4)))
		return err_set(err, "this is a workbook or an archive; save the table as CSV");

	size_t first_line = 0;
	while (first_line < head.len && head.p[first_line] != '\n' && head.p[first_line] != '\r')
		first_line++;
	if (first_line && memchr(head.p, 0, first_line))
		return err_set(err, "this is not a text file; export the table as CSV");
	return 0;
}

/* Writes what is in memory and all that the reader still has. */
static int spool_fill(struct content *content, struct text_reader *reader, struct err *err)
{
	int64_t len = (int64_t)content->memory.len;

	for (content->size = 0; len > 0;
	     len = text_read(reader, content->memory.p, MAX_IN_MEMORY, err)) {
		struct span piece = { content->memory.p, (size_t)len };

		content->size += len;
		if (content->size >> 30 >= MAX_COPIED_GIB)
			return err_set(err, "a pipe or a UTF-16 table may hold at most %d GiB",
				       MAX_COPIED_GIB);
		if (tempfile_add(&content->spool, piece, err) < 0)
			return -1;
	}
	return (int)len;
}

static int copy_text(struct content *content, struct text_reader *reader, struct err *err)
{
	char piece[PIECE_BYTES];
	int64_t len = 1;

	while (content->memory.len < MAX_IN_MEMORY &&
	       (len = text_read(reader, piece, sizeof(piece), err)) > 0)
		strbuf_add(&content->memory, piece, (size_t)len);
	content->size = (int64_t)content->memory.len;
	content->copied = true;
	if (len < 0 || check_text(strbuf_span(&content->memory), err) < 0)
		return -1;
	if (!len)
		return 0;
	if (tempfile_open(&content->spool, err) < 0)
		return -1;
	content->file = content->spool.file;

	int status = spool_fill(content, reader, err);
	strbuf_release(&content->memory);
	return status;
}

static int open_copy(struct content *content, struct text_reader *reader, struct err *err)
{
	int status = reader ? copy_text(content, reader, err) : -1;

	if (reader)
		text_close(reader);
	if (status < 0)
		content_close(content);
	return status;
}

/* 1 if the file can be read as it is, 0 if it may be UTF-16. */
static int open_plain(struct content *content, const char *path, struct err *err)
{
	char head[SNIFF_BYTES];

	content->file = os_file_open(path);
	int64_t len = content->file ? os_file_read(content->file, 0, head, sizeof(head)) : -1;
	if (len < 0)
		return err_sys(err, "cannot read it");
	content->size = os_file_size(content->file);
	if (memchr(head, 0, (size_t)len) || (len && (unsigned char)head[0] >= 0xFE))
		return 0;
	return check_text((struct span){ head, (size_t)len }, err) < 0 ? -1 : 1;
}

int content_open(struct content *content, const char *path, struct err *err)
{
	struct os_stat info;

	*content = (struct content){ 0 };
	if (os_stat(path, &info) < 0)
		return err_sys(err, "cannot read it");
	if (info.is_dir)
		return err_set(err, "this is a folder; use etw-find FOLDER | wpacsv-norm");

	int plain = info.is_regular ? open_plain(content, path, err) : 0;
	if (plain > 0)
		return 0;
	content_close(content);
	return plain < 0 ? -1 : open_copy(content, text_open(path, err), err);
}

int content_open_memory(struct content *content, struct span bytes, struct err *err)
{
	*content = (struct content){ 0 };
	return open_copy(content, text_open_memory(bytes), err);
}

void content_close(struct content *content)
{
	if (content->file != content->spool.file)
		os_file_close(content->file);
	tempfile_release(&content->spool);
	strbuf_release(&content->memory);
	*content = (struct content){ 0 };
}

int content_read(const struct content *content, int64_t offset, char *buffer, size_t len,
		 struct err *err)
{
	if (!len)
		return 0;
	if (!content->file) {
		memcpy(buffer, content->memory.p + offset, len);
		return 0;
	}

	int64_t got = os_file_read(content->file, offset, buffer, len);
	if (got < 0)
		return err_sys(err, "cannot read it");
	return (size_t)got == len ? 0 : err_set(err, "the file shrank while it was being read");
}

/* What there is from offset up to end, at most PIECE_BYTES; 0 also on failure. */
static size_t read_piece(const struct content *content, int64_t offset, int64_t end, char *piece)
{
	struct err ignored;
	size_t len = end - offset < PIECE_BYTES ? (size_t)(end - offset) : PIECE_BYTES;

	return offset >= end || content_read(content, offset, piece, len, &ignored) < 0 ? 0 : len;
}

long long content_line(const struct content *content, int64_t offset)
{
	char piece[PIECE_BYTES];
	char before = 0;
	long long line = 1;
	size_t len;

	for (int64_t at = 0; (len = read_piece(content, at, offset, piece)); at += (int64_t)len) {
		for (size_t i = 0; i < len; i++) {
			line += piece[i] == '\r' || (piece[i] == '\n' && before != '\r');
			before = piece[i];
		}
	}
	return line;
}

int64_t content_next_line(const struct content *content, int64_t offset)
{
	char piece[PIECE_BYTES];
	size_t len;

	for (; (len = read_piece(content, offset, content->size, piece)); offset += (int64_t)len)
		for (size_t i = 0; i < len; i++)
			if (piece[i] == '\n' || piece[i] == '\r')
				return offset + (int64_t)i + 1;
	return content->size;
}
