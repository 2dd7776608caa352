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
	if (out->direct)
		stage_write(out->direct, strbuf_span(&out->line));
	else if (!out->has_lost_records)
		out->has_lost_records =
			spool_add(&out->records, strbuf_span(&out->line), &out->failure) < 0;
}

void run_output_flush(struct run_output *out, struct stage *st)
{
	int status = out->has_lost_records ? -1 : 1;
	struct span line;

	while (status > 0 && (status = spool_next(&out->records, &line, &out->failure)) > 0)
		stage_write(st, line);
	if (status < 0 && stage_ok(st))
		stage_fatal(st, STATUS_ERROR, "write_error", "%s", out->failure.text);
	stage_issues(st, &out->issues, NULL);
	issues_release(&out->issues);
	spool_release(&out->records);
	strbuf_release(&out->line);
	strlist_release(&out->measured);
}
