/* The whole way from an open trace to a profile. */
#include <stdlib.h>

#include "format/etl/loss.h"
#include "trace/analysis/native.h"
#include "trace/stacks/collect.h"

/* It is settled once for a process, which can have thousands of threads. */
struct thread_choice {
	struct process_filter *filter;
	struct {
		bool is_judged, is_wanted;
	} * processes; /* by the model's index */
};

static bool thread_wanted(void *context, const struct etl_thread *thread)
{
	struct thread_choice *choice = context;
	size_t process = thread ? thread->process->index : STAND_IN_INDEX;

	if (process == STAND_IN_INDEX)
		return process_filter_takes(choice->filter, thread);
	if (!process_filter_has_tid(choice->filter, thread->tid))
		return false;
	if (!choice->processes[process].is_judged)
		choice->processes[process].is_wanted = process_filter_takes(choice->filter, thread);
	choice->processes[process].is_judged = true;
	return choice->processes[process].is_wanted;
}

static int stacks_read(struct located_stacks *located, struct assembly_request wanted,
		       struct process_filter *filter, struct err *err)
{
	struct thread_choice choice = { filter, mem_alloc(etl_model(wanted.trace)->processes.n,
							  sizeof *choice.processes) };
	struct assembly assembly = { 0 };
	struct dotnet_methods *methods = NULL;

	wanted.wants = thread_wanted;
	wanted.context = &choice;
	if (assembly_read(&assembly, &wanted, err) == 0)
		methods = dotnet_methods_read(wanted.trace, err);
	if (methods)
		located_fill(located, &assembly, &wanted, methods);

	int status = methods ? 0 : -1;

	dotnet_methods_free(methods);
	assembly_release(&assembly);
	free(choice.processes);
	return status;
}

/* The tables' warnings of loss and damage hold for stacks too. */
static void loss_warn(struct issues *warnings, const struct etl_trace *trace,
		      struct etl_window window)
{
	size_t first = warnings->all.n;

	etl_add_warnings(trace, window, warnings);
	for (size_t i = first; i < warnings->all.n; i++)
		if (warnings->all.v[i].severity != SEVERITY_INFO)
			warnings->all.v[i].kind = "trace_incomplete";
}

int collect_trace(struct profile *profile, const struct collect_request *request,
		  struct issues *warnings, struct err *err)
{
	const struct etl_trace *trace = request->trace;
	struct assembly_request wanted = { trace, profile->source, .warnings = warnings };
	struct located_stacks located = { 0 };

	if (profile->source->events && !etl_count(etl_info(trace), profile->source->events))
		return err_set(err, "%s", profile->source->absence);
	if (native_window(trace, &request->limits, &wanted.window, err) < 0)
		return -1;

	int status = stacks_read(&located, wanted, request->filter, err);

	if (!request->ignores_loss)
		loss_warn(warnings, trace, wanted.window);
	if (status == 0)
		status = collect_located(profile, request, &located, etl_archive(trace), warnings,
					 err);
	located_release(&located);
	return status;
}
