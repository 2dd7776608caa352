#include "format/providers/dns_client.h"

#define QUERY "QueryName:wstr QueryType:u32 "
#define ASKED_BY "ClientPID:u32 QueryBlob:ptr"
#define SENT_FOR "ClientPID:u32 SendBlob:ptr SendBlobContext:ptr"

enum { QUERY_START = 3006, QUERY_END = 3008 };

static const struct etl_layout layouts[] = {
	{ "1000=DnsNoServerConfigV4 1019=DnsNoServerConfigV6", 0, "Location:u32 Context:u32" },
	{ "1001=DnsServerForInterface", 0,
	  "Interface:wstr TotalServerCount:u32 Index:u32 DynamicAddress:u8 " ETL_SOCKET(
		  "Address") },
	{ "1013=DnsAllServersTimeout 1014=DnsAllServersTimeoutSystem 1015=DnsServerTimeout "
	  "1016=DnsNameError 1017=DnsAuthoritativeResponse",
	  0, "QueryName:wstr " ETL_SOCKET("Address") SENT_FOR },
	{ "3006=Query/Start", 0,
	  QUERY "QueryOptions:x64 ServerList:wstr IsNetworkQuery:u32 NetworkQueryIndex:u32 "
		"InterfaceIndex:u32 IsAsyncQuery:u32" },
	{ "3008=Query/Stop", 0, QUERY "QueryOptions:x64 QueryStatus:u32 QueryResults:wstr" },
	{ "3010=Server/Send", 0, QUERY "DnsServerIpAddress:wstr ClientPID:u32" },
	{ "3011=Server/Response", 0, QUERY "DnsServerIpAddress:wstr ResponseStatus:u32 " SENT_FOR },
	{ "3016=Cache/Lookup", 0, QUERY "QueryOptions:x64 InterfaceIndex:u32 " ASKED_BY },
	{ "3018=Cache/Answer", 0, QUERY "QueryOptions:x64 Status:u32 QueryResults:wstr " ASKED_BY },
	{ "3019=Wire/Lookup", 0, QUERY "InterfaceIndex:u32 NetworkIndex:u32 " ASKED_BY },
	{ "3020=Wire/Answer", 0,
	  QUERY "NetworkIndex:u32 InterfaceIndex:u32 Status:u32 QueryResults:wstr " ASKED_BY },
	{ 0 },
};

const struct etl_provider dns_client_provider =
	ETL_MANIFEST("Microsoft-Windows-DNS-Client", layouts,
		     ETL_GUID(0x1c95126e, 0x7eea, 0x49a9, 0xa3fe, 0xa378b03ddb4d));
ETL_SUBSCRIPTION(etl_dns_query_events, ETL_IDS(dns_client_provider, QUERY_START, QUERY_END));

bool etl_decode_dns_query(const struct etl_event *event, struct etl_dns_query *out)
{
	struct cursor c = etl_payload(event);

	*out = (struct etl_dns_query){ event->id == QUERY_END, .wide_name = etl_take_wide(&c) };
	out->type = cur_u32(&c);
	if (out->is_end) {
		cur_skip(&c, 8); /* options */
		out->status = cur_u32(&c);
		out->wide_results = etl_take_wide(&c);
	}
	return !c.overrun;
}
