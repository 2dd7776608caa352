/* The colours that keep an image readable on its background, and what tells apart the scenarios
 * and layers that share one. web/chart_color.js and chart_pen.js do the same in the browser. */
#ifndef VIEW_CHART_IMAGE_PALETTE_H
#define VIEW_CHART_IMAGE_PALETTE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* chart_bg as it looks. What shows through it is white, unless the style's own text colours are
 * meant for a dark page. */
uint32_t palette_ground(const json_t *style);
/* A colour of the style as it is drawn. A default follows the ground, and so does text that could
 * not be read on it. */
uint32_t palette_color(const json_t *style, const char *key, uint32_t ground);
/* The colour of a scenario or a layer as it is drawn. */
uint32_t palette_item_color(const json_t *style, const json_t *item, uint32_t ground);

/* A new sidecar in which each scenario or layer whose colour came before has the next "hatch", as
 * scene_bar() takes it, and a marker that is still free. */
json_t *palette_tell_apart(const json_t *sidecar);

#endif
