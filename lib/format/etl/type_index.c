#include "format/etl/type_index.h"

#include <stdlib.h>

#include "format/providers/provider.h"

void type_index_release(struct type_index *index)
{
	free(index->all.v);
	map_release(&index->keys);
}

uint32_t type_index_add(struct type_index *index, const struct etl_type_key *key)
{
	uint32_t number = (uint32_t)map_add(&index->keys, type_key_bytes(key));
	struct etl_type type = {
		.key = *key, .hook = ETL_NO_HOOK, .first_time = INT64_MAX, .last_time = INT64_MIN
	};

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
	index->recent[type_recent_slot(key)] = number;
	return number;
}
