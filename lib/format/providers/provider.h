/* A provider of events. Each file of this folder holds all about one: its GUID, the layouts by
 * which any of its events can be read, and typed readers for those that come by the million. The
 * nt_* files are the groups of the NT Kernel Logger, each of which has a GUID of its own.
 *
 * A typed reader takes the events of the subscription beside it, accepts a longer payload than it
 * knows, and is false for one that is too short. Its spans point into the event, and "wide" ones
 * are UTF-16LE. tests/unit/providers.c holds each to its layout. */
#ifndef FORMAT_PROVIDERS_PROVIDER_H
#define FORMAT_PROVIDERS_PROVIDER_H

#include "format/etl/subscription.h"

/* Events are named as PerfView names them: after the provider's task, unless the name has a slash
 * of its own. Fields are a list of NAME:TYPE, with the types of schema_layout.c. After the type,
 * (N) is a length and [N] a count, where N is a number, the name of an earlier field, or * for the
 * rest of the payload. {N} as a type is a structure of the next N fields. A field named - is not
 * shown, and a name may hold spaces. A payload may end after any field, so a version that only adds
 * fields needs no layout of its own, and a version that we do not know is read as the newest. */
struct etl_layout {
	const char *events; /* NUMBER=NAME, with spaces between */
	unsigned since;	    /* the first version; of those that apply, the last is used */
	const char *fields; /* NULL if only the names are known */
};

struct etl_provider {
	const char *name, *task; /* either may be NULL */
	enum etl_form form;
	uint8_t group;			  /* of its hooks, for ETL_FORM_HOOK */
	const struct etl_layout *layouts; /* the last has no events; may be NULL */
	uint8_t guid[ETL_GUID_SIZE];
};

#define NT_KERNEL "Windows Kernel"
/* clang-format off */
#define NT_KERNEL_GROUP(task, group, layouts, guid) { NT_KERNEL, task, ETL_FORM_HOOK, group, layouts, guid }
#define ETL_CLASSIC(name, task, layouts, guid) { name, task, ETL_FORM_CLASSIC, 0, layouts, guid }
#define ETL_MANIFEST(name, layouts, guid) { name, NULL, ETL_FORM_MANIFEST, 0, layouts, guid }
/* A socket address after its length, as Windows' manifests have it. */
#define ETL_SOCKET(name) name "Length:u32 " name ":sock(" name "Length) "
/* clang-format on */

static inline bool etl_status_is_error(uint64_t nt_status)
{
	return nt_status >> 30 == 3;
}

/* Those that have no typed reader, and so no header. */
extern const struct etl_provider nt_registry, kernel_file, kernel_registry, tcpip_provider,
	dns_client_provider, services_provider, services_svchost_provider, http_service_provider,
	rpc_provider, kernel_power_provider, battery_provider, energy_engine_provider,
	uiforetw_provider;

/* Each is NULL for one that we do not know. */
const struct etl_provider *etl_provider_of_guid(const uint8_t *guid);
const struct etl_provider *etl_provider_of_hook(unsigned hook);

#endif
