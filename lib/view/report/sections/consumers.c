/* With one scenario, the largest entities of each metric. */
#include "view/report/contents.h"
#include "view/report/highlights.h"
#include "view/report/section.h"

#define CONSUMERS_SHOWN 6

static void add_consumer_card(struct strbuf *out, const struct result *result)
{
	const struct topic *topic = result->topic;
	size_t count = result->stats.n;

	card_begin(out, topic);
	if (result->total)
		html_add(out, "<p><b>%g%s</b></p>", result->total->mean, topic->unit);
	card_begin_bars(out);
	for (size_t i = 0; i < count && i < CONSUMERS_SHOWN; i++) {
		const struct series *stat = result->stats.v[i];
		bool counts = topic_counts(topic, stat->entity);
		bool aside = !counts || topic_is_recorder(topic, stat->entity);

		html_add(out, "<tr>");
		card_add_name(out, topic, stat->entity, counts ? NULL : "not in the total");
		card_add_bar(out, topic->unit, stat->mean, result->stats.v[0]->mean,
			     aside ? "same" : "moved");
	}
	html_add(out, "</tbody></table>");
	if (count > CONSUMERS_SHOWN)
		html_add(out, "<footer><a href=\"#metric-%u\">and %zu more</a></footer>", topic->id,
			 count - CONSUMERS_SHOWN);
	html_add(out, "</article>\n");
}

static void add_consumer_cards(struct cards *cards, const struct findings *findings,
			       const struct result *lead, bool echoes)
{
	for (size_t i = 0; i < findings->results.n; i++) {
		const struct result *result = findings->results.v[i];

		if (result != lead && result->topic->type->scenarios.n == 1 &&
		    !contents_repeat(result->topic) && answer_is_echo(result->topic) == echoes &&
		    answer_top_consumer(result))
			add_consumer_card(cards_next(cards), result);
	}
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	const struct result *lead = highlights_profile_lead(findings);
	struct cards cards = { 0 };

	if (lead)
		add_consumer_card(cards_next(&cards), lead);
	add_consumer_cards(&cards, findings, lead, false);
	add_consumer_cards(&cards, findings, lead, true);
	cards_finish(&cards, out);
}

const struct section consumers_section = { "consumers", "Top consumers", add_section };
