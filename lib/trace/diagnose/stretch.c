#include "trace/diagnose/stretch.h"

#include <math.h>
#include <stdlib.h>

struct stretch_search {
	const struct stretch_rule *rule;
	const struct track *lead;
	double *before[STRETCH_TRACKS]; /* the sum of the steps before each */
	size_t width;			/* of the window, in steps */
};

static double *running_sums(const struct track *track, size_t steps)
{
	double *before = mem_alloc(steps + 1, sizeof(*before));

	for (size_t i = 0; i < steps; i++) {
		double value = !track ? NAN : i < track->n ? fmax(0, track->values[i]) : 0;

		before[i + 1] = before[i] + value;
	}
	return before;
}

static struct stretch stretch_of(const struct stretch_search *search, size_t first, size_t end)
{
	struct stretch stretch = { first, end - first, track_time_ms(search->lead, first),
				   .end_ms = track_time_ms(search->lead, end) };

	stretch.ms = stretch.end_ms - stretch.start_ms;
	for (size_t t = 0; t < STRETCH_TRACKS; t++)
		stretch.sums[t] = search->before[t][end] - search->before[t][first];
	return stretch;
}

/* The first and the last window reach into the quiet time on either side, which is cut off. */
static void stretch_add(struct stretches *found, const struct stretch_search *search, size_t first,
			size_t end)
{
	const double *values = search->lead->values;
	double quiet = stretch_of(search, first, end).sums[0] / (double)(end - first) / 2;

	for (size_t cut = 1; cut < search->width && end - first > 1 && !(values[first] > quiet);
	     cut++)
		first++;
	for (size_t cut = 1; cut < search->width && end - first > 1 && !(values[end - 1] > quiet);
	     cut++)
		end--;

	struct stretch stretch = stretch_of(search, first, end);

	if (stretch.ms < search->rule->least_ms)
		return;
	if (!found->all.n)
		found->total.start_ms = stretch.start_ms;
	if (!found->all.n || stretch.sums[0] > found->worst.sums[0])
		found->worst = stretch;
	found->total.end_ms = stretch.end_ms;
	found->total.ms += stretch.ms;
	for (size_t t = 0; t < STRETCH_TRACKS; t++)
		found->total.sums[t] += stretch.sums[t];
	*VEC_PUSH(found->all) = stretch;
}

bool stretches_find(struct stretches *found, const struct exam *exam,
		    const struct stretch_rule *rule)
{
	const struct track *lead = rule->tracks[0];
	double width = fmax(1, fmin(ceil(rule->window_ms / lead->step_ms), (double)lead->n));
	struct stretch_search search = { rule, lead, .width = (size_t)width };
	size_t first = 0, end = 0;

	found->all.n = 0;
	found->total = (struct stretch){ 0 };
	for (size_t t = 0; t < STRETCH_TRACKS; t++)
		search.before[t] = running_sums(rule->tracks[t], lead->n);
	for (size_t i = 0; i + search.width <= lead->n; i++) {
		struct stretch window = stretch_of(&search, i, i + search.width);

		/* A last step that is cut short must not make a rate of a moment. */
		window.ms = fmax(window.ms, fmin(rule->window_ms, exam_length_ms(exam)));
		if (!(window.sums[0] > 0) || !rule->holds(exam, &window))
			continue;
		if (end && i > end)
			stretch_add(found, &search, first, end);
		if (!end || i > end)
			first = i;
		end = i + search.width;
	}
	if (end)
		stretch_add(found, &search, first, end);
	for (size_t t = 0; t < STRETCH_TRACKS; t++)
		free(search.before[t]);
	return found->all.n > 0;
}

struct diagnosis *stretches_report(const struct stretches *found, struct exam *exam,
				   const struct track *of)
{
	struct diagnosis *diagnosis =
		exam_add(exam, of, found->total.start_ms, found->total.end_ms);

	diagnosis->cost_ms = found->total.ms;
	diagnosis_put_figure(diagnosis, "stretches", (double)found->all.n);
	diagnosis_put_figure(diagnosis, "duration_ms", found->total.ms);
	return diagnosis;
}

void stretches_say(const struct stretches *found, struct diagnosis *diagnosis)
{
	if (found->all.n > 1)
		diagnosis_say(diagnosis, "for %s in %zu stretches, the worst ",
			      exam_words_length(found->total.ms).text, found->all.n);
	diagnosis_say(diagnosis, "%s",
		      exam_words_times(found->worst.start_ms, found->worst.end_ms).text);
}
