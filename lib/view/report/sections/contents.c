/* What is in a trace whose metrics say little. */
#include "view/report/contents.h"

#include <math.h>

#include "view/report/section.h"

static void add_number(struct strbuf *out, const char *classes, double value)
{
	if (isnan(value))
		html_add(out, "<td class=\"num %s\" data-sort=\"\">unknown</td>", classes);
	else
		html_add(out, "<td class=\"num %s\" data-sort=\"%.15g\">%g</td>", classes, value,
			 value);
}

static void add_spans(struct strbuf *out, const struct findings *findings)
{
	html_add(out, "<h3>Spans</h3>\n");
	widget_table_begin(out, "sortable filterable", "Spans by name");
	html_add(out,
		 "<thead><tr><th>Name</th><th class=\"num\">Count</th>"
		 "<th class=\"num wide-only\">Median, ms</th><th class=\"num\">Longest, ms</th>"
		 "</tr></thead><tbody>\n");
	for (size_t i = 0; i < findings->span_counts.n; i++) {
		const struct span_count *spans = &findings->span_counts.v[i];

		html_add(out, "<tr><th scope=\"row\"><bdi>%s</bdi> <span class=\"tag\">%s</span>",
			 spans->name, spans->kind);
		if (spans->is_unverified)
			widget_unverified(out,
					  "Only synthetic traces have tested this kind of span.");
		if (spans->is_doubtful)
			html_add(out,
				 " <span class=\"tag\" title=\"Many starts and stops found no "
				 "partner, so the others may be wrongly paired.\">doubtful</span>");
		if (spans->open > 0)
			html_add(out, "<small>%g without a start or an end</small>", spans->open);
		html_add(out, "</th>");
		add_number(out, "", spans->count);
		add_number(out, "wide-only", spans->median_ms);
		add_number(out, "", spans->longest_ms);
		html_add(out, "</tr>\n");
	}
	widget_table_end(out);
	widget_notices(out, findings, NOTE_SPANS_LEFT_OUT);
}

static void add_events(struct strbuf *out, const struct findings *findings)
{
	html_add(out, "<h3>Events</h3>\n");
	widget_table_begin(out, "sortable filterable", "Events by provider and name");
	html_add(out, "<thead><tr><th>Provider</th><th>Event</th><th class=\"num\">Count</th>"
		      "</tr></thead><tbody>\n");
	for (size_t i = 0; i < findings->event_counts.n; i++) {
		const struct event_kind *events = &findings->event_counts.v[i];

		html_add(
			out,
			"<tr><td class=\"text\"><bdi>%s</bdi></td><td class=\"text\"><bdi>%s</bdi></td>",
			events->provider, events->name);
		add_number(out, "", events->count);
		html_add(out, "</tr>\n");
	}
	widget_table_end(out);
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	if (!contents_are_shown(findings))
		return;
	if (findings->span_counts.n)
		add_spans(out, findings);
	add_events(out, findings);
	widget_notices(out, findings, NOTE_EVENTS_OUTSIDE);
}

const struct section contents_section = { "contents", "In the trace", add_section };
