/* The stretches of a timeline in which a rule about its sums holds. */
#ifndef TRACE_DIAGNOSE_STRETCH_H
#define TRACE_DIAGNOSE_STRETCH_H

#include "trace/diagnose/exam.h"

#define STRETCH_TRACKS 3

struct stretch {
	size_t first, count; /* steps */
	double start_ms, end_ms, ms;
	double sums[STRETCH_TRACKS]; /* NaN for a track that is NULL */
};

struct stretch_rule {
	/* What is summed. The first is what goes wrong, and says where a stretch begins and ends.
	 */
	const struct track *tracks[STRETCH_TRACKS];
	double window_ms; /* the rule is tried on every time of this length, in whole steps */
	double least_ms;  /* shorter stretches do not count */
	bool (*holds)(const struct exam *exam, const struct stretch *window);
};

struct stretches {
	VEC(struct stretch) all; /* in order of time */
	/* The first start and the last end, but the length and the sums of the stretches alone. */
	struct stretch total;
	struct stretch worst; /* by the first sum */
};

/* Replaces what a zeroed or filled result holds, and says whether there is any stretch. The caller
 * frees all.v. */
bool stretches_find(struct stretches *found, const struct exam *exam,
		    const struct stretch_rule *rule);
/* A finding about them, which cost their length and whose evidence has it. */
struct diagnosis *stretches_report(const struct stretches *found, struct exam *exam,
				   const struct track *of);
/* "from 2 to 9 ms", or "for 7 s in 3 stretches, the worst from 2 to 9 ms". */
void stretches_say(const struct stretches *found, struct diagnosis *diagnosis);

#endif
