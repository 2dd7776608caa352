#include "stream/record/stream_reader.h"

#include <ctype.h>

#include "base/text.h"
#include "base/utf.h"
#include "stream/record/record_types.h"

enum { FULL_WIDTH_A = 0xFF41 };

static int next_line(struct stream_reader *in, struct span *line, struct err *err)
{
	int status = 1;

	in->line++;
	*line = in->after_cr;
	if (!line->len)
		status = text_read_line(in->text, RECORD_MAX_LINE, line, err);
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

enum read_result stream_reader_next(struct stream_reader *in, struct err *err)
{
	while (in->text || in->next_path < in->paths.n) {
		struct span line;

		if (!in->text) {
			const char *path = in->paths.v[in->next_path++];
			in->name = strcmp(path, "-") ? path : "stdin";
			in->line = 0;
			if (!(in->text = text_open(path, err)))
				return READ_NO_FILE;
		}
		int status = next_line(in, &line, err);
		if (status <= 0) {
			text_close(in->text);
			in->text = NULL;
			if (status < 0)
				return READ_CUT_SHORT;
			continue;
		}
		/* Ctrl-Z ends files that `copy` has joined; a lone BOM is an empty file. */
		if (!line.len || span_is(line, "\x1A") || span_is(line, "\xEF\xBB\xBF"))
			continue;
		if (record_parse(&in->record, line, err) < 0 ||
		    check_spelling(&in->record, err) < 0)
			return READ_BAD_RECORD;
		in->records++;
		return READ_RECORD;
	}
	return READ_END;
}

void stream_reader_release(struct stream_reader *in)
{
	text_close(in->text);
	strlist_release(&in->paths);
	record_release(&in->record);
}
