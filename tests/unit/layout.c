/* Whatever the chart and the style, no text covers another or leaves the picture. */
#include <stdlib.h>

#include "support/check.h"
#include "support/rng.h"
#include "view/chart/apply_style.h"
#include "view/chart/image/layout.h"
#include "view/chart/sidecar.h"

#define CHARTS 600

static struct rng rng;

static size_t pick(size_t count)
{
	return (size_t)rng_below(&rng, count);
}

static json_t *name_make(size_t longest)
{
	static const char *const pieces[] = { "W", "i", "m", " ", "Host", ".exe", "日本", "_" };
	struct strbuf name = { 0 };

	for (size_t n = 1 + pick(longest); n; n--)
		strbuf_adds(&name, pieces[pick(COUNT_OF(pieces))]);

	json_t *text = json_string(name.p);

	strbuf_release(&name);
	return text;
}

static json_t *cell_make(double scale)
{
	double value = ((double)pick(1000) - (pick(20) ? 0 : 500)) * scale;

	if (!pick(8))
		return json_null();
	return json_pack("{sfs[ss]s[ff]}", "value", value, "runs", "1", "2", "values", value * 0.9,
			 value * 1.1);
}

/* A few keys at a time, anywhere in their range but mostly near its lower end. */
static json_t *style_make(const struct key *keys, size_t rarity)
{
	json_t *style = json_object();

	for (const struct key *key = keys; key->kind != KEY_END; key++) {
		double share = (double)pick(101) / 100;
		double value =
			key->min + (key->min < 0 ? share : share * share) * (key->max - key->min);

		if (key->kind == KEY_MAP)
			json_object_set_new(style, key->name, style_make(key->members, rarity));
		else if (pick(rarity))
			continue;
		else if (key->kind == KEY_BOOL)
			json_object_set_new(style, key->name, json_boolean(pick(2)));
		else if (key->kind == KEY_INT || key->kind == KEY_NUMBER)
			json_object_set_new(style, key->name,
					    key->min < -10 || key->kind == KEY_INT
						    ? json_integer(lround(value))
						    : json_real(value));
	}
	return style;
}

static json_t *sidecar_make(size_t number)
{
	size_t scenario_count = 1 + pick(14), entity_count = pick(30), longest = 2 + pick(40);
	double scale = pow(10, (double)pick(12) - 6);
	json_t *scenarios = json_array(), *entities = json_array(), *hosts = json_array();

	for (size_t s = 0; s < scenario_count; s++)
		json_array_append_new(scenarios, json_pack("{sssosiso}", "name", "s", "label",
							   name_make(longest), "slot", (int)s,
							   "total", cell_make(scale)));
	for (size_t e = 0; e < entity_count; e++) {
		json_t *name = name_make(longest), *cells = json_array(), *dots = json_array();

		for (size_t s = 0; s < scenario_count; s++) {
			json_array_append_new(cells, cell_make(scale));
			json_array_append_new(dots, json_string(sidecar_dot_names[pick(4)]));
		}
		if (!pick(6))
			json_array_append_new(hosts, json_pack("{sOs[oooo]sO}", "entity", name,
							       "services", name_make(longest),
							       name_make(9), name_make(9),
							       name_make(9), "presence", dots));
		json_array_append_new(entities, json_pack("{soso}", "name", name, "cells", cells));
		json_decref(dots);
	}
	return json_pack("{sisssssssososososs s[o]sososo}", "version", 1, "trace_type", "t",
			 "metric", "m", "kind", sidecar_kind_names[number % 6], "title",
			 name_make(2 * longest), "subtitle", name_make(4 * longest), "axis_label",
			 name_make(12), "unit", name_make(6), "data_note", "Synthetic", "notes",
			 name_make(5 * longest), "scenarios", scenarios, "entities", entities,
			 "svchost", hosts);
}

struct quad {
	struct point corners[4];
};

static struct quad text_quad(const struct scene_text *text)
{
	double width = label_width(text->text, &text->pen.font), half = text->pen.font.size / 2;
	double start = -width * text->pen.align / 2;
	double c = cos(text->pen.angle * SCENE_RADIANS), s = sin(text->pen.angle * SCENE_RADIANS);
	struct quad quad;

	for (int i = 0; i < 4; i++) {
		double x = start + (i == 1 || i == 2 ? width : 0), y = i < 2 ? -half : half;

		quad.corners[i] =
			(struct point){ text->at.x + x * c - y * s, text->at.y + x * s + y * c };
	}
	return quad;
}

/* Does all of b lie outside one edge of a? */
static bool quad_excludes(const struct quad *a, const struct quad *b)
{
	for (int i = 0; i < 4; i++) {
		struct point p = a->corners[i], q = a->corners[(i + 1) % 4];
		int outside = 0;

		for (int j = 0; j < 4; j++)
			outside += (q.x - p.x) * (b->corners[j].y - p.y) -
					   (q.y - p.y) * (b->corners[j].x - p.x) <=
				   1e-3;
		if (outside == 4)
			return true;
	}
	return false;
}

static bool point_is_inside(const struct scene *scene, struct point p)
{
	return p.x >= 0 && p.y >= 0 && p.x <= scene->width && p.y <= scene->height;
}

/* NULL, or what is wrong. The caller frees it. */
static char *scene_fault(const struct scene *scene, struct quad *quads)
{
	for (size_t i = 0; i < scene->points.n; i++)
		if (!point_is_inside(scene, scene->points.v[i]))
			return str_format("a shape is cut off");
	for (size_t i = 0; i < scene->texts.n; i++) {
		const char *role = scene->texts.v[i].pen.role;

		quads[i] = text_quad(&scene->texts.v[i]);
		for (int corner = 0; corner < 4; corner++)
			if (!point_is_inside(scene, quads[i].corners[corner]))
				return str_format("%s is cut off", role);
		for (size_t j = 0; j < i; j++)
			if (!quad_excludes(&quads[i], &quads[j]) &&
			    !quad_excludes(&quads[j], &quads[i]))
				return str_format("%s covers %s", role, scene->texts.v[j].pen.role);
	}
	return NULL;
}

static void nothing_is_covered_or_cut_off(void)
{
	for (size_t number = 0; number < CHARTS; number++) {
		json_t *sidecar = sidecar_make(number);
		json_t *style = number % 5 ? style_make(style_keys, 8) : NULL;
		struct scene scene = { 0 };
		struct err err;

		sidecar_apply_style(sidecar, style);
		CHECK_STR(sidecar_check(sidecar, &err) < 0 ? err.text : "", "");
		layout_chart(&scene, sidecar);

		struct quad *quads = mem_alloc(scene.texts.n, sizeof(*quads));
		char *fault = scene_fault(&scene, quads);

		CHECK_STR(fault ? fault : "", "");
		if (fault) {
			fprintf(stderr, "# chart %zu, %s, with the style ", number,
				sidecar_kind_names[number % 6]);
			json_dumpf(style, stderr, 0);
			fputc('\n', stderr);
		}
		free(fault);
		free(quads);
		scene_release(&scene);
		json_decref(style);
		json_decref(sidecar);
	}
}

int main(void)
{
	RUN(nothing_is_covered_or_cut_off);
	return check_end();
}
