#include "view/chart/timeline_canvas.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "view/chart/label.h"
#include "view/report/html.h"

enum { MOST_TICKS = 12, AXIS_PX = 20, LINE_PX = 18, LANE_GAP_PX = 10 };
enum { SWATCH_PX = 16, ENTRY_GAP_PX = 14 };

#define MINUTE_MS 60e3
#define HOUR_MS 3600e3

double canvas_text_px(const char *text)
{
	return label_width(text, &(struct font){ "sans-serif", .size = 12 });
}

double canvas_percent(const struct canvas *canvas, double ms)
{
	return round(ms / canvas->length_ms * 1e6) / 1e4;
}

static void heading_add_to_page(struct strbuf *out, const char *title, const char *note,
				const struct legend_entry *legend, size_t count)
{
	html_add(out, "<p class=\"timeline-heading\"><span><b>%s</b> %s</span>", title, note);
	for (size_t i = 0; i < count; i++)
		html_add(out, " <span><i style=\"background:%s\"></i>%s <small>%s</small></span>",
			 legend[i].colour, legend[i].name, legend[i].amount.text);
	html_add(out, "</p>\n");
}

void canvas_add_heading(struct canvas *canvas, const char *title, const char *note,
			const struct legend_entry *legend, size_t count)
{
	if (canvas->is_page) {
		heading_add_to_page(canvas->out, title, note, legend, count);
		return;
	}

	double x = canvas_text_px(title) + canvas_text_px(note);

	canvas->y += LANE_GAP_PX + LINE_PX;
	html_add(canvas->out,
		 "<text y=\"%u\"><tspan font-weight=\"600\">%s</tspan> "
		 "<tspan opacity=\".75\">%s</tspan>",
		 canvas->y - 5, title, note);
	for (const struct legend_entry *entry = legend; entry < legend + count; entry++) {
		double width = SWATCH_PX + ENTRY_GAP_PX + canvas_text_px(entry->name) +
			       canvas_text_px(entry->amount.text);
		bool wraps = x + width > CANVAS_WIDE_PX;

		if (wraps) {
			canvas->y += LINE_PX;
			html_add(canvas->out, "</text>\n<text y=\"%u\">", canvas->y - 5);
		}
		html_add(canvas->out,
			 "<tspan dx=\"%u\" fill=\"%s\">&#9632;</tspan> %s "
			 "<tspan opacity=\".75\">%s</tspan>",
			 wraps ? 0u : ENTRY_GAP_PX, entry->colour, entry->name, entry->amount.text);
		x = wraps ? width : x + width;
	}
	html_add(canvas->out, "</text>\n");
}

void canvas_add_label(struct canvas *canvas, const char *text)
{
	canvas->y += LINE_PX;
	if (canvas->is_page)
		html_add(canvas->out, "<p class=\"timeline-label\">%s</p>\n", text);
	else
		html_add(canvas->out, "<text y=\"%u\" font-size=\"11\" opacity=\".75\">%s</text>\n",
			 canvas->y - 4, text);
}

void canvas_add_run_label(struct canvas *canvas, const struct timeline *timeline, const char *note)
{
	const struct config *config = canvas->picture->config;
	const struct where *where = &timeline->where;

	if (canvas->picture->count < 2)
		return;

	bool has_types = false;

	for (size_t i = 0; i < canvas->picture->count; i++)
		has_types |= !str_equal(canvas->picture->timelines[i].where.trace_type,
					where->trace_type);

	char *text = str_format(
		"%s%s%s, %s%s%s", has_types ? where->trace_type : "", has_types ? ", " : "",
		config ? config_scenario_label(config, where->scenario) : where->scenario,
		words_or(where->run, ""), *note ? ": " : "", note);

	canvas_add_label(canvas, text);
	free(text);
}

/* A narrow page hides every other label, and one that would be cut off. timeline.js chooses ticks
 * in the same way when it zooms. */
static void ticks_add(const struct canvas *canvas, bool has_labels)
{
	double length = canvas->length_ms;
	double unit = length > 3 * HOUR_MS ? HOUR_MS : length > 10 * MINUTE_MS ? MINUTE_MS : 1000;
	double step = track_round_step(length / unit / MOST_TICKS);
	double first = ceil(canvas->start_ms / unit / step);

	html_add(canvas->out, "<g class=\"ticks\">");
	for (int i = 0; i <= MOST_TICKS; i++) {
		double value = num_rounded((first + i) * step) + 0.0;
		double x = canvas_percent(canvas, value * unit - canvas->start_ms);

		if (!(x <= 100))
			break;
		html_add(canvas->out,
			 "<line x1=\"%.15g%%\" x2=\"%.15g%%\" y2=\"100%%\" stroke=\"currentColor\" "
			 "opacity=\".14\"/>",
			 x, x);
		if (has_labels && x <= 95)
			html_add(
				canvas->out,
				"<text class=\"%s\" x=\"%.15g%%\" dx=\"4\" y=\"14\" opacity=\".75\">"
				"%.15g %s</text>",
				fmod(first + i, 2) != 0 || x > 87 ? "wide" : "", x, value,
				unit == HOUR_MS	    ? "h"
				: unit == MINUTE_MS ? "min"
						    : "s");
	}
	html_add(canvas->out, "</g>");
}

static void svg_begin(struct canvas *canvas, const char *class_name, unsigned height)
{
	html_add(canvas->out, "<svg class=\"%s\" width=\"100%%\" height=\"%u\"", class_name,
		 height);
	if (!canvas->is_page)
		html_add(canvas->out, " y=\"%u\"", canvas->y);
	canvas->y += height;
}

void canvas_add_axis(struct canvas *canvas)
{
	svg_begin(canvas, "timeline-axis", AXIS_PX);
	html_add(canvas->out, ">");
	ticks_add(canvas, true);
	html_add(canvas->out, "</svg>\n");
}

void canvas_begin_strip(struct canvas *canvas, unsigned height, double run_ms, const char *what)
{
	canvas->strips++;
	svg_begin(canvas, "timeline-strip", height);
	html_add(canvas->out, " role=\"img\" aria-label=\"%s\">", what);
	ticks_add(canvas, false);
	html_add(canvas->out,
		 "<svg class=\"time\" width=\"100%%\">"
		 "<rect width=\"%.15g%%\" height=\"100%%\" opacity=\".05\"/>\n",
		 canvas_percent(canvas, run_ms));
}

void canvas_end_strip(struct canvas *canvas)
{
	html_add(canvas->out, "</svg></svg>\n");
}
