#include "format/providers/nt_stack_walk.h"

#define STACK_OWNER "EventTimeMSec:moment ProcessID:pid ThreadID:tid "

enum { STACK = 32, KEY_EVICTED = 35, KEY_RUNDOWN, KERNEL_KEY, USER_KEY };

static const struct etl_layout layouts[] = {
	{ "32=Stack", 0, STACK_OWNER "Frames:ptr[*]" },
	{ "34=KeyCreate 35=KeyDelete 36=KeyRundown", 0, "StackKey:ptr Frames:ptr[*]" },
	{ "37=StackKeyKernel 38=StackKeyUser", 0, STACK_OWNER "StackKey:ptr" },
	{ 0 },
};

const struct etl_provider nt_stack_walk = NT_KERNEL_GROUP(
	"StackWalk", 0x18, layouts, ETL_GUID(0xdef2fe46, 0x7bd6, 0x4b80, 0xbd94, 0xf57fe20d0ce3));
ETL_SUBSCRIPTION(etl_stack_events, ETL_IDS(nt_stack_walk, STACK, KERNEL_KEY, USER_KEY));
ETL_SUBSCRIPTION(etl_stack_key_events, ETL_IDS(nt_stack_walk, KEY_EVICTED, KEY_RUNDOWN));

bool etl_decode_stack(const struct etl_event *event, struct etl_stack *out)
{
	struct cursor c = etl_payload(event);

	out->time = etl_ticks(cur_u64(&c));
	out->pid = cur_u32(&c);
	out->tid = cur_u32(&c);
	out->form = event->opcode == KERNEL_KEY ? ETL_STACK_KERNEL_KEY : ETL_STACK_USER_KEY;
	if (event->opcode == STACK)
		out->form = ETL_STACK_FRAMES;
	out->words = c;
	return !c.overrun;
}

bool etl_decode_stack_key(const struct etl_event *event, struct etl_stack_key *out)
{
	out->frames = etl_payload(event);
	out->key = cur_ptr(&out->frames, event->ptr_size);
	return !out->frames.overrun;
}
