#include "view/report/sections/tiles.h"

#include <math.h>

#include "view/report/highlights.h"
#include "view/report/widgets.h"

#define MOST_TILES 8
#define MOST_COMPANIONS 3

static void tile_begin(struct strbuf *out, const struct result *tile)
{
	html_add(out, "<div class=\"tile\"><p class=\"tile-title\">");
	widget_total_link(out, tile->topic, true);
	html_add(out, "</p><div>");
	if (tile->topic->findings->scenarios.n > 2)
		html_add(out, "<p><bdi>%s</bdi></p>", tile->label);
}

static void add_companion(struct strbuf *out, const struct result *tile, const struct result *other)
{
	const struct topic *topic = other->topic;

	html_add(out, "<p class=\"quiet\">");
	if (topic->rules != tile->topic->rules)
		html_add(out, "%s ", topic->total_title);
	html_add(out, "<b class=\"%s\">%s %s</b>", outcome_tone(other->total_change->outcome),
		 change_percent(other->total_change, WORDS_MINUS).text,
		 outcome_names[other->total_change->outcome]);
	if (topic != tile->topic)
		html_add(out, " in %s", topic->type->name);
	if (topic->findings->scenarios.n > 2)
		html_add(out, " with <bdi>%s</bdi>", other->label);
	if (topic != tile->topic)
		widget_doubts(out, topic);
	html_add(out, "</p>");
}

/* A card that is worse also gives the other trace types in which its resource has a verdict, and
 * the scenario that gained most. */
static void add_companions(struct strbuf *out, const struct result *tile)
{
	struct highlights all = highlights_by_trace_type(tile->topic->findings, HIGHLIGHTS_MOST);
	size_t shown = 0;

	for (size_t i = 0; i < all.n && shown < MOST_COMPANIONS; i++) {
		if (all.v[i] == tile || !topics_share_resource(tile->topic, all.v[i]->topic) ||
		    !change_has_direction(all.v[i]->total_change))
			continue;
		if (!shown++)
			html_add(out, "<div class=\"tile-also\"><small>Also</small>");
		add_companion(out, tile, all.v[i]);
	}
	if (shown)
		html_add(out, "</div>");
}

static void add_change_tile(struct strbuf *out, const struct result *tile)
{
	const struct change *total = tile->total_change;
	const struct change *mover = answer_top_mover(tile);

	tile_begin(out, tile);
	html_add(out, "<p class=\"tile-figure\"><b class=\"%s\">%s</b> ",
		 outcome_tone(total->outcome), change_percent(total, WORDS_MINUS).text);
	widget_outcome(out, total);
	html_add(out, "</p><p class=\"quiet\">%g &rarr; %g%s</p>", total->base.mean,
		 total->now.mean, tile->topic->unit);
	if (mover) {
		html_add(
			out,
			"<p class=\"tile-cause\"><small>Largest mover</small><span class=\"clip\" title=\"%s\">",
			mover->entity);
		widget_entity(out, tile->topic, words_file_name(mover->entity));
		html_add(out, "</span><span>%+g%s</span></p>", mover->delta,
			 tile->topic->delta_unit);
	}
	if (change_is_worse(total))
		add_companions(out, tile);
	html_add(out, "</div></div>\n");
}

static void add_total_tile(struct strbuf *out, const struct result *tile)
{
	const struct series *top = answer_top_culprit(tile);
	double share = top ? answer_share(tile, top) : NAN;

	tile_begin(out, tile);
	html_add(out, "<p class=\"tile-figure\"><b>");
	widget_figure(out, tile->topic, tile->total->mean);
	html_add(out, "</b></p>");
	if (top)
		html_add(out,
			 "<p class=\"tile-cause\"><small>Largest part%s%s</small>"
			 "<bdi class=\"clip\" title=\"%s\">%s</bdi><span>%s</span></p>",
			 answer_recorder_leads(tile, top) ? " after the recorder" : "",
			 answer_count_ties(tile, top, NULL) ? ", in a tie" : "", top->entity,
			 words_file_name(top->entity), isnan(share) ? "" : words_share(share).text);
	html_add(out, "</div></div>\n");
}

void tiles_add(struct strbuf *out, const struct findings *findings)
{
	bool is_profile = findings->scenarios.n == 1;
	struct highlights tiles =
		(is_profile ? highlights_of_profile : highlights_by_resource)(findings, MOST_TILES);

	/* They would push the diagnoses off the first screen. */
	if (!tiles.n || diagnoses_leader(findings))
		return;
	html_add(out, "<div class=\"tiles\">\n");
	for (size_t i = 0; i < tiles.n; i++)
		(is_profile ? add_total_tile : add_change_tile)(out, tiles.v[i]);
	html_add(out, "</div>\n");
}
