/* etw-dump --spans. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/table.h"
#include "base/words.h"
#include "trace/analysis/span_groups.h"
#include "trace/dump/dump.h"

#define MIB 1048576.0

enum { MAX_COLUMNS = 7 };

struct field_column {
	const char *heading;
	const char *field; /* NULL for the span's name */
	enum { AS_TEXT, AS_WHOLE, AS_MS, AS_MIB, AS_DURATION } form;
};

/* When one of these kinds is chosen alone, a terminal gets each span with its fields. */
static const struct field_column columns_of[SPAN_KINDS][MAX_COLUMNS + 1] = {
	[SPAN_GC] = { { "number", "number", AS_WHOLE },
		      { "generation", "generation", AS_WHOLE },
		      { "pause_ms", "pause_ms", AS_MS },
		      { "before_mib", "heap_before_bytes", AS_MIB },
		      { "after_mib", "heap_after_bytes", AS_MIB },
		      { "reason", "reason", AS_TEXT },
		      { "gc_kind", "gc_kind", AS_TEXT } },
	[SPAN_JIT] = { { "duration_ms", NULL, AS_DURATION },
		       { "il_bytes", "il_bytes", AS_WHOLE },
		       { "native_bytes", "native_bytes", AS_WHOLE },
		       { "method", NULL, AS_TEXT } },
	[SPAN_EXCEPTION] = { { "exception", NULL, AS_TEXT }, { "message", "message", AS_TEXT } },
};

/* How to record each kind. */
static const char *const advice_of[SPAN_KINDS] = {
	[SPAN_HANG] = BY_PART("Waits"),
	[SPAN_GC] = BY_GC,
	[SPAN_JIT] = BY_CLR,
	[SPAN_EXCEPTION] = BY_CLR,
	[SPAN_PROCESS] = BY_GENERAL,
	[SPAN_SERVICE] = BY(TRACE_BOOT),
	[SPAN_BOOT_PHASE] = BY(TRACE_BOOT),
	[SPAN_MARK] = "wpr -marker TEXT sets one while a recording runs",
	[SPAN_REQUEST] = BY_PART("Network"),
	[SPAN_DNS] = BY_DNS,
	[SPAN_RPC] = BY_PART("Waits"),
	[SPAN_ACTIVITY] = "their provider needs a profile of your own",
};

/* Copies that borrow their text from the result. */
struct span_rows {
	VEC(struct trace_span) all;
};

bool dump_choose_kinds(const struct dump_options *options, bool kinds[SPAN_KINDS])
{
	struct strlist globs = { 0 };
	bool all_match = true;

	for (size_t i = 0; i < options->kinds.n; i++)
		strlist_split(&globs, options->kinds.v[i], ",");
	for (size_t kind = 0; kind < SPAN_KINDS; kind++)
		kinds[kind] = !options->kinds.n || strlist_matches(&globs, span_kind_names[kind]);
	for (size_t i = 0; i < globs.n; i++) {
		size_t kind = 0;

		while (kind < SPAN_KINDS && !str_glob(globs.v[i], span_kind_names[kind]))
			kind++;
		all_match &= kind < SPAN_KINDS;
	}
	all_match &= globs.n || !options->kinds.n;
	strlist_release(&globs);
	return all_match;
}

int dump_find_spans(struct dump *dump, struct err *err)
{
	const struct dump_options *o = dump->options;

	dump->span_request = (struct span_request){
		.window = dump->window,
		.pid = o->pid,
		.tid = o->tid,
		.limit = dump_top_of(dump, SPANS_GROUPED_AT_MOST),
		.names = &o->names,
		.needs_no_fields = dump->as_text,
		.needs_no_order = true,
	};
	dump_choose_kinds(o, dump->span_request.kinds);
	return native_find_spans(dump->trace, &o->limits, &dump->span_request, &dump->summary, err);
}

static void add_ms(struct table *table, double ms)
{
	table_add(table, TABLE_RIGHT, isnan(ms) ? "-" : words_format("%.3f", ms).text);
}

static void add_time(struct table *table, const struct etl_info *info, int64_t time)
{
	add_ms(table, time == ETL_BEFORE || time == ETL_AFTER ? NAN : etl_time_ms(info, time));
}

static void add_id(struct table *table, uint32_t id)
{
	table_add(table, TABLE_RIGHT, id == ETL_NO_ID ? "-" : words_format("%" PRIu32, id).text);
}

static double length_ms(const struct etl_info *info, const struct trace_span *span)
{
	return span_is_open(span) ? NAN : etl_span_ms(info, (double)span_length(span));
}

static void list_add(struct table *table, const struct etl_info *info, const struct span_rows *rows)
{
	dump_add_headings(table, "kind,start_ms,end_ms,duration_ms,pid,tid,process,name", 1, 5);
	for (size_t i = 0; i < rows->all.n; i++) {
		const struct trace_span *span = &rows->all.v[i];

		table_add(table, TABLE_LEFT, span_kind_names[span->kind]);
		add_time(table, info, span->start);
		add_time(table, info, span->end);
		add_ms(table, length_ms(info, span));
		add_id(table, span->pid);
		add_id(table, span->tid);
		table_add(table, TABLE_LEFT, *span->process ? span->process : "-");
		table_add(table, TABLE_LEFT, span->name);
		table_end_row(table);
	}
}

static bool lists_fields(const struct dump *dump)
{
	size_t chosen = 0, with_columns = 0;

	for (size_t kind = 0; kind < SPAN_KINDS; kind++) {
		chosen += dump->span_request.kinds[kind];
		with_columns += dump->span_request.kinds[kind] && columns_of[kind]->heading;
	}
	return chosen == 1 && with_columns;
}

static void cell_add(struct table *table, const struct field_column *column,
		     const struct trace_span *span, const json_t *fields,
		     const struct etl_info *info)
{
	const json_t *value = column->field ? json_object_get(fields, column->field) : NULL;
	const char *text = column->field ? json_string_value(value) : span->name;
	double number = json_number_value(value);

	if (column->form == AS_TEXT)
		table_add(table, TABLE_LEFT, text ? text : "-");
	else if (column->form == AS_DURATION)
		add_ms(table, length_ms(info, span));
	else if (!json_is_number(value))
		table_add(table, TABLE_RIGHT, "-");
	else
		table_add(table, TABLE_RIGHT,
			  words_format("%.*f", column->form == AS_WHOLE ? 0 : 3,
				       column->form == AS_MIB ? number / MIB : number)
				  .text);
}

static void fields_list_add(struct table *table, const struct etl_info *info,
			    const struct trace_span *spans, size_t count)
{
	const struct field_column *columns = columns_of[spans->kind];

	table_add(table, TABLE_RIGHT, "start_ms");
	table_add(table, TABLE_RIGHT, "pid");
	table_add(table, TABLE_LEFT, "process");
	for (const struct field_column *column = columns; column->heading; column++)
		table_add(table, column->form == AS_TEXT ? TABLE_LEFT : TABLE_RIGHT,
			  column->heading);
	table_end_row(table);
	for (const struct trace_span *span = spans; span < spans + count; span++) {
		/* Each field begins with a comma. */
		char *object = str_format("{%s}", span->fields.len ? span->fields.p + 1 : "");
		json_t *fields = json_loads(object, JSON_DECODE_INT_AS_REAL, NULL);

		add_time(table, info, span->start);
		add_id(table, span->pid);
		table_add(table, TABLE_LEFT, *span->process ? span->process : "-");
		for (const struct field_column *column = columns; column->heading; column++)
			cell_add(table, column, span, fields, info);
		table_end_row(table);
		json_decref(fields);
		free(object);
	}
}

static void group_add(struct table *table, const struct etl_info *info,
		      const struct span_group *group)
{
	const struct trace_span *longest = group->longest;

	table_add(table, TABLE_LEFT, span_kind_names[longest->kind]);
	table_add_number(table, (double)group->count);
	table_add_number(table, (double)group->open);
	add_ms(table, group->median_ms);
	add_ms(table, group->longest_ms);
	add_time(table, info, span_first_seen(longest));
	add_id(table, longest->pid);
	table_add(table, TABLE_LEFT, longest->name);
	table_end_row(table);
}

static void summary_add(struct table *table, const struct etl_info *info, struct span_rows *rows)
{
	/* Nearly every method is compiled once, and would get a row of its own. */
	for (size_t i = 0; i < rows->all.n; i++)
		if (rows->all.v[i].kind == SPAN_JIT)
			rows->all.v[i].name = "(all methods)";

	span_group_list groups = span_groups_make(rows->all.v, rows->all.n, info);

	dump_add_headings(table, "kind,count,open,median_ms,longest_ms,at_ms,pid,name", 1, 6);
	for (size_t i = 0; i < groups.n; i++)
		group_add(table, info, &groups.v[i]);
	free(groups.v);
}

static void rows_gather(const struct dump *dump, struct span_rows *rows)
{
	for (size_t kind = 0; kind < SPAN_KINDS; kind++) {
		const struct span_list *list = &dump->summary.spans.of[kind];

		for (size_t i = 0; i < list->kept.n; i++)
			*VEC_PUSH(rows->all) = list->kept.v[i];
		if (list->count && list->is_unverified)
			stage_note(dump->stage,
				   "unverified: %s spans have been tested only on synthetic traces",
				   span_kind_names[kind]);
		if (list->count > list->kept.n && list->kept.n == SPANS_GROUPED_AT_MOST)
			stage_issue(
				dump->stage,
				&(struct issue){ SEVERITY_WARNING, .kind = "spans_left_out" },
				"%s: only the longest %d of its %" PRIu64
				" %s spans are used; choose fewer with --range, --pid or --name",
				dump->path, SPANS_GROUPED_AT_MOST, list->count,
				span_kind_names[kind]);
	}
	if (dump->options->top > 0)
		VEC_SORT(rows->all, span_compare_lengths);
	else
		spans_sort_by_time(rows->all.v, rows->all.n);
	rows->all.n = dump_top_of(dump, rows->all.n);
}

static void absence_explain(const struct dump *dump)
{
	if (!dump->options->kinds.n)
		stage_note(dump->stage,
			   "the trace shows no such span; add --kind to learn what records a kind");
	for (size_t kind = 0; dump->options->kinds.n && kind < SPAN_KINDS; kind++)
		if (dump->span_request.kinds[kind])
			stage_note(dump->stage, "the trace shows no such span of the kind %s; %s",
				   span_kind_names[kind], advice_of[kind]);
}

void dump_spans(const struct dump *dump)
{
	const struct etl_info *info = etl_info(dump->trace);
	struct span_rows rows = { 0 };
	struct table table = { 0 };
	struct strbuf text = { 0 };

	rows_gather(dump, &rows);
	if (!rows.all.n) {
		absence_explain(dump);
	} else if (dump->as_text) {
		if (lists_fields(dump))
			fields_list_add(&table, info, rows.all.v, rows.all.n);
		else if (dump->options->top >= 0)
			list_add(&table, info, &rows);
		else
			summary_add(&table, info, &rows);
		table_render(&table, "", &text);
		stage_print(dump->stage, strbuf_span(&text));
	}
	for (size_t i = 0; !dump->as_text && i < rows.all.n && stage_ok(dump->stage); i++) {
		span_format(&text, &rows.all.v[i], info, NULL);
		stage_write(dump->stage, strbuf_span(&text));
	}
	strbuf_release(&text);
	free(rows.all.v);
}
