#include "base/map.h"

#include <stdlib.h>

#include "base/cursor.h"
#include "base/os.h"

enum { FIRST_SLOTS = 16 };

/* Open addressing with linear probing, at most half full. An entry of 0 marks a free slot; others
 * are the key's number plus one. */
struct map_slot {
	uint32_t hash, entry;
};

struct intmap_slot {
	uint64_t key;
	size_t entry;
};

static uint64_t mix(uint64_t x)
{
	x *= 0x9E3779B97F4A7C15u;
	return x ^ x >> 32;
}

uint64_t hash_bytes(const void *bytes, size_t len, uint64_t seed)
{
	const uint8_t *p = bytes;
	uint64_t hash = mix(seed + len + 1), tail = 0;

	if (len >= 8) {
		for (; len >= 8; p += 8, len -= 8)
			hash = mix(hash ^ load_u64(p));
		/* The last word, less the bytes already taken: no branch on the length. */
		return mix(mix(hash ^ load_u64(p + len - 8) >> 8 >> (56 - 8 * len)));
	}
	while (len)
		tail = tail << 8 | p[--len];
	return mix(mix(hash ^ tail));
}

static struct map_slot *map_probe(const struct map *map, struct span key, uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct map_slot *slot = &map->slots[i & map->mask];
		if (!slot->entry)
			return slot;
		if (slot->hash != hash)
			continue;
		const struct span *known = &map->keys[slot->entry - 1];
		if (known->len == key.len && (!key.len || !memcmp(known->p, key.p, key.len)))
			return slot;
	}
}

static void map_grow(struct map *map)
{
	struct map_slot *old = map->slots;
	size_t old_count = old ? map->mask + 1 : 0, count = old ? 2 * old_count : FIRST_SLOTS;

	map->slots = os_alloc_scattered(count, sizeof *map->slots);
	map->mask = count - 1;
	map->cap = count / 2;
	map->keys = mem_resize(map->keys, map->cap, sizeof *map->keys);
	for (size_t i = 0; i < old_count; i++) {
		if (!old[i].entry)
			continue;
		size_t at = old[i].hash;
		while (map->slots[at & map->mask].entry)
			at++;
		map->slots[at & map->mask] = old[i];
	}
	free(old);
}

size_t map_find(const struct map *map, struct span key)
{
	if (!map->slots)
		return MAP_NONE;
	return (size_t)map_probe(map, key, (uint32_t)hash_bytes(key.p, key.len, 0))->entry - 1;
}

size_t map_add(struct map *map, struct span key)
{
	uint32_t hash = (uint32_t)hash_bytes(key.p, key.len, 0);

	if (!map->slots || map->n == map->cap)
		map_grow(map);
	struct map_slot *slot = map_probe(map, key, hash);
	if (!slot->entry) {
		map->keys[map->n++] =
			(struct span){ arena_strndup(&map->arena, key.p, key.len), key.len };
		*slot = (struct map_slot){ hash, (uint32_t)map->n };
	}
	return slot->entry - 1;
}

size_t map_add_guessed(struct map *map, struct span key, size_t guess)
{
	bool is_right = guess < map->n && key.len && map->keys[guess].len == key.len &&
			!memcmp(map->keys[guess].p, key.p, key.len);

	return is_right ? guess : map_add(map, key);
}

size_t map_add_folded(struct map *map, const char *name)
{
	struct strbuf folded = { 0 };

	strbuf_add_folded(&folded, span_of(name));
	size_t number = map_add(map, strbuf_span(&folded));

	strbuf_release(&folded);
	return number;
}

const char *map_intern(struct map *map, const char *text)
{
	if (!text)
		return NULL;
	size_t number = map_add(map, span_of(text));
	return map->keys[number].p;
}

void map_release(struct map *map)
{
	free(map->keys);
	free(map->slots);
	arena_release(&map->arena);
	*map = (struct map){ 0 };
}

static struct intmap_slot *intmap_probe(const struct intmap *map, uint64_t key)
{
	for (size_t i = (size_t)mix(key ^ key >> 32);; i++) {
		struct intmap_slot *slot = &map->slots[i & map->mask];
		if (!slot->entry || slot->key == key)
			return slot;
	}
}

static void intmap_grow(struct intmap *map)
{
	struct intmap_slot *old = map->slots;
	size_t old_count = old ? map->mask + 1 : 0, count = old ? 2 * old_count : FIRST_SLOTS;

	map->slots = os_alloc_scattered(count, sizeof *map->slots);
	map->mask = count - 1;
	for (size_t i = 0; i < old_count; i++)
		if (old[i].entry)
			*intmap_probe(map, old[i].key) = old[i];
	free(old);
}

size_t intmap_find(const struct intmap *map, uint64_t key)
{
	return map->slots ? intmap_probe(map, key)->entry - 1 : MAP_NONE;
}

size_t intmap_add(struct intmap *map, uint64_t key)
{
	if (!map->slots || map->n > map->mask / 2)
		intmap_grow(map);
	struct intmap_slot *slot = intmap_probe(map, key);
	if (!slot->entry)
		*slot = (struct intmap_slot){ key, ++map->n };
	return slot->entry - 1;
}

void intmap_release(struct intmap *map)
{
	free(map->slots);
	*map = (struct intmap){ 0 };
}
