#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "trace/analysis/pass.h"

static void (*const handlers[ETL_KIND_COUNT])(struct pass *, const struct etl_event *) = {
	[ETL_SWITCH] = native_on_switch,
	[ETL_READY] = native_on_ready,
	[ETL_SAMPLE] = native_on_sample,
	[ETL_DISK] = native_on_disk,
	[ETL_HARD_FAULT] = native_on_hard_fault,
	[ETL_NETWORK] = native_on_network,
	[ETL_DPC] = native_on_interrupt,
	[ETL_ISR] = native_on_interrupt,
	[ETL_UI] = native_on_ui,
	[ETL_DOTNET_GC] = native_on_gc,
	[ETL_MEMORY] = native_on_memory,
	[ETL_WORKING_SETS] = native_on_working_sets,
	[ETL_PROCESS_COUNTERS] = native_on_counters,
	[ETL_DESKTOP_READY] = native_on_desktop_ready,
};

static size_t usage_of_unknown(struct pass *pass, uint32_t pid)
{
	size_t usage = pass->model->processes.n + intmap_add(&pass->unknown_pids, pid);

	if (usage == pass->usages.n)
		VEC_PUSH(pass->usages)->pid = pid;
	return usage;
}

size_t pass_usage_of_pid(struct pass *pass, uint32_t pid, int64_t time)
{
	const struct etl_process *process = etl_process_at(pass->model, pid, time);

	if (process)
		return process->index;
	return usage_of_unknown(pass,
				pass->unknown_pids.n < NATIVE_MAX_UNKNOWN_PIDS ? pid : ETL_NO_ID);
}

size_t pass_usage_of_thread(struct pass *pass, const struct etl_thread *thread)
{
	if (!thread)
		return usage_of_unknown(pass, ETL_NO_ID);
	return thread->process ? thread->process->index : usage_of_unknown(pass, thread->pid);
}

static int pass_read(struct pass *pass, const struct etl_trace *trace, struct err *err)
{
	uint64_t wanted = ETL_UNPACK_SWITCHES;

	for (unsigned kind = 0; kind < ETL_KIND_COUNT; kind++) {
		if (handlers[kind])
			wanted |= ETL_WANT(kind);
	}

	struct etl_reader *reader = etl_reader_open(trace, wanted);

	for (const struct etl_event *event; (event = etl_next(reader));)
		handlers[event->kind](pass, event);
	return etl_reader_close(reader, err);
}

static void pass_release(struct pass *pass)
{
	free(pass->usages.v);
	intmap_release(&pass->unknown_pids);
	free(pass->cpu.processors);
	free(pass->cpu.threads);
	free(pass->cpu.recent);
	map_release(&pass->disk.keys);
	free(pass->disk.rows.v);
	intmap_release(&pass->disk.numbers);
	free(pass->disk.completed_at.v);
	free(pass->drivers.times);
	free(pass->boot.cpu_busy);
	free(pass->boot.disk_busy);
}

void native_describe(const struct etl_trace *trace, struct native_result *result)
{
	const struct etl_info *info = etl_info(trace);

	*result = (struct native_result){ 0 };
	result->run = (struct native_run){
		.duration_s = etl_span_ms(info, (double)(info->end - info->start)) / 1000,
		.os_build = info->os_build,
		.cpus = info->cpus,
		.memory_mib = info->memory_mib,
		.events = info->events,
		.events_lost = info->events_lost,
		.buffers_lost = info->buffers_lost,
	};
	if (info->events_lost || info->buffers_lost)
		native_warn(
			result, "events_lost", -1,
			"Windows lost %" PRIu32 " events and %" PRIu32
			" buffers while recording, so figures may be too low; record fewer kinds of events, or to a faster disk",
			info->events_lost, info->buffers_lost);
	else if (info->lossy_buffers)
		native_warn(
			result, "events_lost", -1,
			"%" PRIu64
			" buffers say that Windows lost events while recording, so figures may be too low",
			info->lossy_buffers);
	for (size_t i = 0; i < info->problems.n; i++) {
		const struct etl_problem *problem = &info->problems.v[i];

		if (problem->cut_off)
			native_warn(
				result, "trace_cut_off", problem->offset,
				"%s; figures cover only what is there, and names may be missing",
				problem->text);
		else
			native_warn(result, "trace_damaged", problem->offset,
				    "%s; figures may be wrong", problem->text);
	}
	if (info->problems_omitted)
		native_warn(result, "trace_damaged", -1, "it is damaged in %" PRIu64 " more places",
			    info->problems_omitted);
}

int native_analyse(const struct etl_trace *trace, const struct etl_limits *limits,
		   struct native_result *result, struct err *err)
{
	struct pass pass = { .info = etl_info(trace), .model = etl_model(trace), .result = result };

	native_describe(trace, result);
	if (etl_window_find(trace, limits, &pass.window, err) < 0)
		return -1;
	result->run.duration_s =
		etl_span_ms(pass.info, (double)(pass.window.end - pass.window.start)) / 1000;
	while (pass.usages.n < pass.model->processes.n)
		(void)VEC_PUSH(pass.usages);
	native_cpu_begin(&pass);
	native_boot_begin(&pass);

	int status = pass_read(&pass, trace, err);

	if (!status) {
		native_cpu_tables(&pass);
		native_cpu_check(&pass);
		native_io_tables(&pass);
		native_delay_tables(&pass);
		native_memory_tables(&pass);
		native_process_tables(&pass);
		native_boot_table(&pass);
		native_note_unrecorded(&pass);
	}
	pass_release(&pass);
	return status;
}

int native_export(const char *path, const struct etl_limits *limits, const char *dir,
		  struct native_result *result, struct err *err)
{
	struct etl_trace *trace = etl_open_brief(path, err);

	*result = (struct native_result){ 0 };
	if (!trace)
		return -1;

	int status = native_analyse(trace, limits, result, err);

	etl_close(trace);
	if (status < 0)
		return err_prefix(err, "%s", path);
	for (size_t i = 0; !status && i < result->tables.n; i++) {
		const struct native_table *table = &result->tables.v[i];
		char *table_path = path_join(dir, table->name);

		status = file_write(table_path, strbuf_span(&table->csv), err);
		free(table_path);
	}
	return status;
}

void native_release(struct native_result *result)
{
	for (size_t i = 0; i < result->tables.n; i++)
		strbuf_release(&result->tables.v[i].csv);
	free(result->tables.v);
	free(result->notes.v);
	strlist_release(&result->recorded);
	arena_release(&result->arena);
	*result = (struct native_result){ 0 };
}
