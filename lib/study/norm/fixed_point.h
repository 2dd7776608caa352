/* Sums without rounding, so that neither the order of rows nor the number of threads shows in a
 * figure. */
#ifndef STUDY_NORM_FIXED_POINT_H
#define STUDY_NORM_FIXED_POINT_H

#include <stdbool.h>
#include <stdint.h>

#define AMOUNT_DECIMALS 18
#define AMOUNT_ONE UINT64_C(1000000000000000000)

/* Never negative. All zero is 0. */
struct amount {
	uint64_t whole;	   /* stays at UINT64_MAX once a sum has overflowed */
	uint64_t fraction; /* in parts of AMOUNT_ONE */
};

static inline void amount_add(struct amount *sum, struct amount more)
{
	uint64_t fraction = sum->fraction + more.fraction;
	uint64_t carry = fraction >= AMOUNT_ONE;
	uint64_t whole = sum->whole + more.whole;
	bool overflows = (whole < more.whole) | (whole == UINT64_MAX);

	sum->fraction = fraction - (AMOUNT_ONE & (0 - carry));
	sum->whole = overflows ? UINT64_MAX : whole + carry;
}

static inline bool amount_overflowed(struct amount a)
{
	return a.whole == UINT64_MAX;
}

/* Keeps the sum, or the larger of the two. */
static inline void amount_reduce(struct amount *kept, struct amount more, bool keeps_max)
{
	if (!keeps_max)
		amount_add(kept, more);
	else if (more.whole != kept->whole ? more.whole > kept->whole
					   : more.fraction > kept->fraction)
		*kept = more;
}

static inline double amount_value(struct amount a)
{
	return (double)a.whole + (double)a.fraction / (double)AMOUNT_ONE;
}

#endif
