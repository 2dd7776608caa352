#include "stream/config/style.h"

#define FONT_LIST "\"Inter, Segoe UI, Helvetica Neue, Arial, sans-serif\""
/* Chosen to stay apart for colour-blind readers, which tests/unit/style.c measures. */
#define PALETTE                                                                                    \
	"[\"#2150dc\", \"#e8700c\", \"#0f9f8c\", \"#b41950\", \"#95aaff\", \"#2d274f\", "          \
	"\"#e0bf20\", \"#e982c7\", \"#684814\", \"#581eac\", \"#88dcb5\", \"#726c8b\"]"

/* clang-format off */
#define ENTRY(key, kind_, group_, control_, fallback_, help_) \
	.name = (key), .kind = (kind_), .group = (group_), .control = (control_), \
	.fallback = (fallback_), .help = (help_)
#define FONT(key, help) { ENTRY(key, KEY_TEXT, "Fonts", "font", FONT_LIST, help) }
#define COLOR(key, value, help) \
	{ ENTRY(key, KEY_TEXT, "Colors", "color", "\"" value "\"", help), .check = style_check_color }
#define NUMBER(key, group, value, low, high, help) \
	{ ENTRY(key, KEY_NUMBER, group, "number", #value, help), .min = (low), .max = (high) }
#define INTEGER(key, group, value, low, high, help) \
	{ ENTRY(key, KEY_INT, group, "number", #value, help), .min = (low), .max = (high) }
#define SIZE(key, value, help) NUMBER(key, "Sizes", value, 4, 96, help)
#define TOGGLE(key, group, value, help) { ENTRY(key, KEY_BOOL, group, "toggle", #value, help) }
#define MAP(key, keys, help) { ENTRY(key, KEY_MAP, "Layout", "map", NULL, help), .members = (keys) }

static const char *const image_formats[] = { "png", "svg", "pdf", "jpg", "jpeg", "webp", NULL };

static const struct key margin_keys[] = {
	NUMBER("left", "Layout", null, 0, STYLE_MAX_MARGIN, "Least space left of the plot, in pixels."),
	NUMBER("right", "Layout", null, 0, STYLE_MAX_MARGIN, "Least space right of the plot, in pixels."),
	NUMBER("bottom", "Layout", null, 0, STYLE_MAX_MARGIN, "Least space below the plot, in pixels."),
	NUMBER("legend_y", "Layout", null, STYLE_MIN_LEGEND_Y, STYLE_MAX_LEGEND_Y,
	       "A value of 1 or more puts the legend above the plot, a negative one below it, and any other beside it."),
	{ .kind = KEY_END },
};

static const struct key layout_keys[] = {
	MAP("ranked", margin_keys, "Margins of ranked charts, with the keys of bar_summary."),
	MAP("balls_only", margin_keys, "The same for charts with large markers."),
	MAP("bar_summary", margin_keys, "Margins of bar charts."),
	{ .kind = KEY_END },
};

const struct key style_keys[] = {
	{ ENTRY("image_format", KEY_TEXT, "Image", "select", "\"png\"",
		"The format that export_images writes beside the SVG."), .choices = image_formats },
	NUMBER("export_scale", "Image", 2, 0.25, 8, "Pixels of a PNG for each pixel of the chart."),

	FONT("title_font_family", "Font of the title."),
	FONT("subtitle_font_family", "Font of the subtitle."),
	FONT("axis_label_font_family", "Font of the label beside the value axis."),
	FONT("tick_label_font_family", "Font of the names and figures along the axes."),
	FONT("legend_font_family", "Font of the legend."),
	FONT("body_font_family", "Font of the svchost table and of the figures on bars."),
	FONT("unit_font_family", "Font of the unit."),
	FONT("ui_font_family", "Font of the notes."),

	SIZE("title_size", 24, "Size of the title, in pixels."),
	SIZE("subtitle_size", 14, "Size of the subtitle."),
	SIZE("axis_label_size", 12, "Size of the label beside the value axis."),
	SIZE("tick_label_size", 12, "Size of the names and figures along the axes."),
	SIZE("legend_font_size", 13, "Size of the legend."),
	SIZE("body_font_size", 12, "Size of the svchost table, the figures on bars and the notes."),
	SIZE("unit_font_size", 12, "Size of the unit."),

	COLOR("title_color", "#0f172a", "Color of the title and of headings."),
	COLOR("subtitle_color", "#64748b", "Color of the subtitle, the value axis and the notes."),
	COLOR("ui_text_color", "#334155", "Color of names, the legend and the svchost table."),
	COLOR("grid_color", "#e8edf3", "Color of the grid."),
	COLOR("chart_bg", "#ffffff", "Color of the background."),
	COLOR("marker_border_color", "#ffffff", "Color of the rim of markers."),
	COLOR("legend_border_color", "#cbd5e1", "Color of the frame of the legend."),
	COLOR("unit_font_color", "#64748b", "Color of the unit."),
	COLOR("axis_line_color", "#94a3b8", "Color of the axis, its ticks and the zero line."),

	NUMBER("chart_width", "Layout", 1280, 320, 8000, "Width in pixels, which grows if the labels need more."),
	NUMBER("chart_height", "Layout", 660, 200, 8000,
	       "Height without the notes and the svchost table, which grows if the labels need more."),
	NUMBER("top_margin", "Layout", null, 0, STYLE_MAX_MARGIN, "Least space above the plot, in pixels."),
	MAP("chart_layouts", layout_keys, "Margins for each chart type."),

	NUMBER("line_width", "Axes", 2, 0, 20, "Width of the lines of a ranked chart."),
	NUMBER("marker_size", "Axes", 8, 1, 60, "Width of a marker; large markers are 1.75 times that."),
	NUMBER("marker_border_width", "Axes", 1, 0, 10, "Width of the rim of markers."),
	NUMBER("grid_line_width", "Axes", 1, 0, 10, "Width of the grid; 0 for none."),
	NUMBER("axis_line_width", "Axes", 1, 0, 10, "Width of the axis and its ticks; 0 for none."),
	NUMBER("tick_length", "Axes", 0, 0, 40, "Length of the ticks."),
	NUMBER("tick_angle", "Axes", null, -90, 90,
	       "Clockwise angle of the names, where automatic means level if they fit, and otherwise -45."),
	TOGGLE("zero_line", "Axes", true, "Draw a line at zero if the axis does not already mark it."),

	INTEGER("process_name_max_len", "Labels", 32, 0, 200,
		"Names are shortened to this many characters but never fewer than 8, and 0 stands for 200."),
	TOGGLE("show_value_in_legend", "Labels", false, "Add each scenario's total to the legend."),
	TOGGLE("labels_bold", "Labels", false, "Set the names along the axis in bold."),

	NUMBER("legend_border_width", "Legends", 0, 0, 10, "Width of the frame of the legend."),
	NUMBER("legend_y_offset", "Legends", 0, -2, 2, "This is added to legend_y, which counts as 1 if it is automatic."),

	TOGGLE("show_subtitle", "Toggles", true, "Show the subtitle."),

	INTEGER("svchost_wrap_per_line", "Svchost", 3, 1, 100,
		"Most service names on one line of the svchost table."),
	TOGGLE("svchost_two_columns", "Svchost", false, "Split the svchost table into two columns."),

	{ ENTRY("color_sequence", KEY_LIST, "Sequences", "colors", PALETTE,
		"Colors of the scenarios, in order."), .check = style_check_color },
	{ ENTRY("marker_sequence", KEY_LIST, "Sequences", "markers", "null",
		"Markers of the scenarios, where automatic starts with circles and changes the shape after every six."),
	  .check = style_check_marker },
	{ .kind = KEY_END },
};
/* clang-format on */

static json_t *key_default(const struct key *key)
{
	return mem_check(json_loads(key->fallback, JSON_DECODE_ANY, NULL));
}

static bool value_is_set(const json_t *value)
{
	return value && !json_is_null(value) && !(json_is_array(value) && !json_array_size(value));
}

static json_t *keys_resolve(const struct key *keys, const json_t *user)
{
	json_t *style = mem_check(json_object());

	for (const struct key *key = keys; key->kind != KEY_END; key++) {
		const json_t *given = json_object_get(user, key->name);
		json_t *value;

		if (key->kind == KEY_MAP)
			value = keys_resolve(key->members, given);
		else if (value_is_set(given))
			value = mem_check(json_deep_copy(given));
		else
			value = key_default(key);
		json_object_set_new(style, key->name, value);
	}
	return style;
}

json_t *style_resolve(const json_t *user)
{
	return keys_resolve(style_keys, user);
}

static json_t *names_describe(const char *const *names)
{
	json_t *list = mem_check(json_array());

	for (; *names; names++)
		json_array_append_new(list, json_string(*names));
	return list;
}

static json_t *keys_describe(const struct key *keys)
{
	json_t *list = mem_check(json_array());

	for (const struct key *key = keys; key->kind != KEY_END; key++) {
		json_t *item =
			mem_check(json_pack("{ssssssss}", "name", key->name, "group", key->group,
					    "control", key->control, "help", key->help));

		if (key->kind == KEY_MAP)
			json_object_set_new(item, "members", keys_describe(key->members));
		else
			json_object_set_new(item, "default", key_default(key));
		if (key->kind == KEY_INT || key->kind == KEY_NUMBER) {
			json_object_set_new(item, "min", json_real(key->min));
			json_object_set_new(item, "max", json_real(key->max));
			json_object_set_new(item, "integer", json_boolean(key->kind == KEY_INT));
		}
		if (key->choices)
			json_object_set_new(item, "choices", names_describe(key->choices));
		else if (key->check == style_check_marker)
			json_object_set_new(item, "choices", names_describe(style_marker_names));
		json_array_append_new(list, item);
	}
	return list;
}

json_t *style_describe(void)
{
	return keys_describe(style_keys);
}
