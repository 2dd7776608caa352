#include "base/mem.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void (*on_exhausted)(const char *cause);

void mem_on_exhausted(void (*handler)(const char *cause))
{
	on_exhausted = handler;
}

void mem_give_up(const char *cause)
{
	if (on_exhausted)
		on_exhausted(cause);
	abort();
}

void *mem_check(void *block)
{
	if (!block)
		mem_give_up(NULL);
	return block;
}

/* Never 0, since malloc(0) may be NULL. An overflow gives a size that cannot be had. */
static size_t byte_count(size_t count, size_t size)
{
	if (!count || !size)
		return 1;
	return count > PTRDIFF_MAX / size ? PTRDIFF_MAX : count * size;
}

void *mem_alloc(size_t count, size_t size)
{
	return mem_check(calloc(1, byte_count(count, size)));
}

void *mem_resize(void *block, size_t count, size_t size)
{
	return mem_check(realloc(block, byte_count(count, size)));
}

char *mem_strndup(const char *text, size_t len)
{
	char *copy = mem_resize(NULL, len + 1, 1);
	if (len)
		memcpy(copy, text, len);
	copy[len] = 0;
	return copy;
}

char *mem_strdup(const char *text)
{
	return mem_strndup(text, strlen(text));
}

void mem_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, size, compare);
}

enum { ARENA_FIRST_BLOCK = 1 << 10, ARENA_LARGEST_BLOCK = 1 << 20 };

struct arena_block {
	struct arena_block *previous;
	size_t size;
	max_align_t bytes[];
};

static void *arena_take(struct arena *arena, size_t len, size_t alignment)
{
	size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
	struct arena_block *block = arena->block;

	if (!block || start > block->size || len > block->size - start) {
		size_t size = block ? 2 * block->size : ARENA_FIRST_BLOCK;
		if (size > ARENA_LARGEST_BLOCK)
			size = ARENA_LARGEST_BLOCK;
		if (size < len)
			size = len;
		block = mem_alloc(1, sizeof *block + size);
		block->previous = arena->block;
		block->size = size;
		arena->block = block;
		start = 0;
	}
	arena->used = start + len;
	return (char *)block->bytes + start;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	return arena_take(arena, byte_count(count, size), _Alignof(max_align_t));
}

char *arena_strndup(struct arena *arena, const char *text, size_t len)
{
	char *copy = arena_take(arena, len + 1, 1);
	if (len)
		memcpy(copy, text, len);
	return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return text ? arena_strndup(arena, text, strlen(text)) : NULL;
}

void arena_release(struct arena *arena)
{
	while (arena->block) {
		struct arena_block *previous = arena->block->previous;
		free(arena->block);
		arena->block = previous;
	}
	arena->used = 0;
}
