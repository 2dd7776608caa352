/* What the figures were made from: the runs. */
#include <stdlib.h>

#include "base/radix.h"
#include "view/report/section.h"

/* The fields of a `run` record. A column that no run has is left out. */
static const struct run_column {
	const char *key, *heading;
	bool is_figure;
} columns[] = {
	{ "start_time", "Started, UTC", false },
	{ "host", "Host", false },
	{ "rig", "Rig", false },
	{ "tags", "Tags", false },
	{ "duration_s", "Length, s", true },
	{ "cpus", "Processors", true },
	{ "memory_mib", "Memory, MiB", true },
	{ "events", "Events", true },
	{ "events_lost", "Lost", true },
	{ "os_build", "Windows build", false },
	{ "engine", "Engine", false },
};

static bool column_is_known(const struct findings *findings, const struct run_column *column)
{
	for (size_t i = 0; i < findings->runs.n; i++) {
		const json_t *value = json_object_get(findings->runs.v[i].facts, column->key);

		if (json_is_number(value) || json_is_string(value) || json_object_size(value))
			return true;
	}
	return false;
}

static void add_cell(struct strbuf *out, const struct run_summary *run,
		     const struct run_column *column)
{
	json_t *value = json_object_get(run->facts, column->key);
	double number = json_number_value(value);

	if (json_is_object(value) ||
	    (json_is_string(value) && str_equal(column->key, "start_time"))) {
		html_add(out, "<td>");
		if (json_is_object(value))
			widget_tags(out, value);
		else
			widget_time(out, json_string_value(value));
		html_add(out, "</td>");
		return;
	}
	if (json_is_string(value))
		html_add(out, "<td><bdi>%s</bdi></td>", json_string_value(value));
	else if (!json_is_number(value))
		html_add(out, "<td></td>");
	else if (column->is_figure)
		html_add(out, "<td class=\"num\" data-sort=\"%.15g\">%g</td>", number, number);
	else
		html_add(out, "<td>%.15g</td>", number);
}

static void add_run(struct strbuf *out, const struct findings *findings,
		    const struct run_summary *run, const bool *known)
{
	html_add(
		out,
		"<tr><td><bdi>%s</bdi></td><td class=\"text\"><bdi>%s</bdi></td><td><bdi>%s</bdi></td>",
		run->where.trace_type, findings_label(findings, run->where.scenario),
		run->where.run);
	for (size_t f = 0; f < COUNT_OF(columns); f++)
		if (known[f])
			add_cell(out, run, &columns[f]);
	html_add(out, "<td class=\"text\">");
	for (size_t i = 0; i < run->sources.n; i++)
		html_add(out, "%s%s", i ? ", " : "", run->sources.v[i]);
	for (size_t i = 0; !run->joined && i < run->parts.n; i++)
		html_add(out, " + %s", run->parts.v[i]);
	if (run->tables)
		html_add(out, "%s%zu exported %s", run->sources.n ? ", " : "", run->tables,
			 words_plural(run->tables, "table", "tables"));
	if (json_is_true(json_object_get(run->facts, "saved")) && !run->sources.n && !run->tables)
		html_add(out, "saved results");
	if (run->joined)
		html_add(out, "<small>%s</small>", run->joined);
	html_add(out, "</td></tr>\n");
}

struct run_row {
	size_t scenario_place;
	const struct run_summary *run;
};

static uint64_t row_place(const void *row)
{
	return ((const struct run_row *)row)->scenario_place;
}

/* In the order of the report's scenarios. Returns how many it has added. */
static size_t add_runs(struct strbuf *out, const struct findings *findings, const bool *known)
{
	VEC(struct run_row) rows = { 0 };

	for (size_t i = 0; i < findings->runs.n; i++) {
		const struct run_summary *run = &findings->runs.v[i];

		if (findings_show(findings, run->where.trace_type, run->where.scenario))
			*VEC_PUSH(rows) =
				(struct run_row){ findings_scenario_place(findings, &run->where),
						  run };
	}
	VEC_RADIX_SORT(rows, row_place);
	for (size_t i = 0; i < rows.n; i++)
		add_run(out, findings, rows.v[i].run, known);
	free(rows.v);
	return rows.n;
}

static void add_section(struct strbuf *out, const struct findings *findings)
{
	bool known[COUNT_OF(columns)];

	if (!findings->runs.n)
		return;
	if (findings_have_trend(findings))
		html_add(out,
			 "<details class=\"more\"><summary>Runs of the builds shown</summary>\n");
	widget_table_begin(out, "runs sortable filterable", "Runs");
	html_add(out, "<thead><tr><th>Trace type</th><th>Scenario</th><th>Run</th>");
	for (size_t f = 0; f < COUNT_OF(columns); f++) {
		known[f] = column_is_known(findings, &columns[f]);
		if (known[f])
			html_add(out, "<th class=\"%s\">%s</th>", columns[f].is_figure ? "num" : "",
				 columns[f].heading);
	}
	html_add(out, "<th>Read from</th></tr></thead><tbody>\n");

	size_t others = findings->runs.n - add_runs(out, findings, known);

	widget_table_end(out);
	if (others)
		html_add(out,
			 "<p class=\"note\">The other builds' %zu %s in _records.ndjson.</p>\n",
			 others, words_plural(others, "run is", "runs are"));
	if (findings_have_trend(findings))
		html_add(out, "</details>\n");
}

const struct section runs_section = { "runs", "Runs", add_section };
