/* Record headers. The layouts are in docs/traces.md. */
#include "format/etl/record.h"

enum {
	MESSAGE_MARKER = 0x90,
	PROVIDER_AT = 24,
	EVENT_ID_AT = 40,
	EVENT_TASK_AT = 46,
	EVENT_KEYWORDS_AT = 48,
	EVENT_ACTIVITY_AT = 64,
	EVENT_HAS_ITEMS = 0x1,
	EVENT_IS_TEXT = 0x4,
	ITEM_PREFIX_SIZE = 8,
	ITEM_HAS_NEXT = 0x1,
};

enum {
	MESSAGE_SEQUENCE = 0x01,
	MESSAGE_GUID = 0x02,
	MESSAGE_COMPONENT = 0x04,
	MESSAGE_TIME = 0x08,
	MESSAGE_IDS = 0x20,
	MESSAGE_32_BIT = 0x40,
};

const struct record_shape etl_record_shapes[RECORD_TYPES] = {
	[1] = { 32, ETL_HEADER_SYSTEM, 4, 16 },	   [2] = { 32, ETL_HEADER_SYSTEM, 8, 16 },
	[3] = { 24, ETL_HEADER_COMPACT, 4, 16 },   [4] = { 24, ETL_HEADER_COMPACT, 8, 16 },
	[16] = { 16, ETL_HEADER_PERFINFO, 4, 8 },  [17] = { 16, ETL_HEADER_PERFINFO, 8, 8 },
	[10] = { 48, ETL_HEADER_FULL, 4, 16 },	   [20] = { 48, ETL_HEADER_FULL, 8, 16 },
	[11] = { 72, ETL_HEADER_INSTANCE, 4, 16 }, [21] = { 72, ETL_HEADER_INSTANCE, 8, 16 },
	[18] = { 80, ETL_HEADER_EVENT, 4, 16 },	   [19] = { 80, ETL_HEADER_EVENT, 8, 16 },
};

/* Takes one extended item; false if it is the last, or malformed (which sets overrun). */
static bool item_take(struct cursor *c, unsigned *type, struct cursor *data)
{
	size_t total = cur_u16(c);
	*type = cur_u16(c);
	unsigned link = cur_u16(c);
	size_t size = cur_u16(c);

	*data = cur_over(c->p, size);
	cur_skip(c, total < ITEM_PREFIX_SIZE + size ? SIZE_MAX : total - ITEM_PREFIX_SIZE);
	return !c->overrun && link & ITEM_HAS_NEXT;
}

/* What follows the header and the extended items. */
static struct cursor event_payload(const uint8_t *p, uint32_t size)
{
	struct cursor c = cur_over(p + RECORD_EVENT_HEADER_SIZE, size - RECORD_EVENT_HEADER_SIZE);
	struct cursor data;
	unsigned type;

	for (bool more = p[4] & EVENT_HAS_ITEMS; more;)
		more = item_take(&c, &type, &data);
	return c;
}

/* False if the record is too short for the fields that its options name. */
static bool message_decode(const uint8_t *p, uint32_t size, struct etl_event *event)
{
	struct cursor c = cur_over(p, size);

	cur_skip(&c, 4);
	event->id = cur_u16(&c);
	unsigned options = cur_u16(&c);
	if (options & MESSAGE_SEQUENCE)
		cur_skip(&c, 4);
	if (options & MESSAGE_COMPONENT)
		cur_skip(&c, 4);
	else if (options & MESSAGE_GUID)
		event->provider = cur_take(&c, ETL_GUID_SIZE);
	if (options & MESSAGE_TIME)
		event->time = etl_ticks(cur_u64(&c));
	if (options & MESSAGE_IDS) {
		event->tid = cur_u32(&c);
		event->pid = cur_u32(&c);
	}
	event->header = ETL_HEADER_MESSAGE;
	event->ptr_size = options & MESSAGE_32_BIT ? 4 : 8;
	event->hook = ETL_NO_HOOK;
	event->version = 0;
	event->opcode = 0;
	event->payload = c.p;
	event->size = (uint32_t)c.left;
	return !c.overrun;
}

NOT_INLINED static bool message_frame(const uint8_t *p, size_t left, struct record_frame *frame)
{
	struct etl_event event = { .time = frame->time };

	frame->size = load_u16(p);
	if (frame->size > left || !message_decode(p, frame->size, &event))
		return false;
	frame->time = event.time;
	return true;
}

inline struct etl_type_key etl_record_type_key(const uint8_t *p)
{
	struct etl_type_key key = { .form = ETL_FORM_MESSAGE };

	if (p[3] == MESSAGE_MARKER)
		return key;

	enum etl_header header = (enum etl_header)etl_record_shapes[p[2]].header;

	if (header <= ETL_HEADER_PERFINFO)
		return (struct etl_type_key){ .form = ETL_FORM_HOOK, .id = load_u16(p + 6) };
	memcpy(key.guid, p + PROVIDER_AT, ETL_GUID_SIZE);
	key.form = header == ETL_HEADER_EVENT ? ETL_FORM_MANIFEST : ETL_FORM_CLASSIC;
	key.id = header == ETL_HEADER_EVENT ? load_u16(p + EVENT_ID_AT) : p[4];
	key.keywords = header == ETL_HEADER_EVENT ? load_u64(p + EVENT_KEYWORDS_AT) : 0;
	key.version = header == ETL_HEADER_EVENT ? p[EVENT_ID_AT + 2] : 0;
	key.has_items = header == ETL_HEADER_EVENT && p[4] & EVENT_HAS_ITEMS;
	return key;
}

static bool header_frame(const uint8_t *p, size_t left, struct record_frame *frame)
{
	if (p[3] != RECORD_MARKER || p[2] >= RECORD_TYPES)
		return false;

	const struct record_shape *shape = &etl_record_shapes[p[2]];

	frame->size = load_u16(p);
	if (!shape->size || frame->size > left || frame->size < shape->size)
		return false;
	if (shape->header == ETL_HEADER_EVENT && p[4] & EVENT_HAS_ITEMS &&
	    event_payload(p, frame->size).overrun)
		return false;
	frame->time = etl_ticks(load_u64(p + shape->time_at));
	return true;
}

FLATTEN bool etl_record_frame_any(const struct type_index *types, const uint8_t *p, size_t left,
				  struct record_frame *frame)
{
	if (p[3] == MESSAGE_MARKER ? !message_frame(p, left, frame) : !header_frame(p, left, frame))
		return false;

	struct etl_type_key key = etl_record_type_key(p);

	frame->type = type_index_find(types, &key);
	return true;
}

void etl_record_decode_any(const struct type_index *types, const uint8_t *p, uint32_t size,
			   struct etl_event *event)
{
	if (p[3] == MESSAGE_MARKER) {
		message_decode(p, size, event);
		return;
	}

	const struct record_shape *shape = &etl_record_shapes[p[2]];

	event->header = (enum etl_header)shape->header;
	event->ptr_size = shape->ptr_size;
	event->tid = load_u32(p + 8);
	event->pid = load_u32(p + 12);
	event->provider = p + PROVIDER_AT;
	if (event->header != ETL_HEADER_EVENT) {
		event->version = load_u16(p + 6);
		event->opcode = p[4];
		event->hook = types->all.v[event->type].hook;
		event->payload = p + shape->size;
	} else {
		event->id = load_u16(p + EVENT_ID_AT);
		event->version = p[EVENT_ID_AT + 2];
		event->opcode = p[EVENT_ID_AT + 5];
		event->hook = ETL_NO_HOOK;
		event->items = p[4] & EVENT_HAS_ITEMS ? p + shape->size : NULL;
		event->payload = event_payload(p, size).p;
	}
	event->size = size - (uint32_t)(event->payload - p);
}

bool etl_event_item(const struct etl_event *event, unsigned type, struct cursor *data)
{
	if (!event->items)
		return false;

	struct cursor c = cur_over(event->items, (size_t)(event->payload - event->items));
	for (bool more = true; more;) {
		unsigned found;
		more = item_take(&c, &found, data);
		if (!c.overrun && found == type)
			return true;
	}
	return false;
}

const uint8_t *etl_event_activity(const struct etl_event *event)
{
	static const uint8_t none[ETL_GUID_SIZE];

	if (event->header != ETL_HEADER_EVENT)
		return NULL;

	const uint8_t *guid = event->provider - PROVIDER_AT + EVENT_ACTIVITY_AT;

	return memcmp(guid, none, sizeof none) ? guid : NULL;
}

unsigned etl_event_task(const struct etl_event *event)
{
	return event->header == ETL_HEADER_EVENT
		       ? load_u16(event->provider - PROVIDER_AT + EVENT_TASK_AT)
		       : 0;
}

bool etl_event_is_text(const struct etl_event *event)
{
	return event->header == ETL_HEADER_EVENT &&
	       (event->provider - PROVIDER_AT)[4] & EVENT_IS_TEXT;
}
