/* A chart as shapes and texts at their final places, in pixels from the top left. Shapes are
 * painted in order, and texts over them. */
#ifndef VIEW_CHART_IMAGE_SCENE_H
#define VIEW_CHART_IMAGE_SCENE_H

#include <stdint.h>

#include "stream/config/style.h"
#include "view/chart/label.h"

#define SCENE_RADIANS (3.14159265358979323846 / 180) /* per degree */

struct point {
	double x, y;
};

enum shape_kind { SHAPE_LINE, SHAPE_POLYGON, SHAPE_DISC };

struct scene_shape {
	enum shape_kind kind;
	uint32_t rgb;
	double size;	     /* a line's width or a disc's diameter */
	size_t first, count; /* of the scene's points */
};

enum align { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT };

/* How a text is set. */
struct pen {
	const char *role; /* its class in the SVG */
	struct font font;
	uint32_t rgb;
	enum align align;
	double angle; /* degrees, clockwise */
};

struct scene_text {
	struct pen pen;
	struct point at; /* halfway up the line */
	const char *text;
	const char *tip; /* the name in full, or NULL */
};

/* All zero is empty. It owns its texts and their font names. */
struct scene {
	double width, height;
	uint32_t background;
	bool transparent;
	const char *title;
	VEC(struct scene_shape) shapes;
	VEC(struct point) points;
	VEC(struct scene_text) texts;
	struct arena arena;
};

/* These add nothing if the text is empty or the size is 0. */
void scene_text(struct scene *scene, const struct pen *pen, double x, double y, const char *text,
		const char *tip);
void scene_line(struct scene *scene, double x1, double y1, double x2, double y2, double width,
		uint32_t rgb);
void scene_rect(struct scene *scene, double x1, double y1, double x2, double y2, uint32_t rgb);
/* A rectangle with lines across it. Each bit of hatch adds some: rising, falling, level, upright.
 */
void scene_bar(struct scene *scene, struct point from, struct point to, uint32_t rgb,
	       unsigned hatch);
void scene_marker(struct scene *scene, struct point at, enum marker_shape shape, double size,
		  uint32_t rgb);

/* Lines of text from top down. Returns their height. */
double scene_lines(struct scene *scene, const struct pen *pen, double x, double top,
		   const struct strlist *lines, const char *tip);
/* The same for a text that wraps between margins at both sides of the scene. */
double scene_paragraph(struct scene *scene, const struct pen *pen, double margin, double top,
		       const char *text);

/* A whole file, which needs no gnuplot. It turns no text, and its background is opaque. */
void scene_add_svg(struct strbuf *svg, const struct scene *scene);

void scene_release(struct scene *scene);

#endif
