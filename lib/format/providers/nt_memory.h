/* The kernel logger's faults and snapshots of memory. Layouts: the MOF classes of PageFault_V2,
 * and TraceEvent. Kernel-Memory logs the same snapshots, so the subscriptions take both. Real
 * traces have checked HardFault, and no other event. */
#ifndef FORMAT_PROVIDERS_NT_MEMORY_H
#define FORMAT_PROVIDERS_NT_MEMORY_H

#include "format/providers/nt_process.h"

extern const struct etl_provider nt_memory, kernel_memory;

#define PAGE_LISTS(priorities)                                                                     \
	"ZeroPageCount:size FreePageCount:size ModifiedPageCount:size "                            \
	"ModifiedNoWritePageCount:size BadPageCount:size StandbyPageCounts:size[" priorities "] "  \
	"RepurposedPageCounts:size[" priorities "] ModifiedPageCountPageFile:size "                \
	"PagedPoolPageCount:size NonPagedPoolPageCount:size MdlPageCount:size CommitPageCount:size"
#define WORKING_SETS(members, id, third)                                                           \
	"Count:u32 Entries:{" members "}(*)[Count] " id ":u32 WorkingSetPageCount:size "           \
	"CommitPageCount:size " third ":size PrivateWorkingSetPageCount:size"
#define WORKING_SETS_OF_PROCESSES(members) WORKING_SETS(members, "ProcessID", "VirtualSizeInPages")
#define WORKING_SETS_OF_SESSIONS(members) WORKING_SETS(members, "SessionID", "PagedPoolPageCount")
#define STORE_COUNTS                                                                               \
	" StoreSizePageCount:size StoredPageCount:size CommitDebtInPages:size "                    \
	"SharedCommitInPages:size"

struct etl_hard_fault {
	int64_t start;
	uint32_t tid, bytes;
};

/* Sizes of memory are bytes. */
struct etl_memory {
	uint64_t paged_pool, nonpaged_pool, commit;
	uint64_t available; /* the zeroed, free and standby lists */
};

struct etl_working_sets {
	struct cursor entries;
	size_t stride;
	unsigned ptr_size;
};

extern const struct etl_subscription etl_hard_fault_events[], etl_memory_events[],
	etl_working_set_events[];
bool etl_decode_hard_fault(const struct etl_event *event, struct etl_hard_fault *out);
bool etl_decode_memory(const struct etl_event *event, struct etl_memory *out);
bool etl_decode_working_sets(const struct etl_event *event, struct etl_working_sets *out);
bool etl_working_sets_next(struct etl_working_sets *sets, struct etl_process_memory *out);

#endif
