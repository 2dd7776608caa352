/* A scene as gnuplot commands. The axes count pixels, so gnuplot places nothing itself. */
#include <math.h>
#include <stdlib.h>

#include "base/os.h"
#include "view/chart/image/gnuplot.h"

#define POINTS_PER_PIXEL 0.75
#define PIXELS_PER_INCH 96.0
#define FONT_NAME_MAX_CHARS 60

/* The diameter of point type 7 at point size 1. */
static const double disc_pixels[] = { [IMAGE_SVG] = 9, [IMAGE_PNG] = 6, [IMAGE_PDF] = 6 };

/* Backticks, @ and line ends mean something to gnuplot even between quotes, so all but the plainest
 * characters go as octal. An escape that starts with 0 is read as four digits. */
static void add_quoted(struct strbuf *script, const char *text)
{
	strbuf_addc(script, '"');
	for (const unsigned char *p = (const unsigned char *)text; *p; p++) {
		bool is_letter = (*p | 0x20) >= 'a' && (*p | 0x20) <= 'z';

		if (is_letter || strchr("0123456789 .-", *p))
			strbuf_addc(script, (char)*p);
		else
			strbuf_addf(script, *p < 0100 ? "\\%04o" : "\\%03o", *p);
	}
	strbuf_addc(script, '"');
}

/* gnuplot takes one family and not a list. Windows is unlikely to have the first of our default. */
static void add_font(struct strbuf *script, const struct font *font)
{
	struct strlist families = { 0 };

	strlist_split(&families, font->family, ",:'\"");

	size_t first = os_is_windows && families.n > 1 && str_equal(families.v[0], "Inter") ? 1 : 0;
	char *family =
		label_clean(families.n ? families.v[first] : "sans-serif", FONT_NAME_MAX_CHARS);
	char *name = str_format("%s%s,%.2f", family, font->bold ? " Bold" : "", font->size);

	add_quoted(script, name);
	free(name);
	free(family);
	strlist_release(&families);
}

static void add_terminal(struct strbuf *script, const struct image *image)
{
	const struct scene *scene = image->scene;
	double scale =
		fmin(image->scale, fmin(IMAGE_MAX_SIDE / fmax(scene->width, scene->height),
					sqrt(IMAGE_MAX_PIXELS / (scene->width * scene->height))));

	if (image->format == IMAGE_SVG)
		strbuf_addf(script, "set terminal svg size %.0f,%.0f", scene->width, scene->height);
	else if (image->format == IMAGE_PNG)
		strbuf_addf(
			script,
			"set terminal pngcairo size %.0f,%.0f fontscale %.4f linewidth %.4f pointscale %.4f %s",
			fmax(2, scene->width * scale), fmax(2, scene->height * scale),
			scale * POINTS_PER_PIXEL, scale, scale,
			scene->transparent ? "transparent" : "notransparent");
	else
		strbuf_addf(
			script,
			"set terminal pdfcairo size %.4fin,%.4fin fontscale %.4f linewidth %.4f pointscale %.4f",
			scene->width / PIXELS_PER_INCH, scene->height / PIXELS_PER_INCH,
			POINTS_PER_PIXEL * POINTS_PER_PIXEL, POINTS_PER_PIXEL, POINTS_PER_PIXEL);
	strbuf_adds(script, " noenhanced rounded");
	if (!scene->transparent || image->format != IMAGE_PNG)
		strbuf_addf(script, " background '#%06lx'", (unsigned long)scene->background);
	strbuf_addc(script, '\n');
}

static void add_text(struct strbuf *script, const struct image *image, const bool *glyphs,
		     size_t number)
{
	static const char *const aligns[] = { "left", "center", "right" };
	const struct scene_text *text = &image->scene->texts.v[number];

	strbuf_addf(script, "set label %zu ", number + 1);
	if (image->format == IMAGE_SVG) {
		strbuf_addf(script, "'%zu' font ',%.2f'", number, text->pen.font.size);
	} else {
		char *drawable = glyphs_filter(glyphs, text->text);

		add_quoted(script, drawable);
		free(drawable);
		strbuf_adds(script, " font ");
		add_font(script, &text->pen.font);
	}
	strbuf_addf(script, " at %.2f,%.2f %s rotate by %.0f textcolor rgb '#%06lx' front\n",
		    text->at.x, text->at.y, aligns[text->pen.align], 0 - text->pen.angle,
		    (unsigned long)text->pen.rgb);
}

/* Neighbours that look alike share one data block. */
static size_t batch_end(const struct scene *scene, size_t first)
{
	const struct scene_shape *shapes = scene->shapes.v;
	size_t end = first + 1;

	while (end < scene->shapes.n && shapes[end].kind == shapes[first].kind &&
	       shapes[end].rgb == shapes[first].rgb && shapes[end].size == shapes[first].size)
		end++;
	return end;
}

static void add_batch_style(struct strbuf *script, const struct scene_shape *shape,
			    enum image_format format)
{
	if (shape->kind == SHAPE_LINE)
		strbuf_addf(script, "lines linewidth %.2f linecolor", shape->size);
	else if (shape->kind == SHAPE_DISC)
		strbuf_addf(script, "points pointtype 7 pointsize %.3f linewidth 0.01 linecolor",
			    shape->size / disc_pixels[format]);
	else
		strbuf_adds(script, "filledcurves closed fillstyle solid noborder fillcolor");
	strbuf_addf(script, " rgb '#%06lx'", (unsigned long)shape->rgb);
}

static void add_shapes(struct strbuf *script, const struct image *image)
{
	const struct scene *scene = image->scene;
	struct strbuf data = { 0 };

	/* gnuplot draws nothing, not even labels, without something to plot. */
	strbuf_adds(script, "plot -1 with dots");
	for (size_t i = 0; i < scene->shapes.n;) {
		strbuf_adds(script, ", \\\n '-' with ");
		add_batch_style(script, &scene->shapes.v[i], image->format);
		for (size_t end = batch_end(scene, i); i < end; i++) {
			const struct point *points = &scene->points.v[scene->shapes.v[i].first];

			for (size_t p = 0; p < scene->shapes.v[i].count; p++)
				strbuf_addf(&data, "%.2f %.2f\n", points[p].x, points[p].y);
			strbuf_addc(&data, '\n');
		}
		strbuf_adds(&data, "e\n");
	}
	strbuf_addf(script, "\n%s", strbuf_str(&data));
	strbuf_release(&data);
}

void gnuplot_add_script(struct strbuf *script, const struct image *image, const bool *glyphs,
			const char *file)
{
	strbuf_adds(script, "reset\nset encoding utf8\n");
	add_terminal(script, image);
	strbuf_addf(script,
		    "set output '%s'\n"
		    "unset border; unset tics; unset key\n"
		    "set margins at screen 0, at screen 1, at screen 0, at screen 1\n"
		    "set xrange [0:%.0f]; set yrange [%.0f:0]\n",
		    file, image->scene->width, image->scene->height);
	for (size_t i = 0; i < image->scene->texts.n; i++)
		add_text(script, image, glyphs, i);
	add_shapes(script, image);
	strbuf_adds(script, "unset output\n");
}
