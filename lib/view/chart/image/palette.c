#include "view/chart/image/palette.h"

#include <stdlib.h>

#include "base/map.h"
#include "stream/config/style.h"
#include "view/chart/rgb.h"
#include "view/chart/sidecar.h"

#define DARK_PANEL 0x151c2cu
#define ILLEGIBLE_CONTRAST 2.5
#define WANTED_CONTRAST 4.5
#define CONTRAST_STEP 0.05
#define SHAPE_COUNT (MARKER_STAR + 1u)
#define MARKER_COUNT (2 * SHAPE_COUNT) /* the filled ones, and then the hollow ones */

static const struct style_color {
	const char *key;
	double white; /* its share on a dark ground, in place of the default */
	uint32_t usual;
	bool is_text;
} style_colors[] = {
	{ "title_color", 0.95, 0x0f172a, true },
	{ "ui_text_color", 0.8, 0x334155, true },
	{ "subtitle_color", 0.6, 0x64748b, true },
	{ "unit_font_color", 0.6, 0x64748b, true },
	{ "axis_line_color", 0.35, 0x94a3b8, false },
	{ "legend_border_color", 0.2, 0xcbd5e1, false },
	{ "grid_color", 0.08, 0xe8edf3, false },
	{ "marker_border_color", 0, 0xffffff, false },
};

static uint32_t style_rgb(const json_t *style, const char *key, uint32_t ground)
{
	return rgb_of_css(field_text(style, key), ground);
}

/* Only an opaque colour is the same on both. */
static bool color_is_default(const json_t *style, const struct style_color *color)
{
	return style_rgb(style, color->key, RGB_WHITE) == color->usual &&
	       style_rgb(style, color->key, RGB_BLACK) == color->usual;
}

static double own_text_contrast(const json_t *style, uint32_t ground)
{
	double worst = INFINITY;

	for (const struct style_color *c = style_colors; c < style_colors + COUNT_OF(style_colors);
	     c++)
		if (c->is_text && !color_is_default(style, c))
			worst = fmin(worst, rgb_contrast(style_rgb(style, c->key, ground), ground));
	return worst;
}

uint32_t palette_ground(const json_t *style)
{
	uint32_t light = style_rgb(style, "chart_bg", RGB_WHITE);
	uint32_t dark = style_rgb(style, "chart_bg", DARK_PANEL);
	double worst = own_text_contrast(style, light);

	return worst < ILLEGIBLE_CONTRAST && own_text_contrast(style, dark) > worst ? dark : light;
}

static uint32_t legible_on(uint32_t rgb, uint32_t ground)
{
	uint32_t stronger = rgb;

	for (int step = 1; rgb_contrast(stronger, ground) < WANTED_CONTRAST; step++)
		stronger = rgb_mix(rgb_ink_on(ground), rgb, step * CONTRAST_STEP);
	return stronger;
}

uint32_t palette_color(const json_t *style, const char *key, uint32_t ground)
{
	uint32_t rgb = style_rgb(style, key, ground);

	for (const struct style_color *c = style_colors; c < style_colors + COUNT_OF(style_colors);
	     c++) {
		if (!str_equal(c->key, key))
			continue;
		bool lost = c->is_text && rgb_contrast(rgb, ground) < ILLEGIBLE_CONTRAST;

		if (!lost && !color_is_default(style, c))
			break;
		rgb = rgb_ink_on(ground) == RGB_WHITE ? rgb_mix(RGB_WHITE, ground, c->white)
						      : c->usual;
		return c->is_text ? legible_on(rgb, ground) : rgb;
	}
	return rgb;
}

/* The sidecar's colours suit its background as that looks on white. */
uint32_t palette_item_color(const json_t *style, const json_t *item, uint32_t ground)
{
	bool dark = rgb_ink_on(ground) == RGB_WHITE &&
		    rgb_ink_on(style_rgb(style, "chart_bg", RGB_WHITE)) == RGB_BLACK;

	return rgb_of_css(field_text(item, dark ? "dark_color" : "color"), ground);
}

/* What the items of one colour have taken so far. */
struct color_use {
	unsigned count;
	uint32_t markers; /* a bit for each */
};

static json_t *item_tell_apart(json_t *item, struct color_use *use)
{
	json_t *copy = mem_check(json_copy(item));
	struct marker given = { 0 };

	style_parse_marker(field_text(item, "marker"), &given);

	unsigned marker = given.shape + (given.open ? SHAPE_COUNT : 0);

	for (unsigned tries = 0; tries < MARKER_COUNT && use->markers >> marker & 1; tries++)
		marker = (marker + 1) % MARKER_COUNT;
	use->markers |= 1u << marker;
	json_object_set_new(copy, "marker",
			    json_sprintf("%s%s", style_marker_names[marker % SHAPE_COUNT],
					 marker < SHAPE_COUNT ? "" : "-open"));
	json_object_set_new(copy, "hatch", json_integer(use->count++));
	return copy;
}

json_t *palette_tell_apart(const json_t *sidecar)
{
	const char *key = sidecar_kind(sidecar) == KIND_STACKED ? "entities" : "scenarios";
	json_t *copy = mem_check(json_copy((json_t *)sidecar)), *items = json_array(), *item;
	struct color_use *uses =
		mem_alloc(json_array_size(json_object_get(sidecar, key)), sizeof *uses);
	struct intmap colors = { 0 };
	size_t i;

	json_array_foreach (json_object_get(sidecar, key), i, item) {
		size_t number =
			intmap_add(&colors, rgb_of_css(field_text(item, "color"), RGB_WHITE));

		json_array_append_new(items, item_tell_apart(item, &uses[number]));
	}
	json_object_set_new(copy, key, items);
	intmap_release(&colors);
	free(uses);
	return copy;
}
