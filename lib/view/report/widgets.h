/* The parts of the report's page, and the small pieces that they share. */
#ifndef VIEW_REPORT_WIDGETS_H
#define VIEW_REPORT_WIDGETS_H

#include "view/report/answer.h"
#include "view/report/html.h"

/* Each appends its content, or nothing if it has nothing to say. */
void part_answer(struct strbuf *out, const struct findings *findings);
void part_gates(struct strbuf *out, const struct findings *findings);
void part_totals(struct strbuf *out, const struct findings *findings);
void part_movers(struct strbuf *out, const struct findings *findings);
void part_consumers(struct strbuf *out, const struct findings *findings);
void part_roster(struct strbuf *out, const struct findings *findings);
void part_metrics(struct strbuf *out, const struct findings *findings);
void part_flames(struct strbuf *out, const struct findings *findings);
void part_runs(struct strbuf *out, const struct findings *findings);
void part_problems(struct strbuf *out, const struct findings *findings);

void piece_figures(struct strbuf *out, const struct findings *findings, const struct topic *topic);

/* A link to the topic's chart, with tags if its figures are unverified or approximate. */
void piece_topic_link(struct strbuf *out, const struct topic *topic, bool with_trace_type);
void piece_entity(struct strbuf *out, const struct findings *findings, const struct topic *topic,
		  const char *entity);
const char *outcome_tone(enum outcome outcome); /* a class in report.css */
void piece_outcome(struct strbuf *out, const struct change *change);
void piece_figure(struct strbuf *out, const struct topic *topic, double value);
/* Why a result has no figure. */
const char *piece_absence(const struct topic *topic, size_t scenario);
/* What an open verdict lacks, as a phrase; nothing for a settled one. */
void piece_advice(struct strbuf *out, const struct change *change);
/* The heading of a trace type, if there are several. */
void piece_section_heading(struct strbuf *out, const struct findings *findings,
			   const struct section *section);
/* A frame in which a wide table scrolls, also by keyboard. */
void piece_table_begin(struct strbuf *out, const char *classes, const char *label);
void piece_table_end(struct strbuf *out);

/* A grid of cards that folds away all but the first few. All zero is empty. */
struct cards {
	struct strbuf shown, folded;
	size_t count;
};

struct strbuf *cards_next(struct cards *cards); /* where the next card goes */
void cards_finish(struct cards *cards, struct strbuf *out);

#endif
