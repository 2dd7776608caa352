/* Which characters the installed fonts have. In a PNG or PDF, gnuplot draws any other as a box that
 * is larger than the chart. */
#ifndef VIEW_CHART_IMAGE_GLYPHS_H
#define VIEW_CHART_IMAGE_GLYPHS_H

#include "base/str.h"

/* All zero is "not known", which lets every character through. */
struct glyphs {
	unsigned char *bits;
};

bool glyphs_are_common(const char *text); /* so common that there is no need to ask? */
/* Asks fontconfig's fc-list, if it is there. The answer passes through a file in work_dir. */
void glyphs_ask(struct glyphs *glyphs, const char *work_dir);
/* The text with a question mark for each character that is missing. The caller frees it. */
char *glyphs_filter(const struct glyphs *glyphs, const char *text);
void glyphs_release(struct glyphs *glyphs);

#endif
