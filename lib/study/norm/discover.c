#include "study/norm/discover.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/table.h"
#include "base/utf.h"
#include "base/words.h"
#include "study/norm/column_survey.h"
#include "study/norm/decimal_mark.h"
#include "study/norm/hosted_services.h"

static const char *const use_phrases[] = {
	[USE_VALUE] = "value",
	[USE_ENTITY] = "entity",
	[USE_IDENTIFIER] = "not offered: an identifier",
	[USE_TIMESTAMP] = "not offered: a point in time",
	[USE_SPARSE] = "not offered: too few usable rows",
	[USE_REPEAT] = "not offered: a blank or repeated header",
};

struct discovery {
	struct stage *st;
	const struct norm_job *job;
	struct map shown; /* kinds of table */
	struct map names; /* of blocks and metrics that are taken */
	struct strbuf out;
};

struct found_table {
	const struct table_file *file;
	struct sheet sheet;
	struct binding binding;
	struct table_survey survey;
};

/* YAML takes no control characters, and takes U+2028 and U+2029 for line ends. */
static bool is_unsafe_in_yaml(uint32_t c)
{
	return utf_is_control(c) || utf_is_directional(c) || c == 0xFEFF || c == 0xFFFE ||
	       c == 0xFFFF || c == UTF_INVALID;
}

static void add_line_safe(struct strbuf *out, const char *text, bool quoted)
{
	for (struct span rest = span_of(text); rest.len;) {
		uint32_t c = utf_next(&rest);
		if (quoted && (c == '"' || c == '\\'))
			strbuf_addc(out, '\\');
		if (is_unsafe_in_yaml(c) && quoted && c && c != UTF_INVALID)
			strbuf_addf(out, "\\u%04X", (unsigned)c);
		else
			utf_add(out, is_unsafe_in_yaml(c) ? ' ' : c);
	}
}

static void add_quoted(struct strbuf *out, const char *text)
{
	strbuf_addc(out, '"');
	add_line_safe(out, text, true);
	strbuf_addc(out, '"');
}

/* Adds base, else prefix_base, else that with a number: pasting must replace nothing. */
static void add_free_name(struct discovery *discovery, const char *prefix, const char *base)
{
	char *name = mem_strdup(base);

	for (int n = 1; map_find(&discovery->names, span_of(name)) != MAP_NONE; n++) {
		free(name);
		name = n == 1 ? str_format("%s_%s", prefix, base)
			      : str_format("%s_%s_%d", prefix, base, n);
	}
	map_add(&discovery->names, span_of(name));
	add_line_safe(&discovery->out, name, false);
	free(name);
}

static void add_column_row(struct table *table, const struct found_table *found, size_t index)
{
	const struct column_survey *survey = &found->survey.columns[index];
	struct strbuf cell = { 0 };

	add_line_safe(&cell, found->sheet.columns.v[index].header, false);
	table_add(table, TABLE_LEFT, strbuf_str(&cell));
	table_add(table, TABLE_RIGHT, words_format("%zu", survey->numbers).text);
	table_add(table, TABLE_LEFT, use_phrases[survey->use]);
	strbuf_truncate(&cell, 0);
	for (size_t i = 0; i < found->binding.measures.n; i++) {
		const struct measure *measure = &found->binding.measures.v[i];
		if (measure->value != index &&
		    (measure->value != COLUMN_NONE || measure->entity != index))
			continue;
		strbuf_adds(&cell, cell.len ? ", " : "");
		add_line_safe(&cell, measure->metric->key, false);
	}
	if (cell.len)
		table_add(table, TABLE_LEFT, cell.p);
	table_end_row(table);
	strbuf_release(&cell);
}

static void add_columns(struct discovery *discovery, const struct found_table *found)
{
	struct strbuf *out = &discovery->out;
	struct table table = { 0 };

	strbuf_adds(out, "\n  # ");
	add_line_safe(out, found->file->path, false);
	strbuf_addf(out, "\n  # Rows%s: %zu%s\n", found->survey.has_more ? " looked at" : "",
		    found->survey.rows,
		    services_are_in(&found->sheet) ? ". It names the services of svchost.exe."
						   : "");
	table_add(&table, TABLE_LEFT, "COLUMN");
	table_add(&table, TABLE_RIGHT, "NUMBERS");
	table_add(&table, TABLE_LEFT, "USE");
	table_add(&table, TABLE_LEFT, "ALREADY READ AS");
	table_end_row(&table);
	for (size_t i = 0; i < found->sheet.columns.n; i++)
		add_column_row(&table, found, i);
	table_render(&table, "  #   ", out);
}

/* The one that a block already uses, else the process, else the first of text. */
static size_t choose_entity(const struct found_table *found)
{
	const struct column_survey *columns = found->survey.columns;
	size_t entity = found->binding.measures.n ? found->binding.measures.v[0].entity
						  : sheet_process_column(&found->sheet);
	size_t numbered = COLUMN_NONE;

	if (entity != COLUMN_NONE && columns[entity].use == USE_ENTITY)
		return entity;
	for (size_t i = 0; i < found->sheet.columns.n; i++) {
		if (columns[i].use == USE_ENTITY && !columns[i].numbers)
			return i;
		if (columns[i].use == USE_ENTITY && numbered == COLUMN_NONE)
			numbered = i;
	}
	return numbered;
}

static void add_metrics(struct discovery *discovery, const struct found_table *found,
			const char *block)
{
	char *prefix = mem_strndup(block, strcspn(block, "_"));

	for (size_t i = 0; i < found->sheet.columns.n; i++) {
		const char *header = found->sheet.columns.v[i].header;
		if (found->survey.columns[i].use != USE_VALUE)
			continue;
		char *key = column_key(header);
		strbuf_adds(&discovery->out, "      ");
		add_free_name(discovery, str_starts(key, prefix) ? "my" : prefix, key);
		strbuf_adds(&discovery->out, ": {aliases: [");
		add_quoted(&discovery->out, header);
		strbuf_adds(&discovery->out, "]}\n");
		free(key);
	}
	free(prefix);
}

static void add_block(struct discovery *discovery, const struct found_table *found)
{
	struct strbuf *out = &discovery->out;
	size_t entity = choose_entity(found);
	bool has_value = false;

	for (size_t i = 0; i < found->sheet.columns.n; i++)
		has_value |= found->survey.columns[i].use == USE_VALUE;
	if (!has_value) {
		strbuf_adds(out, "  # No column holds usable values.\n");
		return;
	}

	char *stem = path_stem(found->file->path);
	char *name = column_key(stem);
	strbuf_adds(out, "  ");
	add_free_name(discovery, "my", name);
	strbuf_adds(out, ":\n    csv_filename_aliases: [");
	add_quoted(out, stem);
	strbuf_adds(out, "]\n    match_name_only: true\n    entity: ");
	add_quoted(out, entity == COLUMN_NONE ? "none" : found->sheet.columns.v[entity].header);
	strbuf_adds(out, "\n    metrics:\n");
	add_metrics(discovery, found, name);
	free(name);
	free(stem);
}

/* Tables are of one kind if they have the same headers and, but for numbers, the same name. One
 * without rows does not stand for those that have some. */
static bool is_new_kind(struct discovery *discovery, const struct found_table *found)
{
	struct strbuf kind = { 0 };
	char *stem = catalog_stem(found->file->path);
	size_t known = discovery->shown.n;

	for (const char *p = stem; *p; p++)
		if (!char_is_digit(*p))
			strbuf_addc(&kind, *p);
	for (size_t i = 0; i < found->sheet.columns.n; i++)
		strbuf_addf(&kind, "\n%s", found->sheet.columns.v[i].header);
	strbuf_addc(&kind, found->sheet.has_rows ? '+' : '-');
	bool is_new = map_add(&discovery->shown, strbuf_span(&kind)) == known;
	strbuf_release(&kind);
	free(stem);
	return is_new;
}

static int describe(struct discovery *discovery, struct found_table *found, struct err *err)
{
	const struct norm_job *job = discovery->job;
	struct sheet *sheet = &found->sheet;

	if (table_file_open(job, found->file, sheet, err) < 0)
		return -1;
	if (!is_new_kind(discovery, found))
		return 0;
	if (decimal_mark_decide(sheet, NULL, job->given_mark, err) < 0 ||
	    survey_columns(&found->survey, sheet, job->cfg, err) < 0)
		return -1;
	catalog_bind(job->catalog, sheet, found->file->path, &found->binding);
	add_columns(discovery, found);
	add_block(discovery, found);
	return 0;
}

static void discover_table(struct discovery *discovery, const struct run_tables *run,
			   const struct table_file *file)
{
	struct found_table found = { .file = file };
	struct issue issue = { .severity = SEVERITY_ERROR,
			       .kind = "csv_read_error",
			       .where = run->out.where,
			       .csv_path = file->path };
	struct err err;

	if (describe(discovery, &found, &err) < 0)
		stage_issue(discovery->st, &issue, "%s: %s", file->path, err.text);
	sheet_release(&found.sheet);
	binding_release(&found.binding);
	free(found.survey.columns);
}

void discover_run(struct stage *st, const struct run_tables *runs, size_t count)
{
	struct discovery discovery = { .st = st, .job = runs[0].job };
	const struct config *cfg = discovery.job->cfg;

	for (size_t b = 0; b < cfg->blocks.n; b++) {
		map_add(&discovery.names, span_of(cfg->blocks.v[b]->name));
		for (size_t m = 0; m < cfg->blocks.v[b]->metrics.n; m++)
			map_add(&discovery.names, span_of(cfg->blocks.v[b]->metrics.v[m].key));
	}
	strbuf_adds(
		&discovery.out,
		"# A metric that is already read needs no block. For the others, paste the block into\n"
		"# cfg.yaml, and add their keys to trace_metrics if you have that.\n"
		"blocks:\n");
	for (size_t r = 0; r < count; r++)
		for (size_t i = 0; i < runs[r].files.n; i++)
			discover_table(&discovery, &runs[r], &runs[r].files.v[i]);
	if (discovery.shown.n)
		stage_print(st, strbuf_span(&discovery.out));
	strbuf_release(&discovery.out);
	map_release(&discovery.shown);
	map_release(&discovery.names);
}
