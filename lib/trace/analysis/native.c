#include "trace/analysis/native.h"

#include <stdlib.h>

#include "format/etl/loss.h"
#include "format/providers/nt_event_trace.h"
#include "format/providers/nt_thread.h"
#include "trace/analysis/scheduler.h"

/* Each is the file NAME.c, which defines NAME_analysis. Tables come in this order. */
/* clang-format off */
#define ANALYSES(X) \
	X(cpu) X(cpu_code) X(disk) X(hard_faults) X(network) X(drivers) X(ui_delays) X(dotnet_gc) X(memory) \
	X(processes) X(boot) X(services) X(dns) X(disk_totals) X(tcp) X(files) X(registry) \
	X(swaps) X(energy) X(battery) \
	X(dotnet_alloc) X(dotnet_jit) X(dotnet_lock_waits) X(dotnet_exceptions) \
	X(gc_spans) X(model_spans) X(http_requests) X(rpc_calls) X(activities) X(event_counts) \
	X(hangs) X(stack_events)
/* clang-format on */
#define DECLARE(name) extern const struct analysis name##_analysis;
#define ADDRESS(name) &name##_analysis,

ANALYSES(DECLARE)
static const struct analysis *const analyses[] = { ANALYSES(ADDRESS) NULL };

/* Streams name the metrics that a trace lacks in this order. Any others follow. */
static const char first_metrics[] =
	"cpu_time context_switches cpu_util cpu_ready cpu_sampled disk_service_time disk_io_time "
	"disk_size disk_size_by_file hard_faults dpc_isr_time ui_delay net_sent net_received "
	"process_starts working_set commit system_commit paged_pool nonpaged_pool";

/* Each analysis has a place for each table and one more. Most are empty. NULL after the last. */
static const struct metric_info *metrics_at(size_t place)
{
	const struct analysis *analysis = analyses[place / (ANALYSIS_MAX_TABLES + 1)];
	size_t table = place % (ANALYSIS_MAX_TABLES + 1);

	if (!analysis)
		return NULL;
	return table < ANALYSIS_MAX_TABLES ? &analysis->tables[table].metrics
					   : &analysis->more_metrics;
}

const struct metric_info *native_find_metric(const char *key)
{
	const struct metric_info *m;
	size_t len = strlen(key);

	for (size_t place = 0; len && (m = metrics_at(place)); place++)
		for (const char *at = m->keys; at && (at = strstr(at, key)); at += len)
			if ((at == m->keys || at[-1] == ' ') && (!at[len] || at[len] == ' '))
				return m;
	return NULL;
}

void native_list_metrics(struct strlist *keys)
{
	const struct metric_info *m;

	for (size_t place = 0; (m = metrics_at(place)); place++)
		strlist_split(keys, m->keys ? m->keys : "", " ");
}

bool native_has_metric(const char *key)
{
	return native_find_metric(key) != NULL;
}

void native_list_headers(struct strlist *names, struct strlist *headers)
{
	for (const struct analysis *const *analysis = analyses; *analysis; analysis++) {
		for (size_t t = 0; t < ANALYSIS_MAX_TABLES && (*analysis)->tables[t].name; t++) {
			const struct sum_layout *layout = &(*analysis)->tables[t];
			struct strbuf line = { 0 };

			strbuf_adds(&line, layout->key_headers ? layout->key_headers : "");
			for (size_t c = 0; c < SUM_MAX_COLUMNS; c++)
				if (layout->columns[c].header)
					strbuf_addf(&line, "%s%s", line.len ? "," : "",
						    layout->columns[c].header);
			strlist_add(names, layout->name);
			strlist_take(headers, strbuf_detach(&line));
		}
	}
}

char *native_revision(void)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%s %u", scheduler_analysis.name, scheduler_analysis.revision);
	for (const struct analysis *const *analysis = analyses; *analysis; analysis++)
		strbuf_addf(&text, ", %s %u", (*analysis)->name, (*analysis)->revision);
	return strbuf_detach(&text);
}

static bool is_explained(const struct issues *issues, const char *metric)
{
	for (size_t i = 0; i < issues->all.n; i++)
		if (str_equal(issues->all.v[i].metric, metric) &&
		    str_equal(issues->all.v[i].kind, "not_recorded"))
			return true;
	return false;
}

#define NOT_RECORDED "not recorded: the trace has no %s; "

char *native_renew_advice(const char *key, const char *notice)
{
	const struct metric_info *m = native_find_metric(key);
	char *fact = m ? str_format(NOT_RECORDED, m->events) : NULL;
	char *renewed = m && str_starts(notice, fact) ? str_format("%s%s", fact, m->advice) : NULL;

	free(fact);
	return renewed;
}

static void name_unrecorded(struct native_result *result)
{
	const struct metric_info *m;
	struct strlist keys = { 0 };

	strlist_split(&keys, first_metrics, " ");
	native_list_metrics(&keys);
	for (size_t i = 0; i < keys.n; i++) {
		struct issue issue = { SEVERITY_INFO, "not_recorded", .metric = keys.v[i] };

		if (!is_explained(&result->issues, keys.v[i]) &&
		    strlist_find(&result->recorded, keys.v[i]) < 0 &&
		    (m = native_find_metric(keys.v[i])))
			issues_add(&result->issues, &issue, NOT_RECORDED "%s", m->events,
				   m->advice);
	}
	strlist_release(&keys);
}

/* The events that an analysis's figures come from, by place. NULL for an empty place. */
enum { EVENT_PLACES = ANALYSIS_MAX_LISTENERS + ANALYSIS_MAX_TABLES + 2 };

static const struct etl_subscription *events_at(const struct analysis *analysis, size_t place)
{
	if (place < ANALYSIS_MAX_LISTENERS)
		return analysis->listeners[place].events;
	place -= ANALYSIS_MAX_LISTENERS;
	if (place < ANALYSIS_MAX_TABLES)
		return analysis->tables[place].recorded_by.events;
	if (!analysis->take_intervals)
		return NULL;
	return place == ANALYSIS_MAX_TABLES ? etl_switch_events : etl_compact_switch_events;
}

static bool feeds_a_metric(const struct analysis *analysis)
{
	return analysis->tables[0].metrics.keys || analysis->more_metrics.keys;
}

int native_window(const struct etl_trace *trace, const struct etl_limits *limits,
		  struct etl_window *window, struct err *err)
{
	bool kernel_closes = etl_count(etl_info(trace), etl_closing_events);
	int64_t last_measured = INT64_MIN;

	for (const struct analysis *const *analysis = analyses; *analysis; analysis++) {
		if (kernel_closes && (*analysis)->ends_with_kernel)
			continue;
		for (size_t place = 0; place < EVENT_PLACES && feeds_a_metric(*analysis); place++) {
			const struct etl_subscription *events = events_at(*analysis, place);
			int64_t last = events ? etl_last_time(etl_info(trace), events) : INT64_MIN;

			last_measured = last > last_measured ? last : last_measured;
		}
	}
	return etl_window_find(trace, limits, last_measured, window, err);
}

static bool is_overwritten(const struct analysis *analysis, const struct etl_info *info,
			   unsigned sessions)
{
	if (analysis == &event_counts_analysis) /* it counts those of every session */
		return true;
	for (size_t place = 0; place < EVENT_PLACES; place++) {
		const struct etl_subscription *events = events_at(analysis, place);

		if (events && etl_sessions_of(info, events) & sessions)
			return true;
	}
	/* The kernel may have recorded them, and none is left. */
	for (size_t i = 0; i < ANALYSIS_MAX_TABLES; i++)
		if (analysis->tables[i].recorded_by.mask & info->enabled)
			return sessions & ETL_KERNEL_SESSION;
	return false;
}

void native_list_overwritten(const struct etl_trace *trace, struct etl_window window,
			     struct strlist *metrics)
{
	unsigned sessions = etl_overwritten_sessions(trace, window);
	const struct metric_info *m;

	for (size_t place = 0; sessions && (m = metrics_at(place)); place++)
		if (m->keys && is_overwritten(analyses[place / (ANALYSIS_MAX_TABLES + 1)],
					      etl_info(trace), sessions))
			strlist_split(metrics, m->keys, " ");
}

/* The result has its requests, and is otherwise zero. */
static int result_fill(const struct etl_trace *trace, const struct etl_limits *limits,
		       struct native_result *result, struct err *err)
{
	if (native_window(trace, limits, &result->window, err) < 0)
		return -1;
	etl_add_warnings(trace, result->window, &result->issues);
	if (analyses_run(analyses, trace, result->window, result, err) < 0)
		return -1;
	span_set_sort(&result->spans);
	name_unrecorded(result);
	return 0;
}

int native_find_spans(const struct etl_trace *trace, const struct etl_limits *limits,
		      const struct span_request *request, struct native_result *result,
		      struct err *err)
{
	*result = (struct native_result){ .spans.request = request };
	return result_fill(trace, limits, result, err);
}

int native_find_tracks(const struct etl_trace *trace, const struct etl_limits *limits,
		       const struct track_request *request, struct native_result *result,
		       struct err *err)
{
	*result = (struct native_result){ .track_request = request };
	return result_fill(trace, limits, result, err);
}

int native_analyse(const struct etl_trace *trace, const struct etl_limits *limits,
		   struct native_result *result, struct err *err)
{
	return native_find_spans(trace, limits, NULL, result, err);
}

int native_find_code(const struct etl_trace *trace, const struct etl_limits *limits,
		     struct code_request *request, struct native_result *result, struct err *err)
{
	*result = (struct native_result){ .code = request };
	return result_fill(trace, limits, result, err);
}

void native_release(struct native_result *result)
{
	for (size_t i = 0; i < result->tables.n; i++)
		strbuf_release(&result->tables.v[i].csv);
	free(result->tables.v);
	issues_release(&result->issues);
	strlist_release(&result->recorded);
	free(result->process_cpu_ms);
	event_tally_release(&result->events);
	span_set_release(&result->spans);
	track_list_release(&result->tracks);
	*result = (struct native_result){ 0 };
}
