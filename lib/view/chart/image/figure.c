#include "view/chart/image/figure.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/num.h"
#include "view/chart/image/palette.h"

#define HEAD_MAX_CHARS 24
#define SIDE_PADDING 40.0
#define STRIPE_STRENGTH 0.45 /* of grid_color */
#define HEADING_SCALE 1.3
#define DOT_SCALE 1.2

static size_t size_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

static const char *text_keep(struct figure *fig, const char *text, size_t max_chars,
			     const char *suffix)
{
	char *clean = label_clean(text, max_chars);
	char *whole = str_format("%s%s", clean, suffix);
	const char *kept = arena_strdup(&fig->arena, whole);

	free(whole);
	free(clean);
	return kept;
}

static struct plotted_cell cell_read(struct figure *fig, const json_t *cell)
{
	double value = field_number(cell, "value");
	struct plotted_cell read = { value, "", NAN, NAN };
	struct strbuf text = { 0 };
	const json_t *run;
	size_t i;

	json_array_foreach (json_object_get(cell, "values"), i, run) {
		read.low = fmin(read.low, json_number_value(run));
		read.high = fmax(read.high, json_number_value(run));
	}
	if (!isnan(value))
		num_add_readable(&text, value);
	read.text = arena_strdup(&fig->arena, strbuf_str(&text));
	strbuf_release(&text);
	return read;
}

static void scenarios_read(struct figure *fig, const json_t *list)
{
	struct strlist shorts = { 0 };

	for (size_t i = 0; i < size_min(json_array_size(list), FIGURE_MAX_SCENARIOS); i++) {
		const json_t *scenario = json_array_get(list, i);
		struct figure_item *item = VEC_PUSH(fig->scenarios);

		item->label = text_keep(fig, field_text(scenario, "short"), LABEL_MAX_CHARS,
					field_flag(scenario, "measured") ? "" : " (not measured)");
		item->full = text_keep(fig, field_text(scenario, "label"), FIGURE_MAX_CHARS, "");
		item->rgb = palette_item_color(fig->style, scenario, fig->background);
		item->hatch = (unsigned)json_integer_value(json_object_get(scenario, "hatch"));
		item->total = cell_read(fig, json_object_get(scenario, "total"));
		style_parse_marker(field_text(scenario, "marker"), &item->marker);
		strlist_add(&shorts, field_text(scenario, "short"));
	}
	label_shorten_all(&shorts, HEAD_MAX_CHARS, &fig->heads);
	strlist_release(&shorts);
	if (json_array_size(list) > FIGURE_MAX_SCENARIOS)
		strlist_take(&fig->notes,
			     str_format("This image shows the first %d of %zu scenarios.",
					FIGURE_MAX_SCENARIOS, json_array_size(list)));
}

static void entity_read(struct figure *fig, const json_t *entity)
{
	struct figure_item *item = VEC_PUSH(fig->entities);

	item->label = text_keep(fig, field_text(entity, "short"), LABEL_MAX_CHARS,
				field_flag(entity, "recorder") ? " †" : "");
	item->full = text_keep(fig, field_text(entity, "name"), FIGURE_MAX_CHARS, "");
	item->rgb = palette_item_color(fig->style, entity, fig->background);
	item->hatch = (unsigned)json_integer_value(json_object_get(entity, "hatch"));
	item->cells = arena_alloc(&fig->arena, fig->scenarios.n, sizeof(*item->cells));
	for (size_t s = 0; s < fig->scenarios.n; s++)
		item->cells[s] =
			cell_read(fig, json_array_get(json_object_get(entity, "cells"), s));
}

/* The worst rank that there is room for. */
static double rank_limit(struct figure *fig, const json_t *list, size_t room)
{
	VEC(double) ranks = { 0 };
	double limit = INFINITY;
	const json_t *entity;
	size_t i;

	json_array_foreach (list, i, entity)
		if (!field_flag(entity, "hidden"))
			*VEC_PUSH(ranks) = field_number(entity, "rank");
	if (ranks.n > room) {
		VEC_SORT(ranks, num_compare);
		limit = ranks.v[room - 1];
		strlist_take(
			&fig->notes,
			str_format("This image shows only the top %zu of the chart's %zu names.",
				   room, ranks.n));
	}
	free(ranks.v);
	return limit;
}

static void host_read(struct figure *fig, const json_t *row)
{
	const json_t *services = json_object_get(row, "services");
	size_t count = json_array_size(services);
	struct figure_host *host = VEC_PUSH(fig->hosts);

	host->label = text_keep(fig, field_text(row, "short"), LABEL_MAX_CHARS, "");
	for (size_t i = 0; i < size_min(count, FIGURE_MAX_SERVICES); i++)
		strlist_take(&host->services,
			     label_clean(json_string_value(json_array_get(services, i)),
					 LABEL_MAX_CHARS));
	if (count > FIGURE_MAX_SERVICES)
		strlist_take(&host->services,
			     str_format("and %zu more", count - FIGURE_MAX_SERVICES));
	host->dots = arena_alloc(&fig->arena, fig->scenarios.n, sizeof(*host->dots));
	for (size_t s = 0; s < fig->scenarios.n; s++) {
		const json_t *dot = json_array_get(json_object_get(row, "presence"), s);

		host->dots[s] =
			(enum sidecar_dot)name_index(sidecar_dot_names, json_string_value(dot));
	}
}

/* Those that there is room for, and their rows of the svchost table. */
static void entities_read(struct figure *fig, const json_t *sidecar)
{
	const json_t *list = json_object_get(sidecar, "entities"), *entity, *row;
	size_t marks = fig->scenarios.n > FIGURE_MANY_SCENARIOS && fig->kind != KIND_STACKED
			       ? FIGURE_SCREEN_MARKS
			       : FIGURE_MAX_MARKS;
	size_t room = size_min(FIGURE_MAX_ENTITIES, marks / fig->scenarios.n);
	double limit = rank_limit(fig, list, room);
	struct map names = { 0 };
	size_t i;

	json_array_foreach (list, i, entity) {
		if (field_flag(entity, "hidden") || field_number(entity, "rank") > limit ||
		    fig->entities.n == room)
			continue;
		entity_read(fig, entity);
		map_add(&names, span_of(field_text(entity, "name")));
	}
	json_array_foreach (json_object_get(sidecar, "svchost"), i, row)
		if (fig->hosts.n < fig->entities.n &&
		    map_find(&names, span_of(field_text(row, "entity"))) != MAP_NONE)
			host_read(fig, row);
	map_release(&names);
}

static void captions_read(struct figure *fig, const json_t *sidecar)
{
	const json_t *notes = json_object_get(sidecar, "notes");
	const char *subtitle =
		field_flag(fig->style, "show_subtitle") ? field_text(sidecar, "subtitle") : "";
	const char *data_note =
		text_keep(fig, field_text(sidecar, "data_note"), FIGURE_MAX_CHARS, "");
	char *ending = str_format("%s%s", *subtitle && *data_note ? " · " : "", data_note);

	fig->title = text_keep(fig, field_text(sidecar, "title"), FIGURE_MAX_CHARS, "");
	fig->subtitle = text_keep(fig, subtitle, FIGURE_MAX_CHARS, ending);
	fig->axis_label = text_keep(fig, field_text(sidecar, "axis_label"), LABEL_MAX_CHARS, "");
	fig->unit = text_keep(fig, field_text(sidecar, "unit"), LABEL_MAX_CHARS, "");
	for (size_t i = 0; i < size_min(json_array_size(notes), FIGURE_MAX_NOTES); i++)
		strlist_take(&fig->notes, label_clean(json_string_value(json_array_get(notes, i)),
						      FIGURE_MAX_CHARS));
	free(ending);
}

/* The block's value, else the style's, within the style's range. */
static double margin_read(const struct figure *fig, const json_t *sidecar, const char *name)
{
	enum chart_type markers = fig->kind == KIND_RANKED ? CHART_RANKED : CHART_BALLS_ONLY;
	const char *type = chart_type_names[fig->has_markers ? markers : CHART_BAR_SUMMARY];
	const json_t *styles = json_object_get(fig->style, "chart_layouts");
	double own = field_number(json_object_get(sidecar, "margins"), name);

	if (isnan(own))
		return field_number(json_object_get(styles, type), name);
	if (str_equal(name, "legend_y"))
		return fmax(STYLE_MIN_LEGEND_Y, fmin(own, STYLE_MAX_LEGEND_Y));
	return fmin(own, STYLE_MAX_MARGIN);
}

static struct pen pen_read(const struct figure *fig, const char *role, const char *family_key,
			   const char *size_key, const char *color_key)
{
	return (struct pen){ .role = role,
			     .font = { field_text(fig->style, family_key),
				       figure_style(fig, size_key), false },
			     .rgb = figure_color(fig, color_key) };
}

static struct pen body_pen_read(const struct figure *fig, const char *role, const char *color_key)
{
	return pen_read(fig, role, "body_font_family", "body_font_size", color_key);
}

static void pens_read(const struct figure *fig, struct figure_pens *pens)
{
	*pens = (struct figure_pens){
		.title = pen_read(fig, "title", "title_font_family", "title_size", "title_color"),
		.subtitle = pen_read(fig, "subtitle", "subtitle_font_family", "subtitle_size",
				     "subtitle_color"),
		.unit = pen_read(fig, "unit", "unit_font_family", "unit_font_size",
				 "unit_font_color"),
		.note = pen_read(fig, "note", "ui_font_family", "body_font_size", "subtitle_color"),
		.legend = pen_read(fig, "legend", "legend_font_family", "legend_font_size",
				   "ui_text_color"),
		.tick = pen_read(fig, "tick", "tick_label_font_family", "tick_label_size",
				 "subtitle_color"),
		.axis_label = pen_read(fig, "axis-label", "axis_label_font_family",
				       "axis_label_size", "subtitle_color"),
		.name = pen_read(fig, fig->by_scenario ? "scenario" : "entity",
				 "tick_label_font_family", "tick_label_size", "ui_text_color"),
		.value = body_pen_read(fig, "value", "ui_text_color"),
		.heading = body_pen_read(fig, "heading", "title_color"),
		.dot_key = body_pen_read(fig, "dot-key", "subtitle_color"),
		.table_head = body_pen_read(fig, "table-head", "subtitle_color"),
		.host = body_pen_read(fig, "host", "title_color"),
		.services = body_pen_read(fig, "services", "ui_text_color"),
		.dot = body_pen_read(fig, "dot", "ui_text_color"),
	};
	pens->title.font.bold = pens->heading.font.bold = pens->table_head.font.bold = true;
	pens->name.font.bold = field_flag(fig->style, "labels_bold");
	pens->value.font.bold = fig->by_scenario;
	pens->heading.font.size *= HEADING_SCALE;
	pens->dot.font.size *= DOT_SCALE;
	pens->unit.align = pens->tick.align = ALIGN_RIGHT;
	pens->axis_label.align = pens->name.align = pens->value.align = pens->dot.align =
		ALIGN_CENTER;
	pens->axis_label.angle = -90;
}

void figure_init(struct figure *fig, const json_t *sidecar)
{
	enum sidecar_kind kind = sidecar_kind(sidecar);
	struct color background = { 0 };

	*fig = (struct figure){ .kind = kind, .style = json_object_get(sidecar, "style") };
	fig->has_markers = kind == KIND_RANKED || kind == KIND_BALLS_ONLY || kind == KIND_AGGREGATE;
	fig->by_scenario = kind == KIND_MERGED || kind == KIND_AGGREGATE || kind == KIND_STACKED;
	style_parse_color(field_text(fig->style, "chart_bg"), &background);
	fig->transparent = background.alpha == 0;
	fig->background = palette_ground(fig->style);
	fig->stripe = rgb_mix(figure_color(fig, "grid_color"), fig->background, STRIPE_STRENGTH);
	fig->padding = fmin(SIDE_PADDING, figure_style(fig, "chart_width") / 32);
	fig->left = margin_read(fig, sidecar, "left");
	fig->right = margin_read(fig, sidecar, "right");
	fig->bottom = margin_read(fig, sidecar, "bottom");
	fig->legend_y = margin_read(fig, sidecar, "legend_y");
	pens_read(fig, &fig->pens);
	captions_read(fig, sidecar);
	scenarios_read(fig, json_object_get(sidecar, "scenarios"));
	if (kind != KIND_MERGED && kind != KIND_AGGREGATE)
		entities_read(fig, sidecar);
}

void figure_release(struct figure *fig)
{
	for (size_t i = 0; i < fig->hosts.n; i++)
		strlist_release(&fig->hosts.v[i].services);
	strlist_release(&fig->notes);
	strlist_release(&fig->heads);
	free(fig->hosts.v);
	free(fig->entities.v);
	free(fig->scenarios.v);
	arena_release(&fig->arena);
}

double figure_style(const struct figure *fig, const char *key)
{
	return field_number(fig->style, key);
}

uint32_t figure_color(const struct figure *fig, const char *key)
{
	return palette_color(fig->style, key, fig->background);
}
