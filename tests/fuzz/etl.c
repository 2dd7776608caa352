/* Traces, bare or zipped: every event, the model's lookups, all the native tables, and
 * the diagnoses of their timeline. */
#include <stdlib.h>

#include "base/parallel.h"
#include "format/etl/model.h"
#include "stream/record/record.h"
#include "trace/diagnose/diagnosis.h"
#include "trace/timeline/timeline_source.h"

static void model_walk(const struct etl_model *model)
{
	for (size_t i = 0; i < model->processes.n; i++) {
		const struct etl_process *process = &model->processes.v[i];

		for (size_t depth = 0; process; process = process->parent) {
			if (depth++ > model->processes.n)
				abort();
		}
	}
	for (size_t i = 0; i < model->images.n; i++) {
		const struct etl_image *image = &model->images.v[i];
		const struct etl_image *found =
			etl_image_at(model, image->pid, image->base, image->end);

		if (found && image->base - found->base >= found->size)
			abort();
	}
}

static void events_walk(const struct etl_trace *trace)
{
	struct etl_reader *reader = etl_reader_open(trace, NULL);
	uint64_t count = 0;
	struct cursor item;
	struct err err;

	for (const struct etl_event *event; (event = etl_next(reader)); count++)
		(void)etl_event_item(event, ETL_ITEM_TRACELOGGING, &item);
	if (etl_reader_close(reader, &err) < 0 || count != etl_info(trace)->events)
		abort();
}

/* Every kind, with so few kept that they displace each other. Each must be a valid record. */
static void spans_walk(const struct etl_trace *trace, const struct etl_limits *limits)
{
	struct span_request request = {
		.window = { INT64_MIN, INT64_MAX, limits }, .pid = -1, .tid = -1, .limit = 3
	};
	struct native_result result;
	struct strbuf line = { 0 };
	struct record record = { 0 };
	struct err err;

	memset(request.kinds, true, sizeof(request.kinds));
	(void)native_find_spans(trace, limits, &request, &result, &err);
	for (size_t kind = 0; kind < SPAN_KINDS; kind++) {
		for (size_t i = 0; i < result.spans.of[kind].kept.n; i++) {
			span_format(&line, &result.spans.of[kind].kept.v[i], etl_info(trace), NULL);
			if (record_parse(&record, strbuf_span(&line), &err) < 0)
				abort();
		}
	}
	record_release(&record);
	strbuf_release(&line);
	native_release(&result);
}

static void result_diagnose(const struct etl_trace *trace, const struct native_result *result)
{
	static struct config *cfg;
	struct timeline timeline = { 0 };
	struct diagnoses found = { 0 };
	struct strlist files = { 0 };
	struct err err;

	if (!cfg && !(cfg = config_new(NULL, &err)))
		abort();
	timeline_of_result(&timeline, trace, result);
	diagnoses_find(&found, &timeline, cfg, &files);
	diagnoses_release(&found);
	timeline_release(&timeline);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct etl_limits limits[] = { { .range = { NULL } },
						    { .marks = { "begin", "end" } },
						    { .range = { "1", "5" } } };
	struct native_result result;
	struct err err;

	etl_splits_finely = size % 5 == 0; /* threads slow the search */
	parallel_set_threads(3);

	struct etl_trace *trace = etl_open_memory((struct span){ (const char *)data, size }, &err);

	if (!trace)
		return 0;
	model_walk(etl_model(trace));
	events_walk(trace);
	if (native_analyse(trace, &limits[size % COUNT_OF(limits)], &result, &err) == 0)
		result_diagnose(trace, &result);
	native_release(&result);
	spans_walk(trace, &limits[0]);
	etl_close(trace);
	return 0;
}
