#include "format/providers/services.h"

enum { STATUS_CHANGE = 105 };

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
ETL_SUBSCRIPTION(etl_service_status_events, ETL_IDS(services_provider, STATUS_CHANGE));

bool etl_decode_service_status(const struct etl_event *event, struct etl_service_status *out)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, 4); /* the phase of the boot */
	out->state = cur_u32(&c);
	cur_skip(&c, 4); /* how it is started */
	out->pid = cur_u32(&c);
	out->wide_name = etl_take_wide(&c);
	return !c.overrun;
}
