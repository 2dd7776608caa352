/* What a timeline is drawn on: a figure of a page, or a file of its own.
 *
 * Both get the same strips, which are SVG with percentages across and pixels down, so that they fit
 * any width and their text keeps its size. Only headings differ: a page wraps them by itself. */
#ifndef VIEW_CHART_TIMELINE_CANVAS_H
#define VIEW_CHART_TIMELINE_CANVAS_H

#include "view/chart/timeline_lanes.h"

enum { CANVAS_WIDE_PX = 1000, CANVAS_NARROW_PX = 320 }; /* the widths that labels are chosen for */

#define CANVAS_TROUBLE_COLOUR "#e5484d"

struct canvas {
	struct strbuf *out;
	const struct timeline_picture *picture;
	bool is_page;
	double start_ms, length_ms; /* of the time axis */
	size_t strips;		    /* so far */
	unsigned y;		    /* in a file, where the next part goes */
};

struct legend_entry {
	const char *name, *colour;
	struct words amount;
};

/* note may be empty. */
void canvas_add_heading(struct canvas *canvas, const char *title, const char *note,
			const struct legend_entry *legend, size_t count);
void canvas_add_label(struct canvas *canvas, const char *text); /* a line of small print */
/* Says whose strip comes next, if there are several runs. note may be empty. */
void canvas_add_run_label(struct canvas *canvas, const struct timeline *timeline, const char *note);
void canvas_add_spans(struct canvas *canvas); /* the lanes of notes and spans */
void canvas_add_axis(struct canvas *canvas);
/* Between these two, x runs from 0% to 100% over the time axis, and the page can zoom it. The
 * background reaches as far as the run does. */
void canvas_begin_strip(struct canvas *canvas, unsigned height, double run_ms, const char *what);
void canvas_end_strip(struct canvas *canvas);

double canvas_text_px(const char *text); /* about as wide as it is drawn */

/* Of a length of time, to the precision that a zoomed picture needs. */
double canvas_percent(const struct canvas *canvas, double ms);

#endif
