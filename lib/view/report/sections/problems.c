/* The data problems: one entry for each kind, and in it one line for each distinct message. */
#include <stdlib.h>

#include "view/report/section.h"

#define MESSAGES_SHOWN 50
#define PLACES_SHOWN 6

struct message_places {
	struct strbuf places;
	size_t count;
	const struct where *last;
};

static void message_add_place(struct message_places *message, const struct findings *findings,
			      const struct issue *issue)
{
	const char *const names[] = { issue->where.trace_type,
				      findings_label(findings, issue->where.scenario),
				      issue->where.run };
	const char *separator = message->places.len ? "; " : "";

	/* Several metrics of a run can have one message. */
	if (findings_are_of_one_run(findings) ||
	    (message->last && !where_compare(message->last, &issue->where)))
		return;
	message->last = &issue->where;
	if (message->count++ >= PLACES_SHOWN)
		return;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (!*names[i])
			continue;
		html_add(&message->places, "%s<bdi>%s</bdi>", separator, names[i]);
		separator = " / ";
	}
}

static void add_messages(struct strbuf *out, const struct findings *findings,
			 const struct issue *group, size_t count, const char *heading)
{
	struct message_places messages[MESSAGES_SHOWN] = { 0 };
	struct map texts = { 0 };

	for (size_t i = 0; i < count; i++) {
		size_t number = map_find(&texts, span_of(issue_brief(&group[i], &texts)));

		if (number < MESSAGES_SHOWN)
			message_add_place(&messages[number], findings, &group[i]);
	}
	html_add(out, "<span class=\"first\">");
	if (texts.n > 1)
		html_add(out, "%zu messages, such as: ", texts.n);
	html_add(out, "%s</span></summary><ul>\n", words_without_heading(texts.keys[0].p, heading));
	for (size_t i = 0; i < texts.n && i < MESSAGES_SHOWN; i++) {
		html_add(out, "<li>%s<small>", words_without_heading(texts.keys[i].p, heading));
		strbuf_adds(out, strbuf_str(&messages[i].places));
		if (messages[i].count > PLACES_SHOWN)
			html_add(out, " and %zu more", messages[i].count - PLACES_SHOWN);
		html_add(out, "</small></li>\n");
		strbuf_release(&messages[i].places);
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
	html_add(out,
		 "<details class=\"problem\"%s><summary><span class=\"verdict %s\">%s</span> "
		 "<b>%s</b> <span class=\"quiet\">&times;%zu</span> ",
		 group->severity == SEVERITY_ERROR ? " open" : "", severity, severity, kind, count);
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
