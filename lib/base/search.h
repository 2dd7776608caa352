/* Binary search for the place of a key, where bsearch() only finds an equal item. */
#ifndef BASE_SEARCH_H
#define BASE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>

/* How many leading items are up to the key. All such items must come before the others. */
static inline size_t search_count(const void *items, size_t count, size_t size, const void *key,
				  bool (*is_up_to)(const void *item, const void *key))
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (is_up_to((const char *)items + middle * size, key))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

#define VEC_SEARCH(a, key, is_up_to) search_count((a).v, (a).n, sizeof(*(a).v), key, is_up_to)

/* For qsort(): -1, 0 or 1, without the overflow of a subtraction. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

#endif
