/* The steps that tracks divide a window into. */
#include <math.h>

#include "base/words.h"
#include "stream/record/track.h"
#include "trace/analysis/track_feed.h"

/* Steps are from 10 to 100 ms long, and as many as 1000 in between. Beyond that a trace has up to
 * 3000, so that what recurs every few seconds in ten minutes, or every minute in four hours, spans
 * several. A window of under a second still has about 100. */
enum { FEWEST_STEPS = 100, USUAL_STEPS = 1000, MOST_STEPS = 3000, SHORT_MS = 10, LONG_MS = 100 };

static double usual_step_ms(double window_ms)
{
	double ms = fmin(fmax(window_ms / USUAL_STEPS, SHORT_MS), LONG_MS);

	ms = fmin(fmax(ms, window_ms / MOST_STEPS), window_ms / FEWEST_STEPS);
	return track_round_step(fmax(ms, 1));
}

static int64_t step_start(const struct track_steps *steps, size_t step)
{
	return steps->window.start + (int64_t)ceil((double)step * steps->ticks);
}

int track_steps_init(struct track_steps *steps, const struct etl_info *info,
		     struct etl_window window, const struct track_request *request, struct err *err)
{
	double length = (double)(window.end - window.start), window_ms = etl_span_ms(info, length);
	double ms = request && request->step_ms > 0 ? request->step_ms : usual_step_ms(window_ms);
	double ticks = ms * (double)info->frequency / 1000, count = fmax(1, ceil(length / ticks));

	if (count > TRACK_MAX_STEPS)
		return err_set(
			err,
			"steps of %g ms would be more than %s in %s s; choose a longer --step "
			"or a shorter --range",
			ms, words_figure(TRACK_MAX_STEPS).text,
			words_figure(window_ms / 1000).text);
	*steps = (struct track_steps){ window, ms, ticks, .count = (size_t)count };
	track_steps_move(steps, window.start);
	return 0;
}

void track_steps_move(struct track_steps *steps, int64_t time)
{
	size_t last = steps->count - 1;
	size_t step =
		(size_t)fmin((double)(time - steps->window.start) / steps->ticks, (double)last);

	/* The division may round to the wrong side of a boundary. */
	while (step && time < step_start(steps, step))
		step--;
	while (step < last && time >= step_start(steps, step + 1))
		step++;
	steps->current = step;
	steps->current_time.start = step_start(steps, step);
	steps->current_time.end = step < last ? step_start(steps, step + 1) - 1 : steps->window.end;
}
