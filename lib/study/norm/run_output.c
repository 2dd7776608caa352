#include "study/norm/run_output.h"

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
	strlist_release(&out->measured);
}
