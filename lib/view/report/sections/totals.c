/* Each metric's total: as a profile of one scenario, a comparison of two, or a matrix of many. */
#include <math.h>
#include <stdlib.h>

#include "view/report/columns.h"
#include "view/report/ignored.h"
#include "view/report/section.h"

#define UNRECORDED_NAMED 6
/* The interval plots of one table share a scale, whose reach from 0, in %, is within these. */
#define INTERVAL_LEAST_REACH 10.0
#define INTERVAL_MOST_REACH 100.0

static bool topic_has_row(const struct topic *topic)
{
	return topic->measured && !topic_is_detail(topic);
}

static void row_begin(struct strbuf *out, const struct topic *topic)
{
	html_add(out, "<tr><th scope=\"row\">");
	widget_total_link(out, topic, false);
	html_add(out, "</th>");
}

static void add_total_cell(struct strbuf *out, const struct result *result, const char *classes)
{
	double mean = answer_total(result);

	html_add(out, "<td class=\"%s\" data-sort=\"%.15g\">", classes, mean);
	if (isnan(mean))
		html_add(out, "<span class=\"quiet\">%s</span>", answer_absence(result));
	else
		widget_figure(out, result->topic, mean);
	html_add(out, "</td>");
}

static void add_scenario_head(struct strbuf *out, const struct type_findings *type, size_t scenario,
			      const char *classes)
{
	const char *label = findings_label(type->findings, type->scenarios.v[scenario]);

	html_add(out, "<th class=\"%s\" title=\"%s\"><bdi class=\"scenario\">%s</bdi>", classes,
		 label, label);
	if ((long)scenario == type->baseline)
		html_add(out, "<small>baseline</small>");
	html_add(out, "</th>");
}

/* One scenario */

/* The cost of recording is named only if there is nothing else. */
static const struct series *profile_largest(const struct result *result)
{
	const struct series *top = answer_top_consumer(result);

	if (!top && result->stats.n && topic_is_recorder(result->topic, result->stats.v[0]->entity))
		return result->stats.v[0];
	return top;
}

static void add_profile_row(struct strbuf *out, const struct topic *topic, bool with_range)
{
	const struct result *result = &topic->results[0];
	const struct series *top = profile_largest(result);
	double share = top ? answer_share(result, top) : NAN;

	row_begin(out, topic);
	add_total_cell(out, result, "num");
	if (with_range && result->total && result->total->n > 1)
		html_add(out, "<td class=\"num quiet wide-only\">%g to %g</td>", result->total->min,
			 result->total->peak);
	else if (with_range)
		html_add(out, "<td class=\"wide-only\"></td>");
	html_add(out, "<td class=\"text\">");
	if (top)
		widget_entity(out, topic, top->entity);
	if (top && answer_recorder_leads(result, top))
		html_add(out,
			 " <span class=\"quiet\">not counting the recorder's <bdi>%s</bdi></span>",
			 result->stats.v[0]->entity);
	html_add(out, "</td>");
	html_add(out, "<td class=\"num wide-only\" data-sort=\"%.15g\">", top ? top->mean : NAN);
	if (top)
		widget_figure(out, topic, top->mean);
	html_add(out, "</td><td class=\"num wide-only\" data-sort=\"%.15g\">%s</td></tr>\n", share,
		 isnan(share) ? "" : words_share(share).text);
}

static void add_profile(struct strbuf *out, const struct type_findings *type)
{
	bool with_range = false;

	for (size_t t = 0; t < type->topic_count; t++) {
		const struct series *total = type->topics[t].results[0].total;

		with_range |= total && total->n > 1;
	}
	widget_table_begin(out, "totals profile sortable", type->name);
	html_add(out, "<thead><tr><th>Metric</th>");
	if (type->findings->scenarios.n > 1)
		add_scenario_head(out, type, 0, "num");
	else
		html_add(out, "<th class=\"num\">Total</th>");
	if (with_range)
		html_add(out, "<th class=\"num wide-only\">Range of the runs</th>");
	html_add(
		out,
		"<th>Largest</th><th class=\"num wide-only\">Its figure</th><th class=\"num wide-only\">Its share</th>"
		"</tr></thead><tbody>\n");
	for (size_t t = 0; t < type->topic_count; t++)
		if (topic_has_row(&type->topics[t]))
			add_profile_row(out, &type->topics[t], with_range);
	widget_table_end(out);
}

/* Two scenarios */

static double interval_position(double percent, double reach)
{
	return 50 + 50 * fmax(-1, fmin(1, percent / reach));
}

static void add_interval_cell(struct strbuf *out, const struct change *change, double reach)
{
	double low = change_in_percent(change, change->ci_low);
	double high = change_in_percent(change, change->ci_high);

	html_add(out, "<td class=\"wide-only\" data-sort=\"%.15g\">", change->delta_pct);
	if (isfinite(low) && isfinite(high) && isfinite(change->delta_pct))
		html_add(
			out,
			"<span class=\"interval %s\"><span class=\"track\" aria-hidden=\"true\">"
			"<i style=\"left:%.1f%%;right:%.1f%%\"></i><b style=\"left:%.1f%%\"></b></span>"
			"<span class=\"quiet\">%s to %s</span></span>",
			outcome_tone(change->outcome), interval_position(low, reach),
			100 - interval_position(high, reach),
			interval_position(change->delta_pct, reach),
			words_percent(low, WORDS_MINUS).text,
			words_percent(high, WORDS_MINUS).text);
	html_add(out, "</td>");
}

/* For a metric without a total, its entities are the news. */
static void add_entity_tally(struct strbuf *out, const struct result *result)
{
	size_t count[OUTCOME_COUNT] = { 0 };
	const char *separator = "";
	bool tested = false;

	for (size_t i = 0; i < result->changes.n; i++) {
		const struct change *change = result->changes.v[i];

		tested |= change->outcome <= OUTCOME_INCONCLUSIVE;
		if (change_is_firm(change) && !change->combined)
			count[change->outcome]++;
	}
	html_add(out, "<span class=\"quiet\">");
	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
		if (!count[outcome])
			continue;
		html_add(out, "%s%zu %s", separator, count[outcome], outcome_names[outcome]);
		separator = ", ";
	}
	if (*separator)
		html_add(out, " of %zu</span>", result->changes.n);
	else
		html_add(out, "%s</span>",
			 tested				? "no clear change"
			 : result->changes.v[0]->unlike ? outcome_names[OUTCOME_UNLIKE]
							: "untested");
}

/* 0 if no total has an interval. */
static double interval_reach(const struct type_findings *type, size_t scenario)
{
	double reach = 0;

	for (size_t t = 0; t < type->topic_count; t++) {
		const struct change *change = type->topics[t].results[scenario].total_change;

		if (!change || isnan(change->ci_low))
			continue;
		double furthest = fmax(fabs(change->ci_low), fabs(change->ci_high));

		reach = fmax(fmax(reach, INTERVAL_LEAST_REACH),
			     100 * furthest / fabs(change->base.mean));
	}
	return fmin(reach, INTERVAL_MOST_REACH);
}

static void add_pair_row(struct strbuf *out, const struct topic *topic, size_t other, double reach)
{
	bool tested = reach > 0;
	const struct change *change = topic->results[other].total_change;

	row_begin(out, topic);
	add_total_cell(out, &topic->results[topic->type->baseline], "num wide-only");
	add_total_cell(out, &topic->results[other], "num wide-only");
	html_add(out, "<td class=\"num strong\" data-sort=\"%.15g\">%s</td>",
		 change ? change->delta_pct : NAN,
		 change ? change_percent(change, WORDS_MINUS).text : "");
	if (tested && change)
		add_interval_cell(out, change, reach);
	else if (tested)
		html_add(out, "<td class=\"wide-only\"></td>");
	html_add(out, "<td>");
	if (change) {
		widget_outcome(out, change);
		html_add(out, " <span class=\"advice\">");
		if (tested || change->unlike)
			widget_advice(out, change);
		html_add(out, "</span>");
	} else if (topic->results[other].changes.n) {
		add_entity_tally(out, &topic->results[other]);
	} else {
		html_add(out, "<span class=\"quiet\">not compared</span>");
	}
	html_add(out, "</td></tr>\n");
}

static void add_pair(struct strbuf *out, const struct type_findings *type)
{
	size_t other = type->baseline == 0;
	double reach = interval_reach(type, other);

	widget_table_begin(out, "totals pair sortable", type->name);
	html_add(out, "<thead><tr><th>Metric</th>");
	add_scenario_head(out, type, (size_t)type->baseline, "num wide-only");
	add_scenario_head(out, type, other, "num wide-only");
	html_add(out, "<th class=\"num\">Change</th>");
	if (reach > 0)
		html_add(out, "<th class=\"wide-only\">95%% interval</th>");
	html_add(out, "<th>Verdict</th></tr></thead><tbody>\n");
	for (size_t t = 0; t < type->topic_count; t++)
		if (topic_has_row(&type->topics[t]))
			add_pair_row(out, &type->topics[t], other, reach);
	widget_table_end(out);
}

/* Many scenarios */

static void add_matrix_cell(struct strbuf *out, const struct result *result)
{
	const struct change *change = result->total_change;

	if (!change && result->changes.n) {
		html_add(out, "<td class=\"num\" data-sort=\"\"><small>no total</small>");
		add_entity_tally(out, result);
		html_add(out, "</td>");
		return;
	}
	if (!change) {
		add_total_cell(out, result, "num");
		return;
	}
	html_add(out, "<td class=\"num\" data-sort=\"%.15g\"><b>%s</b> ", change->delta_pct,
		 change_percent(change, WORDS_MINUS).text);
	widget_outcome(out, change);
	html_add(out, "<small title=\"");
	widget_advice(out, change);
	html_add(out, "\">%g%s", change->now.mean, result->topic->unit);
	if (change->outcome == OUTCOME_INCONCLUSIVE && change->runs_needed > 0)
		html_add(out, "; needs ~%zu runs", change->runs_needed);
	html_add(out, "</small></td>");
}

static void add_matrix(struct strbuf *out, const struct type_findings *type,
		       const struct scenario_columns *columns)
{
	widget_table_begin(out, "totals matrix sortable", type->name);
	html_add(out, "<thead><tr><th>Metric</th>");
	for (size_t c = 0; c < columns->n; c++)
		add_scenario_head(out, type, columns->v[c], "num");
	html_add(out, "</tr></thead><tbody>\n");
	for (size_t t = 0; t < type->topic_count; t++) {
		if (!topic_has_row(&type->topics[t]))
			continue;
		row_begin(out, &type->topics[t]);
		for (size_t c = 0; c < columns->n; c++)
			add_matrix_cell(out, &type->topics[t].results[columns->v[c]]);
		html_add(out, "</tr>\n");
	}
	widget_table_end(out);
}

/* Neighbours that lack the same events share their reason. */
static void add_not_recorded(struct strbuf *out, const struct type_findings *type)
{
	struct strbuf titles = { 0 };
	struct strbuf reasons = { 0 };
	const char *reason = NULL;
	size_t count = 0;

	for (size_t t = 0; t < type->topic_count; t++) {
		const struct topic *topic = &type->topics[t];
		const struct issue *note = topic_note(topic, NOTE_NOT_RECORDED);

		if (topic->measured || !note)
			continue;
		if (count++ < UNRECORDED_NAMED)
			html_add(&titles, "%s%s", titles.len ? ", " : "", topic->title);
		if (reason &&
		    !str_equal(reason, words_without_heading(note->message, "not recorded")))
			html_add(&reasons, "</dt><dd>%s</dd>\n<dt>", reason);
		else if (reason)
			html_add(&reasons, ", ");
		html_add(&reasons, "%s", topic->title);
		reason = words_without_heading(note->message, "not recorded");
	}
	if (count > UNRECORDED_NAMED)
		html_add(&titles, " and %zu more", count - UNRECORDED_NAMED);
	if (reason) {
		html_add(&reasons, "</dt><dd>%s</dd>\n", reason);
		strbuf_addf(
			out,
			"<details class=\"not-recorded\"><summary><b>Not recorded</b>, so unknown: "
			"%s</summary><dl>\n<dt>%s</dl></details>\n",
			titles.p, reasons.p);
	}
	strbuf_release(&titles);
	strbuf_release(&reasons);
}

static bool type_is_measured(const struct type_findings *type)
{
	for (size_t t = 0; type->scenarios.n && t < type->topic_count; t++)
		if (topic_has_row(&type->topics[t]))
			return true;
	return false;
}

static void add_few_builds(struct strbuf *out, const struct type_findings *type)
{
	const struct trend_axis *axis = trend_axis_of(&type->findings->history, type->name);

	if (axis && type->few_builds.n && findings_have_trend(type->findings) &&
	    axis->builds.n > type->scenarios.n)
		html_add(
			out,
			"<p class=\"intro\">From here on, the page shows %zu of the %zu builds: the "
			"%s%s.</p>\n",
			type->scenarios.n, axis->builds.n,
			type->baseline < 0 ? "first" : "baseline",
			type->scenarios.n > 2 ? ", the latest and those around the gravest shifts"
					      : " and the latest");
}

static void add_pool(struct strbuf *out, const struct type_findings *type)
{
	const struct strlist *builds = &type->pooled_builds;

	if (!builds->n || type->baseline < 0)
		return;
	html_add(out, "<p class=\"intro\">The baseline, %s, has the runs of <bdi>%s</bdi>",
		 type->scenarios.v[type->baseline], findings_label(type->findings, builds->v[0]));
	if (builds->n > 1)
		html_add(out, " to <bdi>%s</bdi>",
			 findings_label(type->findings, builds->v[builds->n - 1]));
	html_add(out, ".</p>\n");
}

static void add_table(struct strbuf *out, const struct type_findings *type)
{
	if (type->scenarios.n == 1)
		add_profile(out, type);
	else if (type->scenarios.n == 2 && type->baseline >= 0)
		add_pair(out, type);
	else
		for (struct scenario_columns c = { 0 }; columns_next(&c, type, COLUMNS_MOST);)
			add_matrix(out, type, &c);
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	for (size_t i = 0; i < findings->types.n; i++) {
		const struct type_findings *type = &findings->types.v[i];

		if (findings->types.n > 1)
			html_add(out, "<h3>%s</h3>\n", type->name);
		if (type_is_measured(type)) {
			add_few_builds(out, type);
			add_pool(out, type);
			add_table(out, type);
		}
		add_not_recorded(out, type);
	}
	char *ignored = ignored_sentence(findings);

	if (ignored)
		html_add(out, "<p class=\"note\">%s</p>\n", ignored);
	free(ignored);
	if (findings->changes.n)
		html_add(
			out,
			"<details class=\"help\"><summary>How to read the verdicts</summary>"
			"<p>A figure is the mean of its runs. It is <b>better</b> or <b>worse</b> if "
			"Welch's 95%% interval of the change leaves out zero and the change reaches the "
			"threshold, %g%% of the baseline. "
			"It is <b>the same</b> if the whole interval lies within the threshold. "
			"Anything else is <b>inconclusive</b>, which does not mean unchanged. Each total is "
			"tested alone, so up to one unchanged total in twenty gets a verdict by "
			"chance.</p></details>\n",
			findings->changes.v[0].threshold_pct);
}

const struct section totals_section = { "totals", "Totals", add_section };
