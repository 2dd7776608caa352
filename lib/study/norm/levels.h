/* How each figure of a peak went over a table's snapshots. With that, etw-agg finds the largest sum
 * at one moment, whichever PIDs turn out to be one entity. */
#ifndef STUDY_NORM_LEVELS_H
#define STUDY_NORM_LEVELS_H

#include "study/norm/sum.h"

struct level_step {
	double time_ms, level; /* which lasts until the next step */
};

struct level_course {
	VEC(struct level_step) steps;
	double peak;
	size_t snapshot; /* while they are read: the last that lists it, from 1, and its level there
			  */
	double level;
};

/* Of one measure. All zero is empty. */
struct levels {
	struct level_course
		*courses; /* one for each kept figure; NULL if the rows are no snapshots */
	size_t count;
};

/* Reads the rows of a sound table once more, if a measure has a time column. Fills in one of levels
 * for each of the sums. Errors name the line, but not the file. */
int levels_read(struct sum_request request, const struct sums *sums, struct levels *levels,
		struct err *err);
void levels_put(struct strbuf *line, const struct level_course *course); /* as a sample's fields */
void levels_release(struct levels *levels);

#endif
