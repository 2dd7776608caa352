#include "trace/export/contents.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/words.h"
#include "stream/record/write.h"
#include "trace/analysis/span_groups.h"

#define EVENT_NAMES_KEPT 200
#define SPAN_NAMES_KEPT 100 /* of each kind */

static void event_count_cache(struct cache_entry *entry, struct event_count row)
{
	cache_add_record(entry, json_pack("{s:s, s:o, s:o, s:I}", "type", "event_count", "provider",
					  json_text(row.provider), "name", json_text(row.name),
					  "count", (json_int_t)row.count));
}

/* Nearly all of a short recording can be its closing rundown. */
static void outside_note(const struct event_tally *tally, const struct etl_info *info,
			 struct cache_entry *entry)
{
	uint64_t outside = info->events;

	for (size_t i = 0; i < tally->rows.n; i++)
		outside -= tally->rows.v[i].count;
	if (outside)
		cache_add_issue(entry, SEVERITY_INFO, "events_outside",
				"%s more %s outside the window; etw-dump --stats counts all",
				words_figure((double)outside).text,
				words_plural(outside, "event lies", "events lie"));
}

static void events_cache(const struct event_tally *tally, struct cache_entry *entry)
{
	struct event_count rest = { "", "(other)", 0 };

	for (size_t i = 0; i < tally->rows.n; i++) {
		if (i < EVENT_NAMES_KEPT)
			event_count_cache(entry, tally->rows.v[i]);
		else
			rest.count += tally->rows.v[i].count;
	}
	if (rest.count)
		event_count_cache(entry, rest);
}

static json_t *json_ms(double ms)
{
	return isnan(ms) ? json_null() : json_real(num_rounded(ms));
}

static json_t *record_of(const struct span_group *group, const struct span_list *list)
{
	bool is_doubtful = map_find(&list->doubtful, span_of(group->longest->name)) != MAP_NONE;

	return json_pack("{s:s, s:s, s:o, s:I, s:I, s:o, s:o, s:b, s:b}", "type", "span_count",
			 "kind", span_kind_names[group->longest->kind], "name",
			 json_text(group->longest->name), "count", (json_int_t)group->count, "open",
			 (json_int_t)group->open, "median_ms", json_ms(group->median_ms),
			 "longest_ms", json_ms(group->longest_ms), "unverified",
			 list->is_unverified, "doubtful", is_doubtful);
}

static void kind_cache(const struct span_list *list, const char *kind, const struct etl_info *info,
		       struct cache_entry *entry)
{
	span_group_list groups = span_groups_make(list->kept.v, list->kept.n, info);
	size_t counted = 0;

	for (size_t i = 0; i < groups.n && i < SPAN_NAMES_KEPT; i++) {
		cache_add_record(entry, record_of(&groups.v[i], list));
		counted += groups.v[i].count;
	}
	if (counted < list->count)
		cache_add_issue(entry, SEVERITY_INFO, "spans_left_out",
				"the spans by name count %zu of the trace's %" PRIu64
				" %s spans, the longest among them; etw-dump --spans has more",
				counted, list->count, kind);
	free(groups.v);
}

int export_contents(const struct etl_trace *trace, const struct native_result *result,
		    struct cache_entry *entry, struct err *err)
{
	struct span_request request = {
		.window = result->window,
		.pid = -1,
		.tid = -1,
		.limit = SPANS_GROUPED_AT_MOST,
		.needs_no_fields = true,
		.needs_no_order = true,
	};
	struct native_result found;

	if (result->tracks.all.n)
		return 0;
	events_cache(&result->events, entry);
	if (!result->events.is_over_limit)
		outside_note(&result->events, etl_info(trace), entry);
	for (size_t kind = 0; kind < SPAN_KINDS; kind++)
		request.kinds[kind] = true;

	int status = native_find_spans(trace, result->window.limits, &request, &found, err);

	for (size_t kind = 0; status == 0 && kind < SPAN_KINDS; kind++)
		kind_cache(&found.spans.of[kind], span_kind_names[kind], etl_info(trace), entry);
	native_release(&found);
	return status;
}
