/* Each metric in full: its chart, what to know about it, and its figures. */
#include "view/report/asset.h"
#include "view/report/widgets.h"

static void add_chart(struct strbuf *out, const struct topic *topic)
{
	const struct chart *chart = topic->chart;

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

static void add_note(struct strbuf *out, const struct findings *findings, const struct topic *topic,
		     const char *kind, const char *heading)
{
	const struct problem *first = topic_note(topic, kind);
	const char *previous = NULL;

	if (!first)
		return;
	html_add(out, "<p class=\"note\"><b>%s</b>", heading);
	for (size_t i = 0; str_equal(kind, NOTE_NOT_RECORDED) && i < topic->notes.n; i++) {
		const struct problem *note = topic->notes.v[i];

		if (!str_equal(note->kind, kind))
			continue;
		if (str_equal(note->scenario, previous))
			html_add(out, ", %s", note->run);
		else
			html_add(out, "%s <bdi>%s</bdi> %s", previous ? ";" : " in",
				 findings_label(findings, note->scenario), note->run);
		previous = note->scenario;
	}
	html_add(out, ": %s</p>\n", words_without_heading(first->brief, heading));
}

static void add_recording_cost(struct strbuf *out, const struct findings *findings,
			       const struct topic *topic)
{
	double largest = 0;

	for (size_t s = 0; s < topic->section->scenarios.n; s++) {
		const struct result *result = &topic->results[s];
		double share = 0;

		for (size_t i = 0; i < result->stats.n; i++)
			if (config_is_recorder(findings->config, topic->metric,
					       result->stats.v[i]->entity))
				share += answer_share(topic, result, result->stats.v[i]);
		if (share > largest)
			largest = share;
	}
	if (largest > 0)
		html_add(out,
			 "<p class=\"note\"><b>The cost of recording</b> is in the total: %s%s of "
			 "it.</p>\n",
			 topic->section->scenarios.n > 1 && largest >= 0.01 ? "at most " : "",
			 words_share(largest).text);
}

static void add_topic(struct strbuf *out, const struct findings *findings,
		      const struct topic *topic)
{
	html_add(out,
		 "<article class=\"metric\" id=\"metric-%u\"><h3>%s <span class=\"quiet\">%s"
		 "</span></h3>\n",
		 topic->id, topic->title, topic->section->trace_type);
	if (topic->chart)
		add_chart(out, topic);
	add_note(out, findings, topic, NOTE_NOT_RECORDED, "Not recorded");
	add_note(out, findings, topic, NOTE_UNVERIFIED, "Unverified");
	add_note(out, findings, topic, NOTE_APPROXIMATION, "Approximate");
	add_recording_cost(out, findings, topic);
	piece_figures(out, findings, topic);
	html_add(out, "</article>\n");
}

void part_metrics(struct strbuf *out, const struct findings *findings)
{
	struct strbuf index = { 0 };
	struct strbuf topics = { 0 };

	for (size_t i = 0; i < findings->sections.n; i++) {
		const struct section *section = &findings->sections.v[i];

		html_add(&index, "<div class=\"index-group\"><h3>%s</h3>\n", section->trace_type);
		for (size_t t = 0; t < section->topic_count; t++) {
			const struct topic *topic = &section->topics[t];

			if (!topic->measured)
				continue;
			html_add(&index, "<a href=\"#metric-%u\">%s</a>\n", topic->id,
				 topic->title);
			add_topic(&topics, findings, topic);
		}
		html_add(&index, "</div>\n");
	}
	if (topics.len) {
		strbuf_addf(out,
			    "<div class=\"browser\"><nav class=\"index\" aria-label=\"Metrics\">\n"
			    "%s</nav>\n<div class=\"shelf\">\n",
			    index.p);
		strbuf_add(out, topics.p, topics.len);
		html_add(out, "</div></div>\n");
	}
	strbuf_release(&index);
	strbuf_release(&topics);
}
