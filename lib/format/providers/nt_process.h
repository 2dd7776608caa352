/* The kernel logger's processes. Layouts: the MOF classes Process_TypeGroup1 and 2, and
 * TraceEvent. */
#ifndef FORMAT_PROVIDERS_NT_PROCESS_H
#define FORMAT_PROVIDERS_NT_PROCESS_H

#include "format/providers/provider.h"

/* An image's load is logged in this group, and its other events in their own. */
extern const struct etl_provider nt_process;
#define IMAGE_FIELDS                                                                               \
	"ImageBase:ptr ImageSize:size ProcessID:pid ImageChecksum:u32 TimeDateStamp:u32 "          \
	"SignatureLevel:u8 SignatureType:u8 -:u16 DefaultBase:ptr -:bin(16) FileName:wstr"
#define OLD_IMAGE_FIELDS "ImageBase:ptr ImageSize:size ProcessID:pid FileName:wstr"

/* Why a process, thread, image or file name is logged. */
enum etl_moment { ETL_STARTS, ETL_ENDS, ETL_EXISTS_AT_OPENING, ETL_EXISTS_AT_CLOSING };
enum { ETL_OPCODE_END = 2, ETL_OPCODE_OPENING, ETL_OPCODE_CLOSING, ETL_OPCODE_DEFUNCT = 39 };

static inline enum etl_moment etl_moment_of(const struct etl_event *event)
{
	if (event->opcode == ETL_OPCODE_CLOSING || event->opcode == ETL_OPCODE_DEFUNCT)
		return ETL_EXISTS_AT_CLOSING;
	if (event->opcode == ETL_OPCODE_OPENING)
		return ETL_EXISTS_AT_OPENING;
	return event->opcode == ETL_OPCODE_END ? ETL_ENDS : ETL_STARTS;
}

struct etl_process_event {
	enum etl_moment moment;
	bool defunct; /* it had exited before the rundown */
	uint64_t key;
	uint32_t pid, ppid;
	struct span name, wide_command_line;
};

struct etl_process_memory {
	uint32_t pid;
	uint64_t working_set, commit; /* bytes */
};

struct etl_process_counters {
	struct etl_process_memory now, peak; /* the second over its whole life */
	bool at_exit;			     /* else in a rundown */
};

extern const struct etl_subscription etl_process_events[], etl_process_counter_events[];
extern const struct etl_subscription etl_any_process_events[]; /* those of Kernel-Process too */
bool etl_decode_process(const struct etl_event *event, struct etl_process_event *out);
bool etl_decode_process_counters(const struct etl_event *event, struct etl_process_counters *out);

#endif
