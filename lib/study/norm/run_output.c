#include "study/norm/run_output.h"

#include <stdlib.h>

#include "stream/record/write.h"

void run_output_begin(struct run_output *out, const char *type)
{
	record_begin(&out->line, type);
	record_put_where(&out->line, &out->where);
}

void run_output_end(struct run_output *out)
{
	record_end(&out->line);
	if (out->direct) {
		stage_write(out->direct, strbuf_span(&out->line));
		return;
	}
	strbuf_add(&out->records, out->line.p, out->line.len);
	strbuf_addc(&out->records, '\n');
}

void run_output_issue(struct run_output *out, const char *path, const struct metric *metric,
		      enum severity severity, const char *kind, const char *fmt, ...)
{
	struct issue issue = { .severity = severity,
			       .kind = kind,
			       .where = out->where,
			       .block = metric ? metric->block->name : NULL,
			       .metric = metric ? metric->key : NULL,
			       .csv_path = path };
	struct strbuf message = { 0 };

	STRBUF_ADD_VARARGS(&message, fmt);
	issues_add(&out->issues, &issue, "%s: %s", path, message.p);
	strbuf_release(&message);
}

void run_output_flush(struct run_output *out, struct stage *st)
{
	for (const char *line = strbuf_str(&out->records); *line;) {
		const char *end = strchr(line, '\n');
		stage_write(st, (struct span){ line, (size_t)(end - line) });
		line = end + 1;
	}
	stage_issues(st, &out->issues, NULL);
	issues_release(&out->issues);
	strbuf_release(&out->records);
	strbuf_release(&out->line);
	free(out->measured.v);
}
