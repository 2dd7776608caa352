#include "view/chart/image/gnuplot.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/parallel.h"
#include "base/path.h"

#define SECONDS_PER_IMAGE 60.0
#define DRAWN_MAX_BYTES ((size_t)256 << 20)
#define LOG_MAX_BYTES ((size_t)1 << 20)
#define ENDING_BYTES 16
#define IMAGES_PER_START 4 /* an SVG takes less time than starting another gnuplot */

const char *const image_suffixes[] = { ".svg", ".png", ".pdf" };

/* gnuplot does not notice a full disk. */
static const char *const image_endings[] = { "</svg>", "IEND", "%%EOF" };

struct gnuplot_work {
	const char *gnuplot, *dir;
	struct image *images;
	size_t count, batches;
	bool *glyphs;
};

static char *work_file(const struct gnuplot_work *work, size_t number, const char *suffix)
{
	return str_format("%s/%zu%s", work->dir, number, suffix);
}

/* gnuplot's last line says what went wrong. */
static int log_explain(const char *log, const struct os_outcome *outcome, struct err *err)
{
	struct strbuf text = { 0 };
	struct strlist lines = { 0 };

	if (outcome->timed_out)
		return err_set(err, "gnuplot did not finish in time");
	file_read(log, LOG_MAX_BYTES, &text, err);
	strlist_split(&lines, strbuf_str(&text), "\n");
	err_format(err, "gnuplot ended with status %ld%s%s", (long)outcome->status,
		   lines.n ? ": " : "", lines.n ? lines.v[lines.n - 1] : "");
	strlist_release(&lines);
	strbuf_release(&text);
	return -1;
}

/* Has one gnuplot draw the images first, first + stride and so on into the work folder. */
static int batch_draw(const struct gnuplot_work *work, size_t first, size_t stride, struct err *err)
{
	char *script_path = work_file(work, first, ".gp"), *log = work_file(work, first, ".log");
	const char *const argv[] = { work->gnuplot, "-d", path_name(script_path), NULL };
	struct os_command command = { .argv = argv, .dir = work->dir, .log = log };
	struct os_outcome outcome = { 0 };
	struct strbuf script = { 0 };

	for (size_t i = first; i < work->count; i += stride) {
		char *file = work_file(work, i, image_suffixes[work->images[i].format]);

		gnuplot_add_script(&script, &work->images[i], work->glyphs, path_name(file));
		command.time_limit_s += SECONDS_PER_IMAGE;
		free(file);
	}

	int result = file_write(script_path, strbuf_span(&script), err);

	if (result == 0)
		result = os_run(&command, &outcome, err);
	if (result == 0 && (outcome.status || outcome.timed_out))
		result = log_explain(log, &outcome, err);
	strbuf_release(&script);
	free(script_path);
	free(log);
	return result;
}

static bool bytes_end_with(struct span bytes, const char *ending)
{
	size_t len = strlen(ending);

	for (size_t back = len; back <= bytes.len && back <= ENDING_BYTES; back++)
		if (!memcmp(bytes.p + bytes.len - back, ending, len))
			return true;
	return false;
}

static int image_store(const struct gnuplot_work *work, size_t number, struct err *err)
{
	const struct image *image = &work->images[number];
	char *file = work_file(work, number, image_suffixes[image->format]);
	struct strbuf drawn = { 0 }, svg = { 0 };
	bool is_svg = image->format == IMAGE_SVG;
	int result;

	if (file_read(file, DRAWN_MAX_BYTES, &drawn, err) < 0)
		result = err_set(err, "gnuplot wrote no image");
	else if (!bytes_end_with(strbuf_span(&drawn), image_endings[image->format]) ||
		 (is_svg && !gnuplot_finish_svg(&svg, drawn.p, image->scene)))
		result = err_set(err, "gnuplot's image is incomplete; is the disk full?");
	else
		result = file_write(image->path, strbuf_span(is_svg ? &svg : &drawn), err);
	strbuf_release(&svg);
	strbuf_release(&drawn);
	free(file);
	return result;
}

/* A script stops at its first error, so after one each image is tried alone. */
static void batch_work(void *context, size_t batch)
{
	const struct gnuplot_work *work = context;
	struct err err;
	bool drawn = batch_draw(work, batch, work->batches, &err) == 0;

	for (size_t i = batch; i < work->count; i += work->batches)
		if ((!drawn && batch_draw(work, i, work->count, &err) < 0) ||
		    image_store(work, i, &err) < 0)
			work->images[i].problem = mem_strdup(err.text);
}

static bool images_need_glyphs(const struct image *images, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (size_t t = 0; images[i].format != IMAGE_SVG && t < images[i].scene->texts.n;
		     t++)
			if (!glyphs_are_common(images[i].scene->texts.v[t].text))
				return true;
	return false;
}

char *gnuplot_find(const char **reason)
{
	char *chosen = os_getenv("ETW_GNUPLOT");
	char *found = chosen ? NULL : os_find_program("gnuplot");
	char *gnuplot = chosen || found ? path_absolute(NULL, chosen ? chosen : found) : NULL;

	*reason = chosen ? "ETW_GNUPLOT names no program" : "gnuplot is not on PATH";
	free(found);
	free(chosen);
	if (gnuplot && file_exists(gnuplot))
		return gnuplot;
	free(gnuplot);
	return NULL;
}

void gnuplot_draw_all(const char *gnuplot, const char *work_dir, struct image *images, size_t count)
{
	struct gnuplot_work work = {
		.gnuplot = gnuplot, .dir = work_dir, .images = images, .count = count
	};

	if (images_need_glyphs(images, count))
		work.glyphs = glyphs_ask(work_dir);
	work.batches = (count + IMAGES_PER_START - 1) / IMAGES_PER_START;
	if (work.batches > parallel_threads())
		work.batches = parallel_threads();
	parallel_run(
		&(struct parallel){ .jobs = work.batches, .context = &work, .work = batch_work });
	free(work.glyphs);
}
