/* Short phrases that the page and the terminal summary share. */
#ifndef BASE_WORDS_H
#define BASE_WORDS_H

#include <stddef.h>

/* The page sets a real minus sign. The summary stays ASCII, for old consoles. */
#define WORDS_MINUS "\xe2\x88\x92"
#define WORDS_HYPHEN "-"

/* Returned by value, so `words_figure(x).text` can be an argument. */
struct words {
	char text[64];
};

/* These give "n/a" for a figure that is not finite. */
struct words words_figure(double value);
struct words words_signed(double value, const char *minus);
struct words words_percent(double percent, const char *minus); /* with its sign */
struct words words_share(double fraction);		       /* "45%", "<1%", ">99%" */
struct words words_chance(double probability);

/* What follows the folders of a Windows path; any other name as it is. */
const char *words_file_name(const char *entity);
/* The text after "HEADING: ", in any case; all of it if it starts otherwise. */
const char *words_without_heading(const char *text, const char *heading);

static inline const char *words_plural(size_t count, const char *one, const char *many)
{
	return count == 1 ? one : many;
}

#endif
