/* Microsoft-Windows-Kernel-Memory. Layouts: its manifest. Its snapshots are read as the kernel
 * logger's are. */
#include "format/providers/nt_memory.h"

static const struct etl_layout layouts[] = {
	{ "1=MemInfo", 0, "PriorityLevels:u8 " PAGE_LISTS("PriorityLevels") },
	{ "2=MemInfoWS", 0, WORKING_SETS_OF_PROCESSES("5") },
	{ "2=MemInfoWS", 2, WORKING_SETS_OF_PROCESSES("9") STORE_COUNTS },
	{ "3=MemInfoSessionWS", 0, WORKING_SETS_OF_SESSIONS("5") },
	{ "4=WorkingSetOutSwap/Start 5=WorkingSetOutSwap/Stop 6=WorkingSetInSwap/Start "
	  "7=WorkingSetInSwap/Stop",
	  0, "ProcessID:pid" },
	{ 0 },
};

const struct etl_provider kernel_memory =
	ETL_MANIFEST("Microsoft-Windows-Kernel-Memory", layouts,
		     ETL_GUID(0xd1d93ef7, 0xe1f2, 0x4f45, 0x9943, 0x03d245fe6c00));
