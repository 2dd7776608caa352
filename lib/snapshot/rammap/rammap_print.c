/* The modes of rmp2csv that print and write no file. */
#include "base/version.h"
#include "snapshot/rammap/rammap.h"
#include "snapshot/rammap/rammap_checks.h"
#include "snapshot/rammap/rammap_tables.h"

static void warn_if_given(struct stage *st, bool is_given, const char *option, const char *mode)
{
	if (is_given)
		stage_warn(st, "no_effect", "%s has no effect with %s", option, mode);
}

/* Neither mode reads records or settings. */
static void options_check(struct stage *st, const char *mode)
{
	warn_if_given(st, st->in.paths.n > 0, st->given.input ? "--input" : "'-'", mode);
	warn_if_given(st, st->given.config != NULL, "--config", mode);
}

static void table_print(struct stage *st, const char *path, enum rammap_table table)
{
	struct rmp_snapshot snapshot = { 0 };
	struct strbuf text = { 0 };
	struct issues warnings = { 0 };
	struct err err;
	enum rammap_form form = str_equal(stage_format(st), "table") ? RAMMAP_ALIGNED : RAMMAP_CSV;

	options_check(st, "--table");
	if (rmp_read(path, table == RAMMAP_FILES ? RMP_WITH_FILES : 0, &snapshot, &err) < 0 ||
	    rammap_table_render(&snapshot, table, form, &text, &err) < 0) {
		stage_fatal(st, STATUS_ERROR, "bad_snapshot", "%s: %s", path, err.text);
	} else {
		rammap_list_warnings(&snapshot, &warnings);
		stage_issues(st, &warnings, path);
		stage_print(st, strbuf_span(&text));
	}
	issues_release(&warnings);
	strbuf_release(&text);
	rmp_release(&snapshot);
}

void rammap_print_table(struct stage *st, const char *name)
{
	int table = name_index(rammap_table_names, name);

	st->out.rendering = RENDER_NOTHING;
	if (table < 0)
		stage_usage(
			st,
			"--table is usecounts, systemlist, processes, files or priorities, not '%s'",
			name);
	else if (st->given.operands.n != 1)
		stage_usage(st, "--table needs exactly one snapshot");
	else if (str_equal(st->given.format, "json"))
		stage_usage(st, "--table prints csv or table; for records, leave it out");
	else
		table_print(st, st->given.operands.v[0], (enum rammap_table)table);
}

/* Even stderr names the snapshot only by its number, since all of it may be pasted somewhere. */
static void checks_print(struct stage *st, const char *path, unsigned number)
{
	struct rmp_snapshot snapshot = { 0 };
	struct strbuf text = { 0 };
	struct err err;
	int status = rmp_read(path, RMP_WITH_FILES, &snapshot, &err);

	strbuf_addf(&text, "%ssnapshot %u, read by rmp2csv %s\n", number > 1 ? "\n" : "", number,
		    ETWPIPE_VERSION);
	rammap_render_checks(&snapshot, &text);
	if (status < 0) {
		strbuf_addf(&text, "unusable: %s\n", err.text);
		stage_error(st, "bad_snapshot", "snapshot %u: %s", number, err.text);
	}
	stage_print(st, strbuf_span(&text));
	strbuf_release(&text);
	rmp_release(&snapshot);
}

void rammap_print_checks(struct stage *st)
{
	const struct strlist *paths = &st->given.operands;

	st->out.rendering = RENDER_NOTHING;
	if (!paths->n) {
		stage_usage(st, "--check needs a snapshot");
		return;
	}
	options_check(st, "--check");
	warn_if_given(st, st->given.format && !str_equal(st->given.format, "table"), "--format",
		      "--check");
	for (size_t i = 0; i < paths->n && stage_ok(st); i++)
		checks_print(st, paths->v[i], (unsigned)i + 1);
}
