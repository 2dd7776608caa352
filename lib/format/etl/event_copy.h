/* Keeping an event after its reader has moved on. */
#ifndef FORMAT_ETL_EVENT_COPY_H
#define FORMAT_ETL_EVENT_COPY_H

#include "format/etl/event.h"

#define ETL_MAX_RECORD_SIZE UINT16_MAX

/* Copies what the event points to into a room of that size, and points it there. Gives the number
 * of bytes that it took. */
size_t etl_event_move(struct etl_event *event, uint8_t *room);

#endif
