/* What the figures were made from: the runs, and their flame graphs. */
#include <math.h>

#include "view/report/widgets.h"

/* The fields of a `run` record. A column that no run has is left out. */
static const struct fact {
	const char *key, *heading;
	bool is_figure;
} facts[] = {
	{ "duration_s", "Length, s", true },   { "cpus", "Processors", true },
	{ "memory_mib", "Memory, MiB", true }, { "events", "Events", true },
	{ "events_lost", "Lost", true },       { "os_build", "Windows build", false },
	{ "engine", "Engine", false },
};

static bool fact_is_known(const struct findings *findings, const struct fact *fact)
{
	for (size_t i = 0; i < findings->runs.n; i++) {
		const json_t *value = json_object_get(findings->runs.v[i].facts, fact->key);

		if (json_is_number(value) || json_is_string(value))
			return true;
	}
	return false;
}

static void add_fact(struct strbuf *out, const struct run *run, const struct fact *fact)
{
	const json_t *value = json_object_get(run->facts, fact->key);
	double number = json_number_value(value);

	if (json_is_string(value))
		html_add(out, "<td>%s</td>", json_string_value(value));
	else if (!json_is_number(value))
		html_add(out, "<td></td>");
	else if (fact->is_figure)
		html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%g</td>", number, number);
	else
		html_add(out, "<td>%.15g</td>", number);
}

static void add_run(struct strbuf *out, const struct findings *findings, const struct run *run,
		    const bool *known)
{
	html_add(out, "<tr><td>%s</td><td class=\"text\"><bdi>%s</bdi></td><td>%s</td>",
		 run->where.trace_type, findings_label(findings, run->where.scenario),
		 run->where.run);
	for (size_t f = 0; f < COUNT_OF(facts); f++)
		if (known[f])
			add_fact(out, run, &facts[f]);
	html_add(out, "<td class=\"text\">");
	for (size_t i = 0; i < run->sources.n; i++)
		html_add(out, "%s%s", i ? ", " : "", run->sources.v[i]);
	if (run->tables)
		html_add(out, "%s%zu exported %s", run->sources.n ? ", " : "", run->tables,
			 words_plural(run->tables, "table", "tables"));
	html_add(out, "</td></tr>\n");
}

void part_runs(struct strbuf *out, const struct findings *findings)
{
	bool known[COUNT_OF(facts)];

	if (!findings->runs.n)
		return;
	piece_table_begin(out, "runs sortable filterable", "Runs");
	html_add(out, "<thead><tr><th>Trace type</th><th>Scenario</th><th>Run</th>");
	for (size_t f = 0; f < COUNT_OF(facts); f++) {
		known[f] = fact_is_known(findings, &facts[f]);
		if (known[f])
			html_add(out, "<th class=\"%s\">%s</th>", facts[f].is_figure ? "num" : "",
				 facts[f].heading);
	}
	html_add(out, "<th>Read from</th></tr></thead><tbody>\n");
	for (size_t i = 0; i < findings->runs.n; i++)
		add_run(out, findings, &findings->runs.v[i], known);
	piece_table_end(out);
}

static void add_flame(struct strbuf *out, const struct flame *flame, bool open)
{
	html_add(out, "<details class=\"flame\"%s><summary><bdi>%s</bdi> <span class=\"quiet\">",
		 open ? " open" : "", flame->entity);
	if (isfinite(flame->pid))
		html_add(out, "PID %.15g%s", flame->pid, isfinite(flame->samples) ? ", " : "");
	if (isfinite(flame->samples))
		html_add(out, "%g samples", flame->samples);
	html_add(out, "</span></summary><img loading=\"lazy\" alt=\"Flame graph of %s\" src=\"",
		 flame->entity);
	html_add_data_url(out, "image/svg+xml", strbuf_span(&flame->svg));
	html_add(out, "\"></details>\n");
}

void part_flames(struct strbuf *out, const struct findings *findings)
{
	const struct where *previous = NULL;

	for (size_t i = 0; i < findings->flames.n; i++) {
		const struct flame *flame = &findings->flames.v[i];
		const struct where *where = &flame->where;

		if (!flame->svg.len)
			continue;
		/* The texts are interned, so equal ones have one address. */
		if (!previous || memcmp(previous, where, sizeof *where) != 0)
			html_add(out,
				 "<h3><bdi>%s</bdi> <span class=\"quiet\">%s, %s</span></h3>\n",
				 findings_label(findings, where->scenario), where->trace_type,
				 where->run);
		add_flame(out, flame, !previous);
		previous = where;
	}
}
