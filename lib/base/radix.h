/* Sorting by a whole number, in time that grows with the count and the width of the keys' range. */
#ifndef BASE_RADIX_H
#define BASE_RADIX_H

#include <stddef.h>
#include <stdint.h>

/* Smallest first. Items with the same key keep their order, so sort by the lesser key first. */
void radix_sort(void *items, size_t count, size_t size, uint64_t (*key_of)(const void *item));
#define VEC_RADIX_SORT(a, key_of) radix_sort((a).v, (a).n, sizeof(*(a).v), key_of)

static inline uint64_t radix_key_of_signed(int64_t number)
{
	return (uint64_t)number ^ UINT64_C(1) << 63;
}

#endif
