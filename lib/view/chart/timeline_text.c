/* Timelines as text: bar charts for a terminal, and CSV. */
#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/num.h"
#include "base/utf.h"
#include "view/chart/timeline_lanes.h"

enum { LABEL_CELLS = 24, COLUMNS = 40, USUAL_LAYERS = 3, SPANS_LISTED = 5, HEIGHTS = 8 };
enum { LOWEST_BLOCK = 0x2581 };

static void pad(struct strbuf *out, size_t used, size_t wanted)
{
	strbuf_addf(out, "%*s", used < wanted ? (int)(wanted - used) : 0, "");
}

static void label_add(struct strbuf *out, const char *indent, const char *name)
{
	struct strbuf printable = { 0 };
	size_t start = out->len, room = LABEL_CELLS - strlen(indent) - 1;

	utf_add_printable(&printable, span_of(name));
	strbuf_adds(out, indent);
	if (utf_width(strbuf_span(&printable)) <= room)
		strbuf_adds(out, strbuf_str(&printable));
	else
		words_add_shortened(out, printable.p, room - 10, 7);
	pad(out, utf_width((struct span){ out->p + start, out->len - start }), LABEL_CELLS);
	strbuf_release(&printable);
}

static void curve_add(struct strbuf *out, const struct lane_curve *curve, size_t columns,
		      double top)
{
	for (size_t i = 0; i < columns; i++) {
		double height = ceil(curve->columns[i] / top * HEIGHTS - 1e-9);

		if (curve->columns[i] > 0)
			utf_add(out, LOWEST_BLOCK + (uint32_t)fmin(fmax(height, 1), HEIGHTS) - 1);
		else
			strbuf_addc(out, ' ');
	}
	strbuf_addf(out, "  %s\n", lane_words_amount(curve->track).text);
}

static void lane_add(struct strbuf *out, const struct lane *lane)
{
	const struct lane_strip *strip = lane->strips;
	struct strlist labels = { 0 };

	lane_list_labels(lane, LABEL_CELLS - 3, &labels);
	label_add(out, "", lane->title);
	curve_add(out, &strip->machine, strip->columns, lane->highest);
	for (size_t i = 0; i < lane->layer_count; i++) {
		if (!strip->layers[i].track)
			continue;
		label_add(out, "  ", labels.v[i]);
		curve_add(out, &strip->layers[i], strip->columns, lane->highest);
	}
	strlist_release(&labels);
}

/* The longest first, and then by time. */
static int compare_spans(const void *left, const void *right)
{
	const struct timeline_span *a = *(const void *const *)left,
				   *b = *(const void *const *)right;
	double a_ms = fmax(0, a->end_ms - a->start_ms), b_ms = fmax(0, b->end_ms - b->start_ms);

	return a_ms != b_ms ? (a_ms > b_ms ? -1 : 1) : (a > b) - (a < b);
}

static int compare_places(const void *left, const void *right)
{
	const struct timeline_span *a = *(const void *const *)left,
				   *b = *(const void *const *)right;

	return (a > b) - (a < b);
}

static void spans_add(struct strbuf *out, const struct timeline *timeline,
		      const struct span_lane *lane, double column_ms, size_t columns)
{
	VEC(const struct timeline_span *) all = { 0 };
	struct strbuf text = { 0 };

	for (size_t i = 0; i < timeline->spans.n; i++)
		if (!strcmp(timeline->spans.v[i].kind, lane->kind))
			*VEC_PUSH(all) = &timeline->spans.v[i];
	if (!all.n)
		return;
	label_add(out, "", lane->title);
	for (size_t column = 0; column < columns; column++) {
		double from = timeline->start_ms + (double)column * column_ms;
		bool is_covered = false;

		for (size_t i = 0; i < all.n; i++)
			is_covered |= !(all.v[i]->start_ms >= from + column_ms) &&
				      !(all.v[i]->end_ms < from);
		strbuf_addc(out, is_covered ? '=' : ' ');
	}

	struct words left_out = lane_words_left_out(timeline, lane->kind);

	strbuf_addf(out, "  %zu%s%s\n", all.n, *left_out.text ? ", " : "", left_out.text);

	size_t listed = all.n < SPANS_LISTED ? all.n : SPANS_LISTED;

	VEC_SORT(all, compare_spans);
	mem_sort(all.v, listed, sizeof(*all.v), compare_places);
	for (size_t i = 0; i < listed; i++) {
		strbuf_truncate(&text, 0);
		lane_add_span_text(&text, all.v[i], true);
		strbuf_adds(out, "  ");
		utf_add_printable(out, strbuf_span(&text));
		strbuf_addc(out, '\n');
	}
	strbuf_release(&text);
	free(all.v);
}

/* A tick every ten columns, with the time at which its column starts. */
static void axis_add(struct strbuf *out, double start_ms, double column_ms, size_t columns)
{
	size_t start = out->len;

	for (size_t column = 0; column < columns; column += 10) {
		pad(out, out->len - start, LABEL_CELLS + column);
		strbuf_addf(out, "|%s s",
			    words_figure(round(start_ms + (double)column * column_ms) / 1000).text);
	}
	strbuf_addc(out, '\n');
}

/* For a terminal, and of one run. */
static void timeline_add_bars(struct strbuf *out, const struct timeline_picture *picture,
			      const char *title)
{
	const struct timeline *timeline = picture->timelines;
	struct lanes lanes = { 0 };

	lanes_build(&lanes, picture, COLUMNS, picture->shows_all ? LANE_MAX_LAYERS : USUAL_LAYERS);

	size_t columns = lanes.all.n ? lanes.all.v->strips->columns : COLUMNS;
	double column_ms = lanes.all.n ? lanes.all.v->strips->column_ms : lanes.length_ms / COLUMNS;

	utf_add_printable(out, span_of(title));
	strbuf_addf(out, ": %s, in columns of %s\n\n", lane_words_time(lanes.length_ms).text,
		    lane_words_time(column_ms).text);
	axis_add(out, timeline->start_ms, column_ms, columns);
	for (size_t i = 0; i < lanes.all.n; i++)
		lane_add(out, &lanes.all.v[i]);
	for (const struct span_lane *lane = span_lanes; lane->kind; lane++)
		spans_add(out, timeline, lane, column_ms, columns);
	for (size_t i = 0; i < lanes.left_out.n; i++) {
		strbuf_adds(out, i ? ", " : "\n--metric also shows ");
		utf_add_printable(out, span_of(lanes.left_out.v[i]));
	}
	strbuf_adds(out, lanes.left_out.n ? ".\n" : "");
	lanes_release(&lanes);
}

static void cell_add(struct strbuf *out, const char *text)
{
	if (text)
		escape_csv(out, text);
	strbuf_addc(out, ',');
}

static void track_print_csv(struct stage *st, const struct where *where, const struct track *track)
{
	struct strbuf rows = { 0 }, key = { 0 };

	if (where) {
		cell_add(&key, where->trace_type);
		cell_add(&key, where->scenario);
		cell_add(&key, where->run);
	}
	cell_add(&key, track->metric);
	cell_add(&key, track->entity);
	cell_add(&key, track->unit);
	for (size_t i = 0; i < track->n; i++) {
		strbuf_add(&rows, key.p, key.len);
		num_add(&rows, track_time_ms(track, i));
		strbuf_addc(&rows, ',');
		num_add(&rows, track_time_ms(track, i + 1));
		strbuf_addc(&rows, ',');
		if (!isnan(track->values[i]))
			num_add(&rows, track->values[i]);
		strbuf_addc(&rows, '\n');
	}
	stage_print(st, strbuf_span(&rows));
	strbuf_release(&rows);
	strbuf_release(&key);
}

static void print_csv(struct stage *st, const struct timeline *timelines, size_t count,
		      bool has_where)
{
	if (has_where)
		stage_print(st, span_of("trace_type,scenario,run,"));
	stage_print(st, span_of("metric,entity,unit,start_ms,end_ms,value\n"));
	for (const struct timeline *t = timelines; t < timelines + count; t++)
		for (size_t i = 0; i < t->tracks.all.n && stage_ok(st); i++)
			track_print_csv(st, has_where ? &t->where : NULL, &t->tracks.all.v[i]);
}

void timeline_show(struct stage *st, const struct timeline *timelines, size_t count,
		   const char *title, bool shows_all)
{
	struct timeline_picture picture = { timelines, count, .config = stage_config(st),
					    .shows_all = shows_all };
	const char *format = stage_format(st);
	struct strbuf text = { 0 };

	if (!strcmp(format, "csv"))
		print_csv(st, timelines, count, !title);
	if (!strcmp(format, "svg"))
		timeline_add_svg(&text, &picture,
				 words_or(title, count > 1 ? "A typical run of each scenario"
							   : timelines->where.scenario));
	for (size_t i = 0; !strcmp(format, "table") && i < count; i++) {
		const struct where *where = &timelines[i].where;
		char *name = title ? mem_strdup(title)
				   : str_format("%s/%s/%s", where->trace_type, where->scenario,
						words_or(where->run, ""));

		picture.timelines = &timelines[i];
		picture.count = 1;
		strbuf_adds(&text, i ? "\n" : "");
		timeline_add_bars(&text, &picture, name);
		free(name);
	}
	stage_print(st, strbuf_span(&text));
	strbuf_release(&text);
}
