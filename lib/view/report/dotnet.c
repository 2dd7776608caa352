#include "view/report/dotnet.h"

#include <math.h>
#include <stdlib.h>

#include "base/num.h"
#include "base/search.h"
#include "view/report/answer.h"
#include "view/report/highlights.h"
#include "view/report/html.h"

#define MIB 1048576.0

enum { TOP_PX = 8, HEAP_PX = 110, GAP_PX = 26, PAUSES_PX = 36, AXIS_PX = 18, UNITS = 2000 };

double dotnet_figure(const struct type_findings *type, size_t scenario, const char *metric,
		     const char *process)
{
	const struct series *stat = series_find(&type->findings->series, type->name, metric,
						process, type->scenarios.v[scenario]);

	return stat ? stat->mean : NAN;
}

/* GC pressure is one stretch of the pauses, so it does not outrank their sum. */
bool dotnet_leads(const struct findings *findings)
{
	const struct report_diagnosis *worst = diagnoses_leader(findings);
	const struct result *lead = highlights_profile_lead(findings);

	return lead && (!worst || str_equal(worst->pattern, "gc_pressure")) &&
	       str_equal(lead->topic->metric, "gc_pause");
}

char *dotnet_sentence(const struct result *pauses, const struct series *process)
{
	double count = dotnet_figure(pauses->topic->type, 0, "gc_count", process->entity);

	return str_format("%s was paused for %s%s by %s%sgarbage %s%s.", process->entity,
			  words_figure(process->mean).text, pauses->topic->unit,
			  count > 0 ? words_figure(count).text : "", count > 0 ? " " : "",
			  count == 1 ? "collection" : "collections",
			  process->n > 1 ? " in the mean run" : "");
}

/* A part of the chart, whose paths have UNITS across for the window and down for its scale. */
struct dotnet_strip {
	struct strbuf *out;
	const struct timeline *timeline;
	double top; /* of the scale, which starts at 0 */
};

static void strip_add_point(const struct dotnet_strip *strip, char command, double ms, double value)
{
	double x = (ms - strip->timeline->start_ms) / timeline_length_ms(strip->timeline);

	strbuf_addf(strip->out, "%c%ld %ld", command, lround(UNITS * fmax(0, fmin(1, x))),
		    lround(UNITS * fmax(0, fmin(1, 1 - value / strip->top))));
}

static void strip_begin(struct dotnet_strip *strip, const struct track *track, unsigned y,
			unsigned height, unsigned steps)
{
	double most = 0;

	for (size_t i = 0; i < track->n; i++)
		most = fmax(most, track->values[i]);
	double step = most > 0 ? track_round_step(most / steps) : 1;

	steps = (unsigned)fmax(1, fmin(steps, ceil(most / step)));
	strip->top = step * steps;
	for (unsigned i = 0; i <= steps; i++) {
		unsigned level = y + height - height * i / steps;

		html_add(strip->out,
			 "<line class=\"grid\" x2=\"100%%\" y1=\"%u\" y2=\"%u\"/>"
			 "<text x=\"-8\" y=\"%u\" text-anchor=\"end\">%g</text>",
			 level, level, level + 4, num_rounded(step * i));
	}
	html_add(strip->out,
		 "<svg y=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" preserveAspectRatio=\"none\">",
		 y, height, (unsigned)UNITS, (unsigned)UNITS);
}

static bool span_has_heap(const struct timeline_span *gc, const char *process)
{
	return str_equal(gc->kind, "gc") && !isnan(gc->end_ms) && gc->process &&
	       !str_compare_nocase(gc->process, process) &&
	       json_is_number(json_object_get(gc->fields, "heap_after_bytes"));
}

static int by_pid_and_time(const void *left, const void *right)
{
	const struct timeline_span *a = left, *b = right;

	return a->pid != b->pid ? ORDER_OF(a->pid, b->pid) : ORDER_OF(a->end_ms, b->end_ms);
}

/* The track mixes the processes of one name, so only the spans can be joined into lines. */
static void heap_add(struct dotnet_strip *strip, const struct track *heap, const char *process)
{
	VEC(struct timeline_span) gcs = { 0 };

	strip_begin(strip, heap, TOP_PX, HEAP_PX, 4);
	html_add(strip->out, "<path class=\"values\" d=\"");
	for (size_t i = 0; i < heap->n; i++) {
		if (isnan(heap->values[i]))
			continue;
		strip_add_point(strip, 'M', track_time_ms(heap, i) + heap->step_ms / 2,
				heap->values[i]);
		strbuf_adds(strip->out, "h0");
	}
	for (size_t i = 0; i < strip->timeline->spans.n; i++)
		if (span_has_heap(&strip->timeline->spans.v[i], process))
			*VEC_PUSH(gcs) = strip->timeline->spans.v[i];
	VEC_SORT(gcs, by_pid_and_time);
	html_add(strip->out, "\"/><path class=\"fit\" d=\"");
	for (size_t i = 0; i < gcs.n; i++) {
		bool is_first = !i || gcs.v[i].pid != gcs.v[i - 1].pid;
		const json_t *after = json_object_get(gcs.v[i].fields, "heap_after_bytes");

		strip_add_point(strip, is_first ? 'M' : 'L', gcs.v[i].end_ms,
				json_number_value(after) / MIB);
		strbuf_adds(strip->out, is_first ? "h0" : "");
	}
	html_add(strip->out, "\"/></svg>");
	free(gcs.v);
}

static void pauses_add(struct dotnet_strip *strip, const struct track *pauses, unsigned y)
{
	html_add(strip->out, "<text y=\"%u\">Longest pause, ms</text>", y - 6);
	strip_begin(strip, pauses, y, PAUSES_PX, 1);
	html_add(strip->out, "<path class=\"pauses\" d=\"");
	for (size_t i = 0; i < pauses->n; i++) {
		if (!(pauses->values[i] > 0))
			continue;
		strip_add_point(strip, 'M', track_time_ms(pauses, i) + pauses->step_ms / 2,
				pauses->values[i]);
		html_add(strip->out, "V%u", (unsigned)UNITS);
	}
	html_add(strip->out, "\"/></svg>");
}

static const struct timeline *timeline_of(const struct type_findings *type, size_t scenario)
{
	const struct timeline_set *set = &type->findings->timelines;

	for (size_t i = 0; i < set->all.n; i++)
		if (set->all.v[i].tracks.all.n && timeline_length_ms(&set->all.v[i]) > 0 &&
		    str_equal(set->all.v[i].where.trace_type, type->name) &&
		    str_equal(set->all.v[i].where.scenario, type->scenarios.v[scenario]))
			return &set->all.v[i];
	return NULL;
}

void dotnet_add_chart(struct strbuf *out, const struct type_findings *type, size_t scenario,
		      const char *process)
{
	const struct timeline *timeline = timeline_of(type, scenario);
	const struct track *heap =
		timeline ? track_list_find(&timeline->tracks, "gc_heap", process) : NULL;
	struct dotnet_strip strip = { out, timeline, 1 };

	if (!heap)
		return;
	const struct track *pauses = track_list_find(&timeline->tracks, "gc_pause_max", process);
	unsigned bottom = TOP_PX + HEAP_PX + (pauses ? GAP_PX + PAUSES_PX : 0u);

	html_add(
		out,
		"<p class=\"note\">Heap, MiB: dots before collections, a line for each PID after them");
	if (!findings_are_of_one_run(type->findings))
		html_add(out, "; %s", timeline->where.run);
	html_add(out,
		 "</p><figure class=\"history\"><svg width=\"100%%\" height=\"%u\" role=\"img\" "
		 "aria-label=\"The heap and the pauses of %s over time\">",
		 bottom + AXIS_PX, process);
	heap_add(&strip, heap, process);
	if (pauses)
		pauses_add(&strip, pauses, bottom - PAUSES_PX);
	html_add(
		out,
		"<text y=\"%u\">%g s</text><text x=\"100%%\" y=\"%u\" text-anchor=\"end\">%g s</text>"
		"</svg></figure>\n",
		bottom + AXIS_PX - 3, timeline->start_ms / 1000, bottom + AXIS_PX - 3,
		timeline->end_ms / 1000);
}
