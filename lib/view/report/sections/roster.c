/* The processes and services that are new, gone or regrouped. */
#include "view/report/roster.h"
#include "view/report/widgets.h"

#define NAMES_SHOWN 24

static const char *const kind_headings[ROSTER_KINDS] = { "Gone", "New", "Regrouped" };

static void add_names(struct strbuf *out, const struct roster_entry *entries, size_t count)
{
	html_add(out, "<ul class=\"chips\">");
	for (const struct roster_entry *entry = entries; entry < entries + count; entry++) {
		html_add(out, "<li><bdi>%s</bdi>", entry->name);
		if (entry->present && entry->present < entry->runs)
			html_add(out, " <span class=\"quiet\">in %zu of %zu runs</span>",
				 entry->present, entry->runs);
		html_add(out, "</li>");
	}
	html_add(out, "</ul>");
}

static void add_list(struct strbuf *out, const char *heading, const char *noun,
		     const struct roster_entry *entries, size_t count)
{
	size_t shown = count < NAMES_SHOWN ? count : NAMES_SHOWN;

	html_add(out, "<dt>%s %s <span class=\"quiet\">%zu</span></dt><dd>", heading, noun, count);
	add_names(out, entries, shown);
	if (count > shown) {
		html_add(out, "<details class=\"more\"><summary>%zu more</summary>", count - shown);
		add_names(out, entries + shown, count - shown);
		html_add(out, "</details>");
	}
	html_add(out, "</dd>\n");
}

static void add_lists(struct strbuf *out, const struct roster *roster)
{
	for (size_t kind = 0; kind < ROSTER_KINDS; kind++) {
		const struct roster_entry *entries = roster->of[kind].v;
		size_t count = roster->of[kind].n;
		size_t processes = 0;

		while (processes < count && !entries[processes].is_service)
			processes++;
		if (processes)
			add_list(out, kind_headings[kind], "processes", entries, processes);
		if (count > processes)
			add_list(out, kind_headings[kind], "services", entries + processes,
				 count - processes);
	}
}

static void add_roster_card(struct strbuf *out, const struct findings *findings,
			    const struct section *section, size_t scenario)
{
	struct roster roster = { 0 };
	struct strbuf lists = { 0 };

	roster_make(&roster, findings, section, scenario);
	add_lists(&lists, &roster);
	if (lists.len) {
		html_add(out, "<article class=\"card\"><header><h4>%s</h4></header>",
			 section->trace_type);
		strbuf_addf(out, "<dl class=\"roster\">\n%s</dl></article>\n", lists.p);
	}
	roster_release(&roster);
	strbuf_release(&lists);
}

void part_roster(struct strbuf *out, const struct findings *findings)
{
	bool folded = findings->scenarios.n > 2;
	struct strbuf cards = { 0 };

	for (size_t n = 0; n < findings->scenarios.n; n++) {
		const char *scenario = findings->scenarios.v[n];
		bool first = !out->len;

		strbuf_truncate(&cards, 0);
		for (size_t i = 0; i < findings->sections.n; i++) {
			const struct section *section = &findings->sections.v[i];
			long s = strlist_find(&section->scenarios, scenario);

			if (s >= 0 && section->baseline >= 0 && s != section->baseline)
				add_roster_card(&cards, findings, section, (size_t)s);
		}
		if (!cards.len)
			continue;
		if (first)
			html_add(
				out,
				"<p class=\"intro\">Seen on one side only, in any metric. A regrouped "
				"service still runs, but shares its svchost with other services "
				"than before, which is no saving.</p>\n");
		if (folded)
			html_add(out,
				 "<details class=\"fold\"%s><summary><bdi>%s</bdi></summary>\n",
				 first ? " open" : "", findings_label(findings, scenario));
		strbuf_addf(out, "<div class=\"cards\">\n%s</div>\n", cards.p);
		if (folded)
			html_add(out, "</details>\n");
	}
	strbuf_release(&cards);
}
