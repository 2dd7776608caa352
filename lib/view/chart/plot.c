#include "view/chart/plot.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/seal.h"
#include "base/text.h"
#include "base/words.h"
#include "stream/config/style.h"
#include "stream/record/outdir.h"
#include "view/chart/apply_style.h"
#include "view/chart/chart_files.h"
#include "view/chart/sidecar.h"
#include "view/chart/sidecar_build.h"
#include "view/chart/sidecar_edits.h"

#define UNUSED_OPTION "unused_chart_option"

/* What we said of an earlier drawing, and say again if it still holds. */
static const char *const drawing_issues[] = {
	"no_gnuplot",	   "draw_error",	 "bad_sidecar",
	"foreign_sidecar", "missing_sidecar",	 "unlisted_sidecar",
	UNUSED_OPTION,	   SIDECAR_EDITED_ISSUE, NULL
};

/* --style is applied to a loaded sidecar. A style that is merely in force would undo the edits. */
static bool sidecar_restyle(struct stage *st, json_t *sidecar)
{
	if (sidecar && st->settings.style_given)
		sidecar_apply_style(sidecar, st->settings.style);
	return sidecar && st->settings.style_given;
}

/* For a sidecar that was read from path. */
static struct chart_saving saving_choose(const char *path, bool changed, bool in_place)
{
	bool save = changed || !in_place;

	return (struct chart_saving){
		save, in_place, save && seal_check_file(path, SIDECAR_MAX_BYTES) == SEAL_INTACT
	};
}

static void charts_build(struct chart_files *files, const struct chart_input *input)
{
	for (size_t i = 0; i < input->charts.n; i++) {
		const struct metric_series *chart = &input->charts.v[i];
		struct issue issue = { SEVERITY_ERROR,
				       "chart_error",
				       { chart->trace_type, NULL, NULL },
				       .metric = chart->metric };
		json_t *sidecar;
		struct err err;

		if (sidecar_build(files->st, input, chart, &sidecar, &err) < 0)
			stage_issue(files->st, &issue, "cannot chart %s/%s: %s", chart->trace_type,
				    chart->metric, err.text);
		else if (sidecar)
			chart_files_add(files, chart_record(sidecar, NULL), sidecar,
					(struct chart_saving){ .save = true, .unedited = true });
	}
}

static bool chart_is_drawn(const struct chart_files *files, const json_t *record)
{
	for (size_t i = 0; i < files->charts.n; i++)
		if (str_equal(files->charts.v[i].path, field_text(record, "sidecar")))
			return true;
	return false;
}

static bool paths_are_one_file(const char *a, const char *b)
{
	char *real_a = os_real_path(a), *real_b = os_real_path(b);
	bool same = real_a && str_equal(real_a, real_b);

	free(real_a);
	free(real_b);
	return same;
}

/* Then the charts that the stream names are not in the output folder, where files of the same
 * names may show another study. A folder that is gone was moved, with its charts. */
static bool stream_is_of_another_folder(struct stage *st)
{
	const char *dir = words_or(st->settings.stream_dir, OUTDIR_DEFAULT);

	return dir_exists(dir) && !paths_are_one_file(dir, stage_dir(st));
}

static void baseline_check(struct stage *st, const struct strlist *scenarios)
{
	char *names = strlist_join(scenarios, ", ");

	if (st->given.baseline && !baseline_builds(st->given.baseline) &&
	    strlist_find(scenarios, st->given.baseline) < 0)
		stage_warn(
			st, UNUSED_OPTION,
			"--baseline has no effect: '%s' is not a scenario; the scenarios are: %s",
			st->given.baseline, names);
	free(names);
}

/* A `chart` record that arrives is passed on, unless that chart is drawn anew or the charts move
 * to another folder. */
static void stream_plot(struct chart_files *files)
{
	struct stage *st = files->st;
	json_t *earlier = json_array(), *record;
	struct chart_input input = { 0 };
	struct record *rec;
	size_t i;

	while ((rec = stage_read(st))) {
		chart_input_take(&input, st, rec);
		if (record_is(rec, "chart"))
			json_array_append_new(earlier, record_json(rec));
		else
			stage_pass(st, rec);
	}
	if (stage_ok(st) && !st->input_broken && chart_input_finish(&input, st) == 0)
		charts_build(files, &input);
	if (files->charts.n)
		baseline_check(st, &input.scenarios);
	if (files->charts.n && stream_is_of_another_folder(st))
		json_array_clear(earlier);
	json_array_foreach (earlier, i, record)
		if (!chart_is_drawn(files, record))
			stage_write_json(st, json_incref(record));
	json_decref(earlier);
	chart_input_release(&input);
}

/* Browsers rename downloads, so the content decides: a file of records begins with one. */
static bool file_holds_records(const char *path)
{
	struct err err;
	struct text_reader *reader = text_open(path, &err);
	struct record rec = { 0 };
	struct span line = { 0 };

	while (reader && !line.len && text_read_line(reader, RECORD_MAX_LINE, &line, &err) > 0)
		line = span_trim(line);

	bool holds = line.len && record_parse(&rec, line, &err) == 0;

	record_release(&rec);
	text_close(reader);
	return holds;
}

static void operand_plot(struct chart_files *files, const char *path)
{
	struct err err;
	bool foreign;
	json_t *sidecar = sidecar_load(path, &foreign, &err);

	if (!sidecar) {
		stage_error(files->st, foreign ? "foreign_sidecar" : "bad_sidecar", "%s", err.text);
		return;
	}

	json_t *record = chart_record(sidecar, NULL);
	char *target = path_join(stage_dir(files->st), field_text(record, "sidecar"));
	struct chart_saving saving = saving_choose(path, sidecar_restyle(files->st, sidecar),
						   paths_are_one_file(path, target));

	files->keep_formats = true;
	chart_files_add(files, record, sidecar, saving);
	free(target);
}

static void warn_of_baseline(struct stage *st)
{
	if (st->given.baseline && stage_ok(st))
		stage_warn(
			st, UNUSED_OPTION,
			"--baseline has no effect on a sidecar; draw the chart again from records");
}

static void operands_plot(struct chart_files *files)
{
	const struct strlist *operands = &files->st->given.operands;
	struct strlist sidecars = { 0 };

	for (size_t i = 0; i < operands->n; i++) {
		const char *path = operands->v[i];
		struct os_stat info;

		/* A pipe cannot be read twice, and is taken for records. */
		if (os_stat(path, &info) == 0 && !info.is_dir &&
		    (!info.is_regular || file_holds_records(path)))
			stage_add_input(files->st, path);
		else
			strlist_add(&sidecars, path);
	}
	stream_plot(files);
	if (sidecars.n)
		warn_of_baseline(files->st);
	for (size_t i = 0; i < sidecars.n && stage_ok(files->st); i++)
		operand_plot(files, sidecars.v[i]);
	strlist_release(&sidecars);
}

/* The redrawing of a folder. */
struct redraw {
	struct chart_files *files;
	bool has_config;	 /* of its own, so that it has looked for a style.yaml */
	json_t *style;		 /* that one, with every key */
	size_t followed, strays; /* charts that took its changes, and those that cannot */
};

/* True if the sidecar has changed. */
static bool saved_chart_restyle(struct redraw *redraw, json_t *sidecar)
{
	if (!sidecar)
		return false;
	if (sidecar_restyle(redraw->files->st, sidecar))
		return true;
	if (!redraw->has_config || json_is_null(json_object_get(sidecar, "base_style"))) {
		redraw->strays +=
			!sidecar_values_equal(json_object_get(sidecar, "style"), redraw->style);
		return false;
	}

	bool changed = sidecar_follow_style(sidecar, redraw->style);

	redraw->followed += changed;
	return changed;
}

static void redraw_note_style(const struct redraw *redraw)
{
	struct stage *st = redraw->files->st;
	char *beside = path_join(words_or(stage_config(st)->dir, "."), "style.yaml");

	if (redraw->followed)
		stage_note(
			st,
			"%s has changed, and %zu %s it, except where a sidecar has edits of its own",
			beside, redraw->followed,
			words_plural(redraw->followed, "chart follows", "charts follow"));
	if (!redraw->has_config && !st->settings.style_given && file_exists(beside))
		stage_note(st, "%s is not read without a config; apply it with --style", beside);
	else if (redraw->strays && (redraw->has_config || st->settings.style_named))
		stage_note(
			st,
			"%zu %s a style that came from --style or from an older etwpipe; give --style to replace it",
			redraw->strays, words_plural(redraw->strays, "chart keeps", "charts keep"));
	free(beside);
}

/* Takes the record, which is NULL if the saved stream has none. */
static void saved_chart_redraw(struct redraw *redraw, const char *relative, json_t *record)
{
	struct chart_files *files = redraw->files;
	char *path = path_join(stage_dir(files->st), relative);
	struct err err;
	bool foreign;
	json_t *sidecar = sidecar_load(path, &foreign, &err);

	if (!sidecar && foreign && !record)
		stage_warn(files->st, "foreign_sidecar", "%s", err.text);
	else if (!sidecar)
		stage_error(files->st, "bad_sidecar", "%s", err.text);
	if (sidecar && !record)
		record = chart_record(sidecar, relative);
	/* A damaged sidecar keeps its record, so that it stays until it is mended. */
	if (record)
		chart_files_add(files, record, sidecar,
				saving_choose(path, saved_chart_restyle(redraw, sidecar), true));
	else if (!foreign)
		chart_files_remove_images(files, relative);
	free(path);
}

/* Only files that are in the folder are opened, whatever the records name. */
static void saved_stream_redraw(struct redraw *redraw, const struct strlist *found)
{
	struct stage *st = redraw->files->st;
	struct strlist listed = { 0 };
	struct record *rec;

	while ((rec = stage_read(st))) {
		const char *path = record_is(rec, "chart") ? record_str(rec, "sidecar") : NULL;

		if (path && strlist_find(found, path) >= 0) {
			strlist_add(&listed, path);
			saved_chart_redraw(redraw, path, record_json(rec));
		} else if (path) {
			stage_warn(st, "missing_sidecar", "%s/%s is gone, and its chart with it",
				   stage_dir(st), path);
		} else {
			stage_pass(st, rec);
		}
	}
	for (size_t i = 0; i < found->n && stage_ok(st); i++)
		if (strlist_find(&listed, found->v[i]) < 0)
			stage_warn(st, "unlisted_sidecar",
				   "%s/%s is not of the run that " OUTDIR_RECORDS
				   " holds, and is left out",
				   stage_dir(st), found->v[i]);
	strlist_release(&listed);
}

static void folder_redraw(struct chart_files *files)
{
	struct stage *st = files->st;
	char *records = path_join(stage_dir(st), OUTDIR_RECORDS);
	struct strlist found = { 0 };
	struct redraw redraw = { files, st->settings.source != NULL,
				 .style = style_resolve(st->settings.style) };
	bool has_input = st->in.paths.n > 0;
	struct err err;

	stage_keep_dir(st);
	stage_keep_style(st);
	files->keep_formats = true;
	if (sidecar_list(stage_dir(st), &found, &err) < 0) {
		stage_fatal(st, STATUS_ERROR, "read_error",
			    "%s; name the output folder with -d or -c", err.text);
	} else if (file_exists(records)) {
		stage_set_input(st, records);
		st->skipped_kinds = drawing_issues;
		if (chart_files_open(files) == 0)
			saved_stream_redraw(&redraw, &found);
	} else {
		for (size_t i = 0; i < found.n; i++)
			saved_chart_redraw(&redraw, found.v[i], NULL);
		if (!files->charts.n)
			stage_fatal(st, STATUS_ERROR, "empty_input",
				    "%s has no " OUTDIR_RECORDS " and no usable */*" SIDECAR_SUFFIX
				    "; run etw-run first",
				    stage_dir(st));
	}
	if (has_input && stage_ok(st))
		stage_warn(
			st, UNUSED_OPTION,
			"--redraw reads only the output folder, and not the records that were named");
	warn_of_baseline(st);
	if (stage_ok(st))
		redraw_note_style(&redraw);
	json_decref(redraw.style);
	strlist_release(&found);
	free(records);
}

static void export_check(const struct chart_files *files)
{
	for (size_t i = 0; i < files->charts.n; i++)
		if (files->charts.v[i].wanted[IMAGE_PNG] || files->charts.v[i].wanted[IMAGE_PDF])
			return;
	stage_warn(files->st, UNUSED_OPTION, "--export-images has no effect: %s",
		   files->charts.n ? "the style's image_format is svg"
				   : "there is nothing to draw; samples need etw-agg first");
}

void plot_run(struct stage *st, const struct plot_options *options)
{
	struct chart_files files = { .st = st };

	if (options->redraw && st->given.operands.n)
		stage_usage(st, "--redraw takes no file; name the output folder with -d or -c");
	else if (options->redraw)
		folder_redraw(&files);
	else
		operands_plot(&files);
	if (stage_ok(st) && !st->input_broken) {
		files.export_images = options->export_images || stage_config(st)->export_images;
		chart_files_publish(&files);
	}
	if (options->export_images && stage_ok(st) && !st->error_seen)
		export_check(&files);
	chart_files_release(&files);
}
