#include "view/chart/chart_files.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "stream/record/outdir.h"
#include "stream/record/write.h"
#include "view/chart/image/layout.h"
#include "view/chart/sidecar.h"
#include "view/chart/sidecar_edits.h"

#define LOCK_NAME ".etw-plot.lock"
#define WORK_NAME ".etw-plot.work"

int chart_files_open(struct chart_files *files)
{
	const char *dir = stage_dir(files->st);
	struct err err;

	if (files->lock)
		return 0;
	if (outdir_mark(dir, &err) == 0) {
		char *path = path_join(dir, LOCK_NAME);

		files->lock = os_lock(path);
		if (!files->lock)
			err_format_errno(&err, "cannot lock %s", path);
		free(path);
	}
	if (!files->lock)
		stage_fatal(files->st, STATUS_ERROR, "write_error",
			    "%s; name another folder with -d", err.text);
	return files->lock ? 0 : -1;
}

json_t *chart_record(const json_t *sidecar, const char *sidecar_path)
{
	char *usual = sidecar_relative_path(sidecar);
	json_t *record = json_pack("{sssOsOso}", "type", "chart", "trace_type",
				   json_object_get(sidecar, "trace_type"), "metric",
				   json_object_get(sidecar, "metric"), "sidecar",
				   json_text(sidecar_path ? sidecar_path : usual));

	free(usual);
	return record;
}

void chart_files_add(struct chart_files *files, json_t *record, json_t *sidecar,
		     struct chart_saving saving)
{
	const char *path = field_text(record, "sidecar");

	/* Windows and macOS ignore case in file names. */
	if (map_add_folded(&files->paths, path) == files->charts.n) {
		*VEC_PUSH(files->charts) =
			(struct chart_file){ record, path, sidecar, .saving = saving };
		return;
	}
	stage_error(files->st, "duplicate_chart",
		    "two charts would both be %s; rename a metric or a trace type", path);
	json_decref(record);
	json_decref(sidecar);
}

/* Below dir, or relative if that is NULL. The caller frees it. */
static char *image_path(const char *dir, const char *sidecar_path, enum image_format format)
{
	int stem = (int)(strlen(sidecar_path) - strlen(SIDECAR_SUFFIX));

	return str_format("%s%s%.*s%s", dir ? dir : "", dir ? "/" : "", stem, sidecar_path,
			  image_suffixes[format]);
}

void chart_files_remove_images(struct chart_files *files, const char *sidecar_path)
{
	for (enum image_format format = 0; format < IMAGE_FORMAT_COUNT; format++) {
		char *path = image_path(stage_dir(files->st), sidecar_path, format);
		struct err err;

		if (file_exists(path) && os_remove(path) < 0) {
			err_format_errno(&err, "cannot remove the outdated %s", path);
			stage_error(files->st, "write_error", "%s", err.text);
		}
		free(path);
	}
}

static void formats_choose(const struct chart_files *files, struct chart_file *chart)
{
	const char *exported = field_text(json_object_get(chart->sidecar, "style"), "image_format");

	for (enum image_format format = 0; files->keep_formats && format < IMAGE_FORMAT_COUNT;
	     format++) {
		char *path = image_path(stage_dir(files->st), chart->path, format);

		chart->wanted[format] = file_exists(path);
		free(path);
	}
	chart->wanted[IMAGE_SVG] = true;
	/* JPEG and WebP, which many builds of gnuplot lack, become PNG. */
	if (files->export_images && !str_equal(exported, "svg"))
		chart->wanted[str_equal(exported, "pdf") ? IMAGE_PDF : IMAGE_PNG] = true;
}

static int chart_save(struct stage *st, const struct chart_file *chart, const char *path,
		      size_t *unsure, struct err *err)
{
	if (!chart->saving.in_place &&
	    sidecar_keep_edits(st, path, chart->sidecar, unsure, err) < 0)
		return -1;
	return sidecar_save(path, chart->sidecar, chart->saving.unedited, err);
}

/* The old images go first: however this ends, none stays beside a sidecar that it does not show. */
static void chart_prepare(struct chart_files *files, struct chart_file *chart, size_t *unsure)
{
	char *path = path_join(stage_dir(files->st), chart->path);
	struct err err;

	if (chart->sidecar)
		formats_choose(files, chart);
	chart_files_remove_images(files, chart->path);
	json_object_set_new(chart->record, "images", json_array());
	/* Fatal, so that the report that is there is not replaced by one that lacks charts. */
	if (chart->saving.save && chart_save(files->st, chart, path, unsure, &err) < 0)
		stage_fatal(files->st, STATUS_ERROR, "write_error", "%s", err.text);
	free(path);
}

static void image_report(struct chart_files *files, const struct chart_file *chart,
			 const struct image *image)
{
	struct issue issue = { SEVERITY_ERROR,
			       "draw_error",
			       { field_text(chart->record, "trace_type"), NULL, NULL },
			       .metric = field_text(chart->record, "metric") };
	char *relative = image_path(NULL, chart->path, image->format);

	if (image->problem)
		stage_issue(files->st, &issue, "cannot draw %s: %s", image->path, image->problem);
	else
		json_array_append_new(json_object_get(chart->record, "images"),
				      json_text(relative));
	free(relative);
}

static void images_draw(struct chart_files *files, const char *gnuplot, const char *work_dir)
{
	VEC(struct image) images = { 0 };
	VEC(const struct chart_file *) owners = { 0 };

	/* Format by format, so that the slow ones are dealt out evenly. */
	for (enum image_format format = 0; format < IMAGE_FORMAT_COUNT; format++) {
		for (size_t i = 0; i < files->charts.n; i++) {
			struct chart_file *chart = &files->charts.v[i];

			if (!chart->wanted[format])
				continue;
			if (format == IMAGE_SVG)
				layout_chart(&chart->scene, chart->sidecar);
			*VEC_PUSH(owners) = chart;
			*VEC_PUSH(images) = (struct image){
				.scene = &chart->scene,
				.format = format,
				.scale = field_number(json_object_get(chart->sidecar, "style"),
						      "export_scale"),
				.path = image_path(stage_dir(files->st), chart->path, format),
			};
		}
	}
	gnuplot_draw_all(gnuplot, work_dir, images.v, images.n);
	for (size_t i = 0; i < images.n; i++) {
		image_report(files, owners.v[i], &images.v[i]);
		free(images.v[i].path);
		free(images.v[i].problem);
	}
	free(owners.v);
	free(images.v);
}

static void charts_draw(struct chart_files *files)
{
	const char *reason;
	char *gnuplot = gnuplot_find(&reason);
	char *work_dir = path_join(stage_dir(files->st), WORK_NAME);
	struct err err;

	if (!gnuplot) {
		stage_warn(
			files->st, "no_gnuplot",
			"%s, so there are no image files; the report draws its charts without them",
			reason);
	} else if ((dir_exists(work_dir) && dir_remove_tree(work_dir, &err) < 0) ||
		   dir_make(work_dir, &err) < 0) {
		stage_error(files->st, "draw_error", "%s", err.text);
	} else {
		images_draw(files, gnuplot, work_dir);
		dir_remove_tree(work_dir, &err); /* else the next run does */
	}
	free(work_dir);
	free(gnuplot);
}

void chart_files_publish(struct chart_files *files)
{
	const size_t count = files->charts.n;
	size_t unsure = 0;

	if (!count || !stage_ok(files->st) || chart_files_open(files) < 0)
		return;
	for (size_t i = 0; i < count && stage_ok(files->st); i++)
		chart_prepare(files, &files->charts.v[i], &unsure);
	sidecar_note_unsure(files->st, unsure);
	if (stage_ok(files->st))
		charts_draw(files);
	for (size_t i = 0; i < count && stage_ok(files->st); i++)
		stage_write_json(files->st, json_incref(files->charts.v[i].record));
}

void chart_files_release(struct chart_files *files)
{
	for (size_t i = 0; i < files->charts.n; i++) {
		json_decref(files->charts.v[i].record);
		json_decref(files->charts.v[i].sidecar);
		scene_release(&files->charts.v[i].scene);
	}
	free(files->charts.v);
	map_release(&files->paths);
	if (files->lock)
		os_unlock(files->lock);
}
