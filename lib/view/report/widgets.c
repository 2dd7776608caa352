#include "view/report/widgets.h"

#include <math.h>
#include <stdlib.h>

#include "view/report/rigs.h"

#define CARDS_SHOWN 6
#define NOTICES_SHOWN 3

void widget_unverified(struct strbuf *out, const char *why)
{
	html_add(out, " <span class=\"tag\" title=\"%s\">unverified</span>", why);
}

void widget_flame_image(struct strbuf *out, const struct report_flame *flame)
{
	html_add(out, "<img loading=\"lazy\" alt=\"Flame graph of %s\" src=\"", flame->entity);
	html_add_data_url(out, "image/svg+xml", strbuf_span(&flame->svg));
	html_add(out, "\">");
}

void widget_tags(struct strbuf *out, json_t *tags)
{
	const char *key;
	json_t *value;

	json_object_foreach (tags, key, value)
		html_add(out, " <bdi class=\"tag run-tag\">%s=%s</bdi>", key,
			 words_or(json_string_value(value), ""));
}

void widget_time(struct strbuf *out, const char *time)
{
	char *text = mem_strndup(time, strcspn(time, ".Z"));

	if (strchr(text, 'T'))
		*strchr(text, 'T') = ' ';
	html_add(out, "<time>%s</time>", text);
	free(text);
}

void widget_scenario(struct strbuf *out, const struct findings *findings, const struct where *where)
{
	html_add(out, "<bdi>%s</bdi>", findings_label(findings, where->scenario));
	if (findings->types.n > 1)
		html_add(out, " (%s)", where->trace_type);
}

void widget_notices(struct strbuf *out, const struct findings *findings, const char *kind)
{
	size_t count = 0;

	for (size_t i = 0; i < findings->issues.all.n; i++) {
		const struct issue *issue = &findings->issues.all.v[i];

		if (!str_equal(issue->kind, kind) || ++count > NOTICES_SHOWN)
			continue;
		html_add(out, "<p class=\"note\">");
		if (issue->where.scenario && !findings_are_of_one_run(findings)) {
			widget_scenario(out, findings, &issue->where);
			html_add(out, ", ");
		}
		html_add(out, "%s</p>\n", issue->message);
	}
	if (count > NOTICES_SHOWN)
		html_add(out, "<p class=\"note\">%zu more such %s in _records.ndjson.</p>\n",
			 count - NOTICES_SHOWN,
			 words_plural(count - NOTICES_SHOWN, "notice is", "notices are"));
}

void widget_doubts(struct strbuf *out, const struct topic *topic)
{
	const struct issue *unverified = topic_note(topic, NOTE_UNVERIFIED);
	const struct issue *approximate = topic_note(topic, NOTE_APPROXIMATION);

	if (unverified)
		widget_unverified(out, unverified->message);
	if (approximate)
		html_add(out, " <span class=\"tag\" title=\"%s\">approximate</span>",
			 approximate->message);
}

static void link_add(struct strbuf *out, const struct topic *topic, const char *title,
		     bool with_trace_type)
{
	if (topic->measured)
		html_add(out, "<a href=\"#metric-%u\">%s</a>", topic->id, title);
	else
		html_add(out, "%s", title);
	if (with_trace_type && topic->findings->types.n > 1)
		html_add(out, " <span class=\"quiet\">%s</span>", topic->type->name);
	widget_doubts(out, topic);
}

void widget_topic_link(struct strbuf *out, const struct topic *topic, bool with_trace_type)
{
	link_add(out, topic, topic->title, with_trace_type);
}

void widget_total_link(struct strbuf *out, const struct topic *topic, bool with_trace_type)
{
	link_add(out, topic, topic->total_title, with_trace_type);
}

void widget_entity(struct strbuf *out, const struct topic *topic, const char *entity)
{
	html_add(out, "<bdi>%s</bdi>", entity);
	if (topic_is_recorder(topic, entity))
		html_add(out, " <span class=\"tag\">cost of recording</span>");
}

const char *outcome_tone(enum outcome outcome)
{
	static const char *const tones[] = { "better", "worse", "moved", "moved", "same" };

	return outcome <= OUTCOME_SAME ? tones[outcome] : "unsure";
}

void widget_outcome(struct strbuf *out, const struct change *change)
{
	const char *word = outcome_names[change->outcome];

	if (change_has_direction(change) && !change_is_firm(change))
		html_add(out, "<span class=\"verdict unsure\">%s, or chance</span>", word);
	else
		html_add(out, "<span class=\"verdict %s\">%s</span>", outcome_tone(change->outcome),
			 word);
	if (change->rigs_disagree)
		html_add(out, " <span class=\"verdict warning\" title=\"%s\">rigs disagree</span>",
			 report_rigs_figures(change->rigs_disagree));
}

void widget_figure(struct strbuf *out, const struct topic *topic, double value)
{
	html_add(out, "%g<span class=\"unit\">%s</span>", value, topic->unit);
}

void widget_advice(struct strbuf *out, const struct change *change)
{
	static const char *const unlike_advice[] = {
		[UNLIKE_WINDOW] = "the windows differ",
		[UNLIKE_IGNORE_LIST] = "the ignore lists differ",
		[UNLIKE_RING] = "a ring buffer overwrote the start",
		[UNLIKE_COPIES] = "runs are copies",
		[UNLIKE_RIG] = "no rig has both",
		[UNLIKE_NAMING] = "the symbols differ",
	};

	if (change->outcome == OUTCOME_UNEQUAL)
		html_add(out, "use --per-second or --range");
	else if (change->outcome == OUTCOME_UNLIKE && change->unlike < COUNT_OF(unlike_advice))
		html_add(out, "%s", unlike_advice[change->unlike]);
	else if (change->outcome >= OUTCOME_INCONCLUSIVE)
		html_add(out, "%s", words_or(change->obstacle, change_runs_needed(change).text));
}

void widget_table_begin(struct strbuf *out, const char *classes, const char *label)
{
	html_add(out,
		 "<div class=\"frame\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">"
		 "<table class=\"%s\">\n",
		 label, classes);
}

void widget_table_end(struct strbuf *out)
{
	html_add(out, "</tbody></table></div>\n");
}

bool widget_by_scenario(struct strbuf *out, const struct findings *findings,
			void (*add)(struct strbuf *, const struct findings *, const char *scenario))
{
	size_t start = out->len;

	/* Of a history, the latest build matters most. */
	for (size_t i = 0, n = findings->scenarios.n; i < n; i++) {
		const char *scenario =
			findings->scenarios.v[findings_have_trend(findings) ? n - 1 - i : i];
		struct strbuf content = { 0 };

		add(&content, findings, scenario);
		if (content.len && findings->scenarios.n > 2) {
			html_add(out,
				 "<details class=\"fold\"%s><summary><bdi>%s</bdi></summary>\n",
				 out->len == start ? " open" : "",
				 findings_label(findings, scenario));
			html_add(&content, "</details>\n");
		}
		strbuf_add(out, content.p, content.len);
		strbuf_release(&content);
	}
	return out->len > start;
}

void card_begin(struct strbuf *out, const struct topic *topic)
{
	html_add(out, "<article class=\"card\"><header><h4>");
	widget_topic_link(out, topic, true);
	html_add(out, "</h4>");
}

void widget_bars_begin(struct strbuf *out)
{
	html_add(out, "<table class=\"bars\"><colgroup><col><col><col></colgroup><tbody>\n");
}

void card_begin_bars(struct strbuf *out)
{
	html_add(out, "</header>");
	widget_bars_begin(out);
}

/* A file's folder goes on a line of its own. */
void card_add_name(struct strbuf *out, const struct topic *topic, const char *entity,
		   const char *tag)
{
	const char *name = words_file_name(entity);

	html_add(out, "<th scope=\"row\">");
	widget_entity(out, topic, name);
	if (tag)
		html_add(out, " <span class=\"tag\">%s</span>", tag);
	if (name != entity)
		html_add(out, "<small class=\"clip\" title=\"%s\">%s</small>", entity, entity);
	html_add(out, "</th>");
}

void card_add_bar(struct strbuf *out, const char *unit, double value, double largest,
		  const char *tone)
{
	html_add(
		out,
		"<td class=\"bar\" aria-hidden=\"true\"><i class=\"%s\" "
		"style=\"width:%.1f%%\"></i></td><td class=\"num\">%g<span class=\"unit\">%s</span></td></tr>\n",
		tone, fmax(0, 100 * value / largest), value, unit);
}

void card_add_bar_from_middle(struct strbuf *out, double fraction, const char *tone)
{
	html_add(out,
		 "<td class=\"bar signed\" aria-hidden=\"true\"><i class=\"%s %s\" "
		 "style=\"width:%.1f%%\"></i></td>",
		 tone, fraction < 0 ? "down" : "up", 50 * fmax(0, fabs(fraction)));
}

void card_add_signed_bar(struct strbuf *out, const struct topic *topic, double delta,
			 double largest, const char *tone)
{
	card_add_bar_from_middle(out, delta / largest, tone);
	html_add(out, "<td class=\"num\">%+g<span class=\"unit\">%s</span></td></tr>\n", delta,
		 topic->delta_unit);
}

static size_t cards_unfolded(const struct cards *cards)
{
	return cards->unfolded ? cards->unfolded : CARDS_SHOWN;
}

struct strbuf *cards_next(struct cards *cards)
{
	return cards->count++ < cards_unfolded(cards) ? &cards->shown : &cards->folded;
}

void cards_finish(struct cards *cards, struct strbuf *out)
{
	if (cards->count)
		strbuf_addf(out, "<div class=\"cards\">\n%s</div>\n", strbuf_str(&cards->shown));
	if (cards->count > cards_unfolded(cards)) {
		size_t more = cards->count - cards_unfolded(cards);

		html_add(out, "<details class=\"more\"><summary>%zu more %s</summary>", more,
			 words_plural(more, words_or(cards->one, "metric"),
				      words_or(cards->many, "metrics")));
		strbuf_addf(out, "<div class=\"cards\">\n%s</div></details>\n",
			    strbuf_str(&cards->folded));
	}
	strbuf_release(&cards->shown);
	strbuf_release(&cards->folded);
}
