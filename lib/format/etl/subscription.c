#include "format/providers/provider.h"

static bool provider_matches(const struct etl_provider *provider, const struct etl_type *type)
{
	if (!provider)
		return type->key.form == ETL_FORM_MANIFEST;
	if (provider->form == ETL_FORM_HOOK)
		return type->hook >> 8 == provider->group;
	return type->key.form == provider->form &&
	       !memcmp(type->key.guid, provider->guid, ETL_GUID_SIZE);
}

bool etl_subscribes_to(const struct etl_subscription *list, const struct etl_type *type)
{
	unsigned id = type->key.form == ETL_FORM_HOOK ? type->key.id & 0xFF : type->key.id;

	for (; list->provider || list->ids; list++) {
		if (!provider_matches(list->provider, type) ||
		    (list->keywords && !(list->keywords & type->key.keywords)))
			continue;
		for (size_t i = 0; i < list->id_count; i++)
			if (list->ids[i] == id)
				return true;
		if (!list->ids)
			return true;
	}
	return false;
}

bool etl_any_subscribes_to(const struct etl_subscription *const *lists, const struct etl_type *type)
{
	while (*lists && !etl_subscribes_to(*lists, type))
		lists++;
	return *lists != NULL;
}
