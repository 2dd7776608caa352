/* What the native engine says about its metrics. */
#include <stdlib.h>

#include "trace/analysis/pass.h"

#define BY_CPU "wpr -start CPU records them"
#define BY_GENERAL "wpr -start GeneralProfile records them"

static const struct source {
	const char *metrics, *events, *advice;
} sources[] = {
	{ "cpu_time context_switches cpu_util", "context switches", BY_CPU },
	{ "cpu_ready", "ready-thread events with context switches", BY_CPU },
	{ "cpu_sampled", "CPU samples", BY_CPU },
	{ "disk_service_time disk_io_time disk_size disk_size_by_file", "disk events", BY_GENERAL },
	{ "hard_faults", "hard-fault events", BY_GENERAL },
	{ "dpc_isr_time", "DPC or ISR events", BY_GENERAL },
	{ "ui_delay", "Win32k responsiveness events", BY_GENERAL },
	{ "net_sent net_received", "network events", "wpr -start Network records them" },
	{ "process_starts", "process events", BY_GENERAL },
	{ "working_set commit", "snapshots of working sets", BY_GENERAL },
	{ "system_commit paged_pool nonpaged_pool", "snapshots of system memory", BY_GENERAL },
	{ "gc_count gc_pause", ".NET garbage collections", "wpr -start DotNET records them" },
	{ "boot_phases", "boot",
	  "wpr -start GeneralProfile -filemode -onoffscenario Boot records one" },
};

static struct strlist metric_list(const char *metrics)
{
	struct strlist list = { 0 };

	strlist_split(&list, metrics, " ");
	return list;
}

bool native_has_metric(const char *key)
{
	bool found = false;

	for (size_t i = 0; !found && i < COUNT_OF(sources); i++) {
		struct strlist metrics = metric_list(sources[i].metrics);

		found = strlist_find(&metrics, key) >= 0;
		strlist_release(&metrics);
	}
	return found;
}

void native_recorded(struct pass *pass, const char *metrics)
{
	strlist_split(&pass->result->recorded, metrics, " ");
}

/* One note for each of the metrics that is, or is not, recorded. */
static void note_each(struct native_result *result, const char *metrics, bool recorded,
		      const char *kind, const char *message)
{
	struct strlist list = metric_list(metrics);

	for (size_t i = 0; i < list.n; i++) {
		if ((strlist_find(&result->recorded, list.v[i]) >= 0) != recorded)
			continue;
		*VEC_PUSH(result->notes) = (struct native_note){
			.kind = kind,
			.metric = arena_strdup(&result->arena, list.v[i]),
			.message = arena_strdup(&result->arena, message),
			.offset = -1,
		};
	}
	strlist_release(&list);
}

void native_note_unverified(struct pass *pass, const char *metrics, const char *what)
{
	char *message =
		str_format("unverified: reading %s has been tested only on synthetic traces", what);

	note_each(pass->result, metrics, true, "unverified_table", message);
	free(message);
}

void native_note_approximation(struct pass *pass, const char *metrics, const char *message)
{
	note_each(pass->result, metrics, true, "approximation", message);
}

void native_note_unrecorded(struct pass *pass)
{
	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		char *message = str_format("not recorded: the trace has no %s; %s",
					   sources[i].events, sources[i].advice);

		note_each(pass->result, sources[i].metrics, false, "not_recorded", message);
		free(message);
	}
}

void native_warn(struct native_result *result, const char *kind, int64_t offset, const char *fmt,
		 ...)
{
	struct strbuf message = { 0 };
	va_list args;

	va_start(args, fmt);
	strbuf_vaddf(&message, fmt, args);
	va_end(args);
	*VEC_PUSH(result->notes) = (struct native_note){
		.is_warning = true,
		.kind = kind,
		.message = arena_strdup(&result->arena, message.p),
		.offset = offset,
	};
	strbuf_release(&message);
}
