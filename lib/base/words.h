/* Figures and names as people read them, on a terminal or a page. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include "base/str.h"

/* A page sets a real minus sign. Other text stays ASCII, for old consoles. */
#define WORDS_MINUS "\xe2\x88\x92"
#define WORDS_HYPHEN "-"

/* Returned by value, so `words_figure(x).text` can be an argument. */
struct words {
	char text[64];
};

struct words words_format(const char *fmt, ...) PRINTF_LIKE(1, 2);

/* These give "n/a" for a figure that is not finite. */
struct words words_figure(double value);
struct words words_signed(double value, const char *minus);
/* A change, with its sign. The first has tenths below 10%, and the second below 1,000%. Only an
 * exact 0 or -100 reads as that. */
struct words words_percent(double percent, const char *minus);
struct words words_percent_fine(double percent);
struct words words_share(double fraction);		     /* "45%", "<1%", ">99%" */
struct words words_chance(double probability, double limit); /* one over the limit reads so */

/* Paths and scenario names differ at their ends, so "..." replaces the middle of a long name. The
 * head and the tail that stay are in terminal cells. */
void words_add_shortened(struct strbuf *out, const char *name, size_t head, size_t tail);
/* What follows the folders of a Windows path; any other name as it is. */
const char *words_file_name(const char *entity);
/* The text after "HEADING: ", in any case; all of it if it starts otherwise. */
const char *words_without_heading(const char *text, const char *heading);

static inline const char *words_or(const char *text, const char *fallback)
{
	return text ? text : fallback;
}

static inline const char *words_plural(size_t count, const char *one, const char *many)
{
	return count == 1 ? one : many;
}

#endif
