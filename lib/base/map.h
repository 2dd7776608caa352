/* Hash tables that number their keys 0, 1, 2... in order of arrival. Keep the values in an array
 * under those numbers. All zero is an empty table. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdint.h>

#include "base/mem.h"
#include "base/str.h"

#define MAP_NONE SIZE_MAX

/* Keys are any bytes, and are copied. */
struct map {
	struct span *keys; /* by number; the bytes are NUL-terminated and never move */
	size_t n, cap;
	struct map_slot *slots;
	size_t mask;
	struct arena arena;
};

size_t map_find(const struct map *map, struct span key); /* or MAP_NONE */
size_t map_add(struct map *map, struct span key);	 /* a new key gets the former n */
/* The same, but quick if the key has the guessed number, as when keys come again in order. */
size_t map_add_guessed(struct map *map, struct span key, size_t guess);
size_t map_add_folded(struct map *map, const char *name);  /* the same, for a name in any case */
const char *map_intern(struct map *map, const char *text); /* the table's copy; NULL for NULL */
void map_release(struct map *map);

/* Keys are integers. */
struct intmap {
	struct intmap_slot *slots;
	size_t n, mask;
};

size_t intmap_find(const struct intmap *map, uint64_t key);
size_t intmap_add(struct intmap *map, uint64_t key);
void intmap_release(struct intmap *map);

/* The same on every machine. Not cryptographic. */
uint64_t hash_bytes(const void *bytes, size_t len, uint64_t seed);

#endif
