/* One record of a trace, with its header decoded. */
#ifndef FORMAT_ETL_EVENT_H
#define FORMAT_ETL_EVENT_H

#include "base/cursor.h"
#include "base/str.h"

#define ETL_NO_ID UINT32_MAX /* a process or thread id that the record does not give */
#define ETL_NO_HOOK 0xFFFFu
#define ETL_GUID_SIZE 16
#define ETL_GUID_TEXT_SIZE 37

/* What a record is about. Readers select by kind, and skip buffers that hold none of it. */
enum etl_kind {
	ETL_OTHER,
	ETL_SESSION, /* the logfile header, enabled masks, ends of rundowns */
	ETL_PROCESS,
	ETL_PROCESS_COUNTERS,
	ETL_THREAD,
	ETL_THREAD_NAME,
	ETL_IMAGE,
	ETL_IMAGE_ID, /* added by merging: link time, PDB identity, version */
	ETL_FILE_NAME,
	ETL_CONFIG,	 /* processors, memory and services */
	ETL_SYSTEM_PATH, /* added by merging: drive letters, the Windows build */
	ETL_SCHEMA,	 /* added by merging: event and value-map descriptions */
	ETL_MARK,
	ETL_SWITCH,
	ETL_SWITCH_BATCH, /* compact context switches, as stored */
	ETL_READY,
	ETL_SAMPLE,
	ETL_SAMPLE_INTERVAL,
	ETL_STACK, /* hooks 1820 to 1826 */
	ETL_DISK,  /* a completed read, write or flush */
	ETL_HARD_FAULT,
	ETL_DPC,
	ETL_ISR,
	ETL_NETWORK, /* TCP or UDP, sent or received */
	ETL_MEMORY,
	ETL_WORKING_SETS,
	ETL_UI,		   /* Win32k events of the keyword that UI delays have */
	ETL_DESKTOP_READY, /* Shell-Core */
	ETL_DOTNET_GC,	   /* the runtime's events that count and time collections */
	ETL_DOTNET,	   /* its other events, and all of its rundown provider's */
	ETL_KIND_COUNT
};

/* The ids of ETL_DOTNET_GC events. */
enum { ETL_GC_START = 1, ETL_GC_RESTART_END = 3, ETL_GC_SUSPEND_BEGIN = 9 };

#define ETL_WANT(kind) (UINT64_C(1) << (kind))
#define ETL_WANT_ALL (ETL_WANT(ETL_KIND_COUNT) - 1)

enum etl_header {
	ETL_HEADER_SYSTEM,
	ETL_HEADER_COMPACT,
	ETL_HEADER_PERFINFO,
	ETL_HEADER_FULL,
	ETL_HEADER_INSTANCE,
	ETL_HEADER_EVENT,
	ETL_HEADER_MESSAGE, /* WPP */
};

/* Its pointers last until the next event is read. Times are ticks of the trace's clock. */
struct etl_event {
	int64_t time;
	int64_t offset; /* of its buffer, in the file */
	const uint8_t *record;
	const uint8_t *provider; /* a GUID, or NULL: kernel headers have only the hook */
	const uint8_t *items;	 /* extended items, up to the payload; NULL if there are none */
	const uint8_t *payload;
	uint32_t size;	   /* of the payload */
	uint32_t pid, tid; /* the header's, or ETL_NO_ID */
	enum etl_kind kind;
	enum etl_header header;
	uint16_t cpu;
	uint16_t hook; /* group << 8 | opcode for the kernel's events, whatever their header */
	uint16_t id;   /* ETL_HEADER_EVENT's event id; a message's number */
	uint16_t version;
	uint8_t opcode;
	uint8_t ptr_size; /* 4 or 8; it can differ between records */
};

/* A timestamp from the file. Without its top bits, no difference of two can overflow. */
static inline int64_t etl_ticks(uint64_t stored)
{
	return (int64_t)(stored & (UINT64_MAX >> 2));
}

static inline struct cursor etl_payload(const struct etl_event *event)
{
	return cur_over(event->payload, event->size);
}

enum etl_item {
	ETL_ITEM_TRACELOGGING = 11,
	ETL_ITEM_PROVIDER_TRAITS = 12,
};

/* The data of the event's first extended item of that type. */
bool etl_event_item(const struct etl_event *event, unsigned type, struct cursor *data);

/* A GUID's bytes as stored, for an initialiser. */
#define ETL_GUID(a, b, c, d, e)                                                                    \
	{                                                                                          \
		ETL_BYTE(a, 0), ETL_BYTE(a, 1), ETL_BYTE(a, 2), ETL_BYTE(a, 3), ETL_BYTE(b, 0),    \
			ETL_BYTE(b, 1), ETL_BYTE(c, 0), ETL_BYTE(c, 1), ETL_BYTE(d, 1),            \
			ETL_BYTE(d, 0), ETL_BYTE(e, 5), ETL_BYTE(e, 4), ETL_BYTE(e, 3),            \
			ETL_BYTE(e, 2), ETL_BYTE(e, 1), ETL_BYTE(e, 0)                             \
	}
#define ETL_BYTE(value, index) (uint8_t)((uint64_t)(value) >> 8 * (index)&0xFF)

void etl_guid_text(const uint8_t *guid, char text[ETL_GUID_TEXT_SIZE]); /* lower case, no braces */

/* NUL-terminated text in a payload: the bytes before the NUL, or all that is left without one. */
struct span etl_take_wide(struct cursor *c); /* UTF-16LE, for utf_add_utf16le() */
struct span etl_take_narrow(struct cursor *c);

#endif
