/* What happened when in one run: its `track` and `span` records, and what its `run` record says of
 * them. */
#ifndef STREAM_RECORD_TIMELINE_H
#define STREAM_RECORD_TIMELINE_H

#include "stream/record/run_index.h"
#include "stream/record/stage.h"
#include "stream/record/track.h"

struct timeline_span {
	const char *kind, *name;
	const char *process;	 /* or NULL */
	int64_t pid, tid;	 /* or -1 */
	double start_ms, end_ms; /* NaN if the trace does not show it; not cut to the window */
	int64_t kind_count;	 /* of all of its kind, if only the longest were kept; else 0 */
	const json_t *fields;	 /* or NULL */
	json_t *record;		 /* without where; it holds all the above */
};

/* All zero is empty. It owns all that it points to, except where. */
struct timeline {
	struct where where;
	double start_ms, end_ms; /* the window; without tracks or a `run`, what the spans cover */
	bool has_window;
	unsigned cpus; /* 0 if unknown, as is the next */
	double memory_mib;
	struct strlist recorded; /* the metrics of its tables, if the `run` record lists them */
	/* A metric without a track for the machine was not recorded, or has no tracks. */
	struct track_list tracks;
	VEC(struct timeline_span) spans;
};

int timeline_parse(struct timeline *timeline, struct span lines, struct err *err); /* all of them */
/* Writes its tracks and spans, with its where if it has one. */
void timeline_write(const struct timeline *timeline, struct stage *st);
void timeline_release(struct timeline *timeline);

/* The timelines of a stream's runs, some of which have neither tracks nor spans. All zero is
 * empty. */
struct timeline_set {
	VEC(struct timeline) all; /* in order of arrival */
	struct run_index index;
};

/* Give it every record of the stream. It reports those that are bad. */
void timeline_set_take(struct timeline_set *set, struct stage *st, struct record *rec);
void timeline_set_release(struct timeline_set *set);

static inline double timeline_length_ms(const struct timeline *timeline)
{
	return timeline->end_ms - timeline->start_ms;
}

static inline bool timeline_is_empty(const struct timeline *timeline)
{
	return !timeline->tracks.all.n && !timeline->spans.n;
}

#endif
