/* The image's half of tests/data/chart_cases.json. The browser's is chart_cases.test.js. */
#include <stdlib.h>

#include "base/num.h"
#include "support/check.h"
#include "view/chart/apply_style.h"
#include "view/chart/image/layout.h"
#include "view/chart/sidecar.h"

#define CASES "tests/data/chart_cases.json"
#define AXIS_COLOR 0x94a3b8
#define WHISKER_WIDTH 1.2
#define HATCH_WIDTH 1.3
#define WIDEST_SWATCH 20 /* pixels; a wider rectangle is a bar */
#define SLACK 0.02	 /* of a tenth */

static json_t *cases;

/* An object may have more members than are wanted. */
static bool json_has(const json_t *got, json_t *wanted)
{
	const char *key;
	json_t *item;
	size_t i;

	if (json_is_number(got) && json_is_number(wanted))
		return json_number_value(got) == json_number_value(wanted);
	if (!got || json_typeof(got) != json_typeof(wanted) ||
	    json_array_size(got) != json_array_size(wanted))
		return false;
	json_object_foreach (wanted, key, item)
		if (!json_has(json_object_get(got, key), item))
			return false;
	json_array_foreach (wanted, i, item)
		if (!json_has(json_array_get(got, i), item))
			return false;
	return !json_is_string(wanted) || json_equal(got, wanted);
}

static void check_has(const json_t *got, json_t *wanted, const char *about)
{
	const char *key;
	json_t *item;

	CHECK(json_object_size(wanted));
	json_object_foreach (wanted, key, item) {
		if (json_has(json_object_get(got, key), item))
			continue;
		char *text = json_dumps(json_object_get(got, key), JSON_ENCODE_ANY);

		fprintf(stderr, "# %s: wrong %s: %s\n", about, key, text ? text : "none");
		CHECK(!"as the case says");
		free(text);
	}
}

static json_t *cases_of(const char *name)
{
	CHECK(json_array_size(json_object_get(cases, name)));
	return json_object_get(cases, name);
}

static const char *text_at(const json_t *list, size_t i)
{
	return json_string_value(json_array_get(list, i));
}

static json_t *sidecar_of(const json_t *one)
{
	json_t *sidecar = json_deep_copy(json_object_get(cases, "base"));
	struct err err;

	json_object_update_new(sidecar, json_deep_copy(json_object_get(one, "sidecar")));
	CHECK_STR(sidecar_check(sidecar, &err) < 0 ? err.text : "", "");
	return sidecar;
}

static void figures(void)
{
	json_t *list = cases_of("figures"), *one;
	size_t i;

	json_array_foreach (list, i, one) {
		struct strbuf text = { 0 };

		num_add_readable(&text, json_number_value(json_array_get(one, 0)));
		CHECK_STR(text.p, text_at(one, 1));
		strbuf_release(&text);
	}
}

static void markers(void)
{
	json_t *list = cases_of("markers"), *one;
	size_t i;

	json_array_foreach (list, i, one) {
		struct marker marker = { 0 };

		CHECK(style_parse_marker(text_at(one, 0), &marker));

		char *name = str_format("%s%s", style_marker_names[marker.shape],
					marker.open ? "-open" : "");

		CHECK_STR(name, text_at(one, 1));
		free(name);
	}
}

static void names(void)
{
	json_t *list = cases_of("names"), *one, *name;
	size_t i, n;

	json_array_foreach (list, i, one) {
		struct strlist full = { 0 }, labels = { 0 };

		json_array_foreach (json_array_get(one, 1), n, name)
			strlist_add(&full, json_string_value(name));
		label_shorten_all(&full, json_integer_value(json_array_get(one, 0)), &labels);
		for (n = 0; n < full.n; n++)
			CHECK_STR(labels.v[n], text_at(json_array_get(one, 2), n));
		strlist_release(&full);
		strlist_release(&labels);
	}
}

static void styles(void)
{
	json_t *list = cases_of("styles"), *one;
	size_t i;

	json_array_foreach (list, i, one) {
		json_t *sidecar = sidecar_of(one);

		sidecar_apply_style(sidecar, json_object_get(one, "style"));
		check_has(sidecar, json_object_get(one, "has"), field_text(one, "about"));
		json_decref(sidecar);
	}
}

static void sparse(void)
{
	json_t *one = json_object_get(cases, "sparse"), *sidecar = sidecar_of(one);

	check_has(sidecar, json_object_get(one, "has"), "sparse");
	json_decref(sidecar);
}

/* The value at a height, as a reader finds it from the first and the last tick. */
static double value_at(const struct scene *scene, double y)
{
	double values[2] = { NAN, NAN }, heights[2] = { NAN, NAN };

	for (size_t i = 0, last = 0; i < scene->texts.n; i++) {
		if (str_equal(scene->texts.v[i].pen.role, "tick")) {
			values[last] = strtod(scene->texts.v[i].text, NULL);
			heights[last] = scene->texts.v[i].at.y;
			last = 1;
		}
	}
	return values[0] + (y - heights[0]) / (heights[1] - heights[0]) * (values[1] - values[0]);
}

static void texts_read(const struct scene *scene, json_t *seen)
{
	static const char *const roles[][2] = {
		{ "title", "title" },	  { "subtitle", "subtitle" }, { "tick", "ticks" },
		{ "entity", "names" },	  { "scenario", "names" },    { "legend", "legend" },
		{ "value", "values" },	  { "host", "hosts" },	      { "services", "services" },
		{ "dot-key", "dot_key" },
	};

	for (size_t r = 0; r < COUNT_OF(roles); r++)
		json_object_set_new(seen, roles[r][1], json_array());
	for (size_t i = 0; i < scene->texts.n; i++) {
		const struct scene_text *text = &scene->texts.v[i];

		for (size_t r = 0; r < COUNT_OF(roles); r++)
			if (str_equal(text->pen.role, roles[r][0]))
				json_array_append_new(json_object_get(seen, roles[r][1]),
						      json_string(text->text));
		if (strstr(text->pen.role, "title"))
			json_array_append_new(json_object_get(seen, "inks"),
					      json_sprintf("#%06x", (unsigned)text->pen.rgb));
		if (str_equal(text->pen.role, "value") && value_at(scene, text->at.y) < 0)
			json_array_append_new(json_object_get(seen, "values_below_zero"),
					      json_string(text->text));
	}
}

/* Around a shape's first and third point, or the two of a line. */
struct extent {
	const struct scene_shape *shape;
	double left, right, low, high;
};

static int extent_compare(const void *left, const void *right)
{
	const struct extent *a = left, *b = right;

	if (a->left != b->left)
		return a->left < b->left ? -1 : 1;
	return (a->low > b->low) - (a->low < b->low);
}

static void shape_read(const struct extent *at, json_t *seen)
{
	const struct scene_shape *shape = at->shape;
	double from = floor(at->low * 10 + SLACK) / 10, to = ceil(at->high * 10 - SLACK) / 10;

	if (shape->kind == SHAPE_POLYGON && at->right - at->left > WIDEST_SWATCH) {
		json_array_append_new(
			json_object_get(seen, "bars"),
			json_pack("[off]", json_sprintf("#%06x", (unsigned)shape->rgb), from, to));
	} else if (shape->kind == SHAPE_LINE && shape->rgb == AXIS_COLOR) {
		json_array_append_new(json_object_get(seen, "rules"), json_real(round(at->low)));
		json_object_set_new(seen, "left", json_real(at->left));
	} else if (shape->size == WHISKER_WIDTH && at->left == at->right) {
		json_array_append_new(json_object_get(seen, "whiskers"),
				      json_pack("[ff]", from, to));
	}
}

static void shapes_read(const struct scene *scene, json_t *seen)
{
	VEC(struct extent) extents = { 0 };

	for (size_t i = 0; i < scene->shapes.n; i++) {
		const struct scene_shape *shape = &scene->shapes.v[i];
		struct point a = scene->points.v[shape->first],
			     b = scene->points.v[shape->first + shape->count / 2];

		*VEC_PUSH(extents) = (struct extent){ shape, fmin(a.x, b.x), fmax(a.x, b.x),
						      value_at(scene, fmax(a.y, b.y)),
						      value_at(scene, fmin(a.y, b.y)) };
	}
	VEC_SORT(extents, extent_compare);
	for (size_t i = 0; i < extents.n; i++)
		shape_read(&extents.v[i], seen);
	free(extents.v);
}

/* Of the lines that follow a bar. */
static json_t *hatch_read(const struct scene *scene, size_t bar)
{
	char directions[5] = "";

	for (size_t i = bar + 1; i < scene->shapes.n && scene->shapes.v[i].size == HATCH_WIDTH;
	     i++) {
		const struct point *ends = &scene->points.v[scene->shapes.v[i].first];
		double dx = ends[1].x - ends[0].x, dy = ends[1].y - ends[0].y;
		const char *direction = dy == 0 ? "-" : dx == 0 ? "|" : dx * dy < 0 ? "/" : "\\";

		if (!strstr(directions, direction))
			directions[strlen(directions)] = *direction;
	}
	return json_string(directions);
}

static void looks_read(const struct scene *scene, json_t *seen)
{
	for (size_t i = 0; i < scene->shapes.n; i++) {
		const struct scene_shape *shape = &scene->shapes.v[i];
		const struct point *points = &scene->points.v[shape->first];

		if (shape->kind != SHAPE_POLYGON)
			continue;
		if (points[1].x - points[0].x > WIDEST_SWATCH)
			json_array_append_new(json_object_get(seen, "hatches"),
					      hatch_read(scene, i));
		else
			json_array_append_new(json_object_get(seen, "corners"),
					      json_integer((json_int_t)shape->count));
	}
}

static void charts(void)
{
	json_t *list = cases_of("charts"), *one;
	size_t i;

	json_array_foreach (list, i, one) {
		json_t *sidecar = sidecar_of(one);
		json_t *seen = json_pack("{s[]s[]s[]s[]s[]s[]s[]}", "bars", "whiskers", "rules",
					 "values_below_zero", "inks", "hatches", "corners");
		struct scene scene = { 0 };

		layout_chart(&scene, sidecar);
		texts_read(&scene, seen);
		shapes_read(&scene, seen);
		looks_read(&scene, seen);
		check_has(seen, json_object_get(one, "shows"), field_text(one, "about"));
		scene_release(&scene);
		json_decref(seen);
		json_decref(sidecar);
	}
}

int main(void)
{
	json_error_t problem;

	cases = json_load_file(CASES, JSON_REJECT_DUPLICATES, &problem);
	if (!cases) {
		fprintf(stderr, CASES ": line %d: %s\n", problem.line, problem.text);
		return 1;
	}
	RUN(figures);
	RUN(markers);
	RUN(names);
	RUN(styles);
	RUN(sparse);
	RUN(charts);
	json_decref(cases);
	return check_end();
}
