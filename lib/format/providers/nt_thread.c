#include "format/providers/nt_thread.h"

enum { OPCODE_SET_NAME = 72, TABLE_THREADS = 16 };
enum { PACKET_IDLE_SHORT, PACKET_IDLE, PACKET_LITE, PACKET_FULL };

static const struct etl_layout layouts[] = {
	{ "1=Start 2=Stop 3=DCStart 4=DCStop", 2,
	  "ProcessID:pid ThreadID:tid StackBase:ptr StackLimit:ptr UserStackBase:ptr "
	  "UserStackLimit:ptr Affinity:ptr Win32StartAddr:ptr TebBase:ptr SubProcessTag:u32 "
	  "BasePriority:u8 PagePriority:u8 IoPriority:u8 ThreadFlags:u8 ThreadName:wstr" },
	{ "36=CSwitch", 2,
	  "NewThreadID:tid OldThreadID:u32 NewThreadPriority:i8 OldThreadPriority:i8 "
	  "PreviousCState:u8 -:u8 OldThreadWaitReason:u8 OldThreadWaitMode:u8 OldThreadState:u8 "
	  "OldThreadWaitIdealProcessor:u8 NewThreadWaitTime:u32 OldThreadRemainingQuantum:i32" },
	{ "37=CompactCSwitch", 0, "FirstTimeMSec:moment ThreadIDs:u32[16] BasePriorities:i8[16]" },
	{ "50=ReadyThread", 0,
	  "AwakenedThreadID:tid AdjustReason:u8 AdjustIncrement:i8 Flags:u8 -:u8" },
	{ "72=SetName", 0, "ProcessID:pid ThreadID:tid ThreadName:wstr" },
	{ 0 },
};

const struct etl_provider nt_thread = NT_KERNEL_GROUP(
	"Thread", 0x05, layouts, ETL_GUID(0x3d6fa8d1, 0xfe05, 0x11d0, 0x9dda, 0x00c04fd7ba7c));
ETL_SUBSCRIPTION(etl_thread_events, ETL_IDS(nt_thread, 1, 2, 3, 4, OPCODE_SET_NAME));
ETL_SUBSCRIPTION(etl_switch_events, ETL_IDS(nt_thread, ETL_HOOK_SWITCH & 0xFF));
ETL_SUBSCRIPTION(etl_compact_switch_events, ETL_IDS(nt_thread, 37));
ETL_SUBSCRIPTION(etl_ready_events, ETL_IDS(nt_thread, 50));
ETL_SUBSCRIPTION(etl_scheduling_events, ETL_IDS(nt_thread, ETL_HOOK_SWITCH & 0xFF, 50));

bool etl_decode_thread(const struct etl_event *event, struct etl_thread_event *out)
{
	struct cursor c = etl_payload(event);

	out->moment = etl_moment_of(event);
	out->is_renaming = event->opcode == OPCODE_SET_NAME;
	out->pid = cur_u32(&c);
	out->tid = cur_u32(&c);

	bool has_ids = !c.overrun;

	/* Stacks, affinity, start address and TEB; then service tag, priorities and flags. */
	if (!out->is_renaming)
		cur_skip(&c, 7 * (size_t)event->ptr_size + 8);
	out->wide_name = etl_take_wide(&c);
	return has_ids;
}

/* One field holds either a wait reason or, after those, a state, and Windows keeps adding reasons.
 * A thread that leaves without waiting is ready or never runs again, so its exact state does not
 * matter, and a build with one reason more than this says is still read right. */
static unsigned wait_reasons_of(unsigned os_build)
{
	if (os_build >= 22000)
		return 42;
	if (os_build >= 19041)
		return 40;
	return os_build >= 9200 ? 39 : 37;
}

void etl_compact_switches_open(struct etl_compact_switches *batch, const struct etl_event *event,
			       unsigned os_build)
{
	batch->packets = etl_payload(event);
	batch->time = etl_ticks(cur_u64(&batch->packets));
	batch->tids = cur_take(&batch->packets, TABLE_THREADS * sizeof(uint32_t));
	cur_skip(&batch->packets, TABLE_THREADS); /* base priorities */
	batch->wait_reasons = wait_reasons_of(os_build);
}

static void departure_name(const struct etl_compact_switches *batch, uint32_t index,
			   uint32_t reason, struct etl_departure *departure)
{
	departure->tid = load_u32(batch->tids + sizeof(uint32_t) * (index % TABLE_THREADS));
	reason &= 0x3F;
	departure->state = reason <= batch->wait_reasons ? ETL_STATE_WAITING : ETL_STATE_READY;
	if (departure->state == ETL_STATE_WAITING)
		departure->wait_reason = (uint8_t)reason;
}

bool etl_compact_switches_next(struct etl_compact_switches *batch, struct etl_departure *departure)
{
	struct cursor *c = &batch->packets;

	if (!c->left)
		return false;

	unsigned kind = c->p[0] & 3;
	uint32_t word = kind == PACKET_IDLE_SHORT ? cur_u16(c) : cur_u32(c);
	uint32_t delta = word >> 2;

	departure->tid = 0;
	departure->state = ETL_STATE_RUNNING;
	departure->wait_reason = ETL_NO_WAIT_REASON;
	if (kind == PACKET_LITE) {
		delta = word >> 15;
		departure_name(batch, word >> 2, word >> 9, departure);
	} else if (kind == PACKET_FULL) {
		word = cur_u32(c);
		departure_name(batch, word, word >> 4, departure);
	}
	batch->time = etl_ticks((uint64_t)batch->time + delta);
	departure->time = batch->time;
	return !c->overrun;
}
