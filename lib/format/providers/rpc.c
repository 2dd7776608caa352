/* Microsoft-Windows-RPC. Layouts: its manifest. No real trace has checked them. */
#include "format/providers/provider.h"

static const struct etl_layout layouts[] = {
	{ "5=RpcClientCall/Start 6=RpcServerCall/Start", 0,
	  "InterfaceUuid:guid ProcNum:u32 Protocol:u32 NetworkAddress:wstr Endpoint:wstr "
	  "Options:wstr AuthenticationLevel:u32 AuthenticationService:u32 "
	  "ImpersonationLevel:u32" },
	{ "7=RpcClientCall/Stop 8=RpcServerCall/Stop", 0, "Status:u32" },
	{ 0 },
};

const struct etl_provider rpc_provider =
	ETL_MANIFEST("Microsoft-Windows-RPC", layouts,
		     ETL_GUID(0x6ad52b32, 0xd609, 0x4be9, 0xae07, 0xce8dae937e39));
