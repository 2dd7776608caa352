/* The markup that the sections of the page share. */
#ifndef VIEW_REPORT_WIDGETS_H
#define VIEW_REPORT_WIDGETS_H

#include "view/report/answer.h"
#include "view/report/html.h"

/* All figures of one metric: a row for each entity, and columns for each scenario. */
void figure_table_add(struct strbuf *out, const struct topic *topic);

/* A link to the topic's chart, with tags if its figures are unverified or approximate. Its trace
 * type is named only among several. */
void widget_topic_link(struct strbuf *out, const struct topic *topic, bool with_trace_type);
/* The same under the title of its total. */
void widget_total_link(struct strbuf *out, const struct topic *topic, bool with_trace_type);
void widget_doubts(struct strbuf *out, const struct topic *topic); /* those tags alone */
void widget_flame_image(struct strbuf *out, const struct report_flame *flame);
void widget_tags(struct strbuf *out, json_t *tags);	     /* of a run */
void widget_time(struct strbuf *out, const char *time);	     /* from ISO 8601, to the second */
void widget_unverified(struct strbuf *out, const char *why); /* the tag alone */
/* The scenario's label, with its trace type if there are several. */
void widget_scenario(struct strbuf *out, const struct findings *findings,
		     const struct where *where);
/* The first few messages of the issues of a kind. */
void widget_notices(struct strbuf *out, const struct findings *findings, const char *kind);
void widget_entity(struct strbuf *out, const struct topic *topic, const char *entity);
const char *outcome_tone(enum outcome outcome); /* a class in report.css */
void widget_outcome(struct strbuf *out, const struct change *change);
void widget_figure(struct strbuf *out, const struct topic *topic, double value);
/* What an open verdict lacks, as a phrase; nothing for a settled one. */
void widget_advice(struct strbuf *out, const struct change *change);
/* A frame in which a wide table scrolls, also by keyboard. */
void widget_table_begin(struct strbuf *out, const char *classes, const char *label);
void widget_table_end(struct strbuf *out);

/* What add gives for each scenario, folded under its name if there are more than two. False if it
 * gave nothing. */
bool widget_by_scenario(struct strbuf *out, const struct findings *findings,
			void (*add)(struct strbuf *, const struct findings *,
				    const char *scenario));

/* A card of one metric has a header, and then a table with a bar in each row. */
void card_begin(struct strbuf *out, const struct topic *topic);
void card_begin_bars(struct strbuf *out);
void widget_bars_begin(struct strbuf *out); /* the same, below something other than the header */
void card_add_name(struct strbuf *out, const struct topic *topic, const char *entity,
		   const char *tag);
/* Each ends a row with a bar and its figure. The second bar starts in the middle. */
void card_add_bar(struct strbuf *out, const char *unit, double value, double largest,
		  const char *tone);
void card_add_signed_bar(struct strbuf *out, const struct topic *topic, double delta,
			 double largest, const char *tone);

void card_add_bar_from_middle(struct strbuf *out, double fraction, const char *tone); /* -1 to 1 */

/* A grid of cards that folds away all but the first few. All zero is empty. */
struct cards {
	struct strbuf shown, folded;
	size_t count;
	size_t unfolded;	/* 0 for the usual number */
	const char *one, *many; /* what a card is of; NULL for a metric */
};

struct strbuf *cards_next(struct cards *cards); /* where the next card goes */
void cards_finish(struct cards *cards, struct strbuf *out);

#endif
