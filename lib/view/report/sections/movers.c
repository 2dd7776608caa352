/* The entities behind each total: those that moved it, or with one scenario those that make it. */
#include <math.h>
#include <stdlib.h>

#include "study/compare/statistics.h"
#include "view/report/widgets.h"

#define MOVERS_SHOWN 6
#define CONSUMERS_SHOWN 6
/* Beside the largest mover, one below this fraction of it is not worth a line. */
#define MOVER_LEAST_PART 0.01

struct movers {
	const struct change *v[MOVERS_SHOWN + 2];
	size_t n;
	double largest; /* the size of the first */
};

/* The largest, and however small the largest firm saving and the largest firm cost. */
static struct movers movers_choose(const struct topic *topic, const struct result *result)
{
	struct movers movers = { 0 };
	bool has_firm[2] = { false, false };

	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];
		bool firm = change_is_firm(change);
		bool rose = change->delta > 0;

		if (!answer_is_mover(topic, change))
			continue;
		if ((firm && !has_firm[rose]) ||
		    (movers.n < MOVERS_SHOWN &&
		     fabs(change->delta) >= MOVER_LEAST_PART * movers.largest)) {
			movers.v[movers.n++] = change;
			movers.largest = fmax(movers.largest, fabs(change->delta));
			has_firm[rose] |= firm;
		}
	}
	return movers;
}

static void card_begin(struct strbuf *out, const struct findings *findings,
		       const struct topic *topic)
{
	html_add(out, "<article class=\"card\"><header><h4>");
	piece_topic_link(out, topic, findings->sections.n > 1);
	html_add(out, "</h4>");
}

/* A file's folder goes on a line of its own. */
static void add_row_name(struct strbuf *out, const struct findings *findings,
			 const struct topic *topic, const char *entity, const char *tag)
{
	const char *name = words_file_name(entity);

	html_add(out, "<th scope=\"row\">");
	piece_entity(out, findings, topic, name);
	if (tag)
		html_add(out, " <span class=\"tag\">%s</span>", tag);
	if (name != entity)
		html_add(out, "<small class=\"clip\" title=\"%s\">%s</small>", entity, entity);
	html_add(out, "</th>");
}

/* A bar from the middle; the largest one reaches the edge. */
static void add_signed_bar(struct strbuf *out, const struct topic *topic, double delta,
			   double largest, const char *tone)
{
	html_add(
		out,
		"<td class=\"bar signed\" aria-hidden=\"true\"><i class=\"%s %s\" "
		"style=\"width:%.1f%%\"></i></td><td class=\"num\">%+g<span class=\"unit\">%s</span>"
		"</td></tr>\n",
		tone, delta < 0 ? "down" : "up", 50 * fabs(delta) / largest, delta,
		topic->delta_unit);
}

/* A process that merely stopped using the disk is not gone, if another metric has it. */
static const char *mover_tag(const struct findings *findings, const struct topic *topic,
			     const struct change *change)
{
	const struct section *section = topic->section;
	const char *empty_side =
		change->presence == PRESENCE_NEW ? change->baseline : change->scenario;

	if (change->presence != PRESENCE_NEW && change->presence != PRESENCE_GONE)
		return NULL;
	for (size_t t = 0; t < section->topic_count; t++)
		if (series_find(&findings->series, section->trace_type, section->topics[t].metric,
				change->entity, empty_side))
			return NULL;
	return change->presence == PRESENCE_NEW ? "new" : "gone";
}

static const char *doubt_heading(const struct change *change)
{
	if (change->outcome == OUTCOME_UNEQUAL)
		return "Traces of unequal length";
	return change->outcome == OUTCOME_UNTESTED ? "Untested: one run" : "Could be chance";
}

static void add_mover_rows(struct strbuf *out, const struct findings *findings,
			   const struct topic *topic, const struct movers *movers, bool firm,
			   double largest)
{
	bool headed = firm;

	for (size_t i = 0; i < movers->n; i++) {
		const struct change *change = movers->v[i];

		if (change_is_firm(change) != firm)
			continue;
		if (!headed)
			html_add(out, "<tr class=\"divider\"><td colspan=\"3\">%s</td></tr>\n",
				 doubt_heading(change));
		headed = true;
		html_add(out, "<tr class=\"%s\">", firm ? "firm" : "chance");
		add_row_name(out, findings, topic, change->entity,
			     mover_tag(findings, topic, change));
		add_signed_bar(out, topic, change->delta, largest,
			       firm ? outcome_tone(change->outcome) : "unsure");
	}
}

/* What the movers leave of the total's change; 0 if the parts do not add up to it. */
static double movers_remainder(const struct movers *movers, const struct topic *topic,
			       const struct result *result)
{
	if (!result->total_change || !topic_adds_up(topic) || !result->stats.n ||
	    !result->stats.v[0]->zero_filled || movers->n == result->changes.n)
		return 0;
	double rest = result->total_change->delta;

	for (size_t i = 0; i < movers->n; i++)
		rest -= movers->v[i]->delta;
	return fabs(rest) > 1e-9 * movers->largest ? rest : 0;
}

/* Where services were regrouped, only all hosts together can be compared. */
static void add_hosts_together(struct strbuf *out, const struct topic *topic,
			       const struct result *result)
{
	const struct change *together = NULL;
	bool regrouped = false;

	for (size_t i = 0; i < result->changes.n; i++) {
		if (result->changes.v[i]->combined)
			together = result->changes.v[i];
		regrouped |= result->changes.v[i]->outcome == OUTCOME_REGROUPED;
	}
	if (!together || !regrouped)
		return;
	html_add(out, "<footer>All service hosts together, regrouped ones too: %+g%s ",
		 together->delta, topic->delta_unit);
	piece_outcome(out, together);
	html_add(out, "</footer>");
}

static void add_mover_card(struct strbuf *out, const struct findings *findings,
			   const struct topic *topic, const struct result *result)
{
	struct movers movers = movers_choose(topic, result);
	double rest = movers_remainder(&movers, topic, result);
	double largest = fmax(movers.largest, fabs(rest));

	card_begin(out, findings, topic);
	if (result->total_change) {
		html_add(out, "<p><b>%+g%s</b> ", result->total_change->delta, topic->delta_unit);
		piece_outcome(out, result->total_change);
		html_add(out, "</p>");
	}
	html_add(out,
		 "</header><table class=\"bars\"><colgroup><col><col><col></colgroup><tbody>\n");
	add_mover_rows(out, findings, topic, &movers, true, largest);
	add_mover_rows(out, findings, topic, &movers, false, largest);
	if (rest != 0) {
		html_add(out, "<tr class=\"rest\"><th scope=\"row\">All others together</th>");
		add_signed_bar(out, topic, rest, largest, "same");
	}
	html_add(out, "</tbody></table>");
	add_hosts_together(out, topic, result);
	html_add(out, "</article>\n");
}

/* In the order of the cards. */
enum news { NEWS_TOTAL_MOVED, NEWS_ECHO_MOVED, NEWS_ENTITY_MOVED, NEWS_UNSETTLED, NEWS_NONE };

static enum news result_news(const struct topic *topic, const struct result *result)
{
	const struct change *total = result->total_change;
	struct movers movers = movers_choose(topic, result);

	if (!movers.n)
		return NEWS_NONE;
	if (total && change_has_direction(total))
		return answer_is_echo(topic) ? NEWS_ECHO_MOVED : NEWS_TOTAL_MOVED;
	for (size_t i = 0; i < movers.n; i++)
		if (change_is_firm(movers.v[i]))
			return NEWS_ENTITY_MOVED;
	return total && total->outcome == OUTCOME_SAME ? NEWS_NONE : NEWS_UNSETTLED;
}

/* The trace types take turns, so that each has cards among the first. */
static void add_scenario_cards(struct cards *cards, const struct findings *findings,
			       const char *scenario, enum news news)
{
	bool more = true;

	for (size_t t = 0; more; t++) {
		more = false;
		for (size_t i = 0; i < findings->sections.n; i++) {
			const struct section *section = &findings->sections.v[i];
			long s = t < section->topic_count
					 ? strlist_find(&section->scenarios, scenario)
					 : -1;

			if (s < 0)
				continue;
			const struct topic *topic = &section->topics[t];

			more = true;
			if (result_news(topic, &topic->results[s]) == news)
				add_mover_card(cards_next(cards), findings, topic,
					       &topic->results[s]);
		}
	}
}

void part_movers(struct strbuf *out, const struct findings *findings)
{
	bool folded = findings->scenarios.n > 2;

	for (size_t i = 0; i < findings->scenarios.n; i++) {
		const char *scenario = findings->scenarios.v[i];
		struct cards cards = { 0 };
		bool first = !out->len;

		for (enum news news = 0; news < NEWS_NONE; news++)
			add_scenario_cards(&cards, findings, scenario, news);
		if (!cards.count)
			continue;
		if (first)
			html_add(
				out,
				"<p class=\"intro\">The largest savings and costs. Among many processes, some differ by "
				"chance. Those in colour hold up after allowing for that "
				"(q&nbsp;&le;&nbsp;%g).</p>\n",
				SIGNIFICANCE);
		if (folded)
			html_add(out,
				 "<details class=\"fold\"%s><summary><bdi>%s</bdi></summary>\n",
				 first ? " open" : "", findings_label(findings, scenario));
		cards_finish(&cards, out);
		if (folded)
			html_add(out, "</details>\n");
	}
}

static void add_consumer_card(struct strbuf *out, const struct findings *findings,
			      const struct topic *topic)
{
	const struct result *result = &topic->results[0];
	size_t count = result->stats.n;

	card_begin(out, findings, topic);
	if (result->total)
		html_add(out, "<p><b>%g%s</b></p>", result->total->mean, topic->unit);
	html_add(out,
		 "</header><table class=\"bars\"><colgroup><col><col><col></colgroup><tbody>\n");
	for (size_t i = 0; i < count && i < CONSUMERS_SHOWN; i++) {
		const struct series *stat = result->stats.v[i];
		bool counts = topic_counts(topic, stat->entity);
		bool aside = !counts ||
			     config_is_recorder(findings->config, topic->metric, stat->entity);

		html_add(out, "<tr>");
		add_row_name(out, findings, topic, stat->entity,
			     counts ? NULL : "not in the total");
		html_add(out,
			 "<td class=\"bar\" aria-hidden=\"true\"><i class=\"%s\" "
			 "style=\"width:%.1f%%\"></i></td><td class=\"num\">",
			 aside ? "same" : "moved",
			 fmax(0, 100 * stat->mean / result->stats.v[0]->mean));
		piece_figure(out, topic, stat->mean);
		html_add(out, "</td></tr>\n");
	}
	html_add(out, "</tbody></table>");
	if (count > CONSUMERS_SHOWN)
		html_add(out, "<footer><a href=\"#metric-%u\">and %zu more</a></footer>", topic->id,
			 count - CONSUMERS_SHOWN);
	html_add(out, "</article>\n");
}

static void add_consumer_cards(struct cards *cards, const struct findings *findings, bool echoes)
{
	for (size_t i = 0; i < findings->sections.n; i++) {
		const struct section *section = &findings->sections.v[i];

		for (size_t t = 0; section->scenarios.n == 1 && t < section->topic_count; t++) {
			const struct topic *topic = &section->topics[t];

			if (answer_is_echo(topic) == echoes &&
			    answer_top_consumer(findings, topic, &topic->results[0]))
				add_consumer_card(cards_next(cards), findings, topic);
		}
	}
}

void part_consumers(struct strbuf *out, const struct findings *findings)
{
	struct cards cards = { 0 };

	add_consumer_cards(&cards, findings, false);
	add_consumer_cards(&cards, findings, true);
	cards_finish(&cards, out);
}
