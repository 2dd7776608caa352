#include "view/chart/apply_style.h"

#include "stream/config/style.h"
#include "stream/record/write.h"
#include "view/chart/label.h"
#include "view/chart/rgb.h"
#include "view/chart/sidecar.h"

#define SCENARIO_MAX_CHARS 40
#define SCENARIOS_PER_SHAPE 6 /* so many of the default colours differ enough by themselves */
#define FILLED_SHAPES (MARKER_PENTAGON + 1)
#define DARK_PAGE 0x0f172au
#define DARK_LEAST_LUMINANCE 0.14 /* a contrast of 3 with that page */
#define NEAR_BLACK 0.04		  /* such a colour becomes near white, not one more grey */
#define NEAR_WHITE 0.7
#define LIGHTENING_STEP 0.02
#define PALE_STRONGEST 0.62 /* of the layers that the total leaves out */
#define PALE_FADING 0.58

static void set_rgb(json_t *object, const char *key, uint32_t rgb)
{
	json_object_set_new(object, key, json_sprintf("#%06lx", (unsigned long)rgb));
}

static json_t *sequence_item(const json_t *sequence, size_t slot)
{
	return json_array_get(sequence, slot % json_array_size(sequence));
}

static void colors_set(json_t *object, const json_t *style, size_t slot, bool light)
{
	json_t *color = sequence_item(json_object_get(style, "color_sequence"), slot);
	uint32_t rgb = rgb_of_css(json_string_value(color), DARK_PAGE), lighter = rgb;
	double wanted = rgb_luminance(rgb) < NEAR_BLACK ? NEAR_WHITE : DARK_LEAST_LUMINANCE;

	for (int step = 1; rgb_luminance(lighter) < wanted; step++)
		lighter = rgb_mix(RGB_WHITE, rgb, step * LIGHTENING_STEP);
	set_rgb(object, "dark_color", lighter);
	json_object_set(object, "color", light ? json_object_get(object, "dark_color") : color);
}

static void scenarios_style(json_t *scenarios, const json_t *style, bool light)
{
	const json_t *markers = json_object_get(style, "marker_sequence");
	json_t *scenario;
	size_t i;

	json_array_foreach (scenarios, i, scenario) {
		size_t slot = (size_t)fmin(fabs(field_number(scenario, "slot")), INT32_MAX);

		colors_set(scenario, style, slot, light);
		if (json_array_size(markers))
			json_object_set(scenario, "marker", sequence_item(markers, slot));
		else
			json_object_set_new(
				scenario, "marker",
				json_string(style_marker_names[slot / SCENARIOS_PER_SHAPE %
							       FILLED_SHAPES]));
	}
}

/* What counts is in colour, and the rest in fading grey. */
static void layers_color(json_t *entities, const json_t *style, bool light)
{
	const char *grey = field_text(style, "axis_line_color");
	uint32_t page = rgb_of_css(field_text(style, "chart_bg"), RGB_WHITE);
	double strength = PALE_STRONGEST;
	size_t slot = 0, i;
	json_t *entity;

	json_array_foreach (entities, i, entity) {
		if (field_flag(entity, "in_total")) {
			colors_set(entity, style, slot++, light);
			continue;
		}
		set_rgb(entity, "color", rgb_mix(rgb_of_css(grey, page), page, strength));
		set_rgb(entity, "dark_color",
			rgb_mix(rgb_of_css(grey, DARK_PAGE), DARK_PAGE, strength));
		strength *= PALE_FADING;
	}
}

static void shorts_set(json_t *list, const char *full_key, size_t max_chars)
{
	struct strlist names = { 0 }, labels = { 0 };
	json_t *item;
	size_t i;

	json_array_foreach (list, i, item)
		strlist_add(&names, field_text(item, full_key));
	label_shorten_all(&names, max_chars, &labels);
	json_array_foreach (list, i, item)
		json_object_set_new(item, "short", json_text(labels.v[i]));
	strlist_release(&names);
	strlist_release(&labels);
}

/* A row of the table goes by the same label as its entity. */
static void hosts_label(json_t *hosts, json_t *entities)
{
	json_t *shorts = json_object(), *item;
	size_t i;

	json_array_foreach (entities, i, item)
		json_object_set(shorts, field_text(item, "name"), json_object_get(item, "short"));
	json_array_foreach (hosts, i, item)
		json_object_set(item, "short", json_object_get(shorts, field_text(item, "entity")));
	json_decref(shorts);
}

/* On a dark chart, our own colours are those for a dark page. The user's stay as they are. */
static bool style_wants_light_colors(const json_t *style)
{
	json_t *defaults = style_resolve(NULL);
	bool ours = json_equal(json_object_get(style, "color_sequence"),
			       json_object_get(defaults, "color_sequence"));

	json_decref(defaults);
	return ours && rgb_luminance(rgb_of_css(field_text(style, "chart_bg"), RGB_WHITE)) <
			       DARK_LEAST_LUMINANCE;
}

void sidecar_apply_style(json_t *sidecar, const json_t *user_style)
{
	json_t *style = style_resolve(user_style);
	json_t *scenarios = json_object_get(sidecar, "scenarios");
	json_t *entities = json_object_get(sidecar, "entities");
	bool light = style_wants_light_colors(style);

	scenarios_style(scenarios, style, light);
	if (sidecar_kind(sidecar) == KIND_STACKED)
		layers_color(entities, style, light);
	shorts_set(scenarios, "label", SCENARIO_MAX_CHARS);
	shorts_set(entities, "name", (size_t)field_number(style, "process_name_max_len"));
	hosts_label(json_object_get(sidecar, "svchost"), entities);
	json_object_set_new(sidecar, "style", style);
	json_object_set_new(sidecar, "base_style", json_null());
}

/* The keys that differ from their defaults. A new reference. */
static json_t *style_changes(const json_t *user_style)
{
	json_t *defaults = style_resolve(NULL), *style = style_resolve(user_style), *value;
	const char *key;

	json_object_foreach (defaults, key, value)
		if (sidecar_values_equal(value, json_object_get(style, key)))
			json_object_del(style, key);
	json_decref(defaults);
	return style;
}

void sidecar_set_base_style(json_t *sidecar, const json_t *user_style)
{
	json_object_set_new(sidecar, "base_style", style_changes(user_style));
}

/* Each member of an object that is as it was before becomes as it is after. */
static void changes_merge(json_t *object, const json_t *before, const json_t *after)
{
	json_t *value, *item;
	const char *key;
	size_t i;

	json_object_foreach (object, key, value) {
		json_t *old = json_object_get(before, key), *new = json_object_get(after, key);

		if (sidecar_values_equal(value, old))
			json_object_set(object, key, new);
		else if (json_is_object(value))
			changes_merge(value, old, new);
		else
			json_array_foreach (value, i, item)
				changes_merge(item, json_array_get(old, i), json_array_get(new, i));
	}
}

static json_t *copy_styled(const json_t *sidecar, const json_t *user_style)
{
	json_t *copy = json_deep_copy(sidecar);

	sidecar_apply_style(copy, user_style);
	return copy;
}

bool sidecar_follow_style(json_t *sidecar, const json_t *user_style)
{
	json_t *base = json_object_get(sidecar, "base_style"), *changes = style_changes(user_style);
	bool changed = !sidecar_values_equal(base, changes);

	if (changed) {
		json_t *before = copy_styled(sidecar, base), *after = copy_styled(sidecar, changes);

		changes_merge(sidecar, before, after);
		json_object_set(sidecar, "base_style", changes);
		json_decref(before);
		json_decref(after);
	}
	json_decref(changes);
	return changed;
}
