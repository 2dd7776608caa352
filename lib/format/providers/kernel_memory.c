/* Microsoft-Windows-Kernel-Memory. Layouts: its manifest of build 18990. The names of a node's
 * members, of event 14 and of what version 1 adds to event 11 are our own. No real trace has
 * checked any of them. Its snapshots are read as the kernel logger's are. */
#include "format/providers/nt_memory.h"

#define ALLOCATION "DurationInMicroseconds:u64 TotalBytes:u64 LowAddress:x64 HighAddress:x64 "
#define CONTIGUOUS ALLOCATION "Boundary:x64 PhysicalAddress:x64 MappedAddress:ptr "
#define PAGES(size) size "FreePageCount:u64 " size "ZeroPageCount:u64 "

static const struct etl_layout layouts[] = {
	{ "1=MemInfo", 0, "PriorityLevels:u8 " PAGE_LISTS("PriorityLevels") },
	{ "2=MemInfoWS", 0, WORKING_SETS_OF_PROCESSES("5") },
	{ "2=MemInfoWS", 2, WORKING_SETS_OF_PROCESSES("9") STORE_COUNTS },
	{ "3=MemInfoSessionWS", 0, WORKING_SETS_OF_SESSIONS("5") },
	{ "4=WorkingSetOutSwap/Start 6=WorkingSetInSwap/Start", 0, "ProcessID:pid Flags:x32" },
	{ "5=WorkingSetOutSwap/Stop", 0, "ProcessID:pid Status:x32 PagesProcessed:u32" },
	{ "5=WorkingSetOutSwap/Stop", 1,
	  "ProcessID:pid Status:x32 PagesProcessed:size WriteCombinePagesProcessed:size "
	  "UncachedPagesProcessed:size CleanPagesProcessed:size" },
	{ "7=WorkingSetInSwap/Stop 9=WorkingSetInSwap", 0, "ProcessID:pid Status:x32" },
	{ "8=Acg", 0, "AcgFlag:u32" },
	{ "10=MdlAllocation", 0,
	  ALLOCATION "SkipBytes:u64 MemoryDescriptorList:ptr IdealNode:u32 Flags:x32" },
	{ "11=ContAllocation", 0,
	  CONTIGUOUS "AllocatedFromPool:bool ProtectionMask:u32 PreferredNode:u32" },
	{ "11=ContAllocation", 1,
	  CONTIGUOUS "ProtectionMask:u32 PreferredNode:u32 PartitionId:u32 Tag:x32 Flags:x32" },
	{ "12=MemInfoNode", 0,
	  "PartitionId:u32 Count:u32 MemoryNodeInfo:{10}(*)[Count] NodeNumber:u32 "
	  "TotalPageCount:u64 " PAGES("Small") PAGES("Medium") PAGES("Large") PAGES("Huge") },
	{ "14=ContFree", 0, "BaseAddress:ptr NumberOfBytes:size" },
	{ 0 },
};

const struct etl_provider kernel_memory =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Memory", layouts,
		     ETL_GUID(0xd1d93ef7, 0xe1f2, 0x4f45, 0x9943, 0x03d245fe6c00));
