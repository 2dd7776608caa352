/* The picture of timelines: lanes on one time axis, each with a strip for every run. */
#ifndef VIEW_CHART_TIMELINE_H
#define VIEW_CHART_TIMELINE_H

#include "stream/record/timeline.h"

/* A stretch to mark, such as a diagnosis. */
struct timeline_note {
	struct where where;
	double start_ms, end_ms;
	const char *text;   /* NULL for no mark */
	const char *entity; /* gets a layer of its own, however small it is; or NULL */
};

/* Several runs share their scales, and their time counts from the start of each one's window. */
struct timeline_picture {
	const struct timeline *timelines;
	size_t count;
	const struct timeline_note *notes;
	size_t note_count;
	const struct config *config; /* for the labels of scenarios; or NULL */
	bool shows_all;		     /* every metric that has a track, not only the main ones */
};

/* A <figure> for a page that has timeline.css and timeline.js. Nothing if there is no lane. */
void timeline_add_figure(struct strbuf *out, const struct timeline_picture *picture);
void timeline_add_svg(struct strbuf *out, const struct timeline_picture *picture,
		      const char *title); /* a whole file */

/* Prints them in the stage's format: table, csv or svg. title is NULL for the runs of a stream. */
void timeline_show(struct stage *st, const struct timeline *timelines, size_t count,
		   const char *title, bool shows_all);

#endif
