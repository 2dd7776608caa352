/* Each total's change on each rig: first those on which the rigs disagree, then those that moved.
 */
#include <math.h>

#include "study/compare/rigs.h"
#include "view/report/section.h"

enum { TOTALS_UNFOLDED = 2, RIGS_SHOWN = 24, STANDINGS = 3 };

/* So that a change of 1% is no long bar. */
#define LEAST_REACH_PCT 10.0

static void add_rig(struct strbuf *out, const struct topic *topic, const struct change *rig,
		    double reach)
{
	html_add(
		out,
		"<tr><th scope=\"row\"><span><bdi class=\"clip\">%s</bdi><span><small>%g &rarr; %g%s</small>",
		rig_name(rig->rig), rig->base.mean, rig->now.mean, topic->unit);
	widget_outcome(out, rig);
	html_add(out, "</span></span></th>");
	card_add_bar_from_middle(out, rig->delta_pct / reach, outcome_tone(rig->outcome));
	html_add(out, "<td class=\"num\">%s</td></tr>\n", change_percent(rig, WORDS_MINUS).text);
}

static void add_card(struct strbuf *out, const struct result *result)
{
	const struct change *total = result->total_change;
	double reach = LEAST_REACH_PCT;

	for (size_t i = 0; i < total->rig_count; i++)
		reach = fmax(reach, fabs(total->by_rig[i].delta_pct));
	html_add(out, "<article class=\"card verdicts\"><header><h3>");
	widget_total_link(out, result->topic, true);
	html_add(out, "</h3>");
	html_add(out, "<p><b>%s</b> ", change_percent(total, WORDS_MINUS).text);
	widget_outcome(out, total);
	html_add(out, "</p>");
	card_begin_bars(out);
	for (size_t i = 0; i < total->rig_count && i < RIGS_SHOWN; i++)
		add_rig(out, result->topic, &total->by_rig[i], reach);
	html_add(out, "</tbody></table>");
	if (total->rig_count > RIGS_SHOWN)
		html_add(out, "<p class=\"note\">_records.ndjson has %zu more.</p>",
			 total->rig_count - RIGS_SHOWN);
	if (total->rigs_left_out)
		html_add(out, "<p class=\"note\">%s</p>", total->rigs_left_out);
	html_add(out, "</article>\n");
}

static int total_standing(const struct change *total)
{
	return total->rigs_disagree ? 0 : change_has_direction(total) ? 1 : 2;
}

static void add_scenario(struct strbuf *out, const struct findings *findings, const char *scenario)
{
	struct cards cards = { .unfolded = TOTALS_UNFOLDED };

	for (int standing = 0; standing < STANDINGS; standing++) {
		for (size_t i = 0; i < findings->results.n; i++) {
			const struct result *result = findings->results.v[i];
			const struct change *total = result->total_change;

			if (total &&
			    (total->rig_count > 1 || (total->rig_count && total->rigs_left_out)) &&
			    total_standing(total) == standing &&
			    str_equal(result->scenario, scenario))
				add_card(cards_next(&cards), result);
		}
	}
	cards_finish(&cards, out);
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	html_add(out,
		 "<p class=\"intro\">Runs are compared only with those of the same rig. A total's "
		 "verdict combines the rigs' changes.</p>\n");
	if (!widget_by_scenario(out, findings, add_scenario))
		strbuf_truncate(out, 0);
}

const struct section rigs_section = { "rigs", "Rigs", add_section };
