/* Microsoft-Windows-HttpService, which is http.sys: the server's side. Layouts: its manifest. A
 * real Windows 7 trace has checked events 1 to 5, 8 to 10, 12, 21, 22 and 51. */
#include "format/providers/provider.h"

#define REQUEST "RequestId:x64 ConnectionId:x64 "

static const struct etl_layout layouts[] = {
	{ "1=HTTPRequestTraceTask/RecvReq", 0, REQUEST ETL_SOCKET("RemoteAddr") },
	{ "2=HTTPRequestTraceTask/Parse", 0, "RequestObj:ptr HttpVerb:u32 Url:wstr" },
	{ "3=HTTPRequestTraceTask/Deliver", 0,
	  "RequestObj:ptr RequestId:x64 SiteId:u32 RequestQueueName:wstr Url:wstr Status:x32" },
	{ "4=HTTPRequestTraceTask/RecvResp 8=HTTPRequestTraceTask/FastResp", 0,
	  REQUEST
	  "StatusCode:u16 Verb:astr HeaderLength:u32 EntityChunkCount:u16 CachePolicy:u32" },
	{ "5=HTTPRequestTraceTask/RecvRespLast 7=HTTPRequestTraceTask/RecvBodyLast "
	  "9=HTTPRequestTraceTask/FastRespLast",
	  0, "RequestId:x64" },
	{ "6=HTTPRequestTraceTask/RecvBody", 0, REQUEST },
	{ "10=HTTPRequestTraceTask/SendComplete 11=HTTPRequestTraceTask/CachedAndSend "
	  "12=HTTPRequestTraceTask/FastSend 13=HTTPRequestTraceTask/ZeroSend "
	  "14=HTTPRequestTraceTask/LastSndError",
	  0, "RequestId:x64 HttpStatus:u16" },
	{ "15=HTTPRequestTraceTask/SndError", 0, "RequestId:x64 Reason:astr Status:x32" },
	{ "16=HTTPRequestTraceTask/SrvdFrmCache 17=HTTPRequestTraceTask/CachedNotModified", 0,
	  "RequestObj:ptr SiteId:u32 BytesSent:u32 RequestId:x64 Encoding:astr" },
	{ "21=HTTPConnectionTraceTask/ConnConnect", 0,
	  "ConnectionObj:ptr " ETL_SOCKET("LocalAddr") ETL_SOCKET("RemoteAddr") },
	{ "22=HTTPConnectionTraceTask/ConnIdAssgn", 0, REQUEST "ConnectionObj:ptr" },
	{ "23=HTTPConnectionTraceTask/ConnClose 24=HTTPConnectionTraceTask/ConnCleanup", 0,
	  "ConnectionObj:ptr Abortive:u32" },
	{ "51=HTTPLoggingTraceTask/LogFileWrite", 0,
	  "Status:x32 Handle:ptr Type:u32 Group:u32 Format:u32 ResType:astr SiteId:u32" },
	{ "64=HTTPRequestTraceTask/RequestRejected 65=HTTPRequestTraceTask/RequestCancelled", 0,
	  "RequestId:x64 Reason:astr RequestQueueName:wstr" },
	{ 0 },
};

const struct etl_provider http_service_provider =
	ETL_MANIFEST("Microsoft-Windows-HttpService", layouts,
		     ETL_GUID(0xdd5ef90a, 0x6398, 0x47a4, 0xad34, 0x4dcecdef795f));
