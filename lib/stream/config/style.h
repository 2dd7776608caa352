/* style.yaml: how charts look. etw-style(5) describes every key. */
#ifndef STREAM_CONFIG_STYLE_H
#define STREAM_CONFIG_STYLE_H

#include "stream/config/schema.h"

#define STYLE_MAX_MARGIN 2000
#define STYLE_MIN_LEGEND_Y (-2)
#define STYLE_MAX_LEGEND_Y 3

extern const struct key style_keys[];

/* Every key: the user's checked value (user may be NULL), else the default. A new reference. */
json_t *style_resolve(const json_t *user);

/* The table for the editor: a list of { name, group, control, default, help }, with min, max and
 * integer for a number, choices for a select or markers, and members, a list of the same, for a
 * map. A null default means automatic. The controls are font, number, color, toggle, select, colors
 * (a list), markers (a list) and map. A new reference. */
json_t *style_describe(void);

struct color {
	double red, green, blue, alpha; /* from 0 to 1 */
};

/* A CSS colour: a name, #rgb, #rgba, #rrggbb, #rrggbbaa, rgb(), rgba(), hsl() or hsla(). */
bool style_parse_color(const char *text, struct color *color);

enum marker_shape {
	MARKER_CIRCLE,
	MARKER_SQUARE,
	MARKER_DIAMOND,
	MARKER_TRIANGLE_UP,
	MARKER_TRIANGLE_DOWN,
	MARKER_PENTAGON,
	MARKER_CROSS,
	MARKER_X,
	MARKER_STAR,
};

extern const char *const style_marker_names[]; /* in the order of the enum, ending in NULL */

struct marker {
	enum marker_shape shape;
	bool open;
};

/* Any of Plotly's marker names, as the nearest shape that can be drawn. */
bool style_parse_marker(const char *text, struct marker *marker);

/* For struct key: NULL if the text is fine, else what was expected. */
const char *style_check_color(const char *text);
const char *style_check_marker(const char *text);

#endif
