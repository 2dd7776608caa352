/* A `track` record: one metric over time, for the machine or for one entity. */
#ifndef STREAM_RECORD_TRACK_H
#define STREAM_RECORD_TRACK_H

#include "stream/record/record.h"

#define TRACK_MAX_STEPS 100000

/* What a step holds: the amount in it, or the highest or the lowest reading. */
enum track_reduce { TRACK_REDUCE_SUM, TRACK_REDUCE_MAX, TRACK_REDUCE_MIN };

struct track {
	const char *metric, *unit;
	const char *entity; /* NULL for the machine, which leaves out Idle alone */
	int64_t pid;	    /* of the entity's process with the largest part, or -1 */
	enum track_reduce reduce;
	double start_ms, step_ms;
	double end_ms; /* of the window, which may cut the last step short */
	size_t n;
	double *values; /* NaN where nothing is known */
};

/* A metric's tracks stand together: the machine's, and then the entities', the largest first. All
 * zero is empty. It owns all that they point to. */
struct track_list {
	VEC(struct track) all;
	struct arena arena;
};

/* Copies the texts, and gives room for the values. Earlier tracks may move. */
struct track *track_list_add(struct track_list *list, const struct track *track);
int track_list_read(struct track_list *list, struct record *rec, struct err *err);
/* entity is NULL for the machine, and matches in any case. NULL if there is no such track. */
const struct track *track_list_find(const struct track_list *list, const char *metric,
				    const char *entity);
void track_list_release(struct track_list *list);

/* Replaces the line with the whole record. where may be NULL. */
void track_format(struct strbuf *line, const struct track *track, const struct where *where);

/* The sum, the highest or the lowest of some steps, as the track reduces; NaN if none is known.
 * Steps past the last count as unknown. */
double track_reduce(const struct track *track, size_t first, size_t count);
/* Makes one step of every so many. */
void track_coarsen(struct track *track, size_t factor);
/* The least of 1, 2 or 5 times a power of ten that is no less than the figure. */
double track_round_step(double least);

static inline double track_time_ms(const struct track *track, size_t step)
{
	double ms = track->start_ms + (double)step * track->step_ms;

	return ms < track->end_ms ? ms : track->end_ms;
}

#endif
