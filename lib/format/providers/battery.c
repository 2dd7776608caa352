/* Microsoft-Windows-Battery. Layouts: its manifest, which gives no units. The names Percent and
 * Rate, of what version 1 adds to events 1 and 2, are our own. No real trace has checked any of
 * them. */
#include "format/providers/provider.h"

#define CAPACITIES                                                                                 \
	"PowerUnit:u32 DesignCapacity:u32 LastFullChargeCapacity:u32 BatteryTechnology:u32 "       \
	"DesignVoltage:u32 WarningDesignCapacity:u32 LowDesignCapacity:u32 "                       \
	"CapacityGranularity1:u32 CapacityGranularity2:u32 "
#define MAKE "ModelNumber:astr SerialNumber:astr BatteryType:astr OemInformation:astr"

static const struct etl_layout layouts[] = {
	{ "1=SystemBatteryStatusChange 2=SystemBatteryStatusRundown", 0,
	  "BatteryPresent:bool PowerState:u32 Capacity:u32 Percent:u32 Rate:i32" },
	{ "3=BatteryBayRundown", 0, "Handle:ptr BatteryPresent:bool" },
	{ "4=BixUpdated 5=BixRundown", 0,
	  "Handle:ptr Revision:u32 " CAPACITIES
	  "CycleCount:u32 MeasurementAccuracy:u32 MaxSamplingTime:u32 MinSamplingTIme:u32 "
	  "MaxAveragingInterval:u32 MinAveragingInterval:u32 " MAKE },
	{ "6=BifUpdated 7=BifRundown", 0, "Handle:ptr " CAPACITIES MAKE },
	{ "8=BstUpdated 9=BstRundown", 0,
	  "Handle:ptr State:u32 PresentRate:u32 RemainingCapacity:u32 PresentVoltage:u32" },
	{ "13=BatteryPercentRemaining", 0,
	  "RemainingPercentage:u32 PercentageChange:i32 AcDc:u32 ElapsedTimeMs:u32" },
	{ 0 },
};

const struct etl_provider battery_provider =
	ETL_MANIFEST("Microsoft-Windows-Battery", layouts,
		     ETL_GUID(0x59819d0a, 0xadaf, 0x46b2, 0x8d7c, 0x990bc39c7c15));
