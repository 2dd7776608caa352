#include "trace/analysis/span.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/radix.h"
#include "base/search.h"
#include "stream/record/write.h"
#include "trace/analysis/pass.h"

/* Shared names are never freed, not even with a span that a longer one replaces. */
enum { SHARED_TEXTS = 4096 };

const char *const span_kind_names[SPAN_KINDS] = {
	[SPAN_HANG] = "hang",
	[SPAN_GC] = "gc",
	[SPAN_JIT] = "jit",
	[SPAN_EXCEPTION] = "exception",
	[SPAN_PROCESS] = "process",
	[SPAN_SERVICE] = "service",
	[SPAN_BOOT_PHASE] = "boot_phase",
	[SPAN_MARK] = "mark",
	[SPAN_REQUEST] = "request",
	[SPAN_DNS] = "dns",
	[SPAN_RPC] = "rpc",
	[SPAN_ACTIVITY] = "activity",
};

int span_compare_times(const void *a, const void *b)
{
	const struct trace_span *x = a, *y = b;

	if (span_first_seen(x) != span_first_seen(y))
		return ORDER_OF(span_first_seen(x), span_first_seen(y));
	if (x->end != y->end)
		return ORDER_OF(y->end, x->end);
	return x->kind != y->kind ? ORDER_OF(x->kind, y->kind) : ORDER_OF(x->serial, y->serial);
}

int span_compare_lengths(const void *a, const void *b)
{
	int order = ORDER_OF(span_length(b), span_length(a));

	return order ? order : span_compare_times(a, b);
}

static uint64_t time_key(const void *span)
{
	return radix_key_of_signed(span_first_seen(span));
}

void spans_sort_by_time(struct trace_span *spans, size_t count)
{
	radix_sort(spans, count, sizeof(*spans), time_key);
	for (size_t from = 0, to = 1; to <= count; to++) {
		if (to < count && span_first_seen(&spans[to]) == span_first_seen(&spans[from]))
			continue;
		mem_sort(spans + from, to - from, sizeof(*spans), span_compare_times);
		from = to;
	}
}

static void span_release(struct trace_span *span)
{
	free(span->own_name);
	strbuf_release(&span->fields);
}

/* The heap has the shortest span on top. This moves others up into a place that is free, and gives
 * the one that is left for the span. */
static struct trace_span *heap_sink(struct span_list *list, size_t at,
				    const struct trace_span *span)
{
	struct trace_span *heap = list->kept.v;

	for (size_t child; (child = 2 * at + 1) < list->kept.n; at = child) {
		if (child + 1 < list->kept.n &&
		    span_compare_lengths(&heap[child + 1], &heap[child]) > 0)
			child++;
		if (span_compare_lengths(&heap[child], span) <= 0)
			break;
		heap[at] = heap[child];
	}
	return &heap[at];
}

static void heap_make(struct span_list *list)
{
	for (size_t at = list->kept.n / 2; at-- > 0;) {
		struct trace_span span = list->kept.v[at];

		*heap_sink(list, at, &span) = span;
	}
}

/* NULL if the span is not among the longest. */
static struct trace_span *place_find(struct span_list *list, const struct trace_span *span,
				     size_t limit)
{
	if (span->serial < limit)
		return VEC_PUSH(list->kept);
	if (span->serial == limit)
		heap_make(list);
	if (span_compare_lengths(span, list->kept.v) >= 0)
		return NULL;
	span_release(list->kept.v);
	return heap_sink(list, 0, span);
}

bool span_is_asked_for(const struct pass *pass, enum span_kind kind)
{
	const struct span_request *request = pass->result->spans.request;

	return request && request->kinds[kind];
}

static bool is_chosen(const struct pass *pass, const struct trace_span *span)
{
	const struct span_request *request = pass->result->spans.request;
	const struct etl_window *window = request ? &request->window : &pass->window;

	if (span->start > window->end || span->end < window->start)
		return false;
	return !request ||
	       (request->kinds[span->kind] && (request->pid < 0 || request->pid == span->pid) &&
		(request->tid < 0 || request->tid == span->tid) &&
		(!request->names || !request->names->n ||
		 strlist_matches(request->names, span->name)));
}

/* Spans in a row mostly have the same texts, and comparing is quicker than looking up. */
static const char *text_share(struct span_set *set, const char **recent, const char *text)
{
	if (!*recent || strcmp(*recent, text) != 0)
		*recent = map_intern(&set->texts, text);
	return *recent;
}

struct trace_span *span_add(struct pass *pass, const struct trace_span *span)
{
	struct span_set *set = &pass->result->spans;
	struct span_list *list = &set->of[span->kind];
	struct trace_span copy = *span, *place;

	if (!is_chosen(pass, span))
		return NULL;
	copy.serial = list->count++;
	if (span_is_open(span))
		list->open++;
	else
		list->ticks += (double)span_length(span);
	place = place_find(list, &copy, set->request ? set->request->limit : SPANS_KEPT_BY_EXPORT);
	if (!place)
		return NULL;

	/* A service's process can begin after the span does. */
	const struct etl_process *process = etl_process_at(
		pass->model, span->pid, span->end == ETL_AFTER ? span->start : span->end);

	copy.own_name = set->texts.n < SHARED_TEXTS ? NULL : mem_strdup(span->name);
	copy.name = copy.own_name ? copy.own_name : text_share(set, &set->last_name, span->name);
	copy.process = process ? text_share(set, &set->last_process, process->name) : "";
	*place = copy;
	return place;
}

void span_note_unpaired(struct pass *pass, const char *metric, uint64_t count, const char *noun)
{
	if (count)
		issues_add(&pass->result->issues,
			   &(struct issue){ SEVERITY_INFO, "approximation", .metric = metric },
			   "leaves out %" PRIu64
			   " %s%s whose beginning or end the trace does not show",
			   count, noun, count == 1 ? "" : "s");
}

static void put_id(struct strbuf *line, const char *key, uint32_t id)
{
	if (id == ETL_NO_ID)
		record_put_str(line, key, NULL);
	else
		record_put_int(line, key, id);
}

static void put_ms(struct strbuf *line, const char *key, bool is_known, double ms)
{
	record_put_key(line, key);
	if (is_known)
		etl_add_ms(line, ms);
	else
		strbuf_adds(line, "null");
}

void span_format(struct strbuf *line, const struct trace_span *span, const struct etl_info *info,
		 const struct where *where)
{
	bool has_start = span->start != ETL_BEFORE, has_end = span->end != ETL_AFTER;

	record_begin(line, "span");
	if (where)
		record_put_where(line, where);
	record_put_str(line, "kind", span_kind_names[span->kind]);
	record_put_str(line, "name", span->name);
	record_put_str(line, "process", *span->process ? span->process : NULL);
	put_id(line, "pid", span->pid);
	put_id(line, "tid", span->tid);
	put_ms(line, "start_ms", has_start, has_start ? etl_time_ms(info, span->start) : 0);
	put_ms(line, "end_ms", has_end, has_end ? etl_time_ms(info, span->end) : 0);
	put_ms(line, "duration_ms", !span_is_open(span),
	       etl_span_ms(info, (double)span_length(span)));
	if (span_is_open(span))
		record_put_bool(line, "open", true);
	record_put_key(line, "fields");
	/* Each field begins with a comma. */
	strbuf_addf(line, "{%s}", span->fields.len ? span->fields.p + 1 : "");
	record_end(line);
}

void span_set_sort(struct span_set *set)
{
	if (set->request && set->request->needs_no_order)
		return;
	for (size_t kind = 0; kind < SPAN_KINDS; kind++)
		spans_sort_by_time(set->of[kind].kept.v, set->of[kind].kept.n);
}

void span_set_release(struct span_set *set)
{
	for (size_t kind = 0; kind < SPAN_KINDS; kind++) {
		for (size_t i = 0; i < set->of[kind].kept.n; i++)
			span_release(&set->of[kind].kept.v[i]);
		free(set->of[kind].kept.v);
		map_release(&set->of[kind].doubtful);
	}
	map_release(&set->texts);
	*set = (struct span_set){ 0 };
}
