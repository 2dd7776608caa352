/* etw-dump --spans. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "base/table.h"
#include "base/words.h"
#include "trace/dump/dump.h"

#define DUMP_MAX_SPANS 1000000 /* of each kind */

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
		.limit = dump_top_of(dump, DUMP_MAX_SPANS),
		.names = &o->names,
	};
	dump_choose_kinds(o, dump->span_request.kinds);
	return native_find_spans(dump->trace, &o->limits, &dump->span_request, &dump->summary, err);
}

static void add_headings(struct table *table, const char *headings, size_t first_number,
			 size_t numbers)
{
	struct strlist names = { 0 };

	strlist_split(&names, headings, ",");
	for (size_t i = 0; i < names.n; i++)
		table_add(table, i - first_number < numbers ? TABLE_RIGHT : TABLE_LEFT, names.v[i]);
	table_end_row(table);
	strlist_release(&names);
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
	add_headings(table, "kind,start_ms,end_ms,duration_ms,pid,tid,process,name", 1, 5);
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

/* The spans of one kind and name, the longest first and the open ones last. */
struct span_group {
	const struct trace_span *spans;
	size_t count, closed;
};

static int compare_names(const struct trace_span *x, const struct trace_span *y)
{
	return x->kind != y->kind ? ORDER_OF(x->kind, y->kind) : strcmp(x->name, y->name);
}

static int compare_for_groups(const void *a, const void *b)
{
	int order = compare_names(a, b);

	return order ? order : span_compare_lengths(a, b);
}

/* The phases of a boot are read in their order. */
static int compare_groups(const void *a, const void *b)
{
	const struct trace_span *x = ((const struct span_group *)a)->spans;
	const struct trace_span *y = ((const struct span_group *)b)->spans;

	if (x->kind != y->kind)
		return ORDER_OF(x->kind, y->kind);
	return x->kind == SPAN_BOOT_PHASE ? span_compare_times(x, y) : span_compare_lengths(x, y);
}

static void group_add(struct table *table, const struct etl_info *info,
		      const struct span_group *group)
{
	const struct trace_span *longest = group->spans;
	size_t closed = group->closed;

	table_add(table, TABLE_LEFT, span_kind_names[longest->kind]);
	table_add_number(table, (double)group->count);
	table_add_number(table, (double)(group->count - closed));
	add_ms(table, closed ? (length_ms(info, &longest[(closed - 1) / 2]) +
				length_ms(info, &longest[closed / 2])) /
				       2
			     : NAN);
	add_ms(table, length_ms(info, longest));
	add_time(table, info, span_first_seen(longest));
	add_id(table, longest->pid);
	table_add(table, TABLE_LEFT, longest->name);
	table_end_row(table);
}

static void summary_add(struct table *table, const struct etl_info *info, struct span_rows *rows)
{
	VEC(struct span_group) groups = { 0 };

	VEC_SORT(rows->all, compare_for_groups);
	for (size_t i = 0; i < rows->all.n; i++) {
		const struct trace_span *span = &rows->all.v[i];

		if (!groups.n || compare_names(span - 1, span))
			VEC_PUSH(groups)->spans = span;
		groups.v[groups.n - 1].count++;
		groups.v[groups.n - 1].closed += !span_is_open(span);
	}
	VEC_SORT(groups, compare_groups);
	add_headings(table, "kind,count,open,median_ms,longest_ms,at_ms,pid,name", 1, 6);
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
		if (list->count > list->kept.n && list->kept.n == DUMP_MAX_SPANS)
			stage_issue(
				dump->stage,
				&(struct issue){ SEVERITY_WARNING, .kind = "spans_left_out" },
				"%s: only the longest %d of its %" PRIu64
				" %s spans are used; choose fewer with --range, --pid or --name",
				dump->path, DUMP_MAX_SPANS, list->count, span_kind_names[kind]);
	}
	VEC_SORT(rows->all, dump->options->top > 0 ? span_compare_lengths : span_compare_times);
	rows->all.n = dump_top_of(dump, rows->all.n);
}

void dump_spans(const struct dump *dump)
{
	const struct etl_info *info = etl_info(dump->trace);
	struct span_rows rows = { 0 };
	struct table table = { 0 };
	struct strbuf text = { 0 };

	rows_gather(dump, &rows);
	if (!rows.all.n) {
		stage_note(dump->stage,
			   "the trace shows no such span; etw-dump(1) names the events "
			   "that each kind needs");
	} else if (dump->as_text) {
		if (dump->options->top >= 0)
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
