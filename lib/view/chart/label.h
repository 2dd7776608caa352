/* Names as they appear on a chart: cleaned, shortened, measured and wrapped. */
#ifndef VIEW_CHART_LABEL_H
#define VIEW_CHART_LABEL_H

#include "base/str.h"

#define LABEL_MIN_CHARS 8
#define LABEL_MAX_CHARS 200

struct font {
	const char *family; /* a CSS font list */
	double size;	    /* in pixels */
	bool bold;
};

/* One line of visible text with single spaces, cut after max_chars. The caller frees it. */
char *label_clean(const char *text, size_t max_chars);

/* Fills an empty list with one label per name: clean, at most max_chars long (0 for
 * LABEL_MAX_CHARS), and different from all the others. */
void label_shorten_all(const struct strlist *names, size_t max_chars, struct strlist *labels);

/* gnuplot cannot measure text, and the reader's fonts are unknown: an estimate on the wide side. */
double label_width(const char *text, const struct font *font);
double label_widest(const struct strlist *lines, const struct font *font);
double label_line_height(const struct font *font);

/* Adds the lines of a clean text. Returns false if it had to break a word. */
bool label_wrap(const char *text, const struct font *font, double width, struct strlist *lines);

#endif
