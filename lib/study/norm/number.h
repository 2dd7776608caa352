/* Numbers as any regional format or spreadsheet spells them. */
#ifndef STUDY_NORM_NUMBER_H
#define STUDY_NORM_NUMBER_H

#include "base/str.h"
#include "study/norm/fixed_point.h"

enum number_kind {
	NUMBER_OK,
	NUMBER_BLANK, /* also n/a, NaN and the like */
	NUMBER_NEGATIVE,
	NUMBER_ENDLESS,	   /* infinite, or 10^19 and more */
	NUMBER_TEXT,	   /* no quantity at all */
	NUMBER_MALFORMED,  /* has digits, but is no number with this decimal mark */
	NUMBER_NEEDS_MARK, /* cannot be read until the decimal mark is known */
};

struct number {
	struct fixed_point amount;
	int decimals; /* the last digit is worth 10^-decimals */
};

/* mark is '.' or ',', or 0 while it is unknown. The number is set for NUMBER_OK and, without its
 * sign, for NUMBER_NEGATIVE. */
enum number_kind number_read(struct span text, char mark, struct number *number);
bool number_reads_as(struct span text, char mark); /* is it a number with this mark? */
bool number_is_any(struct span text);		   /* or with either? */

static inline char number_other_mark(char mark)
{
	return mark == '.' ? ',' : '.';
}

#endif
