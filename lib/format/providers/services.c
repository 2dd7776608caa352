/* Microsoft-Windows-Services, the service control manager. Layouts: its manifest. No real trace
 * has checked them. */
#include "format/providers/provider.h"

static const struct etl_layout layouts[] = {
	{ "101=Autostart/Start 102=Autostart/Stop 106=PerfCriticalAutostart/Start "
	  "107=PerfCriticalAutostart/Stop",
	  0, "" },
	{ "103=StartingGroup/Start 104=StartingGroup/Stop", 0, "GroupName:wstr" },
	{ "105=ServiceStatusChange/StatusChange", 0,
	  "ExecutionPhase:u32 CurrentState:u32 StartType:u32 PID:pid ServiceName:wstr "
	  "ImageName:wstr" },
	{ 0 },
};

const struct etl_provider services_provider =
	ETL_MANIFEST("Microsoft-Windows-Services", layouts,
		     ETL_GUID(0x0063715b, 0xeeda, 0x4007, 0x9429, 0xad526f62696e));
