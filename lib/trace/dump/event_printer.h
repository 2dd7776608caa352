/* An event as one line: a record, or text for a terminal. */
#ifndef TRACE_DUMP_EVENT_PRINTER_H
#define TRACE_DUMP_EVENT_PRINTER_H

#include "format/etl/decoder.h"
#include "trace/dump/event_stacks.h"

struct event_printer;

/* For one thread, which need not be the decoder's. It borrows both. */
struct event_printer *event_printer_new(const struct etl_decoder *decoder,
					const struct event_stacks *stacks, bool as_text);
void event_printer_free(struct event_printer *printer); /* NULL is harmless */

void event_add_headings(struct strbuf *lines); /* those of the text */
/* Appends the line and its end. */
void event_printer_add(struct event_printer *printer, const struct etl_event *event,
		       const struct etl_identity *identity, struct strbuf *lines);

#endif
