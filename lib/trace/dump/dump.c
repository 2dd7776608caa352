#include "trace/dump/dump.h"

#include "base/table.h"
#include "format/etl/loss.h"
#include "format/etl/manifests.h"
#include "format/etl/model.h"
#include "stream/record/write.h"
#include "trace/export/run_record.h"

enum dump_mode {
	DUMP_INFO,
	DUMP_PROCESSES,
	DUMP_TREE,
	DUMP_EVENTS,
	DUMP_STATS,
	DUMP_SPANS,
	DUMP_THREADS,
	DUMP_WAITS,
	DUMP_NONE
};

static const char *const order_names[] = { "cpu", "start", "end", NULL };

#define PROCESS_COLUMNS                                                                            \
	"pid,ppid,name,command_line,start_ms,end_ms,services,cpu_ms,cpu_pct,cpu_share"

static const struct view views[] = {
	[DUMP_INFO] = { "run", "duration_s,os_build,cpus,memory_mib,events,events_lost,recorded",
			NULL },
	[DUMP_PROCESSES] = { "process", PROCESS_COLUMNS,
			     "pid,ppid,name,cpu_ms,cpu_pct,cpu_share,services" },
	[DUMP_TREE] = { "process", "depth," PROCESS_COLUMNS, NULL },
	[DUMP_EVENTS] = { "event",
			  "time_ms,provider,name,pid,tid,cpu,fields,activity_id,related_activity_id,stack",
			  NULL },
	[DUMP_STATS] = { "event_count", "provider,name,count,per_second",
			 "count,per_second,provider,name" },
	[DUMP_SPANS] = { "span", "kind,name,process,pid,tid,start_ms,end_ms,duration_ms,fields",
			 NULL },
	[DUMP_THREADS] = { "thread",
			   "pid,tid,process,name,start_ms,end_ms,cpu_ms,ready_ms,wait_ms,unknown_ms,waits",
			   NULL },
	[DUMP_WAITS] = { "wait",
			 "pid,tid,process,start_ms,end_ms,duration_ms,open,reason,chain,inferred,cause",
			 NULL },
};

static const struct view view_by_time = { "process", PROCESS_COLUMNS,
					  "pid,ppid,name,start_ms,end_ms,cpu_ms,services" };

static json_t *list_add(json_t *record, const char *key)
{
	json_t *list = mem_check(json_array());

	json_object_set_new(record, key, list);
	return list;
}

static json_t *info_record(const struct dump *dump)
{
	const struct native_result *summary = &dump->summary;
	const struct etl_info *info = etl_info(dump->trace);
	const struct etl_model *model = etl_model(dump->trace);
	json_t *record = run_record("native", dump->trace, &summary->window);
	long pid = dump->options->pid;
	json_int_t processes = 0;

	for (size_t i = 0; i < model->processes.n; i++)
		processes += pid < 0 || model->processes.v[i].pid == (uint32_t)pid;
	json_object_set_new(record, "processes", json_integer(processes));
	if (pid >= 0)
		json_object_set_new(record, "events",
				    json_integer((json_int_t)dump_count_events(dump)));

	json_t *recorded = list_add(record, "recorded");
	json_t *missing = list_add(record, "not_recorded");
	json_t *marks = list_add(record, "marks");

	for (size_t i = 0; i < summary->recorded.n; i++)
		json_array_append_new(recorded, json_text(summary->recorded.v[i]));
	for (size_t i = 0; i < summary->issues.all.n; i++)
		if (str_equal(summary->issues.all.v[i].kind, "not_recorded"))
			json_array_append_new(missing, json_text(summary->issues.all.v[i].metric));
	for (size_t i = 0; i < dump_top_of(dump, model->marks.n); i++) {
		json_t *name = json_text(model->marks.v[i].text);
		json_t *time = json_figure(etl_time_ms(info, model->marks.v[i].time));

		json_array_append_new(marks,
				      json_pack("{s:o, s:o}", "name", name, "time_ms", time));
	}
	return record;
}

static void info_add_row(struct table *table, const char *label, const json_t *value)
{
	struct strbuf text = { 0 };
	const json_t *name = json_object_get(value, "name");

	if (name)
		strbuf_addf(&text, "%s, at %.3f ms", json_string_value(name),
			    json_number_value(json_object_get(value, "time_ms")));
	else if (json_is_string(value))
		strbuf_adds(&text, json_string_value(value));
	else
		json_add_compact(&text, value);
	table_add(table, TABLE_LEFT, label);
	table_add(table, TABLE_LEFT, strbuf_str(&text));
	table_end_row(table);
	strbuf_release(&text);
}

static void dump_info(const struct dump *dump)
{
	json_t *record = info_record(dump);
	struct table table = { 0 };
	struct strbuf text = { 0 };
	const char *key;
	const json_t *value;

	if (!dump->as_text) {
		stage_write_json(dump->stage, record);
		return;
	}
	/* One record is easier to read downwards than across. */
	json_object_del(record, "type");
	json_object_del(record, "engine");
	json_object_foreach (record, key, value) {
		if (!json_is_array(value))
			info_add_row(&table, key, value);
		for (size_t i = 0; i < json_array_size(value); i++)
			info_add_row(&table, i ? "" : key, json_array_get(value, i));
	}
	table_render(&table, "", &text);
	stage_print(dump->stage, strbuf_span(&text));
	strbuf_release(&text);
	json_decref(record);
}

static void dump_issues(const struct dump *dump, enum dump_mode mode)
{
	for (size_t i = 0; i < dump->summary.issues.all.n; i++) {
		const struct issue *issue = &dump->summary.issues.all.v[i];

		if (issue->severity != SEVERITY_INFO || mode == DUMP_INFO)
			stage_issue(dump->stage, issue, "%s: %s", dump->path, issue->message);
		if (str_equal(issue->kind, "joined"))
			stage_note(dump->stage, "%s", issue->message);
	}
}

static bool is_of_events(enum dump_mode mode)
{
	return mode == DUMP_EVENTS || mode == DUMP_STATS;
}

static int dump_prepare(struct dump *dump, enum dump_mode mode, struct err *err)
{
	const struct etl_limits *limits = &dump->options->limits;
	struct etl_window window;

	if (native_window(dump->trace, limits, &window, err) < 0)
		return -1;
	dump->window = etl_window_is_open(&window)
			       ? (struct etl_window){ INT64_MIN, INT64_MAX, limits }
			       : window;
	if (mode == DUMP_SPANS)
		return dump_find_spans(dump, err);
	if (!is_of_events(mode) && native_analyse(dump->trace, limits, &dump->summary, err) < 0)
		return -1;
	if (is_of_events(mode))
		etl_add_warnings(dump->trace, window, &dump->summary.issues);
	if (!is_of_events(mode) && (mode != DUMP_INFO || dump->options->pid < 0))
		return 0;
	dump->filter->decoder = etl_decoder_new(dump->trace, err);
	return dump->filter->decoder ? 0 : -1;
}

static bool filters_events(const struct dump_options *o)
{
	return o->providers.n || o->names.n || o->manifests.n || o->limit >= 0;
}

static bool filters_processes(const struct dump_options *o)
{
	return o->min_cpu_pct >= 0 || o->min_share >= 0 || o->sort;
}

/* A filter alone chooses its mode. */
static enum dump_mode options_mode(const struct dump_options *o)
{
	const bool asked[] = { [DUMP_INFO] = o->info,	    [DUMP_PROCESSES] = o->processes,
			       [DUMP_TREE] = o->tree,	    [DUMP_EVENTS] = o->events,
			       [DUMP_STATS] = o->stats,	    [DUMP_SPANS] = o->spans,
			       [DUMP_THREADS] = o->threads, [DUMP_WAITS] = o->waits };
	enum dump_mode mode = o->pid >= 0 ? DUMP_EVENTS : DUMP_INFO;
	size_t count = 0;

	if (o->kinds.n)
		mode = DUMP_SPANS;
	else if (filters_events(o))
		mode = DUMP_EVENTS;
	else if (o->tid >= 0)
		mode = DUMP_THREADS;
	else if (filters_processes(o) || o->top >= 0)
		mode = DUMP_PROCESSES;
	for (size_t i = 0; i < COUNT_OF(asked); i++) {
		count += asked[i];
		mode = asked[i] ? (enum dump_mode)i : mode;
	}
	return count > 1 ? DUMP_NONE : mode;
}

/* What is wrong with them, or NULL. */
static const char *options_fault(const struct dump_options *o, enum dump_mode mode)
{
	if (mode == DUMP_NONE)
		return "choose one of --info, --processes, --tree, --events, --stats, --spans, --threads and --waits";
	if (o->limit >= 0 && mode != DUMP_EVENTS)
		return "--limit is for --events; --top shortens any list";
	if (o->providers.n && !is_of_events(mode))
		return "--provider is for --events and --stats";
	if (filters_events(o) && !is_of_events(mode) && mode != DUMP_SPANS)
		return "--name and --manifest are for --events, --stats and --spans";
	if (o->kinds.n && mode != DUMP_SPANS)
		return "--kind is for --spans";
	if (o->tid >= 0 && mode != DUMP_SPANS && mode != DUMP_THREADS && mode != DUMP_WAITS)
		return "--tid is for --spans, --threads and --waits";
	if (!dump_choose_kinds(o, (bool[SPAN_KINDS]){ 0 }))
		return "--kind is hang, gc, process, service, boot_phase, mark, request, dns, rpc or activity";
	if (filters_processes(o) && mode != DUMP_PROCESSES && mode != DUMP_TREE)
		return "--min-cpu, --min-share and --sort are for --processes and --tree";
	if (o->sort && name_index(order_names, o->sort) < 0)
		return "--sort is cpu, start or end";
	return NULL;
}

static void dump_show(struct dump *dump, enum dump_mode mode, const struct etl_manifests *manifests)
{
	static void (*const show[])(
		const struct dump *) = { dump_info,  dump_processes, dump_tree,	   dump_events,
					 dump_stats, dump_spans,     dump_threads, dump_waits };
	struct stage *st = dump->stage;
	struct err err;

	dump->as_text = !strcmp(stage_format(st), "table");
	stage_set_view(st, mode == DUMP_PROCESSES && dump->order != ORDER_CPU ? view_by_time
									      : views[mode]);
	if (dump->as_text && mode != DUMP_PROCESSES && mode != DUMP_STATS)
		st->out.rendering = RENDER_NOTHING;

	struct etl_trace *trace =
		etl_open_parts(dump->path, &st->given.operands, ETL_ALL_IMAGES, &err);
	if (!trace) {
		stage_fatal(st, STATUS_ERROR, "bad_trace", "%s", err.text);
		return;
	}
	etl_set_manifests(trace, manifests);
	dump->trace = trace;
	if (dump_prepare(dump, mode, &err) < 0) {
		stage_fatal(st, STATUS_ERROR, "bad_trace", "%s: %s", dump->path, err.text);
	} else {
		show[mode](dump);
		dump_issues(dump, mode);
	}
	etl_decoder_free(dump->filter->decoder);
	native_release(&dump->summary);
	etl_close(trace);
}

void dump_run(struct stage *st, const struct dump_options *options)
{
	const struct strlist *operands = &st->given.operands;
	enum dump_mode mode = options_mode(options);
	const char *fault = options_fault(options, mode);
	struct event_filter filter = { NULL, &options->providers, &options->names,
				       .pid = options->pid };
	struct etl_manifests manifests = { 0 };
	struct err err;

	if (!operands->n)
		stage_usage(st, "name one trace, as in: etw-dump --processes trace.etl");
	else if (operands->n > 1 && !options->merge)
		stage_usage(st, "name one trace, or add --merge if these files are one recording");
	else if (fault)
		stage_usage(st, "%s", fault);
	else if (etl_limits_check(&options->limits, &err) < 0)
		stage_usage(st, "%s", err.text);
	else if ((is_of_events(mode) || mode == DUMP_SPANS) &&
		 (etl_manifests_load(&manifests, &options->manifests, &err) < 0 ||
		  etl_manifests_load(&manifests, &stage_config(st)->manifests, &err) < 0))
		stage_fatal(st, STATUS_ERROR, "bad_manifest", "%s", err.text);
	else
		dump_show(&(struct dump){ .stage = st,
					  .options = options,
					  .path = operands->v[0],
					  .filter = &filter,
					  .order = options->sort
							   ? (enum process_order)name_index(
								     order_names, options->sort)
							   : ORDER_CPU },
			  mode, &manifests);
	etl_manifests_release(&manifests);
	event_filter_release(&filter);
}
