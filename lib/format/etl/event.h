/* One record of a trace, with its header decoded. */
#ifndef FORMAT_ETL_EVENT_H
#define FORMAT_ETL_EVENT_H

#include "base/cursor.h"
#include "base/str.h"

#define ETL_NO_ID UINT32_MAX /* a process or thread id that the record does not give */
#define ETL_NO_HOOK 0xFFFFu
#define ETL_GUID_SIZE 16
#define ETL_GUID_TEXT_SIZE 37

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
	const uint8_t *provider; /* a GUID, or NULL: kernel headers have only the hook */
	const uint8_t *items;	 /* extended items, up to the payload; NULL if there are none */
	const uint8_t *payload;
	uint32_t size;	   /* of the payload */
	uint32_t pid, tid; /* the header's, or ETL_NO_ID */
	uint32_t type;	   /* its number among the trace's types */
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
	ETL_ITEM_RELATED_ACTIVITY = 1,
	ETL_ITEM_STACK_32 = 5,
	ETL_ITEM_STACK_64 = 6,
	ETL_ITEM_TRACELOGGING = 11,
	ETL_ITEM_PROVIDER_TRAITS = 12,
};

/* The data of the event's first extended item of that type. */
bool etl_event_item(const struct etl_event *event, unsigned type, struct cursor *data);
/* The GUID of the activity that the event belongs to, or NULL. */
const uint8_t *etl_event_activity(const struct etl_event *event);
unsigned etl_event_task(const struct etl_event *event); /* of its descriptor, or 0 */
bool etl_event_is_text(const struct etl_event *event);	/* its payload is one wide string */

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
struct span etl_take_bytes(struct cursor *c, size_t len); /* empty if there are fewer */
struct span etl_take_sid(struct cursor *c);
/* The kernel's user: two pointers and a SID, or only a u32 for nobody. Gives the SID, if any. */
struct span etl_take_user(struct cursor *c, unsigned ptr_size);
/* Appends text as UTF-8. A trace does not name the code page of its narrow text. */
void etl_add_text(struct strbuf *sb, struct span text, bool is_wide);

#endif
