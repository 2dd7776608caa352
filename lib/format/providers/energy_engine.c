/* Microsoft-Windows-Energy-Estimation-Engine. Layouts: its manifest, which gives no units. No
 * real trace has checked them. */
#include "format/providers/provider.h"

#define ESTIMATES "37=QueryStats/EnergyEstimate 38=MergeStats/EnergyEstimate"
#define ESTIMATE(second)                                                                           \
	"AppName:wstr UserId:u16 CpuEnergy:u64 " second                                            \
	":u64 DisplayEnergy:u64 DiskEnergy:u64 NetworkEnergy:u64 MbbEnergy:u64 "                   \
	"LossEnergy:u64 OtherEnergy:u64 EmiEnergy:u64 ForInternalUse:u64 TimeInMSec:u32 "          \
	"RecordFlags:x32 RecordMeasured:x32 InteractivityState:u32 Committed:u32 "                 \
	"WorkOnBehalfCPUEnergy:u64 AttributedCPUEnergy:u64 NpuEnergy:u64"

static const struct etl_layout layouts[] = {
	{ "22=QueryStats/ResidualEnergy", 0,
	  "BatteryDrain:u64 EstimatedEnergy:u64 ResidualEnergy:i64" },
	{ "24=QueryStats/BatteryState", 0,
	  "StateFlags:x32 MaxCapacity:u32 RemainingCapacity:u32 Rate:u32 EstimatedTime:u32" },
	{ ESTIMATES, 0, ESTIMATE("SocEnergy") },
	{ ESTIMATES, 2, ESTIMATE("GpuEnergy") },
	{ "39=CommittedStats/EnergyEstimate", 0,
	  "AppName:wstr UserId:u16 LossEnergy:u64 UnknownEnergy:u64 RecordFlags:x32 "
	  "InteractivityState:u32" },
	{ 0 },
};

const struct etl_provider energy_engine_provider =
	ETL_MANIFEST("Microsoft-Windows-Energy-Estimation-Engine", layouts,
		     ETL_GUID(0xddcc3826, 0xa68a, 0x4e0d, 0xbcfd, 0x9c06c27c6948));
