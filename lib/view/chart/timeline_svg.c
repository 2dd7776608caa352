/* The picture of a timeline, and its lanes of tracks, which are stacked areas. */
#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "view/chart/timeline_canvas.h"
#include "view/report/html.h"

enum {
	COLUMNS = 1000,
	LEAST_COLUMNS = 250,
	USUAL_LAYERS = 5,
	LEGEND_CHARS = 36,
	PLOT_UNITS = 1000
};
enum { TALL_PX = 110, STRIP_PX = 48, PLAIN_PX = 33, MARGIN_PX = 20, TITLE_PX = 40 };

/* Each stands out on white and on the dark theme's panel. */
static const char *const palette[LANE_MAX_LAYERS] = {
	"#3b82f6", "#f08a24", "#22a573", "#a36bf0", "#e9609f",
	"#22b4d0", "#d4b012", "#a9744f", "#8bb52e", "#5b5fd6",
};

#define REST_COLOUR "#94a3b8"

struct painter {
	struct canvas canvas;
	struct map entities;
	VEC(size_t) colours; /* of those, in the palette */
};

/* An entity keeps its colour from lane to lane, unless another has it there. */
static void colours_choose(struct painter *p, const struct lane *lane, const char **colours)
{
	size_t known = p->entities.n, numbers[LANE_MAX_LAYERS], next = known;
	bool is_taken[LANE_MAX_LAYERS] = { 0 };

	for (size_t i = 0; i < lane->layer_count; i++) {
		numbers[i] = map_add_folded(&p->entities, lane->layers[i]);
		colours[i] = NULL;
		if (numbers[i] < known && !is_taken[p->colours.v[numbers[i]]]) {
			is_taken[p->colours.v[numbers[i]]] = true;
			colours[i] = palette[p->colours.v[numbers[i]]];
		}
	}
	for (size_t i = 0; i < lane->layer_count; i++) {
		if (colours[i])
			continue;
		while (is_taken[next % LANE_MAX_LAYERS])
			next++;
		is_taken[next % LANE_MAX_LAYERS] = true;
		colours[i] = palette[next % LANE_MAX_LAYERS];
		if (numbers[i] >= known)
			*VEC_PUSH(p->colours) = next % LANE_MAX_LAYERS;
	}
}

static double scale_top(double highest)
{
	static const double marks[] = { 1, 1.5, 2, 3, 4, 5, 6, 8, 10 };
	double power = pow(10, floor(log10(highest)));
	size_t i = 0;

	while (i + 1 < COUNT_OF(marks) && marks[i] * power < highest * (1 - 1e-6))
		i++;
	return marks[i] * power;
}

/* For the page's tooltip, to four digits. */
static void values_add(struct strbuf *out, const double *columns, size_t count)
{
	strbuf_adds(out, " data-values=\"");
	for (size_t i = 0; i < count; i++) {
		if (columns[i] == 0)
			strbuf_addc(out, '0');
		else if (fabs(columns[i]) < 1000)
			strbuf_addf(out, "%.4g", columns[i]);
		else if (!isnan(columns[i]))
			num_add(out, round(columns[i]));
		strbuf_addc(out, i + 1 < count ? ',' : '"');
	}
}

/* The area below the heights, with a column one unit wide. */
static void area_add(const struct canvas *canvas, const double *heights, size_t count, double top,
		     const struct lane_curve *curve, const char *colour, const char *prefix)
{
	struct strbuf *out = canvas->out;
	unsigned last = 0;

	html_add(out, "<path fill=\"%s\" d=\"M0 %u", colour, (unsigned)PLOT_UNITS);
	for (size_t i = 0; i < count; i++) {
		unsigned height = (unsigned)round(fmin(fmax(heights[i] / top, 0), 1) * PLOT_UNITS);

		if (height != last)
			html_add(out, "H%uV%u", (unsigned)i, PLOT_UNITS - height);
		last = height;
	}
	html_add(out, "H%uV%uz\"", (unsigned)count, (unsigned)PLOT_UNITS);
	if (!curve->track->entity)
		html_add(out, " opacity=\".7\"");
	else if (canvas->is_page)
		html_add(out, " data-name=\"%s%s\"", prefix, curve->track->entity);
	if (canvas->is_page)
		values_add(out, curve->columns, count);
	html_add(out, "/>\n");
}

/* The machine is drawn first, and then each sum of layers over it, down to the first layer alone.
 */
static void areas_add(const struct canvas *canvas, const struct lane *lane,
		      const struct lane_strip *strip, const char *const *colours)
{
	double *heights = mem_alloc(strip->columns, sizeof(*heights));
	double top = scale_top(lane->highest), ms = strip->machine.track->end_ms;

	ms -= strip->machine.track->start_ms;
	html_add(canvas->out,
		 "<svg class=\"plot\" width=\"%.15g%%\" viewBox=\"0 0 %.15g %u\" "
		 "preserveAspectRatio=\"none\" data-column-ms=\"%.15g\" data-unit=\"%s\">\n",
		 canvas_percent(canvas, ms), ms / strip->column_ms, (unsigned)PLOT_UNITS,
		 strip->column_ms, lane->unit);
	area_add(canvas, strip->machine.columns, strip->columns, top, &strip->machine, REST_COLOUR,
		 "");
	for (size_t layer = lane->layer_count; layer--;) {
		if (!strip->layers[layer].track)
			continue;
		for (size_t i = 0; i < strip->columns; i++)
			heights[i] = lane_stack_height(strip, layer + 1, i);
		area_add(canvas, heights, strip->columns, top, &strip->layers[layer],
			 colours[layer], lane->prefix);
	}
	html_add(canvas->out, "</svg>");
	free(heights);
}

/* Hangs shade every lane, to show what went on meanwhile. */
static void hangs_shade(const struct canvas *canvas, const struct timeline *timeline)
{
	html_add(canvas->out, "<g fill=\"" CANVAS_TROUBLE_COLOUR "\" opacity=\".14\">");
	for (size_t i = 0; i < timeline->spans.n; i++) {
		const struct timeline_span *span = &timeline->spans.v[i];
		double start = fmax(span->start_ms, timeline->start_ms);
		double width = canvas_percent(canvas, fmin(span->end_ms, timeline->end_ms) - start);

		if (!strcmp(span->kind, "hang") && width / 100 * CANVAS_WIDE_PX >= 1)
			html_add(canvas->out,
				 "<rect x=\"%.15g%%\" width=\"%.15g%%\" height=\"100%%\"/>",
				 canvas_percent(canvas, start - timeline->start_ms), width);
	}
	html_add(canvas->out, "</g>\n");
}

static void heading_add(struct painter *p, const struct lane *lane, const char *const *colours)
{
	struct legend_entry legend[LANE_MAX_LAYERS + 1] = { 0 };
	const struct lane_strip *only = p->canvas.picture->count == 1 ? lane->strips : NULL;
	size_t count = lane->layer_count;
	struct strlist labels = { 0 };
	char *note = str_format("0 to %s %s%s%s%s", words_figure(scale_top(lane->highest)).text,
				lane->unit, only ? " (" : "",
				only ? lane_words_amount(only->machine.track).text : "",
				only ? (only->machine.track->reduce ? ")" : " in all)") : "");

	lane_list_labels(lane, LEGEND_CHARS, &labels);
	for (size_t i = 0; i < count; i++) {
		legend[i] = (struct legend_entry){ labels.v[i], .colour = colours[i] };
		if (only && only->layers[i].track)
			legend[i].amount = lane_words_amount(only->layers[i].track);
	}
	if (count && lane->has_rest)
		legend[count++] = (struct legend_entry){ "others", .colour = REST_COLOUR };
	canvas_add_heading(&p->canvas, lane->title, note, legend, count);
	strlist_release(&labels);
	free(note);
}

static void area_lane_add(struct painter *p, const struct lane *lane)
{
	unsigned height = lane->is_tall ? TALL_PX : lane->layer_count ? STRIP_PX : PLAIN_PX;
	const char *colours[LANE_MAX_LAYERS];

	colours_choose(p, lane, colours);
	heading_add(p, lane, colours);
	for (size_t run = 0; run < p->canvas.picture->count; run++) {
		const struct timeline *timeline = &p->canvas.picture->timelines[run];
		const struct lane_strip *strip = &lane->strips[run];
		const struct track *machine = strip->machine.track;

		canvas_add_run_label(&p->canvas, timeline,
				     machine ? lane_words_amount(machine).text : "not recorded");
		if (!machine)
			continue;
		canvas_begin_strip(&p->canvas,
				   p->canvas.picture->count > 1 ? height * 2 / 3 : height,
				   timeline_length_ms(timeline), lane->title);
		hangs_shade(&p->canvas, timeline);
		areas_add(&p->canvas, lane, strip, colours);
		canvas_end_strip(&p->canvas);
	}
}

/* A lane that would be empty is only named. */
static void picture_draw(struct painter *p, const struct lanes *lanes)
{
	struct strbuf quiet = { 0 };

	canvas_add_axis(&p->canvas);
	canvas_add_spans(&p->canvas);
	for (const struct lane *lane = lanes->all.v; lane < lanes->all.v + lanes->all.n; lane++) {
		if (lane->highest > 0)
			area_lane_add(p, lane);
		else
			strbuf_addf(&quiet, "%s%s",
				    quiet.len ? "; " : "Zero throughout: ", lane->title);
	}
	canvas_add_axis(&p->canvas);
	if (p->canvas.picture->count > 1)
		canvas_add_label(&p->canvas, "Time counts from the start of each run's window.");
	if (!p->canvas.strips && !quiet.len)
		canvas_add_label(&p->canvas, "Nothing was recorded that the picture shows.");
	if (quiet.len)
		canvas_add_label(&p->canvas, quiet.p);
	strbuf_release(&quiet);
}

/* Gives the canvas as it is at the end. */
static struct canvas picture_add(struct strbuf *out, const struct timeline_picture *picture,
				 bool is_page)
{
	struct painter p = { .canvas = { out, picture, .is_page = is_page } };
	struct lanes lanes = { 0 };
	size_t columns = COLUMNS / picture->count;

	lanes_build(&lanes, picture, columns > LEAST_COLUMNS ? columns : LEAST_COLUMNS,
		    picture->shows_all ? LANE_MAX_LAYERS : USUAL_LAYERS);
	p.canvas.start_ms = picture->count == 1 ? picture->timelines->start_ms : 0;
	p.canvas.length_ms = fmax(lanes.length_ms, 1e-3);
	picture_draw(&p, &lanes);
	lanes_release(&lanes);
	map_release(&p.entities);
	free(p.colours.v);
	return p.canvas;
}

void timeline_add_figure(struct strbuf *out, const struct timeline_picture *picture)
{
	struct strbuf body = { 0 };
	struct canvas canvas =
		picture->count ? picture_add(&body, picture, true) : (struct canvas){ 0 };

	if (canvas.strips) {
		html_add(
			out,
			"<figure class=\"timeline\" data-start-ms=\"%.15g\" data-length-ms=\"%.15g\" "
			"data-prefix=\"%s\">\n",
			canvas.start_ms, canvas.length_ms, picture->count > 1 ? "start+" : "");
		strbuf_add(out, body.p, body.len);
		html_add(out, "</figure>\n");
	}
	strbuf_release(&body);
}

void timeline_add_svg(struct strbuf *out, const struct timeline_picture *picture, const char *title)
{
	struct strbuf body = { 0 };
	unsigned body_px = picture_add(&body, picture, false).y;
	unsigned width = CANVAS_WIDE_PX + 2 * MARGIN_PX, height = TITLE_PX + body_px + MARGIN_PX;

	html_add(out,
		 "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
		 "viewBox=\"0 0 %u %u\" color=\"#1e293b\" fill=\"currentColor\" font-size=\"12\" "
		 "font-family=\"Inter, 'Segoe UI', system-ui, sans-serif\">\n<title>%s</title>\n"
		 "<style>@media (prefers-color-scheme: dark) "
		 "{ :root { color: #dbe3ee } .paper { fill: #151c2c } }</style>\n"
		 "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
		 "<text x=\"%u\" y=\"28\" font-size=\"16\" font-weight=\"600\">%s</text>\n"
		 "<svg x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\">\n",
		 width, height, width, height, title, (unsigned)MARGIN_PX, title,
		 (unsigned)MARGIN_PX, (unsigned)TITLE_PX, (unsigned)CANVAS_WIDE_PX, body_px);
	strbuf_add(out, body.p, body.len);
	html_add(out, "</svg>\n</svg>\n");
	strbuf_release(&body);
}
