#include "view/report/report.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/words.h"
#include "stream/record/outdir.h"
#include "study/redact/redactor.h"
#include "view/chart/sidecar.h"
#include "view/chart/sidecar_edits.h"
#include "view/report/archive.h"
#include "view/report/contents.h"
#include "view/report/page.h"
#include "view/report/poster.h"
#include "view/report/summary.h"

#define REPORT_NAME "report.html"
#define LOCK_NAME ".etwpipe-report.lock"

struct report {
	struct stage *st;
	bool update, export_images;
	struct archive stream, earlier;
	struct archive fresh_runs, fresh_notices; /* held back in an update */
	struct archive absent; /* charts and flame graphs whose files were not found; held back */
	struct strlist stale;  /* the paths of the files that only the earlier report had */
	struct findings findings;
	struct record scratch;
	struct map seen_issues; /* a repeat counts once */
	size_t taken;
	bool is_redacted;
	struct strbuf without_folders;
};

/* The stages after etw-redact must know the output folder, and may name it or another. */
static struct span report_hide_folders(struct report *report, struct span line)
{
	struct record rec = { 0 };
	struct err err;

	if (record_parse(&rec, line, &err) == 0 &&
	    (report->is_redacted |= record_flag(&rec, "redacted"))) {
		redact_local_folders(&report->without_folders, &rec, stage_dir(report->st));
		line = strbuf_span(&report->without_folders);
	}
	record_release(&rec);
	return line;
}

static void report_observe(void *context, struct span line)
{
	struct span type = record_line_type(line);
	bool is_issue = span_is(type, "issue");
	struct report *report = context;
	struct err err;

	if ((is_issue && report->is_redacted) || span_is(type, "study"))
		line = report_hide_folders(report, line);
	archive_add(&report->stream, line);
	if (is_issue && map_find(&report->seen_issues, line) == MAP_NONE &&
	    record_parse(&report->scratch, line, &err) == 0) {
		issues_take(&report->findings.issues, &report->scratch);
		map_add(&report->seen_issues, line);
	}
}

static void report_take(struct report *report, struct record *rec)
{
	/* An earlier report's own warning: this one will raise it again if it still holds. */
	if (record_is(rec, "issue") && str_equal(record_str(rec, "kind"), FINDINGS_UNREADABLE))
		return;
	report->taken++;
	stage_pass(report->st, rec);
	findings_take(&report->findings, report->st, rec);
	diagnoses_take(&report->findings, report->st, rec);
	contents_take(&report->findings, report->st, rec);
}

static bool report_lacks_files(struct report *report, struct record *rec)
{
	return (record_is(rec, "chart") || record_is(rec, "flame") ||
		record_is(rec, "alloc_flame")) &&
	       archive_drawing_is_absent(rec, stage_dir(report->st), &report->earlier.files);
}

/* An update's metrics may have fewer builds than the study has. */
static bool record_counts_builds(struct record *rec)
{
	return record_is(rec, "issue") && (str_equal(record_str(rec, "kind"), "trend_short") ||
					   str_equal(record_str(rec, "kind"), "first_build"));
}

/* False if the input is nothing to replace a report with. */
static bool report_read(struct report *report)
{
	struct stage *st = report->st;
	const struct findings *findings = &report->findings;
	struct record *rec;

	while ((rec = stage_read(st))) {
		if (report->update && record_is(rec, "run"))
			archive_add(&report->fresh_runs, rec->line);
		else if (report->update && record_counts_builds(rec))
			archive_add(&report->fresh_notices, rec->line);
		else if (report_lacks_files(report, rec))
			archive_add(&report->absent, rec->line);
		else
			report_take(report, rec);
	}
	if (!stage_ok(st))
		return false;
	if (st->input_broken)
		stage_fatal(st, STATUS_ERROR, "broken_input",
			    "an earlier stage gave up, so the report was not replaced");
	else if (!report->taken && !report->absent.count)
		stage_fatal(st, STATUS_ERROR, "empty_input", "the input has nothing to report on");
	else if (findings->has_samples && !findings->series.all.n)
		stage_fatal(st, STATUS_ERROR, "not_aggregated",
			    "the input has samples but no results; pipe it through etw-agg first");
	return stage_ok(st);
}

/* Takes those of the records that nothing in the stream so far replaces. */
static int report_take_others(struct report *report, struct archive *records, const char *path,
			      struct err *err)
{
	const struct issues *issues = &report->findings.issues;
	struct archive kept = { 0 };
	int status = 0;

	archive_keep_others(records, &report->stream, &kept);
	for (struct record *rec = archive_first(&kept); rec && !status; rec = archive_next(&kept)) {
		size_t before = issues->all.n;

		report_take(report, rec);
		/* The stage blames the last line that it read itself. */
		if (issues->all.n > before && issues->all.v[before].severity == SEVERITY_ERROR &&
		    !record_is(rec, "issue"))
			status = err_set(err, "that bad record is in %s, not in the input", path);
	}
	if (archive_check(records, err) < 0 || archive_check(&kept, err) < 0)
		status = -1;
	archive_release(&kept);
	return status;
}

static void note_left_out(struct stage *st, size_t count, const char *what, const char *tool)
{
	if (count)
		stage_note(
			st,
			"the report goes without %zu %s%s drawn for another folder; %s draws for this one",
			count, what, words_plural(count, "", "s"), tool);
}

/* Saved results bring along the drawings of their own folder. One that this folder's report had is
 * lost, and stays in the stream for a warning. */
static void report_take_absent(struct report *report)
{
	struct archive *absent = &report->absent;
	size_t charts = 0, flames = 0;

	for (struct record *rec = archive_first(absent); rec; rec = archive_next(absent)) {
		if (!report_lacks_files(report, rec))
			report_take(report, rec);
		else if (record_is(rec, "chart"))
			charts++;
		else
			flames++;
	}
	note_left_out(report->st, charts, "chart", "etw-plot");
	note_left_out(report->st, flames, "flame graph", "etw-stacks --stage");
}

/* A report that only lists problems is written where it takes the place of no results. An update
 * without problems loses nothing. */
static bool report_would_lose_results(const struct report *report, bool knows_earlier)
{
	if (archive_has_results(&report->stream) || (report->update && !report->st->error_seen))
		return false;
	if (knows_earlier)
		return archive_has_results(&report->earlier);

	char *page = path_join(stage_dir(report->st), REPORT_NAME);
	bool exists = file_exists(page);

	free(page);
	return exists;
}

/* The kept results were made from the runs as they were saved, perhaps with another --range. */
static int report_take_kept(struct report *report, const char *path, struct err *err)
{
	size_t fresh_figures = report->findings.series.all.n;

	if (report_take_others(report, &report->earlier, path, err) < 0)
		return -1;
	if (report->findings.series.all.n == fresh_figures &&
	    report_take_others(report, &report->fresh_notices, path, err) < 0)
		return -1;
	return report_take_others(report, &report->fresh_runs, path, err);
}

/* Sets the input beside the saved stream. Unless this is an update, a damaged one is no obstacle.
 */
static void report_recall(struct report *report)
{
	struct stage *st = report->st;
	char *path = path_join(stage_dir(st), OUTDIR_RECORDS);
	bool is_saved = file_exists(path);
	struct err err;
	int status = is_saved ? archive_load(&report->earlier, path, &err) : 0;

	report_take_absent(report);
	if (report_would_lose_results(report, is_saved && status == 0))
		stage_fatal(st, STATUS_ERROR, "nothing_read",
			    "nothing could be read, so the earlier results in %s stay as they are",
			    stage_dir(st));
	else if (report->update && (status < 0 || report_take_kept(report, path, &err) < 0))
		stage_fatal(st, STATUS_ERROR, "report_failed",
			    "cannot update the report; make it again without --update: %s",
			    err.text);
	free(path);
}

struct output {
	const char *dir, *name;
	struct archive *records; /* in place of the content, or NULL */
	struct strbuf content;
	struct outfile file;
	int status;
	struct err err;
};

static void output_prepare(void *context)
{
	struct output *output = context;
	char *path = path_join(output->dir, output->name);
	int status = outfile_open(&output->file, path, &output->err);
	FILE *stream = output->file.stream;

	if (status == 0 && output->records)
		status = archive_write(output->records, stream, &output->err);
	else if (status == 0)
		fwrite(output->content.p, 1, output->content.len, stream);
	if (status == 0 && (fflush(stream) || ferror(stream)))
		status = err_sys(&output->err, "cannot write %s", path);
	output->status = status;
	free(path);
}

/* None is put in place unless all are written, so a full disk leaves the old set together. */
static int outputs_finish(struct output *outputs, size_t count, struct err *err)
{
	int status = 0;

	for (size_t i = 0; status == 0 && i < count; i++)
		if (outputs[i].status < 0)
			status = err_set(err, "%s", outputs[i].err.text);
	for (size_t i = 0; status == 0 && i < count; i++)
		status = outfile_commit(&outputs[i].file, err);
	for (size_t i = 0; i < count; i++) {
		outfile_abandon(&outputs[i].file);
		strbuf_release(&outputs[i].content);
	}
	return status;
}

/* The summary has the formats of the charts, so that a redrawing keeps its PNG. */
static bool report_wants_png(struct report *report)
{
	bool wants = report->export_images || stage_config(report->st)->export_images;

	for (size_t i = 0; i < report->findings.charts.n; i++)
		wants |= report->findings.charts.v[i].has_png;
	return wants;
}

/* The records may be many, so another thread copies them while the pages are made. */
static int report_write_pages(struct report *report, struct err *err)
{
	enum { RECORDS, PAGE, EDITOR, PICTURE, OUTPUTS };
	const char *dir = stage_dir(report->st);
	struct output outputs[OUTPUTS] = {
		[RECORDS] = { dir, OUTDIR_RECORDS, .records = &report->stream },
		[PAGE] = { dir, .name = REPORT_NAME },
		[EDITOR] = { dir, .name = "chart_editor.html" },
		[PICTURE] = { dir, .name = "summary.svg" },
	};
	struct os_thread *copier =
		parallel_threads() > 1 ? os_thread_start(output_prepare, &outputs[RECORDS]) : NULL;
	struct scene poster;

	page_add(&outputs[PAGE].content, &report->findings);
	page_add_editor(&outputs[EDITOR].content);
	poster_draw(&poster, &report->findings);
	scene_add_svg(&outputs[PICTURE].content, &poster);
	for (size_t i = copier ? PAGE : RECORDS; i < OUTPUTS; i++)
		output_prepare(&outputs[i]);
	if (copier)
		os_thread_join(copier);

	int status = outputs_finish(outputs, OUTPUTS, err);

	if (status == 0)
		poster_export(report->st, &poster, report_wants_png(report));
	scene_release(&poster);
	return status;
}

/* Apart from the pages: it may be in another folder, or held open by a spreadsheet. */
static void report_write_issues(struct report *report)
{
	char *path = path_join(stage_log_dir(report->st), "_issues.csv");
	struct strbuf csv = { 0 };
	struct err err;

	issues_add_csv(&report->findings.issues, &csv);
	if (file_write(path, strbuf_span(&csv), &err) < 0)
		stage_error(report->st, "write_failed", "%s", err.text);
	strbuf_release(&csv);
	free(path);
}

/* As the summary shows it. That of redacted results names no folder above the working one. */
static char *report_shown_path(struct report *report)
{
	char *path = path_join(stage_dir(report->st), REPORT_NAME);

	if (!report->is_redacted)
		return path;

	char *here = path_absolute(NULL, ".");
	char *shown =
		mem_strdup(words_or(path_below(here, path), REPORT_NAME " in the output folder"));

	free(here);
	free(path);
	return shown;
}

static void report_print_summary(struct report *report)
{
	const struct command_line *given = &report->st->given;
	char *path = report_shown_path(report);
	struct strbuf text = { 0 };

	summary_add(&text, &report->findings, path);
	if (!given->format && (!given->quiet || given->output))
		stage_print(report->st, strbuf_span(&text));
	if (!given->format && given->output && str_ends_nocase(given->output, ".html"))
		stage_warn(
			report->st, "output_name",
			"%s gets the summary as text; the report is %s, and -d chooses its folder",
			given->output, path);
	strbuf_release(&text);
	free(path);
}

/* This comes before the page is written, so that the page lists the warnings. */
static int report_keep_stale_edits(struct report *report, struct err *err)
{
	size_t unsure = 0;
	int status = 0;

	for (size_t i = 0; status == 0 && i < report->stale.n; i++)
		if (str_ends_nocase(report->stale.v[i], SIDECAR_SUFFIX))
			status = sidecar_keep_edits(report->st, report->stale.v[i], NULL, &unsure,
						    err);
	sidecar_note_unsure(report->st, unsure);
	return status;
}

static int report_make(struct report *report, struct err *err)
{
	struct stage *st = report->st;

	report_recall(report);
	if (!stage_ok(st))
		return 0;
	if (archive_check(&report->absent, err) < 0)
		return -1;
	findings_load_files(&report->findings, st);
	archive_list_stale(&report->earlier, &report->stream, stage_dir(st), &report->stale);
	if (report_keep_stale_edits(report, err) < 0 ||
	    findings_arrange(&report->findings, st, err) < 0 || report_write_pages(report, err) < 0)
		return -1;
	for (size_t i = 0; i < report->stale.n; i++)
		os_remove(report->stale.v[i]);
	dir_clear_abandoned(stage_dir(st));
	report_write_issues(report);
	report_print_summary(report);
	return 0;
}

/* One report at a time in a folder, or two could each delete the other's charts. */
static int report_make_locked(struct report *report, struct err *err)
{
	if (outdir_mark(stage_dir(report->st), err) < 0)
		return -1;
	char *path = path_join(stage_dir(report->st), LOCK_NAME);
	struct os_lock *lock = os_lock(path); /* Some network drives have no locks. */
	int status = report_make(report, err);

	if (lock)
		os_unlock(lock);
	free(path);
	return status;
}

void report_run(struct stage *st, bool update, bool export_images)
{
	struct report report = { .st = st, .update = update, .export_images = export_images };
	struct err err;

	report.earlier.drops_lines = !update;
	st->observer = report_observe;
	st->observer_context = &report;
	if (report_read(&report)) {
		if (report.findings.gate_counts[GATE_FAILED])
			st->gate_failed = true;
		if (report_make_locked(&report, &err) < 0)
			stage_fatal(st, STATUS_ERROR, "report_failed", "%s", err.text);
	}
	st->observer = NULL;
	archive_release(&report.stream);
	archive_release(&report.earlier);
	archive_release(&report.fresh_runs);
	archive_release(&report.fresh_notices);
	archive_release(&report.absent);
	strlist_release(&report.stale);
	report_diagnoses_release(&report.findings.diagnoses);
	findings_release(&report.findings);
	record_release(&report.scratch);
	map_release(&report.seen_issues);
	strbuf_release(&report.without_folders);
}
