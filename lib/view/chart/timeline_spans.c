/* The lanes of a timeline's notes and spans, which are bars with labels. */
#include <math.h>
#include <stdlib.h>

#include "view/chart/timeline_canvas.h"
#include "view/report/html.h"

enum { BAR_PX = 20, BAR_ROWS = 5, FEW_BARS = 8, LABEL_INSET_PX = 6 };

#define SPAN_COLOUR "#3b82f6"

struct bar {
	double start_ms, end_ms; /* from the run's start, and cut to its window */
	char *label, *title;
	unsigned row;
	bool has_room, is_after_label;
};

struct bars {
	VEC(struct bar) all;
	unsigned rows;
};

static void bars_add(struct bars *bars, const struct timeline *timeline, double start_ms,
		     double end_ms, struct bar bar)
{
	bar.start_ms = fmin(fmax(start_ms - timeline->start_ms, 0), timeline_length_ms(timeline));
	bar.end_ms =
		fmax(fmin(end_ms - timeline->start_ms, timeline_length_ms(timeline)), bar.start_ms);
	*VEC_PUSH(bars->all) = bar;
}

static void bars_find(struct bars *bars, const struct timeline_picture *picture,
		      const struct timeline *timeline, const char *kind)
{
	for (size_t i = 0; !kind && i < picture->note_count; i++) {
		const struct timeline_note *note = &picture->notes[i];

		if (note->text && !where_compare(&note->where, &timeline->where))
			bars_add(bars, timeline, note->start_ms, note->end_ms,
				 (struct bar){ .label = mem_strdup(note->text),
					       .title = mem_strdup(note->text) });
	}
	for (size_t i = 0; kind && i < timeline->spans.n; i++) {
		const struct timeline_span *span = &timeline->spans.v[i];
		struct strbuf label = { 0 }, title = { 0 };

		if (strcmp(span->kind, kind) != 0)
			continue;
		lane_add_span_text(&label, span, false);
		lane_add_span_text(&title, span, true);
		bars_add(bars, timeline, span->start_ms, span->end_ms,
			 (struct bar){ .label = strbuf_detach(&label),
				       .title = strbuf_detach(&title) });
	}
}

static int compare_bars(const void *left, const void *right)
{
	const struct bar *a = left, *b = right;

	if (a->start_ms != b->start_ms)
		return a->start_ms < b->start_ms ? -1 : 1;
	return strcmp(a->title, b->title);
}

static double label_px(const struct bar *bar)
{
	return LABEL_INSET_PX + canvas_text_px(bar->label);
}

/* Each goes in the first row that is free, or else in the last. A few bars also keep room for
 * their labels, which stand before the bar if they would run off a narrow picture. */
static void bars_arrange(struct bars *bars, const struct canvas *canvas)
{
	double ms_per_px = bars->all.n > FEW_BARS ? 0 : canvas->length_ms / CANVAS_NARROW_PX;
	double free_from[BAR_ROWS] = { 0 };

	VEC_SORT(bars->all, compare_bars);
	bars->rows = 1;
	for (size_t i = 0; i < bars->all.n; i++) {
		struct bar *bar = &bars->all.v[i];
		double label_ms = label_px(bar) * ms_per_px;

		bar->is_after_label =
			bar->start_ms + label_ms > canvas->length_ms && bar->start_ms > label_ms;

		double from = bar->start_ms - (bar->is_after_label ? label_ms : 0);
		double to = fmax(bar->end_ms, from + label_ms);

		while (bar->row + 1 < BAR_ROWS && free_from[bar->row] > from)
			bar->row++;
		bar->has_room = label_ms > 0 && free_from[bar->row] <= from;
		bar->is_after_label &= bar->has_room;
		free_from[bar->row] = fmax(free_from[bar->row], to);
		bars->rows = bar->row < bars->rows ? bars->rows : bar->row + 1;
	}
}

/* Among many bars, only those have a label that can hold it. */
static void label_draw(const struct canvas *canvas, const struct bar *bar)
{
	double share = (bar->end_ms - bar->start_ms) / canvas->length_ms;

	if (bar->has_room || share * CANVAS_WIDE_PX >= label_px(bar))
		html_add(
			canvas->out,
			"<text class=\"%s\" x=\"%.15g%%\" dx=\"%.1f\" y=\"%u\" text-anchor=\"%s\">%s</text>",
			bar->has_room || share * CANVAS_NARROW_PX >= label_px(bar) ? "" : "wide",
			canvas_percent(canvas, bar->start_ms),
			bar->is_after_label ? -1.0 * LABEL_INSET_PX : LABEL_INSET_PX,
			bar->row * BAR_PX + 14, bar->is_after_label ? "end" : "start", bar->label);
}

/* The edge at its start shows a bar that is too short to see. */
static void bar_draw(const struct canvas *canvas, const struct bar *bar, const char *colour)
{
	double x = canvas_percent(canvas, bar->start_ms);
	unsigned y = bar->row * BAR_PX + 1;

	html_add(canvas->out,
		 "<g class=\"bar\"><title>%s</title><rect x=\"%.15g%%\" y=\"%u\" width=\"%.15g%%\" "
		 "height=\"%u\" fill=\"%s\" opacity=\".3\"/><rect x=\"%.15g%%\" y=\"%u\" "
		 "width=\"2\" height=\"%u\" fill=\"%s\"/>",
		 bar->title, x, y, canvas_percent(canvas, bar->end_ms - bar->start_ms), BAR_PX - 2u,
		 colour, x, y, BAR_PX - 2u, colour);
	label_draw(canvas, bar);
	html_add(canvas->out, "</g>\n");
}

/* kind is NULL for the notes. */
static void bar_lane_add(struct canvas *canvas, const char *kind, const char *title)
{
	const struct timeline_picture *picture = canvas->picture;
	struct bars *by_run = mem_alloc(picture->count, sizeof(*by_run));
	bool is_trouble = !kind || !strcmp(kind, "hang"), has_any = false;

	for (size_t run = 0; run < picture->count; run++) {
		bars_find(&by_run[run], picture, &picture->timelines[run], kind);
		has_any |= by_run[run].all.n > 0;
	}
	for (size_t run = 0; has_any && run < picture->count; run++) {
		struct bars *bars = &by_run[run];
		struct words left_out =
			lane_words_left_out(&picture->timelines[run], kind ? kind : "");

		if (!run)
			canvas_add_heading(canvas, title, picture->count == 1 ? left_out.text : "",
					   NULL, 0);
		bars_arrange(bars, canvas);
		canvas_add_run_label(canvas, &picture->timelines[run], left_out.text);
		canvas_begin_strip(canvas, bars->rows * BAR_PX,
				   timeline_length_ms(&picture->timelines[run]), title);
		for (size_t i = 0; i < bars->all.n; i++) {
			bar_draw(canvas, &bars->all.v[i],
				 is_trouble ? CANVAS_TROUBLE_COLOUR : SPAN_COLOUR);
			free(bars->all.v[i].label);
			free(bars->all.v[i].title);
		}
		canvas_end_strip(canvas);
		free(bars->all.v);
	}
	free(by_run);
}

void canvas_add_spans(struct canvas *canvas)
{
	bar_lane_add(canvas, NULL, "Diagnoses");
	for (const struct span_lane *lane = span_lanes; lane->kind; lane++)
		bar_lane_add(canvas, lane->kind, lane->title);
}
