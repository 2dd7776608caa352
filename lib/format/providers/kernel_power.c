#include "format/providers/kernel_power.h"

enum { SLEEP = 42, RESUME = 107, STANDBY_BEGINS = 506, STANDBY_ENDS = 507 };

#define SURROUNDINGS "LidOpenState:bool ExternalMonitorConnectedState:bool ScenarioInstanceId:u8 "

static const struct etl_layout layouts[] = {
	{ "42=PreSleepNotification", 0,
	  "TargetState:u32 EffectiveState:u32 Reason:u32 Flags:x32 TransitionsToOn:u32" },
	{ "105=AcDcStateChange 106=AcDcStateRundown", 0,
	  "AcOnline:bool RemainingCapacity:u32 FullChargeCapacity:u32" },
	{ "107=PostSleepNotification", 0,
	  "TargetState:u32 EffectiveState:u32 WakeFromState:u32 ProgrammedWakeTimeAc:time "
	  "ProgrammedWakeTimeDc:time WakeRequesterTypeAc:u32 WakeRequesterTypeDc:u32" },
	{ "506=CsEnterReason", 0,
	  "Reason:u32 " SURROUNDINGS
	  "BatteryRemainingCapacityOnEnter:u32 BatteryFullChargeCapacityOnEnter:u32 "
	  "ScenarioInstanceIdV2:u64 BootId:u32" },
	{ "507=CsExitReason", 0,
	  "EnergyDrain:u32 ActiveResidencyInUs:u64 NonDripsTimeActivatedInUs:u64 "
	  "FirstDripsEntryInUs:u64 DripsResidencyInUs:u64 DurationInUs:u64 "
	  "DripsTransitions:u32 FullChargeCapacityRatio:u8 AudioPlaying:bool Reason:u32 "
	  "AudioPlaybackInUs:u64 NonActivatedCpuInUs:u64 PowerStateAc:bool "
	  "HwDripsResidencyInUs:u64 ExitLatencyInUs:u64 DisconnectedStandby:bool "
	  "AoAcCompliantNic:bool NonAttributedCpuInUs:u64 ModernSleepEnabledActionsBitmask:x32 "
	  "ModernSleepAppliedActionsBitmask:x32 " SURROUNDINGS
	  "IsCsSessionInProgressOnExit:bool BatteryRemainingCapacityOnExit:u32 "
	  "BatteryFullChargeCapacityOnExit:u32" },
	{ 0 },
};

const struct etl_provider kernel_power_provider =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Power", layouts,
		     ETL_GUID(0x331c3b3a, 0x2005, 0x44c2, 0xac5e, 0x77220c37d6b4));
ETL_SUBSCRIPTION(etl_sleep_events,
		 ETL_IDS(kernel_power_provider, SLEEP, RESUME, STANDBY_BEGINS, STANDBY_ENDS));

struct etl_sleep_event etl_decode_sleep(const struct etl_event *event)
{
	struct cursor c = etl_payload(event);

	cur_skip(&c, 4 + 4 * 8); /* energy, and four times of parts of the standby */
	return (struct etl_sleep_event){
		.is_standby = event->id >= STANDBY_BEGINS,
		.begins = event->id == SLEEP || event->id == STANDBY_BEGINS,
		.duration_us = event->id == STANDBY_ENDS ? cur_u64(&c) : 0,
	};
}
