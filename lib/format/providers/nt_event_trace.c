#include "format/providers/nt_event_trace.h"

#include "format/providers/nt_process.h"

extern const struct etl_provider nt_thread, nt_image, nt_file_io;

static const struct etl_layout layouts[] = {
	{ "0=Header", 0,
	  "BufferSize:u32 Version:u32 ProviderVersion:u32 NumberOfProcessors:u32 EndTime:time "
	  "TimerResolution:u32 MaxFileSize:u32 LogFileMode:u32 BuffersWritten:u32 StartBuffers:u32 "
	  "PointerSize:u32 EventsLost:u32 CPUSpeed:u32 -:ptr[2] UtcOffsetMinutes:i32 -:bin(172) "
	  "BootTime:time PerfFreq:i64 StartTime:time ReservedFlags:u32 BuffersLost:u32 "
	  "SessionName:wstr LogFileName:wstr" },
	{ "5=Extension 32=EndExtension", 0, "GroupMasks:x32[8] KernelEventVersion:u32" },
	{ "8=RundownComplete 80=PartitionInfo", 0, "" },
	{ 0 },
};

const struct etl_provider nt_event_trace = NT_KERNEL_GROUP(
	"EventTrace", 0x00, layouts, ETL_GUID(0x68fdd900, 0x4a3e, 0x11d1, 0x84f4, 0x0000f80464e3));
ETL_SUBSCRIPTION(etl_session_events, ETL_IDS(nt_event_trace, 0, 5, 8, 32, 80, 82));
ETL_SUBSCRIPTION(etl_mask_events, ETL_IDS(nt_event_trace, 5, 32));
ETL_SUBSCRIPTION(etl_closing_events, ETL_IDS(nt_process, ETL_OPCODE_CLOSING),
		 ETL_IDS(nt_thread, ETL_OPCODE_CLOSING), ETL_IDS(nt_image, ETL_OPCODE_CLOSING),
		 ETL_IDS(nt_file_io, 36));
ETL_SUBSCRIPTION(etl_opening_events, ETL_IDS(nt_process, ETL_OPCODE_OPENING),
		 ETL_IDS(nt_thread, ETL_OPCODE_OPENING), ETL_IDS(nt_image, ETL_OPCODE_OPENING));
