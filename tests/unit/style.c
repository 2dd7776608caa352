/* Plotly's colours and markers, and the default palette. */
#include "stream/config/style.h"
#include "support/check.h"
#include "view/chart/rgb.h"

static void colors_are_read_as_css_reads_them(void)
{
	static const struct {
		const char *css;
		uint32_t on_white;
	} cases[] = {
		{ "#1a2B3c", 0x1a2b3c },
		{ "#f80", 0xff8800 },
		{ "#0008", 0x777777 },
		{ "#ff000000", 0xffffff },
		{ "Teal", 0x008080 },
		{ "rebeccapurple", 0x663399 },
		{ "transparent", 0xffffff },
		{ "rgb(1, 2, 3)", 0x010203 },
		{ "rgba(0,0,255,0.2)", 0xccccff },
		{ "rgba(0,0,255,.2)", 0xccccff },
		{ "RGB(100% 0% 20% / 100%)", 0xff0033 },
		{ "hsl(120, 100%, 20%)", 0x006600 },
		{ "hsla(270, 50%, 40%, 1)", 0x663399 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		CHECK_STR(style_check_color(cases[i].css) ? cases[i].css : "", "");
		CHECK_INT(rgb_of_css(cases[i].css, RGB_WHITE), cases[i].on_white);
	}
}

static void other_texts_are_no_colors(void)
{
	static const char *const texts[] = { "",
					     "#",
					     "#12345",
					     "#ggg",
					     "bleu",
					     "rgb(",
					     "rgb()",
					     "rgb(1,2)",
					     "rgb(256,0,0)",
					     "rgb(1,2,3,4,5)",
					     "rgb(-1,0,0)",
					     "url(x)",
					     "red\" onload=\"x" };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		CHECK_STR(style_check_color(texts[i]) ? "" : texts[i], "");
}

/* chart_cases.c has the names that are markers. */
static void other_names_are_no_markers(void)
{
	CHECK(style_check_marker("circel"));
	CHECK(style_check_marker("circle-big"));
}

/* Normal sight, then protanopia, deuteranopia and tritanopia after Machado, Oliveira and Fernandes
 * (2009), on linear RGB. */
static const double sights[][3][3] = {
	{ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } },
	{ { .152286, 1.052583, -.204868 },
	  { .114503, .786281, .099216 },
	  { -.003882, -.048116, 1.051998 } },
	{ { .367322, .860646, -.227968 },
	  { .280085, .672501, .047413 },
	  { -.011820, .042940, .968881 } },
	{ { 1.255528, -.076749, -.178779 },
	  { -.078411, .930809, .147602 },
	  { .004733, .691367, .3039 } },
};

static void transform(const double matrix[3][3], double v[3], double (*then)(double))
{
	double in[3] = { v[0], v[1], v[2] };

	for (int i = 0; i < 3; i++)
		v[i] = then(matrix[i][0] * in[0] + matrix[i][1] * in[1] + matrix[i][2] * in[2]);
}

static double clamped(double x)
{
	return fmax(0, fmin(x, 1));
}

static double percent(double x)
{
	return 100 * x;
}

/* In Oklab times 100, where about 2 is just noticeable. */
static void perceive(const char *css, size_t sight, double v[3])
{
	static const double cones[3][3] = { { .4122214708, .5363325363, .0514459929 },
					    { .2119034982, .6806995451, .1073969566 },
					    { .0883024619, .2817188376, .6299787005 } };
	static const double oklab[3][3] = { { .2104542553, .793617785, -.0040720468 },
					    { 1.9779984951, -2.428592205, .4505937099 },
					    { .0259040371, .7827717662, -.808675766 } };
	uint32_t rgb = rgb_of_css(css, RGB_WHITE);

	for (int i = 0; i < 3; i++)
		v[i] = rgb_luminance((rgb >> (16 - 8 * i) & 0xff) * 0x010101);
	transform(sights[sight], v, clamped);
	transform(cones, v, cbrt);
	transform(oklab, v, percent);
}

static double least_distance(const char *a, const char *b)
{
	double least = INFINITY, x[3], y[3];

	for (size_t sight = 0; sight < COUNT_OF(sights); sight++) {
		perceive(a, sight, x);
		perceive(b, sight, y);
		least = fmin(least, hypot(hypot(x[0] - y[0], x[1] - y[1]), x[2] - y[2]));
	}
	return least;
}

static void default_colors_stay_apart_for_colour_blind_readers(void)
{
	json_t *style = style_resolve(NULL), *colors = json_object_get(style, "color_sequence");

	CHECK(least_distance("#d62728", "#2ca02c") < 5); /* the usual red and green do not */
	CHECK_INT(json_array_size(colors), 12);
	for (size_t i = 0; i < json_array_size(colors); i++)
		for (size_t j = 0; j < i; j++)
			CHECK(least_distance(json_string_value(json_array_get(colors, i)),
					     json_string_value(json_array_get(colors, j))) >
			      (i < 6 ? 11.5 : 8.5));
	json_decref(style);
}

int main(void)
{
	RUN(colors_are_read_as_css_reads_them);
	RUN(other_texts_are_no_colors);
	RUN(other_names_are_no_markers);
	RUN(default_colors_stay_apart_for_colour_blind_readers);
	return check_end();
}
