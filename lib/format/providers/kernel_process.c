#include "format/providers/kernel_process.h"

#define START "ProcessID:pid CreateTime:time ParentProcessID:u32 SessionID:u32 "
#define PACKAGE                                                                                    \
	"ImageName:wstr ImageChecksum:u32 TimeDateStamp:u32 PackageFullName:wstr "                 \
	"PackageRelativeAppId:wstr"
#define SEQUENCED_START                                                                            \
	"ProcessID:pid ProcessSequenceNumber:u64 CreateTime:time ParentProcessID:u32 "             \
	"ParentProcessSequenceNumber:u64 SessionID:u32 Flags:x32 ProcessTokenElevationType:u32 "   \
	"ProcessTokenIsElevated:u32 MandatoryLabel:sid " PACKAGE
#define MITIGATED_START SEQUENCED_START " SecurityMitigations:x32"
#define STOP                                                                                       \
	"CreateTime:time ExitTime:time ExitCode:u32 TokenElevationType:u32 HandleCount:u32 "       \
	"CommitCharge:u64 CommitPeak:u64 "
#define TOTALS                                                                                     \
	"CPUCycleCount:u64 ReadOperationCount:u32 WriteOperationCount:u32 "                        \
	"ReadTransferKiloBytes:u32 WriteTransferKiloBytes:u32 HardFaultCount:u32 "
#define THREAD                                                                                     \
	"ProcessID:pid ThreadID:tid StackBase:ptr StackLimit:ptr UserStackBase:ptr "               \
	"UserStackLimit:ptr StartAddr:ptr Win32StartAddr:ptr TebBase:ptr"

enum { PROCESS_START = 1, PROCESS_STOP, THREAD_START, THREAD_STOP, IMAGE_LOAD, IMAGE_UNLOAD };
enum { PROCESS_RUNDOWN = 15 };

static const struct etl_layout layouts[] = {
	{ "1=ProcessStart/Start", 0, START "ImageName:wstr" },
	{ "1=ProcessStart/Start", 1, START "Flags:x32 ImageName:wstr" },
	{ "1=ProcessStart/Start", 2, START "Flags:x32 " PACKAGE },
	{ "1=ProcessStart/Start", 3, SEQUENCED_START },
	{ "1=ProcessStart/Start", 4, MITIGATED_START },
	{ "15=ProcessRundown", 0, START "Flags:x32 " PACKAGE },
	{ "15=ProcessRundown", 1, SEQUENCED_START },
	{ "15=ProcessRundown", 2, MITIGATED_START },
	{ "2=ProcessStop/Stop", 0, "ProcessID:pid " STOP "ImageName:astr" },
	{ "2=ProcessStop/Stop", 1, "ProcessID:pid " STOP TOTALS "ImageName:astr" },
	{ "2=ProcessStop/Stop", 2,
	  "ProcessID:pid ProcessSequenceNumber:u64 " STOP TOTALS "ImageName:astr" },
	{ "3=ThreadStart/Start 4=ThreadStop/Stop", 0, THREAD },
	{ "3=ThreadStart/Start", 1, THREAD " SubProcessTag:u32" },
	{ "4=ThreadStop/Stop", 1, THREAD " SubProcessTag:u32 CycleTime:u64" },
	{ "5=ImageLoad 6=ImageUnload", 0,
	  "ImageBase:ptr ImageSize:size ProcessID:pid ImageCheckSum:u32 TimeDateStamp:u32 "
	  "DefaultBase:ptr ImageName:wstr" },
	{ "7=CpuBasePriorityChange 8=CpuPriorityChange 9=PagePriorityChange 10=IoPriorityChange", 0,
	  "ProcessID:pid ThreadID:tid OldPriority:u8 NewPriority:u8" },
	{ 0 },
};

const struct etl_provider kernel_process =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Process", layouts,
		     ETL_GUID(0x22fb2cd6, 0x0e7b, 0x422b, 0xa0c7, 0x2fad1fd0e716));
ETL_SUBSCRIPTION(etl_provided_process_events,
		 ETL_IDS(kernel_process, PROCESS_START, PROCESS_STOP, PROCESS_RUNDOWN));
ETL_SUBSCRIPTION(etl_provided_thread_events, ETL_IDS(kernel_process, THREAD_START, THREAD_STOP));
ETL_SUBSCRIPTION(etl_provided_image_events, ETL_IDS(kernel_process, IMAGE_LOAD, IMAGE_UNLOAD));

bool etl_decode_provided_process(const struct etl_event *event, struct etl_provided_process *out)
{
	struct cursor c = etl_payload(event);
	/* A rundown's first version has the layout of a start's third. */
	unsigned version = event->version + (event->id == PROCESS_RUNDOWN ? 2u : 0u);
	bool is_stop = event->id == PROCESS_STOP;
	size_t sequence_size = version >= (is_stop ? 2 : 3) ? 8 : 0;

	*out = (struct etl_provided_process){ is_stop ? ETL_ENDS : ETL_STARTS, .pid = cur_u32(&c),
					      .name = span_of(""), .wide_path = span_of("") };
	if (event->id == PROCESS_RUNDOWN)
		out->moment = ETL_EXISTS_AT_OPENING;
	cur_skip(&c, sequence_size);
	out->key = cur_u64(&c);
	if (is_stop) {
		out->ppid = ETL_NO_ID;
		cur_skip(&c, version ? 64 : 36); /* exit time to hard faults, or to peak commit */
		out->name = etl_take_narrow(&c);
		return !c.overrun;
	}
	out->ppid = cur_u32(&c);
	cur_skip(&c, sequence_size + (version ? 8 : 4)); /* session, flags */
	if (sequence_size) {
		cur_skip(&c, 8); /* elevation */
		(void)etl_take_sid(&c);
	}
	out->wide_path = etl_take_wide(&c);
	return !c.overrun;
}

bool etl_decode_provided_thread(const struct etl_event *event, struct etl_thread_event *out)
{
	struct cursor c = etl_payload(event);

	*out = (struct etl_thread_event){ event->id == THREAD_STOP ? ETL_ENDS : ETL_STARTS,
					  .pid = cur_u32(&c) };
	out->tid = cur_u32(&c);
	return !c.overrun;
}

bool etl_decode_provided_image(const struct etl_event *event, uint32_t *pid, struct cursor *path)
{
	*path = etl_payload(event);
	cur_skip(path, 2 * (size_t)event->ptr_size);
	*pid = cur_u32(path);
	cur_skip(path, 8u + event->ptr_size);
	return !path->overrun;
}
