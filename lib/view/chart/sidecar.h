/* <trace_type>/<metric>.editor.json: all that is needed to draw one chart. It is the only contract
 * between gnuplot's images and the charts in the browser. Order, labels, colours and values are
 * settled here; tests/data/chart_cases.json holds both renderers to the same axes, stacks and
 * texts. etw-style(5) describes it for users.
 *
 *   format        "etwpipe-chart"
 *   version       SIDECAR_VERSION
 *   trace_type, metric
 *   kind          along the x axis   drawn
 *     ranked      entities           a marker per scenario, joined by lines
 *     balls_only  entities           a large marker per scenario
 *     grouped     entities           a bar per scenario
 *     merged      scenarios          a bar: the scenario's total; there are no entities
 *     aggregate   scenarios          a large marker: the same
 *     stacked     scenarios          a bar of the entities' cells, the first at the bottom; the
 *                                    total is a line across it, with a whisker and a figure
 *   title, subtitle (unless style.show_subtitle is false), axis_label (beside the y axis), unit
 *   data_note     shown on every chart; may be ""
 *   notes         lines below the chart
 *   plotted       mean_value, median_value or peak_value: how a cell's value comes from its runs
 *   entity_label  a plural, such as "processes"
 *   entity_count  how many entities there were before the top N were chosen
 *   top           null, or the last rank that is drawn where entities are along the x axis
 *   log           the value axis is logarithmic, unless the chart is stacked
 *   scenarios     in order:
 *     name, label (in full), short (shortened, distinct)
 *     color, dark_color (for a dark page), marker
 *     slot        its index into style.color_sequence and marker_sequence, which repeat; the same
 *                 in every chart of a study
 *     baseline
 *     hidden      not drawn; at least one scenario is
 *     measured    if false its cells are null, and the legend adds "(not measured)"
 *     total       a cell, or null; style.show_value_in_legend adds its value to the legend
 *   entities      from left to right:
 *     name (in full), short (shortened, distinct)
 *     rank        from 1; the top N are those with a rank up to N
 *     recorder    the cost of recording: the label gets a dagger, which a note explains
 *     hidden      not drawn, though the totals include it
 *     in_total    false for what the total leaves out, such as standby memory
 *     color, dark_color   only if stacked
 *     cells       one per scenario. Null is a gap, never zero: not seen or not measured
 *   svchost       rows of the table below the chart:
 *     entity (an entity's name), short (its label), services
 *     presence    one per scenario: exact (filled dot), regrouped (hollow), absent (blank) or
 *                 unknown (?)
 *   margins       left, right, bottom, legend_y: the block's own, each null or in place of that in
 *                 style.chart_layouts (bar_summary for bars, balls_only for aggregate)
 *   style         every key of style_keys; null where the default is "automatic"
 *   base_style    what the style.yaml beside the config changed of the defaults when it was last
 *                 applied; null if the style came from elsewhere
 *   checksum      of the file as etw-plot made it (base/seal.h); older sidecars have none
 *
 * A cell is { value, runs, values, present }: the plotted figure, each run's name and value, and in
 * how many runs it was seen. Its whisker goes from the least of values to the greatest, if
 * they differ.
 *
 * Colours are CSS colours and markers are Plotly's names, both as config/style.h checks them. */
#ifndef VIEW_CHART_SIDECAR_H
#define VIEW_CHART_SIDECAR_H

#include <jansson.h>
#include <math.h>

#include "base/str.h"

#define SIDECAR_FORMAT "etwpipe-chart"
#define SIDECAR_VERSION 1
#define SIDECAR_SUFFIX ".editor.json"
#define SIDECAR_MAX_BYTES ((size_t)64 << 20)
#define SIDECAR_MAX_VALUE 1e100 /* so that no sum or scale overflows */

enum sidecar_kind {
	KIND_RANKED,
	KIND_BALLS_ONLY,
	KIND_GROUPED,
	KIND_MERGED,
	KIND_AGGREGATE,
	KIND_STACKED,
};

enum sidecar_dot { DOT_EXACT, DOT_REGROUPED, DOT_ABSENT, DOT_UNKNOWN };

/* In the order of the enums, each ending in NULL. */
extern const char *const sidecar_kind_names[];
extern const char *const sidecar_dot_names[];

/* Each gives a new reference in which every field above is present and of its type, or NULL.
 * *foreign says that the file is another program's, such as ETWView's, rather than damaged. */
json_t *sidecar_load(const char *path, bool *foreign, struct err *err); /* errors name the file */
json_t *sidecar_parse(struct span text, bool *foreign, struct err *err);

/* Checks one in place, and fills in what a hand may have left out. */
int sidecar_check(json_t *sidecar, struct err *err);
/* With seal, the file counts as unedited. Without, it keeps any checksum that it was read with. */
int sidecar_save(const char *path, json_t *sidecar, bool seal, struct err *err);
/* As json_equal(), but 2 equals 2.0, since a browser writes both alike. */
bool sidecar_values_equal(const json_t *a, const json_t *b);

enum sidecar_kind sidecar_kind(const json_t *sidecar);
/* "<trace_type>/<metric>.editor.json", safe below the output folder. The caller frees it. */
char *sidecar_relative_path(const json_t *sidecar);
/* Adds the relative paths of the sidecars in an output folder, in natural order. */
int sidecar_list(const char *dir, struct strlist *paths, struct err *err);

/* The fields of a checked sidecar or style. Each is "", NaN or false for a null. */

static inline const char *field_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static inline double field_number(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline bool field_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

#endif
