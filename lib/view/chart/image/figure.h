/* What an image shows of a sidecar, before it is placed: clean texts, their pens, opaque colours,
 * and no more than fits a picture. */
#ifndef VIEW_CHART_IMAGE_FIGURE_H
#define VIEW_CHART_IMAGE_FIGURE_H

#include "view/chart/image/scene.h"
#include "view/chart/rgb.h"
#include "view/chart/sidecar.h"

/* Beyond these, an image shows the best-ranked entities and the first scenarios, and says so. */
#define FIGURE_MAX_SCENARIOS 100
#define FIGURE_MAX_ENTITIES 200
#define FIGURE_MAX_MARKS 2400	 /* entities times scenarios */
#define FIGURE_MANY_SCENARIOS 16 /* with more, an image has only as many marks as fit a screen: */
#define FIGURE_SCREEN_MARKS 400
#define FIGURE_MAX_SERVICES 100
#define FIGURE_MAX_NOTES 20
#define FIGURE_MAX_CHARS 1000 /* of a title or a note */

#define FIGURE_GAP 8.0 /* pixels between neighbouring parts */

struct plotted_cell {
	double value;	  /* NaN for a gap */
	const char *text; /* the value for people; "" for a gap */
	double low, high; /* of its runs; NaN without any */
};

/* A scenario or an entity. */
struct figure_item {
	const char *label, *full;
	uint32_t rgb;
	unsigned hatch;		    /* of its bars */
	struct marker marker;	    /* of a scenario */
	struct plotted_cell total;  /* of a scenario */
	struct plotted_cell *cells; /* of an entity: one per scenario */
};

struct figure_host {
	const char *label;
	struct strlist services;
	enum sidecar_dot *dots; /* one per scenario */
};

struct figure_pens {
	struct pen title, subtitle, unit, note, legend, tick, axis_label, name, value;
	struct pen heading, dot_key, table_head, host, services, dot; /* of the svchost table */
};

struct figure {
	enum sidecar_kind kind;
	bool has_markers; /* rather than bars */
	bool by_scenario; /* scenarios are along the x axis, rather than entities */
	const char *title, *subtitle, *axis_label, *unit;
	struct strlist notes;
	VEC(struct figure_item) scenarios, entities;
	VEC(struct figure_host) hosts;
	struct strlist heads; /* the scenarios' labels, shorter still for the table of hosts */
	double left, right, bottom, legend_y; /* NaN for automatic */
	double padding;			      /* at the left and right edges */
	struct figure_pens pens;
	uint32_t background, stripe; /* the second is for tinted rows and bands */
	bool transparent;
	const json_t *style; /* borrowed from the sidecar */
	struct arena arena;
};

void figure_init(struct figure *fig, const json_t *sidecar); /* a checked one */
void figure_release(struct figure *fig);

double figure_style(const struct figure *fig, const char *key); /* a number; NaN for automatic */
uint32_t figure_color(const struct figure *fig, const char *key);

#endif
