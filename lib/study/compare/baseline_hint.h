/* Without a baseline the first scenario serves as one. This notices when that is unlikely to be
 * what the user meant. */
#ifndef STUDY_COMPARE_BASELINE_HINT_H
#define STUDY_COMPARE_BASELINE_HINT_H

#include "stream/record/stage.h"

#define BASELINE_HINT_KIND "doubtful_baseline"

/* Says which scenario is taken: in a warning if the others' names, or named_first (the scenario of
 * the first operand, or NULL), point to one of them. */
void baseline_announce(struct stage *st, const char *trace_type, const char *taken,
		       const struct strlist *others, const char *named_first);

#endif
