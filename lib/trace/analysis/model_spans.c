/* The spans that the model holds: marks, and the lives of processes that start or end in the
 * trace. */
#include <inttypes.h>

#include "base/words.h"
#include "stream/record/write.h"
#include "trace/analysis/analysis.h"

static void life_add(struct pass *pass, const struct etl_process *process)
{
	struct words unnamed = words_format("pid %" PRIu32, process->pid);
	struct trace_span *kept = span_add(
		pass,
		&(struct trace_span){ SPAN_PROCESS, *process->name ? process->name : unnamed.text,
				      process->pid, ETL_NO_ID, .start = process->start,
				      .end = process->end });

	if (kept && process->ppid != ETL_NO_ID)
		record_put_int(&kept->fields, "ppid", process->ppid);
}

static void finish(struct subject *s)
{
	const struct etl_model *model = s->pass->model;

	for (size_t i = 0; i < model->processes.n; i++)
		if (model->processes.v[i].start != ETL_BEFORE ||
		    model->processes.v[i].end != ETL_AFTER)
			life_add(s->pass, &model->processes.v[i]);
	for (size_t i = 0; i < model->marks.n; i++) {
		const struct etl_mark *mark = &model->marks.v[i];

		span_add(s->pass, &(struct trace_span){ SPAN_MARK, mark->text, ETL_NO_ID, ETL_NO_ID,
							.start = mark->time, .end = mark->time });
	}
}

const struct analysis model_spans_analysis = { .name = "model_spans",
					       .revision = 1,
					       .finish = finish };
