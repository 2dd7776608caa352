/* The data problems: one entry for each kind, and in it one line for each distinct message. */
#include <stdlib.h>

#include "view/report/widgets.h"

#define MESSAGES_SHOWN 50
#define PLACES_SHOWN 6

struct message {
	const char *text;
	struct strbuf places;
	size_t count;
};

static void message_add_place(struct message *message, const struct findings *findings,
			      const struct problem *problem)
{
	const char *const names[] = { problem->trace_type,
				      findings_label(findings, problem->scenario), problem->run };
	const char *separator = message->places.len ? "; " : "";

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
			 const struct problem *group, size_t count)
{
	struct message messages[MESSAGES_SHOWN] = { 0 };
	struct map texts = { 0 };

	for (size_t i = 0; i < count; i++) {
		size_t number = map_add(&texts, span_of(group[i].brief));

		if (number >= MESSAGES_SHOWN)
			continue;
		messages[number].text = group[i].brief;
		message_add_place(&messages[number], findings, &group[i]);
	}
	html_add(out, "<ul>\n");
	for (size_t i = 0; i < texts.n && i < MESSAGES_SHOWN; i++) {
		html_add(out, "<li>%s<small>", messages[i].text);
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
		      const struct problem *group, size_t count)
{
	const char *severity = severity_names[group->severity];
	char *kind = mem_strdup(*group->kind ? group->kind : "other");

	for (char *c = kind; (c = strchr(c, '_'));)
		*c = ' ';
	html_add(out,
		 "<details class=\"problem\"%s><summary><span class=\"verdict %s\">%s</span> "
		 "<b>%s</b> <span class=\"quiet\">&times;%zu</span> <span class=\"first\">%s</span>"
		 "</summary>",
		 group->severity == SEVERITY_ERROR ? " open" : "", severity, severity, kind, count,
		 group->brief);
	add_messages(out, findings, group, count);
	html_add(out, "</details>\n");
	free(kind);
}

void part_problems(struct strbuf *out, const struct findings *findings)
{
	const struct problems *problems = &findings->problems;
	size_t count;

	if (!problems->count[SEVERITY_ERROR] && !problems->count[SEVERITY_WARNING])
		html_add(out, "<p class=\"intro\">No errors and no warnings.</p>\n");
	for (size_t i = 0; i < problems->all.n; i += count) {
		const struct problem *group = &problems->all.v[i];

		count = 1;
		while (i + count < problems->all.n && group[count].severity == group->severity &&
		       str_equal(group[count].kind, group->kind))
			count++;
		add_group(out, findings, group, count);
	}
}
