#include "trace/export/wpaexporter_log.h"

#include "base/mem.h"
#include "base/text.h"
#include "base/utf.h"

enum {
	QUOTED_BYTES = 300, /* of one line */
	READ_BYTES = 16 << 10,
};

struct log_digest {
	struct strbuf line, complaint, last;
};

static bool line_complains(const char *line)
{
	static const char *const signs[] = {
		"*error*",   "*exception*", "*fail*",	 "*denied*", "*invalid*",
		"*unknown*", "*unrecogn*",  "*no data*", "*cannot*", "*unable*",
	};
	for (size_t i = 0; i < COUNT_OF(signs); i++)
		if (str_glob(signs[i], line))
			return true;
	return false;
}

static void digest_end_line(struct log_digest *digest)
{
	struct span line = span_trim(strbuf_span(&digest->line));
	bool is_stack_frame = line.len && str_starts(line.p, "at ");

	if (line.len && !is_stack_frame) {
		strbuf_truncate(&digest->last, 0);
		utf_add_printable(&digest->last, line);
		if (line_complains(digest->last.p)) {
			strbuf_truncate(&digest->complaint, 0);
			strbuf_adds(&digest->complaint, digest->last.p);
		}
	}
	strbuf_truncate(&digest->line, 0);
}

static void digest_read(struct log_digest *digest, struct text_reader *reader)
{
	char chunk[READ_BYTES];
	struct err ignored;
	int64_t len;

	while ((len = text_read(reader, chunk, sizeof chunk, &ignored)) > 0) {
		for (int64_t i = 0; i < len; i++) {
			if (chunk[i] == '\n' || chunk[i] == '\r')
				digest_end_line(digest);
			else if (digest->line.len < QUOTED_BYTES)
				strbuf_addc(&digest->line, chunk[i]);
		}
	}
	digest_end_line(digest);
}

void wpaexporter_log_quote(const char *path, struct strbuf *out)
{
	struct log_digest digest = { 0 };
	struct err ignored;
	struct text_reader *reader = text_open(path, &ignored);

	if (reader) {
		digest_read(&digest, reader);
		text_close(reader);
	}
	if (!digest.last.len)
		strbuf_adds(out, "said nothing");
	else if (digest.complaint.len && strcmp(digest.complaint.p, digest.last.p) != 0)
		strbuf_addf(out, "said \"%s ... %s\"", digest.complaint.p, digest.last.p);
	else
		strbuf_addf(out, "said \"%s\"", digest.last.p);
	strbuf_release(&digest.line);
	strbuf_release(&digest.complaint);
	strbuf_release(&digest.last);
}
