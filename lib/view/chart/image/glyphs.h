/* Which characters the installed fonts have. In a PNG or PDF, gnuplot draws any other as a box that
 * is larger than the chart. */
#ifndef VIEW_CHART_IMAGE_GLYPHS_H
#define VIEW_CHART_IMAGE_GLYPHS_H

#include "base/str.h"

bool glyphs_are_common(const char *text); /* so common that there is no need to ask? */
/* Asks fontconfig's fc-list, whose answer passes through a file in work_dir. Gives a flag for each
 * code point, for the caller to free, or NULL for "not known", which lets every character through.
 */
bool *glyphs_ask(const char *work_dir);
/* The text with a question mark for each character that is missing. The caller frees it. */
char *glyphs_filter(const bool *glyphs, const char *text);

#endif
