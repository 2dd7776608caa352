#include <math.h>

#include "view/report/widgets.h"

#define CARDS_SHOWN 6

static void add_doubts(struct strbuf *out, const struct topic *topic)
{
	const struct problem *unverified = topic_note(topic, NOTE_UNVERIFIED);
	const struct problem *approximate = topic_note(topic, NOTE_APPROXIMATION);

	if (unverified)
		html_add(out, " <span class=\"tag\" title=\"%s\">unverified</span>",
			 unverified->brief);
	if (approximate)
		html_add(out, " <span class=\"tag\" title=\"%s\">approximate</span>",
			 approximate->brief);
}

void piece_topic_link(struct strbuf *out, const struct topic *topic, bool with_trace_type)
{
	html_add(out, "<a href=\"#metric-%u\">%s</a>", topic->id, topic->title);
	if (with_trace_type)
		html_add(out, " <span class=\"quiet\">%s</span>", topic->section->trace_type);
	add_doubts(out, topic);
}

void piece_entity(struct strbuf *out, const struct findings *findings, const struct topic *topic,
		  const char *entity)
{
	html_add(out, "<bdi>%s</bdi>", entity);
	if (config_is_recorder(findings->config, topic->metric, entity))
		html_add(out, " <span class=\"tag\">cost of recording</span>");
}

const char *outcome_tone(enum outcome outcome)
{
	static const char *const tones[] = { "better", "worse", "moved", "moved", "same" };

	return outcome <= OUTCOME_SAME ? tones[outcome] : "unsure";
}

void piece_outcome(struct strbuf *out, const struct change *change)
{
	const char *word = outcome_names[change->outcome];

	if (change_has_direction(change) && !change_is_firm(change))
		html_add(out, "<span class=\"verdict unsure\">%s, or chance</span>", word);
	else
		html_add(out, "<span class=\"verdict %s\">%s</span>", outcome_tone(change->outcome),
			 word);
}

void piece_figure(struct strbuf *out, const struct topic *topic, double value)
{
	html_add(out, "%g<span class=\"unit\">%s</span>", value, topic->unit);
}

const char *piece_absence(const struct topic *topic, size_t scenario)
{
	const char *name = topic->section->scenarios.v[scenario];

	if (topic->results[scenario].measured)
		return "no total";
	for (size_t i = 0; i < topic->notes.n; i++)
		if (str_equal(topic->notes.v[i]->kind, NOTE_NOT_RECORDED) &&
		    str_equal(topic->notes.v[i]->scenario, name))
			return "not recorded";
	return "not measured";
}

void piece_advice(struct strbuf *out, const struct change *change)
{
	if (change->outcome == OUTCOME_UNEQUAL)
		html_add(out, "use --per-second or --range");
	else if (change->outcome >= OUTCOME_INCONCLUSIVE)
		html_add(out, "%s", words_or(change->obstacle, change_runs_needed(change).text));
}

void piece_section_heading(struct strbuf *out, const struct findings *findings,
			   const struct section *section)
{
	if (findings->sections.n > 1)
		html_add(out, "<h3>%s</h3>\n", section->trace_type);
}

void piece_table_begin(struct strbuf *out, const char *classes, const char *label)
{
	html_add(out,
		 "<div class=\"frame\" tabindex=\"0\" role=\"group\" aria-label=\"%s\">"
		 "<table class=\"%s\">\n",
		 label, classes);
}

void piece_table_end(struct strbuf *out)
{
	html_add(out, "</tbody></table></div>\n");
}

struct strbuf *cards_next(struct cards *cards)
{
	return cards->count++ < CARDS_SHOWN ? &cards->shown : &cards->folded;
}

void cards_finish(struct cards *cards, struct strbuf *out)
{
	if (cards->count)
		strbuf_addf(out, "<div class=\"cards\">\n%s</div>\n", strbuf_str(&cards->shown));
	if (cards->count > CARDS_SHOWN) {
		size_t more = cards->count - CARDS_SHOWN;

		html_add(out, "<details class=\"more\"><summary>%zu more %s</summary>", more,
			 words_plural(more, "metric", "metrics"));
		strbuf_addf(out, "<div class=\"cards\">\n%s</div></details>\n",
			    strbuf_str(&cards->folded));
	}
	strbuf_release(&cards->shown);
	strbuf_release(&cards->folded);
}
