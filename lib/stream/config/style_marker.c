/* Plotly's marker names. */
#include "stream/config/style.h"

const char *const style_marker_names[] = { "circle",	    "square",	"diamond", "triangle-up",
					   "triangle-down", "pentagon", "cross",   "x",
					   "star",	    NULL };

/* Plotly has some 160 names: these stems, each with endings such as -open, -dot or -tall. */
static const struct {
	const char *stem;
	enum marker_shape shape;
} stems[] = {
	{ "circle", MARKER_CIRCLE },
	{ "octagon", MARKER_CIRCLE },
	{ "square", MARKER_SQUARE },
	{ "diamond", MARKER_DIAMOND },
	{ "triangle-down", MARKER_TRIANGLE_DOWN },
	{ "triangle", MARKER_TRIANGLE_UP },
	{ "arrow-down", MARKER_TRIANGLE_DOWN },
	{ "arrow", MARKER_TRIANGLE_UP },
	{ "pentagon", MARKER_PENTAGON },
	{ "hexagon", MARKER_PENTAGON },
	{ "hexagon2", MARKER_PENTAGON },
	{ "cross", MARKER_CROSS },
	{ "hash", MARKER_CROSS },
	{ "line", MARKER_CROSS },
	{ "x", MARKER_X },
	{ "y", MARKER_X },
	{ "hourglass", MARKER_X },
	{ "bowtie", MARKER_X },
	{ "star", MARKER_STAR },
	{ "asterisk", MARKER_STAR },
	{ "hexagram", MARKER_STAR },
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
	for (size_t i = 0; i < COUNT_OF(stems); i++) {
		if (str_starts(text, stems[i].stem) &&
		    endings_are_known(text + strlen(stems[i].stem))) {
			*marker = (struct marker){ stems[i].shape, strstr(text, "-open") != NULL };
			return true;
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
