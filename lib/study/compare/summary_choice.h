/* What a comparison's summary shows of its totals and culprits, and in which order. */
#ifndef STUDY_COMPARE_SUMMARY_CHOICE_H
#define STUDY_COMPARE_SUMMARY_CHOICE_H

#include "study/compare/culprits.h"

struct summary_total {
	const struct change *change;
	const struct metric *rules;
	bool is_main, is_gated, has_row;
	int standing; /* 0 if its gate failed, 1 if it is worse, 2 if it is gated, and else 3 */
	size_t turn;  /* how many scenarios have a better claim to a row of its metric */
};

struct summary_choice {
	VEC(struct summary_total) totals; /* by resource, start-up time first */
	VEC(struct culprit) culprits;	  /* the most telling first, and each once */
	/* Of the totals that are worse: all; the resources whose main metric they are, in each
	 * scenario; and those that are no measure of such a resource. */
	size_t worse_totals, worse_resources, worse_others;
};

/* It borrows from the comparison. At most so many totals get a row. */
struct summary_choice summary_choose(const struct comparison *all, const struct config *cfg,
				     size_t rows);
void summary_choice_release(struct summary_choice *choice);

#endif
