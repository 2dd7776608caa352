/* Passes on the events that stacks are made from, so that they need no pass of their own. */
#include "format/providers/dotnet.h"
#include "format/providers/nt_perf_info.h"
#include "format/providers/nt_stack_walk.h"
#include "trace/analysis/analysis.h"
#include "trace/analysis/cpu_code.h"

static ETL_SUBSCRIPTION(all_of_runtime, { .provider = &dotnet_runtime });

static bool begin(struct subject *s)
{
	const struct code_request *request = s->pass->result->code;

	return request && request->take_stack_event;
}

static void take(struct subject *s, const struct etl_event *event)
{
	const struct code_request *request = s->pass->result->code;

	request->take_stack_event(request->context, event);
}

const struct analysis stack_events_analysis = {
	.name = "stack_events",
	.revision = 1,
	.begin = begin,
	.listeners = { { etl_sample_events, take },
		       { etl_stack_events, take },
		       { etl_stack_key_events, take },
		       { all_of_runtime, take } },
};
