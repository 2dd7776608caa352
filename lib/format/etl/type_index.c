#include "format/etl/type_index.h"

#include <stdlib.h>

#include "format/providers/provider.h"

static struct span key_span(const struct etl_type_key *key)
{
	return (struct span){ (const char *)key, sizeof(*key) };
}

static size_t recent_slot(const struct etl_type_key *key)
{
	uint64_t mixed = load_u64(key->guid) + key->keywords * 31 + key->id;

	return (size_t)(mixed * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TYPE_RECENT_BITS));
}

void type_index_init(struct type_index *index)
{
	index->of_hook = mem_alloc(UINT16_MAX + 1, sizeof(*index->of_hook));
	type_index_add(index, &(struct etl_type_key){ .form = ETL_FORM_MESSAGE, .id = UINT32_MAX });
}

void type_index_release(struct type_index *index)
{
	free(index->all.v);
	free(index->of_hook);
	map_release(&index->keys);
}

uint32_t type_index_find(const struct type_index *index, const struct etl_type_key *key)
{
	size_t type = index->recent[recent_slot(key)];

	if (memcmp(&index->all.v[type].key, key, sizeof(*key)) != 0)
		type = map_find(&index->keys, key_span(key));
	return type == MAP_NONE ? TYPE_UNSEEN : (uint32_t)type;
}

uint32_t type_index_add(struct type_index *index, const struct etl_type_key *key)
{
	uint32_t number = (uint32_t)map_add(&index->keys, key_span(key));
	struct etl_type type = { .key = *key, .hook = ETL_NO_HOOK };

	if (number < index->all.n)
		return number;
	if (key->form == ETL_FORM_HOOK) {
		type.hook = (uint16_t)key->id;
		index->of_hook[type.hook] = number;
	} else if (key->form == ETL_FORM_CLASSIC) {
		/* The kernel's events can also come with the GUID of their group. */
		const struct etl_provider *provider = etl_provider_of_guid(key->guid);

		if (provider && provider->form == ETL_FORM_HOOK)
			type.hook = (uint16_t)((unsigned)provider->group << 8 | key->id);
	}
	*VEC_PUSH(index->all) = type;
	index->recent[recent_slot(key)] = number;
	return number;
}
