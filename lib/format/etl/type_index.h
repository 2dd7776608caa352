/* Numbers the types of event in one trace, as the first pass meets them. Private to format/etl. */
#ifndef FORMAT_ETL_TYPE_INDEX_H
#define FORMAT_ETL_TYPE_INDEX_H

#include "base/map.h"
#include "format/etl/subscription.h"

enum { TYPE_UNSEEN = 0, TYPE_RECENT_BITS = 12, TYPE_SET_WORDS = 4 };

#define TYPE_UNSEEN_KEY ((struct etl_type_key){ .form = ETL_FORM_MESSAGE, .id = UINT32_MAX })

struct type_index {
	VEC(struct etl_type) all; /* the first stands for TYPE_UNSEEN, and has no real key */
	struct map keys;
	uint32_t of_hook[UINT16_MAX + 1];
	uint32_t recent[1 << TYPE_RECENT_BITS]; /* by a quick hash of the key */
};

void type_index_release(struct type_index *index);
uint32_t type_index_add(struct type_index *index, const struct etl_type_key *key);

static inline struct span type_key_bytes(const struct etl_type_key *key)
{
	return (struct span){ (const char *)key, sizeof(*key) };
}

static inline size_t type_recent_slot(const struct etl_type_key *key)
{
	uint64_t form = 2u * key->version + key->has_items;
	uint64_t mixed = load_u64(key->guid) + key->keywords * 31 + key->id + form * 0x10001;

	return (size_t)(mixed * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TYPE_RECENT_BITS));
}

/* Field by field: a wider load would have to wait until a new key's fields had reached memory. */
static inline bool type_keys_equal(const struct etl_type_key *a, const struct etl_type_key *b)
{
	return a->id == b->id && a->keywords == b->keywords && a->form == b->form &&
	       !memcmp(a->guid, b->guid, ETL_GUID_SIZE) && a->version == b->version &&
	       a->has_items == b->has_items;
}

static inline uint32_t type_index_find(const struct type_index *index,
				       const struct etl_type_key *key)
{
	size_t type = index->recent[type_recent_slot(key)];

	if (!type_keys_equal(&index->all.v[type].key, key))
		type = map_find(&index->keys, type_key_bytes(key));
	return type == MAP_NONE ? TYPE_UNSEEN : (uint32_t)type;
}

/* Types may share a bit, so it only tells which buffers are not worth reading. */
struct type_set {
	uint64_t words[TYPE_SET_WORDS];
};

static inline void type_set_add(struct type_set *set, uint32_t type)
{
	set->words[type / 64 % TYPE_SET_WORDS] |= UINT64_C(1) << type % 64;
}

static inline bool type_sets_meet(const struct type_set *a, const struct type_set *b)
{
	uint64_t both = 0;

	for (size_t i = 0; i < TYPE_SET_WORDS; i++)
		both |= a->words[i] & b->words[i];
	return both != 0;
}

#endif
