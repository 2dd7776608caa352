/* What a timeline's picture shows, whatever draws it: columns of rates and levels, in layers. */
#ifndef VIEW_CHART_TIMELINE_LANES_H
#define VIEW_CHART_TIMELINE_LANES_H

#include "base/words.h"
#include "view/chart/timeline.h"

enum { LANE_MAX_LAYERS = 10 };

/* One track, as it is drawn. */
struct lane_curve {
	const struct track *track; /* NULL if the run has none */
	double *columns;	   /* in the lane's unit; NaN where nothing is known */
};

/* One run's part of a lane. */
struct lane_strip {
	double column_ms;
	size_t columns;
	struct lane_curve machine, layers[LANE_MAX_LAYERS];
};

struct lane {
	const char *title, *unit;
	double highest; /* of all columns; 0 if nothing happened */
	bool is_tall;
	bool has_rest; /* the layers leave a part of the machine's figure */
	size_t layer_count;
	const char *layers[LANE_MAX_LAYERS]; /* their entities, the largest first */
	const char *prefix;		     /* for their names */
	struct lane_strip *strips;	     /* by run */
};

/* All zero is empty. */
struct lanes {
	double length_ms; /* of the longest run */
	VEC(struct lane) all;
	struct strlist left_out; /* metrics with tracks, but no lane */
	struct arena arena;
};

/* The kinds of span that have a lane. The list ends in one that is zero. */
extern const struct span_lane {
	const char *kind, *title;
} span_lanes[];

void lanes_build(struct lanes *lanes, const struct timeline_picture *picture, size_t max_columns,
		 size_t max_layers);
void lanes_release(struct lanes *lanes);
/* Of the first so many layers. Peaks of different moments may not reach above the machine's. */
double lane_stack_height(const struct lane_strip *strip, size_t layers, size_t column);

/* Fills an empty list with the layers' names, none longer than max_chars. */
void lane_list_labels(const struct lane *lane, size_t max_chars, struct strlist *labels);
/* "the longest of 1,234" if a timeline has only some spans of that kind, else empty. */
struct words lane_words_left_out(const struct timeline *timeline, const char *kind);
/* A track's sum, or its highest or lowest reading, with its unit. */
struct words lane_words_amount(const struct track *track);
struct words lane_words_time(double ms); /* "20 ms", "1.108 s" */
/* As in "POWERPNT.EXE, 1.108 s"; with details also its name, ids and times. */
void lane_add_span_text(struct strbuf *out, const struct timeline_span *span, bool has_details);

#endif
