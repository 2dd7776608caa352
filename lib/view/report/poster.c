#include "view/report/poster.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/os.h"
#include "base/path.h"
#include "base/version.h"
#include "view/chart/image/gnuplot.h"
#include "view/report/answer.h"
#include "view/report/ignored.h"

#define PNG_NAME "summary.png"
#define WORK_NAME ".etw-report.work"
#define PNG_SCALE 2

enum { TITLE_PX = 22, NOTE_PX = 14, FOOTER_PX = 12, GAP_PX = 10, WARNING_RGB = 0x805200 };

/* Frees the text, which may be NULL. */
static void note_add(struct poster *poster, uint32_t rgb, char *text)
{
	if (text)
		poster_paragraph(poster, NOTE_PX, rgb, text);
	free(text);
}

/* The picture travels without the report, so it says what speaks against its figures. */
static char *doubts_sentence(const struct findings *findings)
{
	size_t errors = issues_count(&findings->issues, SEVERITY_ERROR);
	size_t warnings = issues_count(&findings->issues, SEVERITY_WARNING);
	size_t failed = findings->gate_counts[GATE_FAILED];
	struct strbuf text = { 0 };

	if (failed)
		strbuf_addf(&text, "%zu of %zu %s failed. ", failed, findings->gates.n,
			    words_plural(findings->gates.n, "gate", "gates"));
	if (errors || warnings)
		strbuf_addf(&text, "The report lists %zu %s and %zu %s about the data.", errors,
			    words_plural(errors, "error", "errors"), warnings,
			    words_plural(warnings, "warning", "warnings"));
	return text.p;
}

static char *footer_sentence(const struct findings *findings)
{
	struct words runs = answer_run_counts(findings);
	struct strbuf text = { 0 };

	if (!findings_have_trend(findings) && findings->score.others.all)
		strbuf_adds(&text, "Main metrics are black, and the other totals grey. ");
	if (*runs.text)
		strbuf_addf(&text, "%s. ", runs.text);
	if (findings_have_trend(findings))
		strbuf_adds(
			&text,
			"Each chart shows the builds' medians and their fit, on its own scale. ");
	else if (findings->tally.all > findings->tally.of[OUTCOME_UNTESTED])
		strbuf_addf(
			&text,
			"Figures are means. Better or worse: the 95%% interval leaves out zero, and "
			"the change reaches %s%%. ",
			words_figure(findings->changes.v[0].threshold_pct).text);
	strbuf_adds(&text, "Made by etwpipe " ETWPIPE_VERSION ".");
	return text.p;
}

void poster_draw(struct scene *scene, const struct findings *findings)
{
	struct poster poster = { scene, findings, POSTER_MARGIN_PX - 4 };
	char *headline = answer_headline(findings), *footer = footer_sentence(findings);

	*scene = (struct scene){ .width = POSTER_PX, .background = 0xffffff };
	scene->title = arena_strdup(&scene->arena, headline);
	poster_paragraph(&poster, TITLE_PX, POSTER_INK, headline);
	if (findings->data_note)
		poster_paragraph(&poster, NOTE_PX, WARNING_RGB, findings->data_note);
	if (!findings_have_trend(findings)) {
		note_add(&poster, WARNING_RGB, answer_caveat(findings));
		note_add(&poster, POSTER_INK, answer_setback_sentence(findings));
		note_add(&poster, POSTER_INK, answer_code_sentence(findings));
	}
	note_add(&poster, POSTER_INK, answer_trend_remark(findings));
	note_add(&poster, POSTER_INK, ignored_selection(findings));
	note_add(&poster, WARNING_RGB, doubts_sentence(findings));
	poster.y += GAP_PX;
	(findings_have_trend(findings) ? poster_draw_trend : poster_draw_totals)(&poster);
	poster.y += GAP_PX;
	poster_paragraph(&poster, FOOTER_PX, POSTER_QUIET, footer);
	scene->height = (double)(long)poster.y + GAP_PX;
	free(headline);
	free(footer);
}

static void png_draw(struct stage *st, struct image *image)
{
	const char *reason;
	char *gnuplot = gnuplot_find(&reason), *work_dir = path_join(stage_dir(st), WORK_NAME);
	struct err err;

	if (!gnuplot) {
		stage_warn(st, "no_gnuplot", "%s, so there is no " PNG_NAME, reason);
	} else if (dir_make(work_dir, &err) < 0) {
		stage_error(st, "draw_error", "%s", err.text);
	} else {
		gnuplot_draw_all(gnuplot, work_dir, image, 1);
		dir_remove_tree(work_dir, &err); /* else the next run does */
	}
	if (image->problem)
		stage_error(st, "draw_error", "cannot draw %s: %s", image->path, image->problem);
	free(image->problem);
	free(work_dir);
	free(gnuplot);
}

void poster_export(struct stage *st, const struct scene *scene, bool is_wanted)
{
	struct image image = { scene, IMAGE_PNG, PNG_SCALE, path_join(stage_dir(st), PNG_NAME),
			       NULL };
	struct err err;

	if (file_exists(image.path) && os_remove(image.path) < 0) {
		err_format_errno(&err, "cannot remove the outdated %s", image.path);
		stage_error(st, "write_error", "%s", err.text);
	} else if (is_wanted) {
		png_draw(st, &image);
	}
	free(image.path);
}
