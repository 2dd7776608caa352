#include "base/radix.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/mem.h"

enum { DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

struct keyed_item {
	uint64_t key;
	size_t index;
};

/* Copies the items in the order of one digit of their keys' distance from the least. */
static void digit_sort(const struct keyed_item *from, struct keyed_item *to, size_t count,
		       uint64_t least, unsigned shift)
{
	size_t starts[DIGITS + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[((from[i].key - least) >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[((from[i].key - least) >> shift) % DIGITS]++] = from[i];
}

static void items_arrange(char *items, size_t count, size_t size, const struct keyed_item *order)
{
	char *copy = memcpy(mem_resize(NULL, count, size), items, count * size);

	for (size_t i = 0; i < count; i++)
		memcpy(items + i * size, copy + order[i].index * size, size);
	free(copy);
}

void radix_sort(void *items, size_t count, size_t size, uint64_t (*key_of)(const void *item))
{
	if (count < 2)
		return;

	struct keyed_item *order = mem_resize(NULL, count, sizeof(*order));
	uint64_t least = UINT64_MAX, most = 0, varying = 0;
	bool is_sorted = true;

	for (size_t i = 0; i < count; i++) {
		uint64_t key = key_of((char *)items + i * size);

		order[i] = (struct keyed_item){ key, i };
		is_sorted &= key >= most;
		least = key < least ? key : least;
		most = key > most ? key : most;
	}
	for (size_t i = 0; !is_sorted && i < count; i++)
		varying |= order[i].key - least;

	struct keyed_item *spare = is_sorted ? NULL : mem_resize(NULL, count, sizeof(*spare));

	for (unsigned shift = 0; spare && shift < 64; shift += DIGIT_BITS) {
		struct keyed_item *from = order;

		if ((varying >> shift) % DIGITS == 0)
			continue;
		digit_sort(from, spare, count, least, shift);
		order = spare;
		spare = from;
	}
	free(spare);
	if (!is_sorted)
		items_arrange(items, count, size, order);
	free(order);
}
