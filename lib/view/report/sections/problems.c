/* The data problems: one entry for each kind, and in it one line for each distinct message. */
#include <stdlib.h>

#include "view/report/section.h"

#define MESSAGES_SHOWN 50
#define PLACES_SHOWN 6
#define RUNS_SHOWN 4
#define METRICS_SHOWN 4

/* Where one message was raised. Its issues come in the order of their runs. */
struct message_places {
	struct strbuf text;
	size_t scenarios, runs; /* the second: of the latest of those */
	const struct where *last;
};

static void places_end_scenario(struct message_places *places)
{
	if (places->scenarios <= PLACES_SHOWN && places->runs > RUNS_SHOWN)
		html_add(&places->text, " and %zu more", places->runs - RUNS_SHOWN);
	places->runs = 0;
}

static void places_begin_scenario(struct message_places *places, const struct findings *findings,
				  const struct where *where)
{
	const char *type = findings->types.n > 1 || !*where->scenario ? where->trace_type : "";

	places_end_scenario(places);
	if (++places->scenarios > PLACES_SHOWN)
		return;
	html_add(&places->text, "%s<bdi>%s</bdi>%s<bdi>%s</bdi>", places->text.len ? "; " : "",
		 type, *type && *where->scenario ? " / " : "",
		 findings_label(findings, where->scenario));
}

/* Names each scenario once and each of its runs once, though several metrics have the message. */
static void places_add(struct message_places *places, const struct findings *findings,
		       const struct where *where)
{
	const struct where *last = places->last;

	if (findings_are_of_one_run(findings) || (last && !where_compare(last, where)) ||
	    (!*where->trace_type && !*where->scenario))
		return;
	if (!last || !str_equal(last->trace_type, where->trace_type) ||
	    !str_equal(last->scenario, where->scenario))
		places_begin_scenario(places, findings, where);
	places->last = where;
	if (*where->run && ++places->runs <= RUNS_SHOWN && places->scenarios <= PLACES_SHOWN)
		html_add(&places->text, "%s<bdi>%s</bdi>", places->runs > 1 ? ", " : ": ",
			 where->run);
}

/* No one message stands for all that was not recorded, so the metrics do. False if the issues name
 * none. */
static bool add_metrics(struct strbuf *out, const struct findings *findings,
			const struct issue *group, size_t count)
{
	struct map metrics = { 0 };

	for (size_t i = 0; i < count; i++)
		if (*group[i].metric)
			map_intern(&metrics, group[i].metric);
	size_t named = metrics.n;

	if (named)
		html_add(out, "%zu %s: ", named, words_plural(named, "metric", "metrics"));
	for (size_t i = 0; i < named && i < METRICS_SHOWN; i++)
		html_add(out, "%s%s", i ? ", " : "",
			 config_metric_title(findings->config, metrics.keys[i].p));
	if (named > METRICS_SHOWN)
		html_add(out, " and %zu more", named - METRICS_SHOWN);
	map_release(&metrics);
	return named > 0;
}

static void add_messages(struct strbuf *out, const struct findings *findings,
			 const struct issue *group, size_t count, const char *heading)
{
	struct message_places places[MESSAGES_SHOWN] = { 0 };
	struct map texts = { 0 };

	for (size_t i = 0; i < count; i++) {
		size_t number = map_find(&texts, span_of(issue_brief(&group[i], &texts)));

		if (number < MESSAGES_SHOWN)
			places_add(&places[number], findings, &group[i].where);
	}
	html_add(out, "<span class=\"first\">");
	if (!str_equal(group->kind, NOTE_NOT_RECORDED) || !add_metrics(out, findings, group, count))
		html_add(out, "%s%s",
			 texts.n > 1 ? words_format("%zu messages, such as: ", texts.n).text : "",
			 words_without_heading(texts.keys[0].p, heading));
	html_add(out, "</span></summary><ul>\n");
	for (size_t i = 0; i < texts.n && i < MESSAGES_SHOWN; i++) {
		html_add(out, "<li>%s<small>", words_without_heading(texts.keys[i].p, heading));
		places_end_scenario(&places[i]);
		strbuf_adds(out, strbuf_str(&places[i].text));
		if (places[i].scenarios > PLACES_SHOWN)
			html_add(out, "; and %zu more", places[i].scenarios - PLACES_SHOWN);
		html_add(out, "</small></li>\n");
		strbuf_release(&places[i].text);
	}
	if (texts.n > MESSAGES_SHOWN)
		html_add(out, "<li class=\"quiet\">and %zu more, in _issues.csv</li>\n",
			 texts.n - MESSAGES_SHOWN);
	html_add(out, "</ul>");
	map_release(&texts);
}

static void add_group(struct strbuf *out, const struct findings *findings,
		      const struct issue *group, size_t count)
{
	const char *severity = severity_names[group->severity];
	char *kind = mem_strdup(*group->kind ? group->kind : "other");

	for (char *c = kind; (c = strchr(c, '_'));)
		*c = ' ';
	html_add(
		out,
		"<details class=\"problem\"%s><summary><span class=\"verdict %s\">%s</span> <b>%s</b> ",
		group->severity == SEVERITY_ERROR ? " open" : "", severity, severity, kind);
	/* These add up to the errors and warnings that the answer counts. */
	if (group->severity != SEVERITY_INFO)
		html_add(out, "<span class=\"quiet\">&times;%zu</span> ", count);
	add_messages(out, findings, group, count, kind);
	html_add(out, "</details>\n");
	free(kind);
}

/* These are no problems, and another section has them. */
static bool is_shown_elsewhere(const struct findings *findings, const struct issue *issue)
{
	return issue->severity == SEVERITY_INFO &&
	       ((str_equal(issue->kind, NOTE_JOINED) && findings->runs.n) ||
		str_equal(issue->kind, NOTE_NOT_CHECKED));
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	const struct issues *issues = &findings->issues;
	size_t count;

	if (!issues_count(issues, SEVERITY_ERROR) && !issues_count(issues, SEVERITY_WARNING))
		html_add(out, "<p class=\"intro\">No errors and no warnings.</p>\n");
	for (size_t i = 0; i < issues->all.n; i += count) {
		const struct issue *group = &issues->all.v[i];

		count = 1;
		while (i + count < issues->all.n && group[count].severity == group->severity &&
		       str_equal(group[count].kind, group->kind))
			count++;
		if (!is_shown_elsewhere(findings, group))
			add_group(out, findings, group, count);
	}
}

const struct section problems_section = { "problems", "Data problems", add_section };
