/* Decimal numbers that add up without rounding, so that neither the order of rows nor the number of
 * threads shows in a figure. */
#ifndef STUDY_NORM_FIXED_POINT_H
#define STUDY_NORM_FIXED_POINT_H

#include <stdbool.h>
#include <stdint.h>

#define FIXED_POINT_DECIMALS 18
#define FIXED_POINT_ONE UINT64_C(1000000000000000000)

/* Never negative. All zero is 0. */
struct fixed_point {
	uint64_t whole;	   /* stays at UINT64_MAX once a sum has overflowed */
	uint64_t fraction; /* in parts of FIXED_POINT_ONE */
};

static inline void fixed_point_add(struct fixed_point *sum, struct fixed_point more)
{
	uint64_t fraction = sum->fraction + more.fraction;
	uint64_t carry = fraction >= FIXED_POINT_ONE;
	uint64_t whole = sum->whole + more.whole;
	bool overflows = (whole < more.whole) | (whole == UINT64_MAX);

	sum->fraction = fraction - (FIXED_POINT_ONE & (0 - carry));
	sum->whole = overflows ? UINT64_MAX : whole + carry;
}

static inline bool fixed_point_overflowed(struct fixed_point a)
{
	return a.whole == UINT64_MAX;
}

/* Keeps the sum, or the larger of the two. */
static inline void fixed_point_reduce(struct fixed_point *kept, struct fixed_point more,
				      bool keeps_max)
{
	if (!keeps_max)
		fixed_point_add(kept, more);
	else if (more.whole != kept->whole ? more.whole > kept->whole
					   : more.fraction > kept->fraction)
		*kept = more;
}

static inline double fixed_point_value(struct fixed_point a)
{
	return (double)a.whole + (double)a.fraction / (double)FIXED_POINT_ONE;
}

#endif
