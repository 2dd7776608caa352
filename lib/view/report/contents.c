#include "view/report/contents.h"

#include <math.h>
#include <stdlib.h>

#include "base/search.h"
#include "base/words.h"

static void take_events(struct findings *findings, struct stage *st, struct record *rec)
{
	struct event_kind kind = { findings_text(findings, rec, "provider"),
				   findings_text(findings, rec, "name"), record_num(rec, "count") };

	if (kind.provider && kind.name && kind.count >= 0)
		*VEC_PUSH(findings->event_counts) = kind;
	else
		stage_bad_record(st, "an event_count needs provider, name and count");
}

static void take_spans(struct findings *findings, struct stage *st, struct record *rec)
{
	struct span_count count = {
		.kind = findings_text(findings, rec, "kind"),
		.name = findings_text(findings, rec, "name"),
		.count = record_num(rec, "count"),
		.open = fmax(0, record_num(rec, "open")),
		.median_ms = record_num(rec, "median_ms"),
		.longest_ms = record_num(rec, "longest_ms"),
		.is_unverified = record_flag(rec, "unverified"),
		.is_doubtful = record_flag(rec, "doubtful"),
	};

	if (count.kind && count.name && count.count >= 0)
		*VEC_PUSH(findings->span_counts) = count;
	else
		stage_bad_record(st, "a span_count needs kind, name and count");
}

void contents_take(struct findings *findings, struct stage *st, struct record *rec)
{
	if (record_is(rec, "event_count") && record_has(rec, "run"))
		take_events(findings, st, rec);
	else if (record_is(rec, "span_count"))
		take_spans(findings, st, rec);
}

static int commonest_first(const void *left, const void *right)
{
	const struct event_kind *a = left, *b = right;
	int order = !*a->provider - !*b->provider; /* the sum of the rest has no provider */

	order = order ? order : ORDER_OF(b->count, a->count);
	order = order ? order : str_compare_natural(a->provider, b->provider);
	return order ? order : str_compare_natural(a->name, b->name);
}

static int longest_first(const void *left, const void *right)
{
	const struct span_count *a = left, *b = right;
	int order = ORDER_OF(fmax(b->longest_ms, -1), fmax(a->longest_ms, -1));

	order = order ? order : strcmp(a->kind, b->kind);
	return order ? order : str_compare_natural(a->name, b->name);
}

void contents_sort(struct findings *findings)
{
	VEC_SORT(findings->event_counts, commonest_first);
	VEC_SORT(findings->span_counts, longest_first);
}

bool contents_repeat(const struct topic *topic)
{
	return contents_are_shown(topic->findings) && str_equal(topic->metric, "event_rate");
}

char *contents_sentence(const struct findings *findings)
{
	double total = 0;

	for (size_t i = 0; i < findings->event_counts.n; i++)
		total += findings->event_counts.v[i].count;
	return str_format("%s holds %s %s%s, and no figure to rank.",
			  findings_label(findings, findings->runs.v->where.scenario),
			  words_figure(total).text, total == 1 ? "event" : "events",
			  issues_find(&findings->issues, NOTE_EVENTS_OUTSIDE) ? " in its window"
									      : "");
}
