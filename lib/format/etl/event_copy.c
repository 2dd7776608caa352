#include "format/etl/event_copy.h"

#include "format/etl/record.h"

/* A record has its provider, its items and its payload in that order. An event header is kept
 * whole, since its activity, its task and its flags are read from there. */
static const uint8_t *first_byte(const struct etl_event *event)
{
	if (event->header == ETL_HEADER_EVENT)
		return (event->items ? event->items : event->payload) - RECORD_EVENT_HEADER_SIZE;
	return event->provider ? event->provider : event->payload;
}

size_t etl_event_move(struct etl_event *event, uint8_t *room)
{
	const uint8_t *first = first_byte(event);
	size_t size = (size_t)(event->payload - first) + event->size;

	memcpy(room, first, size);
	event->provider = event->provider ? room + (event->provider - first) : NULL;
	event->items = event->items ? room + (event->items - first) : NULL;
	event->payload = room + (event->payload - first);
	return size;
}
