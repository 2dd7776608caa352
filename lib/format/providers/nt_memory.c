#include "format/providers/nt_memory.h"

enum { PAGE_BYTES = 4096, KERNEL_PRIORITIES = 8 };

static const struct etl_layout layouts[] = {
	{ "10=TransitionFault 11=DemandZeroFault 12=CopyOnWrite 13=GuardMemory 14=HardPageFault "
	  "15=AccessViolation",
	  0, "VirtualAddress:ptr ProgramCounter:ptr" },
	{ "32=HardFault", 0,
	  "ElapsedTimeMSec:since ReadOffset:u64 VirtualAddress:ptr FileKey:file ThreadID:tid "
	  "ByteCount:u32" },
	{ "98=VirtualAlloc 99=VirtualFree 128=VirtualAllocDCStart 129=VirtualAllocDCStop", 0,
	  "BaseAddr:ptr Length:size ProcessID:pid Flags:x32 CommitSizeInBytes:size" },
	{ "112=SystemMemInfo", 0, PAGE_LISTS("8") },
	{ "125=ProcessMemInfo", 0, WORKING_SETS_OF_PROCESSES("5") },
	{ "125=ProcessMemInfo", 2, WORKING_SETS_OF_PROCESSES("9") STORE_COUNTS },
	{ "126=SessionMemInfo", 0, WORKING_SETS_OF_SESSIONS("5") },
	{ 0 },
};

const struct etl_provider nt_memory = NT_KERNEL_GROUP(
	"Memory", 0x02, layouts, ETL_GUID(0x3d6fa8d3, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c));
ETL_SUBSCRIPTION(etl_hard_fault_events, ETL_IDS(nt_memory, 32));
ETL_SUBSCRIPTION(etl_memory_events, ETL_IDS(nt_memory, 112), ETL_IDS(kernel_memory, 1));
ETL_SUBSCRIPTION(etl_working_set_events, ETL_IDS(nt_memory, 125), ETL_IDS(kernel_memory, 2));

bool etl_decode_hard_fault(const struct etl_event *event, struct etl_hard_fault *out)
{
	struct cursor c = etl_payload(event);

	out->start = etl_ticks(cur_u64(&c));
	cur_skip(&c, 8 + 2 * (size_t)event->ptr_size); /* offset, address, file */
	out->tid = cur_u32(&c);
	out->bytes = cur_u32(&c);
	return !c.overrun;
}

static uint64_t take_pages(struct cursor *c, unsigned ptr_size)
{
	return cur_ptr(c, ptr_size) * PAGE_BYTES;
}

bool etl_decode_memory(const struct etl_event *event, struct etl_memory *out)
{
	struct cursor c = etl_payload(event);
	unsigned width = event->ptr_size;
	size_t priorities = event->hook == ETL_NO_HOOK ? cur_u8(&c) : KERNEL_PRIORITIES;

	out->available = take_pages(&c, width);
	out->available += take_pages(&c, width);
	cur_skip(&c, 3 * (size_t)width); /* two lists of modified pages, and the bad ones */
	for (size_t i = 0; i < priorities; i++)
		out->available += take_pages(&c, width);
	/* The repurposed pages of each priority, and the modified ones for the page file. */
	cur_skip(&c, (priorities + 1) * width);
	out->paged_pool = take_pages(&c, width);
	out->nonpaged_pool = take_pages(&c, width);
	cur_skip(&c, width); /* MDL */
	out->commit = take_pages(&c, width);
	return !c.overrun;
}

bool etl_decode_working_sets(const struct etl_event *event, struct etl_working_sets *out)
{
	out->entries = etl_payload(event);
	out->ptr_size = event->ptr_size;

	/* Entries have grown between versions, so their size is taken from the event's. */
	size_t count = cur_u32(&out->entries);

	if (!count || out->entries.left % count)
		return false;
	out->stride = out->entries.left / count;
	return out->stride >= 4 + 2 * (size_t)event->ptr_size;
}

bool etl_working_sets_next(struct etl_working_sets *sets, struct etl_process_memory *out)
{
	const uint8_t *entry = cur_take(&sets->entries, sets->stride);

	if (!entry)
		return false;

	struct cursor c = cur_over(entry, sets->stride);

	out->pid = cur_u32(&c);
	out->working_set = take_pages(&c, sets->ptr_size);
	out->commit = take_pages(&c, sets->ptr_size);
	return true;
}
