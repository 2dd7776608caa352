#include "format/providers/nt_process.h"

extern const struct etl_provider kernel_process;

#define PROCESS_EVENTS "1=Start 2=Stop 3=DCStart 4=DCStop 39=Defunct"
#define PROCESS_IDS "UniqueProcessKey:ptr ProcessID:pid ParentID:u32 SessionID:i32 ExitStatus:i32 "
#define PROCESS_NAMES "UserSID:user ImageFileName:astr CommandLine:wstr"

static const struct etl_layout layouts[] = {
	{ PROCESS_EVENTS, 1, PROCESS_IDS PROCESS_NAMES },
	{ PROCESS_EVENTS, 3, PROCESS_IDS "PageDirectoryBase:ptr " PROCESS_NAMES },
	{ PROCESS_EVENTS, 4,
	  PROCESS_IDS "PageDirectoryBase:ptr Flags:x32 " PROCESS_NAMES
		      " PackageFullName:wstr ApplicationID:wstr ExitTime:time" },
	{ "10=Image/Load", 1, OLD_IMAGE_FIELDS },
	{ "10=Image/Load", 2, IMAGE_FIELDS },
	{ "11=Terminate", 0, "ProcessID:pid" },
	{ "32=PerfCtr 33=PerfCtrRundown", 0,
	  "ProcessID:pid PageFaultCount:u32 HandleCount:u32 -:u32 PeakVirtualSize:size "
	  "PeakWorkingSetSize:size PeakPagefileUsage:size QuotaPeakPagedPoolUsage:size "
	  "QuotaPeakNonPagedPoolUsage:size VirtualSize:size WorkingSetSize:size PagefileUsage:size "
	  "QuotaPagedPoolUsage:size QuotaNonPagedPoolUsage:size PrivatePageCount:size" },
	{ 0 },
};

const struct etl_provider nt_process = NT_KERNEL_GROUP(
	"Process", 0x03, layouts, ETL_GUID(0x3d6fa8d0, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c));
ETL_SUBSCRIPTION(etl_process_events, ETL_IDS(nt_process, 1, 2, 3, 4, ETL_OPCODE_DEFUNCT));
ETL_SUBSCRIPTION(etl_any_process_events, ETL_IDS(nt_process, 1, 2, 3, 4, ETL_OPCODE_DEFUNCT),
		 ETL_IDS(kernel_process, 1, 2, 15));
ETL_SUBSCRIPTION(etl_process_counter_events, ETL_IDS(nt_process, 32, 33));

bool etl_decode_process(const struct etl_event *event, struct etl_process_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = etl_moment_of(event);
	out->defunct = event->opcode == ETL_OPCODE_DEFUNCT;
	out->key = cur_ptr(&c, event->ptr_size);
	out->pid = cur_u32(&c);
	out->ppid = cur_u32(&c);
	cur_skip(&c, 8); /* session, exit status */
	if (event->version >= 3)
		cur_skip(&c, event->ptr_size); /* page directory */
	if (event->version >= 4)
		cur_skip(&c, 4); /* flags */
	(void)etl_take_user(&c, event->ptr_size);
	out->name = etl_take_narrow(&c);
	out->wide_command_line = etl_take_wide(&c);
	return !c.overrun;
}

bool etl_decode_process_counters(const struct etl_event *event, struct etl_process_counters *out)
{
	struct cursor c = etl_payload(event);

	out->at_exit = event->opcode == 32;
	out->now.pid = out->peak.pid = cur_u32(&c);
	cur_skip(&c, 12 + (size_t)event->ptr_size); /* counts, peak virtual size */
	out->peak.working_set = cur_ptr(&c, event->ptr_size);
	out->peak.commit = cur_ptr(&c, event->ptr_size);
	cur_skip(&c, 3 * (size_t)event->ptr_size); /* peaks of the pools, virtual size */
	out->now.working_set = cur_ptr(&c, event->ptr_size);
	out->now.commit = cur_ptr(&c, event->ptr_size);
	return !c.overrun;
}
