/* Plotly's marker names. */
#include "stream/config/style.h"

const char *const style_marker_names[] = { "circle",	    "square",	"diamond", "triangle-up",
					   "triangle-down", "pentagon", "cross",   "x",
					   "star",	    NULL };

/* Plotly has some 160 names: these stems, each with endings such as -open, -dot or -tall. */
static const struct {
	enum marker_shape shape;
	const char *stems[5]; /* ends in NULL */
} families[] = {
	{ MARKER_CIRCLE, { "circle", "octagon" } },
	{ MARKER_SQUARE, { "square" } },
	{ MARKER_DIAMOND, { "diamond" } },
	{ MARKER_TRIANGLE_DOWN, { "triangle-down", "arrow-down" } },
	{ MARKER_TRIANGLE_UP, { "triangle", "arrow" } },
	{ MARKER_PENTAGON, { "pentagon", "hexagon", "hexagon2" } },
	{ MARKER_CROSS, { "cross", "hash", "line" } },
	{ MARKER_X, { "x", "y", "hourglass", "bowtie" } },
	{ MARKER_STAR, { "star", "asterisk", "hexagram" } },
};

static const char *const endings[] = { "-open",	   "-dot", "-up",   "-down",   "-left",
				       "-right",   "-ne",  "-se",   "-sw",     "-nw",
				       "-ew",	   "-ns",  "-tall", "-wide",   "-thin",
				       "-cross",   "-x",   "-bar",  "-square", "-diamond",
				       "-triangle" };

static bool endings_are_known(const char *text)
{
	while (*text) {
		size_t i = 0;

		while (i < COUNT_OF(endings) && !str_starts(text, endings[i]))
			i++;
		if (i == COUNT_OF(endings))
			return false;
		text += strlen(endings[i]);
	}
	return true;
}

bool style_parse_marker(const char *text, struct marker *marker)
{
	for (size_t i = 0; i < COUNT_OF(families); i++) {
		for (const char *const *stem = families[i].stems; *stem; stem++) {
			if (str_starts(text, *stem) && endings_are_known(text + strlen(*stem))) {
				marker->shape = families[i].shape;
				marker->open = strstr(text, "-open") != NULL;
				return true;
			}
		}
	}
	return false;
}

const char *style_check_marker(const char *text)
{
	struct marker marker;

	return style_parse_marker(text, &marker)
		       ? NULL
		       : "a marker such as circle, square or diamond-open";
}
