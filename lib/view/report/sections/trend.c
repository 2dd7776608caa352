/* The steps and drifts of a history, each with its chart and its movers; then the other totals. */
#include <math.h>
#include <stdlib.h>

#include "view/chart/trend_svg.h"
#include "view/report/rigs.h"
#include "view/report/section.h"
#include "view/report/stories.h"

enum { STORIES_SHOWN = 4, STEADY_SHOWN = 3, MOVERS_SHOWN = 4, OTHERS_SHOWN = 6 };
enum { LEAD_PX = 130, SMALL_PX = 56 };

static void add_chart(struct strbuf *out, const struct topic *topic, const char *entity,
		      const struct trend_shift *focus, unsigned height)
{
	const struct trend_set *set = &topic->findings->history;
	const struct trend_line *line =
		trend_set_find(set, topic->type->name, topic->metric, entity);

	if (line)
		trend_add_figure(out,
				 &(struct trend_picture){ set, line, focus, topic->findings->config,
							  words_or(entity, topic->total_title),
							  topic->unit, height });
}

static void add_movers(struct strbuf *out, const struct story_part *lead)
{
	const struct trend_shift *shift = lead->shift;
	double largest = fabs(shift->delta);

	if (!shift->mover_count)
		return;
	for (size_t i = 0; i < shift->mover_count; i++)
		largest = fmax(largest, fabs(shift->movers[i].delta));
	widget_bars_begin(out);
	for (size_t i = 0; i < shift->mover_count && i < MOVERS_SHOWN; i++) {
		const struct trend_mover *mover = &shift->movers[i];

		html_add(out, "<tr>");
		card_add_name(out, lead->topic, mover->entity, NULL);
		card_add_signed_bar(out, lead->topic, mover->delta, largest,
				    (mover->delta > 0) == (shift->delta > 0)
					    ? outcome_tone(shift->outcome)
					    : "same");
	}
	html_add(out, "</tbody></table>\n");
	if (!trend_set_find(&lead->topic->findings->history, shift->trace_type, shift->metric,
			    shift->movers->entity))
		return;
	html_add(out, "<p class=\"part\"><b><bdi>%s</bdi></b> alone: %g &rarr; %g%s</p>",
		 shift->movers->entity, shift->movers->before, shift->movers->after,
		 lead->topic->unit);
	add_chart(out, lead->topic, shift->movers->entity, shift, SMALL_PX);
}

static void add_others(struct strbuf *out, const struct story *story)
{
	size_t count = 0;

	for (size_t i = 0; i < story->others.n; i++) {
		const struct story_part *part = &story->others.v[i];

		if (!story_part_is_news(story, part) || count++ >= OTHERS_SHOWN)
			continue;
		char *subject = story_subject(part);

		html_add(out, "%s<bdi>%s</bdi> %s", count == 1 ? "" : "; ", subject,
			 shift_amount(part, WORDS_MINUS).text);
		free(subject);
	}
	if (count > OTHERS_SHOWN)
		html_add(out, "; and %zu more", count - OTHERS_SHOWN);
}

/* The first run of a build stands for it. */
static void add_build(struct strbuf *out, const struct topic *topic, const char *build)
{
	const struct findings *findings = topic->findings;

	for (size_t i = 0; i < findings->runs.n; i++) {
		const struct run_summary *run = &findings->runs.v[i];
		const char *time = json_string_value(json_object_get(run->facts, "start_time"));
		json_t *tags = json_object_get(run->facts, "tags");

		if ((!time && !json_object_size(tags)) || !str_equal(run->where.scenario, build) ||
		    !str_equal(run->where.trace_type, topic->type->name))
			continue;
		html_add(out, "<li><bdi>%s</bdi>: ", findings_label(findings, build));
		widget_time(out, words_or(time, ""));
		widget_tags(out, tags);
		html_add(out, "</li>");
		return;
	}
}

/* With their times and tags, such as a commit, which is what one looks up next. */
static void add_builds(struct strbuf *out, const struct story_part *lead)
{
	const struct trend_shift *shift = lead->shift;
	struct strbuf items = { 0 };

	add_build(&items, lead->topic, shift->is_drift ? shift->scenario : shift->previous);
	add_build(&items, lead->topic, shift->is_drift ? shift->last : shift->scenario);
	if (items.len)
		strbuf_addf(out, "<ul class=\"scope\">%s</ul>\n", items.p);
	strbuf_release(&items);
}

/* The figures of such a drift are not those that its chart shows at its ends. */
static bool drift_has_step(const struct trend_set *set, const struct trend_shift *drift)
{
	const struct trend_line *line =
		trend_set_find(set, drift->trace_type, drift->metric, drift->entity);

	for (size_t i = 0; line && drift->is_drift && i < set->shifts.n; i++) {
		const struct trend_shift *step = &set->shifts.v[i];
		size_t place = trend_place(line->axis, step->scenario);

		if (!step->is_drift && step->trace_type == drift->trace_type &&
		    step->metric == drift->metric && step->entity == drift->entity &&
		    place > trend_place(line->axis, drift->scenario) &&
		    place <= trend_place(line->axis, drift->last))
			return true;
	}
	return false;
}

static void add_story(struct strbuf *out, const struct story *story)
{
	const struct story_part *lead = &story->lead, *code = story_code(story);
	const struct trend_shift *shift = lead->shift;
	char *subject = story_subject(lead), *when = story_when(lead);
	struct strbuf others = { 0 };

	html_add(out, "<article class=\"card story\"><header><h3><bdi>%s</bdi>", subject);
	widget_doubts(out, lead->topic);
	html_add(out,
		 "</h3><p><b>%s</b> <span class=\"verdict %s\">%s</span> "
		 "<span class=\"verdict same\">%s</span></p></header>\n"
		 "<p><b>%s</b> <bdi>%s</bdi>: %g &rarr; %g%s%s</p>\n",
		 shift_amount(lead, WORDS_MINUS).text, outcome_tone(shift->outcome),
		 outcome_names[shift->outcome], shift->lasts ? "lasts" : "did not last",
		 shift->is_drift ? "Drift" : "Step", when, shift->before, shift->after,
		 lead->topic->unit,
		 drift_has_step(&lead->topic->findings->history, shift) ? ", without the steps"
									: "");
	if (code)
		html_add(out, "<p>In <b><bdi>%s</bdi></b>: %+g%s, %s</p>\n", code->shift->entity,
			 code->shift->delta, code->topic->delta_unit,
			 shift_amount(code, WORDS_MINUS).text);
	if (shift->rigs_disagree)
		html_add(out, "<p><span class=\"verdict warning\">rigs disagree</span> %s</p>\n",
			 report_rigs_figures(shift->rigs_disagree));
	add_builds(out, lead);
	add_chart(out, lead->topic, shift->entity, shift, LEAD_PX);
	add_movers(out, lead);
	add_others(&others, story);
	if (others.len)
		strbuf_addf(out, "<footer>With it: %s.</footer>", others.p);
	html_add(out, "</article>\n");
	strbuf_release(&others);
	free(subject);
	free(when);
}

static void add_total(struct strbuf *out, const struct topic *topic, const struct trend_line *line,
		      size_t shifts)
{
	double level = trend_level(line);

	html_add(out, "<article class=\"card\"><header><h4>");
	widget_total_link(out, topic, true);
	html_add(out, "</h4>");
	if (isnan(level))
		html_add(out, "<p class=\"quiet\">too few builds</p>");
	else if (shifts)
		html_add(out, "<p>%g%s <span class=\"verdict moved\">%zu %s</span></p>", level,
			 topic->unit, shifts, words_plural(shifts, "shift", "shifts"));
	else
		html_add(out, "<p>%g%s <span class=\"verdict same\">no shift</span></p>", level,
			 topic->unit);
	html_add(out, "</header>");
	add_chart(out, topic, NULL, NULL, SMALL_PX);
	html_add(out, "</article>\n");
}

static bool total_leads(const struct story_list *stories, const struct topic *topic)
{
	for (size_t i = 0; i < stories->all.n; i++)
		if (stories->all.v[i].lead.topic == topic && !stories->all.v[i].lead.shift->entity)
			return true;
	return false;
}

static size_t total_count_shifts(const struct trend_set *set, const struct trend_line *line)
{
	size_t count = 0;

	for (size_t i = 0; i < set->shifts.n; i++)
		count += !set->shifts.v[i].entity && set->shifts.v[i].metric == line->metric &&
			 set->shifts.v[i].trace_type == line->trace_type;
	return count;
}

static void add_other_totals(struct strbuf *out, const struct findings *findings,
			     const struct story_list *stories)
{
	struct cards cards = { .unfolded = stories->all.n ? STEADY_SHOWN : 0 };

	for (size_t i = 0; i < findings->topics.n; i++) {
		const struct topic *topic = findings->topics.v[i];
		const struct trend_line *line =
			trend_set_find(&findings->history, topic->type->name, topic->metric, NULL);

		if (line && !topic_is_detail(topic) && !total_leads(stories, topic))
			add_total(cards_next(&cards), topic, line,
				  total_count_shifts(&findings->history, line));
	}
	if (cards.count && stories->all.n)
		html_add(out, "<h3>The other totals</h3>\n");
	html_add(out, "<div class=\"steady\">");
	cards_finish(&cards, out);
	html_add(out, "</div>\n");
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	if (!findings_have_trend(findings))
		return;
	struct story_list stories = stories_gather(findings);
	struct cards cards = { .unfolded = STORIES_SHOWN, .one = "shift", .many = "shifts" };

	for (size_t i = 0; i < stories.all.n; i++)
		add_story(cards_next(&cards), &stories.all.v[i]);
	cards_finish(&cards, out);
	if (stories.untold)
		html_add(out, "<p class=\"note\">%zu lesser shifts are in _records.ndjson.</p>\n",
			 stories.untold);
	add_other_totals(out, findings, &stories);
	html_add(out,
		 "<p class=\"note\">A dot is the median of a build's runs, and the line is the "
		 "fit. A ring is a stray build, which the fit ignores; one on the edge may lie "
		 "beyond it. The scales need not start at zero, and times are UTC.</p>\n");
	trend_add_axes(out, &findings->history, findings->config);
	stories_release(&stories);
}

const struct section trend_section = { "trend", "Trend", add_section };
