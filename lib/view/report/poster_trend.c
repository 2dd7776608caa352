/* The rows of the summary's picture for a history: its shifts, or else its steady totals. */
#include <math.h>
#include <stdlib.h>

#include "view/chart/trend_svg.h"
#include "view/report/poster.h"
#include "view/report/stories.h"

enum { MOST_ROWS = 6, MOST_DOTS = 400, TEXT_PX = 440, LINE_PX = 21, ROW_PX = 84, PAD_PX = 12 };
enum {
	CHART_X = POSTER_MARGIN_PX + TEXT_PX + 16,
	CHART_PX = POSTER_PX - POSTER_MARGIN_PX - CHART_X
};

static struct point point_at(const struct poster *poster, const struct trend_line *line,
			     const struct trend_scale *scale, size_t place, double value)
{
	return (struct point){ CHART_X + CHART_PX * trend_x(line->axis, place),
			       poster->y + PAD_PX + (ROW_PX - 2 * PAD_PX) * trend_y(scale, value) };
}

/* The fit takes the shift's colour where the shift is. */
static void chart_draw(struct poster *poster, const struct trend_line *line,
		       const struct trend_shift *shift)
{
	struct trend_scale scale = trend_scale_of(line);
	size_t n = line->axis->builds.n, previous = MAP_NONE;
	size_t from = shift ? trend_place(line->axis, shift->scenario) : MAP_NONE, to = from;

	if (shift && shift->is_drift)
		to = trend_place(line->axis, shift->last);
	for (size_t i = 0; i < n; i += n / MOST_DOTS + 1)
		if (!isnan(line->values[i]) && !line->is_stray[i])
			scene_marker(poster->scene,
				     point_at(poster, line, &scale, i, line->values[i]),
				     MARKER_CIRCLE, n > MOST_DOTS / 3 ? 2 : 3.5, POSTER_FAINT);
	for (size_t i = 0; i < n; i++) {
		if (isnan(line->fit[i]) ||
		    (previous != MAP_NONE && i + 1 < n && line->fit[i] == line->fit[previous] &&
		     line->fit[i] == line->fit[i + 1]))
			continue;
		if (previous != MAP_NONE) {
			struct point a =
				point_at(poster, line, &scale, previous, line->fit[previous]);
			struct point b = point_at(poster, line, &scale, i, line->fit[i]);

			scene_line(poster->scene, a.x, a.y, b.x, b.y, 2,
				   shift && i >= from && i <= to ? poster_tone(shift->outcome)
								 : POSTER_ACCENT);
		}
		previous = i;
	}
}

/* Takes the three lines of text, of which the last may be NULL. */
static void row_draw(struct poster *poster, const struct trend_line *line,
		     const struct trend_shift *shift, char *const *texts)
{
	double top = poster->y;

	poster_rule(poster);
	if (line)
		chart_draw(poster, line, shift);
	for (size_t i = 0; i < 3 && texts[i]; i++) {
		uint32_t rgb = !i && shift ? poster_tone(shift->outcome) : POSTER_INK;

		poster->y = top + PAD_PX / 2.0 + (double)i * LINE_PX;
		poster_put(poster,
			   (struct poster_cell){ POSTER_MARGIN_PX, TEXT_PX, ALIGN_LEFT, rgb, !i },
			   "%s", texts[i]);
		free(texts[i]);
	}
	poster->y = top + ROW_PX;
}

static void story_draw(struct poster *poster, const struct story_part *lead)
{
	const struct trend_shift *shift = lead->shift;
	char *subject = story_subject(lead), *when = story_when(lead);
	char *texts[] = {
		str_format("%s%s %s, %s%s", subject, topic_doubt(lead->topic),
			   shift_amount(lead, WORDS_MINUS).text, outcome_names[shift->outcome],
			   shift->lasts ? "" : "; did not last"),
		str_format("%s %s%s", shift->is_drift ? "Drift" : "Step", when,
			   shift->rigs_disagree ? "; the rigs disagree" : ""),
		shift->mover_count
			? str_format("Largest mover: %s, %s%s",
				     words_file_name(shift->movers->entity),
				     words_signed(shift->movers->delta, WORDS_MINUS).text,
				     lead->topic->delta_unit)
			: str_format("%s to %s%s", words_figure(shift->before).text,
				     words_figure(shift->after).text, lead->topic->unit),
	};

	row_draw(poster,
		 trend_set_find(&poster->findings->history, shift->trace_type, shift->metric,
				shift->entity),
		 shift, texts);
	free(subject);
	free(when);
}

static bool steady_draw(struct poster *poster, const struct topic *topic, bool has_room)
{
	const struct findings *findings = poster->findings;
	const struct trend_line *line =
		trend_set_find(&findings->history, topic->type->name, topic->metric, NULL);
	double level = line ? trend_level(line) : NAN;

	if (isnan(level) || topic->hidden || topic_is_detail(topic))
		return false;
	if (has_room)
		row_draw(
			poster, line, NULL,
			(char *[]){ str_format("%s%s", topic->total_title, topic_doubt(topic)),
				    str_format("No shift, at about %s%s", words_figure(level).text,
					       topic->unit),
				    findings->types.n > 1 ? mem_strdup(topic->type->name) : NULL });
	return true;
}

void poster_draw_trend(struct poster *poster)
{
	struct story_list stories = stories_gather(poster->findings);
	size_t count = stories.all.n;

	for (size_t i = 0; i < stories.all.n && i < MOST_ROWS; i++)
		story_draw(poster, &stories.all.v[i].lead);
	for (size_t i = 0; !stories.all.n && i < poster->findings->topics.n; i++)
		count += steady_draw(poster, poster->findings->topics.v[i], count < MOST_ROWS);
	poster_note_rest(poster, count > MOST_ROWS ? count - MOST_ROWS : 0,
			 stories.all.n ? "shift" : "total", stories.all.n ? "shifts" : "totals");
	stories_release(&stories);
}
