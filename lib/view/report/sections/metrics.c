/* Each metric in full: its chart, what to know about it, and its figures. */
#include <stdlib.h>

#include "view/report/asset.h"
#include "view/report/highlights.h"
#include "view/report/host_table.h"
#include "view/report/ignored.h"
#include "view/report/section.h"

static void add_chart(struct strbuf *out, const struct topic *topic)
{
	const struct report_chart *chart = topic->chart;

	if (chart->sidecar) {
		html_add(out, "<script type=\"application/json\" class=\"sidecar\">");
		html_add_json(out, chart->sidecar);
		html_add(out, "</script>\n");
	}
	if (!chart->image.len)
		return;
	strbuf_adds(out, chart->sidecar ? "<noscript>" : "");
	html_add(out, "<img class=\"still\" alt=\"Chart of %s\" src=\"", topic->title);
	html_add_data_url(out, asset_image_type(chart->image_name), strbuf_span(&chart->image));
	strbuf_adds(out, chart->sidecar ? "\"></noscript>\n" : "\">\n");
}

static void add_note(struct strbuf *out, const struct topic *topic, const char *kind,
		     const char *heading)
{
	const struct issue *first = topic_note(topic, kind);
	const char *previous = NULL;

	if (!first)
		return;
	html_add(out, "<p class=\"note\"><b>%s</b>", heading);
	for (size_t i = 0; str_equal(kind, NOTE_NOT_RECORDED) && i < topic->notes.n; i++) {
		const struct issue *note = &topic->notes.v[i];

		if (!str_equal(note->kind, kind))
			continue;
		if (str_equal(note->where.scenario, previous))
			html_add(out, ", %s", note->where.run);
		else
			html_add(out, "%s <bdi>%s</bdi> %s", previous ? ";" : " in",
				 findings_label(topic->findings, note->where.scenario),
				 note->where.run);
		previous = note->where.scenario;
	}
	html_add(out, ": %s</p>\n", words_without_heading(first->message, heading));
}

static void add_recording_cost(struct strbuf *out, const struct topic *topic)
{
	double largest = 0;

	for (size_t s = 0; s < topic->type->scenarios.n; s++) {
		const struct result *result = &topic->results[s];
		double share = 0;

		for (size_t i = 0; i < result->stats.n; i++)
			if (topic_is_recorder(topic, result->stats.v[i]->entity))
				share += answer_share(result, result->stats.v[i]);
		if (share > largest)
			largest = share;
	}
	if (largest > 0)
		html_add(out,
			 "<p class=\"note\"><b>The cost of recording</b> is in the total: %s%s of "
			 "it.</p>\n",
			 topic->type->scenarios.n > 1 && largest >= 0.01 ? "at most " : "",
			 words_share(largest).text);
}

static void add_strays(struct strbuf *out, const struct topic *topic)
{
	for (size_t i = 0; i < topic->notes.n; i++)
		if (str_equal(topic->notes.v[i].kind, NOTE_STRAY))
			html_add(out, "<p class=\"note\">%s.</p>\n", topic->notes.v[i].message);
}

static void add_ignored(struct strbuf *out, const struct topic *topic)
{
	char *processes = ignored_of_topic(topic);

	if (processes)
		html_add(out, "<p class=\"note\"><b>The ignore list</b> leaves out %s.</p>\n",
			 processes);
	free(processes);
}

static void add_topic(struct strbuf *out, const struct topic *topic, bool opens)
{
	html_add(out,
		 "<article class=\"metric\" id=\"metric-%u\"%s><h3>%s <span class=\"quiet\">%s"
		 "</span></h3>\n",
		 topic->id, opens ? " data-opens" : "", topic->title, topic->type->name);
	if (topic->chart)
		add_chart(out, topic);
	add_note(out, topic, NOTE_NOT_RECORDED, "Not recorded");
	add_note(out, topic, NOTE_UNVERIFIED, "Unverified");
	add_note(out, topic, NOTE_APPROXIMATION, "Approximate");
	add_strays(out, topic);
	add_recording_cost(out, topic);
	add_ignored(out, topic);
	figure_table_add(out, topic);
	html_add(out, "</article>\n");
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	const struct result *lead = highlights_profile_lead(findings);
	struct strbuf index = { 0 };
	struct strbuf topics = { 0 };

	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];

		html_add(&index, "<div class=\"index-group\"><h3>%s</h3>\n", type->name);
		for (size_t t = 0; t < type->topic_count; t++) {
			const struct topic *topic = &type->topics[t];

			if (!topic->measured)
				continue;
			html_add(&index, "<a href=\"#metric-%u\">%s</a>\n", topic->id,
				 topic->title);
			add_topic(&topics, topic, lead && lead->topic == topic);
		}
		html_add(&index, "</div>\n");
	}
	if (topics.len) {
		strbuf_addf(out,
			    "<div class=\"browser\"><nav class=\"index\" aria-label=\"Metrics\">\n"
			    "%s</nav>\n<div class=\"shelf\">\n",
			    index.p);
		strbuf_add(out, topics.p, topics.len);
		for (size_t i = 0; i < findings->types.n; i++)
			host_table_add(out, &findings->types.v[i]);
		html_add(out, "</div></div>\n");
	}
	strbuf_release(&index);
	strbuf_release(&topics);
}

const struct section metrics_section = { "metrics", "Charts", add_section };
