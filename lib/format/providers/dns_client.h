/* Microsoft-Windows-DNS-Client. Layouts: its manifest, which names no event from 3006 on; those
 * names are our own. Real traces of Windows 7 and 8 have checked event 1001, and no other. */
#ifndef FORMAT_PROVIDERS_DNS_CLIENT_H
#define FORMAT_PROVIDERS_DNS_CLIENT_H

#include "format/providers/provider.h"

enum { ETL_DNS_PROBE = 87 }; /* the status of a look into the cache, before the real query */

/* The start or the end of a query, logged by the process that asks. */
struct etl_dns_query {
	bool is_end;
	struct span wide_name;
	uint32_t type;
	uint32_t status; /* Win32's; only an end has these two */
	struct span wide_results;
};

extern const struct etl_subscription etl_dns_query_events[];
bool etl_decode_dns_query(const struct etl_event *event, struct etl_dns_query *out);

#endif
