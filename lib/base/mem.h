/* Allocation, growable arrays and arenas.
 *
 * No function here returns NULL. When memory runs out they call the handler that the program
 * installed, which must not return. Sizes taken from a file are checked against a stated limit
 * before they get here. */
#ifndef BASE_MEM_H
#define BASE_MEM_H

#include <stddef.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Asks the processor to load what a loop will need soon. */
#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)0)
#endif

/* The cause is NULL for memory. Any other names a part of the C library that cannot be loaded. */
void mem_on_exhausted(void (*handler)(const char *cause));
_Noreturn void mem_give_up(const char *cause);

void *mem_alloc(size_t count, size_t size); /* zeroed; release with free() */
void *mem_resize(void *block, size_t count, size_t size);
void *mem_check(void *block); /* for what another library allocated */
char *mem_strdup(const char *text);
char *mem_strndup(const char *text, size_t len);

/* qsort() that accepts an empty array at NULL. */
void mem_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* A growable array. All zero is empty; free(a.v) releases it. */
#define VEC(type)                                                                                  \
	struct {                                                                                   \
		type *v;                                                                           \
		size_t n, cap;                                                                     \
	}

static inline void *vec_grow(void *items, size_t used, size_t *cap, size_t size)
{
	if (!items || used == *cap) {
		*cap += *cap / 2 + 4;
		items = mem_resize(items, *cap, size);
	}
	memset((char *)items + used * size, 0, size);
	return items;
}

/* Appends a zeroed element and gives its address. Earlier addresses become invalid. */
#define VEC_PUSH(a) ((a).v = vec_grow((a).v, (a).n, &(a).cap, sizeof(*(a).v)), &(a).v[(a).n++])
#define VEC_SORT(a, compare) mem_sort((a).v, (a).n, sizeof(*(a).v), compare)

/* Blocks that are released together. All zero is empty. */
struct arena {
	struct arena_block *block;
	size_t used;
};
void *arena_alloc(struct arena *arena, size_t count, size_t size); /* zeroed */
char *arena_strdup(struct arena *arena, const char *text);	   /* NULL gives NULL */
char *arena_strndup(struct arena *arena, const char *text, size_t len);
void arena_release(struct arena *arena);

#endif
