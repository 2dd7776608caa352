#include "stream/record/stream_reader.h"

#include <ctype.h>

#include "base/os.h"
#include "base/utf.h"
#include "stream/record/foreign.h"
#include "stream/record/read_ahead.h"
#include "stream/record/record_types.h"

enum { FULL_WIDTH_A = 0xFF41 };
enum { BYTES_WORTH_A_THREAD = 2 << 20 };

static int next_line(struct stream_reader *in, struct span *line, struct err *err)
{
	int status = 1;

	in->line++;
	*line = in->after_cr;
	if (!line->len)
		status = in->ahead ? read_ahead_line(in->ahead, line, err)
				   : text_read_line(in->text, RECORD_MAX_LINE, line, err);
	if (status <= 0)
		return status;

	const char *cr = memchr(line->p, '\r', line->len);
	size_t len = cr ? (size_t)(cr - line->p) : line->len;
	in->after_cr =
		(struct span){ line->p + len + (cr != NULL), line->len - len - (cr != NULL) };
	*line = span_trim((struct span){ line->p, len });
	return 1;
}

/* A type such as "Sample " would pass as an unknown one, and its figure be missed. */
static int check_spelling(struct record *rec, struct err *err)
{
	struct strbuf letters = { 0 };
	size_t plain = 0;

	while (plain < rec->type.len && rec->type.p[plain] >= 'a' && rec->type.p[plain] <= 'z')
		plain++;
	if (plain == rec->type.len)
		return 0;
	const char *given = record_str(rec, "type");
	for (struct span rest = span_of(given); rest.len;) {
		uint32_t code = utf_fold(utf_next(&rest));
		if (code >= FULL_WIDTH_A && code < FULL_WIDTH_A + 26)
			code = code - FULL_WIDTH_A + 'a';
		if (code < 0x80 && isalnum((int)code))
			strbuf_addc(&letters, (char)code);
	}
	const struct record_type *meant = record_type_find(strbuf_span(&letters));
	strbuf_release(&letters);
	if (!meant || !meant->is_evidence)
		return 0;
	return err_set(err, "the type \"%.1000s\" must be written \"%s\"", given, meant->name);
}

static enum read_result close_file(struct stream_reader *in, enum read_result result)
{
	read_ahead_free(in->ahead);
	in->ahead = NULL;
	text_close(in->text);
	in->text = NULL;
	in->after_cr = in->unread = (struct span){ 0 };
	in->has_begun = in->is_document = false;
	strbuf_release(&in->document.object);
	in->document = (struct json_document){ 0 };
	return result;
}

static bool is_large_file(const char *path)
{
	struct os_stat info;

	return strcmp(path, "-") != 0 && os_stat(path, &info) == 0 && info.is_regular &&
	       info.size >= BYTES_WORTH_A_THREAD;
}

/* The functions below give READ_END when they have nothing to tell. */
static enum read_result open_file(struct stream_reader *in, struct err *err)
{
	const char *path = in->paths.v[in->next_path++], *looks;
	struct span start;

	in->name = strcmp(path, "-") ? path : "stdin";
	in->line = 0;
	if (!(in->text = text_open(path, err)))
		return READ_NO_FILE;
	if (text_peek(in->text, &start, err) < 0) {
		in->line = 1;
		return close_file(in, READ_CUT_SHORT);
	}
	if (!(looks = foreign_describe(start))) {
		in->ahead = is_large_file(path) ? read_ahead_start(in->text) : NULL;
		return READ_END;
	}
	in->line = 1;
	err_format(err, "not a stream of records; it looks like %s", looks);
	return close_file(in, READ_FOREIGN);
}

static enum read_result parse_record(struct stream_reader *in, struct span text, struct err *err)
{
	bool is_parsed = in->ahead && read_ahead_record(in->ahead, text, &in->record);

	if ((!is_parsed && record_parse(&in->record, text, err) < 0) ||
	    check_spelling(&in->record, err) < 0)
		return READ_BAD_RECORD;
	in->records++;
	return READ_RECORD;
}

/* The records of a document were written together, so a fault in one is not reported for each. */
static enum read_result read_document(struct stream_reader *in, struct err *err)
{
	int status = json_document_take(&in->document, &in->unread, err);

	if (!status)
		return READ_END;
	if (status < 0 || parse_record(in, strbuf_span(&in->document.object), err) != READ_RECORD ||
	    json_document_check_depth(&in->record, err) < 0)
		return close_file(in, READ_CUT_SHORT);
	return READ_RECORD;
}

static enum read_result read_line(struct stream_reader *in, struct err *err)
{
	struct span line;
	int status = next_line(in, &line, err);

	if (status <= 0) {
		in->line -= !status;
		bool is_cut = status < 0 || json_document_end(&in->document, err) < 0;
		return close_file(in, is_cut ? READ_CUT_SHORT : READ_END);
	}
	/* Ctrl-Z ends files that `copy` has joined; a lone BOM is an empty file. */
	if (!line.len || span_is(line, "\x1A") || span_is(line, "\xEF\xBB\xBF"))
		return READ_END;
	if (!in->has_begun || line.p[0] == '[')
		in->is_document |= json_document_starts(line, !in->has_begun);
	in->has_begun = true;
	if (!in->is_document)
		return parse_record(in, line, err);
	in->unread = line;
	return READ_END;
}

enum read_result stream_reader_next(struct stream_reader *in, struct err *err)
{
	enum read_result result = READ_END;

	while (result == READ_END && (in->text || in->next_path < in->paths.n)) {
		if (!in->text)
			result = open_file(in, err);
		else
			result = in->unread.len ? read_document(in, err) : read_line(in, err);
	}
	return result;
}

void stream_reader_release(struct stream_reader *in)
{
	close_file(in, READ_END);
	strlist_release(&in->paths);
	record_release(&in->record);
}
