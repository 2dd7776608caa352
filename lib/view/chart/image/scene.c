#include "view/chart/image/scene.h"

#include <math.h>
#include <stdlib.h>

#include "view/chart/rgb.h"

#define HATCH_SPACING 6.0
#define HATCH_WIDTH 1.3
#define HATCH_STRENGTH 0.7
#define DIAGONAL 0.70710678118654752

void scene_text(struct scene *scene, const struct pen *pen, double x, double y, const char *text,
		const char *tip)
{
	if (!*text)
		return;

	struct scene_text *added = VEC_PUSH(scene->texts);

	*added = (struct scene_text){ *pen, { x, y }, arena_strdup(&scene->arena, text), NULL };
	added->pen.font.family = arena_strdup(&scene->arena, pen->font.family);
	if (!str_equal(tip, text))
		added->tip = arena_strdup(&scene->arena, tip);
}

double scene_lines(struct scene *scene, const struct pen *pen, double x, double top,
		   const struct strlist *lines, const char *tip)
{
	double step = label_line_height(&pen->font);

	for (size_t i = 0; i < lines->n; i++)
		scene_text(scene, pen, x, top + ((double)i + 0.5) * step, lines->v[i], tip);
	return (double)lines->n * step;
}

double scene_paragraph(struct scene *scene, const struct pen *pen, double margin, double top,
		       const char *text)
{
	struct strlist lines = { 0 };

	label_wrap(text, &pen->font, scene->width - 2 * margin, &lines);

	double height = scene_lines(scene, pen, margin, top, &lines, NULL);

	strlist_release(&lines);
	return height;
}

static void shape_add(struct scene *scene, enum shape_kind kind, uint32_t rgb, double size,
		      const struct point *points, size_t count)
{
	*VEC_PUSH(scene->shapes) = (struct scene_shape){ kind, rgb, size, scene->points.n, count };
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(scene->points) = points[i];
}

void scene_line(struct scene *scene, double x1, double y1, double x2, double y2, double width,
		uint32_t rgb)
{
	if (width > 0)
		shape_add(scene, SHAPE_LINE, rgb, width, (struct point[]){ { x1, y1 }, { x2, y2 } },
			  2);
}

void scene_rect(struct scene *scene, double x1, double y1, double x2, double y2, uint32_t rgb)
{
	struct point corners[] = { { x1, y1 }, { x2, y1 }, { x2, y2 }, { x1, y2 } };

	if (x1 != x2 && y1 != y2)
		shape_add(scene, SHAPE_POLYGON, rgb, 0, corners, COUNT_OF(corners));
}

/* How far one can go from a place in a rectangle around the origin. */
static double reach_inside(struct point at, struct point way, struct point half)
{
	return fmin(way.x != 0 ? (copysign(half.x, way.x) - at.x) / way.x : INFINITY,
		    way.y != 0 ? (copysign(half.y, way.y) - at.y) / way.y : INFINITY);
}

/* Parallel lines, of which one goes through the middle. */
static void hatch_add(struct scene *scene, struct point middle, struct point half,
		      struct point normal, uint32_t rgb)
{
	int count = (int)((half.x * fabs(normal.x) + half.y * fabs(normal.y)) / HATCH_SPACING);
	struct point way = { -normal.y, normal.x };

	for (int i = -count; i <= count; i++) {
		struct point at = { normal.x * i * HATCH_SPACING, normal.y * i * HATCH_SPACING };
		double ahead = reach_inside(at, way, half);
		double back = reach_inside(at, (struct point){ -way.x, -way.y }, half);
		double x = middle.x + at.x, y = middle.y + at.y;

		scene_line(scene, x + way.x * ahead, y + way.y * ahead, x - way.x * back,
			   y - way.y * back, HATCH_WIDTH, rgb);
	}
}

void scene_bar(struct scene *scene, struct point from, struct point to, uint32_t rgb,
	       unsigned hatch)
{
	static const struct point normals[] = {
		{ DIAGONAL, DIAGONAL }, { DIAGONAL, -DIAGONAL }, { 0, 1 }, { 1, 0 }
	};
	struct point middle = { (from.x + to.x) / 2, (from.y + to.y) / 2 };
	/* The lines' round ends stay inside. */
	struct point half = { (fabs(to.x - from.x) - HATCH_WIDTH) / 2,
			      (fabs(to.y - from.y) - HATCH_WIDTH) / 2 };

	scene_rect(scene, from.x, from.y, to.x, to.y, rgb);
	for (size_t i = 0; half.x > 0 && half.y > 0 && i < COUNT_OF(normals); i++)
		if (hatch >> i & 1)
			hatch_add(scene, middle, half, normals[i],
				  rgb_mix(rgb_ink_on(rgb), rgb, HATCH_STRENGTH));
}

/* An outline repeats its corners once for each arm. The radii give all about the same area. */
static const struct marker_outline {
	int arms;
	double turn; /* degrees from the top, clockwise */
	size_t corner_count;
	struct {
		double angle, radius;
	} corners[3];
} outlines[] = {
	[MARKER_SQUARE] = { 4, 45, 1, { { 0, 1.27 } } },
	[MARKER_DIAMOND] = { 4, 0, 1, { { 0, 1.3 } } },
	[MARKER_TRIANGLE_UP] = { 3, 0, 1, { { 0, 1.45 } } },
	[MARKER_TRIANGLE_DOWN] = { 3, 180, 1, { { 0, 1.45 } } },
	[MARKER_PENTAGON] = { 5, 0, 1, { { 0, 1.15 } } },
	[MARKER_CROSS] = { 4, 0, 3, { { -18.4, 1.26 }, { 18.4, 1.26 }, { 45, 0.57 } } },
	[MARKER_X] = { 4, 45, 3, { { -18.4, 1.26 }, { 18.4, 1.26 }, { 45, 0.57 } } },
	[MARKER_STAR] = { 5, 0, 2, { { 0, 1.45 }, { 36, 0.65 } } },
};

#define OUTLINE_MAX_POINTS 12

void scene_marker(struct scene *scene, struct point at, enum marker_shape shape, double size,
		  uint32_t rgb)
{
	const struct marker_outline *outline = &outlines[shape];
	struct point points[OUTLINE_MAX_POINTS];
	size_t count = 0;

	if (size <= 0)
		return;
	if (shape == MARKER_CIRCLE) {
		shape_add(scene, SHAPE_DISC, rgb, size, &at, 1);
		return;
	}
	for (int arm = 0; arm < outline->arms; arm++) {
		for (size_t i = 0; i < outline->corner_count; i++) {
			double degrees = outline->turn + 360.0 * arm / outline->arms +
					 outline->corners[i].angle;
			double radius = outline->corners[i].radius * size / 2;

			points[count++] =
				(struct point){ at.x + radius * sin(degrees * SCENE_RADIANS),
						at.y - radius * cos(degrees * SCENE_RADIANS) };
		}
	}
	shape_add(scene, SHAPE_POLYGON, rgb, 0, points, count);
}

void scene_release(struct scene *scene)
{
	free(scene->shapes.v);
	free(scene->points.v);
	free(scene->texts.v);
	arena_release(&scene->arena);
	*scene = (struct scene){ 0 };
}
