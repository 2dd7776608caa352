#include "trace/analysis/wait_reason.h"

#include <stddef.h>

const struct wait_reason wait_reasons[WAIT_REASONS] = {
	[0] = { "Executive", WAIT_KERNEL },
	[1] = { "FreePage", WAIT_MEMORY },
	[2] = { "PageIn", WAIT_MEMORY },
	[3] = { "PoolAllocation", WAIT_MEMORY },
	[4] = { "DelayExecution", WAIT_SLEEP },
	[5] = { "Suspended", WAIT_SUSPENDED },
	[6] = { "UserRequest", WAIT_HANDLE },
	[7] = { "WrExecutive", WAIT_KERNEL },
	[8] = { "WrFreePage", WAIT_MEMORY },
	[9] = { "WrPageIn", WAIT_MEMORY },
	[10] = { "WrPoolAllocation", WAIT_MEMORY },
	[11] = { "WrDelayExecution", WAIT_SLEEP },
	[12] = { "WrSuspended", WAIT_SUSPENDED },
	[13] = { "WrUserRequest", WAIT_MESSAGE },
	[14] = { "WrEventPair", WAIT_OTHER },
	[15] = { "WrQueue", WAIT_QUEUE },
	[16] = { "WrLpcReceive", WAIT_SERVER },
	[17] = { "WrLpcReply", WAIT_CALL },
	[18] = { "WrVirtualMemory", WAIT_MEMORY },
	[19] = { "WrPageOut", WAIT_MEMORY },
	[20] = { "WrRendezvous", WAIT_OTHER },
	[21] = { "WrKeyedEvent", WAIT_USER_LOCK },
	[22] = { "WrTerminated", WAIT_OTHER },
	[23] = { "WrProcessInSwap", WAIT_MEMORY },
	[24] = { "WrCpuRateControl", WAIT_PROCESSOR },
	[25] = { "WrCalloutStack", WAIT_OTHER },
	[26] = { "WrKernel", WAIT_OTHER },
	[27] = { "WrResource", WAIT_KERNEL_LOCK },
	[28] = { "WrPushLock", WAIT_KERNEL_LOCK },
	[29] = { "WrMutex", WAIT_KERNEL_LOCK },
	[30] = { "WrQuantumEnd", WAIT_PROCESSOR },
	[31] = { "WrDispatchInt", WAIT_PROCESSOR },
	[32] = { "WrPreempted", WAIT_PROCESSOR },
	[33] = { "WrYieldExecution", WAIT_PROCESSOR },
	[34] = { "WrFastMutex", WAIT_KERNEL_LOCK },
	[35] = { "WrGuardedMutex", WAIT_KERNEL_LOCK },
	[36] = { "WrRundown", WAIT_KERNEL_LOCK },
	[37] = { "WrAlertByThreadId", WAIT_USER_LOCK },
	[38] = { "WrDeferredPreempt", WAIT_PROCESSOR },
	[39] = { "WrPhysicalFault", WAIT_MEMORY },
	[40] = { "WrIoRing", WAIT_OTHER },
	[41] = { "WrMdlCache", WAIT_OTHER },
	[42] = { "WrRcu", WAIT_OTHER },
	[WAIT_UNKNOWN] = { "Unknown", WAIT_OTHER },
};

const char *wait_reason_meaning(unsigned reason)
{
	static const char *const meanings[] = {
		[WAIT_OTHER] = NULL,
		[WAIT_HANDLE] = "a handle",
		[WAIT_MESSAGE] = "a window message",
		[WAIT_QUEUE] = "work in a queue",
		[WAIT_SLEEP] = "a sleep to end",
		[WAIT_SERVER] = "a call from a client",
		[WAIT_CALL] = "a call to another process",
		[WAIT_USER_LOCK] = "a lock or a condition",
		[WAIT_KERNEL_LOCK] = "a kernel lock",
		[WAIT_KERNEL] = "the kernel or a driver",
		[WAIT_MEMORY] = "memory",
		[WAIT_SUSPENDED] = "a suspension to end",
		[WAIT_PROCESSOR] = "a processor",
	};

	return meanings[wait_reasons[wait_reason_known(reason)].group];
}
